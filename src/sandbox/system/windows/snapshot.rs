//! What a job does not tell of its processes: their memory, and what their threads are doing.

use std::time::Duration;

use windows_sys::Wdk::System::SystemInformation::{
    NtQuerySystemInformation, SystemProcessInformation,
};
use windows_sys::Win32::Foundation::STATUS_INFO_LENGTH_MISMATCH;
use windows_sys::Win32::System::WindowsProgramming::{
    SYSTEM_PROCESS_INFORMATION, SYSTEM_THREAD_INFORMATION,
};

use super::job::duration;

const FIRST_TABLE_BYTES: usize = 512 << 10;
/// Where a process's user and kernel times lie in `Reserved1`.
const TIME_OFFSETS: [usize; 2] = [32, 40];
/// Ready, running, standby, transition and deferred ready.
const RUNNABLE_STATES: [u32; 5] = [1, 2, 3, 6, 7];
const WAITING_STATE: u32 = 5;

#[derive(Clone, Copy, Default)]
pub struct Snapshot {
    /// Of the processes that are alive.
    pub cpu: Duration,
    pub memory: u64,
    /// Some thread is running, or waiting for a core.
    pub is_runnable: bool,
    /// Every thread is blocked. Wine shows neither this nor `is_runnable`.
    pub is_blocked: bool,
}

impl Snapshot {
    /// It takes milliseconds, since Windows lists every thread of the machine.
    pub fn of(process_ids: &[usize]) -> Snapshot {
        let table = process_table();
        let (mut snapshot, mut states) = (Snapshot::default(), Vec::new());
        let mut rest = &table[..];
        // SAFETY: the type is plain numbers and raw pointers.
        while let Some(process) = unsafe { read::<SYSTEM_PROCESS_INFORMATION>(rest) } {
            if process_ids.contains(&process.UniqueProcessId.addr()) {
                let times =
                    TIME_OFFSETS.iter().filter_map(|&at| process.Reserved1[at..].first_chunk());
                snapshot.cpu += times.map(|ticks| duration(i64::from_ne_bytes(*ticks))).sum();
                snapshot.memory += process.WorkingSetSize as u64;
                let threads =
                    rest[size_of_val(&process)..].chunks(size_of::<SYSTEM_THREAD_INFORMATION>());
                let threads = threads.take(process.NumberOfThreads as usize);
                // SAFETY: the type is plain numbers and raw pointers.
                let threads =
                    threads.filter_map(|at| unsafe { read::<SYSTEM_THREAD_INFORMATION>(at) });
                states.extend(threads.map(|thread| thread.ThreadState));
            }
            let next = Some(process.NextEntryOffset as usize).filter(|&next| next > 0);
            rest = next.and_then(|next| rest.get(next..)).unwrap_or_default();
        }
        snapshot.is_runnable = states.iter().any(|state| RUNNABLE_STATES.contains(state));
        snapshot.is_blocked =
            !states.is_empty() && states.iter().all(|&state| state == WAITING_STATE);
        snapshot
    }
}

/// Each process of the machine, followed by its threads. Empty if Windows refuses.
fn process_table() -> Vec<u8> {
    let mut table = vec![0; FIRST_TABLE_BYTES];
    loop {
        let (size, mut needed) = (table.len() as u32, 0);
        // SAFETY: the pointer and the size are those of one live buffer, and `needed` is live.
        let status = unsafe {
            let buffer = table.as_mut_ptr().cast();
            NtQuerySystemInformation(SystemProcessInformation, buffer, size, &mut needed)
        };
        match status {
            0.. => return table,
            STATUS_INFO_LENGTH_MISMATCH => table.resize(needed.max(size) as usize * 2, 0),
            _ => return Vec::new(),
        }
    }
}

/// # Safety
/// Any bytes must be a valid `T`.
unsafe fn read<T>(bytes: &[u8]) -> Option<T> {
    // SAFETY: there are enough bytes.
    (bytes.len() >= size_of::<T>()).then(|| unsafe { bytes.as_ptr().cast::<T>().read_unaligned() })
}
