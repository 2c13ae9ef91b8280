//! GoogleTest, Catch2 and Unity. Each test file is a program of its own, linked with the student's
//! objects, the framework and `turns.c`.

mod adapter;
mod arrange;
mod build;
mod catch2;
mod compiler;
mod framework;
mod googletest;
mod link;
mod run;
mod skipped;
mod unity;
mod work;

pub use catch2::CATCH2;
pub use googletest::GOOGLETEST;
pub use unity::UNITY;
