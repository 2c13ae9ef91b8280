//! Running tests in one process and in order, as their framework does, with limits for each. When the
//! process ends early, a new one goes on with the next test.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::time::Duration;

use itertools::Itertools;

use super::layout;
use super::protocol::{Owners, Reader};
use super::steps::StepLog;
use crate::languages::build::{self, BuildContext, Executable, Overhead, Session, build_budget};
use crate::languages::crash::Scrubber;
use crate::languages::records::{self, Record};
use crate::model::{Cause, Failure, Fault, Files, Limits, Run, Task, Test, TestResult, TestStatus};
use crate::sandbox::{Budget, Collect, End, Launch, Outcome, Peer, Place, Sandbox, tool_text};
use crate::text;

const PREPARATION_TIME: Duration = Duration::from_secs(3);
/// Ends the listing of tests that are generated without end.
const MAX_LISTED: usize = 10_001;
const TEAR_DOWN: &str = "In the tear-down after this test";

pub type Start = dyn Fn(&BuildContext, &Limits) -> Result<Started, Fault> + Send + Sync;

/// Adds to what a turn gave, as by turning addresses into lines.
pub type Complete = dyn Fn(&BuildContext, &mut Outcome) + Send + Sync;

/// A built suite. Its harness reads `request`, then a record of the ids to run unless it is to run all,
/// one of [`Suite::others`](super::Suite::others), and one of the steps to leave out if there are any.
pub struct ResidentSuite {
    pub start: Box<Start>,
    pub request: Vec<u8>,
    /// The current folder.
    pub folder: Files,
    pub students: Owners,
    pub instructors: Owners,
    pub overhead: Overhead,
    /// Why some tests could not be built, for those that the harness then does not find.
    pub why_missing: Option<String>,
    /// The instructor's files that the build shows the submission to use.
    pub reached: Vec<String>,
    /// Added to the time limit for imports, and for what the framework does between tests.
    pub preparation_time: Duration,
    /// It has only the tests whose ids begin so.
    pub prefix: String,
    /// The framework reads every file by itself, so that reading shows nothing of what the tests need.
    pub reads_all_files: bool,
    /// The files to bring back after each turn.
    pub collect: Vec<String>,
    pub complete: Option<Box<Complete>>,
}

impl ResidentSuite {
    pub fn new(start: Box<Start>, folder: Files, overhead: Overhead) -> ResidentSuite {
        let (request, students, instructors, why_missing, reached, prefix, collect, complete) =
            Default::default();
        ResidentSuite {
            start,
            request,
            folder,
            students,
            instructors,
            overhead,
            why_missing,
            reached,
            preparation_time: PREPARATION_TIME,
            reads_all_files: false,
            prefix,
            collect,
            complete,
        }
    }
}

/// A sandbox that holds the harness, and how to start that.
pub struct Started {
    pub sandbox: Sandbox,
    pub launch: Launch,
    /// See [`Budget::uncharged`].
    pub uncharged: Vec<String>,
}

impl Executable for ResidentSuite {
    fn open<'a>(
        &'a self,
        context: &'a BuildContext,
        limits: &Limits,
    ) -> Result<Box<dyn Session + 'a>, Fault> {
        let Started { sandbox, launch, uncharged } = (self.start)(context, limits)?;
        let budget = build::run_budget(limits, self.overhead);
        let mut ids = context.suite.ids.clone();
        ids.iter_mut().for_each(|ids| ids.retain(|id| id.starts_with(&self.prefix)));
        Ok(Box::new(TestSession {
            suite: self,
            context,
            limits: *limits,
            budget: Budget { uncharged, traces_timeouts: true, ..budget },
            launch: Launch { resident: true, ..launch },
            sandbox,
            is_listing: ids.is_none(),
            pending: ids.unwrap_or_default().into(),
            runs: HashMap::new(),
            listed: Vec::new(),
            listed_cells: Vec::new(),
            process: None,
            runs_singly: false,
            steps: StepLog::default(),
            cpu_time: Duration::ZERO,
            lists_reads: false,
            read: None,
        }))
    }

    /// A second process would lack what the earlier tests did.
    fn startup_time(&self) -> Duration {
        Duration::MAX
    }
}

struct TestSession<'a> {
    suite: &'a ResidentSuite,
    context: &'a BuildContext,
    limits: Limits,
    budget: Budget,
    launch: Launch,
    sandbox: Sandbox,
    is_listing: bool,
    /// The ids that have no run yet, in order.
    pending: VecDeque<String>,
    runs: HashMap<String, Run>,
    listed: Vec<TestResult>,
    listed_cells: Vec<Failure>,
    process: Option<Process>,
    /// Set once a process has ended between tests, where it is unknown which test to blame.
    runs_singly: bool,
    steps: StepLog,
    /// Of all turns so far.
    cpu_time: Duration,
    lists_reads: bool,
    read: Option<BTreeSet<String>>,
}

struct Process {
    /// The test that it was given, if it was not given all that are pending.
    only: Option<String>,
    has_progressed: bool,
    next: Turn,
    /// The id of the last test that it ran.
    last: Option<String>,
}

#[derive(Default)]
enum Turn {
    #[default]
    Between,
    Test(Box<Test>),
    /// What the ids of its tests begin with.
    Scope(String),
    /// Its id.
    Step(String),
}

impl Session for TestSession<'_> {
    fn run(&mut self, task: &Task, _: Option<Peer>) -> Result<Run, Fault> {
        if let Task::TestAlone { id } = task {
            let pending = std::mem::replace(&mut self.pending, [id.clone()].into());
            self.runs = pending
                .into_iter()
                .filter(|other| other != id)
                .map(|id| (id, Run::default()))
                .collect();
            (self.process, self.budget.standby) = (None, None);
        }
        if let Task::Test { id } | Task::TestAlone { id } = task {
            while !self.runs.contains_key(id) && !self.pending.is_empty() || self.may_charge(id) {
                self.take_turn()?;
            }
            return Ok(self.runs.get(id).cloned().unwrap_or_default());
        }
        self.lists_reads = !self.suite.reads_all_files;
        self.take_turn()?;
        let (count, time) = self.context.suite.listing_limit.unwrap_or((MAX_LISTED, Duration::MAX));
        while self.process.is_some() && self.listed.len() < count && self.cpu_time < time {
            self.take_turn()?;
        }
        let ids = self.context.suite.ids.iter().flatten();
        let mut tests = std::mem::take(&mut self.listed);
        tests.extend(ids.flat_map(|id| self.runs.get(id)).flat_map(|run| run.tests.clone()));
        tests.iter_mut().take(1).for_each(|first| first.reached.extend(self.suite.reached.clone()));
        let failed_cells = std::mem::take(&mut self.listed_cells);
        Ok(Run {
            tests,
            failed_cells,
            cpu_time: self.cpu_time,
            read: self.read.take(),
            ..Run::default()
        })
    }
}

impl TestSession<'_> {
    /// Whether this test can still fail by what comes before the next, as by a tear-down.
    fn may_charge(&self, id: &str) -> bool {
        self.process.as_ref().is_some_and(|process| {
            process.last.as_deref() == Some(id)
                && !matches!(&process.next, Turn::Test(next) if self.pending.contains(&next.id))
        })
    }

    /// A failure that belongs to none of the reference's tests costs the one before it.
    fn charge(&mut self, id: Option<&String>, context: String, mut run: Run) {
        let has_passed =
            |run: &&mut Run| run.tests.iter().all(|it| it.status == TestStatus::Passed);
        let failure = run.tests.first_mut().filter(|result| {
            matches!(result.status, TestStatus::Failed { .. } | TestStatus::Crashed(_))
        });
        if let Some((earlier, failure)) =
            id.and_then(|id| self.runs.get_mut(id)).filter(has_passed).zip(failure)
        {
            (failure.context, failure.is_charged) = (Some(context), true);
            *earlier = run;
        }
    }

    fn start(&mut self) -> Result<Process, Fault> {
        let only = self.pending.front().filter(|_| self.runs_singly).cloned();
        let mut request = self.suite.request.clone();
        if !self.is_listing {
            let count = if only.is_some() { 1 } else { self.pending.len() };
            let (given, later) = self.pending.make_contiguous().split_at(count);
            records::write(&mut request, given);
            if let Some(others) = &self.context.suite.others {
                records::write(
                    &mut request,
                    others.iter().chain(later).chain(self.runs.keys().sorted()),
                );
                self.steps.write_fatal(&mut request);
            }
        }
        self.sandbox.stage(&layout::staged(&self.suite.folder, &self.context.suite, &self.sandbox));
        self.sandbox.put(Place::Input, &Files::from([("request".to_owned(), request.into())]));
        // A standby has collected only the tests that its process was given.
        let takes_over = self.budget.standby.take().is_some() && !self.runs_singly;
        self.sandbox.start(Launch { takes_over, ..self.launch.clone() }, &self.budget);
        let outcome = self.sandbox.watch(&build_budget(), Collect::Nothing)?;
        match records::read(&outcome.reports).first() {
            Some(first) if first.kind() == "ready" => {
                Ok(Process { only, has_progressed: false, next: Turn::Between, last: None })
            }
            Some(first) if first.kind() == "absent" => {
                Err(self.context.dependencies.not_installed(&first.text(1)))
            }
            _ => {
                let output = tool_text(&[&outcome.stdout[..], &outcome.stderr[..]].concat());
                let output = Scrubber::new(&self.sandbox).text(output.trim());
                let end = &output[output.ceil_char_boundary(output.len().saturating_sub(300))..];
                let why = if end.is_empty() { format!("{:?}", outcome.end) } else { end.into() };
                Err(Fault(format!("the test framework could not start ({why})")))
            }
        }
    }

    fn take_turn(&mut self) -> Result<(), Fault> {
        let mut process = self.process.take().map_or_else(|| self.start(), Ok)?;
        let turn = std::mem::take(&mut process.next);
        let budget = match turn {
            // A listing cannot go on in a new process.
            Turn::Test(_) => Budget { keeps_children: self.is_listing, ..self.budget.clone() },
            _ => Budget {
                cpu: self.budget.cpu.saturating_add(self.suite.preparation_time),
                keeps_children: true,
                ..self.budget.clone()
            },
        };
        let mut outcome =
            self.sandbox.watch(&budget, Collect::Named(self.suite.collect.clone()))?;
        self.cpu_time += outcome.cpu;
        self.suite.complete.iter().for_each(|complete| complete(self.context, &mut outcome));
        let records = records::read(&outcome.reports);
        if let Some(record) = records.iter().find(|record| record.kind() == "standby") {
            self.budget.standby = record.text(1).parse().ok();
        }
        let has = |kind| records.iter().any(|record| record.kind() == kind);
        let reader = Reader {
            students: &self.suite.students,
            instructors: &self.suite.instructors,
            files: &self.context.suite.files,
            crashes: self.context.crash_reader(&self.limits),
            scrubber: Scrubber::new(&self.sandbox),
        };
        let is_answered = matches!(outcome.end, End::Answered { .. });
        if is_answered && has("stopped") {
            return Err(Fault("the tests were stopped from outside; grade again".into()));
        }
        let is_complete = is_answered && !has("exit");
        let result = match is_complete {
            true => reader.result(&records),
            false => reader.interrupted(&outcome.end, &records, &text::output(&outcome.stderr)),
        };
        process.next = records.last().map_or(Turn::Between, |last| next_turn(last, &reader));
        let failed_cells = self.steps.failed_cells(&records, &reader);
        let run = |result: &TestResult| Run {
            failed_cells: failed_cells.clone(),
            ..run_of(result, &outcome, &reader.scrubber)
        };

        let is_out_of_memory = result.failure().is_some_and(|f| f.cause == Cause::Memory);
        let is_alive = is_complete && outcome.end == End::Answered { alive: true };
        let goes_on = is_alive && !has("finished") && !is_out_of_memory && !has("restart");
        match turn {
            // Earlier tests may have left the memory full, so this one gets a fresh process.
            Turn::Test(_) if is_out_of_memory && process.has_progressed && !self.is_listing => {}
            Turn::Step(id) => {
                let is_fatal = !goes_on && !has("finished");
                process.has_progressed |= self.steps.add(id, result.failure(), is_fatal);
                if is_fatal && self.is_listing {
                    self.record(|_| true, run(&result));
                }
            }
            Turn::Test(test) => {
                if !goes_on {
                    self.steps.add_fatal_test(&test.id);
                }
                let run = run(&TestResult { test: *test.clone(), ..result });
                if self.record_one(&test.id, run.clone()) {
                    (process.has_progressed, process.last) = (true, Some(test.id));
                } else if !self.runs.contains_key(&test.id) {
                    let context =
                        format!("In {}, a further test that this work leads to", test.name);
                    self.charge(process.last.as_ref(), context, run);
                }
            }
            Turn::Scope(_) if result.status == TestStatus::NotRun => {}
            Turn::Scope(prefix) => {
                let mut run = run(&result);
                if self.is_listing && result.status == TestStatus::Skipped {
                    run.tests[0].test.name = prefix.trim_end_matches([':', '#', '.']).to_owned();
                }
                if self.record(|id| id.starts_with(&prefix), run.clone()) {
                    process.has_progressed = true;
                } else {
                    let last = process.last.as_ref().filter(|id| id.starts_with(&prefix));
                    self.charge(last, TEAR_DOWN.to_owned(), run);
                }
            }
            Turn::Between if is_complete => {}
            Turn::Between => {
                let run = run(&result);
                if !self.record(|id| process.only.as_deref() == Some(id), run.clone())
                    && self.pending.is_empty()
                {
                    self.charge(process.last.as_ref(), TEAR_DOWN.to_owned(), run);
                }
            }
        }
        if self.lists_reads && has("finished") && outcome.end == (End::Answered { alive: true }) {
            let budget = Budget { lists_reads: true, ..budget };
            self.read = self.sandbox.watch(&budget, Collect::Nothing)?.read;
        }
        let is_given = |id: &str| process.only.as_ref().is_none_or(|only| only == id);
        if goes_on {
            self.process = Some(process);
        } else if !self.is_listing && (has("finished") || !process.has_progressed) {
            // Every process must settle a test, or the next would do just the same.
            if has("finished") || self.runs_singly {
                let status =
                    self.suite.why_missing.clone().map_or(TestStatus::NotRun, TestStatus::Unfit);
                let tests = vec![TestResult::new(Test::default(), status)];
                self.record(is_given, Run { tests, ..Run::default() });
            } else {
                self.runs_singly = true;
            }
        }
        Ok(())
    }

    /// Gives the run to the pending tests that `applies` picks. Says whether there were any.
    fn record(&mut self, applies: impl Fn(&str) -> bool, run: Run) -> bool {
        if self.is_listing {
            self.listed.extend(run.tests);
            self.listed_cells.extend(run.failed_cells);
            return true;
        }
        let before = self.pending.len();
        let picked = self.pending.iter().filter(|id| applies(id));
        self.runs.extend(picked.map(|id| (id.clone(), run.clone())));
        self.pending.retain(|id| !applies(id));
        self.pending.len() < before
    }

    /// As `record`, without a pass over all pending tests when this one is the next.
    fn record_one(&mut self, id: &str, run: Run) -> bool {
        match self.pending.pop_front_if(|next| next == id) {
            Some(id) => {
                self.runs.insert(id, run);
                true
            }
            None => self.record(|other| other == id, run),
        }
    }
}

fn next_turn(record: &Record, reader: &Reader) -> Turn {
    match record.kind() {
        "test" => reader.test(record).map_or(Turn::Between, |test| Turn::Test(Box::new(test))),
        "step" => Turn::Step(record.text(1).into_owned()),
        "scope" => Turn::Scope(record.text(1).into_owned()),
        _ => Turn::Between,
    }
}

fn run_of(result: &TestResult, outcome: &Outcome, scrubber: &Scrubber) -> Run {
    Run {
        failure: result.failure().cloned(),
        tests: vec![result.clone()],
        exit_code: None,
        ..build::run_of(outcome, scrubber)
    }
}
