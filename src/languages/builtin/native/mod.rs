//! What the languages that compile to machine code share.

mod c_family;
mod definitions;
mod includes;
mod linking;
mod metamutant;
mod opening;
mod overlay;
mod precompiled;
mod recipe;
mod suite;
mod symbols;

pub use c_family::{C_EXTENSIONS, C_FLAGS, CFamily, CPP_EXTENSIONS, parse_version};
pub use metamutant::METAMUTANT;
pub use overlay::fit_driver;
pub use recipe::{CRASH_HANDLER, recipe};
pub use suite::{CATCH2, GOOGLETEST, UNITY};
pub use symbols::{REPORT_SOURCE, Symbolizer};
