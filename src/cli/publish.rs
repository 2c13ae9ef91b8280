//! `whymark publish`: a student kit, or a course platform's bundle.

use std::path::PathBuf;

use super::{Exit, RunFlags, console};
use crate::disk;
use crate::model::{AuthorError, Error, Fault};
use crate::pipeline::Pipeline;
use crate::publish::{self, BundleOptions, SubmissionLimit, Target, Wheels};

const EXAMPLES: &str = "\
Examples:
  whymark publish cave --for student --out starter
  whymark publish ./my-assignment --for gradescope --out bundle";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A bundled assignment, a spec file, or a folder with a whymark.toml
    spec: String,
    /// Who it is for
    #[arg(long = "for", value_enum, value_name = "TARGET")]
    target: Target,
    /// The folder to write, which must be new or empty
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Have the platform, or the kit's CI, also search for a fix
    #[arg(long)]
    explain: bool,
    /// The x86-64 Linux build of whymark to carry [default: this one]
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
    /// Where a kit's students get whymark with pip: a folder of wheels to carry, or a page that links to them
    #[arg(long, value_name = "DIR|URL")]
    wheels: Option<String>,
    /// On Gradescope, count only this many submissions in a length of time, such as 4/24h
    #[arg(long, value_name = "N/LENGTH")]
    submission_limit: Option<SubmissionLimit>,
    /// On Classroom 50, also grade by the hidden cases and the solutions for `student_tests`, which anyone can then read
    #[arg(long)]
    include_hidden: bool,
}

pub fn run(args: Args) -> Result<Exit, Error> {
    let spec = console::load_spec(&args.spec)?;
    // A case that an earlier kit showed may be hidden now, and must not linger.
    let mut entries = std::fs::read_dir(&args.out).into_iter().flatten().flatten();
    if args.out.is_file() || entries.any(|entry| entry.file_name() != ".git") {
        let error = AuthorError::new(format!("{} is not an empty folder", args.out.display()));
        return Err(error
            .help("name a new folder, or empty this one; a .git folder may stay")
            .into());
    }
    let binary = match args.binary {
        Some(binary) => binary,
        None => std::env::current_exe()
            .map_err(|error| Fault::could_not("find whymark's own file", error))?,
    };
    if args.wheels.is_some() && args.target != Target::Student {
        let error = AuthorError::new("only a student kit takes --wheels");
        return Err(error.help("leave it out: a platform's bundle carries the binary").into());
    }
    if args.submission_limit.is_some() && args.target != Target::Gradescope {
        let error = AuthorError::new("only a Gradescope bundle takes --submission-limit");
        return Err(error.help("leave it out: nothing else is told of earlier submissions").into());
    }
    if args.include_hidden && args.target != Target::Classroom50 {
        let error = AuthorError::new("only a Classroom 50 bundle takes --include-hidden");
        return Err(error
            .help("leave it out: a kit never has them, and Gradescope always does")
            .into());
    }
    let wheels = args.wheels.as_deref().map(Wheels::read).transpose()?.unwrap_or_default();
    let pipeline = Pipeline::new(&spec, RunFlags::default().options(Vec::new()))?;
    let Args { submission_limit, include_hidden, explain, .. } = args;
    let options =
        BundleOptions { binary: &binary, wheels, submission_limit, include_hidden, explain };
    let spinner = console::spinner("Packing");
    let bundle = publish::bundle(&spec, &pipeline, args.target, &options)?;
    drop(spinner);
    disk::write_all(&args.out, &bundle.files)?;
    bundle.warnings.iter().for_each(|warning| console::warn(warning));
    console::print(&format!("Wrote {}.\n{}\n", args.out.display(), bundle.next_step))?;
    Ok(Exit::Success)
}
