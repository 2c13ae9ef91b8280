//! What the definition of a language needs.

pub use super::build::{Builder, Flushing, Overhead, Recipe, argument, command, command_for_each};
pub use super::crash::{
    CrashKind, CrashReader, CrashRules, limit_failure, location_in, stack_overflow,
};
pub use super::language::{Call, CallSupport, Definition, HarnessSource, Language, Symbol};
pub use super::plan::BuildPlan;
pub use super::ranking::Ranking;
pub use super::source::{Outline, Source, SourceSet, has_top_level_action, imported_files};
pub use super::toolchain::{Installation, Probe, for_system};
pub use crate::model::{Cause, Failure, Files};
pub use crate::sandbox::End;
pub use crate::syntax::ParsedFile;
