//! What an `io` spec adds: the instructor's programs, and cases with stored answers.

mod call;
mod console;
mod fixture;
mod parts;
mod setup;
pub mod tables;

pub use parts::{parts, with_overlay};
pub use setup::Setup;
