//! The harness that calls a Python submission's functions.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use tree_sitter::Node;

use crate::languages::paths::{folder, is_harness, is_vendored, stem, without_extension};
use crate::languages::prelude::*;
use crate::{syntax, text};

/// Their names are arguments of a command.
const MAX_IMPORTED_AHEAD: usize = 200;

pub const SUPPORT: CallSupport = CallSupport {
    symbols,
    harness,
    as_program: |call| format!("{}\n({}\n)\n", call.setup, call.expression),
};

/// The file's own name too, for a call such as `shapes.area(2)`.
fn symbols(path: &str, text: &str) -> Vec<Symbol> {
    let parsed = ParsedFile::new(path, text);
    let name = |node: Node| {
        match node.kind() {
            "function_definition" | "class_definition" => node.child_by_field_name("name"),
            // Other variables say nothing of which file is meant: see `variable_owners`.
            "assignment" => node.child_by_field_name("left").filter(|_| {
                node.child_by_field_name("right").is_some_and(|right| right.kind() == "lambda")
            }),
            _ => None,
        }
        .filter(|_| is_global(&node))
        .map(|name| &text[name.byte_range()])
    };
    // A definition with a syntax error has no node, and its file must still be found.
    let broken = text.lines().filter(|_| !parsed.is_well_formed()).filter_map(|line| {
        let rest = line.strip_prefix("def ").or(line.strip_prefix("class "))?;
        rest.trim().split(['(', ':', ' ']).next()
    });
    let names = parsed.nodes().filter_map(name).chain(broken).chain([stem(path)]);
    names.map(|name| Symbol { name: name.to_owned(), owner: path.to_owned() }).collect()
}

fn is_global(node: &Node) -> bool {
    let mut outer = std::iter::successors(node.parent(), Node::parent);
    outer.all(|outer| !["function_definition", "class_definition"].contains(&outer.kind()))
}

/// For each word of the calls, the nearest file that assigns it at its top level. Such a file is
/// loaded only if the call turns out to need the name, since most are the call's own variables.
fn variable_owners<'f>(
    calls: &[Call<'_>],
    subject: &str,
    files: &'f Files,
) -> BTreeMap<String, &'f str> {
    let sources = files.keys().filter(|path| path.ends_with(".py") && !is_vendored(path));
    let rank = |path: &&String| (*path != subject, folder(path) != folder(subject), path.len());
    let sources = sources.sorted_by_key(rank).collect_vec();
    let mut owners = BTreeMap::new();
    if sources.iter().all(|path| *path == subject) {
        return owners;
    }
    let texts = calls.iter().flat_map(|call| [call.setup, call.expression]);
    let words: BTreeSet<&str> =
        texts.flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && c != '_')).collect();
    for path in sources {
        let parsed = ParsedFile::new(path, text::decode(&files[path]));
        let assignments = parsed.nodes().filter(|node| node.kind() == "assignment");
        let targets = assignments.filter(is_global).filter_map(|n| n.child_by_field_name("left"));
        let names = targets.flat_map(|target| parsed.text()[target.byte_range()].split(','));
        for name in names.map(|name| name.trim_matches([' ', '(', ')', '[', ']', '*'])) {
            if words.contains(name) {
                owners.entry(name.to_owned()).or_insert(path.as_str());
            }
        }
    }
    owners
}

/// The dotted names that this code imports, of which some are only members of a module.
fn imported_modules(code: &str) -> Vec<String> {
    let imports = syntax::imports(&ParsedFile::new("a.py", code));
    let absolute = imports.into_iter().filter(|import| import.leading_dots == 0);
    absolute.map(|import| import.path).collect()
}

/// Only on Linux, since the system's libraries on macOS do not survive a fork. `option` is Python's.
pub fn with_server(mut recipe: Recipe, plan: &BuildPlan, files: &Files, option: &str) -> Recipe {
    if cfg!(target_os = "linux") && is_harness(&plan.entry) {
        let sources = plan.sources.iter().filter_map(|path| files.get(path));
        let modules = sources.flat_map(|saved| imported_modules(&text::decode(saved))).unique();
        recipe.call_server = command(&format!(
            "{{tool}} -S -s -B {option} {{program}}.whymark/call_server.py {{program}} {{entry}}"
        ));
        recipe.call_server.extend(modules.take(MAX_IMPORTED_AHEAD));
        recipe
            .files
            .insert(".whymark/call_server.py".into(), include_str!("call_server.py").into());
    }
    recipe
}

fn harness(calls: &[Call<'_>], symbols: &[Symbol], subject: &str, files: &Files) -> HarnessSource {
    let owners: BTreeMap<&str, &str> = symbols.iter().map(|s| (&*s.name, &*s.owner)).collect();
    // Imports that never run, so that the build checks these files.
    let is_name = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphabetic())
            && part.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    let mut paths = owners.values().copied().chain([subject]).unique().collect_vec();
    // A syntax error in one of several files costs only the calls that go to it.
    let parses = |path: &&str| ParsedFile::new(path, text::decode(&files[*path])).is_well_formed();
    if paths.len() > 1 && paths.iter().any(parses) {
        paths.retain(parses);
    }
    // The packages of the calls' setups too, so that the server imports them.
    let submitted: BTreeSet<&str> =
        files.keys().flat_map(|path| without_extension(path).split('/')).collect();
    let is_package =
        |module: &String| module.split('.').next().is_some_and(|top| !submitted.contains(top));
    let setups = calls.iter().map(|call| call.setup).unique();
    let packages =
        setups.flat_map(imported_modules).filter(is_package).map(|it| it.replace('.', "/"));
    let modules =
        paths.into_iter().map(|path| without_extension(path).to_owned()).chain(packages.unique());
    let imports = modules.filter(|module| module.split('/').all(is_name));
    let imports = imports.map(|module| format!("    import {}\n", module.replace('/', ".")));
    let imports = imports.filter(|line| ParsedFile::new("a.py", line.trim()).is_well_formed());
    let text = format!(
        "{}\n{}\nif False:\n    pass\n{}main({}, {}, {})\n",
        include_str!("whymark_loader.py"),
        include_str!("calls.py"),
        imports.format(""),
        serde_json::json!(owners),
        serde_json::json!(variable_owners(calls, subject, files)),
        serde_json::json!(subject),
    );
    HarnessSource { extension: "py", text, ..HarnessSource::default() }
}
