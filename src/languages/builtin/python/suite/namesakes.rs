//! Renaming a student's module that has the name of one of the instructor's, so that the student's
//! code finds theirs and the tests find the instructor's, also in a process that a test starts.
//!
//! Every edit keeps the lines where they were, so that messages still point at the right one.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use itertools::Itertools;
use tree_sitter::Node;

use crate::languages::paths::{file_name, folder, normalize, stem};
use crate::languages::suite::{Arrangement, Likeness, Suite, likeness, names_in, parse};
use crate::syntax::{ParsedFile, declarations};

/// Added to the name of the student's module or package.
const SUFFIX: &str = "_";

type Edits = Vec<(Range<usize>, String)>;

/// `roots` are the folders that are searched for modules.
pub fn rename(arranged: &mut Arrangement, suite: &Suite, roots: &BTreeSet<&str>) {
    let clashing = clashing_modules(arranged, suite, roots);
    if clashing.is_empty() {
        return;
    }
    let mut renamed = BTreeSet::new();
    for module in clashing {
        if is_in_use(&module, arranged) {
            renamed.insert(module);
        } else {
            arranged.places.retain(|_, place| !is_in(place, &module));
        }
    }
    for (path, place) in arranged.places.iter_mut().filter(|(path, _)| path.ends_with(".py")) {
        let parsed = parse(path, &arranged.files[path]);
        let mut edits = import_edits(&parsed, place, &renamed, roots);
        if let Some(module) = renamed.iter().find(|module| is_in(place, module)) {
            edits.extend(copied_definitions(&parsed, place, suite, roots));
            place.insert_str(module.len(), SUFFIX);
        }
        if !edits.is_empty() {
            arranged.files.insert(path.clone(), apply(parsed.text(), edits).into());
        }
    }
    for place in arranged.places.values_mut() {
        // The data of a package moves with it.
        if let Some(module) = renamed.iter().find(|module| is_in(place, module)) {
            place.insert_str(module.len(), SUFFIX);
        }
    }
}

/// Each module or package that holds the file, outermost first: `shop` and `shop/cart`.
fn modules_of(place: &str) -> impl Iterator<Item = &str> {
    let file = place.strip_suffix(".py");
    let packages = place.match_indices('/').map(|(at, _)| &place[..at]);
    packages.chain(file).filter(move |module| file.is_some() && file_name(module) != "__init__")
}

fn is_in(place: &str, module: &str) -> bool {
    place.strip_prefix(module).is_some_and(|rest| rest == ".py" || rest.starts_with('/'))
}

/// The student's modules, as paths without `.py`, that an import could take for the instructor's.
fn clashing_modules(arranged: &Arrangement, suite: &Suite, roots: &BTreeSet<&str>) -> Vec<String> {
    let import_names = |module: &str| -> Vec<String> {
        roots.iter().filter_map(|root| module.strip_prefix(root)).map(String::from).collect()
    };
    let given: BTreeSet<String> =
        suite.files.keys().flat_map(|path| modules_of(path)).flat_map(import_names).collect();
    // The student's files and the instructor's may lie side by side in these.
    let shared: BTreeSet<&str> = (suite.subjects.iter().flat_map(|s| modules_of(&s.path)))
        .chain(roots.iter().map(|root| root.trim_end_matches('/')))
        .collect();
    let clashes = |module: &&str| {
        !shared.contains(module) && import_names(module).iter().any(|name| given.contains(name))
    };
    let modules = arranged.places.values().filter_map(|place| modules_of(place).find(clashes));
    modules.unique().map(String::from).collect()
}

/// If the student's other code names nothing that the module declares, it means the instructor's.
fn is_in_use(module: &str, arranged: &Arrangement) -> bool {
    let is_inside = |path: &String| arranged.places.get(path).is_some_and(|at| is_in(at, module));
    let (inside, others): (BTreeMap<_, _>, _) =
        arranged.files.clone().into_iter().partition(|(path, _)| is_inside(path));
    let sources = inside.iter().filter(|(path, _)| path.ends_with(".py"));
    let mut declared =
        sources.flat_map(|(path, saved)| declarations(&parse(path, saved))).peekable();
    let names = names_in(&others);
    declared.peek().is_none()
        || declared.any(|one| one.classes.is_empty() && names.contains(&one.name))
}

/// In a copy that the student has added to, what the instructor's file declares is taken from there.
fn copied_definitions(
    parsed: &ParsedFile,
    place: &str,
    suite: &Suite,
    roots: &BTreeSet<&str>,
) -> Edits {
    let given = suite.files.iter().filter(|(path, _)| !suite.private.contains(*path));
    let namesakes = given.filter(|(path, _)| file_name(path) == file_name(place));
    let mut namesakes = namesakes.map(|(path, saved)| parse(path, saved));
    let Some(given) = namesakes.find(|given| likeness(parsed, given) != Likeness::Unrelated) else {
        return Edits::new();
    };
    let given = declarations(&given).into_iter().filter(|one| one.classes.is_empty());
    let given: BTreeSet<String> = given.map(|one| one.name).collect();
    let package = roots.iter().filter_map(|root| folder(place).strip_prefix(root));
    let package = package.min_by_key(|package| package.len()).unwrap_or_default();
    let module = [package, stem(place)].concat().replace('/', ".");
    let copied = declarations(parsed).into_iter();
    let copied = copied.filter(|one| one.classes.is_empty() && given.contains(&one.name));
    copied.map(|one| (one.span, format!("from {module} import {}", one.name))).collect()
}

/// Makes the imports of the file at `place` load the `renamed` modules, and bind the same names.
fn import_edits(
    parsed: &ParsedFile,
    place: &str,
    renamed: &BTreeSet<String>,
    roots: &BTreeSet<&str>,
) -> Edits {
    let spelling = |range: Range<usize>| parsed.text()[range].replace([' ', '\\', '\n'], "");
    let is_renamed = |dotted: &str| {
        let name = dotted.trim_start_matches('.');
        let path = name.replace('.', "/");
        match dotted.len() - name.len() {
            0 => roots
                .iter()
                .chain([&folder(place)])
                .any(|at| renamed.contains(&format!("{at}{path}"))),
            dots => renamed
                .contains(&normalize(&[folder(place), &"../".repeat(dots - 1), &path].concat())),
        }
    };
    let is_candidate = |node: &Node| {
        let name = &parsed.text()[node.byte_range()];
        node.kind() == "identifier" && renamed.iter().any(|module| file_name(module) == name)
    };
    let edit = |node: Node| {
        let (name, parent) = (&parsed.text()[node.byte_range()], node.parent()?);
        let written = spelling(parent.start_byte()..node.end_byte());
        let (new, is_first) = (format!("{name}{SUFFIX}"), written == name);
        let rebound = format!("{new} as {name}");
        // After `import shop.helpers`, the code spells out the whole path.
        if parent.kind() == "attribute" && !is_first {
            return is_renamed(&written).then_some(new);
        }
        let outer = parent.parent().filter(|_| parent.kind() == "dotted_name")?;
        let is_aliased = outer.kind() == "aliased_import";
        let statement = if is_aliased { outer.parent()? } else { outer };
        let (dotted, new) = match (statement.kind(), statement.child_by_field_name("module_name")) {
            ("relative_import", _) => (spelling(outer.start_byte()..node.end_byte()), new),
            ("import_from_statement", Some(package)) if package != parent => {
                let package = spelling(package.byte_range());
                let dot = if package.ends_with('.') { "" } else { "." };
                (format!("{package}{dot}{name}"), if is_aliased { new } else { rebound })
            }
            ("import_statement", _) if is_first && !is_aliased => {
                let is_whole = node.end_byte() == parent.end_byte();
                (written, if is_whole { rebound } else { format!("{rebound}, {new}") })
            }
            ("import_statement" | "import_from_statement", _) => (written, new),
            _ => return None,
        };
        is_renamed(&dotted).then_some(new)
    };
    let candidates = parsed.nodes().filter(is_candidate);
    candidates.filter_map(|node| Some((node.byte_range(), edit(node)?))).collect()
}

/// An edit inside another is dropped.
fn apply(text: &str, mut edits: Edits) -> String {
    edits.sort_by_key(|(span, _)| span.start);
    let (mut edited, mut at) = (String::new(), 0);
    for (span, new) in edits {
        if span.start >= at {
            edited.extend([&text[at..span.start], &new]);
            edited.extend(text[span.clone()].matches('\n'));
            at = span.end;
        }
    }
    edited + &text[at..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_of_import_finds_the_renamed_module_and_binds_the_same_name() {
        let renamed = ["util", "shop/aid"].map(String::from).into();
        for (before, after) in [
            ("import os, util; util.f(x.util)", "import os, util_ as util; util.f(x.util)"),
            ("import util as u", "import util_ as u"),
            ("import util.a", "import util_ as util, util_.a"),
            ("from util import util # util", "from util_ import util # util"),
            ("from os import util", "from os import util"),
            ("from shop import (aid, b as aid)", "from shop import (aid_ as aid, b as aid)"),
            ("from . import aid as a", "from . import aid_ as a"),
            ("from .aid import *", "from .aid_ import *"),
            ("from ..util import f", "from ..util_ import f"),
            ("import shop.aid; shop.aid.f(aid)", "import shop.aid_; shop.aid_.f(aid)"),
        ] {
            let parsed = ParsedFile::new("a.py", before);
            let edits = import_edits(&parsed, "shop/a.py", &renamed, &[""].into());
            assert_eq!(apply(before, edits), after);
        }
    }
}
