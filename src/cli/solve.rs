//! `whymark solve`: the reference's answer for one input.

use std::path::PathBuf;

use super::{Exit, console};
use crate::disk;
use crate::model::Trouble;
use crate::spec::Spec;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  whymark solve cave my-cave.txt")]
pub struct Args {
    /// A bundled assignment, a spec file, or a folder with a whymark.toml
    spec: String,
    /// The input
    file: PathBuf,
}

pub fn run(args: Args) -> Result<Exit, Trouble> {
    let spec = Spec::load(&args.spec)?;
    let answer = spec
        .rules
        .solve(&disk::read(&args.file)?)
        .map_err(|error| error.in_file(args.file.display()))?;
    console::print_exactly(answer.as_bytes())?;
    Ok(Exit::Success)
}
