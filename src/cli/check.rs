//! `whymark check`: grade one submission.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use globset::{GlobBuilder, GlobMatcher};
use walkdir::WalkDir;

use super::status_line::StatusLine;
use super::work::{self, Target};
use super::{Exit, RunFlags, console, watch};
use crate::model::{AuthorError, Error, Fault, Points, Report};
use crate::pipeline::{CheckRequest, Effort, Pipeline};
use crate::report::{self, Format, View};
use crate::spec::Spec;
use crate::submission::{LoadError, Submission};
use crate::{disk, text};

const EXAMPLES: &str = "\
Examples:
  whymark check cave .                      grade the work in this folder
  whymark check cave . --only example       open one case in full
  whymark check lab2 . --explain            also search for the line to mend
  whymark check cave . --input mine.txt     judge an input of your own
  whymark check match3 work.zip --report html=report.html";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    work: work::Args,
    /// What to print
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Also write a report to a file; may be repeated
    #[arg(long, value_name = "FORMAT=FILE", value_parser = format_and_file)]
    report: Vec<(Format, PathBuf)>,
    /// Run only the cases whose names match, and show them in full
    #[arg(long, value_name = "GLOB", group = "one_case")]
    only: Option<String>,
    /// Judge this one input instead of the spec's cases
    #[arg(long, value_name = "FILE", group = "one_case")]
    input: Option<PathBuf>,
    /// Also search for a small change to the code after which failed cases pass
    #[arg(long)]
    explain: bool,
    /// With --only or --input, also list each step of the run, with its values
    #[arg(long, requires = "one_case")]
    trace: bool,
    /// Grade again whenever a file is saved
    #[arg(long)]
    watch: bool,
    /// Exit with 0 when the score is at least this
    #[arg(long, value_name = "N")]
    min_score: Option<Points>,
    /// Show hidden cases in full
    #[arg(long)]
    staff: bool,
    #[command(flatten)]
    flags: RunFlags,
}

fn format_and_file(argument: &str) -> Result<(Format, PathBuf), String> {
    let formats = Format::value_variants().iter().filter_map(|format| format.to_possible_value());
    let formats = text::list(formats.map(|format| format.get_name().to_owned()), "or");
    let parts = argument.split_once('=').filter(|(_, file)| !file.is_empty());
    parts
        .and_then(|(format, file)| Some((Format::from_str(format, true).ok()?, file.into())))
        .ok_or_else(|| format!("write it as in json=report.json; the format is {formats}"))
}

pub fn run(args: Args) -> Result<Exit, Error> {
    let preparing = console::spinner("Reading the assignment");
    let work = Target::find(args.work)?;
    drop(preparing);
    let only = args.only.map(|glob| selection(&glob, &work.spec)).transpose()?;
    let pipeline = work.pipeline(&args.flags)?;
    let input = args.input.as_deref().map(|file| {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        work.spec.inputs.oracle.case(&pipeline.runner, &name, &disk::read(file)?)
    });
    let open = only.is_some() || input.is_some();
    let effort =
        Effort { shrink: !open, fix: args.explain, trace: args.trace, ..Effort::default() };
    let is_run = |name: &str| only.as_ref().is_none_or(|only| only.is_match(name));
    let status = StatusLine::default();
    let on_progress = status.listener(work.spec.cases.iter().filter(|it| is_run(&it.name)).count());
    let request = CheckRequest { effort, only, input: input.transpose()?, on_progress };
    let command =
        format!("whymark check{}{}", work.arguments, if args.staff { " --staff" } else { "" });

    let check = |submission: &Result<Submission, LoadError>| {
        let mut report =
            status.show_during(|| grade(&pipeline, &work.path, submission, &request, args.staff));
        report.command = request.input.is_none().then(|| command.clone());
        let files = submission.as_ref().map(|work| work.files.clone()).unwrap_or_default();
        let view = View { open, files, ..View::default() };
        deliver(&report, args.format, &args.report, view, &work.path)?;
        if let Some(fault) = report.fault.as_ref().filter(|_| args.format != Format::Text) {
            console::warn(&format!("not graded: {fault}"));
        }
        Ok(report)
    };
    if args.watch {
        let own_files: Vec<&Path> = args.report.iter().map(|(_, file)| file.as_path()).collect();
        return watch::run(&work, &own_files, args.format == Format::Text, &check);
    }
    let report = check(&work.submission())?;
    Ok(match (report.score, args.min_score) {
        (None, _) => Exit::Fault,
        (Some(score), Some(least)) if score >= least => Exit::Success,
        (Some(_), None) if report.nothing_lost() => Exit::Success,
        (Some(_), _) => Exit::PointsLost,
    })
}

fn deliver(
    report: &Report,
    printed: Format,
    files: &[(Format, PathBuf)],
    mut view: View,
    path: &Path,
) -> Result<(), Fault> {
    if printed == Format::Github || files.iter().any(|(format, _)| *format == Format::Github) {
        view.source_folder = source_folder(path, report).unwrap_or_default();
        if let Some(summary) =
            std::env::var_os("GITHUB_STEP_SUMMARY").filter(|name| !name.is_empty())
        {
            let file = fs::OpenOptions::new().create(true).append(true).open(&summary);
            file.and_then(|mut file| file.write_all(report::markdown::render(report).as_bytes()))
                .map_err(|error| Fault::could_not("write the job summary", error))?;
        }
    }
    for (format, file) in files {
        match report::text::unstyled(&format.render(report, &view)) {
            // An earlier result must not pass for this one.
            nothing if nothing.is_empty() && file.is_file() => drop(fs::remove_file(file)),
            nothing if nothing.is_empty() => {}
            rendered => disk::replace(file, rendered.as_bytes())?,
        }
    }
    console::print(&printed.render(report, &view))
}

/// Where the report's file names begin, seen from the repository's top. Wrapper folders are no
/// part of those names, so the entry file is looked for.
fn source_folder(path: &Path, report: &Report) -> Option<String> {
    let linted = report.lint_findings().next().map(|finding| &finding.location.file);
    let entry = report.entry.as_ref().or(linted)?;
    let files =
        WalkDir::new(path).max_depth(16).into_iter().flatten().map(walkdir::DirEntry::into_path);
    let found =
        files.filter(|file| file.ends_with(entry)).min_by_key(|file| file.components().count())?;
    let top =
        std::env::var_os("GITHUB_WORKSPACE").map_or_else(|| PathBuf::from("."), PathBuf::from);
    let within = found
        .canonicalize()
        .ok()?
        .strip_prefix(top.canonicalize().ok()?)
        .ok()?
        .to_string_lossy()
        .replace('\\', "/");
    within.strip_suffix(entry.as_str()).map(str::to_owned)
}

fn grade(
    pipeline: &Pipeline<'_>,
    path: &Path,
    submission: &Result<Submission, LoadError>,
    request: &CheckRequest,
    staff: bool,
) -> Report {
    let graded = match submission {
        Ok(submission) => pipeline.check(submission, request),
        Err(error) => pipeline
            .ungraded(&path.file_name().unwrap_or_default().to_string_lossy(), error.to_string()),
    };
    if staff { graded.staff } else { graded.student }
}

/// The pattern, a test without its class or its parameters, or the case of a fixture's file name.
fn selection(pattern: &str, spec: &Spec) -> Result<GlobMatcher, AuthorError> {
    let stem = Path::new(pattern).file_stem().unwrap_or_default().to_string_lossy();
    let patterns = [
        globset::escape(pattern),
        pattern.to_owned(),
        format!("{{*.,}}{pattern}"),
        format!("{{*.,}}{pattern}[[]*"),
        stem.into_owned(),
    ];
    let globs =
        patterns.iter().flat_map(|one| GlobBuilder::new(one).empty_alternates(true).build());
    globs
        .map(|glob| glob.compile_matcher())
        .find(|matcher| spec.cases.iter().any(|case| matcher.is_match(&case.name)))
        .ok_or_else(|| super::show::no_such_case(pattern, spec))
}
