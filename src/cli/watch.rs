//! `whymark check --watch`: grade again on every save, and say what changed.

use std::io::IsTerminal;
use std::path::Path;
use std::thread::sleep;
use std::time::{Duration, Instant};

use super::work::Target;
use super::{Exit, console};
use crate::model::{Error, Report};
use crate::submission::{LoadError, Submission};
use crate::text;

const PAUSE: Duration = Duration::from_millis(200);
const MAX_NAMES: usize = 5;

type Loaded = Result<Submission, LoadError>;

/// Ends only on Ctrl-C or an error. It compares contents, which works on every file system and
/// ignores whatever a submission leaves out.
pub fn run(
    work: &Target,
    own_files: &[&Path],
    is_text: bool,
    check: &dyn Fn(&Loaded) -> Result<Report, Error>,
) -> Result<Exit, Error> {
    let load = || {
        let mut submission = work.submission()?;
        let is_own = |name: &str| {
            own_files.iter().any(|file| file.file_name() == Path::new(name).file_name())
        };
        submission.files.retain(|name, _| !is_own(name));
        Ok(submission)
    };
    let same = |a: &Loaded, b: &Loaded| {
        a.as_ref().ok().map(|s| &s.files) == b.as_ref().ok().map(|s| &s.files)
    };
    let mut graded = load();
    let mut before: Option<Report> = None;
    loop {
        if is_text && std::io::stdout().is_terminal() {
            console::print_exactly(b"\x1B[H\x1B[2J")?;
        }
        let report = check(&graded)?;
        if let Some(before) = &before {
            let changes = format!("\n{}\n", changes(before, &report).join("\n"));
            if is_text {
                console::print(&text::visible(&changes))?
            } else {
                console::say(changes.trim())
            }
        }
        console::say("\nWatching for changes. Press Ctrl-C to stop.");
        before = Some(report);

        // An editor saves in several steps, so wait until two reads agree.
        let (mut last, mut pause) = (load(), PAUSE);
        graded = loop {
            sleep(pause);
            let started = Instant::now();
            let now = load();
            pause = PAUSE.max(started.elapsed() * 5);
            if same(&now, &last) && !same(&now, &graded) {
                break now;
            }
            last = now;
        };
    }
}

fn changes(before: &Report, after: &Report) -> Vec<String> {
    let score =
        |report: &Report| report.score.map_or("ungraded".to_owned(), |score| score.to_string());
    let mut lines = vec![if before.score == after.score {
        format!("Since the last save: still {}", score(after))
    } else {
        format!("Since the last save: {} -> {}", score(before), score(after))
    }];
    for (label, failing, passing) in [("Fixed", before, after), ("Broke", after, before)] {
        let passes = |name: &str| {
            passing
                .cases
                .iter()
                .any(|case| case.name == name && case.verdict == crate::model::Verdict::Passed)
        };
        let changed =
            failing.cases.iter().filter(|case| case.verdict.is_failure() && passes(&case.name));
        let names: Vec<&str> = changed.map(|case| case.name.as_str()).collect();
        if !names.is_empty() {
            lines.push(format!("  {label}: {}", text::some_of(&names, MAX_NAMES)));
        }
    }
    for (label, has, lacks) in [("Gone", before, after), ("New", after, before)] {
        let ran = lacks.build_error.is_none() && lacks.fault.is_none();
        let only_here = has
            .mistakes
            .iter()
            .filter(|m| ran && lacks.mistakes.iter().all(|other| other.code != m.code));
        lines.extend(only_here.map(|mistake| format!("  {label}: {}", mistake.message)));
    }
    lines
}
