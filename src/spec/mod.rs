//! From a TOML file to an assignment that is known to be well formed.

mod built_in;
mod cases;
mod checked;
mod criteria;
mod criterion_kinds;
mod dir;
pub mod document;
mod entry_points;
pub mod forms;
pub mod io;
mod kind;
mod limits;
mod load;
mod names;
mod rubric;
mod source;
mod starter;
pub mod suites;

pub use checked::Spec;
pub use dir::{KIT_FOLDER, SPEC_FILE, bundled, is_junk};
pub use rubric::{Check, Criterion, Requirement, Rubric};
pub use source::SpecSource;
pub use starter::Arranged;
