//! `whymark solve`: the reference's answer for one input.

use std::path::PathBuf;

use super::{Exit, RunFlags, console};
use crate::model::Error;
use crate::{disk, text};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  whymark solve cave my-cave.txt")]
pub struct Args {
    /// A bundled assignment, a spec file, or a folder with a whymark.toml
    spec: String,
    /// The input
    file: PathBuf,
}

pub fn run(args: Args) -> Result<Exit, Error> {
    let (spec, saved) = (console::load_spec(&args.spec)?, disk::read(&args.file)?);
    let name = args.file.display().to_string();
    let runner = spec.runner(RunFlags::default().options(Vec::new()));
    let expected = spec.inputs.oracle.solve(&runner, &name, &saved)?;
    console::print_exactly(&expected.output.unwrap_or_default())?;
    for (name, contents) in expected.files {
        console::say(&format!("It also writes {name}:\n{}", text::output(&contents)));
    }
    Ok(Exit::Success)
}
