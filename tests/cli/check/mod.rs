//! `check`, `hunt` and the small commands, on the cave assignment and on every bundled example.

mod cave;
mod commands;
#[cfg(target_os = "linux")]
mod examples;
mod hunting;
mod reports;
#[cfg(target_os = "linux")]
mod waiting;

use crate::support::{project, read};

/// A right submission's source, with some of its text replaced.
fn edited(path: &str, edits: &[(&str, &str)]) -> String {
    edits.iter().fold(read(project("examples/cave/right").join(path)), |source, (old, new)| {
        assert!(source.contains(old), "{path} has no {old}");
        source.replace(old, new)
    })
}
