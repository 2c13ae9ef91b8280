//! Replaying a path on the cave.

use crate::assignments::cave::answer::{Answer, AnswerPart, NoAnswer, require};
use crate::assignments::cave::checks::{FINDS_POOL, LOWER_CASE};
use crate::assignments::cave::draw;
use crate::assignments::cave::engine::{End, Move};
use crate::assignments::cave::info::CaveInfo;
use crate::assignments::cave::path::{GivenPath, PathAnswer, PathError, PathVerdict, path_verdict};
use crate::graders::CheckResult;
use crate::model::{Credit, Evidence, Finding};
use crate::text;

pub fn judge(check: &'static str, answer: &Answer, is_built_in: bool) -> AnswerPart<CheckResult> {
    let (said, info) = (require(&answer.path)?, &answer.info);
    let path_verdict = match said {
        // A stub returns "" too, so a built-in cave without a path must at least be shown.
        PathAnswer::NoPath if info.path.is_none() && (!is_built_in || answer.start.is_ok()) => {
            PathVerdict::Right
        }
        PathAnswer::Path(given) => path_verdict(info, given),
        _ => PathVerdict::Wrong,
    };
    match (path_verdict, answer.members.as_ref().map(|members| &members.solved)) {
        (PathVerdict::Right, _) => Ok(CheckResult::right(check)),
        (PathVerdict::Nearly(error), _) => {
            Ok(CheckResult::partly(check, Credit::ratio(1, 2), finding(answer, error.remark())))
        }
        // What getPath() returns after solve() has thrown is only a symptom.
        (PathVerdict::Wrong, Some(Err(no_answer @ NoAnswer::Failed(_)))) => Err(no_answer.clone()),
        (PathVerdict::Wrong, _) => Ok(CheckResult::wrong(check, finding(answer, ""))),
    }
}

pub fn finds_pool(answer: &Answer) -> AnswerPart<CheckResult> {
    let result = judge(FINDS_POOL, answer, false)?;
    // Walking on past the pool spoils the path. A constant answer would go far into rock.
    let cave = &answer.info.cave;
    let walks_past = |given: &GivenPath| {
        let end = cave.follow(&given.moves[..given.moves.len().saturating_sub(1)]);
        end.is_some() && matches!(cave.walk(&given.moves).end, End::PastPool(_))
    };
    let found = !result.credit.is_none() || answer.given().is_some_and(walks_past);
    Ok(if found { CheckResult::right(FINDS_POOL) } else { result })
}

pub fn lower_case(answer: &Answer) -> AnswerPart<CheckResult> {
    Ok(match require(&answer.path)? {
        said @ PathAnswer::Path(given) if given.has_capitals() => CheckResult::wrong(
            LOWER_CASE,
            Finding::new(format!("You gave {}. A path is written in lower case.", quoted(said))),
        ),
        _ => CheckResult::right(LOWER_CASE),
    })
}

pub fn quoted(said: &PathAnswer) -> String {
    match said {
        PathAnswer::NoPath => "\"\"".to_owned(),
        PathAnswer::Null(written) => text::excerpt(written, 48),
        PathAnswer::Path(GivenPath { text: written, .. })
        | PathAnswer::Guesses(written)
        | PathAnswer::Garbled(written) => {
            format!("\"{}\"", text::excerpt(written, 48))
        }
    }
}

/// What is wrong with the path, drawn on the cave with a remark under it.
pub fn finding(answer: &Answer, remark: &str) -> Finding {
    let info = &answer.info;
    let said = match &answer.path {
        Ok(said) => said,
        Err(NoAnswer::Absent(finding)) => return finding.clone(),
        Err(NoAnswer::Failed(failure)) => return failure.finding(),
    };
    let gave = quoted(said);
    let empty =
        if answer.members.is_some() { "getPath() returns \"\"" } else { "the path is empty" };
    let message = match said {
        _ if info.path.is_none() => {
            let why = if info.cave.pool.is_some() {
                "the pool cannot be reached"
            } else {
                "this cave has no pool"
            };
            format!("You gave {gave}, but {why}, so {empty}.")
        }
        PathAnswer::NoPath if answer.path_came_early => {
            "Your path is right, but it comes before the final layout. Print it after that."
                .to_owned()
        }
        PathAnswer::NoPath if answer.members.as_ref().is_some_and(|members| members.solved == Ok(true)) => {
            "getPath() returned \"\", though solve() had just returned true. It should give the moves that this search found."
                .to_owned()
        }
        PathAnswer::NoPath if answer.members.is_some() => {
            "getPath() returned \"\", but the pool can be reached.".to_owned()
        }
        PathAnswer::NoPath => match &answer.last_line {
            Some(line) => format!(
                "You give no path, but the pool can be reached. Your last line is \"{line}\"."
            ),
            None => {
                "You give no path after your final layout, but the pool can be reached.".to_owned()
            }
        },
        PathAnswer::Null(_) => format!("You gave {gave} for the path, but the pool can be reached."),
        PathAnswer::Guesses(_) => {
            format!("The line with your path holds several: {gave}. Give exactly one.")
        }
        PathAnswer::Garbled(_) => {
            format!("You gave {gave}. A path holds only the letters n, e, s and w.")
        }
        PathAnswer::Path(given) => format!("You gave {gave}. {}", first_error(info, given)),
    };
    let picture = match said {
        PathAnswer::Path(given) => draw::walked(info, &given.moves, remark),
        _ if info.path.is_some() => {
            let caption = if remark.is_empty() { "a way to the pool" } else { remark };
            crate::model::Picture { caption: caption.to_owned(), ..draw::solved(info) }
        }
        _ => draw::cave(info),
    };
    Finding::new(message).with(Evidence::pictures([picture]))
}

fn first_error(info: &CaveInfo, given: &GivenPath) -> String {
    let walk = info.cave.walk(&given.moves);
    let (number, here) = (walk.cells.len(), walk.cells.last().copied().unwrap_or(info.cave.start));
    let goes = |step: Move| format!("Move {number} goes {}", step.name());
    let target = |step: Move| info.cave.rock.offset(here, step.offset()).unwrap_or(here);
    match walk.end {
        End::IntoRock(step) => format!("{} into rock at {}.", goes(step), target(step)),
        End::OffGrid(step) => format!("{} from {here}, off the edge of the cave.", goes(step)),
        End::Revisit(step) => {
            format!("{} to {}, where you have already been.", goes(step), target(step))
        }
        End::PastPool(step) => {
            format!("{}, though move {} reached the pool.", goes(step), number - 1)
        }
        End::Elsewhere => format!("It stops at {here}, short of the pool."),
        End::AtPool => match path_verdict(info, given) {
            PathVerdict::Nearly(PathError::OtherLetters) => {
                "The moves are written n, e, s and w.".to_owned()
            }
            PathVerdict::Nearly(_) => "getPath() returns the letters and nothing else.".to_owned(),
            PathVerdict::Right | PathVerdict::Wrong => format!(
                "It reaches the pool in {} moves, but a shortest path has {}.",
                given.moves.len(),
                info.path.as_ref().map_or(0, Vec::len)
            ),
        },
    }
}
