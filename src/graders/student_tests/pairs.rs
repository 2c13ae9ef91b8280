//! A student's tests as pairs of files: an input `X.in`, and the output `X.out` that is right for it.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::bugs::Code;
use super::slips::batches;
use super::tried::{GIVEN, MAX_TESTS, Tried};
use crate::graders::io::{clean_answer, clean_input};
use crate::graders::{AssignmentParts, Context, Execution};
use crate::model::{Case, Error, Files, Limits, Run, Verdict};
use crate::runner::{Reuse, RunError, Runner};

/// After this many inputs that take too long, the rest are left out.
const MAX_TIMEOUTS: usize = 5;

pub fn is_input(path: &str) -> bool {
    path.ends_with(".in")
}

pub struct PairRunner<'a> {
    pub runner: &'a Runner,
    pub assignment: &'a AssignmentParts,
    pub limits: &'a Limits,
}

impl PairRunner<'_> {
    /// `whose` names the `right` solution.
    pub fn run(
        &self,
        tests: &Files,
        (right, whose): (&Code<'_>, &str),
        bugs: &[Code<'_>],
    ) -> Result<Tried, RunError> {
        let (mut tried, mut cases) = (Tried::default(), Vec::new());
        let inputs = Vec::from_iter(tests.iter().filter(|(path, _)| is_input(path)));
        let given =
            self.assignment.starter.iter().filter(|(path, _)| is_input(path)).map(|it| it.1);
        let given = BTreeSet::from_iter(given.map(|it| clean_input(it)));
        for &(path, input) in inputs.iter().take(MAX_TESTS) {
            let answer = format!("{}.out", path.trim_end_matches(".in"));
            match tests.get(&answer).map(|output| self.case(path, input, output)).transpose()? {
                _ if given.contains(&clean_input(input)) => tried.leave_out(path, GIVEN),
                Some(Ok(case)) => cases.push(case),
                Some(Err(why)) => tried.leave_out(path, why),
                None => tried.leave_out(path, format!("there is no {answer}")),
            }
        }
        if let Some((path, _)) = inputs.get(MAX_TESTS) {
            tried.leave_out(
                format!("{path} and later ones"),
                format!("only {MAX_TESTS} tests are run"),
            );
        }
        let (mut valid, mut timeouts) = (Vec::new(), 0);
        let mut executions = self.executions(right);
        for batch in cases.chunks(MAX_TIMEOUTS) {
            let Some(execution) = executions.first_mut().filter(|_| timeouts < MAX_TIMEOUTS) else {
                tried.leave_out(
                    format!("{} and later ones", batch[0].name),
                    "too many before them took too long",
                );
                break;
            };
            for (case, verdict) in
                batch.iter().zip(self.verdicts(execution, &Vec::from_iter(batch))?)
            {
                timeouts += usize::from(verdict == Verdict::Timeout);
                match verdict {
                    Verdict::Passed => valid.push(case.clone()),
                    Verdict::Wrong => {
                        tried.leave_out(&case.name, format!("its .out is not what {whose} prints"))
                    }
                    _ => tried
                        .leave_out(&case.name, format!("{whose} crashes or passes a limit on it")),
                }
            }
        }
        let catches = self.runner.in_parallel(bugs, |bug| self.first_failure(bug, &valid));
        // Some of a student's own inputs may well be the same as staff's.
        let are_copies =
            valid.iter().all(|case| self.assignment.visible_inputs.contains(&case.input));
        Ok(Tried {
            valid: valid.len(),
            copied: if are_copies { valid.len() } else { 0 },
            catches: catches.into_iter().collect::<Result<_, _>>()?,
            ..tried
        })
    }

    /// The inner error is why it is no test.
    fn case(
        &self,
        name: &str,
        input: &[u8],
        output: &[u8],
    ) -> Result<Result<Case, String>, RunError> {
        let output = clean_answer(output);
        let case = match &self.assignment.template {
            Some(template) => {
                let mut case =
                    Case { name: name.to_owned(), input: clean_input(input), ..template.clone() };
                case.expected.output = Some(output);
                return Ok(Ok(case));
            }
            None => self.assignment.oracle.case(self.runner, name, input),
        };
        let case = match case {
            Ok(case) => case,
            Err(Error::Author(error)) => {
                return Ok(Err(format!("it is not a valid input: {}", error.0.message)));
            }
            Err(Error::Fault(fault)) => return Err(fault.into()),
        };
        let no_files = Files::new();
        let (outcomes, _) = self.assignment.program.judge(
            Context::new(self.runner, &no_files),
            &[&case],
            vec![Run::printing(output)],
        )?;
        Ok(if outcomes[0].passed() {
            Ok(case)
        } else {
            Err("its .out is not a right answer".into())
        })
    }

    fn executions<'e>(&'e self, code: &Code<'e>) -> Vec<Execution<'e>> {
        match code {
            Code::Files(files) => {
                vec![Execution::of_submission(
                    self.runner,
                    Cow::Borrowed(files),
                    self.assignment.solution_options(),
                )]
            }
            Code::Simulations(all) => {
                all.iter().map(|one| Execution::of_solution(self.runner, one)).collect()
            }
        }
    }

    fn verdicts(
        &self,
        execution: &mut Execution<'_>,
        cases: &[&Case],
    ) -> Result<Vec<Verdict>, RunError> {
        let grader = &self.assignment.program;
        let outcomes = execution.run(grader, cases, self.limits, Reuse::Yes)?;
        Ok(outcomes.iter().map(|outcome| outcome.verdict(&grader.checks)).collect())
    }

    fn first_failure(&self, bug: &Code<'_>, cases: &[Case]) -> Result<Option<String>, RunError> {
        for mut execution in self.executions(bug) {
            for batch in batches(cases) {
                if let Some(at) =
                    self.verdicts(&mut execution, &batch)?.iter().position(|it| it.is_failure())
                {
                    return Ok(Some(batch[at].name.clone()));
                }
            }
        }
        Ok(None)
    }
}
