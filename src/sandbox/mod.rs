//! Running other people's programs: limits, capture and confinement.
//!
//! The grader never starts such a program itself. It starts its own binary again as a small,
//! single-threaded *helper*, which enters a [`Sandbox`], takes orders over a pipe, and starts,
//! watches and ends each program. A helper whose pipe closes ends everything that it started and
//! removes its folder, so even a grader that is killed leaves nothing running.

mod helper;
mod layers;
mod protocol;
mod registry;
mod sandbox;
mod system;

use std::process::ExitCode;

pub use layers::{Confinement, Layer};
pub use protocol::{Budget, Collect, End, Launch, Outcome, Place};
pub use registry::lock;
pub use sandbox::{Access, Sandbox, Stage};

const HELPER_ARGUMENT: &str = "--internal-sandbox-helper";

/// Does the helper's work if this process was started as one. `main` calls this first.
pub fn run_helper_if_asked() -> Option<ExitCode> {
    if system::is_confined() {
        eprintln!("whymark does not run inside a program that it is grading.");
        return Some(ExitCode::from(3));
    }
    (std::env::args_os().nth(1)? == HELPER_ARGUMENT).then(helper::serve)
}
