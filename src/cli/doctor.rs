//! `whymark doctor`: the toolchains and the confinement found on this machine.

use anstyle::AnsiColor;

use super::{Exit, console};
use crate::model::Error;
use crate::runner::{Options, Runner, test_memory_check};
use crate::sandbox::Layer;
use crate::{parallel, pipeline, text};

/// Few people need every language, so one that is missing does not change the exit code.
pub fn run() -> Result<Exit, Error> {
    let jobs = parallel::cores();
    let cache = pipeline::cache_folder().map(std::path::Path::to_owned);
    let runner = Runner::new(Options { jobs, ..Options::default() });
    let pool = runner.pool()?;
    // An image whose build runs this command then has a warm cache.
    pool.expect_many_builds();
    let mut page = format!("whymark {}\n\nLanguages\n", env!("CARGO_PKG_VERSION"));
    let spinner = console::spinner("Building and running a small program in each language");
    for (title, found) in pool.test_toolchains() {
        page += &match found {
            Ok(found) => {
                let is_private = found.layers != pool.layers();
                let remark =
                    if is_private { " (closed to other users, so no spare-uid)" } else { "" };
                row(true, &found.label, &format!("{}{remark}", found.program.display()))
            }
            Err(fault) => row(false, title, &fault.0),
        };
    }
    page += "\nMemory check\n";
    page += &match test_memory_check(&runner).map_err(Error::from) {
        Ok(()) => row(true, "sanitizers", "find leaks and memory errors in C and C++"),
        Err(error) => row(false, "sanitizers", &error.to_string()),
    };
    spinner.finish_and_clear();

    page += "\nConfinement\n";
    page += &row(true, "limits", "stop a program that uses too much, and all that it started");
    for layer in Layer::ALL {
        page += &match pool.confinement().why_missing(layer) {
            None => row(true, layer.name(), layer.purpose()),
            Some(reason) => row(false, layer.name(), reason),
        };
    }
    page += &match pool.weakness() {
        None => "\nGraded programs cannot reach your files or the network.\n".to_owned(),
        Some(weakness) => format!(
            "\n{weakness}\nThat is fine for checking your own work. To grade other people's, use \
             Linux 5.13 or later (WSL2 will do), or give `grade` --allow-unconfined.\n"
        ),
    };
    let cache = cache.map_or("none; set WHYMARK_CACHE".into(), |path| path.display().to_string());
    console::print(&format!("{page}\nCache: {}\n", text::visible(&cache)))?;
    Ok(Exit::Success)
}

fn row(works: bool, name: &str, remark: &str) -> String {
    let (word, colour) = if works { ("ok", AnsiColor::Green) } else { ("no", AnsiColor::Yellow) };
    let style = colour.on_default().bold();
    format!("  {style}{word}{style:#}  {name:<21} {}\n", text::visible(remark))
}
