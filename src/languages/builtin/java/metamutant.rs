//! A metamutant for Java: each version is a copy of the sources in a package of its own, and
//! `WhymarkMetamutant.java` calls each copy's `main`.

use std::collections::BTreeSet;

use crate::languages::metamutant_support::{
    LINES_PER_FILE, MetamutantSupport, VERSION_PREFIX, Version,
};
use crate::languages::paths::is_harness;
use crate::languages::plan::BuildPlan;
use crate::model::Files;
use crate::syntax::edits::{Change, apply};
use crate::syntax::{NodeRef, SourceTree};
use crate::text;

pub const SUPPORT: MetamutantSupport = MetamutantSupport { write, cost: 5, max_steps: 5_000_000 };

const CLASS: &str = "whymark_metamutant.WhymarkMetamutant";
const ENTRY: &str = "whymark_metamutant/WhymarkMetamutant.java";

fn write(files: &mut Files, plan: &mut BuildPlan, versions: &[Version<'_>]) -> Option<Vec<usize>> {
    let main_class =
        plan.main_class.clone().filter(|_| plan.class.is_none() && !is_harness(&plan.entry))?;
    let parse = |path: &String| SourceTree::parse(path, &text::decode(files.get(path)?));
    let trees: Vec<SourceTree> = plan.sources.iter().map(parse).collect::<Option<_>>()?;
    let packages: BTreeSet<&str> = trees.iter().filter_map(package).map(NodeRef::text).collect();
    let (mut copies, mut built) = (Files::new(), Vec::new());
    let original = Version { number: 0, path: "", changes: Vec::new() };
    for Version { number, path: edited, changes } in std::iter::once(&original).chain(versions) {
        let prefix = format!("{VERSION_PREFIX}{number}");
        let copy = |(index, (path, tree)): (usize, (&String, &SourceTree))| {
            let changed = match path == edited {
                true => Some(SourceTree::parse(path, &apply(&tree.text, changes))?),
                false => None,
            };
            let text = instrument(changed.as_ref().unwrap_or(tree), &prefix, &packages, index);
            Some((format!("{prefix}/{path}"), text.into()))
        };
        let sources = plan.sources.iter().zip(&trees).enumerate();
        if let Some(sources) = sources.map(copy).collect::<Option<Files>>() {
            copies.extend(sources);
            built.push(*number);
        }
    }
    let server = include_str!("WhymarkMetamutant.java").replace("@MAIN@", &main_class);
    copies.insert(ENTRY.to_owned(), server.into());
    *plan = BuildPlan {
        main_class: Some(CLASS.to_owned()),
        instructors: vec![ENTRY.to_owned()],
        ..BuildPlan::with_parts(ENTRY, copies.keys())
    };
    files.extend(copies);
    Some(built)
}

fn package(tree: &SourceTree) -> Option<NodeRef<'_>> {
    tree.root()
        .children()
        .find(|node| node.kind() == "package_declaration")?
        .named_children()
        .last()
}

/// Moves the file under `prefix`, counts its steps, and keeps it from ending the JVM.
fn instrument(tree: &SourceTree, prefix: &str, packages: &BTreeSet<&str>, index: usize) -> String {
    let insert = |at: usize, text: String| Change::new(at..at, text);
    let mut changes = vec![match package(tree) {
        Some(name) => insert(name.start(), format!("{prefix}.")),
        None => insert(0, format!("package {prefix}; ")),
    }];
    for node in tree.nodes() {
        let name = node.named_children().next().filter(|_| node.kind() == "import_declaration");
        let is_own = |name: &NodeRef<'_>| {
            packages.iter().any(|own| format!("{}.", name.text()).starts_with(&format!("{own}.")))
        };
        changes.extend(name.filter(is_own).map(|name| insert(name.start(), format!("{prefix}."))));
        let object = node.field("object").filter(|_| node.text().starts_with("System.exit("));
        changes.extend(object.map(|system| Change::new(system.range(), CLASS)));
        let is_body = node.field_name() == "body" && node.parent().is_some_and(NodeRef::is_loop);
        let is_statement = node.is_statement() && !node.is_declaration();
        if (is_body || is_statement)
            && !matches!(node.parent_kind(), "labeled_statement" | "switch_rule")
        {
            let mark = index * LINES_PER_FILE + node.line() as usize % LINES_PER_FILE;
            changes.push(insert(node.start(), format!("{{ {CLASS}.step({mark}); ")));
            changes.push(insert(node.end(), " }".to_owned()));
        }
    }
    changes.sort_by_key(|change| (change.range.start, change.range.end));
    apply(&tree.text, &changes)
}
