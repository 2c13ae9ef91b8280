//! Finding memory errors and undefined behaviour in C and C++, with the compiler's sanitizers.
//!
//! The program is built a second time, and `runtime.c` is linked in. Each run of that build leaves
//! a report with raw addresses. One more run turns the addresses of all the reports into lines.

mod build;
mod instrument;
mod messages;
mod report;
mod runtime;
mod symbols;
mod tasks;

pub use build::{INSTALL_HINT, has_sanitizers, is_possible, sanitized};
pub(super) use instrument::instrument;
pub use messages::{LEAK, MemoryError, memory_errors};
pub use report::SanitizerReport;
pub use symbols::Symbols;
pub use tasks::{REPORT_FILE, generous_limits, lines_file, with_full_traces, with_report};
