//! The `whymark` binary, run as its users run it. One test program keeps linking short.
//!
//! Every system has Python, Java and Node. A test is for `unix` if it needs `sh`, links, or C, C++, PHP
//! or Rust. It is for Linux if it needs confinement, as `grade` does by default, or Linux's own tools.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]
// Linux runs every test, and so finds what is really unused.
#![cfg_attr(not(target_os = "linux"), allow(dead_code, unused_imports))]

mod author;
#[cfg(target_os = "linux")]
mod browser;
mod check;
mod choices;
#[cfg(target_os = "linux")]
mod class;
#[cfg(target_os = "linux")]
mod commands;
mod console;
#[cfg(target_os = "linux")]
mod criteria;
mod drivers;
#[cfg(target_os = "linux")]
mod explain;
#[cfg(target_os = "linux")]
mod harmless;
#[cfg(target_os = "linux")]
mod machine;
mod marker;
#[cfg(unix)]
mod match3;
#[cfg(target_os = "linux")]
mod project;
#[cfg(target_os = "linux")]
mod publish;
mod runner;
#[cfg(unix)]
mod source_rules;
mod suites;
mod support;
mod systems;
