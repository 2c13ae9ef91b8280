//! The tasks and limits for a sanitized build. `runtime.c` takes its orders from the files here.

use std::collections::BTreeSet;
use std::time::Duration;

use crate::languages::crash::Frame;
use crate::model::{Bytes, Files, Limits, Stdin, Task};

pub const REPORT_FILE: &str = ".whymark-report";
const UNWIND_FILE: &str = ".whymark-unwind";
const ADDRESS_FILE: &str = ".whymark-addresses";

/// Room for the sanitizers on top of all that a program may use. Only the ordinary run is held to
/// the spec's limits.
pub fn generous_limits(limits: &Limits) -> Limits {
    Limits {
        time: limits.time.saturating_mul(30).saturating_add(Duration::from_secs(2)),
        memory: limits.memory.saturating_mul(8).saturating_add(1 << 30),
        output: limits.output.saturating_add(1 << 20),
        processes: limits.processes.saturating_add(4),
        disk: limits.disk.saturating_add(16 << 20),
    }
}

/// The task, with the sanitizers' report among its results.
pub fn with_report(task: &Task) -> Task {
    let mut task = task.clone();
    if let Task::Program { collect, .. } = &mut task {
        collect.push(REPORT_FILE.into());
    }
    task
}

/// Traces each allocation through library code too, which is several times slower.
pub fn with_full_traces(task: &Task) -> Task {
    let mut task = task.clone();
    if let Task::Program { files, .. } = &mut task {
        files.insert(UNWIND_FILE.into(), "".into());
    }
    task
}

/// Makes the program print the source lines of these addresses, and do nothing else.
pub fn symbol_task(addresses: &BTreeSet<u64>) -> Task {
    let listing: String = addresses.iter().map(|address| format!("{address:#x}\n")).collect();
    let files = Files::from([(ADDRESS_FILE.to_owned(), listing.into())]);
    Task::Program { args: Vec::new(), stdin: Stdin::default(), files, collect: Vec::new() }
}

/// In the run of a test: the lines of the addresses in its report.
pub const LINES_FILE: &str = ".whymark-lines";

pub fn lines_file(frames: impl Iterator<Item = (u64, Frame)>) -> (String, Bytes) {
    let row = |(at, frame): (u64, Frame)| {
        format!("{at:#x}\t{}\t{}\t{}\n", frame.line, frame.file, frame.function)
    };
    (LINES_FILE.to_owned(), frames.map(row).collect::<String>().into())
}
