//! `whymark doctor`: the toolchains and the confinement found on this machine.

use super::{Exit, console};
use crate::grading;
use crate::model::Trouble;
use crate::toolchain::{Settings, Workshop};

pub fn run() -> Result<Exit, Trouble> {
    let workshop =
        Workshop::new(Settings { jobs: 1, cache: grading::cache_folder(), secrets: Vec::new() })?;
    console::print(&format!("Confinement: {}\n", workshop.layers().join(", ")))?;
    workshop.weakness().iter().for_each(|weakness| console::warn(weakness));
    Ok(Exit::Success)
}
