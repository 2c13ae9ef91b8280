//! Each language, with its real toolchain.

mod building;
mod compatibility;
