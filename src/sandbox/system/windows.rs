//! Starting, reading and killing a process tree on Windows, with a Job Object.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::windows::ffi::OsStrExt;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::ptr::{null, null_mut};
use std::sync::mpsc::{self, Sender};
use std::time::Duration;
use std::{env, thread};

use windows_sys::Win32::Storage::FileSystem::GetDiskFreeSpaceExW;
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_BASIC_ACCOUNTING_INFORMATION,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectBasicAccountingInformation,
    JobObjectExtendedLimitInformation, QueryInformationJobObject, SetInformationJobObject,
    TerminateJobObject,
};
use windows_sys::Win32::System::Pipes::PeekNamedPipe;
use windows_sys::Win32::System::Threading::CREATE_NO_WINDOW;

use super::error::grader_exited;
use super::{Children, FinalUsage, Sink, Stream, Usage, Waiting};
use crate::sandbox::{Budget, End};

/// Anonymous pipes cannot be waited on, so they are polled this often.
const POLL_INTERVAL: Duration = Duration::from_millis(1);

/// Many programs cannot start without these.
pub fn inherited_environment() -> Vec<(&'static str, OsString)> {
    let names = ["SystemRoot", "SystemDrive", "windir", "PATHEXT", "ComSpec"];
    names.into_iter().filter_map(|name| Some((name, env::var_os(name)?))).collect()
}

pub fn search_path() -> Vec<PathBuf> {
    env::var_os("SystemRoot").map(|root| Path::new(&root).join("System32")).into_iter().collect()
}

/// A hidden console of its own keeps the terminal's Ctrl-C from a helper, which must clean up.
pub fn detach(command: &mut Command) {
    command.creation_flags(CREATE_NO_WINDOW);
}

pub fn on_interrupt(handler: fn()) -> io::Result<()> {
    ctrlc::set_handler(handler).map_err(io::Error::other)
}

pub fn private_folder() -> io::Result<tempfile::TempDir> {
    tempfile::Builder::new().prefix("whymark-").tempdir()
}

pub fn set_mode(path: &Path, _: u32) -> io::Result<()> {
    fs::symlink_metadata(path).map(drop)
}

pub fn free_bytes(folder: &Path) -> io::Result<u64> {
    let name: Vec<u16> = folder.as_os_str().encode_wide().chain([0]).collect();
    let mut bytes = 0;
    // SAFETY: the name ends in a zero, and the only other pointer is to a live number.
    check(unsafe { GetDiskFreeSpaceExW(name.as_ptr(), &mut bytes, null_mut(), null_mut()) })?;
    Ok(bytes)
}

fn check(succeeded: i32) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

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
    job: OwnedHandle,
    last_cpu: Duration,
    /// The processor time when it was last asked whether it waits.
    cpu_at_last_look: Duration,
    /// To a thread that writes the input, since a write to a full pipe cannot be given up.
    input: Option<Sender<Vec<u8>>>,
    pipes: [(Stream, Option<File>); 2],
}

impl Process {
    pub fn spawn(mut command: Command, has_console: bool) -> io::Result<Process> {
        // SAFETY: null asks for the defaults, and a handle that is not null is ours to close.
        let job = unsafe {
            let job = CreateJobObjectW(null(), null());
            check((!job.is_null()).into())?;
            OwnedHandle::from_raw_handle(job)
        };
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
        // SAFETY: the pointer and the size are those of a live value of the class's type.
        check(unsafe {
            SetInformationJobObject(job.as_raw_handle(), class, (&raw const limits).cast(), size)
        })?;
        if has_console {
            command.stdin(Stdio::piped());
        }
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let stdout = child.stdout.take().map(|pipe| OwnedHandle::from(pipe).into());
        let stderr = child.stderr.take().map(|pipe| OwnedHandle::from(pipe).into());
        let input = child.stdin.take_if(|_| has_console).map(|mut stdin| {
            let (sender, pieces) = mpsc::channel::<Vec<u8>>();
            thread::spawn(move || pieces.iter().try_for_each(|piece| stdin.write_all(&piece)));
            sender
        });
        let mut process = Process {
            child,
            job,
            last_cpu: Duration::ZERO,
            cpu_at_last_look: Duration::ZERO,
            input,
            pipes: [(Stream::Output, stdout), (Stream::Error, stderr)],
        };
        // SAFETY: both handles are open.
        let joined = check(unsafe {
            AssignProcessToJobObject(process.job.as_raw_handle(), process.child.as_raw_handle())
        });
        // A program that has already ended cannot join.
        if process.ended().is_none() {
            joined?;
        }
        Ok(process)
    }

    /// Writes a line to a resident. One that has died is noticed by its end.
    pub fn send_line(&mut self, line: &str) {
        if let Some(stdin) = &mut self.child.stdin {
            let _ = stdin.write_all(format!("{line}\n").as_bytes());
        }
    }

    /// A program that has closed its input is noticed by its end.
    pub fn give_input(&mut self, bytes: &[u8], is_last: bool) {
        let _ = self.input.as_ref().map(|input| input.send(bytes.to_vec()));
        self.input.take_if(|_| is_last);
    }

    /// The thread sends it.
    pub fn send_input(&mut self) -> bool {
        false
    }

    /// A job shows only whether its threads have used the processor.
    pub fn waiting(&mut self, _: bool) -> Waiting {
        let cpu = self.measure().cpu;
        let has_run = std::mem::replace(&mut self.cpu_at_last_look, cpu) < cpu;
        if has_run { Waiting::No } else { Waiting::Unknown }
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

    fn measure(&self) -> Usage {
        let mut account = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        let (class, size) = (JobObjectBasicAccountingInformation, size_of_val(&account) as u32);
        // SAFETY: the pointer and the size are those of a live value of the class's type.
        unsafe {
            QueryInformationJobObject(
                self.job.as_raw_handle(),
                class,
                (&raw mut account).cast(),
                size,
                null_mut(),
            )
        };
        let tenths_of_microseconds = (account.TotalUserTime + account.TotalKernelTime) as u64;
        let cpu = Duration::from_micros(tenths_of_microseconds / 10);
        Usage { cpu, tasks: account.ActiveProcesses, ..Usage::default() }
    }

    pub fn usage(&mut self, _: &Budget) -> Usage {
        let usage = self.measure();
        // A job does not tell whether its threads wait for a core, so any progress counts as that.
        Usage { is_runnable: std::mem::replace(&mut self.last_cpu, usage.cpu) < usage.cpu, ..usage }
    }

    /// A job gives no time for single threads.
    pub fn exempt_threads(&mut self, _: &[String]) {}

    /// A process that is killed has an ordinary exit code.
    pub fn children(&mut self) -> Children {
        Children::default()
    }

    pub fn has_descendants(&self) -> bool {
        self.measure().tasks > 1
    }

    /// Windows has no SIGTERM.
    pub fn terminate(&mut self) {
        self.kill_all();
    }

    pub fn kill_all(&mut self) -> FinalUsage {
        let Usage { cpu, tasks, .. } = self.measure();
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.job.as_raw_handle(), 1) };
        let _ = self.child.kill().and_then(|()| self.child.wait());
        // A folder cannot be cleared while a dying process holds a file in it.
        for _ in (0..1000).take_while(|_| self.measure().tasks > 0) {
            thread::sleep(POLL_INTERVAL);
        }
        FinalUsage { cpu, peak_memory: 0, processes: tasks }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill_all();
    }
}
