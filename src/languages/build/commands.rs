//! Running a recipe's build commands in a sandbox.

use super::context::{BuildContext, BuildResult};
use super::error::{CompileError, build_budget, compiler_killed};
use super::recipe::{self, OUTPUT, Recipe};
use crate::languages::crash::{self, Scrubber, ToolLog};
use crate::model::{Cause, Fault, Files};
use crate::sandbox::{Collect, End, Launch, Outcome, Place, Sandbox, Stage, tool_text};

const MAX_LOG_LINES: usize = 1000;

pub struct BuildOutput {
    pub files: Files,
    /// The folder that the compiler ran in, which debugging information refers to.
    pub folder: String,
    /// What the steps wrote to standard error.
    pub log: String,
}

pub fn run_steps(
    context: &BuildContext,
    recipe: &Recipe,
    steps: &[Vec<String>],
) -> BuildResult<BuildOutput> {
    let mut files = context.files.clone();
    files.extend(recipe.files.clone());
    let (mut sandbox, mut budget) = (context.open_sandbox()?, build_budget());
    context.open_ahead(recipe.next_sandboxes);
    budget.cpu = recipe.step_time.unwrap_or(budget.cpu);
    sandbox.stage(&Stage { files: files.clone(), ..Stage::default() });
    let mut log = String::new();
    for (number, step) in (1..).zip(steps) {
        let collect = match (number == steps.len(), recipe.keeps_all_files) {
            (false, _) => Collect::Nothing,
            (true, true) => Collect::Everything,
            (true, false) => Collect::Named(vec![OUTPUT.to_owned()]),
        };
        let mut launch = Launch { builds: true, ..context.launch(step, &sandbox, &[]) };
        launch.environment.extend(recipe.environment.clone());
        let outcome = sandbox.run(launch, &budget, collect)?;
        if outcome.end != End::Exited(0) {
            return compile_error(context, recipe, &outcome, &sandbox).map(Err);
        }
        log += &Scrubber::new(&sandbox).text(&tool_text(&outcome.stderr));
        files = outcome.files;
    }
    let run = recipe::expand(&recipe.run, &context.plan, &[("program", "./")]);
    Ok(match run.first().and_then(|first| first.strip_prefix("./")) {
        Some(name) if !files.contains_key(name) => {
            let headline = format!("the build did not make {name}");
            Err(CompileError::new(headline))
        }
        _ => Ok(BuildOutput { files, folder: sandbox.path(Place::Work, ""), log }),
    })
}

fn compile_error(
    context: &BuildContext,
    recipe: &Recipe,
    outcome: &Outcome,
    sandbox: &Sandbox,
) -> Result<CompileError, Fault> {
    let output = tool_text(&[&outcome.stderr[..], &outcome.stdout[..]].concat());
    let is_shown = |line: &&str| !recipe.log_noise.iter().any(|noise| line.contains(noise));
    let log: Vec<&str> = output.lines().filter(is_shown).take(MAX_LOG_LINES).collect();
    let log = Scrubber::new(sandbox).text(&log.join("\n"));
    let error = match &outcome.end {
        End::Limit(cause) if *cause != Cause::Output => {
            return Ok(CompileError { log, ..CompileError::limit(*cause)? });
        }
        End::Signalled(name) if name == "SIGKILL" => return Err(compiler_killed()),
        _ => CompileError::parse(log, &context.files),
    };
    // A string of the program's can become a symbol's name, which the linker then prints.
    let own_lines = ToolLog::read(&output);
    let says = |words| {
        error.location.is_none()
            && own_lines.lines().any(|line| line.text.contains(words))
            && !crash::quotes(&context.plan, &context.files, words)
    };
    // How gcc, its linker, rustc and clang report a child that a signal ended.
    let reports =
        ["signal terminated program", "terminated with signal", "(signal: ", "due to signal"];
    let signals =
        ["Killed", "Terminated", "Interrupt", "Hangup", "SIGKILL", "SIGTERM", "SIGINT", "SIGHUP"];
    if reports.into_iter().any(says) && signals.into_iter().any(|signal| output.contains(signal)) {
        return Err(compiler_killed());
    }
    if says("No space left on device") {
        let advice = "the disk filled up during a build; free some space and grade again";
        return Err(Fault(advice.into()));
    }
    Ok(error)
}
