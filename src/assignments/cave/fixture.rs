//! Cave files: reading them as people save them, and validating them against a spec's options.

use std::collections::HashSet;

use super::engine::{Cave, OPEN, POOL, ROCK, START};
use super::options::Options;
use crate::grid::{Grid, Position};
use crate::model::AuthorError;
use crate::text;

const MIN_CORRIDOR_MOVES: usize = 4;

pub const EXAMPLE: &str = "5 6\nRRRRRR\nR..SRR\nR.RRRR\nR.MRRR\nRRRRRR\n";

/// A cave, with the text that it came from so that an error can point into it.
pub struct Fixture {
    pub cave: Cave,
    text: String,
    /// The line of each row, counted from 1.
    lines: Vec<usize>,
}

impl Fixture {
    pub fn read(saved: &[u8]) -> Result<Fixture, AuthorError> {
        let text = text::decode(saved);
        let numbered = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
        let mut lines = numbered.peekable();
        let header_line = lines.peek().map_or(1, |(_, number)| *number);
        let error = |line, message: String, help: &str| {
            AuthorError::new(message).help(help).at_line(&text, line)
        };

        let mut size: Vec<Option<usize>> = Vec::new();
        while let Some((line, _)) =
            lines.next_if(|(line, _)| size.len() < 2 && line.contains(|c: char| c.is_ascii_digit()))
        {
            let numbers = line.split(|c: char| c.is_whitespace() || ",;".contains(c));
            size.extend(
                numbers
                    .filter(|number| !number.is_empty())
                    .take(3)
                    .map(|number| number.parse().ok()),
            );
        }
        let [Some(height @ 1..), Some(width @ 1..)] = size[..] else {
            let message = "a cave file begins with its numbers of rows and columns".to_owned();
            return Err(error(
                header_line,
                message,
                "make the first line two whole numbers, such as `5 6`",
            ));
        };

        let (numbers, rows): (Vec<usize>, Vec<String>) =
            lines.map(|(line, number)| (number, cells(line))).unzip();
        let widths = || rows.iter().map(|row| row.chars().count());
        if rows.len() != height || widths().all(|other| other != width) {
            let (found_height, found_width) = (rows.len(), widths().next().unwrap_or(0));
            let message = format!(
                "the first line gives {} of {}, but the cave has {} of {found_width}",
                text::count(height, "row"),
                text::count(width, "cell"),
                text::count(found_height, "row"),
            );
            let swapped = (found_height, found_width) == (width, height);
            let help = if swapped {
                "the number of rows comes first"
            } else {
                "mend the numbers or the rows"
            };
            return Err(error(header_line, message, help));
        }
        if let Some((row, found)) = widths().enumerate().find(|(_, found)| *found != width) {
            let message =
                format!("row {} has {}, not {width}", row + 1, text::count(found, "cell"));
            return Err(error(numbers[row], message, "make every row the same length"));
        }
        match from_rows(&rows) {
            Ok(cave) => Ok(Fixture { cave, text, lines: numbers }),
            Err((at, problem)) => Err(point(problem, &text, &numbers, at)),
        }
    }

    /// The cave, if it is one that the spec may use as a case.
    pub fn validate(self, options: &Options) -> Result<Cave, AuthorError> {
        self.checked(options, true)
    }

    /// As [`Fixture::validate`], but what lies past the pool is not checked: no explorer goes there.
    pub fn validate_up_to_pool(self, options: &Options) -> Result<Cave, AuthorError> {
        self.checked(options, false)
    }

    fn checked(self, options: &Options, past_pool: bool) -> Result<Cave, AuthorError> {
        match violation(&self.cave, options, past_pool) {
            None => Ok(self.cave),
            Some((at, problem)) => Err(point(problem, &self.text, &self.lines, at)),
        }
    }
}

type Problem = (Option<Position>, AuthorError);

fn cells(line: &str) -> String {
    line.chars().filter(|c| !c.is_whitespace()).map(|c| c.to_ascii_uppercase()).collect()
}

fn point(error: AuthorError, text: &str, lines: &[usize], at: Option<Position>) -> AuthorError {
    let Some((at, &line)) = at.and_then(|at| Some((at, lines.get(at.row)?))) else {
        return error.at_line(text, 1);
    };
    let before: usize = text.split_inclusive('\n').take(line - 1).map(str::len).sum();
    let cell = text[before..].char_indices().filter(|(_, c)| !c.is_whitespace()).nth(at.column);
    let start = before + cell.map_or(0, |(offset, _)| offset);
    error.at(text, start..start + 1)
}

/// The cave that these rows show, when they are a starting layout.
pub fn from_rows(rows: &[String]) -> Result<Cave, Problem> {
    let problem = |at, message: String, help: &str| (at, AuthorError::new(message).help(help));
    let (mut start, mut pool) = (None, None);
    for (row, symbols) in rows.iter().enumerate() {
        for (column, symbol) in symbols.chars().enumerate() {
            let at = Some(Position { row, column });
            match symbol {
                ROCK | OPEN => {}
                START if start.is_none() => start = at,
                POOL if pool.is_none() => pool = at,
                START => {
                    return Err(problem(
                        at,
                        "this is a second start".to_owned(),
                        "keep exactly one `S`",
                    ));
                }
                POOL => {
                    return Err(problem(
                        at,
                        "this is a second pool".to_owned(),
                        "keep at most one `M`",
                    ));
                }
                _ => {
                    let message =
                        format!("`{}` is no cell of a cave", text::visible(&symbol.to_string()));
                    return Err(problem(
                        at,
                        message,
                        "use `R` for rock, `.` for open, `S` and `M`",
                    ));
                }
            }
        }
    }
    let rock = Grid::from_rows(
        rows.iter().map(|row| row.chars().map(|symbol| symbol == ROCK).collect()).collect(),
    );
    let rock = rock.ok_or_else(|| {
        problem(None, "the cave is no rectangle".to_owned(), "make every row the same length")
    })?;
    let start = start
        .ok_or_else(|| problem(None, "the cave has no start".to_owned(), "put one `S` in it"))?;
    Ok(Cave { rock, start, pool })
}

/// The first of the spec's rules that the cave breaks.
pub fn violation(cave: &Cave, options: &Options, past_pool: bool) -> Option<Problem> {
    let problem =
        |at, message: String, help: &str| Some((at, AuthorError::new(message).help(help)));
    if cave.rock.height().max(cave.rock.width()) > options.max_side {
        let message = format!("the cave is larger than {0} x {0}", options.max_side);
        return problem(None, message, "use a smaller one; the spec's `max_side` sets this limit");
    }
    let search = cave.search();
    if search.reachable > options.max_reachable {
        let message = format!(
            "{} cells can be reached, which is more than {}",
            search.reachable, options.max_reachable
        );
        return problem(
            None,
            message,
            "add rock; the spec's `max_reachable` keeps recursion a fair solution",
        );
    }
    if !options.corridor {
        return None;
    }
    if let Some(fork) = first_fork(cave, past_pool) {
        let message = format!("the corridor branches at {fork}");
        return problem(
            Some(fork),
            message,
            "this assignment's caves have one unbranched corridor; close one way",
        );
    }
    let path = search.path_to(cave.pool?)?;
    if path.len() < MIN_CORRIDOR_MOVES || path.iter().all(|step| *step == path[0]) {
        let message =
            format!("a path has at least {MIN_CORRIDOR_MOVES} moves in at least 2 directions");
        return problem(cave.pool, message, "move the pool further away, and round a corner");
    }
    None
}

fn first_fork(cave: &Cave, past_pool: bool) -> Option<Position> {
    let mut visited = HashSet::new();
    let mut here = cave.start;
    while past_pool || Some(here) != cave.pool {
        visited.insert(here);
        let mut onward =
            cave.exits(here).map(|(_, next)| next).filter(|next| !visited.contains(next));
        let next = onward.next()?;
        if onward.next().is_some() {
            return Some(here);
        }
        here = next;
    }
    None
}
