//! `whymark setup`: install what an assignment depends on.

use std::path::Path;

use super::{Exit, console};
use crate::languages::{self, Dependencies};
use crate::model::{Error, Fault};
use crate::runner::cache_folder;
use crate::text;

const JUNIT_ADVICE: &str =
    " For JUnit, set WHYMARK_JUNIT to a folder with the jar junit-platform-console-standalone.";

#[derive(clap::Args)]
#[command(after_help = "Example:\n  whymark setup ./my-assignment")]
pub struct Args {
    /// A bundled assignment, a spec file, or a folder with a whymark.toml
    #[arg(default_value = ".")]
    spec: String,
}

pub fn run(args: Args) -> Result<Exit, Error> {
    let spec = console::load_spec(&args.spec)?;
    let dependencies = &spec.build.dependencies;
    let mut lines = Vec::from_iter(
        [pip(dependencies)?, npm(dependencies)?, maven(dependencies)?].into_iter().flatten(),
    );
    // Tests that could not be listed before are listed now, so that their errors show here. Jars
    // that were fetched may also stand in for the system's.
    let is_stale = spec.suites.fault.is_some() || dependencies.maven.is_some();
    let again = is_stale.then(|| console::load_spec(&args.spec)).transpose();
    lines.extend(apt(&again
        .as_ref()
        .ok()
        .and_then(Option::as_ref)
        .unwrap_or(&spec)
        .build
        .dependencies));
    let nothing = format!("{} needs no packages.", spec.name);
    console::print(&text::visible(&format!(
        "{}\n",
        if lines.is_empty() { nothing } else { lines.join("\n") }
    )))?;
    again?;
    Ok(Exit::Success)
}

fn pip(dependencies: &Dependencies) -> Result<Option<String>, Fault> {
    if dependencies.all_pip().is_empty() {
        return Ok(None);
    }
    let (cache, names) = (cache()?, text::list(dependencies.all_pip(), "and"));
    let _spinner = console::spinner("Installing");
    Ok(Some(match dependencies.install_pip(&languages::find_python(Some(cache))?, cache)? {
        true => format!("Installed {names} in {}.", cache.display()),
        false => format!("Python has {names} already."),
    }))
}

fn npm(dependencies: &Dependencies) -> Result<Option<String>, Fault> {
    let Some(project) = &dependencies.npm else { return Ok(None) };
    install(&text::some_of(&project.names(), 3), |cache| project.install(cache)).map(Some)
}

fn maven(dependencies: &Dependencies) -> Result<Option<String>, Fault> {
    let Some(project) = &dependencies.maven else { return Ok(None) };
    install("the libraries from Maven", |cache| project.install(cache)).map(Some)
}

/// `fill` says whether there was anything to do.
fn install(names: &str, fill: impl FnOnce(&Path) -> Result<bool, Fault>) -> Result<String, Fault> {
    let (cache, _spinner) = (cache()?, console::spinner("Installing"));
    Ok(match fill(cache)? {
        true => format!("Installed {names} in {}.", cache.display()),
        false => format!("The cache has {names} already."),
    })
}

fn cache() -> Result<&'static Path, Fault> {
    cache_folder().ok_or(Fault("there is no cache folder to install in; set WHYMARK_CACHE".into()))
}

fn apt(dependencies: &Dependencies) -> Option<String> {
    let all = Some(dependencies.all_apt()).filter(|all| !all.is_empty())?;
    let names = text::list(&all, "and");
    Some(match languages::missing_apt(&all).as_deref() {
        Some([]) => format!("The system has {names} already."),
        Some(missing) => format!("Still to do: {}", languages::apt_command(missing)),
        None => format!(
            "Still to do, unless it is done: install what Debian and Ubuntu call {names}.{}",
            if names.contains("junit") { JUNIT_ADVICE } else { "" }
        ),
    })
}
