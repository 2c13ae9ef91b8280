//! The kernel's resource limits. They are backstops: verdicts come from measuring.

use std::io;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::model::Cause;
use crate::sandbox::{Budget, End};

const MAX_OPEN_FILES: u64 = 512;
/// Every graded program gets these. A hard limit cannot be raised again, and nobody else has all
/// three so low, so they also identify a graded program.
const FIXED_LIMITS: [(Resource, u64); 3] =
    [(Resource::Core, 0), (Resource::Memlock, 0), (Resource::Nofile, MAX_OPEN_FILES)];
/// Lets a file grow past the disk limit, so that passing the limit can be seen.
pub const DISK_SLACK: u64 = 1 << 20;

pub fn has_fixed_limits() -> bool {
    FIXED_LIMITS.iter().all(|&(resource, max)| hard_limit(resource) <= max)
}

fn hard_limit(resource: Resource) -> u64 {
    getrlimit(resource).maximum.unwrap_or(u64::MAX)
}

/// Sets both the soft and the hard limit.
pub fn lower(resource: Resource, max: u64) -> io::Result<()> {
    let max = Some(max.min(hard_limit(resource))).filter(|&max| max <= i64::MAX as u64);
    Ok(setrlimit(resource, Rlimit { current: max, maximum: max })?)
}

fn set_soft(resource: Resource, max: u64) -> io::Result<()> {
    let current = Some(max.min(hard_limit(resource))).filter(|&max| max <= i64::MAX as u64);
    Ok(setrlimit(resource, Rlimit { current, ..getrlimit(resource) })?)
}

pub fn raise_soft_limits() -> io::Result<()> {
    [Resource::As, Resource::Cpu, Resource::Data, Resource::Fsize, Resource::Nproc]
        .into_iter()
        .try_for_each(|resource| set_soft(resource, u64::MAX))
}

pub fn apply(budget: &Budget) -> io::Result<()> {
    FIXED_LIMITS.iter().try_for_each(|&(resource, max)| lower(resource, max))?;
    set_soft(Resource::Stack, budget.stack)?;
    lower(Resource::Fsize, budget.disk.saturating_add(DISK_SLACK))
}

/// Refuses a run that a hard limit of whoever started whymark may have changed.
pub fn check_inherited_limits(budget: &Budget, end: &End, builds: bool) -> io::Result<()> {
    let processes = u64::from(budget.processes);
    // Runtimes and thread stacks reserve far more memory than they use.
    let reserved = budget.memory.saturating_add(4 << 30);
    // macOS allows a little under 64 MiB.
    let stack = if matches!(end, End::Signalled(_)) { budget.stack.min(63 << 20) } else { 0 };
    // The flag of `ulimit`, what a program is promised, and what it may need beyond that.
    let limits = [
        ('v', Resource::As, budget.memory, reserved),
        ('d', Resource::Data, budget.memory, reserved),
        ('f', Resource::Fsize, budget.disk, budget.disk),
        ('n', Resource::Nofile, 64, MAX_OPEN_FILES),
        ('s', Resource::Stack, 0, stack),
        // The user's other processes count too.
        ('u', Resource::Nproc, processes, processes + 512),
    ];
    let has_failed = end.is_failure() || *end == End::Limit(Cause::Disk);
    for (flag, resource, promised, useful) in limits {
        // A program may hide a refusal and print something wrong. A compiler would fail.
        let needed = if has_failed {
            useful
        } else if builds {
            0
        } else {
            promised
        };
        if hard_limit(resource) < needed {
            let message = format!("`ulimit -H{flag}` is too low to judge the program; raise it");
            return Err(io::Error::new(io::ErrorKind::Interrupted, message));
        }
    }
    Ok(())
}
