//! The input and the answer at each size.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::class::Count;
use crate::graders::calls::CallAnswers;
use crate::graders::{AssignmentParts, CaseSource, Trials};
use crate::languages::BuildOptions;
use crate::model::{AuthorError, Bytes, CallCase, Case, CaseKind, Error, Expected, Files, Task};
use crate::runner::{
    Blame, Reuse, Role, StaffProgram, StaffProgramError, StaffSource, generous_limits,
};
use crate::syntax::counters::Work;

/// Growth cannot be told from fewer.
pub const MIN_SIZES: usize = 3;
/// The generator's first argument. Every student gets the same inputs.
const SEED: &str = "1";

/// Kits store these, so the field names are fixed.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Size {
    pub n: u64,
    input: Bytes,
    output: Option<Bytes>,
    written: Files,
    exit_code: i32,
    returns: Option<String>,
    pub reference_steps: Option<u64>,
}

impl Size {
    fn of(n: u64, case: Case) -> Size {
        let returns = case.call().and_then(|call| call.returns.clone());
        let Expected { output, files: written, exit_code, .. } = case.expected;
        Size { n, input: case.input, output, written, exit_code, returns, reference_steps: None }
    }

    pub fn case(&self, call: Option<CallCase>, assignment: &AssignmentParts) -> Case {
        let mut case = assignment.template.clone().unwrap_or_default();
        (case.name, case.input, case.is_ad_hoc) =
            (format!("n = {}", self.n), self.input.clone(), true);
        (case.expected.output, case.expected.files) = (self.output.clone(), self.written.clone());
        case.expected.exit_code = self.exit_code;
        let call = call.map(|call| CallCase { returns: self.returns.clone(), ..call });
        Case { kind: call.map_or(CaseKind::Input, CaseKind::Call), ..case }
    }

    pub fn count(&self, work: &Work) -> Count {
        let input_words =
            self.input.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).count()
                as u64;
        Count { n: self.n, steps: work.steps, is_capped: work.is_capped, input_words }
    }
}

/// Without the largest, where the reference cannot answer those.
pub fn of_calls(
    trials: &Trials<'_>,
    reference: &Arc<StaffProgram>,
    calls: Vec<(u64, CallCase)>,
) -> Result<Vec<Size>, Error> {
    let case = |(n, call): &(u64, CallCase)| {
        Size { n: *n, ..Size::default() }.case(Some(call.clone()), trials.assignment)
    };
    let mut cases: Vec<Case> = calls.iter().map(case).collect();
    loop {
        let (inner, limits) = (Arc::new(cases.clone()), trials.assignment.limits);
        match (CallAnswers { inner, reference: Arc::clone(reference), limits }).cases(trials.runner)
        {
            Err(error) if error.blame == Blame::Case && cases.len() > MIN_SIZES => {
                drop(cases.pop())
            }
            answered => {
                let answered = answered.map_err(as_error)?.into_iter().zip(&calls);
                return Ok(answered.map(|(case, (n, _))| Size::of(*n, case)).collect());
            }
        }
    }
}

/// As above.
pub fn of_generator(
    trials: &Trials<'_>,
    source: StaffSource,
    sizes: &[u64],
) -> Result<Vec<Size>, Error> {
    let Trials { runner, assignment, .. } = *trials;
    let dependencies = Arc::clone(&assignment.options.dependencies);
    let options =
        BuildOptions { assignment: "generator".into(), dependencies, ..BuildOptions::default() };
    let generator = StaffProgram::new(Role::Generator, source, options);
    let size = |n: u64| {
        let (name, (stdin, files, collect)) = (format!("n = {n}"), Default::default());
        let task = Task::Program { args: vec![SEED.into(), n.to_string()], stdin, files, collect };
        let runs = generator.run(runner, &[task], &generous_limits(&assignment.limits), Reuse::Yes);
        let run = runs.map_err(as_error)?.pop().unwrap_or_default();
        generator.expect_exit(Some(0), &name, &run).map_err(as_error)?;
        Ok::<_, Error>(Size::of(n, assignment.oracle.case(runner, &name, &run.stdout)?))
    };
    let mut found = Vec::new();
    for &n in sizes {
        match size(n) {
            Err(Error::Author(_)) if found.len() >= MIN_SIZES => break,
            size => found.push(size?),
        }
    }
    Ok(found)
}

fn as_error(error: StaffProgramError) -> Error {
    match error.blame {
        Blame::Machine => error.into(),
        _ => AuthorError::new(error.for_staff()).help("mend it, or what it is given").into(),
    }
}
