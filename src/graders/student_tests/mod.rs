//! Grading a student's own tests by the wrong solutions that they catch.

mod bugs;
mod finder;
mod judge;
mod names;
mod pairs;
mod slips;
mod suite;
mod table;
mod tried;

pub use table::StudentTestsTable;
