//! Starting, hearing and ending a process tree on Linux and macOS.

use std::ffi::OsString;
use std::fs::{self, File, Permissions};
use std::io::{self, Read, Write};
use std::os::fd::{AsRawFd, IntoRawFd, OwnedFd, RawFd};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{ChildStdin, Command};
use std::sync::atomic::{AtomicI32, Ordering};
use std::time::Duration;

#[cfg(target_os = "linux")]
use super::linux::tree;
#[cfg(target_os = "macos")]
use super::macos as tree;
use super::{Remains, Sink, Stream, Usage, grader_gone};
use crate::model::Cause;
use crate::sandbox::{Budget, End};

/// Roomy enough for deep recursion, yet endless recursion overflows before it runs out of memory.
const STACK_BYTES: u64 = 64 << 20;
/// Every graded program gets these. A hard limit cannot be raised again, and nobody else has all
/// three so low, so they are also a mark that the program cannot shed.
const FIXED_LIMITS: [(i32, u64); 3] =
    [(libc::RLIMIT_CORE as _, 0), (libc::RLIMIT_MEMLOCK as _, 0), (libc::RLIMIT_NOFILE as _, 512)];
/// Lets a file grow past the disk limit, so that passing the limit can be seen.
pub const DISK_SLACK: u64 = 1 << 20;

/// The two ends of a pipe that `SIGCHLD` writes to, so that one `poll` waits for everything.
static BELL: [AtomicI32; 2] = [AtomicI32::new(-1), AtomicI32::new(-1)];

pub fn kept_environment() -> Vec<(&'static str, OsString)> {
    Vec::new()
}

pub fn search_path() -> Vec<PathBuf> {
    ["/usr/local/bin", "/usr/bin", "/bin"].map(PathBuf::from).to_vec()
}

/// Keeps the terminal's Ctrl-C from a helper, which must live to clear up.
pub fn detach(command: &mut Command) {
    command.process_group(0);
}

/// Handles Ctrl-C, `kill` and a closed terminal. Under `nohup` the last stays ignored.
pub fn on_interrupt(handler: fn()) {
    // SAFETY: ignoring a signal runs no code.
    let ignore_hangup = || unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
    let before = ignore_hangup();
    let _ = ctrlc::set_handler(handler);
    if before == libc::SIG_IGN {
        ignore_hangup();
    }
}

pub fn private_folder() -> io::Result<tempfile::TempDir> {
    let mut builder = tempfile::Builder::new();
    builder.prefix("whymark-").permissions(Permissions::from_mode(0o700));
    builder.tempdir_in(std::env::temp_dir().canonicalize()?)
}

pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(mode))
}

/// Turns a system call's result into an error.
pub fn check<T: Into<i64> + Copy>(result: T) -> io::Result<T> {
    if result.into() < 0 { Err(io::Error::last_os_error()) } else { Ok(result) }
}

pub fn has_fixed_limits() -> bool {
    FIXED_LIMITS.iter().all(|&(resource, most)| hard_limit(resource) <= most)
}

fn hard_limit(resource: i32) -> u64 {
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: libc::RLIM_INFINITY };
    // SAFETY: the pointer is to a live value of the right type.
    unsafe { libc::getrlimit(resource as _, &mut limit) };
    limit.rlim_max as _
}

/// Lowers a limit for good. These are backstops: the verdicts come from measuring.
pub fn limit(resource: i32, most: u64) {
    let most = most.min(hard_limit(resource)) as _;
    // SAFETY: the pointer is to a live value of the right type.
    unsafe { libc::setrlimit(resource as _, &libc::rlimit { rlim_cur: most, rlim_max: most }) };
}

pub fn signal(pid: i32, signal: i32) {
    // SAFETY: sending a signal touches no memory.
    unsafe { libc::kill(pid, signal) };
}

fn never_block(fd: RawFd) -> io::Result<()> {
    // SAFETY: changing a descriptor's flags touches no memory.
    check(unsafe { libc::fcntl(fd, libc::F_SETFL, libc::O_NONBLOCK) }).map(drop)
}

/// Makes the end of any child wake [`Process::pump`].
pub fn hang_bell() -> io::Result<()> {
    extern "C" fn ring(_: libc::c_int) {
        // SAFETY: `write` may be called in a signal handler, and the byte outlives the call.
        unsafe { libc::write(BELL[1].load(Ordering::Relaxed), b"!".as_ptr().cast(), 1) };
    }
    let (reader, writer) = io::pipe()?;
    for (end, fd) in BELL.iter().zip([reader.into_raw_fd(), writer.into_raw_fd()]) {
        never_block(fd)?;
        end.store(fd, Ordering::Relaxed);
    }
    // SAFETY: the handler makes one call, which is safe in a handler.
    unsafe { libc::signal(libc::SIGCHLD, ring as *const () as libc::sighandler_t) };
    Ok(())
}

/// A program and its descendants. Dropping it ends them all.
pub struct Process {
    pid: i32,
    stdin: Option<ChildStdin>,
    pipes: [(Stream, Option<File>); 2],
    buffer: Vec<u8>,
    status: Option<i32>,
    remains: Remains,
    swept: bool,
}

impl Process {
    /// `owner` is the user that the program will run as. `confine` is the child's last step.
    pub fn spawn(
        mut command: Command,
        budget: &Budget,
        owner: Option<u32>,
        mut confine: impl FnMut() -> io::Result<()> + Send + Sync + 'static,
    ) -> io::Result<Process> {
        let pipe = || -> io::Result<(Option<File>, io::PipeWriter)> {
            let (reader, writer) = io::pipe()?;
            never_block(reader.as_raw_fd())?;
            // Only a pipe's owner can open it again as /dev/stdout. Older gVisor refuses the change.
            let _ = std::os::unix::fs::fchown(&writer, owner, None);
            Ok((Some(OwnedFd::from(reader).into()), writer))
        };
        let ((stdout, stdout_writer), (stderr, stderr_writer)) = (pipe()?, pipe()?);
        command.stdout(stdout_writer).stderr(stderr_writer);
        let (stack, file_size) = (STACK_BYTES.min(budget.memory / 2), budget.disk);
        let prepare = move || {
            // SAFETY: neither call touches memory.
            unsafe {
                libc::umask(0o022);
                check(libc::setsid())?;
            }
            FIXED_LIMITS.iter().for_each(|&(resource, most)| limit(resource, most));
            limit(libc::RLIMIT_STACK as _, stack);
            limit(libc::RLIMIT_FSIZE as _, file_size.saturating_add(DISK_SLACK));
            confine()
        };
        // SAFETY: the helper has one thread, so its child may allocate and take locks.
        let mut child = unsafe { command.pre_exec(prepare) }.spawn()?;
        let stdin = child.stdin.take();
        stdin.iter().try_for_each(|pipe| never_block(pipe.as_raw_fd()))?;
        Ok(Process {
            pid: child.id() as i32,
            stdin,
            pipes: [(Stream::Output, stdout), (Stream::Error, stderr)],
            buffer: vec![0; 1 << 16],
            status: None,
            remains: Remains::default(),
            swept: false,
        })
    }

    /// Writes a line to a resident. One that has died is noticed by its end.
    pub fn tell(&mut self, line: &str) {
        if let Some(stdin) = &mut self.stdin {
            let _ = stdin.write_all(format!("{line}\n").as_bytes());
        }
    }

    /// Waits for output or the end of a child, at most for `patience`.
    pub fn pump(&mut self, patience: Duration, sink: Sink) -> io::Result<()> {
        let fd = |index: usize| self.pipes[index].1.as_ref().map_or(-1, File::as_raw_fd);
        let bell = BELL[0].load(Ordering::Relaxed);
        let mut watched = [fd(0), fd(1), bell, libc::STDIN_FILENO].map(|fd| libc::pollfd {
            fd,
            events: libc::POLLIN,
            revents: 0,
        });
        let milliseconds = patience.as_micros().div_ceil(1000) as i32;
        // SAFETY: the pointer and the length are those of one live array.
        unsafe { libc::poll(watched.as_mut_ptr(), watched.len() as _, milliseconds) };
        let [output, error, rang, orders] = watched.map(|entry| entry.revents != 0);
        // The grader sends nothing while it waits, so this can only be its pipe closing.
        if orders {
            return Err(grader_gone());
        }
        if rang {
            // SAFETY: the pointer and the length are those of one live buffer.
            unsafe { libc::read(bell, self.buffer.as_mut_ptr().cast(), self.buffer.len()) };
            self.reap();
        }
        for index in
            [output, error].into_iter().zip(0..).filter_map(|(ready, i)| ready.then_some(i))
        {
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
            // SAFETY: `rusage` is plain numbers, and both pointers are to live values.
            let (pid, usage) = unsafe {
                let mut usage: libc::rusage = std::mem::zeroed();
                (libc::wait4(-1, &mut status, libc::WNOHANG, &mut usage), usage)
            };
            if pid <= 0 {
                return pid == 0;
            }
            let time = |t: libc::timeval| Duration::new(t.tv_sec as u64, t.tv_usec as u32 * 1000);
            self.remains.cpu += time(usage.ru_utime) + time(usage.ru_stime);
            self.remains.peak_memory = self.remains.peak_memory.max(tree::peak_memory(&usage));
            if pid == self.pid {
                self.status.get_or_insert(status);
            }
        }
    }

    pub fn ended(&mut self) -> Option<End> {
        let status = self.status?;
        if libc::WIFEXITED(status) {
            return Some(End::Exited(libc::WEXITSTATUS(status)));
        }
        let name = match libc::WTERMSIG(status) {
            libc::SIGXFSZ => return Some(End::Limit(Cause::Disk)),
            libc::SIGSEGV => "SIGSEGV",
            libc::SIGBUS => "SIGBUS",
            libc::SIGABRT => "SIGABRT",
            libc::SIGFPE => "SIGFPE",
            libc::SIGILL => "SIGILL",
            libc::SIGTRAP => "SIGTRAP",
            libc::SIGKILL => "SIGKILL",
            libc::SIGTERM => "SIGTERM",
            libc::SIGPIPE => "SIGPIPE",
            number => return Some(End::Signalled(format!("signal {number}"))),
        };
        Some(End::Signalled(name.to_owned()))
    }

    pub fn usage(&mut self, budget: &Budget) -> Usage {
        let mut usage = tree::usage(self.pid, budget);
        usage.cpu += self.remains.cpu;
        usage
    }

    pub fn has_offspring(&self) -> bool {
        tree::has_offspring(self.pid)
    }

    pub fn ask_to_stop(&mut self) {
        if self.status.is_none() {
            signal(self.pid, libc::SIGTERM);
        }
    }

    /// Kills and collects the program and every descendant.
    pub fn end(&mut self) -> Remains {
        while !self.swept {
            self.remains.processes = self.remains.processes.max(tree::kill(self.pid));
            self.swept = !self.reap();
            if !self.swept {
                std::thread::sleep(Duration::from_micros(500));
            }
        }
        self.remains
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end();
    }
}
