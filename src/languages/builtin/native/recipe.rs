//! The recipe of a program that runs as machine code.

use crate::languages::build::{Recipe, command};
use crate::model::Files;

/// The signal handler that a debugging build links in.
pub const CRASH_HANDLER: &str = ".whymark/crash.c";

pub fn recipe(steps: Vec<Vec<String>>, debug_steps: Vec<Vec<String>>) -> Recipe {
    Recipe {
        files: Files::from([(CRASH_HANDLER.to_owned(), include_str!("crash.c").into())]),
        steps,
        debug_steps: if cfg!(target_os = "linux") { debug_steps } else { Vec::new() },
        log_noise: &["may have been intended to silence earlier diagnostics"],
        run: command("{program}{output}"),
        // The leak checker of a spec's `-fsanitize` needs ptrace, which the sandbox refuses.
        environment: [("LSAN_OPTIONS".into(), "detect_leaks=0".into())].into(),
        ..Recipe::default()
    }
}
