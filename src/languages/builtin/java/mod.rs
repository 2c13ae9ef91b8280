//! Java: a warm compiler shared by all submissions, and a server that serves many cases in one JVM.

mod archive;
mod calls;
mod case_server;
mod class_file;
mod classes;
mod compiler;
mod data;
mod jvm;
mod language;
mod metamutant;
mod overlay;
mod plans;
mod runner;
mod services;
mod sharing;
mod suite;
mod support;
mod units;

pub use language::Java;
pub use suite::JUNIT;
