//! What a submission said about one cave, in the same shape under either contract.

use std::sync::Arc;

use super::calls::{BUILT_IN, CLASS, GET_PATH, SOLVE, TO_STRING};
use super::fixture;
use super::info::CaveInfo;
use super::output::layouts::{self, Layout};
use super::output::plain;
use super::output::{mentions::mentions, reading};
use super::path::{GivenPath, PathAnswer, moves_of};
use super::rules::CaveRules;
use crate::graders::{Batch, CaseRun, CheckResult};
use crate::model::{Cause, Contract, Evidence, Failure, Finding, Reply, Run};
use crate::text;

/// Why there is no answer to judge.
#[derive(Clone, Debug, PartialEq)]
pub enum NoAnswer {
    Failed(Failure),
    Absent(Finding),
}

impl NoAnswer {
    pub fn result(self, check: &'static str) -> CheckResult {
        match self {
            NoAnswer::Failed(failure) => CheckResult::failed(check, &failure),
            NoAnswer::Absent(finding) => CheckResult::wrong(check, finding),
        }
    }
}

pub type AnswerPart<T> = Result<T, NoAnswer>;

pub fn require<T>(value: &AnswerPart<T>) -> AnswerPart<&T> {
    value.as_ref().map_err(NoAnswer::clone)
}

pub struct Answer {
    pub info: Arc<CaveInfo>,
    pub start: AnswerPart<Layout>,
    pub last: AnswerPart<Layout>,
    pub path: AnswerPart<PathAnswer>,
    /// Under the class contract.
    pub members: Option<Members>,
    /// The first crash or limit.
    pub failure: Option<Failure>,
    /// It failed while making or showing the cave, so its search never ran.
    pub failed_before_search: bool,
    /// A right path was printed, but before the final layout.
    pub path_came_early: bool,
    /// The start of the last line that was printed after the layouts.
    pub last_line: Option<String>,
}

pub struct Members {
    /// What `toString()` returned before and after `solve()`.
    pub strings: [AnswerPart<String>; 2],
    pub solved: AnswerPart<bool>,
    pub second_path: AnswerPart<PathAnswer>,
}

impl Answer {
    pub fn given(&self) -> Option<&GivenPath> {
        match &self.path {
            Ok(PathAnswer::Path(given)) => Some(given),
            _ => None,
        }
    }
}

/// One for each run that explores a single cave.
pub fn answers(rules: &CaveRules, batch: &Batch<'_>) -> Vec<Option<Answer>> {
    let cave_of = |case_run: &CaseRun<'_>| {
        matches!(case_run.case.built_in(), None | Some(BUILT_IN))
            .then(|| rules.info(case_run.case))?
    };
    let caves: Vec<Option<Arc<CaveInfo>>> = batch.case_runs.iter().map(cave_of).collect();
    let pairs = batch.case_runs.iter().zip(&caves);
    if rules.contract == Contract::Class {
        return pairs
            .map(|(case_run, info)| Some(returned(rules, case_run, info.clone()?)))
            .collect();
    }

    let mut answers: Vec<Option<Answer>> = Vec::new();
    let mut endings = Vec::new();
    for (case_run, info) in pairs {
        answers.push(info.as_ref().map(|info| {
            let (answer, ending) = printed(case_run.run, info);
            endings.push((info.as_ref(), mentions(&ending)));
            answer
        }));
    }
    for (answer, said) in answers.iter_mut().flatten().zip(reading::paths(&endings)) {
        if answer.path.is_ok() {
            answer.path = Ok(said);
        }
    }
    answers
}

/// The answer without its path, and the text in which to look for that.
fn printed(run: &Run, info: &Arc<CaveInfo>) -> (Answer, String) {
    let text = if run.failure.is_some() { String::new() } else { plain(&run.stdout) };
    let mut layouts = layouts::all(&text, info);
    if layouts.iter().filter(|layout| layout.fits).count() >= 2 {
        layouts.retain(|layout| layout.fits);
    }
    let no_answer = |which: &str, found: &str| match &run.failure {
        Some(failure) => NoAnswer::Failed(failure.clone()),
        None => NoAnswer::Absent(unread(which, found, info, run, &text)),
    };
    let (start, last) = match &layouts[..] {
        [] => (Err(no_answer("starting", "no layout")), Err(no_answer("starting", "no layout"))),
        [only] if only.fits && only.rows != info.rows => {
            (Err(no_answer("starting", "only one layout, which has marks")), Ok(only.clone()))
        }
        [only] => (Ok(only.clone()), Err(no_answer("final", "only one layout"))),
        [first, .., last] => (Ok(first.clone()), Ok(last.clone())),
    };
    let end = layouts.last().map_or(0, |layout| layout.span.end);
    let between =
        layouts.first().and_then(|first| text.get(first.span.end..layouts.last()?.span.start));
    let is_right =
        |said: &PathAnswer| matches!(said, PathAnswer::Path(given) if info.accepts(&given.moves));
    let answer = Answer {
        info: Arc::clone(info),
        start,
        last,
        path: match &run.failure {
            None if !text.trim().is_empty() => Ok(PathAnswer::NoPath),
            _ => Err(no_answer("starting", "no layout")),
        },
        last_line: text[end..]
            .lines()
            .map(str::trim)
            .rfind(|line| !line.is_empty())
            .map(|line| text::excerpt(line, 40)),
        members: None,
        failure: run.failure.clone(),
        // Other causes may lose buffered output, and are what a search gives at an edge.
        failed_before_search: run.failure.as_ref().is_some_and(|failure| {
            failure.cause == Cause::OtherCrash && layouts::all(&plain(&run.stdout), info).is_empty()
        }),
        path_came_early: mentions(between.unwrap_or_default())
            .iter()
            .any(|mention| is_right(&mention.said)),
    };
    (answer, text[end..].to_owned())
}

fn unread(which: &str, found: &str, info: &CaveInfo, run: &Run, printed: &str) -> Finding {
    let (height, width) = (info.cave.rock.height(), info.cave.rock.width());
    let expected = format!(
        "Expected the {which} layout: {height} rows of {width} cells, the first being {}.",
        info.rows[0]
    );
    let exit = run
        .exit_code
        .filter(|code| *code != 0)
        .map_or(String::new(), |code| format!(" It ended with exit code {code}."));
    let finding = if printed.trim().is_empty() {
        Finding::new(format!("Your program printed nothing.{exit} {expected}"))
    } else {
        let lines = text::count(printed.lines().count(), "line");
        Finding::new(format!(
            "Reading reached the end of your {lines} of output and found {found}.{exit} {expected}"
        ))
        .with(Evidence::log("Your output", &text::unify_line_ends(text::output(&run.stdout))))
    };
    match &run.stderr[..] {
        [] => finding,
        errors => finding.with(Evidence::log("Standard error", &text::output(errors))),
    }
}

fn returned(rules: &CaveRules, case_run: &CaseRun<'_>, mut info: Arc<CaveInfo>) -> Answer {
    let is_built_in = case_run.case.built_in().is_some();
    let reply = |index, member| reply(case_run.run, index, member, is_built_in);
    let string = |index| match reply(index, TO_STRING)? {
        Reply::Text(text) => Ok(text.clone()),
        other => Err(wrong_type(TO_STRING, other, "the layout")),
    };
    let path = |index| match reply(index, GET_PATH)? {
        Reply::Text(text) | Reply::Other { text, .. } => Ok(path_returned(text)),
        Reply::Null => Ok(PathAnswer::Null("null".to_owned())),
        other => Err(wrong_type(GET_PATH, other, "a String")),
    };
    let solved = reply(2, SOLVE).and_then(|reply| match reply {
        Reply::Bool(solved) => Ok(*solved),
        other => Err(wrong_type(SOLVE, other, "true or false")),
    });
    let strings = [string(1), string(3)];

    // Where the built-in cave is the student's choice, it is whatever they show.
    if let (true, Ok(text)) = (is_built_in && !rules.options.corridor, &strings[0]) {
        let rows: Vec<String> = text
            .lines()
            .map(|row| row.split_whitespace().collect())
            .filter(|row: &String| !row.is_empty())
            .collect();
        if let Ok(cave) = fixture::from_rows(&rows) {
            info = Arc::new(CaveInfo::new(cave, rules.options.shortest));
        }
    }
    let layout = |string: &AnswerPart<String>| {
        let text = plain(string.as_ref().map_err(NoAnswer::clone)?.as_bytes());
        let found = layouts::all(&text, &info).into_iter().min_by_key(|layout| !layout.fits);
        Ok(found.unwrap_or_else(|| Layout {
            rows: text.lines().map(str::to_owned).collect(),
            span: 0..0,
            fits: false,
        }))
    };
    Answer {
        start: layout(&strings[0]),
        last: layout(&strings[1]),
        path: path(4),
        members: Some(Members { strings, solved, second_path: path(5) }),
        failure: case_run.run.failures().next().cloned(),
        failed_before_search: case_run
            .run
            .replies
            .iter()
            .take(2)
            .any(|r| matches!(r, Reply::Failed(_))),
        path_came_early: false,
        last_line: None,
        info,
    }
}

/// What the call with this index returned. The first call is the constructor's.
pub fn reply<'r>(
    run: &'r Run,
    index: usize,
    member: &str,
    is_built_in: bool,
) -> AnswerPart<&'r Reply> {
    let absent = |what: String| {
        NoAnswer::Absent(Finding::new(format!(
            "{CLASS} has no {what}. Add it as in the handout, or check its spelling and capitals."
        )))
    };
    match run.replies.get(index) {
        Some(Reply::Failed(failure)) => Err(NoAnswer::Failed(failure.clone())),
        Some(Reply::Missing(_)) => Err(absent(format!("method {member}() without parameters"))),
        Some(Reply::NotReached) | None => {
            let earlier = run.replies.iter().take(index).rev().find_map(|reply| match reply {
                Reply::Failed(failure) => Some(failure),
                _ => None,
            });
            let constructor = || {
                absent(format!(
                    "constructor {CLASS}({})",
                    if is_built_in { "" } else { "String fileName" }
                ))
            };
            Err(earlier
                .or(run.failure.as_ref())
                .map_or_else(constructor, |failure| NoAnswer::Failed(failure.clone())))
        }
        Some(reply) => Ok(reply),
    }
}

pub fn describe(reply: &Reply) -> String {
    match reply {
        Reply::Null => "null".to_owned(),
        Reply::Bool(value) => value.to_string(),
        Reply::Text(value) => format!("\"{}\"", text::excerpt(value, 60)),
        Reply::Other { type_name, text: value } => {
            format!("the {type_name} {}", text::excerpt(value, 40))
        }
        Reply::Literal(text) | Reply::Unsupported(text) => text::excerpt(text, 60),
        Reply::Failed(_) | Reply::Raised(_) => "a failure".to_owned(),
        Reply::Done | Reply::Missing(_) | Reply::NotReached => "nothing".to_owned(),
    }
}

fn wrong_type(member: &str, reply: &Reply, wanted: &str) -> NoAnswer {
    NoAnswer::Absent(Finding::new(format!(
        "{member}() returned {}. It must return {wanted}.",
        describe(reply)
    )))
}

fn path_returned(returned: &str) -> PathAnswer {
    let text = returned.trim().to_owned();
    if text.is_empty() {
        return PathAnswer::NoPath;
    }
    if let Some((moves, other_letters)) = moves_of(&text) {
        return PathAnswer::Path(GivenPath { text, moves, other_letters, padded: false });
    }
    match &mentions(&text)[..] {
        [only] if !only.wordlike => match &only.said {
            PathAnswer::Path(given) => {
                PathAnswer::Path(GivenPath { padded: true, ..given.clone() })
            }
            PathAnswer::Null(_) => PathAnswer::Null(text),
            _ => PathAnswer::Garbled(text),
        },
        _ => PathAnswer::Garbled(text),
    }
}
