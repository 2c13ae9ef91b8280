//! The `whymark` binary, run as its users run it. One test program keeps linking short.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod author;
mod browser;
mod check;
mod class;
mod console;
mod drivers;
mod explain;
mod machine;
mod match3;
mod project;
mod publish;
mod runner;
mod source_rules;
mod suites;
mod support;
