//! Building a project: trying its plans in turn, and saying why none worked.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use super::crash::{self, Scrubber};
use super::pool::Toolchain;
use super::program::Product;
use super::project::Plan;
use super::recipe::{self, OUTPUT, Recipe};
use super::{BuildPool, Built, Program, Project, builtin, java, process};
use crate::model::{Bytes, Cause, Evidence, Fault, Files, Finding, Limits, Location, Note};
use crate::sandbox::{Budget, Collect, End, Launch, Outcome, Place, Sandbox, Stage, lock};
use crate::text;

const LIMITS: Limits = Limits {
    time: Duration::from_secs(30),
    memory: 2 << 30,
    output: 4 << 20,
    processes: 512,
    disk: 256 << 20,
};
const MAX_ATTEMPTS: usize = 8;
const OPENED_AHEAD: usize = 2;
const MAX_READ_LINES: usize = 1000;
const MAX_LOG_LINES: usize = 24;

pub fn budget() -> Budget {
    Budget { idle: Duration::from_secs(10), reports: 64 << 20, ..Budget::of(&LIMITS) }
}

/// Why a compiler turned the sources down.
#[derive(Default)]
pub struct Rejection {
    pub headline: String,
    pub location: Option<Location>,
    pub log: String,
    /// The files that have errors.
    pub blamed: BTreeSet<String>,
    /// The build was stopped, so another try would cost as much again.
    pub passed_limit: bool,
}

impl Rejection {
    pub fn limit(cause: Cause) -> Rejection {
        let headline = format!("the compiler {}", crash::passed(cause, &LIMITS));
        Rejection { headline, passed_limit: true, ..Rejection::default() }
    }

    fn read(log: String, files: &Files) -> Rejection {
        let is_error = |line: &&str| {
            let line = line.to_lowercase();
            ["error", "undefined reference", "multiple definition"].iter().any(|w| line.contains(w))
        };
        let errors = || log.lines().filter(is_error);
        let located = || errors().filter_map(|line| crash::location_in(line, files));
        let location = located().next().or_else(|| crash::location_in(&log, files));
        let blamed = located().chain(location.clone()).map(|place| place.file).collect();
        // A quoted line of source may hold the word too, but not in a compiler's form.
        let first = errors()
            .find(|line| line.contains("rror:") || line.contains("error[") || line.contains("): "));
        let first = first.or(errors().next()).or(log.lines().find(|line| !line.trim().is_empty()));
        let first = first.unwrap_or("the compiler failed and did not say why");
        let headline =
            first.split_once("error: ").or(first.split_once("): ")).map_or(first, |split| split.1);
        let headline = text::excerpt(headline.trim(), 200);
        Rejection { headline, location, log, blamed, passed_limit: false }
    }

    fn finding(self) -> Finding {
        let message = format!("The program does not compile: {}", self.headline);
        let mut finding = Finding { location: self.location, ..Finding::new(message) };
        let lines: Vec<&str> = self.log.trim_end().lines().collect();
        if lines.len() > MAX_LOG_LINES {
            let cut = text::count(lines.len() - MAX_LOG_LINES, "more line");
            let start = format!("{}\n[... {cut} ...]", lines[..MAX_LOG_LINES].join("\n"));
            finding.evidence.push(Evidence::log("Compiler output", &start));
            finding.detail.push(Evidence::log("All compiler output", &self.log));
        } else if !lines.is_empty() {
            finding.evidence.push(Evidence::log("Compiler output", &lines.join("\n")));
        }
        finding
    }

    fn summary(&self) -> String {
        let place = self.location.as_ref().map(|place| format!("{place}: ")).unwrap_or_default();
        format!("{place}{}", self.headline)
    }
}

pub fn build(
    pool: &Arc<BuildPool>,
    project: &Project,
    toolchain: Toolchain,
) -> Result<Built, Fault> {
    let built = try_plans(pool, project, toolchain)?;
    // A broken toolchain rejects everything, and that must not become the student's zero.
    if let (Built::Failed(_), Some(language)) = (&built, builtin::named(&project.language))
        && project.custom.as_ref().is_none_or(|custom| custom.build.is_none())
    {
        let prove = || pool.build_sample(language).map(drop);
        lock(&pool.proven).entry(language.name).or_insert_with(prove).clone()?;
    }
    Ok(built)
}

pub fn try_plans(
    pool: &Arc<BuildPool>,
    project: &Project,
    toolchain: Toolchain,
) -> Result<Built, Fault> {
    let mut plans: Vec<Plan> = project.plans.iter().rev().cloned().collect();
    let mut first: Option<(Plan, Rejection)> = None;
    for _ in 0..MAX_ATTEMPTS {
        let Some(plan) = plans.pop() else { break };
        let site = Site::new(pool, project, &toolchain, &plan);
        let rejection = match site.attempt()? {
            Ok(product) => {
                let notes =
                    first.map(|(wanted, rejection)| fallback_note(&wanted, &plan, &rejection));
                return Ok(Built::Ready(Program::new(site, product, notes.into_iter().collect())));
            }
            Err(rejection) => rejection,
        };
        plans.retain(|other| !rejection.passed_limit && !other.rests_on(&rejection.blamed));
        // A draft that was only taken along by a guess must not spoil the build.
        let mut smaller = plan.clone();
        smaller.sources.retain(|path| !rejection.blamed.contains(path));
        if project.can_leave_files_out() && smaller != plan && !plan.rests_on(&rejection.blamed) {
            plans.retain(|other| *other != smaller);
            plans.push(smaller);
        }
        first.get_or_insert((plan, rejection));
    }
    Ok(Built::Failed(first.map(|(_, rejection)| rejection).unwrap_or_default().finding()))
}

fn fallback_note(wanted: &Plan, used: &Plan, rejection: &Rejection) -> Note {
    let why = rejection.summary();
    if wanted.entry != used.entry {
        let (wanted, used) = (&wanted.entry, &used.entry);
        return Note::for_review(format!(
            "{wanted} does not compile ({why}), so {used} was graded instead."
        ));
    }
    let left_out =
        text::list(wanted.sources.iter().filter(|path| !used.sources.contains(path)), "and");
    Note::new(format!("The program was built without {left_out}, which did not compile ({why})."))
}

/// One plan, and all that is needed to build and run it.
pub struct Site {
    pub pool: Arc<BuildPool>,
    pub files: Files,
    pub toolchain: Toolchain,
    pub plan: Plan,
    /// `None` when Java's compile server and driver are used.
    pub recipe: Option<Recipe>,
}

impl Site {
    fn new(pool: &Arc<BuildPool>, project: &Project, toolchain: &Toolchain, plan: &Plan) -> Site {
        let built_in = builtin::named(&project.language).and_then(|language| language.recipe);
        let mut recipe = built_in.map(|recipe| recipe(plan, &project.files));
        if let Some(custom) = &project.custom {
            let unknown = || Recipe { overhead: java::OVERHEAD, ..Recipe::default() };
            recipe = Some(custom.amend(recipe.unwrap_or_else(unknown)));
        }
        let (files, toolchain, plan) = (project.files.clone(), toolchain.clone(), plan.clone());
        Site { pool: Arc::clone(pool), files, toolchain, plan, recipe }
    }

    fn attempt(&self) -> Result<Result<Product, Rejection>, Fault> {
        let Some(recipe) = &self.recipe else {
            return Ok(java::compile(self)?.map(Product::Classes));
        };
        let _slot = self.pool.slots.take();
        let (built, ready) = thread::scope(|scope| {
            let opening = scope.spawn(|| self.open_ahead());
            (self.follow(recipe, &recipe.steps), opening.join().unwrap_or_default())
        });
        let install = |(files, _)| process::Installed::new(files, recipe.clone(), ready);
        Ok(built?.map(install).map(Product::Files))
    }

    /// Sandboxes for the first cases, if a core is free to set them up during the build.
    fn open_ahead(&self) -> Vec<Sandbox> {
        let Some(_slot) = self.pool.slots.try_take() else { return Vec::new() };
        (0..OPENED_AHEAD).map_while(|_| self.open().ok()).collect()
    }

    /// The program with debugging information, and the folder that it was built in.
    pub fn build_for_debugging(&self) -> Option<(Bytes, String)> {
        let recipe = self.recipe.as_ref().filter(|recipe| !recipe.debug_steps.is_empty())?;
        let (mut files, folder) = self.follow(recipe, &recipe.debug_steps).ok()?.ok()?;
        Some((files.remove(OUTPUT)?, folder))
    }

    pub fn open(&self) -> Result<Sandbox, Fault> {
        self.pool.confinement.open(&self.toolchain.access)
    }

    /// A recipe's command, ready to start.
    pub fn launch(&self, command: &[String], sandbox: &Sandbox, memory: u64) -> Launch {
        let tools = &self.toolchain.tools;
        let (program, mebibytes) =
            (sandbox.path(Place::Program, ""), (memory >> 20).max(4).to_string());
        let tool = command.first().and_then(|name| tools.get(name));
        let mut command = recipe::expand(
            command,
            &self.plan,
            &[("program", &program), ("mebibytes", &mebibytes)],
        );
        match (command.first_mut(), tool) {
            (Some(first), Some(tool)) => *first = tool.program.to_string_lossy().into_owned(),
            (Some(first), None) if first == OUTPUT => *first = sandbox.path(Place::Work, OUTPUT),
            _ => {}
        }
        let path = tools.values().map(|tool| tool.folder()).collect();
        let environment = self.recipe.as_ref().map(|r| r.environment.clone()).unwrap_or_default();
        Launch { command, path, environment, ..Launch::default() }
    }

    fn follow(
        &self,
        recipe: &Recipe,
        steps: &[Vec<String>],
    ) -> Result<Result<(Files, String), Rejection>, Fault> {
        let mut files = self.files.clone();
        files.extend(recipe.files.clone());
        let mut folder = String::new();
        if !steps.is_empty() {
            let mut sandbox = self.open()?;
            folder = sandbox.path(Place::Work, "");
            sandbox.stage(&Stage { files: std::mem::take(&mut files), ..Stage::default() });
            for (number, step) in (1..).zip(steps) {
                let collect = match (number == steps.len(), recipe.keeps_everything) {
                    (false, _) => Collect::Nothing,
                    (true, true) => Collect::Everything,
                    (true, false) => Collect::Named(vec![OUTPUT.to_owned()]),
                };
                let launch = Launch { builds: true, ..self.launch(step, &sandbox, LIMITS.memory) };
                let outcome = sandbox.run(launch, &budget(), collect)?;
                if outcome.end != End::Exited(0) {
                    return self.reject(&outcome, &sandbox).map(Err);
                }
                files = outcome.files;
            }
        }
        let run = recipe::expand(&recipe.run, &self.plan, &[("program", "./")]);
        match run.first().and_then(|first| first.strip_prefix("./")) {
            Some(name) if !files.contains_key(name) => {
                let headline = format!("the build did not make {name}");
                Ok(Err(Rejection { headline, ..Rejection::default() }))
            }
            _ => Ok(Ok((files, folder))),
        }
    }

    fn reject(&self, outcome: &Outcome, sandbox: &Sandbox) -> Result<Rejection, Fault> {
        let said = text::output(&[&outcome.stderr[..], &outcome.stdout[..]].concat());
        // Node adds its own frames and version to a syntax error.
        let is_noise =
            |line: &&str| line.contains("node:internal") || line.starts_with("Node.js v");
        let log: Vec<&str> =
            said.lines().filter(|line| !is_noise(line)).take(MAX_READ_LINES).collect();
        let log = Scrubber::new(sandbox).text(&log.join("\n"));
        let rejection = match &outcome.end {
            End::Limit(cause) if *cause != Cause::Output => {
                Rejection { log, ..Rejection::limit(*cause) }
            }
            End::Signalled(name) if name == "SIGKILL" => return Err(crash::killed_from_outside()),
            _ => Rejection::read(log, &self.files),
        };
        if rejection.location.is_none()
            && !rejection.passed_limit
            && said.contains("No space left on device")
        {
            return Err(Fault(
                "the disk filled up during a build; free some space and grade again".into(),
            ));
        }
        Ok(rejection)
    }
}
