//! `whymark grade`: a whole class, from the download to the gradebook.

use std::path::PathBuf;

use indicatif::{ProgressBar, ProgressStyle};

use super::results::{ResultFlags, print_summary};
use super::{Exit, RunFlags, console};
use crate::class::{
    ClassGrader, DueDate, GracePeriod, GradingPlan, GradingRequest, LatePolicy, parse_penalty,
};
use crate::model::{Error, Fault, Shard};
use crate::pipeline::Pipeline;
use crate::results::{PenaltyAmount, ResultsReader};
use crate::spec::Spec;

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
    #[command(flatten)]
    results: ResultFlags,
    /// A CSV file of students, with their names, other ids and groups
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// A CSV file of changes to scores and of marks for manual criteria [default: DIR/adjustments.csv]
    #[arg(long, value_name = "FILE")]
    adjustments: Option<PathBuf>,
    /// Grade only the Kth of N parts of the class, for `merge` to join
    #[arg(long, value_name = "K/N", value_parser = shard)]
    shard: Option<Shard>,
    /// Run the programs even if they could read your files or use the network
    #[arg(long)]
    allow_unconfined: bool,
    #[command(flatten)]
    run: RunFlags,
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
    /// What each day begun costs: points, or a share of the maximum such as 10%
    #[arg(long, value_name = "AMOUNT", value_parser = parse_penalty, requires = "due")]
    late_penalty: Option<PenaltyAmount>,
    /// The most that lateness can cost
    #[arg(long, value_name = "AMOUNT", value_parser = parse_penalty, requires = "late_penalty")]
    late_cap: Option<PenaltyAmount>,
    /// A CSV file of students' own due dates
    #[arg(long, value_name = "FILE", requires = "due")]
    extensions: Option<PathBuf>,
    /// A CSV file or Moodle worksheet that says when each student submitted
    #[arg(long, value_name = "FILE", requires = "due")]
    times: Option<PathBuf>,
}

fn shard(written: &str) -> Result<Shard, String> {
    let numbers = written.split_once('/').and_then(|(k, n)| k.parse().ok().zip(n.parse().ok()));
    match numbers {
        Some((number, count)) if (1..=count).contains(&number) => Ok(Shard { number, count }),
        _ => Err("give K/N with K from 1 to N, such as 2/8".to_owned()),
    }
}

pub fn run(args: Args) -> Result<Exit, Error> {
    let spec = Spec::load(&args.spec)?;
    let mut export = args.results.export(&spec.name)?;
    let (late, results) = (&args.late, ResultsReader::new(&args.results.out));
    let tables =
        [&args.results.gradebook, &args.roster, &args.adjustments, &late.extensions, &late.times];
    let mut excluded: Vec<PathBuf> = tables.into_iter().flatten().cloned().collect();
    excluded.extend(Some(results.adjustments_path()).filter(|path| path.exists()));
    excluded.push(args.results.out.clone());
    let secrets = excluded.iter().chain([&args.submissions]).cloned().collect();
    excluded.extend(spec.path.clone().into_iter().chain(spec.folder().map(Into::into)));

    let pipeline = Pipeline::new(&spec, args.run.options(secrets))?;
    check_confinement(&pipeline, args.allow_unconfined)?;
    for (message, cases) in crate::authoring::changed_inputs(&spec.cases) {
        console::warn(&format!("{message} {}", crate::text::some_of(&cases, 3)));
    }
    let request = GradingRequest {
        submissions: &args.submissions,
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
        adjustments: args.adjustments.as_deref(),
        shard: args.shard,
    };
    let plan = GradingPlan::new(request, &spec, &pipeline.ungraded("", "").staff)?;
    // A shard reads the gradebook for its ids and times. Filling it in is left to `merge`.
    export.gradebook.take_if(|_| args.shard.is_some());

    let style = ProgressStyle::with_template("Grading {wide_bar} {pos}/{len}, {eta} to go");
    let bar = ProgressBar::new(plan.jobs.len() as u64)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    bar.tick();
    let grader = ClassGrader {
        plan: &plan,
        pipeline: &pipeline,
        starter: &spec.starter,
        command: spec.path.is_none().then(|| format!("whymark check {} .", spec.name)),
        // While some submissions are being read or written, others keep the jobs busy.
        threads: 2 * args.run.jobs(),
        progress: &|| bar.inc(1),
    };
    let class = grader.grade(&args.results.out, &export);
    bar.finish_and_clear();
    print_summary(&class?, &results)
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
