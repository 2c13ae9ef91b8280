//! A metamutant for Python. For a program, `metamutant.py` writes each version's file in turn and runs the
//! entry on it. Under pytest and unittest, `whymark_versions.py` replaces the code of functions between tests.

use itertools::Itertools;
use serde_json::json;

use super::suite::{PYTEST, UNITTEST};
use crate::languages::metamutant_support::{
    CopySupport, LINES_PER_FILE, MetamutantSupport, Version,
};
use crate::languages::plan::BuildPlan;
use crate::languages::records;
use crate::languages::suite::Suite;
use crate::model::Files;
use crate::syntax::edits::Change;
use crate::syntax::{NodeRef, SourceTree};
use crate::text;

pub const SUPPORT: MetamutantSupport = MetamutantSupport {
    write,
    copies: Some(CopySupport {
        write: write_for_tests,
        test_id: |id, number| format!("{id}@{number}"),
        cost: 6,
        batch_factor: 6,
    }),
    cost: 1,
    max_steps: 200_000,
};

const VERSIONS_FILE: &str = ".whymark-versions";
const ENTRY: &str = "whymark-metamutant.py";

fn write(files: &mut Files, plan: &mut BuildPlan, versions: &[Version<'_>]) -> Option<Vec<usize>> {
    // Its cells are run apart, with a timer of their own.
    if super::notebook::is_among(files) {
        return None;
    }
    let edits = versions.iter().map(|Version { number, path, changes }| {
        let changes = changes.iter().map(|c| json!([c.range.start, c.range.end, c.text]));
        json!([number, path, changes.collect::<Vec<_>>()])
    });
    let own = plan.sources.iter().enumerate().filter(|(_, path)| !plan.instructors.contains(path));
    let marks = own.map(|(index, path)| json!([path, index * LINES_PER_FILE]));
    // JSON without `true`, `false` or `null` is also Python.
    let text = format!(
        "{}\n\nmain({}, {}, {}, {})\n",
        include_str!("metamutant.py"),
        json!(plan.entry),
        json!(plan.sources),
        json!(marks.collect::<Vec<_>>()),
        json!(edits.collect::<Vec<_>>())
    );
    files.insert(ENTRY.to_owned(), text.into());
    plan.sources.push(ENTRY.to_owned());
    plan.entry = ENTRY.to_owned();
    Some(versions.iter().map(|version| version.number).collect())
}

fn write_for_tests(
    files: &mut Files,
    plan: &mut BuildPlan,
    suite: &mut Suite,
    versions: &[Version<'_>],
) -> Option<Vec<usize>> {
    if ![PYTEST.name, UNITTEST.name].contains(&suite.framework) || super::notebook::is_among(files)
    {
        return None;
    }
    let (mut written, mut built) = (Vec::new(), Vec::new());
    for (path, place) in plan.places.iter().filter(|(path, _)| path.ends_with(".py")) {
        let mut own = versions.iter().filter(|version| version.path == path).peekable();
        let parse = |_| SourceTree::parse(path, &text::decode(files.get(path)?));
        let Some(tree) = own.peek().and_then(parse) else { continue };
        for version in own.filter(|it| it.changes.iter().all(|it| is_in_function(&tree, it))) {
            let fields = |it: &Change| {
                [it.range.start.to_string(), it.range.end.to_string(), it.text.clone()]
            };
            let changes = version.changes.iter().flat_map(fields).collect_vec();
            records::write(
                &mut written,
                [&version.number.to_string(), place].into_iter().chain(&changes),
            );
            built.push(version.number);
        }
        files.insert(path.clone(), tree.text.into());
    }
    suite.files.insert(VERSIONS_FILE.to_owned(), written.into());
    Some(built)
}

/// After a function's parameters, and at most at the start of the line that follows it.
fn is_in_function(tree: &SourceTree, change: &Change) -> bool {
    let holds = |function: NodeRef<'_>| {
        function.field("parameters").is_some_and(|it| it.end() < change.range.start)
            && change.range.end <= tree.line_end(function.end()) + 1
    };
    tree.nodes().filter(|node| node.kind() == "function_definition").any(holds)
}
