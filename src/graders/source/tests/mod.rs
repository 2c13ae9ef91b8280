//! Source rules, tried on small programs.

mod names;
mod text;
