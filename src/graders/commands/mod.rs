//! Grading by a shell command, which runs in a copy of the built work.

mod executor;
mod judge;

pub use executor::{CommandExecutor, harness};
pub use judge::CommandJudge;
