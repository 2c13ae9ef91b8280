//! Starting an assignment from a course's tests that are shell commands.

mod classroom;
mod course;
mod numbered;
mod write;

pub use write::from_commands;
