//! Reading submissions from folders, archives and course platforms, and the tables that come with
//! them.

mod archive;
mod datetime;
mod download;
mod entry;
mod error;
mod folder;
mod item;
mod limits;
mod load;
mod months;
mod names;
mod notebooks;
mod number;
mod package;
pub mod platform;
mod reference;
pub mod table;
#[cfg(test)]
pub mod tests;
mod workbook;

pub use datetime::{ParsedTime, Zone};
pub use download::Download;
pub use error::LoadError;
pub use load::{Submission, load};
pub use package::load_whole;
pub use reference::SubmissionRef;
