//! What the languages that compile to machine code share.

mod c_family;
mod recipe;

pub use c_family::{CFamily, fit_driver, parse_version};
pub use recipe::{CRASH_HANDLER, recipe};
