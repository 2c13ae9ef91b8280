//! `whymark hunt`: search generated inputs for a failure.

use std::path::PathBuf;
use std::time::Duration;

use super::work::{self, Work};
use super::{Exit, RunFlags, console};
use crate::model::{AuthorError, Error, Fault};
use crate::pipeline::{Hunt, Progress, Stop};
use crate::{disk, report, text};

const EXAMPLES: &str = "\
Examples:
  whymark hunt cave . --save small.txt      find a small cave that your program fails on
  whymark check cave . --input small.txt    try it again after a change";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    work: work::Args,
    /// Write the failing input to this file
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// How long to search, such as 30s or 2m
    #[arg(long, value_name = "TIME", default_value = "8s", value_parser = budget)]
    time: Duration,
    /// Any text; another seed gives other inputs
    #[arg(long, default_value = "1")]
    seed: String,
    #[command(flatten)]
    flags: RunFlags,
}

fn budget(written: &str) -> Result<Duration, &'static str> {
    let time = text::duration(written).or_else(|| text::duration(&format!("{written}s")));
    time.filter(|time| time.as_secs() <= 24 * 3600)
        .ok_or("write a time of at most a day, such as 30s or 2m")
}

pub fn run(args: Args) -> Result<Exit, Error> {
    let work = Work::find(args.work)?;
    if !work.spec.can_generate() {
        let error = AuthorError::new(format!(
            "`{}` has no generated inputs to hunt through",
            work.spec.name
        ));
        return Err(error
            .help("use `whymark check`. A starter repository has no generator; an author names one with `generator` in `[io]`")
            .into());
    }
    let submission = work.submission().map_err(|refusal| Fault(refusal.to_string()))?;
    let grader = work.grader(&args.flags)?;

    let spinner = console::spinner("Building");
    let hunt = grader.hunt(&submission, &args.seed, args.time, &|progress| {
        spinner.set_message(match progress {
            Progress::Searching { tried } => {
                format!("{} right so far", text::count(tried, "input"))
            }
            Progress::Shrinking { bulk } => {
                format!("Found a failure; making it smaller (size {bulk})")
            }
        });
    });
    drop(spinner);
    let (tried, case, size, report) = match hunt {
        Ok((Hunt { tried, found: Some(case), size }, Some(report))) => (tried, case, size, report),
        Ok((Hunt { tried, .. }, _)) => {
            let inputs = text::count(tried, "input");
            console::print(&format!(
                "No failure in {inputs}. To search further, give --time or another --seed.\n"
            ))?;
            return Ok(Exit::Success);
        }
        Err(Stop::Fault(fault)) => return Err(fault.into()),
        Err(Stop::Broken(breakdown)) => return Err(breakdown.into()),
        Err(Stop::Unbuilt(_)) => {
            console::print(&report::text::render(&grader.grade(&submission).student, false))?;
            return Ok(Exit::PointsLost);
        }
    };

    let smallest =
        size.map_or_else(|| "input found".to_owned(), |size| format!("size that fails is {size}"));
    console::print(&format!(
        "Found a failure within {}. The smallest {smallest}:\n\n",
        text::count(tried, "input")
    ))?;
    console::print(&report::text::render_evidence(&work.spec.rules.draw(&case)))?;
    console::print(&format!("\n{}\n", report::text::render_failures(&report)))?;
    let next = match &args.save {
        Some(file) => {
            disk::replace(file, &case.input)?;
            let file = work::quoted(&file.to_string_lossy());
            format!("Saved. Repeat it: whymark check{} --input {file}\n", work.arguments)
        }
        None => format!("To keep this input: whymark hunt{} --save failing.txt\n", work.arguments),
    };
    console::print(&text::visible(&next))?;
    Ok(Exit::PointsLost)
}
