//! `whymark setup`: install what an assignment depends on.

use super::{Exit, console};
use crate::languages::{self, Dependencies};
use crate::model::{Error, Fault};
use crate::runner::cache_folder;
use crate::spec::Spec;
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
    let spec = Spec::load(&args.spec)?;
    let lines = [pip(&spec.build.dependencies)?, apt(&spec.build.dependencies)];
    let lines: Vec<String> = lines.into_iter().flatten().collect();
    let nothing = format!("{} needs no packages.", spec.name);
    console::print(&text::visible(&format!(
        "{}\n",
        if lines.is_empty() { nothing } else { lines.join("\n") }
    )))?;
    // Tests that could not be listed before are listed now, so that their errors show here.
    if spec.suites.fault.is_some() {
        Spec::load(&args.spec)?;
    }
    Ok(Exit::Success)
}

fn pip(dependencies: &Dependencies) -> Result<Option<String>, Fault> {
    if dependencies.all_pip().is_empty() {
        return Ok(None);
    }
    let no_cache = || Fault("there is no cache folder to install in; set WHYMARK_CACHE".into());
    let (cache, names) =
        (cache_folder().ok_or_else(no_cache)?, text::list(dependencies.all_pip(), "and"));
    let _spinner = console::spinner("Installing");
    Ok(Some(match dependencies.install_pip(&languages::find_python(Some(cache))?, cache)? {
        true => format!("Installed {names} in {}.", cache.display()),
        false => format!("Python has {names} already."),
    }))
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
