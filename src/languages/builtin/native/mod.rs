//! What the languages that compile to machine code share.

mod c_family;
mod definitions;
mod linking;
mod metamutant;
mod overlay;
mod recipe;

pub use c_family::{CFamily, parse_version};
pub use metamutant::METAMUTANT;
pub use overlay::fit_driver;
pub use recipe::{CRASH_HANDLER, recipe};
