//! `whymark regrade`: grade again as the results folder remembers.

use std::path::PathBuf;

use clap::builder::Resettable;

use super::grade::{self, GradeFlags, GradeRun, MachineFlags, SPEC, SUBMISSIONS};
use super::settings::Typed;
use super::{Exit, console};
use crate::class::{OneStudent, WorkChoice};
use crate::model::{AdjustmentKind, AuthorError, Error, Points, Student};
use crate::results::{GradeSettings, ResultsReader};
use crate::text;

const EXAMPLES: &str = "\
A flag given here replaces the one that the folder remembers, from now on.

Examples:
  whymark regrade results                                      after mending the spec or a table
  whymark regrade results --student 4021 --submission new.zip  take one resubmission
  whymark regrade results --feedback                           pack the feedback for upload";

#[derive(clap::Args)]
// What a flag requires may be among the remembered ones, so that is checked later.
#[command(after_help = EXAMPLES, mut_args = |arg| arg.requires(Resettable::Reset))]
pub struct Args {
    /// The folder that `grade` wrote
    results: PathBuf,
    /// Grade only this student's work again
    #[arg(long, value_name = "ID")]
    student: Option<String>,
    /// With --student: new work in place of theirs in the download. Later regrades keep it
    #[arg(long, value_name = "PATH")]
    submission: Option<PathBuf>,
    /// Drop a remembered flag, such as `late-cap`, or with --student their `submission`; may be repeated
    #[arg(long, value_name = "FLAG", allow_hyphen_values = true)]
    forget: Vec<String>,
    /// Another spec, or the same one in a new place
    #[arg(long, value_name = "SPEC")]
    spec: Option<String>,
    /// A newer download, or the same one in a new place
    #[arg(long, value_name = "PATH")]
    submissions: Option<PathBuf>,
    #[command(flatten)]
    machine: MachineFlags,
    #[command(flatten)]
    flags: Typed<GradeFlags>,
}

pub fn run(args: Args) -> Result<Exit, Error> {
    let mut settings = remembered(&args)?;
    keep_cap(&mut settings, &ResultsReader::new(&args.results));
    let mut work =
        args.submission.as_deref().map_or(WorkChoice::Unchanged, WorkChoice::Resubmitted);
    for name in args.forget.iter().map(|name| name.trim_start_matches('-')) {
        match name {
            "submission" if args.submission.is_none() => work = WorkChoice::Download,
            _ if settings.has(name) && ![SPEC, SUBMISSIONS].contains(&name) => {
                settings.remove(name)
            }
            _ => return Err(not_remembered(name, &settings).into()),
        }
    }
    let one_student = match (&args.student, work) {
        (Some(id), work) => Some(OneStudent { id, work }),
        (None, WorkChoice::Unchanged) => None,
        (None, _) => {
            let error = AuthorError::new("it is not said whose submission this is about");
            return Err(error.help("add --student with their id from grades.csv").into());
        }
    };
    let given = grade::inputs(args.spec.as_deref(), args.submissions.as_deref());
    let given = given.overridden_by(args.flags.settings);
    if let Some((name, path)) =
        settings.paths.iter().find(|(name, path)| !given.has(name) && !path.exists())
    {
        let message = format!("the remembered --{name} is not at {} any more", path.display());
        let help = format!("move it along with the results, or say where it is with --{name}");
        return Err(AuthorError::new(message).help(help).into());
    }
    let settings = settings.overridden_by(given);
    grade::grade(GradeRun { out: &args.results, settings, machine: &args.machine, one_student })
}

fn remembered(args: &Args) -> Result<GradeSettings, AuthorError> {
    let reader = ResultsReader::new(&args.results);
    if let Some(settings) = reader.settings() {
        return Ok(settings);
    }
    let out = args.results.display();
    let help =
        format!("run `whymark grade SPEC SUBMISSIONS --out {out}` once, with all your flags");
    let message = match reader.class()? {
        None => "there are no results here",
        Some(_) if args.spec.is_some() && args.submissions.is_some() => {
            console::warn("this folder remembers no flags, so only those given here count");
            return Ok(GradeSettings::default());
        }
        Some(_) => "this folder does not remember how it was graded",
    };
    Err(AuthorError::new(message).in_file(out).help(help))
}

/// Scores were always capped before there was a flag for it. Where the cap has cut one, it stays.
fn keep_cap(settings: &mut GradeSettings, results: &ResultsReader) {
    const FLAG: &str = "cap-at-maximum";
    let is_cut = |student: &Student| {
        let mut changes = student.adjustments.iter().zip(&student.adjustment_kinds);
        changes.any(|(change, kind)| *kind == AdjustmentKind::Clamp && change.points < Points::ZERO)
    };
    let is_capped =
        || results.class().ok().flatten().is_some_and(|c| c.students.iter().any(is_cut));
    if !settings.has(FLAG) && is_capped() {
        settings.flags.insert(FLAG.to_owned(), String::new());
        console::warn(&format!(
            "scores here stop at the maximum; --forget {FLAG} lets a bonus pass it"
        ));
    }
}

fn not_remembered(name: &str, settings: &GradeSettings) -> AuthorError {
    let names = settings.flags.keys().chain(settings.paths.keys());
    let names: Vec<_> =
        names.filter(|name| ![SPEC, SUBMISSIONS].contains(&name.as_str())).collect();
    let help = match names.is_empty() {
        true => "this folder remembers no flags".to_owned(),
        false => format!(
            "this folder remembers {}",
            text::list(names.iter().map(|name| format!("`{name}`")), "and")
        ),
    };
    AuthorError::new(format!("there is no `{name}` to forget")).help(help)
}
