//! Starting, reading and killing a process tree on Linux and macOS.

use std::io::{self, PipeReader, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{ChildStdin, Command, ExitStatus};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, ioctl_fionbio};
use rustix::process::{Pid, Signal, kill_process, setsid};

use super::rlimits;
use super::signals::SIGCHLD_PIPE;
use crate::model::Cause;
use crate::sandbox::system::error::grader_exited;
#[cfg(target_os = "linux")]
use crate::sandbox::system::linux::procfs as tree;
#[cfg(target_os = "macos")]
use crate::sandbox::system::macos as tree;
use crate::sandbox::system::{Children, FinalUsage, Sink, Stream, Usage};
use crate::sandbox::{Budget, End};

/// A program and its descendants. Dropping it ends them all.
pub struct Process {
    pid: Pid,
    stdin: Option<ChildStdin>,
    pipes: [(Stream, Option<PipeReader>); 2],
    buffer: Vec<u8>,
    status: Option<ExitStatus>,
    totals: FinalUsage,
    history: tree::History,
    is_reaped: bool,
}

impl Process {
    /// `owner` is the user that the program will run as. `confine` is the child's last step.
    pub fn spawn(
        mut command: Command,
        budget: &Budget,
        owner: Option<u32>,
        mut confine: impl FnMut() -> io::Result<()> + Send + Sync + 'static,
    ) -> io::Result<Process> {
        let pipe = || -> io::Result<(Option<PipeReader>, io::PipeWriter)> {
            let (reader, writer) = io::pipe()?;
            ioctl_fionbio(&reader, true)?;
            // Only a pipe's owner can open it again as /dev/stdout. Older gVisor refuses the change.
            let _ = std::os::unix::fs::fchown(&writer, owner, None);
            Ok((Some(reader), writer))
        };
        let ((stdout, stdout_writer), (stderr, stderr_writer)) = (pipe()?, pipe()?);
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
            stdin,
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

    /// Waits for output or the end of a child, at most for `timeout`.
    pub fn poll(&mut self, timeout: Duration, sink: Sink) -> io::Result<()> {
        let mut sigchld = SIGCHLD_PIPE.get().ok_or(io::ErrorKind::NotConnected)?;
        let mut watched = vec![rustix::stdio::stdin(), sigchld.as_fd()];
        watched.extend(self.pipes.iter().filter_map(|(_, pipe)| Some(pipe.as_ref()?.as_fd())));
        let mut watched: Vec<_> = watched.iter().map(|fd| PollFd::new(fd, PollFlags::IN)).collect();
        match poll(&mut watched, Timespec::try_from(timeout).ok().as_ref()) {
            Ok(_) | Err(Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
        let [has_request, has_signal] = [0, 1].map(|index| !watched[index].revents().is_empty());
        // The grader sends nothing while it waits, so this can only be its pipe closing.
        if has_request {
            return Err(grader_exited());
        }
        if has_signal && sigchld.read(&mut self.buffer)? > 0 {
            // A program that has ended can be asked only until it is reaped.
            self.children();
            self.reap();
        }
        for index in 0..self.pipes.len() {
            self.read(index, sink);
        }
        Ok(())
    }

    /// Takes what is still in the pipes.
    pub fn drain(&mut self, sink: Sink) {
        // A pipe can be enlarged to sixteen buffers. More than that comes from a live writer.
        for index in 0..2 {
            (0..17).find(|_| !self.read(index, sink));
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

    /// From now on, the time of the threads whose names begin with these is not charged.
    pub fn exempt_threads(&mut self, prefixes: &[String]) {
        self.history.exempt_threads(self.pid, prefixes);
    }

    pub fn children(&mut self) -> Children {
        self.history.children(self.pid)
    }

    pub fn has_descendants(&self) -> bool {
        tree::has_descendants(self.pid)
    }

    pub fn terminate(&mut self) {
        if self.status.is_none() {
            // It fails only if the program has just ended.
            let _ = kill_process(self.pid, Signal::TERM);
        }
    }

    /// Kills and collects the program and every descendant.
    pub fn kill_all(&mut self) -> FinalUsage {
        while !self.is_reaped {
            self.totals.processes = self.totals.processes.max(tree::kill(self.pid));
            self.is_reaped = !self.reap();
            if !self.is_reaped {
                std::thread::sleep(Duration::from_micros(500));
            }
        }
        self.totals
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill_all();
    }
}
