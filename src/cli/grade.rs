//! `whymark grade`: a whole class, from the download to the gradebook.

use std::path::PathBuf;

use indicatif::{ProgressBar, ProgressStyle};

use super::results::{FORMATS, ResultFlags, sum_up};
use super::{Exit, RunFlags, console};
use crate::class::{
    ADJUSTMENTS, Amount, Due, Grace, Gradebook, LatePolicy, Plan, Request, Results, Run,
};
use crate::model::{Error, Fault, Shard};
use crate::pipeline::Pipeline;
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
    due: Option<Due>,
    /// How long after the due date is still on time, such as 15m
    #[arg(long, value_name = "LENGTH", requires = "due")]
    grace: Option<Grace>,
    /// What each day begun costs: points, or a share of the maximum such as 10%
    #[arg(long, value_name = "AMOUNT", requires = "due")]
    late_penalty: Option<Amount>,
    /// The most that lateness can cost
    #[arg(long, value_name = "AMOUNT", requires = "late_penalty")]
    late_cap: Option<Amount>,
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
    let mut request = args.request(export.gradebook.as_ref());
    let secrets = request.not_submissions.iter().chain([&args.submissions]).cloned().collect();
    request
        .not_submissions
        .extend(spec.path.clone().into_iter().chain(spec.folder().map(Into::into)));

    let grader = Pipeline::new(&spec, args.run.options(secrets))?;
    check_confinement(&grader, args.allow_unconfined)?;
    let plan = Plan::new(request, &spec, &grader.ungraded("", "").staff)?;
    // A shard reads the gradebook for its ids and times. Filling it in is left to `merge`.
    export.gradebook.take_if(|_| args.shard.is_some());

    let results = Results::open(&args.results.out, &plan.setting, FORMATS)?;

    let style = ProgressStyle::with_template("Grading {wide_bar} {pos}/{len}, {eta} to go");
    let bar = ProgressBar::new(plan.works.len() as u64)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    bar.tick();
    // While some submissions are being read or written up, others keep the jobs busy.
    let threads = 2 * args.run.jobs();
    let progress = || bar.inc(1);
    let command = spec.path.is_none().then(|| format!("whymark check {} .", spec.name));
    let run = Run {
        plan: &plan,
        grader: &grader,
        starter: &spec.starter,
        command,
        threads,
        progress: &progress,
    };
    let class = run.grade(results, &export);
    bar.finish_and_clear();
    sum_up(&class?, &args.results.out)
}

impl Args {
    fn request<'a>(&self, gradebook: Option<&'a Gradebook>) -> Request<'a> {
        let gradebook_has_times = gradebook.is_some_and(Gradebook::has_times);
        let (late, results) = (&self.late, &self.results);
        let usual = Some(results.out.join(ADJUSTMENTS)).filter(|path| path.exists());
        let adjustments = self.adjustments.clone().or(usual);
        let tables =
            [&results.gradebook, &self.roster, &adjustments, &late.extensions, &late.times];
        Request {
            submissions: self.submissions.clone(),
            not_submissions: tables.into_iter().flatten().chain([&results.out]).cloned().collect(),
            roster: self.roster.clone(),
            gradebook,
            late: late.due.clone().map(|due| LatePolicy {
                due,
                grace: late.grace.unwrap_or_default(),
                penalty: late.late_penalty,
                cap: late.late_cap,
            }),
            times: late.times.clone().or(results.gradebook.clone().filter(|_| gradebook_has_times)),
            extensions: late.extensions.clone(),
            adjustments,
            shard: self.shard,
        }
    }
}

fn check_confinement(grader: &Pipeline, is_allowed: bool) -> Result<(), Fault> {
    match grader.weakness() {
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
