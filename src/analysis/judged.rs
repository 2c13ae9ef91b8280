//! A case with its outcome, as every kind of explanation sees it.

use crate::graders::{AnswerPair, Grader, Outcome};
use crate::model::{Case, Failure, Run, Task, TestStatus, Verdict};
use crate::text;

#[derive(Clone, Copy)]
pub struct JudgedCase<'a> {
    pub case: &'a Case,
    pub grader: &'a Grader,
    /// Those that count.
    pub checks: &'a [&'static str],
    pub outcome: &'a Outcome,
}

impl<'a> JudgedCase<'a> {
    pub fn verdict(&self) -> Verdict {
        self.outcome.verdict(self.checks)
    }

    pub fn has_failed(&self) -> bool {
        self.verdict().is_failure()
    }

    /// Otherwise it is judged from the files.
    pub fn is_run(&self) -> bool {
        self.grader.tasks(&[self.case]) != [Task::Nothing]
    }

    /// The crash or the limit that cost the case.
    pub fn failure(&self) -> Option<&'a Failure> {
        let verdict = self.verdict();
        crashes(&self.outcome.run).find(|failure| failure.cause.verdict() == verdict)
    }

    pub fn answers(&self) -> Option<AnswerPair> {
        self.answers_of(&self.outcome.run).filter(|_| !self.outcome.is_cut)
    }

    pub fn answers_of(&self, run: &Run) -> Option<AnswerPair> {
        self.grader.answers?(self.case, run).filter(|_| run.interactor.is_none())
    }

    /// The answer, whether or not the program gave one.
    pub fn expected(&self) -> Option<AnswerPair> {
        let returns = self.case.call().and_then(|call| call.returns.clone());
        let unanswered = |expected| AnswerPair { expected, actual: String::new(), is_value: true };
        self.answers().or(returns.map(unanswered))
    }

    /// The call, the arguments and the standard input, as one text.
    pub fn input(&self) -> String {
        let call = self.case.call().into_iter().map(|call| {
            // The function's own name is no part of the input.
            let arguments = call.expression.split_once('(').map_or("", |(_, rest)| rest);
            format!("{}{arguments}", call.setup)
        });
        let parts = call.chain(self.case.args.clone()).chain([text::output(&self.case.input)]);
        parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
    }
}

pub fn names<'c, 'a: 'c>(cases: impl IntoIterator<Item = &'c JudgedCase<'a>>) -> Vec<String> {
    cases.into_iter().map(|judged| judged.case.name.clone()).collect()
}

/// Every crash and limit of a run, those of a suite's tests included.
pub fn crashes(run: &Run) -> impl Iterator<Item = &Failure> {
    let of_tests = run.tests.iter().filter_map(|test| match &test.status {
        TestStatus::Crashed(failure) => Some(failure),
        _ => None,
    });
    run.failures().chain(of_tests)
}
