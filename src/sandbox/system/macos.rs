//! Measuring and killing a program's process group on macOS.

use std::fs::File;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process_group};

use super::{Children, Usage, Waiting};
use crate::sandbox::Budget;

const MAX_PROCESSES: usize = 1024;

unsafe extern "C" {
    /// Gives the numerator and the denominator that turn the kernel's ticks into nanoseconds.
    fn mach_timebase_info(ratio: *mut [u32; 2]) -> libc::c_int;
}

fn group(leader: Pid) -> Vec<i32> {
    let mut pids = vec![0; MAX_PROCESSES];
    let bytes = size_of_val(&pids[..]) as i32;
    // SAFETY: the pointer and the size are those of one live buffer.
    unsafe { libc::proc_listpgrppids(leader.as_raw_pid(), pids.as_mut_ptr().cast(), bytes) };
    pids.retain(|&pid| pid > 0);
    pids
}

fn task(pid: i32) -> Option<libc::proc_taskinfo> {
    let bytes = size_of::<libc::proc_taskinfo>() as i32;
    // SAFETY: `proc_taskinfo` is plain numbers; the pointer and the size are those of a live one.
    unsafe {
        let mut task: libc::proc_taskinfo = std::mem::zeroed();
        let filled =
            libc::proc_pidinfo(pid, libc::PROC_PIDTASKINFO, 0, (&raw mut task).cast(), bytes);
        (filled == bytes).then_some(task)
    }
}

/// macOS tells neither the time of single threads nor how another process's child ended.
#[derive(Default)]
pub struct History;

impl History {
    pub fn exempt_threads(&mut self, _: Pid, _: &[String]) {}

    pub fn expect_kill(&mut self, _: Pid) {}

    pub fn children(&mut self, _: Pid) -> Children {
        Children::default()
    }
}

pub fn usage(leader: Pid, _: &Budget, reaped: Duration, _: &mut History) -> Usage {
    let mut ratio = [1, 1];
    // SAFETY: the pointer is to a live value with the config that the call fills.
    unsafe { mach_timebase_info(&mut ratio) };
    let mut usage = Usage { cpu: reaped, ..Usage::default() };
    for task in group(leader).into_iter().filter_map(task) {
        let ticks = Duration::from_nanos(task.pti_total_user + task.pti_total_system);
        usage.cpu += ticks * ratio[0] / ratio[1].max(1);
        usage.memory += task.pti_resident_size;
        usage.tasks += task.pti_threadnum as u32;
        usage.is_runnable |= task.pti_numrunning > 0;
    }
    usage
}

/// macOS does not show what a thread is blocked in.
pub fn waiting(leader: Pid, _: &File, _: Option<u32>, _: bool) -> Waiting {
    let is_running = group(leader).into_iter().filter_map(task).any(|t| t.pti_numrunning > 0);
    if is_running { Waiting::No } else { Waiting::Unknown }
}

/// Nor does it show a process's open files.
pub fn has_left_terminal(_: Pid, _: &File, _: Option<u32>) -> bool {
    false
}

pub fn peak_memory(_: &libc::rusage) -> u64 {
    0
}

pub fn has_descendants(leader: Pid, _standby: Option<Pid>) -> bool {
    group(leader).len() > 1
}

/// macOS gives orphans to its first process.
pub fn is_adopted(_: Pid) -> bool {
    false
}

/// Kills the group, and says how many were in it.
pub fn kill(leader: Pid, _spared: Option<Pid>) -> u32 {
    let found = group(leader).len() as u32;
    // It fails only if the group is empty.
    let _ = kill_process_group(leader, Signal::KILL);
    found
}
