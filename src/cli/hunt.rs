//! `whymark hunt`: search generated inputs for a failure.

use std::path::PathBuf;
use std::time::Duration;

use super::work::{self, Target};
use super::{Exit, RunFlags, console};
use crate::analysis::{Counterexample, Progress, Search};
use crate::model::{AuthorError, Error, Fault};
use crate::pipeline::{CheckRequest, Pipeline};
use crate::runner::RunError;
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
    let work = Target::find(args.work)?;
    if work.spec.inputs.generator.is_none() {
        let error = AuthorError::new(format!(
            "`{}` has no generated inputs to hunt through",
            work.spec.name
        ));
        return Err(error
            .help("use `whymark check`. A starter repository has no generator; an author names one with `generator` in `[io]`")
            .into());
    }
    let submission = work.submission().map_err(|error| Fault(error.to_string()))?;
    let pipeline = work.pipeline(&args.flags)?;

    let Pipeline { spec, runner, .. } = &pipeline;
    let spinner = console::spinner("Building");
    pipeline.check_driver()?;
    let progress = &|progress| {
        spinner.set_message(match progress {
            Progress::Searching { tried } => {
                format!("{} right so far", text::count(tried, "input"))
            }
            Progress::Shrinking { size } => {
                format!("Found a failure; making it smaller (size {size})")
            }
        });
    };
    let mut candidate = pipeline.settle(&submission);
    let checks = candidate.rubric.checks_in_use();
    let evaluate = &mut |cases: &[&_], limits: &_| candidate.evaluate(cases, limits);
    let hunted = Search { spec, runner, checks, evaluate, progress }.find(&args.seed, args.time);
    spinner.finish_and_clear();
    let (tried, Counterexample { case, size, .. }) = match hunted {
        Ok((tried, Some(found))) => (tried, found),
        Ok((tried, None)) => {
            let inputs = text::count(tried, "input");
            console::print(&format!(
                "No failure in {inputs}. To search further, give --time or another --seed.\n"
            ))?;
            return Ok(Exit::Success);
        }
        Err(RunError::BuildFailed(_)) => {
            console::print(&report::text::render(&pipeline.grade(&submission).student, false))?;
            return Ok(Exit::PointsLost);
        }
        Err(error) => return Err(error.into()),
    };
    let input = candidate.rubric.grader.executor.as_ref().map(|executor| executor.describe(&case));
    let request = CheckRequest { input: Some(case.clone()), ..CheckRequest::default() };
    let report = pipeline.check_input(&submission, candidate, &request).student;

    let smallest = match spec.inputs.shrinker {
        Some(_) => "input found".to_owned(),
        None => format!("size that fails is {size}"),
    };
    console::print(&format!(
        "Found a failure within {}. The smallest {smallest}:\n\n",
        text::count(tried, "input")
    ))?;
    console::print(&input.iter().map(report::text::render_evidence).collect::<String>())?;
    console::print(&format!("\n{}\n", report::text::render_failures(&report)))?;
    let next = match &args.save {
        Some(file) => {
            disk::replace(file, &case.input)?;
            let file = text::quoted(&file.to_string_lossy());
            format!("Saved. Repeat it: whymark check{} --input {file}\n", work.arguments)
        }
        None => format!("To keep this input: whymark hunt{} --save failing.txt\n", work.arguments),
    };
    console::print(&text::visible(&next))?;
    Ok(Exit::PointsLost)
}
