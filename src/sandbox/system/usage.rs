//! What every system reports of a running program.

use std::time::Duration;

#[derive(Clone, Copy)]
pub enum Stream {
    Output,
    Error,
}

/// Takes a program's output as it comes.
pub type Sink<'a> = &'a mut dyn FnMut(Stream, &[u8]);

/// One measurement of a program and all its descendants.
#[derive(Debug, Default)]
pub struct Usage {
    pub cpu: Duration,
    /// The part of `cpu` used by the runtime's own threads.
    pub uncharged: Duration,
    pub memory: u64,
    /// Processes and threads.
    pub tasks: u32,
    /// Some thread is running, or waiting its turn on a busy machine.
    pub is_runnable: bool,
    /// Some thread is stopped by a signal or a debugger.
    pub is_stopped: bool,
}

/// The totals of the processes that have ended.
#[derive(Clone, Copy, Debug, Default)]
pub struct FinalUsage {
    pub cpu: Duration,
    pub peak_memory: u64,
    /// How many were there at the end.
    pub processes: u32,
}

/// What is known of how a program's own children ended.
#[derive(Clone, Copy, Default)]
pub struct Children {
    pub any_ended: bool,
    /// By `SIGKILL`.
    pub any_killed: bool,
}

/// What a program that has a console is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(target_os = "linux"), expect(dead_code))]
pub enum Waiting {
    No,
    /// It has read all that it was given, and cannot go on without more.
    ForInput,
    /// The same, but it has also set a timer that runs out soon.
    ForInputOrTimer,
    /// One thread waits for input, while another works.
    ForInputWhileBusy,
    /// It is asleep, and the system does not show why.
    Unknown,
}
