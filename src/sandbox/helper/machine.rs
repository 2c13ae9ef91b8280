//! Telling the machine's trouble from a program's own failure.
//!
//! Each check gives an error, so the run has no verdict: it is repeated, or the work is ungraded.
//! A program can imitate some of this, as by killing itself, and gets no more than that.

use std::io;
use std::path::Path;

use super::monitor::LimitMonitor;
use crate::model::Cause;
use crate::sandbox::End;
use crate::sandbox::system::{self, Children};
use crate::text;

/// What people, job schedulers and the out-of-memory killer send, with each signal's number.
const OUTSIDE_SIGNALS: [(&str, i32); 6] = [
    ("SIGHUP", 1),
    ("SIGINT", 2),
    ("SIGQUIT", 3),
    ("SIGKILL", 9),
    ("SIGTERM", 15),
    ("SIGXCPU", 24),
];
/// More than a program can write between two samples.
const ENOUGH_FREE_BYTES: u64 = 32 << 20;

fn interrupted(message: impl Into<String>) -> io::Result<()> {
    Err(io::Error::new(io::ErrorKind::Interrupted, message.into()))
}

/// A program that is refused a write may delete the file or say nothing, so the space must be there
/// all along. `allowed` is what the program may still write.
pub fn check_free_space(folder: &Path, allowed: u64) -> io::Result<()> {
    let needed = allowed.min(ENOUGH_FREE_BYTES);
    if system::free_bytes(folder)? >= needed {
        return Ok(());
    }
    let needed = text::size(needed.next_multiple_of(1 << 20));
    let variable = if cfg!(windows) { "TMP" } else { "TMPDIR" };
    interrupted(format!(
        "the temporary folder has less than {needed} free; make room or set {variable}"
    ))
}

/// `end` is how the program ended before the helper sent it any signal.
pub fn check_end(end: &End, monitor: &LimitMonitor, children: Children) -> io::Result<()> {
    let is_cause = |&&(name, number): &&(&str, i32)| match end {
        End::Signalled(signal) => signal == name,
        // This is how a shell or `make` passes on the death of its child.
        End::Exited(code) => *code == 128 + number && children.any_ended,
        _ => false,
    };
    if let Some((name, _)) = OUTSIDE_SIGNALS.iter().find(is_cause) {
        return interrupted(format!(
            "the program was ended by {name}, from outside unless it sent that to itself"
        ));
    }
    match end {
        _ if children.any_killed && end.is_failure() => {
            interrupted("a process of the program was ended by SIGKILL, perhaps from outside")
        }
        // Time in a paused virtual machine can be counted as a program's processor time.
        End::Limit(Cause::CpuTime | Cause::WallTime) if monitor.was_suspended => {
            interrupted("the program ran out of time after it was suspended")
        }
        End::Limit(Cause::WallTime) if monitor.is_starved() => {
            interrupted("the machine was too busy to run the program")
        }
        _ => Ok(()),
    }
}
