//! A student's program and an interactor, each reading what the other prints.
//!
//! They take turns: one runs until it waits for input, and then the other gets what it printed. So
//! the exchange is the same however busy the machine is, and it is known when both are waiting.

use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use crate::model::{ACCEPTED, Bytes, Cause, Failure, Fault, Run};
use crate::sandbox::{Pause, Peer, Resume};

/// Where a system cannot tell a wait from a sleep, both sides must be silent for this long.
const SILENCE_BEFORE_DEADLOCK: Duration = Duration::from_secs(3);

const DEADLOCK: &str = "The program and the interactor each wait for the other. Flush your output \
    after each line, as with fflush(stdout), std::endl or print(..., flush=True), and do not read \
    when it is your turn to print.";

/// Each side is a function that runs its program against a peer.
pub fn interact(
    student: impl FnOnce(Peer) -> Result<Run, Fault>,
    interactor: impl FnOnce(Peer) -> Result<Run, Fault> + Send,
) -> Result<Run, Fault> {
    let (to_relay, events) = mpsc::channel();
    let (resumes, from_relay) = mpsc::channel();
    thread::scope(|scope| {
        scope.spawn(move || {
            let mut peer = |pause: &Pause| {
                let event = Event::Paused(pause.clone());
                to_relay
                    .send(event)
                    .ok()
                    .and_then(|()| from_relay.recv().ok())
                    .unwrap_or(Resume::Stop)
            };
            let _ = to_relay.send(Event::Ended(interactor(&mut peer).map(Box::new)));
        });
        let mut relay = Relay {
            events,
            resumes,
            undelivered: Vec::new(),
            taken: 0,
            relayed: 0,
            is_certain: true,
            has_said_all: false,
            last_activity: Instant::now(),
            is_deadlocked: false,
            was_stopped: false,
            end: None,
        };
        relay.await_interactor();
        let run = student(&mut |pause| relay.answer(pause))?;
        relay.finish(run)
    })
}

/// What the interactor's thread reports.
enum Event {
    Paused(Pause),
    Ended(Result<Box<Run>, Fault>),
}

struct Relay {
    events: Receiver<Event>,
    resumes: Sender<Resume>,
    /// What the interactor has printed and the student's program has not been given.
    undelivered: Vec<u8>,
    /// How much has been taken of the interactor's output, and of the student's.
    taken: usize,
    relayed: usize,
    /// Whether the interactor's last wait was certain.
    is_certain: bool,
    /// The interactor has closed its output, and only reads.
    has_said_all: bool,
    last_activity: Instant,
    is_deadlocked: bool,
    was_stopped: bool,
    end: Option<Result<Box<Run>, Fault>>,
}

impl Relay {
    /// Returns when the interactor waits or has ended.
    fn await_interactor(&mut self) {
        let lost = |_| Event::Ended(Err(Fault("the interactor was lost; grade again".into())));
        match self.events.recv().unwrap_or_else(lost) {
            Event::Paused(Pause { printed, is_certain, is_output_closed, is_working, .. }) => {
                if is_working {
                    self.last_activity = Instant::now();
                }
                self.has_said_all = is_output_closed;
                self.undelivered.extend_from_slice(&printed);
                (self.taken, self.is_certain) = (self.taken + printed.len(), is_certain);
            }
            Event::Ended(end) => {
                let rest = end.iter().filter_map(|run| run.stdout.get(self.taken..));
                self.undelivered.extend(rest.flatten());
                self.end = Some(end);
            }
        }
    }

    fn tell_interactor(&mut self, resume: Resume) {
        if self.end.is_none() {
            // If it has gone, the next event says so.
            let _ = self.resumes.send(resume);
            self.await_interactor();
        }
    }

    /// Takes what the student's program has printed, and gives what it is to read.
    fn answer(&mut self, pause: &Pause) -> Resume {
        self.relayed += pause.printed.len();
        if !pause.printed.is_empty() || !self.is_certain {
            self.tell_interactor(Resume::Input(pause.printed.clone()));
        }
        if pause.is_output_closed {
            self.tell_interactor(Resume::LastInput(Bytes::default()));
        }
        let reply = Bytes::from(std::mem::take(&mut self.undelivered));
        if !pause.printed.is_empty() || !reply.is_empty() || pause.is_working {
            self.last_activity = Instant::now();
        }
        let is_sure = (pause.is_certain && self.is_certain)
            || self.last_activity.elapsed() > SILENCE_BEFORE_DEADLOCK;
        match &self.end {
            Some(Ok(run)) if run.exit_code == Some(ACCEPTED) => return Resume::LastInput(reply),
            None if self.has_said_all => return Resume::LastInput(reply),
            None if !reply.is_empty() || !is_sure => return Resume::Input(reply),
            None => self.is_deadlocked = true,
            // Nothing that the program does now can change the verdict.
            Some(_) => {}
        }
        self.was_stopped = true;
        Resume::Stop
    }

    /// Lets the interactor read the rest, and adds its run to the student's.
    fn finish(mut self, mut run: Run) -> Result<Run, Fault> {
        if let Some(rest @ [_, ..]) = run.stdout.get(self.relayed..).filter(|_| !self.was_stopped) {
            self.tell_interactor(Resume::Input(rest.into()));
        }
        self.tell_interactor(Resume::LastInput(Bytes::default()));
        run.interactor = self.end.transpose()?;
        if self.was_stopped {
            // The trace shows where the program waited.
            let waiting = run.failure.take().unwrap_or(Failure::new(Cause::WallTime, ""));
            let deadlock = Failure { cause: Cause::WallTime, message: DEADLOCK.into(), ..waiting };
            run.failure = self.is_deadlocked.then_some(deadlock);
        }
        run.dialogue.iter_mut().for_each(|dialogue| dialogue.is_deadlocked = self.is_deadlocked);
        Ok(run)
    }
}
