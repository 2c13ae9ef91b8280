//! From a submission's files to runs: find the language and the entry point, build, run tasks.
//!
//! [`inspect`] reads the files and decides what to build. A [`BuildPool`] builds it into a
//! [`Program`], which runs tasks. Everything that touches a student's code happens in a sandbox.
//! What is particular to one language is in its folder under `builtin`.

mod build;
mod builtin;
mod calls;
mod crash;
mod custom;
mod fallback;
mod interaction;
mod language;
mod options;
mod paths;
mod plan;
mod pool;
mod prelude;
mod program;
mod project;
mod records;
pub mod sanitizer;
mod slots;
mod source;
mod toolchain;

pub use builtin::{definitions, language_names};
pub use calls::{Harness, RESULT_FILE, call_harness, call_syntax_error};
pub use custom::CustomLanguage;
pub use language::{Call, Definition};
pub use options::{BuildOptions, EntryClass};
pub use pool::{BuildPool, PoolOptions};
pub use program::{Built, Program};
pub use project::{Project, clean, inspect, overlay_for};
