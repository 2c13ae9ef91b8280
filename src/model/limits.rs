//! What one case may use.

use std::time::Duration;

use serde::Serialize;

const MIB: u64 = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Limits {
    /// CPU time of the whole process tree. The wall-clock limit follows from it.
    pub time: Duration,
    /// Bytes of memory for the whole process tree.
    pub memory: u64,
    /// Bytes of standard output and standard error together.
    pub output: u64,
    /// Processes and threads alive at once.
    pub processes: u32,
    /// Bytes written to the scratch folder.
    pub disk: u64,
}

impl Limits {
    /// The greater of the two, in each respect.
    pub fn max(self, other: Limits) -> Limits {
        Limits {
            time: self.time.max(other.time),
            memory: self.memory.max(other.memory),
            output: self.output.max(other.output),
            processes: self.processes.max(other.processes),
            disk: self.disk.max(other.disk),
        }
    }
}

impl Default for Limits {
    fn default() -> Limits {
        Limits {
            time: Duration::from_secs(2),
            memory: 256 * MIB,
            output: MIB,
            processes: 64,
            disk: 32 * MIB,
        }
    }
}
