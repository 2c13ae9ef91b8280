//! Pages that need no server, network or other file.

mod badge;
mod code;
mod common;
mod diff;
mod drawing;
mod finding;
mod highlight;
mod results;
mod staff;
mod student;

pub use common::Escaper;
pub use staff::{class, pair};
pub use student::student;
