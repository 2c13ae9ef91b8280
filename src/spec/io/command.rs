//! The keys that hold shell commands: a case's `run`, and `[submission] build` with `[io] program`.

use super::setup::validate_name;
use super::tables::CaseTable;
use crate::languages::{self, ShellCommands, Start};
use crate::model::{AuthorError, Case, CaseKind, Mode};
use crate::spec::document::Document;
use crate::spec::source::SpecSource;

/// A command is passed as one argument, and Windows allows a command line of 32,767 characters.
const MAX_COMMAND_BYTES: usize = 30_000;

/// `None` for a case that has no command.
pub fn read(table: &CaseTable, mode: Mode) -> Result<Option<String>, AuthorError> {
    let Some(line) = &table.run else { return Ok(None) };
    if table.call.is_some() || table.args.is_some() || mode == Mode::Checker {
        return Err(AuthorError::new("a command takes no `call`, `args` or checker")
            .help("remove it; arguments go in the command"));
    }
    validate(line)?;
    Ok(Some(line.trim().to_owned()))
}

fn validate(line: &str) -> Result<(), AuthorError> {
    if line.trim().is_empty() || line.contains('\0') || line.len() > MAX_COMMAND_BYTES {
        return Err(AuthorError::new(format!(
            "a command has from 1 to {MAX_COMMAND_BYTES} bytes, and no NUL character"
        ))
        .help("write one such as \"make test\", or put a long one in a script in `overlay`"));
    }
    Ok(())
}

pub fn shell_commands(
    document: &Document,
    cases: &[Case],
    source: &SpecSource,
) -> Result<ShellCommands, AuthorError> {
    let build = document.submission.as_ref().and_then(|table| table.build.as_deref());
    let program = document.io.as_ref().and_then(|table| table.program.as_deref());
    build.map(validate).transpose().map_err(|error| source.point(error, "submission.build"))?;
    let commands = ShellCommands::new(build, program, cases.iter().filter_map(Case::command));
    if program.is_some() {
        validate_name(commands.program_path())
            .map_err(|error| source.point(error, "io.program"))?;
    }
    if build.is_some() && program.is_none() && cases.iter().any(|c| c.kind == CaseKind::Input) {
        let help = "name the file that it makes with `program` in `[io]`, such as \"./main\"";
        return Err(source.error("submission.build", "cases do not know what to start", help));
    }
    let makes_executable =
        |name: &String| languages::named(name).is_some_and(languages::makes_executable);
    if commands.command_start() == Start::CommandOnOwnBuild
        && cases.iter().any(|case| case.command().is_some())
        && (document.languages.is_empty() || !document.languages.iter().all(makes_executable))
    {
        let message = "without `build`, commands find this program only in C, C++ and Rust";
        let help = "allow only those in `languages`, or make it with `build` in `[submission]`";
        return Err(source.error("io.program", message, help));
    }
    Ok(commands)
}
