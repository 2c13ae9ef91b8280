//! Starting, reading, measuring and killing a program and its descendants.

use std::cell::OnceCell;
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::process::{Child, Command, Stdio};
use std::ptr::null_mut;
use std::thread;
use std::time::{Duration, Instant};

use windows_sys::Win32::System::Pipes::PeekNamedPipe;

use super::input::Input;
use super::job::Job;
use super::snapshot::Snapshot;
use crate::sandbox::system::error::{check, grader_exited};
use crate::sandbox::system::{Children, FinalUsage, Sink, Stream, Usage, Waiting};
use crate::sandbox::{Budget, End};

/// Anonymous pipes cannot be waited on, so they are polled this often.
const POLL_INTERVAL: Duration = Duration::from_millis(1);
/// How long one snapshot serves for measuring. Most runs are over before they need any.
const SNAPSHOT_INTERVAL: Duration = Duration::from_millis(40);
/// Where the state of threads is not shown, a pause this short is taken for a wait for a core.
const MAX_STALL: Duration = Duration::from_secs(1);

/// How many bytes can be read at once. An error means that the pipe is closed.
fn bytes_available(pipe: &impl AsRawHandle) -> io::Result<usize> {
    let mut bytes = 0;
    // SAFETY: the handle is open, and the only pointer that is not null is to a live number.
    check(unsafe {
        PeekNamedPipe(pipe.as_raw_handle(), null_mut(), 0, null_mut(), &mut bytes, null_mut())
    })?;
    Ok(bytes as usize)
}

/// A program and its descendants. Dropping it ends them all.
pub struct Process {
    child: Child,
    job: Job,
    input: Option<Input>,
    pipes: [(Stream, Option<File>); 2],
    /// It has printed since it was last given input.
    has_printed: bool,
    snapshot: Snapshot,
    snapshot_time: Instant,
    /// When a snapshot last showed that it had used the processor.
    progress_time: Instant,
    /// How many processes a resident had after its first turn, in which only its runtime starts.
    runtime_processes: OnceCell<u32>,
}

impl Process {
    pub fn spawn(mut command: Command, has_console: bool) -> io::Result<Process> {
        let (input, stdin) = has_console.then(Input::open).transpose()?.unzip();
        if let Some(stdin) = stdin {
            command.stdin(stdin);
        }
        let job = Job::new()?;
        let mut child = job.spawn(command.stdout(Stdio::piped()).stderr(Stdio::piped()))?;
        let stdout = child.stdout.take().map(|pipe| OwnedHandle::from(pipe).into());
        let stderr = child.stderr.take().map(|pipe| OwnedHandle::from(pipe).into());
        Ok(Process {
            child,
            job,
            input,
            pipes: [(Stream::Output, stdout), (Stream::Error, stderr)],
            has_printed: false,
            snapshot: Snapshot { is_runnable: true, ..Snapshot::default() },
            snapshot_time: Instant::now(),
            progress_time: Instant::now(),
            runtime_processes: OnceCell::new(),
        })
    }

    /// Writes a line to a resident. One that has died is noticed by its end.
    pub fn send_line(&mut self, line: &str) {
        if let Some(stdin) = &mut self.child.stdin {
            let _ = stdin.write_all(format!("{line}\n").as_bytes());
        }
    }

    pub fn give_input(&mut self, bytes: &[u8], is_last: bool) {
        self.input.iter_mut().for_each(|input| input.give(bytes, is_last));
        self.has_printed = false;
    }

    /// A thread sends it.
    pub fn send_input(&mut self) -> bool {
        false
    }

    pub fn waiting(&mut self, _: bool) -> Waiting {
        let is_reading = |process: &Process| process.input.iter().any(Input::is_being_read);
        if !is_reading(self) {
            return Waiting::No;
        }
        self.take_snapshot();
        match self.snapshot {
            _ if !is_reading(self) => Waiting::No,
            Snapshot { is_runnable: true, .. } => Waiting::ForInputWhileBusy,
            Snapshot { is_blocked: true, .. } => Waiting::ForInput,
            // The read may be the last one still, if its thread has had no core since.
            _ if !self.has_printed => Waiting::Unknown,
            _ => Waiting::ForInput,
        }
    }

    pub fn is_output_closed(&self) -> bool {
        self.pipes[0].1.as_ref().is_none_or(|pipe| bytes_available(pipe).is_err())
    }

    /// Says whether the grader's pipe can be read.
    pub fn poll(&mut self, timeout: Duration, sink: Sink) -> io::Result<bool> {
        let has_request = bytes_available(&io::stdin()).map_err(|_| grader_exited())? > 0;
        if !self.read(sink) && !has_request {
            thread::sleep(timeout.min(POLL_INTERVAL));
        }
        Ok(has_request)
    }

    pub fn drain(&mut self, sink: Sink) {
        self.read(sink);
    }

    fn read(&mut self, sink: Sink) -> bool {
        let mut has_read = false;
        for (stream, pipe) in &mut self.pipes {
            let Some(pipe) = pipe else { continue };
            let mut bytes = vec![0; bytes_available(pipe).unwrap_or(0)];
            if !bytes.is_empty() && pipe.read_exact(&mut bytes).is_ok() {
                sink(*stream, &bytes);
                has_read = true;
            }
        }
        self.has_printed |= has_read;
        has_read
    }

    pub fn ended(&mut self) -> Option<End> {
        let code = self.child.try_wait().ok()??.code()?;
        let name = match code as u32 {
            0xC000_0005 => "SIGSEGV",
            0xC000_001D => "SIGILL",
            0xC000_0094 | 0xC000_0095 => "SIGFPE",
            0xC000_00FD => "STACK_OVERFLOW",
            0xC000_0374 | 0xC000_0409 => "SIGABRT",
            _ => return Some(End::Exited(code)),
        };
        Some(End::Signalled(name.to_owned()))
    }

    /// A program that has used the processor since the last one counts as runnable.
    fn take_snapshot(&mut self) {
        let now = Snapshot::of(&self.job.process_ids());
        let has_run = !now.is_blocked && now.cpu > self.snapshot.cpu;
        self.snapshot = Snapshot { is_runnable: now.is_runnable || has_run, ..now };
        self.snapshot_time = Instant::now();
        if has_run {
            self.progress_time = self.snapshot_time;
        }
    }

    pub fn usage(&mut self, _: &Budget) -> Usage {
        if self.snapshot_time.elapsed() > SNAPSHOT_INTERVAL {
            self.take_snapshot();
        }
        let ((total, tasks), Snapshot { cpu, memory, is_runnable, is_blocked }) =
            (self.job.totals(), self.snapshot);
        let is_runnable = is_runnable || !is_blocked && self.progress_time.elapsed() < MAX_STALL;
        // Wine keeps no total for a job.
        Usage { cpu: total.max(cpu), memory, tasks, is_runnable, ..Usage::default() }
    }

    /// A job gives no time for single threads.
    pub fn exempt_threads(&mut self, _: &[String]) {}

    /// Windows cannot fork, so there is never a standby.
    pub fn keep_standby(&mut self, _: Option<i32>) {}

    pub fn end_standby(&mut self) -> bool {
        false
    }

    pub fn promote_standby(&mut self) -> bool {
        false
    }

    /// A process that is killed has an ordinary exit code.
    pub fn children(&mut self) -> Children {
        Children::default()
    }

    /// A runtime may be several processes: a virtual environment's `python.exe` only starts another.
    pub fn has_descendants(&self) -> bool {
        let (_, processes) = self.job.totals();
        processes > *self.runtime_processes.get_or_init(|| processes)
    }

    /// Windows has no SIGTERM.
    pub fn terminate(&mut self) {
        self.kill_all();
    }

    pub fn kill_all(&mut self) -> FinalUsage {
        let (cpu, processes) = self.job.totals();
        self.job.terminate();
        let _ = self.child.wait();
        // A folder cannot be cleared while a dying process holds a file in it.
        for _ in (0..1000).take_while(|_| self.job.totals().1 > 0) {
            thread::sleep(POLL_INTERVAL);
        }
        FinalUsage { cpu, peak_memory: 0, processes }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill_all();
    }
}
