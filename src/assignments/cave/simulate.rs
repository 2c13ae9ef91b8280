//! What a right program, or one with a known mistake, would do with a case.

use super::calls::{MAIN, OTHER_CAVE, OWN_CAVE, PAIRED_CALLS, TWO_AT_ONCE};
use super::engine::{Cave, Move, layout, to_letters};
use super::fixture::{EXAMPLE, Fixture};
use super::mistakes::{Mistake, MistakeVariant};
use super::options::Options;
use super::path::PathError;
use super::searches::{self, Avoids, GreedyWalker, WalkResult};
use crate::assignments::interface::Engine;
use crate::model::{AuthorError, Bytes, Case, Cause, Contract, Failure, Reply, Run};

impl Engine for Options {
    fn clean_input(&self, saved: &[u8]) -> Result<Bytes, AuthorError> {
        Ok(Fixture::read(saved)?.validate(self)?.to_file().into())
    }

    fn solve(&self, saved: &[u8]) -> Result<String, AuthorError> {
        Ok(printed(&Fixture::read(saved)?.cave))
    }
}

/// What a right program prints.
fn printed(cave: &Cave) -> String {
    let path = cave.path().unwrap_or_default();
    print(cave, &path, &to_letters(&path))
}

fn print(cave: &Cave, path: &[Move], written: &str) -> String {
    let line = format!("Path: {written}");
    format!("{}\n{}\n{}\n", layout(&cave.rows()), layout(&cave.rows_marked(path)), line.trim_end())
}

pub fn simulate(way: Option<MistakeVariant>, case: &Case, contract: Contract) -> Option<Run> {
    let is = |mistake| way.is_some_and(|way| way.mistake() == mistake);
    let cave = |file: &[u8]| {
        Some(
            Fixture::read(if is(Mistake::IgnoresFile) { EXAMPLE.as_bytes() } else { file })
                .ok()?
                .cave,
        )
    };
    match case.built_in() {
        Some(OWN_CAVE) => return Some(Run::default()),
        Some(MAIN) => {
            return Some(Run::printing(
                printed(&cave(EXAMPLE.as_bytes())?) + &printed(&cave(OTHER_CAVE.as_bytes())?),
            ));
        }
        _ => {}
    }
    let cave = cave(&case.input)?;
    let explored = explore(way, &cave).map_err(|cause| Failure::new(cause, "The search failed."));
    let (path, written) = explored.clone().unwrap_or_default();
    if contract == Contract::Program {
        return Some(match explored {
            Ok(_) => Run::printing(print(&cave, &path, &written)),
            Err(failure) => Run { failure: Some(failure), ..Run::default() },
        });
    }

    let string = |rows: Vec<String>| {
        Reply::Text(if is(Mistake::MissingFinalNewline) { rows.join("\n") } else { layout(&rows) })
    };
    let solved = explored.map_or_else(Reply::Failed, |_| Reply::Bool(!path.is_empty()));
    let mut replies = vec![Reply::Done, string(cave.rows()), solved];
    if case.built_in() == Some(TWO_AT_ONCE) {
        replies.push(Reply::Text(written));
        for (_, alone, with_others) in PAIRED_CALLS {
            replies.resize(with_others, Reply::Done);
            replies.push(if is(Mistake::SharedState) {
                Reply::Text(String::new())
            } else {
                replies[alone].clone()
            });
        }
    } else {
        let again = if is(Mistake::NotRepeatable) { String::new() } else { written.clone() };
        replies.extend([string(cave.rows_marked(&path)), Reply::Text(written), Reply::Text(again)]);
    }
    Some(Run { replies, ..Run::default() })
}

/// The path that the search finds, and how the program writes it.
fn explore(way: Option<MistakeVariant>, cave: &Cave) -> Result<(Vec<Move>, String), Cause> {
    let right = cave.path().unwrap_or_default();
    let walk = |order: &[Move], avoids| GreedyWalker { order, sees_pool: false, avoids }.walk(cave);
    let (height, width) = (cave.rock.height(), cave.rock.width());
    let path = match way {
        Some(MistakeVariant::Never(banned)) => cave
            .pool
            .and_then(|pool| cave.search_where(|step, _| step != banned).path_to(pool))
            .unwrap_or_default(),
        Some(MistakeVariant::GivesUp(order)) => match walk(&order, Avoids::Visited) {
            WalkResult::Found(path) => path,
            _ => Vec::new(),
        },
        Some(MistakeVariant::Unmarked(order))
            if walk(&order, Avoids::Nothing) == WalkResult::Endless =>
        {
            return Err(Cause::StackOverflow);
        }
        Some(MistakeVariant::OffEdge(step)) => {
            let before_pool =
                cave.walk(&right).cells.into_iter().filter(|&at| Some(at) != cave.pool);
            if before_pool.into_iter().any(|at| cave.rock.offset(at, step.offset()).is_none()) {
                return Err(Cause::OutOfBounds);
            }
            right
        }
        Some(MistakeVariant::Squared { wide }) if height != width && wide == (width > height) => {
            return Err(Cause::OutOfBounds);
        }
        _ => right,
    };
    let written = match way {
        Some(MistakeVariant::Plain(Mistake::Uppercase)) => to_letters(&path).to_uppercase(),
        Some(MistakeVariant::PathError(PathError::OtherLetters)) => {
            path.iter().map(|step| ['u', 'r', 'd', 'l'][*step as usize]).collect()
        }
        Some(MistakeVariant::PathError(error)) => to_letters(&error.make(&path)),
        Some(MistakeVariant::DeadEnds(order, extra_moves)) if !path.is_empty() => {
            to_letters(&searches::depth_first(cave, order, extra_moves))
        }
        Some(MistakeVariant::Plain(Mistake::WhenUnsolvable)) => {
            match walk(&Move::ALL, Avoids::Visited) {
                WalkResult::Stuck(partial) if path.is_empty() => to_letters(&partial),
                _ => to_letters(&path),
            }
        }
        _ => to_letters(&path),
    };
    Ok((path, written))
}
