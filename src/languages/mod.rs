//! Building a [`Project`] and running tasks on it.
//!
//! A [`BuildPool`] builds it into a [`Program`], which runs tasks. Everything that touches a
//! student's code happens in a sandbox. What is particular to one language is in its folder under
//! `builtin`.

mod build;
mod builtin;
mod call_script;
mod command_line;
mod counter;
mod crash;
mod custom;
mod dependencies;
mod fallback;
mod interaction;
mod language;
mod metamutant;
mod metamutant_support;
mod options;
pub mod paths;
mod plan;
mod pool;
mod prelude;
mod program;
mod project;
mod ranking;
mod records;
pub mod sanitizer;
mod shell;
mod shell_commands;
mod slots;
mod source;
mod suite;
mod tool_run;
mod toolchain;

pub use builtin::{
    definitions, definitions_for, framework_named, frameworks, is_code, is_source_of,
    language_names, named,
};
pub use command_line::check_command;
pub use custom::CustomLanguage;
pub use dependencies::{
    Dependencies, LOCK_FILE, MavenProject, NpmProject, apt_command, missing_apt,
};
pub use language::{Call, CallSupport, Definition, Language, Overlaid, Symbol};
pub use metamutant::{Metamutant, MetamutantLimits, MetamutantRun};
pub use metamutant_support::Version;
pub use options::{BuildOptions, Choice, DataFiles, Supplied};
pub use plan::BuildPlan;
pub use pool::{BuildPool, PoolOptions, environment_stamp, find_python};
pub use program::{BuildErrors, Built, Program};
pub use project::{DataPlacement, Project};
pub use ranking::{Ranking, Rivalry, Role, SEVERAL_FILES};
pub use shell::{command_arguments, compile_error, crash_task, makes_executable};
pub use shell_commands::{ShellBuild, ShellCommands, Start};
pub use source::{Outline, Source, SourceSet, reachable};
pub use suite::{
    Arrangement, EmbeddedTests, Framework, Packages, ResultFormat, SUSPICIOUS_CODE, Subject, Suite,
    TestCommand, is_called_by_framework, mentioned_words, names_in, review_notes, statement_at,
    without_declarations, without_functions,
};
#[cfg(fuzzing)]
pub use suite::{read_junit_xml, read_tap};
pub use tool_run::ToolRequest;
#[cfg(fuzzing)]
pub use {
    build::{CompileError, parse_warnings},
    records::read as read_records,
};
