//! The kernel's resource limits. They are backstops: verdicts come from measuring.

use std::io;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::sandbox::Budget;

/// Roomy enough for deep recursion, yet endless recursion overflows before it runs out of memory.
const STACK_BYTES: u64 = 64 << 20;
/// Every graded program gets these. A hard limit cannot be raised again, and nobody else has all
/// three so low, so they also identify a graded program.
const FIXED_LIMITS: [(Resource, u64); 3] =
    [(Resource::Core, 0), (Resource::Memlock, 0), (Resource::Nofile, 512)];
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

pub fn apply(budget: &Budget) -> io::Result<()> {
    FIXED_LIMITS.iter().try_for_each(|&(resource, max)| lower(resource, max))?;
    lower(Resource::Stack, STACK_BYTES.min(budget.memory / 2))?;
    lower(Resource::Fsize, budget.disk.saturating_add(DISK_SLACK))
}
