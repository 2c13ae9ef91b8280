//! Running an `io` spec's reference, generator, checker and wrong solutions.

mod answers;
mod helper;
mod opinions;

use std::sync::{Mutex, OnceLock};
use std::time::Duration;

pub use helper::{Blame, Breakdown, Helper, Reuse};

use crate::languages::{self, BuildOptions};
use crate::model::{Case, Limits};
use crate::spec::Spec;
use crate::spec::io::Program;

/// They are shared by every submission that one command grades.
#[derive(Default)]
pub struct Programs<'s> {
    pub reference: Option<Helper<'s>>,
    pub generator: Option<Helper<'s>>,
    checker: Option<Helper<'s>>,
    pub wrong_solutions: Vec<Helper<'s>>,
    /// Held while wrong solutions run, so that a class waits for one set of runs.
    turn: Mutex<()>,
    /// The spec's cases with every input drawn and every answer filled in.
    cases: OnceLock<Result<Vec<Case>, Breakdown>>,
}

impl<'s> Programs<'s> {
    pub fn new(spec: &'s Spec) -> Programs<'s> {
        let Some(io) = &spec.io else { return Programs::default() };
        // A solution is built as a submission is, though in any language.
        let solution = |role, source: &'s Program| {
            Helper::new(
                role,
                source,
                spec.laid_over(
                    &source.files,
                    BuildOptions { languages: Vec::new(), ..spec.build.clone() },
                ),
            )
        };
        // The commands that the spec fixes for students' programs would not suit a tool.
        let tool = |role: &'static str, source| {
            let mut custom = spec.build.custom.clone();
            custom.retain(|name, _| !languages::language_names().contains(&name.as_str()));
            Helper::new(
                role,
                source,
                BuildOptions { assignment: role.to_owned(), custom, ..BuildOptions::default() },
            )
        };
        Programs {
            reference: io.reference.as_ref().map(|source| solution("reference solution", source)),
            generator: io.generator.as_ref().map(|source| tool("generator", source)),
            checker: io.checker.as_ref().map(|source| tool("checker", source)),
            wrong_solutions: io
                .wrong_solutions
                .iter()
                .map(|source| solution("wrong solution", source))
                .collect(),
            ..Programs::default()
        }
    }
}

/// Far above a student's, so that no answer depends on how busy the machine is.
fn generous(limits: &Limits) -> Limits {
    Limits {
        time: limits.time.saturating_mul(5).saturating_add(Duration::from_secs(2)),
        memory: limits.memory.max(1 << 30),
        output: limits.output.max(64 << 20),
        processes: limits.processes.max(64),
        disk: limits.disk.max(256 << 20),
    }
}
