//! Java: a warm compiler shared by all submissions, and a driver that serves many cases in one JVM.

mod archive;
mod calls;
mod class_file;
mod classes;
mod compiler;
mod data;
mod driver;
mod jvm;
mod language;
mod overlay;
mod plans;
mod runner;
mod screen;
mod services;
mod sharing;
mod suite;
mod support;
mod units;

pub use language::Java;
pub use suite::JUNIT;
