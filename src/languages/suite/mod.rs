//! Running an instructor's test files, unchanged, on a submission.
//!
//! A [`Suite`] is plain data. Its [`Framework`] arranges the submission as the tests expect it, and
//! builds a program whose tasks are tests.

mod command;
mod conceal;
mod copies;
mod data;
mod framework;
mod imports;
mod junit_xml;
mod layout;
mod plain;
mod protocol;
mod resident;
mod suspicious;
mod tap;

pub use command::COMMAND;
pub use conceal::{
    is_called_by_framework, with_replacements, without_declarations, without_functions,
};
pub use copies::{Likeness, declare_alike, likeness, names_in, parse, remove_copies};
pub use data::{ResultFormat, Subject, Suite, TestCommand, mentioned_words, statement_at};
pub use framework::{Arrangement, Framework, Marks, Packages};
pub use imports::imports_in;
#[cfg(fuzzing)]
pub use junit_xml::read as read_junit_xml;
pub use layout::{
    SUBMISSION_FOLDER, lay_out, relocated, remove_collisions, subjects, working_folder,
};
pub use plain::{PLAIN_RESULTS, PlainSuite, plain};
pub use resident::{ResidentSuite, Started};
pub use suspicious::{SUSPICIOUS_CODE, review_notes};
#[cfg(fuzzing)]
pub use tap::read as read_tap;
