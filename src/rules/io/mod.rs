//! An instructor's own assignment: a program gets an input, and its output is held against an answer.
//!
//! The reference, the generator, the checker and the wrong solutions are programs too, so
//! `grading` runs them. This module says what to ask of them and what their results mean.

pub mod checker;
mod compare;
mod judge;
pub mod mistakes;
mod saved;
mod shown;

pub use compare::validate_pattern;
pub use judge::{behaves_alike, exit_code_advice};
pub use saved::{clean_answer, clean_input};

use super::{Diagnosis, Judgement, KnownMistake, Rules, Work};
use crate::model::{AuthorError, Bytes, Case, Contract, Evidence, Run, Task};
use crate::rng::SeededRng;

/// The exit code, the output and the written files together: a case is not half right.
pub const ANSWER: &str = "answer";

#[derive(Default)]
pub struct Io {
    /// The input is also laid in the program's folder under this name.
    pub input_file: Option<String>,
    /// Files to read back from every run.
    pub writes: Vec<String>,
    /// Inputs are used byte for byte.
    pub raw: bool,
}

impl Rules for Io {
    fn checks(&self) -> &'static [&'static str] {
        &[ANSWER]
    }

    fn applies(&self, check: &str, _: &Case, _: Contract) -> bool {
        check == ANSWER
    }

    fn clean_input(&self, saved: &[u8]) -> Result<Bytes, AuthorError> {
        Ok(if self.raw { saved.into() } else { clean_input(saved) })
    }

    fn solve(&self, _: &[u8]) -> Result<String, AuthorError> {
        Err(AuthorError::new("this spec has no reference solution to answer a new input")
            .help("use `whymark check`. A starter repository has no reference; an author names one with `reference` in `[io]`"))
    }

    fn task(&self, case: &Case, _: Contract) -> Task {
        let mut files = case.files.clone();
        files.extend(self.input_file.clone().map(|name| (name, case.input.clone())));
        let mut collect: Vec<String> =
            case.expected.files.keys().chain(&self.writes).cloned().collect();
        collect.sort();
        collect.dedup();
        Task::Program { args: case.args.clone(), stdin: case.input.clone(), files, collect }
    }

    fn judge(&self, work: &Work<'_>) -> Vec<Judgement> {
        let marks = work.attempts.iter().map(|attempt| judge::mark(attempt.case, attempt.run));
        marks.map(|mark| Judgement::from_iter([mark])).collect()
    }

    /// See [`mistakes::diagnose`], which needs the runs of the wrong solutions.
    fn diagnose(&self, _: &Work<'_>, _: &[Judgement]) -> Vec<Diagnosis> {
        Vec::new()
    }

    fn known_mistakes(&self, _: Contract) -> Vec<KnownMistake> {
        Vec::new()
    }

    fn imitate(&self, _: Option<usize>, case: &Case, _: Contract) -> Run {
        Run {
            exit_code: Some(case.expected.exit_code),
            files: case.expected.files.clone(),
            ..Run::printing(case.expected.output.clone().unwrap_or_default())
        }
    }

    fn kinds(&self) -> Vec<&'static str> {
        Vec::new()
    }

    fn generate(&self, _: &str, _: usize, _: &mut SeededRng) -> Option<String> {
        None
    }

    /// Only the generator knows which inputs are valid.
    fn simplify(&self, _: &str) -> Vec<String> {
        Vec::new()
    }

    fn bulk(&self, input: &str) -> usize {
        input.len()
    }

    fn is_hard_to_read(&self, _: &str) -> bool {
        false
    }

    fn draw(&self, case: &Case) -> Evidence {
        shown::input_at_length(case)
    }
}
