//! The results folder. No other module knows its layout or opens a file in it.

mod checksum;
mod format_1;
mod mark_log;
mod marks;
mod paths;
mod reader;
mod record;
mod resubmissions;
mod settings;
mod unfinished;
mod writer;

pub use mark_log::MarkLog;
pub use marks::*;
pub use paths::folder_names;
pub use reader::{ClassVersion, ResultsReader};
pub use record::*;
pub use resubmissions::{Resubmission, Resubmissions, submission_digest};
pub use settings::GradeSettings;
pub use unfinished::Unfinished;
pub use writer::ResultsWriter;
