//! Grading efficiency: a program's steps are counted at several sizes, and must not grow too fast.

mod class;
mod counted;
mod judge;
mod sizes;
mod table;

pub use table::GrowthTable;
