//! A built program, and spreading its tasks over the free job slots.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use super::build::Site;
use super::{java, process};
use crate::model::{Fault, Limits, Note, Run, Task};

pub enum Product {
    Files(process::Installed),
    Classes(java::Classes),
}

/// A sandbox with the program in it, which runs one task after another.
pub trait Session {
    fn run(&mut self, task: &Task) -> Result<Run, Fault>;
}

pub struct Program {
    /// Dropped before the site, whose pool waits for the sandboxes that this holds.
    product: Product,
    site: Site,
    notes: Vec<Note>,
}

impl Program {
    pub(super) fn new(site: Site, product: Product, notes: Vec<Note>) -> Program {
        Program { site, product, notes }
    }

    /// What the build has to add to the project's notes.
    pub fn notes(&self) -> Vec<Note> {
        self.notes.clone()
    }

    /// Runs the tasks, which may share sandboxes with each other but never with another call's.
    pub fn run(&self, tasks: &[Task], limits: &Limits) -> Vec<Result<Run, Fault>> {
        let results: Vec<OnceLock<Result<Run, Fault>>> =
            tasks.iter().map(|_| OnceLock::new()).collect();
        let next = AtomicUsize::new(0);
        let work = || {
            let mut session = None;
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some((task, result)) = tasks.get(index).zip(results.get(index)) else { break };
                // What one case left in the sandbox must not cost the next its result.
                let mut attempt = || self.run_one(&mut session, task, limits);
                result.get_or_init(|| attempt().or_else(|_| attempt()));
            }
        };
        let slots = &self.site.pool.slots;
        thread::scope(|scope| {
            let slot = slots.take();
            let (finished, is_finished) = mpsc::channel::<()>();
            if tasks.len() > 1 {
                let (work, next) = (&work, &next);
                // Another sandbox is opened only once the work has lasted longer than that takes.
                scope.spawn(move || {
                    let mut patience = self.cost_of_a_session();
                    while is_finished.recv_timeout(patience) == Err(RecvTimeoutError::Timeout) {
                        let waiting = tasks.len().saturating_sub(next.load(Ordering::Relaxed));
                        for slot in std::iter::from_fn(|| slots.try_take()).take(waiting) {
                            scope.spawn(move || {
                                let _held = slot;
                                work();
                            });
                        }
                        patience = patience.max(Duration::from_millis(50));
                    }
                });
            }
            work();
            drop((slot, finished));
        });
        let lost = || Err(Fault("a case was never run; grade again".into()));
        results.into_iter().map(|result| result.into_inner().unwrap_or_else(lost)).collect()
    }

    fn cost_of_a_session(&self) -> Duration {
        match self.product {
            Product::Files(_) => Duration::from_millis(3),
            Product::Classes(_) => Duration::from_millis(250),
        }
    }

    fn run_one<'s>(
        &'s self,
        kept: &mut Option<Box<dyn Session + 's>>,
        task: &Task,
        limits: &Limits,
    ) -> Result<Run, Fault> {
        if *task == Task::Nothing {
            return Ok(Run::default());
        }
        let mut session: Box<dyn Session> = match (kept.take(), &self.product) {
            (Some(session), _) => session,
            (None, Product::Files(files)) => {
                Box::new(process::Runner::open(&self.site, files, limits)?)
            }
            (None, Product::Classes(classes)) => {
                Box::new(java::Runner::open(&self.site, classes, limits)?)
            }
        };
        let run = session.run(task)?;
        *kept = Some(session);
        Ok(run)
    }
}
