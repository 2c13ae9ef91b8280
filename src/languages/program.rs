//! A built program, and spreading its tasks over the free job slots.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Duration;

use super::build::{BuildContext, Executable, Session};
use super::interaction::interact;
use crate::model::{Fault, Finding, Limits, Note, Run, Task, TestStatus, Warning};

#[allow(clippy::large_enum_variant, reason = "there is one for each submission, briefly")]
pub enum Built {
    Ready(Program),
    Failed(BuildErrors),
}

pub struct BuildErrors {
    pub first: Finding,
    /// Those that do not follow from the first, where the compiler tells them apart.
    pub others: Vec<Finding>,
}

pub struct Program {
    /// Dropped before the context, whose resources wait for the sandboxes that this holds.
    pub(super) executable: Box<dyn Executable>,
    pub(super) context: BuildContext,
    /// It must be set before a task that has one is run.
    pub interactor: OnceLock<Arc<Program>>,
    pub(super) notes: Vec<Note>,
    pub warnings: Vec<Warning>,
}

impl Program {
    /// What the build has to add to the project's notes.
    pub fn notes(&self) -> Vec<Note> {
        self.notes.clone()
    }

    /// Runs the tasks, which may share sandboxes with each other but never with another call's.
    pub fn run(&self, tasks: &[Task], limits: &Limits) -> Vec<Result<Run, Fault>> {
        self.run_until(tasks, limits, usize::MAX, &|_, _| {})
    }

    /// As `run`, but no further task is started once the runs have produced over `max_bytes`.
    /// `on_run` gets each as it ends, with the index of its task.
    pub fn run_until(
        &self,
        tasks: &[Task],
        limits: &Limits,
        max_bytes: usize,
        on_run: &(dyn Fn(usize, &Run) + Sync),
    ) -> Vec<Result<Run, Fault>> {
        let results: Vec<OnceLock<Result<Run, Fault>>> =
            tasks.iter().map(|_| OnceLock::new()).collect();
        let (next, bytes) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let work = || {
            let mut session = None;
            while bytes.load(Ordering::Relaxed) <= max_bytes {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some((task, result)) = tasks.get(index).zip(results.get(index)) else { break };
                // A fault may come from what an earlier case left, so retry in a new sandbox.
                let mut attempt = || self.run_one(&mut session, task, limits);
                let run = result.get_or_init(|| attempt().or_else(|_| attempt()));
                run.iter().for_each(|run| on_run(index, run));
                bytes.fetch_add(run.as_ref().map_or(0, Run::size), Ordering::Relaxed);
            }
        };
        let slots = &self.context.resources.slots;
        thread::scope(|scope| {
            let slot = slots.acquire();
            let (finished, is_finished) = mpsc::channel::<()>();
            if tasks.len() > 1 {
                let (work, next) = (&work, &next);
                // Another sandbox is opened only once the work has lasted longer than that takes.
                scope.spawn(move || {
                    let mut delay = self.executable.startup_time();
                    while is_finished.recv_timeout(delay) == Err(RecvTimeoutError::Timeout) {
                        let waiting = tasks.len().saturating_sub(next.load(Ordering::Relaxed));
                        for slot in std::iter::from_fn(|| slots.try_acquire()).take(waiting) {
                            scope.spawn(move || {
                                let _held = slot;
                                work();
                            });
                        }
                        delay = delay.max(Duration::from_millis(50));
                    }
                });
            }
            work();
            drop((slot, finished));
        });
        let never_run = || Err(Fault("a case was never run; grade again".into()));
        let started = results.into_iter().take(next.into_inner());
        started.map(|result| result.into_inner().unwrap_or_else(never_run)).collect()
    }

    /// The interactor gets a sandbox of its own for each run, and no job slot: the two take turns.
    fn run_in(&self, session: &mut dyn Session, task: &Task) -> Result<Run, Fault> {
        let Some((theirs, interactor)) = task.interaction().zip(self.interactor.get()) else {
            return session.run(task, None);
        };
        let open = || interactor.executable.open(&interactor.context, &theirs.limits);
        interact(|peer| session.run(task, Some(peer)), |peer| open()?.run(&theirs.task, Some(peer)))
    }

    fn run_one<'s>(
        &'s self,
        open_session: &mut Option<Box<dyn Session + 's>>,
        task: &Task,
        limits: &Limits,
    ) -> Result<Run, Fault> {
        if *task == Task::Nothing {
            return Ok(Run::default());
        }
        if let Task::UntilFailure { ids } = task {
            let mut runs = ids
                .iter()
                .map(|id| self.run_one(open_session, &Task::Test { id: id.clone() }, limits));
            let has_passed =
                |run: &Run| run.tests.first().is_some_and(|it| it.status == TestStatus::Passed);
            return runs
                .find(|run| !run.as_ref().is_ok_and(has_passed))
                .unwrap_or(Ok(Run::default()));
        }
        let open = || self.executable.open(&self.context, limits);
        let mut session = open_session.take().map_or_else(open, Ok)?;
        let run = self.run_in(&mut *session, task)?;
        *open_session = Some(session);
        Ok(run)
    }
}
