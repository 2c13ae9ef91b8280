//! How a submission is built when the instructor's calls or tests start it, and not its own `main`.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::languages::paths;
use crate::languages::{BuildOptions, Rivalry};
use crate::model::Location;

pub struct Harness {
    /// The options under which the submission builds with the harness.
    pub options: BuildOptions,
    /// The submitted files that the calls go to, the main one first. Empty if that is the entry.
    pub subjects: Vec<String>,
    pub rivalries: Vec<Rivalry>,
    /// For each line of the harness that was written for a call, that call's index.
    pub(super) lines: BTreeMap<u32, usize>,
}

impl Harness {
    /// For options that name a suite or a class, which need no source of their own.
    pub fn new(options: BuildOptions) -> Harness {
        Harness { options, subjects: Vec::new(), rivalries: Vec::new(), lines: BTreeMap::new() }
    }

    /// Whether the two make the same build of one submission.
    pub fn builds_like(&self, other: &Harness) -> bool {
        let (own, other) = (&self.options, &other.options);
        let suite = |options: &BuildOptions| options.suite.as_ref().map(Arc::as_ptr);
        (own.class, &own.entry, suite(own)) == (other.class, &other.entry, suite(other))
            && (own.runs_commands, &own.overlay) == (other.runs_commands, &other.overlay)
    }

    /// Whether the code of cases is built with the submission.
    pub fn holds_cases(&self) -> bool {
        self.options.suite.is_some() || !self.subjects.is_empty()
    }

    /// The index of the call that a compiler's error is about.
    pub fn call_at(&self, location: &Location) -> Option<usize> {
        self.lines.get(&location.line).copied().filter(|_| paths::is_harness(&location.file))
    }
}
