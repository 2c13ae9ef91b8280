//! Trying a project's plans in turn until one compiles.

use std::collections::HashSet;
use std::sync::Arc;

use super::build::{
    Build, BuildContext, BuildResult, Builder, CompileError, Flushing, Recipe, Resources,
};
use super::plan::BuildPlan;
use super::program::{BuildErrors, Built, Program};
use super::project::Project;
use super::shell_commands::Start;
use super::toolchain::Toolchain;
use super::{builtin, counter, sanitizer, shell};
use crate::model::{Fault, Note};
use crate::text;

const MAX_ATTEMPTS: usize = 8;

/// With no plan yet.
pub fn context(
    resources: &Arc<Resources>,
    project: &Project,
    toolchain: Toolchain,
) -> BuildContext {
    BuildContext {
        resources: Arc::clone(resources),
        files: project.files.clone(),
        toolchain,
        crash_rules: builtin::definitions_for(&project.language).map(|l| &l.crash_rules).collect(),
        plan: BuildPlan::default(),
        dependencies: Arc::clone(&project.dependencies),
        suite: project.suite.clone().unwrap_or_default(),
        shell: project.shell.clone(),
        is_sanitized: project.is_sanitized,
    }
}

/// If no plan compiles, the error is that of the first.
pub fn build(
    resources: &Arc<Resources>,
    project: &Project,
    toolchain: Toolchain,
) -> Result<Built, Fault> {
    let language = builtin::named(&project.language);
    let own_recipe = project.shell.as_ref().and_then(shell::own_recipe);
    let is_compiled =
        own_recipe.is_none() && language.is_some_and(|language| language.definition().is_compiled);
    let framework = project.suite.as_ref().map(|suite| builtin::framework_named(suite.framework));
    let blank = context(resources, project, toolchain);
    project.shell.iter().try_for_each(|own| shell::require_tools(&blank, own))?;
    let mut plans: Vec<BuildPlan> = project.plans.iter().rev().cloned().collect();
    let mut first: Option<(BuildPlan, CompileError)> = None;
    for _ in 0..MAX_ATTEMPTS {
        let Some(plan) = plans.pop() else { break };
        let mut context = BuildContext { plan: plan.clone(), ..blank.clone() };
        let built_in = language.map(|language| language.builder(&plan, &project.files));
        let builder = match (&project.custom, built_in) {
            _ if let Some(framework) = framework => Builder::Server(framework.build),
            _ if let Some(recipe) = &own_recipe => Builder::Commands(recipe.clone()),
            (Some(custom), built_in) => Builder::Commands(custom.recipe(built_in)),
            (None, Some(built_in)) => built_in,
            (None, None) => break,
        };
        let builder = match (builder, &project.shell) {
            (Builder::Commands(recipe), Some(own)) => Builder::Commands(shell::adapt(recipe, own)),
            (other, _) => other,
        };
        let mut builder = match builder {
            Builder::Commands(recipe) if plan.runs_in_copy => {
                Builder::Commands(Recipe { runs_in_copy: true, ..recipe })
            }
            Builder::Commands(recipe) if project.is_sanitized => {
                Builder::Commands(sanitizer::instrument(recipe, &context))
            }
            Builder::Commands(recipe) if project.counts_work => {
                Builder::Commands(counter::instrument(recipe))
            }
            Builder::Commands(recipe)
                if project.shows_prompts && !recipe.prompt_steps.is_empty() =>
            {
                Builder::Commands(Recipe { warning_steps: recipe.prompt_steps.clone(), ..recipe })
            }
            other => other,
        };
        if let Builder::Commands(recipe) = &mut builder {
            context.toolchain.access.unix_sockets = recipe.needs_unix_sockets;
            context.toolchain.access.terminal = recipe.flushing == Flushing::AtTerminal;
            language.iter().for_each(|language| language.use_cache(&mut context, recipe));
        }
        let error = match build_reliably(&builder, &context)? {
            Ok(Build { executable, warnings }) => {
                let executable = match (&builder, &project.shell) {
                    (Builder::Commands(recipe), Some(own)) if own.start != Start::OwnBuild => {
                        shell::with_crash_tracing(executable, recipe, project, own)
                    }
                    _ => executable,
                };
                let note = first.and_then(|(wanted, error)| fallback_note(&wanted, &plan, &error));
                let notes = note.into_iter().collect();
                return Ok(Built::Ready(Program {
                    executable,
                    context,
                    interactor: Default::default(),
                    notes,
                    warnings,
                }));
            }
            Err(error) => error,
        };
        plans.retain(|other| !error.exceeded_limit && !other.requires_any(&error.files));
        // A draft that was included by a guess must not spoil the build, so try without it.
        let mut smaller = plan.clone();
        smaller.sources.retain(|path| !error.files.contains(path));
        if is_compiled && smaller != plan && !plan.requires_any(&error.files) {
            plans.retain(|other| *other != smaller);
            plans.push(smaller);
        }
        first.get_or_insert((plan, error));
    }
    let (plan, mut error) = first.unwrap_or_default();
    if let Some(own) = &project.shell {
        shell::as_submitted(error.location.as_mut(), own, &plan);
    }
    let others = error.others.drain(..).map(CompileError::finding).collect();
    Ok(Built::Failed(BuildErrors { first: error.finding(), others }))
}

/// A compiler, or a child of it, can be killed from outside. So a fault gets a second attempt, and
/// an error that names no line is believed only if it happens twice.
fn build_reliably(builder: &Builder, context: &BuildContext) -> BuildResult<Build> {
    let attempt = || builder.clone().build(context);
    match attempt() {
        Err(_) => attempt(),
        Ok(Err(first)) if first.location.is_none() && !first.exceeded_limit => attempt(),
        result => result,
    }
}

fn fallback_note(wanted: &BuildPlan, used: &BuildPlan, error: &CompileError) -> Option<Note> {
    let why = error.summary();
    let kept: HashSet<&String> = used.sources.iter().collect();
    let left_out = text::list(wanted.sources.iter().filter(|path| !kept.contains(path)), "and");
    let message =
        format!("The program was built without {left_out}, which did not compile ({why}).");
    (!left_out.is_empty()).then(|| Note::new("built-without", message))
}
