//! What the languages that compile to machine code share.

mod c_family;
mod definitions;
mod linking;
mod overlay;
mod recipe;
mod screen;

pub use c_family::{CFamily, parse_version};
pub use overlay::fit_driver;
pub use recipe::{CRASH_HANDLER, recipe};
pub use screen::SCREEN;
