//! Finding, measuring and killing the helper's descendants, through /proc.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::Duration;

use rustix::process::{Pid, Signal, getpgid, kill_process, kill_process_group};

use super::exits::ExitWatcher;
use crate::sandbox::Budget;
use crate::sandbox::system::{Children, Usage};

/// The unit of times in /proc, which is the same on every supported processor.
const CLOCK_TICK: Duration = Duration::from_millis(10);

/// One line of /proc/PID/stat.
struct Stat {
    name: String,
    state: char,
    parent: i32,
    own_time: Duration,
    /// Of the children that it has waited for.
    children_time: Duration,
    /// Whether there are such children, however short-lived: each has had a page fault.
    has_reaped: bool,
}

impl Stat {
    fn read(path: String) -> Option<Stat> {
        let line = String::from_utf8_lossy(&fs::read(path).ok()?).into_owned();
        // The name may hold spaces and brackets of its own.
        let (name, rest) = line.split_once('(')?.1.rsplit_once(')')?;
        let fields: Vec<&str> = rest.split_ascii_whitespace().take(15).collect();
        let time = |index: usize| CLOCK_TICK.checked_mul(fields.get(index)?.parse().ok()?);
        Some(Stat {
            name: name.to_owned(),
            state: fields.first()?.chars().next()?,
            parent: fields.get(1)?.parse().ok()?,
            own_time: time(11)? + time(12)?,
            has_reaped: *fields.get(8)? != "0",
            children_time: time(13)? + time(14)?,
        })
    }
}

fn numeric_entries(folder: &str) -> Vec<i32> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect()
}

fn own_pid() -> i32 {
    std::process::id() as i32
}

fn children_of_thread(pid: i32, thread: i32) -> Vec<i32> {
    let list = fs::read_to_string(format!("/proc/{pid}/task/{thread}/children"));
    list.unwrap_or_default().split_whitespace().filter_map(|child| child.parse().ok()).collect()
}

/// Parents come before their children.
fn descendants() -> Vec<i32> {
    let own = own_pid();
    let lists_children = Path::new(&format!("/proc/{own}/task/{own}/children")).exists();
    let everyone = if lists_children { Vec::new() } else { numeric_entries("/proc") };
    let with_parent = |pid| Some((pid, Stat::read(format!("/proc/{pid}/stat"))?.parent));
    let parents: Vec<(i32, i32)> = everyone.into_iter().filter_map(with_parent).collect();
    let children = |pid: i32| -> Vec<i32> {
        if !lists_children {
            return parents.iter().filter(|pair| pair.1 == pid).map(|pair| pair.0).collect();
        }
        let threads = numeric_entries(&format!("/proc/{pid}/task"));
        threads.into_iter().flat_map(|thread| children_of_thread(pid, thread)).collect()
    };
    let mut found = children(own);
    let mut next = 0;
    while let Some(&pid) = found.get(next) {
        found.extend(children(pid));
        next += 1;
    }
    found
}

/// Each descendant with each of its threads.
pub fn all_threads() -> Vec<(i32, i32)> {
    let of =
        |pid| numeric_entries(&format!("/proc/{pid}/task")).into_iter().map(move |id| (pid, id));
    descendants().into_iter().flat_map(of).collect()
}

/// Whether the program is one thread. The folder of its threads has two links, and one for each.
pub fn is_alone(leader: Pid) -> bool {
    fs::metadata(format!("/proc/{leader}/task")).is_ok_and(|folder| folder.nlink() == 3)
        && children_of_thread(leader.as_raw_pid(), leader.as_raw_pid()).is_empty()
}

/// The kernel's letter for it, such as `S` for asleep.
pub fn thread_state((pid, id): (i32, i32)) -> Option<char> {
    Some(Stat::read(format!("/proc/{pid}/task/{id}/stat"))?.state)
}

/// What must be remembered from one sample to the next.
#[derive(Default)]
pub struct History {
    exempt_threads: Vec<i32>,
    exits: ExitWatcher,
    has_reaped: bool,
    /// The helper itself may kill this one.
    unwatched: Option<Pid>,
    /// The time of each process when it was last seen.
    own_times: BTreeMap<i32, Duration>,
}

impl History {
    pub fn exempt_threads(&mut self, leader: Pid, prefixes: &[String]) {
        let is_named = |thread: &Stat| prefixes.iter().any(|start| thread.name.starts_with(start));
        let named = threads(leader.as_raw_pid()).filter(|(_, thread)| is_named(thread));
        self.exempt_threads = named.map(|(id, _)| id).collect();
    }

    pub fn expect_kill(&mut self, pid: Pid) {
        self.unwatched = Some(pid);
        self.exits.forget(pid.as_raw_pid());
    }

    pub fn children(&mut self, leader: Pid) -> Children {
        let stat = Stat::read(format!("/proc/{leader}/stat"));
        self.has_reaped |= stat.is_some_and(|stat| stat.has_reaped);
        Children { any_ended: self.has_reaped, any_killed: self.exits.update() }
    }
}

fn threads(pid: i32) -> impl Iterator<Item = (i32, Stat)> {
    let read = move |id| Some((id, Stat::read(format!("/proc/{pid}/task/{id}/stat"))?));
    numeric_entries(&format!("/proc/{pid}/task")).into_iter().filter_map(read)
}

/// `reaped` is the time of the processes that the helper has waited for.
pub fn usage(leader: Pid, budget: &Budget, reaped: Duration, history: &mut History) -> Usage {
    history.exits.update();
    let mut usage = Usage::default();
    let processes = descendants();
    for &pid in &processes {
        let Some(process) = Stat::read(format!("/proc/{pid}/stat")) else { continue };
        usage.cpu += process.own_time + process.children_time;
        if !process.own_time.is_zero() {
            history.own_times.insert(pid, process.own_time);
        }
        usage.memory += memory(pid, "status", ["RssAnon:", "RssShmem:"]).unwrap_or(0);
        if pid != leader.as_raw_pid() && Pid::from_raw(pid) != history.unwatched {
            history.exits.watch(pid);
        }
        for (id, thread) in threads(pid) {
            usage.tasks += 1;
            usage.is_runnable |= matches!(thread.state, 'R' | 'D');
            usage.is_stopped |= matches!(thread.state, 'T' | 't');
            if history.exempt_threads.contains(&id) {
                usage.uncharged += thread.own_time;
            }
        }
    }
    // The children of a parent that ignores `SIGCHLD` are in nobody's total once they end.
    usage.cpu = (usage.cpu + reaped).max(history.own_times.values().sum());
    // Pages shared after a fork were counted once for each process. Dividing them up is slow.
    if usage.memory > budget.memory && processes.len() > 1 {
        let share = |&pid: &i32| {
            memory(pid, "smaps_rollup", ["Pss_Anon:", "Pss_Shmem:"])
                .or_else(|| memory(pid, "status", ["RssAnon:", "RssShmem:"]))
        };
        usage.memory = processes.iter().filter_map(share).sum();
    }
    usage
}

fn memory<const N: usize>(pid: i32, file: &str, keys: [&str; N]) -> Option<u64> {
    // A process whose first thread has ended shows its memory only under the others.
    let in_thread = |thread: i32| {
        let text = fs::read(format!("/proc/{pid}/task/{thread}/{file}")).ok()?;
        let text = String::from_utf8_lossy(&text);
        let kilobytes = |key: &str| -> Option<u64> {
            let line = text.lines().find_map(|line| line.strip_prefix(key))?;
            line.split_whitespace().next()?.parse().ok()
        };
        // gVisor gives only the total.
        let parts = keys.into_iter().map(kilobytes).sum::<Option<u64>>();
        parts.or_else(|| kilobytes("VmRSS:")).map(|total| total << 10)
    };
    in_thread(pid)
        .or_else(|| numeric_entries(&format!("/proc/{pid}/task")).into_iter().find_map(in_thread))
}

/// A child's peak begins at the size of the helper that it was forked from. `getrusage` cannot
/// give that size: the helper's own peak there begins at the size of the grader.
pub fn peak_memory(usage: &libc::rusage) -> u64 {
    let peak = (usage.ru_maxrss as u64) << 10;
    if memory(own_pid(), "status", ["VmHWM:"]).is_some_and(|own| peak > own) { peak } else { 0 }
}

/// A quick check, right once the threads that ran the student's code have ended: their children
/// then belong to the first thread, and orphans to the helper.
pub fn has_descendants(leader: Pid, standby: Option<Pid>) -> bool {
    !children_of_thread(leader.as_raw_pid(), leader.as_raw_pid()).is_empty()
        || children_of_thread(own_pid(), own_pid()).len() > 1 + usize::from(standby.is_some())
}

/// Whether it is a child of the helper.
pub fn is_adopted(pid: Pid) -> bool {
    children_of_thread(own_pid(), own_pid()).contains(&pid.as_raw_pid())
}

/// Kills every descendant but `spared`, and says how many there were.
pub fn kill(leader: Pid, spared: Option<Pid>) -> u32 {
    // Killing a group is atomic, however fast it forks. A kill fails only if its target has ended.
    let _ = kill_process_group(leader, Signal::KILL);
    let mut found = descendants();
    found.retain(|pid| Pid::from_raw(*pid) != spared);
    for pid in found.iter().copied().filter_map(Pid::from_raw) {
        // The program began a session, so each of its groups holds only descendants.
        let _ = match getpgid(Some(pid)) {
            Ok(group) if !group.is_init() => kill_process_group(group, Signal::KILL),
            _ => kill_process(pid, Signal::KILL),
        };
    }
    found.len() as u32
}

/// How many processes and threads the whole machine has.
pub fn all_tasks() -> u64 {
    let load = fs::read_to_string("/proc/loadavg").unwrap_or_default();
    let count = load.split_once('/').and_then(|(_, rest)| rest.split(' ').next()?.parse().ok());
    count.unwrap_or(u64::from(u16::MAX))
}
