//! Following one output from board to board: filled, marked, fallen, and at last settled.

use super::boards::{Found, Rows};
use super::lines::{Kind, Row};
use super::numbers::PrintedNumber;
use super::pattern::overlong_cell;
use super::transcript::{Ending, ParseError, PrintedStep, Transcript};
use crate::assignments::match3::board::{Board, Tile, gaps};
use crate::assignments::match3::engine::{self, MAX_STEPS};
use crate::assignments::match3::puzzle::Puzzle;
use crate::assignments::match3::{Options, marks};
use crate::text::{count, excerpt};

/// A wrong program may take more steps than a right one is allowed.
const MAX_STEPS_READ: usize = 2 * MAX_STEPS;

/// A place in one output.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    text: &'a str,
    rows: &'a Rows,
    /// The index of the first row not yet read.
    next: usize,
    /// The byte after the last board read.
    end: usize,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str, rows: &'a Rows) -> Reader<'a> {
        Reader { text, rows, next: 0, end: 0 }
    }

    /// The game's boards. Its numbers are read later, together with those of the other games.
    pub fn game(mut self, puzzle: &Puzzle, options: &Options) -> Transcript {
        let mut steps = Vec::new();
        self.skip_echo(puzzle);
        let end = self.steps(puzzle, options, &mut steps);
        Transcript { steps, end }
    }

    fn steps(
        &mut self,
        puzzle: &Puzzle,
        options: &Options,
        steps: &mut Vec<PrintedStep>,
    ) -> Result<Ending, ParseError> {
        let (mut before, mut used) = (puzzle.board.clone(), 0);
        for number in 1..=MAX_STEPS_READ {
            let guide = engine::fill(&before, puzzle.colours_after(used));
            used += gaps(&before).len();
            let was_cleared = number > 1 && before.rows().flatten().all(|tile| tile.is_gap());
            let found = self.take_coloured(&guide);
            let found = found.or_else(|| was_cleared.then(|| self.take(&before))?);
            let Some(Found { board: filled, span, .. }) = found else {
                let expected = match number {
                    1 => "the first board".to_owned(),
                    _ => format!("the board after step {}, filled again", number - 1),
                };
                return Err(self.stop(expected, &guide));
            };
            if let Some(previous) = steps.last_mut() {
                previous.after.end = span.start;
            }

            let groups = engine::groups(&engine::runs(&filled));
            let guide = engine::mark(&filled, &groups);
            self.skip_repeats(&filled, &guide);
            let Some(Found { board: marked, .. }) = self.take_marked(&guide) else {
                if !groups.is_empty() && self.unread().any(|row| row.kind == Kind::Certain) {
                    return Err(self.stop(format!("step {number}'s board with `*` marks"), &guide));
                }
                let after = self.end..self.text.len();
                return Ok(Ending { settled: filled, total: PrintedNumber::Missing, after });
            };

            let guide = engine::fall(&marked);
            let fallen = self.take(&guide).map(|found| found.board);
            let groups = marks::groups_of_marks(&filled, &marked, None, options);
            steps.push(PrintedStep {
                filled,
                marked,
                fallen: fallen.clone(),
                points: PrintedNumber::Missing,
                due: engine::score(&groups, options),
                after: self.end..self.text.len(),
            });
            before = fallen
                .ok_or_else(|| self.stop(format!("step {number}'s board after falling"), &guide))?;
        }
        Err(ParseError {
            expected: "the settled board".to_owned(),
            found: format!("the game goes on past {MAX_STEPS_READ} steps"),
            line: self.line(),
        })
    }

    /// Passes over a copy of the unfilled input that is shown before the game begins.
    fn skip_echo(&mut self, puzzle: &Puzzle) {
        let mut ahead = *self;
        let filled = engine::fill(&puzzle.board, puzzle.colours_after(0));
        if filled != puzzle.board
            && ahead.take(&puzzle.board).is_some_and(|found| found.board == puzzle.board)
            && { ahead }.take_coloured(&filled).is_some_and(|found| gaps(&found.board).is_empty())
        {
            *self = ahead;
        }
    }

    /// Passes over further copies of a filled board, unless one stands where its marks belong.
    fn skip_repeats(&mut self, filled: &Board, marks: &Board) {
        // A last step that removes nothing, and then the settled board, make three copies.
        for _ in 0..3 {
            let mut ahead = *self;
            if ahead.take(marks).is_none_or(|found| found.board != *filled) {
                return;
            }
            let following = { ahead }.take_marked(marks).map(|found| found.board);
            if following.is_some_and(|board| board != *filled && !has_marks(&board)) {
                return;
            }
            *self = ahead;
        }
    }

    fn take(&mut self, guide: &Board) -> Option<Found> {
        let found = self.rows.board(self.next, guide)?;
        (self.next, self.end) = (found.next, found.span.end);
        Some(found)
    }

    /// The next board, which must show some colour, however many decorations come first.
    fn take_coloured(&mut self, guide: &Board) -> Option<Found> {
        let is_coloured =
            |row: &Row| row.kind == Kind::Certain || !row.tiles.iter().any(|tile| tile.is_gap());
        let first = self.unread().position(is_coloured)?;
        let mut ahead = *self;
        ahead.next += first.saturating_sub(guide.height() - 1);
        let found = ahead.take(guide)?;
        *self = ahead;
        Some(found)
    }

    /// The next board, unless it is made of nothing but the decorations around the total.
    fn take_marked(&mut self, guide: &Board) -> Option<Found> {
        let mut ahead = *self;
        let found = ahead.take(guide)?;
        let rows = &self.rows.all[self.next..found.next];
        let is_real = rows.iter().filter(|row| row.kind != Kind::Doubtful).count() * 2
            > guide.height()
            || (has_marks(guide) && found.board.rows().flatten().all(|&tile| tile != Tile::Empty));
        is_real.then(|| {
            *self = ahead;
            found
        })
    }

    fn unread(&self) -> impl Iterator<Item = &Row> {
        self.rows.all.iter().skip(self.next)
    }

    /// The line after the last board read.
    fn line(&self) -> usize {
        self.next.checked_sub(1).map_or(1, |last| self.rows.all[last].line + 2)
    }

    fn stop(&self, what: String, guide: &Board) -> ParseError {
        let (height, width) = (guide.height(), guide.width());
        let mut rows = self.unread().filter(|row| row.kind != Kind::Doubtful);
        let first = rows.next();
        let mut rest = (1..).zip(self.text.lines()).skip(self.line() - 1);
        let last_line = first.map_or(self.line() + 3 * height, |row| row.line + height);
        let broken_row =
            rest.clone().take_while(|line| line.0 <= last_line).find(|&(line, text)| {
                (looks_like_a_row(text, width) || overlong_cell(text, width).is_some())
                    && !self.unread().any(|row| row.line + 1 == line)
            });
        let quote = |(line, text)| {
            let why = overlong_cell(text, width)
                .map(|cell| format!(", and {} is not a colour", excerpt(cell, 20)));
            (line, format!("it has `{}`{}", excerpt(text, 50), why.unwrap_or_default()))
        };
        let too_few = first.map(|first| {
            let others = rows.take_while(|row| row.texts_before == first.texts_before).count();
            (first.line + 1, format!("only {} can be read", count(others + 1, "row")))
        });
        let (line, found) = (broken_row.map(quote).or(too_few))
            .or_else(|| rest.find(|line| !line.1.trim().is_empty()).map(quote))
            .unwrap_or_else(|| (self.line(), "the output ends".to_owned()));
        ParseError { expected: format!("{what}, as {height} rows of {width} cells"), found, line }
    }
}

/// Whether a line has some digit, many symbols and no word.
fn looks_like_a_row(text: &str, width: usize) -> bool {
    let mut pairs = text.chars().zip(text.chars().skip(1));
    text.contains(|c: char| c.is_ascii_digit())
        && text.chars().filter(|c| !c.is_whitespace()).count() * 2 > width
        && !pairs.any(|(a, b)| a.is_alphabetic() && b.is_alphabetic() && a != b)
}

fn has_marks(board: &Board) -> bool {
    board.rows().flatten().any(|&tile| tile == Tile::Removed)
}
