//! The results folder. No other module knows its layout or opens a file in it.

mod format_1;
mod paths;
mod policy;
mod reader;
mod record;
mod writer;

pub use paths::folder_names;
pub use policy::{LatePenalty, PenaltyAmount, ScorePolicy, Timing};
pub use reader::ResultsReader;
pub use record::{AutomaticResult, ScoreInputs, Sources, StudentPages, StudentRecord};
pub use writer::{ClassPages, ResultsWriter};
