//! The results folder. No other module knows its layout or opens a file in it.

mod checksum;
mod format_1;
mod paths;
mod reader;
mod record;
mod writer;

pub use paths::folder_names;
pub use reader::ResultsReader;
pub use record::*;
pub use writer::ResultsWriter;
