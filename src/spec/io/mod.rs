//! What an `io` spec adds: the instructor's programs, and cases with stored answers.

mod call;
mod case_files;
mod command;
mod console;
mod fixture;
mod parts;
mod setup;
pub mod tables;

pub use case_files::case_files;
pub use command::shell_commands;
pub use parts::parts;
pub use setup::Setup;
pub use tables::Prompts;
