//! Starting an assignment from a course's tests that are shell commands.

mod classroom;
mod course;
mod numbered;
mod write;

#[cfg(fuzzing)]
pub use classroom::read as read_classroom;
pub use write::from_commands;
