//! The machine's trouble gives a second run or an ungraded row, and never a student's zero.

mod chaos;
mod course;
mod resources;
mod signals;
