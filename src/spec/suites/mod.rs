//! The `tests` key of a criterion: reading the files, listing their tests, and making cases of them.

mod assemble;
mod dependencies;
mod files;
mod list;
mod listing;
mod names;
mod secrets;
mod split;
mod survey;
mod tables;

pub use assemble::{Suites, assemble};
pub use dependencies::read_dependencies;
pub use files::{read_tests, runner_visibility};
pub use list::{ListedTest, TestList};
pub use listing::{Lister, Reference};
pub use secrets::{needed_files, with_files};
pub use split::SuiteGroup;
pub use survey::survey;
pub use tables::{DependenciesTable, Tests, TestsTable};
