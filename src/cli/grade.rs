//! `whymark grade`: a whole class, from the download to the gradebook.

use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressStyle};

use super::results::{ExportFlags, print_summary};
use super::settings::{self, Typed};
use super::{Exit, RunFlags, console};
use crate::class::{
    ClassGrader, DueDate, GracePeriod, GradingPlan, GradingRequest, LatePolicy, LateRate,
    OneStudent, parse_penalty,
};
use crate::model::{AuthorError, Error, Fault, Shard};
use crate::pipeline::Pipeline;
use crate::results::{GradeSettings, PenaltyAmount, ResultsReader, Unfinished};
use crate::spec::bundled;
use crate::text;

/// The names under which the two arguments are remembered.
pub const SPEC: &str = "spec";
pub const SUBMISSIONS: &str = "submissions";

const EXAMPLES: &str = "\
Examples:
  whymark grade cave submissions.zip --out results
  whymark grade cave submissions.zip --out results --gradebook export.csv --column \"Lab 2\"
  whymark grade cave submissions --out results --due \"2026-03-02 23:59 America/Chicago\" \\
      --late-penalty 10% --times times.csv";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A bundled assignment's name, a spec file, or a folder with a whymark.toml
    spec: String,
    /// A folder with one entry for each student, or a download from Canvas, Moodle, Blackboard,
    /// Brightspace or Gradescope
    submissions: PathBuf,
    /// The folder for the results. It remembers this command for `regrade`
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    machine: MachineFlags,
    #[command(flatten)]
    flags: Typed<GradeFlags>,
}

/// The flags that suit one machine or one run, and are not remembered.
#[derive(clap::Args)]
pub struct MachineFlags {
    /// Run the programs even if they could read your files or use the network
    #[arg(long)]
    allow_unconfined: bool,
    #[command(flatten)]
    run: RunFlags,
}

/// The flags that a results folder remembers.
#[derive(clap::Args)]
pub struct GradeFlags {
    #[command(flatten)]
    export: ExportFlags,
    /// A table of students, with their names, other ids and groups
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// A table of changes to scores and of points for criteria [default: adjustments.csv, .xlsx or .ods in the results]
    #[arg(long, value_name = "FILE")]
    adjustments: Option<PathBuf>,
    /// Let no bonus or extra credit take a score above the maximum
    #[arg(long)]
    cap_at_maximum: bool,
    /// Grade only the Kth of N parts of the class, for `merge` to join
    #[arg(long, value_name = "K/N", value_parser = shard)]
    shard: Option<Shard>,
    /// Also search for a small change to each wrong program after which its failed cases pass
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    late: LateFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Late work")]
struct LateFlags {
    /// The due date with its time zone, such as "2026-03-02 23:59 America/Chicago"
    #[arg(long, value_name = "TIME")]
    due: Option<DueDate>,
    /// How long after the due date is still on time, such as 15m
    #[arg(long, value_name = "LENGTH", requires = "due")]
    grace: Option<GracePeriod>,
    /// What each day begun costs: points, or a share of the maximum such as 10%. Add /hour to count hours
    #[arg(long, value_name = "AMOUNT", requires = "due")]
    late_penalty: Option<LateRate>,
    /// The most that lateness can cost
    #[arg(long, value_name = "AMOUNT", value_parser = parse_penalty, requires = "late_penalty")]
    late_cap: Option<PenaltyAmount>,
    /// A table of students' own due dates
    #[arg(long, value_name = "FILE", requires = "due")]
    extensions: Option<PathBuf>,
    /// A table or Moodle worksheet that says when each student submitted
    #[arg(long, value_name = "FILE", requires = "due")]
    times: Option<PathBuf>,
    /// A table of the slip days that students have left. The results get slip-days.csv, for the next assignment
    #[arg(long, value_name = "FILE", requires = "due")]
    slip_days: Option<PathBuf>,
}

fn shard(written: &str) -> Result<Shard, String> {
    let numbers = written.split_once('/').and_then(|(k, n)| k.parse().ok().zip(n.parse().ok()));
    match numbers {
        Some((number, count)) if (1..=count).contains(&number) => Ok(Shard { number, count }),
        _ => Err("give K/N with K from 1 to N, such as 2/8".to_owned()),
    }
}

pub fn run(args: Args) -> Result<Exit, Error> {
    let settings =
        inputs(Some(&args.spec), Some(&args.submissions)).overridden_by(args.flags.settings);
    let warning = dropped_flags(&ResultsReader::new(&args.out), &settings);
    let exit =
        grade(GradeRun { out: &args.out, settings, machine: &args.machine, one_student: None });
    if !matches!(exit, Err(Error::Author(_))) {
        // Last of all, where a long summary cannot hide it.
        warning.iter().for_each(|warning| console::warn(warning));
    }
    exit
}

/// The spec and the download as settings. A bundled spec is a name, and any other a path.
pub fn inputs(spec: Option<&str>, submissions: Option<&Path>) -> GradeSettings {
    let mut settings = GradeSettings::default();
    match spec {
        Some(name) if bundled().contains_key(name) => {
            settings.flags.insert(SPEC.into(), name.into());
        }
        path => settings.paths.extend(path.map(|path| (SPEC.into(), path.into()))),
    }
    settings.paths.extend(submissions.map(|path| (SUBMISSIONS.into(), path.into())));
    settings
}

/// Says what the last run in this folder had that `settings` lack.
fn dropped_flags(results: &ResultsReader, settings: &GradeSettings) -> Option<String> {
    let out = text::quoted(&results.folder.to_string_lossy());
    let Some(mut last) = results.settings() else {
        let policy = results.class().ok()??.info.late_policy.filter(|_| !settings.has("due"))?;
        return Some(format!(
            "the last run had a late policy ({policy}) and this one has none. \
             Give its flags to `whymark regrade {out}`, which remembers them"
        ));
    };
    settings.flags.keys().chain(settings.paths.keys()).for_each(|name| last.remove(name));
    let flags =
        Some(settings::command_line::<GradeFlags>(&last)).filter(|flags| !flags.is_empty())?;
    Some(format!(
        "this run lacks flags that the last one had, and they no longer count. `regrade` keeps them; \
         to get them back, run: whymark regrade {out} {flags}"
    ))
}

pub struct GradeRun<'a> {
    pub out: &'a Path,
    pub settings: GradeSettings,
    pub machine: &'a MachineFlags,
    pub one_student: Option<OneStudent<'a>>,
}

pub fn grade(GradeRun { out, settings, machine, one_student }: GradeRun) -> Result<Exit, Error> {
    let args: GradeFlags = settings::parse(&settings)?;
    let path = |name| settings.paths.get(name).cloned().unwrap_or_default();
    let submissions = path(SUBMISSIONS);
    let spec = match (settings.flags.get(SPEC), path(SPEC).to_string_lossy()) {
        (Some(name), _) => console::load_spec(name)?,
        // A folder may have the name of a bundled spec.
        (None, path) if bundled().contains_key(&*path) => console::load_spec(&format!("./{path}"))?,
        (None, path) => console::load_spec(&path)?,
    };
    let mut export = args.export.export(&spec.name)?;
    let (late, results) = (&args.late, ResultsReader::new(out));
    late.slip_days.iter().try_for_each(|table| check_slip_days(table, &results))?;
    if Unfinished::of(out) == Some(Unfinished::Merging) {
        console::warn("a merge into this folder was interrupted; run it again after this");
    }
    let tables = [
        &args.export.gradebook,
        &args.roster,
        &args.adjustments,
        &late.extensions,
        &late.times,
        &late.slip_days,
    ];
    let mut excluded: Vec<PathBuf> = tables.into_iter().flatten().cloned().collect();
    excluded.extend(results.adjustments_path());
    excluded.push(out.to_owned());
    let secrets = excluded.iter().chain([&submissions]).cloned().collect();
    excluded.extend(spec.path.clone().into_iter().chain(spec.folder().map(Into::into)));

    let pipeline = Pipeline::new(&spec, machine.run.options(secrets))?;
    check_confinement(&pipeline, machine.allow_unconfined)?;
    for (message, cases) in crate::authoring::changed_inputs(&spec.cases) {
        console::warn(&format!("{message} {}", crate::text::some_of(&cases, 3)));
    }
    pipeline.check_answers()?;
    let request = GradingRequest {
        submissions: &submissions,
        excluded,
        results: &results,
        roster: args.roster.as_deref(),
        gradebook: export.gradebook.as_ref(),
        late: late.due.clone().map(|due| LatePolicy {
            due,
            grace: late.grace.unwrap_or_default(),
            penalty: late.late_penalty,
            cap: late.late_cap,
        }),
        times: late.times.as_deref(),
        extensions: late.extensions.as_deref(),
        slip_days: late.slip_days.as_deref(),
        adjustments: args.adjustments.as_deref(),
        caps_at_maximum: args.cap_at_maximum,
        shard: args.shard,
        one_student,
    };
    let plan = GradingPlan::new(request, &spec, &pipeline.ungraded("", "").staff)?;
    // A shard reads the gradebook for its ids and times. What is uploaded is left to `merge`.
    export.gradebook.take_if(|_| args.shard.is_some());
    export.feedback &= args.shard.is_none();

    let style = ProgressStyle::with_template("Grading {wide_bar} {pos}/{len}, {eta} to go");
    let bar = ProgressBar::new(plan.jobs.len() as u64)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    bar.tick();
    let grader = ClassGrader {
        plan: &plan,
        pipeline: &pipeline,
        starter: &spec.given_code(),
        command: spec.path.is_none().then(|| format!("whymark check {} .", spec.name)),
        settings: &settings,
        explain: args.explain,
        // While some submissions are being read or written, others keep the jobs busy.
        threads: 2 * machine.run.jobs(),
        progress: &|| bar.inc(1),
    };
    let class = grader.grade(out, &export);
    bar.finish_and_clear();
    let class = class?;
    let stale = class.students.iter().filter(|student| student.spec_digest != spec.digest).count();
    if plan.carried_over.is_some() && stale > 0 {
        let others = crate::text::count(stale, "other student");
        console::warn(&format!(
            "the spec has changed since the work of {others} was graded; regrade without --student"
        ));
    }
    print_summary(&class, &results)
}

/// Each regrade would take the late days off again.
fn check_slip_days(table: &Path, results: &ResultsReader) -> Result<(), AuthorError> {
    let written = results.slip_days_path().canonicalize().ok();
    if written.is_some() && table.canonicalize().ok() == written {
        let error = AuthorError::new("this run writes the days that are left here")
            .in_file(table.display());
        return Err(error.help("give --slip-days the table from before this assignment"));
    }
    Ok(())
}

fn check_confinement(pipeline: &Pipeline, is_allowed: bool) -> Result<(), Fault> {
    match pipeline.weakness() {
        Some(weakness) if is_allowed => console::warn(&weakness),
        Some(weakness) => {
            return Err(Fault(format!(
                "{}. Nothing was graded. Run `whymark doctor` to see why, and grade on a current \
                 Linux; on a machine with nothing to lose, give --allow-unconfined",
                weakness.trim_end_matches('.')
            )));
        }
        None => {}
    }
    Ok(())
}
