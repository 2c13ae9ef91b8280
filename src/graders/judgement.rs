//! What a judge is given, and what it says.

use std::collections::BTreeSet;

use crate::languages::{BuildOptions, Project};
use crate::model::{Case, Credit, Failure, Files, Finding, Lint, Note, Reply, Run, Verdict};
use crate::runner::Runner;
use crate::syntax::edits::Remedy;

const MAX_CUT_BYTES: usize = 2048;

/// Whose runs are being judged.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    /// For parts that consult one of the instructor's programs.
    pub runner: &'a Runner,
    pub files: &'a Files,
    /// `None` for one of the assignment's own solutions.
    pub project: Option<&'a Project>,
    /// How a submission is built. `None` as above.
    pub options: Option<&'a BuildOptions>,
    /// Source files that are no part of the student's graded program.
    pub unused: &'a BTreeSet<String>,
    pub reading: &'a Reading,
}

impl<'a> Context<'a> {
    /// For code that has no project, and that has not been run before.
    pub fn new(runner: &'a Runner, files: &'a Files) -> Context<'a> {
        static NO_FILES: BTreeSet<String> = BTreeSet::new();
        static UNSETTLED: Reading =
            Reading { ways: Vec::new(), texts: BTreeSet::new(), change: None };
        Context {
            runner,
            files,
            project: None,
            options: None,
            unused: &NO_FILES,
            reading: &UNSETTLED,
        }
    }
}

/// How a program's output is read, as far as its earlier runs have settled that.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    /// The executor's numbers for the ways that did best so far. Empty before the first run.
    pub ways: Vec<usize>,
    /// What the program was seen to print in every case.
    pub texts: BTreeSet<String>,
    pub change: Option<ReadingChange>,
}

/// Another way than the first passed more cases.
#[derive(Clone, Debug)]
pub struct ReadingChange {
    /// The two ways, in words.
    pub chosen: String,
    pub first: String,
    /// The names of the cases that fail when they are read in the first way.
    pub gained: BTreeSet<String>,
}

/// What one submission did on some cases.
pub struct Batch<'a> {
    pub context: Context<'a>,
    pub case_runs: Vec<CaseRun<'a>>,
}

impl<'a> Batch<'a> {
    pub fn new(context: Context<'a>, cases: &[&'a Case], runs: &'a [Run]) -> Batch<'a> {
        let case_runs = cases.iter().zip(runs).map(|(case, run)| CaseRun { case, run });
        Batch { context, case_runs: case_runs.collect() }
    }
}

#[cfg(any(test, fuzzing))]
impl Context<'_> {
    /// For runs that no submission made.
    pub fn empty() -> Context<'static> {
        static RUNNER: std::sync::LazyLock<Runner> = std::sync::LazyLock::new(Runner::default);
        static FILES: Files = Files::new();
        Context::new(&RUNNER, &FILES)
    }
}

#[derive(Clone, Copy)]
pub struct CaseRun<'a> {
    pub case: &'a Case,
    pub run: &'a Run,
}

/// A run and its results.
#[derive(Clone)]
pub struct Outcome {
    pub run: Run,
    pub judgement: Judgement,
    /// The run has lost most of its output since it was judged.
    pub is_cut: bool,
}

impl Outcome {
    /// With only as much of the run as a report shows.
    pub fn cut(self) -> Outcome {
        let mut run = Run {
            files: Files::new(),
            dialogue: None,
            interactor: None,
            follow_ups: Vec::new(),
            ..self.run
        }
        .with_streams_cut(MAX_CUT_BYTES);
        run.replies.retain(|reply| matches!(reply, Reply::Failed(_)));
        Outcome { run, is_cut: true, ..self }
    }

    pub fn passed(&self) -> bool {
        self.judgement.results.iter().all(CheckResult::passed)
    }

    /// The failed results among these checks, in the judgement's order.
    pub fn failures<'a>(&'a self, checks: &'a [&str]) -> impl Iterator<Item = &'a CheckResult> {
        self.judgement
            .results
            .iter()
            .filter(|result| !result.passed() && checks.contains(&result.check))
    }

    /// A crash or a limit takes precedence over a wrong answer that came with it.
    pub fn verdict(&self, checks: &[&str]) -> Verdict {
        let verdicts = self.failures(checks).map(|result| result.verdict);
        verdicts.min_by_key(|verdict| *verdict == Verdict::Wrong).unwrap_or(Verdict::Passed)
    }
}

/// The results of one case.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Judgement {
    /// The most informative failure first.
    pub results: Vec<CheckResult>,
    /// The results stand even if the run failed, as when a call should raise an exception.
    pub judges_failure: bool,
    /// It fails by a rule of whymark's or by its own score, whatever its framework says.
    pub beyond_framework: bool,
    /// Shown whether or not the case passed.
    pub remark: Option<Finding>,
    /// Shown in the staff report alone.
    pub for_staff: Option<Finding>,
    /// What staff are asked about the submission. The student is not told.
    pub question: Option<Note>,
    /// What a test takes off besides its own points, in the units of its weight.
    pub deduction: u64,
    /// A linter's findings, of which staff may dismiss some.
    pub lint: Option<Box<Lint>>,
}

impl Judgement {
    pub fn result(&self, check: &str) -> Option<&CheckResult> {
        self.results.iter().find(|result| result.check == check)
    }
}

impl FromIterator<CheckResult> for Judgement {
    fn from_iter<I: IntoIterator<Item = CheckResult>>(results: I) -> Judgement {
        Judgement { results: results.into_iter().collect(), ..Judgement::default() }
    }
}

/// The result of one check on one case.
#[derive(Clone, Debug, PartialEq)]
pub struct CheckResult {
    pub check: &'static str,
    pub credit: Credit,
    pub verdict: Verdict,
    /// Set whenever credit is lost. Equal findings of one case are shown once.
    pub finding: Option<Finding>,
}

impl CheckResult {
    pub fn right(check: &'static str) -> CheckResult {
        CheckResult { check, credit: Credit::full(), verdict: Verdict::Passed, finding: None }
    }

    pub fn wrong(check: &'static str, finding: Finding) -> CheckResult {
        CheckResult::partly(check, Credit::none(), finding)
    }

    pub fn partly(check: &'static str, credit: Credit, finding: Finding) -> CheckResult {
        CheckResult { check, credit, verdict: Verdict::Wrong, finding: Some(finding) }
    }

    pub fn failed(check: &'static str, failure: &Failure) -> CheckResult {
        CheckResult {
            verdict: failure.cause.verdict(),
            ..CheckResult::wrong(check, failure.finding())
        }
    }

    pub fn passed(&self) -> bool {
        self.verdict == Verdict::Passed
    }
}

/// A case's answer beside the one that a run gave, in which symptoms are sought.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AnswerPair {
    pub expected: String,
    pub actual: String,
    /// They are values, written as literals. Otherwise they are printed text.
    pub is_value: bool,
}

/// A mistake that the runs show.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnosis {
    pub code: String,
    /// A headline, such as "Your moves are in reverse order".
    pub message: String,
    pub hint: String,
    /// The failed results that it accounts for, as a run's index and a check.
    pub explains: Vec<(usize, &'static str)>,
    /// The index of the run that shows it best.
    pub example: usize,
    /// What goes wrong there, with one picture. Reporters put the case's name before it.
    pub finding: Finding,
    pub remedy: Remedy,
}

impl Diagnosis {
    /// With each run's index replaced by the number at that place.
    pub fn renumbered(mut self, numbers: &[usize]) -> Option<Diagnosis> {
        self.example = *numbers.get(self.example)?;
        for (case_run, _) in &mut self.explains {
            *case_run = *numbers.get(*case_run)?;
        }
        Some(self)
    }
}
