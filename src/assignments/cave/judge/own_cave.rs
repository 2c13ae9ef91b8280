//! The cave file that the student hands in.

use crate::assignments::cave::calls::OWN_CAVE;
use crate::assignments::cave::fixture::Fixture;
use crate::assignments::cave::options::Options;
use crate::graders::CheckResult;
use crate::model::{AuthorError, Files, Finding, Location};
use crate::{syntax, text};

const MAX_BYTES: usize = 1 << 20;

/// The submitted files that seem meant as caves: mostly the letters of one.
pub fn cave_files(files: &Files) -> impl Iterator<Item = (&String, &[u8])> {
    let looks_like_cave = |(name, saved): &(&String, &[u8])| {
        if syntax::is_source(name) || saved.len() > MAX_BYTES {
            return false;
        }
        let text = text::decode(saved);
        let cells = text.chars().filter(|c| "RSM.rsm".contains(*c)).count();
        cells > 1 && cells * 2 >= text.chars().filter(|c| !c.is_whitespace()).count()
    };
    files.iter().map(|(name, saved)| (name, &saved[..])).filter(looks_like_cave)
}

pub fn judge(options: &Options, files: &Files) -> CheckResult {
    let mut finding = None;
    for (name, saved) in cave_files(files) {
        let error = match Fixture::read(saved)
            .and_then(|fixture| fixture.validate_up_to_pool(options))
        {
            Ok(cave) if cave.path().is_some() => return CheckResult::right(OWN_CAVE),
            Ok(_) => AuthorError::new("it has no path from S to M").help("open a way to the pool"),
            Err(error) => error,
        };
        let help = error.0.help.as_ref().map_or(String::new(), |help| format!("; {help}"));
        finding.get_or_insert(Finding {
            location: error.position().map(|(line, _)| Location::new(name.clone(), line as u32)),
            ..Finding::new(format!(
                "Your cave file {name} breaks a rule: {}{help}.",
                error.0.message
            ))
        });
    }
    let none = || {
        let alone = if files.len() == 1 {
            " Only one file was checked: to include others, name their folder."
        } else {
            ""
        };
        Finding::new(format!(
            "There is no cave file among your files. Add one of your own that has a path.{alone}"
        ))
    };
    CheckResult::wrong(OWN_CAVE, finding.unwrap_or_else(none))
}
