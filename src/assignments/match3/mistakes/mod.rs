//! The known ways of going wrong. A program with several is described by a list of them.

mod catalogue;
mod diagnose;
mod finding;
mod hypothesis;
mod moving;
mod observation;
mod play;
mod remedy;
mod wording;

pub use catalogue::*;
pub use diagnose::diagnose;
pub use play::play;
