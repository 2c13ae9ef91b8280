//! Grading style: a linter is run on the student's own files, and its findings cost points.

mod formats;
mod judge;
mod linters;
mod own_lines;
mod table;

#[cfg(fuzzing)]
pub use formats::LintFormat;
pub use judge::LINT;
pub use table::LintTable;
