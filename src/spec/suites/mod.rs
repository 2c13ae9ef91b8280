//! The `tests` key of a criterion: reading the files, listing their tests, and making cases of them.

mod assemble;
mod dependencies;
mod files;
mod list;
mod listing;
mod names;
mod split;
mod tables;

pub use assemble::{Suites, assemble};
pub use dependencies::read_dependencies;
pub use files::read_tests;
pub use list::{ListedTest, TestList};
pub use listing::Lister;
pub use split::SuiteGroup;
pub use tables::{DependenciesTable, Tests, TestsTable};
