//! Making calls in one process or its forks, so that its start and its imports are paid for once.
//!
//! The server is a resident, whose last argument is the folder of [`Place::Input`]. Its first turn
//! imports the packages and reports `ready`. In each later one a child makes the call in the file
//! `arguments`, and the server reports `ended`, with the child's exit code, its microseconds of
//! processor time and its peak bytes of memory. A word in place of the code leaves the call to a process
//! of its own. Linters serve a class in the same way.

use std::time::Duration;

use super::error::build_budget;
use crate::languages::records;
use crate::model::{Cause, Fault, Files};
use crate::sandbox::{Budget, Collect, End, Launch, Outcome, Place, Sandbox, Stage};

pub const STARTUP_TIME: Duration = Duration::from_millis(40);
/// On a busy machine, importing pandas takes about this long.
pub const STARTUP_WITH_PACKAGES: Duration = Duration::from_secs(2);
/// A server is given up once it has refused this many more calls than it has made.
const SPARE_REFUSALS: usize = 1;

pub struct CallServer {
    launch: Launch,
    state: State,
    served: usize,
    refused: usize,
}

#[derive(PartialEq, Eq)]
enum State {
    Stopped,
    Ready,
    /// It did not get ready, as when an import fails, or it refuses most calls.
    Unusable,
}

impl CallServer {
    pub fn new(mut launch: Launch, sandbox: &Sandbox) -> CallServer {
        launch.command.push(sandbox.path(Place::Input, ""));
        CallServer {
            launch: Launch { resident: true, ..launch },
            state: State::Stopped,
            served: 0,
            refused: 0,
        }
    }

    /// `None` if the call is to have a process of its own. That also judges a signal and a lack of
    /// memory or processes, in which the server could have a part.
    pub fn call(
        &mut self,
        sandbox: &mut Sandbox,
        (stage, arguments): (&Stage, &[String]),
        budget: &Budget,
        collect: &[String],
    ) -> Result<Option<Outcome>, Fault> {
        let budget = Budget { processes: budget.processes.saturating_add(1), ..budget.clone() };
        if self.state == State::Stopped {
            self.state = self.start(sandbox, stage, &budget)?;
        }
        if self.state == State::Unusable {
            return Ok(None);
        }
        sandbox.stage(stage);
        let request = Files::from([("arguments".to_owned(), arguments.join("\0").into())]);
        sandbox.put(Place::Input, &request);
        let outcome = sandbox.watch(&budget, Collect::Named(collect.to_vec()))?;
        let is_alive = outcome.end == End::Answered { alive: true };
        let outcome = match outcome.end {
            End::Answered { .. } => of_child(outcome, &budget),
            End::Limit(Cause::CpuTime | Cause::WallTime | Cause::Output) => Some(outcome),
            _ => None,
        };
        self.state = if is_alive && outcome.is_some() { State::Ready } else { State::Stopped };
        // The process that makes the call in its place ends the server, and starting one takes as long.
        (self.served, self.refused) = (
            self.served + usize::from(outcome.is_some()),
            self.refused + usize::from(outcome.is_none()),
        );
        if self.refused > self.served + SPARE_REFUSALS {
            self.state = State::Unusable;
        }
        Ok(outcome)
    }

    fn start(&self, sandbox: &mut Sandbox, stage: &Stage, budget: &Budget) -> Result<State, Fault> {
        let Budget { cpu, idle, .. } = build_budget();
        let budget = Budget { cpu, idle, ..budget.clone() };
        sandbox.stage(stage);
        let outcome = sandbox.run(self.launch.clone(), &budget, Collect::Nothing)?;
        let is_ready = outcome.end == End::Answered { alive: true };
        Ok(if is_ready { State::Ready } else { State::Unusable })
    }
}

/// A short turn is never measured by the sandbox, so the server's figures count too.
fn of_child(turn: Outcome, budget: &Budget) -> Option<Outcome> {
    let records = records::read(&turn.reports);
    let ended = records.last().filter(|record| record.kind() == "ended")?;
    let number = |at| ended.text(at).parse::<u64>().ok();
    let (code, cpu) = (ended.text(1).parse().ok()?, Duration::from_micros(number(2)?));
    let end = if cpu > budget.cpu { End::Limit(Cause::CpuTime) } else { End::Exited(code) };
    (number(3)? <= budget.memory).then_some(Outcome { end, cpu, ..turn })
}
