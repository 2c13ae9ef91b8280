//! From a submission's files to runs: find the language and the entry point, build, run tasks.
//!
//! [`inspect`] reads the files and decides what to build. A [`BuildPool`] builds it into a
//! [`Program`], which runs tasks. Everything that touches a student's code happens in a sandbox.
//! What is particular to one language is in its folder under `builtin`.

mod build;
mod builtin;
mod call_script;
mod calls;
mod command_line;
mod crash;
mod custom;
mod dependencies;
mod fallback;
mod interaction;
mod language;
mod options;
pub mod paths;
mod plan;
mod pool;
mod prelude;
mod program;
mod project;
mod records;
pub mod sanitizer;
mod screen;
mod screen_support;
mod slots;
mod source;
mod suite;
mod toolchain;

pub use builtin::{definitions, frameworks, is_source_of, language_names};
pub use calls::{Harness, call_harness, call_syntax_error, suite_harness};
pub use command_line::check_command;
pub use custom::CustomLanguage;
pub use dependencies::{Dependencies, apt_command, missing_apt};
pub use language::{Call, Definition};
pub use options::{BuildOptions, EntryClass};
pub use pool::{BuildPool, PoolOptions, environment_stamp, find_python};
pub use program::{Built, Program};
pub use project::{Project, clean, inspect, overlay_for, reencode};
pub use screen::{Screen, ScreenLimits, ScreenRun};
pub use screen_support::Version;
pub use suite::{
    Framework, ResultFormat, Subject, Suite, TestCommand, mentioned_words, statement_at,
    without_functions,
};
#[cfg(fuzzing)]
pub use suite::{read_junit_xml, read_tap};
