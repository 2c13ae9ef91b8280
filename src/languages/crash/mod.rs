//! Crashes and limits in plain words, the same for every language.

mod explain;
mod scrub;
mod source_text;
mod tool_log;
mod trace;

pub use explain::{
    CrashKind, CrashReader, CrashRules, describe_limit, limit_failure, signal_of_shell,
    stack_overflow,
};
pub use scrub::Scrubber;
pub use source_text::{quotes, without_comments};
pub use tool_log::ToolLog;
pub use trace::{Frame, attach_trace, location_in};
