//! A Job Object, which holds a program and all its descendants.

use std::io;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::ptr::{null, null_mut};
use std::time::Duration;

use windows_sys::Win32::Foundation::{HANDLE, NTSTATUS};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_BASIC_ACCOUNTING_INFORMATION,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JOBOBJECTINFOCLASS, JobObjectBasicAccountingInformation,
    JobObjectBasicProcessIdList, JobObjectExtendedLimitInformation, QueryInformationJobObject,
    SetInformationJobObject, TerminateJobObject,
};
use windows_sys::Win32::System::Threading::CREATE_SUSPENDED;

use crate::sandbox::system::error::check;

const MAX_LISTED: usize = 1024;

#[link(name = "ntdll", kind = "raw-dylib")]
unsafe extern "system" {
    /// `Child` does not give the handle of its first thread, which `ResumeThread` would need.
    fn NtResumeProcess(process: HANDLE) -> NTSTATUS;
}

/// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for the list.
#[repr(C)]
struct ProcessList {
    assigned: u32,
    listed: u32,
    ids: [usize; MAX_LISTED],
}

/// Closing it ends every process in it.
pub struct Job(OwnedHandle);

impl Job {
    pub fn new() -> io::Result<Job> {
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
        Ok(Job(job))
    }

    /// The program joins before it runs, so that no child of it can start outside.
    pub fn spawn(&self, command: &mut Command) -> io::Result<Child> {
        let mut child = command.creation_flags(CREATE_SUSPENDED).spawn()?;
        let process = child.as_raw_handle();
        // SAFETY: both handles are open.
        let joined = check(unsafe { AssignProcessToJobObject(self.0.as_raw_handle(), process) });
        // SAFETY: the handle is open.
        let resumed = joined.and_then(|()| match unsafe { NtResumeProcess(process) } {
            0.. => Ok(()),
            status => Err(io::Error::other(format!("Windows gave the status {status:#X}"))),
        });
        if resumed.is_err() {
            let _ = child.kill();
        }
        resumed.map(|()| child)
    }

    /// The processor time of all processes that were ever in it, and how many are alive.
    pub fn totals(&self) -> (Duration, u32) {
        let mut account = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        // SAFETY: the value has the class's type.
        unsafe { self.query(JobObjectBasicAccountingInformation, &mut account) };
        (duration(account.TotalUserTime + account.TotalKernelTime), account.ActiveProcesses)
    }

    pub fn process_ids(&self) -> Vec<usize> {
        let mut list = ProcessList { assigned: 0, listed: 0, ids: [0; MAX_LISTED] };
        // SAFETY: the value has the class's layout.
        unsafe { self.query(JobObjectBasicProcessIdList, &mut list) };
        list.ids.into_iter().take(list.listed as usize).collect()
    }

    /// # Safety
    /// `T` must be what the class fills in.
    unsafe fn query<T>(&self, class: JOBOBJECTINFOCLASS, value: &mut T) {
        let (job, size) = (self.0.as_raw_handle(), size_of::<T>() as u32);
        // SAFETY: the handle is open, and the pointer and the size are those of a live value.
        unsafe {
            QueryInformationJobObject(job, class, (&raw mut *value).cast(), size, null_mut())
        };
    }

    pub fn terminate(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.0.as_raw_handle(), 1) };
    }
}

/// Windows counts time in tenths of a microsecond.
pub fn duration(ticks: i64) -> Duration {
    Duration::from_micros(ticks.unsigned_abs() / 10)
}
