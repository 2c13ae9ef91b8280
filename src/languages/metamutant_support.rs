//! What a language supplies so that many edits can run in one build. See `metamutant.rs`.

use super::plan::BuildPlan;
use super::suite::Suite;
use crate::model::Files;
use crate::syntax::edits::{Change, apply};
use crate::syntax::{NodeRef, SourceTree};

/// With a version's number after it, the name under which a compiler reports that version's errors.
pub const VERSION_PREFIX: &str = "whymark_version_";
/// A line's mark is its number, plus this times its file's index in the plan.
pub const LINES_PER_FILE: usize = 1 << 14;

/// What a language needs to build many edits as one program.
#[derive(Clone, Copy)]
pub struct MetamutantSupport {
    /// Rewrites the files and the plan into a metamutant. Returns the versions that it could hold.
    pub write: fn(&mut Files, &mut BuildPlan, &[Version<'_>]) -> Option<Vec<usize>>,
    /// For work that a harness or a test framework starts, which `write` cannot hold.
    pub copies: Option<CopySupport>,
    /// What one version costs, where an ordinary build and run of a C program costs 60.
    pub cost: usize,
    /// The steps, which are about statements, that take a tenth of a second at most.
    pub max_steps: u64,
}

type WriteCopies = fn(&mut Files, &mut BuildPlan, &mut Suite, &[Version<'_>]) -> Option<Vec<usize>>;

/// Each version has a name of its own, and is run by the ordinary harness.
#[derive(Clone, Copy)]
pub struct CopySupport {
    /// As [`MetamutantSupport::write`], with a copy of the tests for each version.
    pub write: WriteCopies,
    /// The id of a test's copy for this version.
    pub test_id: fn(&str, usize) -> String,
    /// In place of [`MetamutantSupport::cost`].
    pub cost: usize,
    /// How many times as much as usual it costs to build and start a batch, which is then as much larger.
    pub batch_factor: usize,
}

/// The program with one edit.
pub struct Version<'a> {
    /// From 1.
    pub number: usize,
    pub path: &'a str,
    pub changes: Vec<Change>,
}

impl Version<'_> {
    pub const ORIGINAL: Version<'static> = Version { number: 0, path: "", changes: Vec::new() };

    /// Its form of the file at `path`. `None` if the edit spoils the syntax.
    pub fn rewrite(
        &self,
        (path, tree): (&str, &SourceTree),
        instrument: impl Fn(&SourceTree) -> String,
    ) -> Option<String> {
        if path != self.path {
            return Some(instrument(tree));
        }
        Some(instrument(&SourceTree::parse(path, &apply(&tree.text, &self.changes))?))
    }
}

/// For a language with braces: calls `function` before each statement, with the mark of its line.
/// `index` is the file's in the plan.
pub fn step_calls(tree: &SourceTree, function: &str, index: usize) -> Vec<Change> {
    let is_step = |node: &NodeRef<'_>| {
        let is_body = node.field_name() == "body" && node.parent().is_some_and(NodeRef::is_loop);
        let is_directive =
            node.named_children().next().is_some_and(|it| it.is_string() && it.stands_alone());
        (is_body || node.is_statement() && !node.is_declaration() && !is_directive)
            && !["initializer", "condition"].contains(&node.field_name())
            && !["labeled_statement", "switch_rule"].contains(&node.parent_kind())
    };
    let around = |node: NodeRef<'_>| {
        let mark = index * LINES_PER_FILE + node.line() as usize % LINES_PER_FILE;
        [
            Change::new(node.start()..node.start(), format!("{{ {function}({mark}); ")),
            Change::new(node.end()..node.end(), " }"),
        ]
    };
    tree.nodes().filter(is_step).flat_map(around).collect()
}
