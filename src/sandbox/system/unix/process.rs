//! Starting, reading and killing a process tree on Linux and macOS.

use std::io::{self, PipeReader, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{ChildStdin, Command, ExitStatus};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, ioctl_fionbio};
use rustix::process::{Pid, Signal, WaitOptions, kill_process, setsid, waitpid};

use super::input::LiveInput;
use super::rlimits;
use super::signals::SIGCHLD_PIPE;
use super::terminal::Terminal;
use crate::model::Cause;
#[cfg(target_os = "linux")]
use crate::sandbox::system::linux::{procfs as tree, waits};
#[cfg(target_os = "macos")]
use crate::sandbox::system::macos::{self as tree, self as waits};
use crate::sandbox::system::{Children, FinalUsage, Sink, Stream, Usage, Waiting};
use crate::sandbox::{Budget, Console, End};

/// What a program is started with, besides its command.
pub struct Setup<'a> {
    pub budget: &'a Budget,
    /// The user that it will run as.
    pub owner: Option<u32>,
    pub console: Option<Console>,
    pub terminal: Option<&'a Terminal>,
}

/// A program and its descendants. Dropping it ends them all.
pub struct Process {
    pid: Pid,
    /// See [`Budget::standby`].
    standby: Option<Pid>,
    owner: Option<u32>,
    /// A resident's.
    stdin: Option<ChildStdin>,
    input: Option<LiveInput>,
    pipes: [(Stream, Option<PipeReader>); 2],
    buffer: Vec<u8>,
    status: Option<ExitStatus>,
    totals: FinalUsage,
    history: tree::History,
    is_reaped: bool,
}

impl Process {
    /// `confine` is the child's last step.
    pub fn spawn(
        mut command: Command,
        Setup { budget, owner, console, terminal }: Setup,
        mut confine: impl FnMut() -> io::Result<()> + Send + Sync + 'static,
    ) -> io::Result<Process> {
        let pipe = || -> io::Result<(Option<PipeReader>, io::PipeWriter)> {
            let (reader, writer) = io::pipe()?;
            ioctl_fionbio(&reader, true)?;
            // Only a pipe's owner can open it again as /dev/stdout. Older gVisor refuses the change.
            let _ = std::os::unix::fs::fchown(&writer, owner, None);
            Ok((Some(reader), writer))
        };
        let attach = |console| LiveInput::attach(&mut command, console, terminal, owner);
        let input = console.map(attach).transpose()?;
        let (stdout, stdout_writer) =
            match input.as_ref().map_or(Ok(None), LiveInput::output_ends)? {
                Some((reader, writer)) => (Some(reader.into()), writer.into()),
                None => pipe()?,
            };
        let (stderr, stderr_writer) = pipe()?;
        command.stdout(stdout_writer).stderr(stderr_writer);
        let budget = budget.clone();
        let prepare = move || {
            setsid()?;
            rlimits::apply(&budget)?;
            confine()
        };
        // SAFETY: the helper has one thread, so its child may allocate and take locks.
        let mut child = unsafe { command.pre_exec(prepare) }.spawn()?;
        let stdin = child.stdin.take();
        stdin.iter().try_for_each(|pipe| ioctl_fionbio(pipe, true))?;
        Ok(Process {
            pid: Pid::from_child(&child),
            standby: None,
            owner,
            stdin,
            input,
            pipes: [(Stream::Output, stdout), (Stream::Error, stderr)],
            buffer: vec![0; 1 << 16],
            status: None,
            totals: FinalUsage::default(),
            history: Default::default(),
            is_reaped: false,
        })
    }

    /// Writes a line to a resident. One that has died is noticed by its end.
    pub fn send_line(&mut self, line: &str) {
        if let Some(stdin) = &mut self.stdin {
            let _ = stdin.write_all(format!("{line}\n").as_bytes());
        }
    }

    /// Queues input for a program that has a console.
    pub fn give_input(&mut self, bytes: &[u8], is_last: bool) {
        self.input.iter_mut().for_each(|input| input.give(bytes, is_last));
    }

    /// Whether there was room for any of the queued input.
    pub fn send_input(&mut self) -> bool {
        self.input.as_mut().is_some_and(LiveInput::send)
    }

    /// Without `in_full`, a wait may be missed that is not the first thread's.
    pub fn waiting(&mut self, in_full: bool) -> Waiting {
        // In this order: a program that is asleep in `read` before its input is taken may be about
        // to wake.
        match self.input.as_ref().filter(|input| self.status.is_none() && input.is_all_read()) {
            Some(input) => waits::waiting(self.pid, &input.reader, self.owner, in_full),
            None => Waiting::No,
        }
    }

    pub fn is_output_closed(&self) -> bool {
        match self.input.as_ref().filter(|input| input.is_terminal) {
            Some(terminal) => waits::has_left_terminal(self.pid, &terminal.reader, self.owner),
            None => self.pipes[0].1.is_none(),
        }
    }

    /// Waits for output, the end of a child or the grader, at most for `timeout`. Says whether the
    /// grader's pipe can be read.
    pub fn poll(&mut self, timeout: Duration, sink: Sink) -> io::Result<bool> {
        let mut sigchld = SIGCHLD_PIPE.get().ok_or(io::ErrorKind::NotConnected)?;
        let mut watched = vec![rustix::stdio::stdin(), sigchld.as_fd()];
        watched.extend(self.pipes.iter().filter_map(|(_, pipe)| Some(pipe.as_ref()?.as_fd())));
        let mut watched: Vec<_> = watched.iter().map(|fd| PollFd::new(fd, PollFlags::IN)).collect();
        match poll(&mut watched, Timespec::try_from(timeout).ok().as_ref()) {
            Ok(_) | Err(Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
        let [has_request, has_signal] = [0, 1].map(|index| !watched[index].revents().is_empty());
        let has_output = watched[2..].iter().any(|pipe| !pipe.revents().is_empty());
        if has_signal && sigchld.read(&mut self.buffer)? > 0 {
            // A program that has ended can be asked only until it is reaped.
            self.children();
            self.reap();
        }
        for index in (0..self.pipes.len()).filter(|_| has_output) {
            self.read(index, sink);
        }
        Ok(has_request)
    }

    /// Takes what is still in the pipes.
    pub fn drain(&mut self, sink: Sink) {
        // A pipe can be enlarged to sixteen buffers, and a terminal gives what it holds in fewer
        // than 64 reads. More than that comes from a live writer.
        for index in 0..2 {
            (0..64).find(|_| !self.read(index, sink));
        }
    }

    fn read(&mut self, index: usize, sink: Sink) -> bool {
        let (stream, pipe) = &mut self.pipes[index];
        match pipe.as_mut().map(|pipe| pipe.read(&mut self.buffer)) {
            Some(Ok(0)) => *pipe = None,
            Some(Ok(length)) => {
                sink(*stream, &self.buffer[..length]);
                return true;
            }
            Some(Err(_)) | None => {}
        }
        false
    }

    /// Collects the children that have died, and says whether any is left.
    fn reap(&mut self) -> bool {
        loop {
            let mut status = 0;
            // rustix has no `wait4`.
            // SAFETY: `rusage` is plain numbers, and both pointers are to live values.
            let (pid, usage) = unsafe {
                let mut usage: libc::rusage = std::mem::zeroed();
                (libc::wait4(-1, &mut status, libc::WNOHANG, &mut usage), usage)
            };
            if pid <= 0 {
                return pid == 0;
            }
            let time = |t: libc::timeval| Duration::new(t.tv_sec as u64, t.tv_usec as u32 * 1000);
            self.totals.cpu += time(usage.ru_utime) + time(usage.ru_stime);
            self.totals.peak_memory = self.totals.peak_memory.max(tree::peak_memory(&usage));
            self.standby.take_if(|standby| standby.as_raw_pid() == pid);
            if pid == self.pid.as_raw_pid() {
                self.status.get_or_insert(ExitStatus::from_raw(status));
            }
        }
    }

    pub fn ended(&mut self) -> Option<End> {
        let status = self.status?;
        if let Some(code) = status.code() {
            return Some(End::Exited(code));
        }
        let name = match status.signal()? {
            libc::SIGXFSZ => return Some(End::Limit(Cause::Disk)),
            libc::SIGSEGV => "SIGSEGV",
            libc::SIGBUS => "SIGBUS",
            libc::SIGABRT => "SIGABRT",
            libc::SIGFPE => "SIGFPE",
            libc::SIGILL => "SIGILL",
            libc::SIGTRAP => "SIGTRAP",
            libc::SIGKILL => "SIGKILL",
            libc::SIGTERM => "SIGTERM",
            libc::SIGHUP => "SIGHUP",
            libc::SIGINT => "SIGINT",
            libc::SIGQUIT => "SIGQUIT",
            libc::SIGXCPU => "SIGXCPU",
            libc::SIGPIPE => "SIGPIPE",
            number => return Some(End::Signalled(format!("signal {number}"))),
        };
        Some(End::Signalled(name.to_owned()))
    }

    pub fn usage(&mut self, budget: &Budget) -> Usage {
        tree::usage(self.pid, budget, self.totals.cpu, &mut self.history)
    }

    /// It could not replace a program that has other processes too, and is then ended.
    pub fn keep_standby(&mut self, id: Option<i32>) {
        let is_new =
            |pid: &Pid| *pid != self.pid && self.standby.is_none() && tree::is_adopted(*pid);
        if let Some(pid) = id.filter(|id| *id > 0).and_then(Pid::from_raw).filter(is_new) {
            self.standby = Some(pid);
            self.history.expect_kill(pid);
            if self.has_descendants() {
                self.end_standby();
            }
        }
    }

    /// Says whether there was one.
    pub fn end_standby(&mut self) -> bool {
        let Some(pid) = self.standby.take() else { return false };
        // They fail only if it has just ended.
        let _ =
            kill_process(pid, Signal::KILL).and_then(|()| waitpid(Some(pid), WaitOptions::empty()));
        true
    }

    /// Ends the program, and from then on treats its standby as that. Says whether there was one.
    pub fn promote_standby(&mut self) -> bool {
        self.kill_all();
        self.drain(&mut |_, _| {});
        let Some(pid) = self.standby.take() else { return false };
        (self.pid, self.status, self.is_reaped) = (pid, None, false);
        (self.totals, self.history) = Default::default();
        true
    }

    /// From now on, the time of the threads whose names begin with these is not charged.
    pub fn exempt_threads(&mut self, prefixes: &[String]) {
        self.history.exempt_threads(self.pid, prefixes);
    }

    pub fn children(&mut self) -> Children {
        self.history.children(self.pid)
    }

    pub fn has_descendants(&self) -> bool {
        tree::has_descendants(self.pid, self.standby)
    }

    pub fn terminate(&mut self) {
        if self.status.is_none() {
            // It fails only if the program has just ended.
            let _ = kill_process(self.pid, Signal::TERM);
        }
    }

    /// Kills and collects the program and every descendant but a standby.
    pub fn kill_all(&mut self) -> FinalUsage {
        while !self.is_reaped {
            let found = tree::kill(self.pid, self.standby);
            self.totals.processes = self.totals.processes.max(found);
            self.is_reaped = !self.reap() || self.standby.is_some() && found == 0;
            if !self.is_reaped {
                std::thread::sleep(Duration::from_micros(500));
            }
        }
        self.totals
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if self.standby.take().is_some() {
            self.is_reaped = false;
        }
        self.kill_all();
    }
}
