//! The recipes that run a spec's shell commands.

use crate::languages::build::{
    self, BuildContext, BuildResult, Builder, OUTPUT, Overhead, Recipe, build_budget, command,
};
use crate::languages::language::Language;
use crate::languages::plan::BuildPlan;
use crate::languages::shell_commands::{ShellBuild, ShellCommands, Start};
use crate::model::{Fault, Files};
use crate::sandbox::{Collect, Stage};
use crate::text;

/// A file, so that nothing in the command is taken for a placeholder.
const BUILD_SCRIPT: &str = ".whymark/build.sh";
const ENVIRONMENT: [(&str, &str); 2] = [
    // Otherwise a submitted file that is named like a target would pass for it.
    ("MAKEFLAGS", "-B"),
    // The leak checker of a course's `-fsanitize` needs ptrace, which the sandbox refuses.
    ("LSAN_OPTIONS", "detect_leaks=0"),
];
const FIRST_MISSING: &str =
    r#"for tool; do command -v "$tool" >/dev/null || exec echo "$tool"; done"#;

/// The arguments of the task that runs this line. Some shells would become its last program, and
/// so end by a signal where others give a code.
pub fn command_arguments(line: &str) -> Vec<String> {
    vec![format!("{line}\nexit $?")]
}

/// Whether the language's own build is one file that the system can start.
pub fn makes_executable(language: &dyn Language) -> bool {
    let builder = language.builder(&BuildPlan::default(), &Files::new());
    matches!(builder, Builder::Commands(recipe) if !recipe.keeps_all_files)
}

/// The recipe of a project that no language's own build takes part in.
pub fn own_recipe(shell: &ShellBuild) -> Option<Recipe> {
    let recipe = build_recipe(&shell.commands);
    match shell.start {
        Start::Command => Some(with_commands(recipe)),
        Start::Program => Some(Recipe {
            run: vec![format!("./{}", shell.commands.program_path())],
            name: shell.commands.program.clone(),
            ..recipe
        }),
        Start::CommandOnOwnBuild | Start::OwnBuild | Start::Tests => None,
    }
}

/// A language's own recipe, whose program gets the spec's name.
pub fn adapt(mut recipe: Recipe, shell: &ShellBuild) -> Recipe {
    recipe.fallback = recipe.fallback.map(|other| Box::new(adapt(*other, shell)));
    match shell.start {
        Start::OwnBuild if !recipe.keeps_all_files => {
            Recipe { name: shell.commands.program.clone(), ..recipe }
        }
        Start::CommandOnOwnBuild => {
            let script = r#"mkdir -p "$(dirname "./$1")" && mv -f "$0" "./$1""#;
            let rename = ["sh", "-c", script, OUTPUT, shell.commands.program_path()];
            for steps in [&mut recipe.steps, &mut recipe.warning_steps, &mut recipe.prompt_steps] {
                steps.extend((!steps.is_empty()).then(|| rename.map(String::from).to_vec()));
            }
            with_commands(Recipe { debug_steps: Vec::new(), ..recipe })
        }
        _ => recipe,
    }
}

/// The folder as `build` leaves it.
pub fn built_folder(context: &BuildContext, folder: Files) -> BuildResult<Files> {
    let Some(shell) = context.shell.as_ref().filter(|shell| shell.commands.build.is_some()) else {
        return Ok(Ok(folder));
    };
    let recipe = build_recipe(&shell.commands);
    let context = BuildContext { files: folder, ..context.clone() };
    let _slot = context.resources.slots.acquire();
    Ok(match build::run_steps(&context, &recipe, &recipe.steps)? {
        Ok(mut built) => {
            built.files.remove(BUILD_SCRIPT);
            Ok(built.files)
        }
        Err(mut error) => {
            // The command would only fail again without them.
            error.files.clear();
            Err(error.under_submitted_names(&context.plan))
        }
    })
}

/// A tool that this machine lacks must not become the student's zero.
pub fn require_tools(context: &BuildContext, shell: &ShellBuild) -> Result<(), Fault> {
    let tools = shell.commands.tools.iter();
    let unknown = Vec::from_iter(tools.filter(|tool| !context.toolchain.tools.contains_key(*tool)));
    if unknown.is_empty() || !shell.needs_shell() {
        return Ok(());
    }
    // Only the shell knows which words are its own, such as `cd` and `for`.
    let mut sandbox = context.open_sandbox()?;
    sandbox.stage(&Stage::default());
    let mut launch = context.launch(&command("sh -c"), &sandbox, &[]);
    launch.command.extend([FIRST_MISSING, "sh"].map(String::from));
    launch.command.extend(unknown.into_iter().cloned());
    let outcome = sandbox.run(launch, &build_budget(), Collect::Nothing)?;
    match text::output(&outcome.stdout).trim() {
        "" => Ok(()),
        tool => Err(Fault(format!(
            "`{tool}`, which one of the spec's commands begins with, was not found on PATH; install it"
        ))),
    }
}

fn build_recipe(commands: &ShellCommands) -> Recipe {
    let script = commands.build.iter().map(|line| (BUILD_SCRIPT.to_owned(), line.as_str().into()));
    Recipe {
        files: script.collect(),
        steps: commands.build.iter().map(|_| command(&format!("sh {BUILD_SCRIPT}"))).collect(),
        environment: ENVIRONMENT.map(|(name, value)| (name.into(), value.into())).into(),
        keeps_all_files: true,
        runs_in_copy: true,
        overhead: Overhead::VIRTUAL_MACHINE,
        ..Recipe::default()
    }
}

fn with_commands(mut recipe: Recipe) -> Recipe {
    recipe.environment.extend(ENVIRONMENT.map(|(name, value)| (name.into(), value.into())));
    Recipe {
        run: command("sh -c"),
        run_may_build: true,
        keeps_all_files: true,
        runs_in_copy: true,
        overhead: Overhead::VIRTUAL_MACHINE,
        ..recipe
    }
}
