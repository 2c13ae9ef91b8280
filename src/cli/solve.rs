//! `whymark solve`: the reference's answer for one input.

use std::path::PathBuf;

use super::{Exit, RunFlags, console};
use crate::model::Error;
use crate::pipeline::Pipeline;
use crate::spec::Spec;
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
    let (spec, saved) = (Spec::load(&args.spec)?, disk::read(&args.file)?);
    let name = args.file.display().to_string();
    if spec.io.as_ref().is_some_and(|io| io.reference.is_some()) {
        let grader = Pipeline::new(&spec, RunFlags::default().options(Vec::new()))?;
        let expected = grader.case_from(&name, &saved)?.expected;
        console::print_exactly(&expected.output.unwrap_or_default())?;
        for (name, contents) in expected.files {
            console::say(&format!("It also writes {name}:\n{}", text::output(&contents)));
        }
    } else {
        let answer = spec.rules.solve(&saved).map_err(|error| error.in_file(name))?;
        console::print_exactly(answer.as_bytes())?;
    }
    Ok(Exit::Success)
}
