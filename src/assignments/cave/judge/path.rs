//! Replaying a path on the cave.

use crate::assignments::cave::checks::{FINDS_POOL, LOWER_CASE};
use crate::model::{Credit, Evidence, Finding};
use crate::graders::Mark;
use crate::assignments::cave::answer::{Answer, Got, Lack, got};
use crate::assignments::cave::draw;
use crate::assignments::cave::engine::{End, Move};
use crate::assignments::cave::known::Known;
use crate::assignments::cave::path::{Given, Said, Slip, Standing, standing};
use crate::text;

pub fn judge(check: &'static str, answer: &Answer, is_built_in: bool) -> Got<Mark> {
    let (said, known) = (got(&answer.path)?, &answer.known);
    let standing = match said {
        // A stub returns "" too, so a built-in cave without a path must at least be shown.
        Said::NoPath if known.path.is_none() && (!is_built_in || answer.start.is_ok()) => {
            Standing::Right
        }
        Said::Path(given) => standing(known, given),
        _ => Standing::Wrong,
    };
    match (standing, answer.members.as_ref().map(|members| &members.solved)) {
        (Standing::Right, _) => Ok(Mark::right(check)),
        (Standing::Slipped(slip), _) => {
            Ok(Mark::partly(check, Credit::ratio(1, 2), finding(answer, slip.remark())))
        }
        // What getPath() returns after solve() has thrown is only a symptom.
        (Standing::Wrong, Some(Err(lack @ Lack::Failed(_)))) => Err(lack.clone()),
        (Standing::Wrong, _) => Ok(Mark::wrong(check, finding(answer, ""))),
    }
}

pub fn finds_pool(answer: &Answer) -> Got<Mark> {
    let mark = judge(FINDS_POOL, answer, false)?;
    // Walking on past the pool spoils the path. A constant answer would go far into rock.
    let cave = &answer.known.cave;
    let walks_past = |given: &Given| {
        let end = cave.follow(&given.moves[..given.moves.len().saturating_sub(1)]);
        end.is_some() && matches!(cave.walk(&given.moves).end, End::PastPool(_))
    };
    let found = !mark.credit.is_none() || answer.given().is_some_and(walks_past);
    Ok(if found { Mark::right(FINDS_POOL) } else { mark })
}

pub fn lower_case(answer: &Answer) -> Got<Mark> {
    Ok(match got(&answer.path)? {
        said @ Said::Path(given) if given.has_capitals() => Mark::wrong(
            LOWER_CASE,
            Finding::new(format!("You gave {}. A path is written in lower case.", quoted(said))),
        ),
        _ => Mark::right(LOWER_CASE),
    })
}

pub fn quoted(said: &Said) -> String {
    match said {
        Said::NoPath => "\"\"".to_owned(),
        Said::Null(written) => text::excerpt(written, 48),
        Said::Path(Given { text: written, .. })
        | Said::Guesses(written)
        | Said::Garbled(written) => {
            format!("\"{}\"", text::excerpt(written, 48))
        }
    }
}

/// What is wrong with the path, drawn on the cave with a remark under it.
pub fn finding(answer: &Answer, remark: &str) -> Finding {
    let known = &answer.known;
    let said = match &answer.path {
        Ok(said) => said,
        Err(Lack::Absent(finding)) => return finding.clone(),
        Err(Lack::Failed(failure)) => return failure.finding(),
    };
    let gave = quoted(said);
    let empty =
        if answer.members.is_some() { "getPath() returns \"\"" } else { "the path is empty" };
    let message = match said {
        _ if known.path.is_none() => {
            let why = if known.cave.pool.is_some() {
                "the pool cannot be reached"
            } else {
                "this cave has no pool"
            };
            format!("You gave {gave}, but {why}, so {empty}.")
        }
        Said::NoPath if answer.path_came_early => {
            "Your path is right, but it comes before the final layout. Print it after that."
                .to_owned()
        }
        Said::NoPath if answer.members.as_ref().is_some_and(|members| members.solved == Ok(true)) => {
            "getPath() returned \"\", though solve() had just returned true. It should give the moves that this search found."
                .to_owned()
        }
        Said::NoPath if answer.members.is_some() => {
            "getPath() returned \"\", but the pool can be reached.".to_owned()
        }
        Said::NoPath => match &answer.last_line {
            Some(line) => format!(
                "You give no path, but the pool can be reached. Your last line is \"{line}\"."
            ),
            None => {
                "You give no path after your final layout, but the pool can be reached.".to_owned()
            }
        },
        Said::Null(_) => format!("You gave {gave} for the path, but the pool can be reached."),
        Said::Guesses(_) => {
            format!("The line with your path holds several: {gave}. Give exactly one.")
        }
        Said::Garbled(_) => {
            format!("You gave {gave}. A path holds only the letters n, e, s and w.")
        }
        Said::Path(given) => format!("You gave {gave}. {}", first_error(known, given)),
    };
    let picture = match said {
        Said::Path(given) => draw::walked(known, &given.moves, remark),
        _ if known.path.is_some() => {
            let caption = if remark.is_empty() { "a way to the pool" } else { remark };
            crate::model::Picture { caption: caption.to_owned(), ..draw::solved(known) }
        }
        _ => draw::cave(known),
    };
    Finding::new(message).with(Evidence::pictures([picture]))
}

fn first_error(known: &Known, given: &Given) -> String {
    let walk = known.cave.walk(&given.moves);
    let (number, here) = (walk.cells.len(), walk.cells.last().copied().unwrap_or(known.cave.start));
    let goes = |step: Move| format!("Move {number} goes {}", step.name());
    let target = |step: Move| known.cave.rock.offset(here, step.offset()).unwrap_or(here);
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
        End::AtPool => match standing(known, given) {
            Standing::Slipped(Slip::OtherLetters) => {
                "The moves are written n, e, s and w.".to_owned()
            }
            Standing::Slipped(_) => "getPath() returns the letters and nothing else.".to_owned(),
            Standing::Right | Standing::Wrong => format!(
                "It reaches the pool in {} moves, but a shortest path has {}.",
                given.moves.len(),
                known.path.as_ref().map_or(0, Vec::len)
            ),
        },
    }
}
