//! Running an instructor's test files, unchanged, on a submission.
//!
//! A [`Suite`] is plain data. Its [`Framework`] arranges the submission as the tests expect it, and
//! builds a program whose tasks are tests.

mod command;
mod command_results;
mod conceal;
mod copies;
mod data;
mod declared;
mod framework;
mod imports;
mod junit_xml;
mod layout;
mod parts;
mod plain;
mod protocol;
mod repair;
mod resident;
mod steps;
mod suspicious;
mod tap;

pub use command::COMMAND;
pub use conceal::{
    is_called_by_framework, with_replacements, without_declarations, without_functions,
};
pub use copies::{Likeness, declare_alike, likeness, names_in, parse, remove_copies};
pub use data::{ResultFormat, Subject, Suite, TestCommand, mentioned_words, statement_at};
pub use framework::{Arrangement, EXTRACTED_FOLDER, EmbeddedTests, Framework, Marks, Packages};
pub use imports::imports_in;
pub use junit_xml::read as read_junit_xml;
pub use layout::{
    SUBMISSION_FOLDER, by_path, folder_of_compiled, lay_out, placed_files, relocated,
    remove_collisions, staged, subjects, working_folder,
};
pub use parts::{Part, Parts};
pub use plain::{PLAIN_RESULTS, PlainSuite, plain, read_verdicts, verdicts_in};
pub use protocol::{Reader, owners};
pub use repair::{MAX_REPAIR_ROUNDS, Mismatch, mismatches, without_bodies};
pub use resident::{ResidentSuite, Started};
pub use suspicious::{SUSPICIOUS_CODE, review_notes};
#[cfg(fuzzing)]
pub use tap::read as read_tap;
