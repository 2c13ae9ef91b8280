//! Whether a program waits for its input, from the system call that each thread is blocked in.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::{FileExt, MetadataExt};

use rustix::process::Pid;

use super::privileges::with_file_rights_of;
use super::procfs::{all_threads, is_alone, thread_state};
use crate::sandbox::system::Waiting;

/// A longer timer is a runtime's housekeeping, or the program's limit on a person's patience.
const MAX_TIMER_MILLISECONDS: i32 = 5000;
const MAX_POLLED_FILES: u64 = 1024;

/// A process and one of its threads.
type Thread = (i32, i32);

/// `owner` is the user that the program runs as.
pub fn waiting(leader: Pid, input: &File, owner: Option<u32>, in_full: bool) -> Waiting {
    let first = (leader.as_raw_pid(), leader.as_raw_pid());
    let is_asleep = |&thread: &Thread| thread_state(thread) == Some('S');
    let Some(input) = identity(input.metadata()) else { return Waiting::No };
    let call = |thread| with_file_rights_of(owner, || blocked_call(thread, input));
    match is_asleep(&first).then(|| call(first)) {
        Some(Ok(Syscall::Read)) if is_alone(leader) => return Waiting::ForInput,
        None | Some(Ok(Syscall::Sleep | Syscall::Other)) if !in_full => return Waiting::No,
        _ => {}
    }

    let threads = all_threads();
    let before = sleeps(&threads);
    let (mut found, mut is_read, mut has_sleeper) = (Waiting::No, false, false);
    for &thread in threads.iter().filter(|thread| is_asleep(thread)) {
        match call(thread) {
            Ok(Syscall::Read) => is_read = true,
            Ok(Syscall::Poll { has_timer: false }) => found = Waiting::ForInput,
            Ok(Syscall::Poll { has_timer: true }) => found = Waiting::ForInputOrTimer,
            Ok(Syscall::Sleep) => has_sleeper = true,
            Ok(Syscall::Other) => {}
            // The thread has ended meanwhile.
            Err(_) if !is_asleep(&thread) => return Waiting::No,
            Err(_) => found = Waiting::Unknown,
        }
    }
    // Another thread may be about to print. If none has run between two looks, all slept at once.
    let is_still =
        (is_read || found != Waiting::No) && before.is_some() && before == sleeps(&all_threads());
    match (is_read, is_still) {
        (true, true) if has_sleeper => Waiting::ForInputOrTimer,
        (true, true) => Waiting::ForInput,
        (true, false) => Waiting::ForInputWhileBusy,
        (false, true) => found,
        (false, false) => Waiting::No,
    }
}

/// Whether the program's standard output is no longer this terminal.
pub fn has_left_terminal(leader: Pid, terminal: &File, owner: Option<u32>) -> bool {
    match with_file_rights_of(owner, || fs::metadata(format!("/proc/{leader}/fd/1"))) {
        Err(error) => error.kind() == io::ErrorKind::NotFound,
        output => identity(output) != identity(terminal.metadata()),
    }
}

/// A file's device and inode.
fn identity(file: io::Result<fs::Metadata>) -> Option<(u64, u64)> {
    file.ok().map(|file| (file.dev(), file.ino()))
}

/// How often each thread has gone to sleep. `None` if one is awake.
fn sleeps(threads: &[Thread]) -> Option<Vec<(Thread, String)>> {
    let of_thread = |&(pid, id): &Thread| {
        let status = fs::read(format!("/proc/{pid}/task/{id}/status")).ok()?;
        let status = String::from_utf8_lossy(&status);
        let field = |key| status.lines().find_map(|line| line.strip_prefix(key)).map(str::trim);
        let switches = field("voluntary_ctxt_switches:").unwrap_or_default().to_owned();
        field("State:")?.starts_with(['S', 'Z']).then_some(((pid, id), switches))
    };
    threads.iter().map(of_thread).collect()
}

enum Syscall {
    /// It reads the input.
    Read,
    /// It waits for any of several events, of which input is one.
    Poll {
        has_timer: bool,
    },
    /// It waits for a time to pass.
    Sleep,
    Other,
}

/// `input` is the device and the inode of the program's standard input.
fn blocked_call((pid, id): Thread, input: (u64, u64)) -> io::Result<Syscall> {
    let folder = format!("/proc/{pid}/task/{id}");
    let line = fs::read_to_string(format!("{folder}/syscall"))?;
    let mut words = line.split_whitespace();
    let Some(Ok(number)) = words.next().map(str::parse) else { return Ok(Syscall::Other) };
    let [first, second, third, fourth, fifth] = [(); 5].map(|()| {
        words.next().and_then(|word| u64::from_str_radix(word.get(2..)?, 16).ok()).unwrap_or(0)
    });
    let is_input = |fd: i32| identity(fs::metadata(format!("{folder}/fd/{fd}"))) == Some(input);
    let memory = |address: u64, bytes: u64| -> io::Result<Vec<u8>> {
        let mut contents = vec![0; bytes as usize];
        File::open(format!("{folder}/mem"))?.read_exact_at(&mut contents, address)?;
        Ok(contents)
    };
    // Each entry is a descriptor, the events wanted and the events seen.
    let polled = || -> io::Result<Vec<i32>> {
        let entries = memory(first, 8 * second.min(MAX_POLLED_FILES))?;
        let wanted =
            entries.as_chunks::<8>().0.iter().filter(|e| i16::from(e[4]) & libc::POLLIN != 0);
        Ok(wanted.map(|&[a, b, c, d, ..]| i32::from_ne_bytes([a, b, c, d])).collect())
    };
    let selected = || -> io::Result<Vec<i32>> {
        let count = if second == 0 { 0 } else { first.min(MAX_POLLED_FILES) };
        let bits = memory(second, count.div_ceil(8))?;
        Ok((0..count as i32).filter(|fd| bits[*fd as usize / 8] >> (fd % 8) & 1 != 0).collect())
    };
    let registered = || -> io::Result<Vec<i32>> {
        let listing = fs::read_to_string(format!("{folder}/fdinfo/{first}"))?;
        let fd = |line: &str| line.strip_prefix("tfd:")?.split_whitespace().next()?.parse().ok();
        Ok(listing.lines().filter_map(fd).collect())
    };
    let is_soon = |milliseconds: u64| (0..MAX_TIMER_MILLISECONDS).contains(&(milliseconds as i32));
    // Such a time begins with its seconds.
    let is_soon_at = |address: u64| {
        let seconds = memory(address, 8).ok().and_then(|bytes| bytes.try_into().ok());
        seconds.is_some_and(|s| is_soon(u64::from_ne_bytes(s).min(1000) * 1000))
    };
    let (files, has_timer) = match number {
        libc::SYS_read | libc::SYS_readv | libc::SYS_splice if is_input(first as i32) => {
            return Ok(Syscall::Read);
        }
        libc::SYS_nanosleep | libc::SYS_clock_nanosleep => return Ok(Syscall::Sleep),
        libc::SYS_epoll_pwait => (registered()?, is_soon(fourth)),
        libc::SYS_epoll_pwait2 => (registered()?, is_soon_at(fourth)),
        libc::SYS_ppoll => (polled()?, is_soon_at(third)),
        libc::SYS_pselect6 => (selected()?, is_soon_at(fifth)),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_epoll_wait => (registered()?, is_soon(fourth)),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_poll => (polled()?, is_soon(third)),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_select => (selected()?, is_soon_at(fifth)),
        _ => return Ok(Syscall::Other),
    };
    Ok(if files.into_iter().any(is_input) { Syscall::Poll { has_timer } } else { Syscall::Other })
}
