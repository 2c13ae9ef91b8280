//! Telling the grader each time that a program waits for input, and passing on its answer.
//!
//! The program is still watched while the grader thinks, since its other threads run on.

use std::io::{self, Read, Write};
use std::time::{Duration, Instant};

use super::capture::Capture;
use crate::sandbox::protocol::{self, Event, Pause, Response, Resume};
use crate::sandbox::system::{Process, Waiting, grader_exited};

/// No event tells that a program has begun to wait, so it is looked at again and again: this soon
/// after it last did something, and then ever less often. That decides only how soon it is noticed.
const MIN_INTERVAL: Duration = Duration::from_micros(20);
/// After this long, every thread and process is looked at, and not only the first.
const QUIET_BEFORE_FULL_LOOK: Duration = Duration::from_millis(1);
/// Where the system shows only that a program is asleep, it must stay so for this long.
const QUIET_WHEN_ASLEEP: Duration = Duration::from_millis(50);
/// A program that waits for input or a timer is first given time for the timer.
const QUIET_WITH_TIMER: Duration = Duration::from_millis(3500);
/// Another thread is given this long to print, before the one that reads is served.
const QUIET_WHILE_BUSY: Duration = Duration::from_millis(500);
/// What the many small reads and writes of a dialogue cost a program, which a file would not.
const COST_OF_PAUSE: Duration = Duration::from_micros(40);
const COST_OF_BYTE: Duration = Duration::from_micros(2);

/// The helper's pipes from the grader and to it.
pub type Link<'a> = (&'a mut dyn Read, &'a mut dyn Write);

#[derive(PartialEq, Eq)]
enum State {
    /// The program has no console, or is to get no more input.
    Closed,
    Running,
    /// The grader has yet to answer.
    Paused,
}

pub struct Conversation<'a> {
    link: Link<'a>,
    state: State,
    /// The grader asked for the program to be stopped.
    pub is_stopped: bool,
    has_console: bool,
    pauses: u32,
    has_paused_lately: bool,
    /// How much of standard output there was at the last look, and how much the grader has.
    seen: usize,
    sent: usize,
    quiet_since: Instant,
    asleep_since: Instant,
    /// A timer or a thread was waited for in vain, so it never ends and is not waited for again.
    has_background_work: bool,
}

impl<'a> Conversation<'a> {
    pub fn new(link: Link<'a>, has_console: bool) -> Conversation<'a> {
        Conversation {
            link,
            state: if has_console { State::Running } else { State::Closed },
            is_stopped: false,
            has_console,
            pauses: 0,
            has_paused_lately: false,
            seen: 0,
            sent: 0,
            quiet_since: Instant::now(),
            asleep_since: Instant::now(),
            has_background_work: false,
        }
    }

    /// How soon [`Conversation::step`] must be called again, if nothing else happens.
    pub fn next_look(&self) -> Duration {
        if !self.has_console || self.state == State::Paused {
            return Duration::MAX;
        }
        MIN_INTERVAL.max(self.quiet_since.elapsed() / 6)
    }

    /// Whether the program has waited for the grader since this was last asked. It is not idle then.
    pub fn take_has_paused(&mut self) -> bool {
        std::mem::replace(&mut self.has_paused_lately, self.state == State::Paused)
    }

    pub fn overhead(&self) -> Duration {
        let bytes = u32::try_from(self.seen).unwrap_or(u32::MAX);
        COST_OF_PAUSE * self.pauses + COST_OF_BYTE * bytes
    }

    /// `has_message` says that the grader's pipe can be read.
    pub fn step(
        &mut self,
        process: &mut Process,
        capture: &mut Capture,
        has_message: bool,
    ) -> io::Result<()> {
        if has_message {
            // The grader sends nothing unasked, so this can otherwise only be its pipe closing.
            (self.state == State::Paused).then_some(()).ok_or_else(grader_exited)?;
            let resume = protocol::receive(&mut self.link.0)?;
            self.state = State::Closed;
            match resume {
                Resume::Input(input) => {
                    process.give_input(&input, false);
                    self.state = State::Running;
                }
                Resume::LastInput(input) => process.give_input(&input, true),
                Resume::Stop => self.is_stopped = true,
            }
        }
        if !self.has_console {
            return Ok(());
        }
        let printed = capture.streams().0.len();
        let has_printed = std::mem::replace(&mut self.seen, printed) < printed;
        if process.send_input() || has_printed || has_message {
            (self.quiet_since, self.asleep_since) = (Instant::now(), Instant::now());
        }
        if self.state != State::Running {
            return Ok(());
        }
        let quiet = self.quiet_since.elapsed();
        let waiting = process.waiting(quiet > QUIET_BEFORE_FULL_LOOK);
        if waiting != Waiting::Unknown {
            self.asleep_since = Instant::now();
        }
        // The time that it takes to be sure of a wait is not the program's.
        self.has_paused_lately |= !cfg!(target_os = "linux") && waiting == Waiting::Unknown;
        let asleep = self.asleep_since.elapsed();
        let patience = match waiting {
            Waiting::ForInput => return self.pause(process, capture, waiting),
            Waiting::Unknown if asleep > QUIET_WHEN_ASLEEP => {
                return self.pause(process, capture, waiting);
            }
            Waiting::No | Waiting::Unknown => return Ok(()),
            _ if self.has_background_work => QUIET_WHEN_ASLEEP,
            Waiting::ForInputOrTimer => QUIET_WITH_TIMER,
            Waiting::ForInputWhileBusy => QUIET_WHILE_BUSY,
        };
        if quiet <= patience {
            return Ok(());
        }
        self.has_background_work = true;
        self.pause(process, capture, waiting)
    }

    fn pause(
        &mut self,
        process: &mut Process,
        capture: &mut Capture,
        waiting: Waiting,
    ) -> io::Result<()> {
        process.drain(&mut |stream, bytes| capture.push(stream, bytes));
        let (stdout, stderr) = capture.streams();
        // A thread may have slept only because the pipe was full, so the look must be repeated.
        if stdout.len() > self.seen {
            return Ok(());
        }
        let pause = Pause {
            printed: stdout[self.sent..].into(),
            is_output_closed: process.is_output_closed(),
            stderr_bytes: stderr.len(),
            is_certain: waiting == Waiting::ForInput,
            is_working: waiting == Waiting::ForInputWhileBusy,
        };
        (self.sent, self.state, self.has_paused_lately) = (stdout.len(), State::Paused, true);
        self.pauses = self.pauses.saturating_add(1);
        protocol::send(&mut self.link.1, &Response::Ok(Event::Paused(pause)))?;
        self.link.1.flush()
    }

    /// Whether there will be no more messages in either direction.
    pub fn close_unless_paused(&mut self) -> bool {
        if self.state == State::Running {
            self.state = State::Closed;
        }
        self.state == State::Closed
    }

    /// Takes the answer to a pause that the program did not outlive.
    pub fn close(&mut self) -> io::Result<()> {
        if std::mem::replace(&mut self.state, State::Closed) == State::Paused {
            protocol::receive::<Resume>(&mut self.link.0)?;
        }
        Ok(())
    }
}
