//! An input: the starting board and the refill colours. It displays in its clean form.

use std::fmt;
use std::ops::{Range, RangeInclusive};

use super::board::{self, Board, Tile};
use super::engine::{self, MAX_STEPS};
use super::game::Game;
use super::options::MAX_COLOURS;
use super::options::Options;
use crate::grid::Grid;
use crate::model::AuthorError;
use crate::text::{count, excerpt};

const MAX_SIDE: usize = 100;
const MAX_REFILL_COLOURS: usize = 100_000;
const LAYOUT: &str = "give the numbers of rows and columns, the board, \
    the number of refill colours, and the colours";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Puzzle {
    pub board: Board,
    /// Never empty.
    pub refill: Vec<u8>,
}

impl Puzzle {
    /// Reads a board of any size and colours.
    pub fn parse(text: &str) -> Result<Puzzle, AuthorError> {
        Numbers::new(text).puzzle(None)
    }

    /// Reads a board of the spec's size and colours.
    pub fn parse_fixture(text: &str, options: &Options) -> Result<Puzzle, AuthorError> {
        Numbers::new(text).puzzle(Some(options))
    }

    /// The refill colours for ever, after `used` of them have been taken.
    pub fn colours_after(&self, used: usize) -> impl Iterator<Item = u8> {
        self.refill.iter().copied().cycle().skip(used % self.refill.len().max(1))
    }

    pub fn play(&self, options: &Options) -> Result<Game, AuthorError> {
        engine::play(&self.board, self.colours_after(0), options).ok_or_else(|| {
            AuthorError::new(format!("this game does not settle within {MAX_STEPS} steps"))
                .help("vary the refill colours, so that they stop making new runs")
        })
    }
}

impl fmt::Display for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let colours: Vec<String> = self.refill.iter().map(u8::to_string).collect();
        writeln!(f, "{} {}", self.board.height(), self.board.width())?;
        f.write_str(&board::print(&self.board).replace('.', "0"))?;
        writeln!(f, "{}\n{}", colours.len(), colours.join(" "))
    }
}

/// The words of a file, taken one number at a time.
struct Numbers<'a> {
    text: &'a str,
    /// The word taken last.
    span: Range<usize>,
}

impl<'a> Numbers<'a> {
    fn new(text: &'a str) -> Numbers<'a> {
        Numbers { text, span: 0..0 }
    }

    fn puzzle(mut self, options: Option<&Options>) -> Result<Puzzle, AuthorError> {
        let height = self.number("the number of rows", 1..=MAX_SIDE)?;
        let width = self.number("the number of columns", 1..=MAX_SIDE)?;
        if let Some(Options { rows, columns, .. }) = options
            && (height, width) != (*rows, *columns)
        {
            return Err(self
                .error(format!("the board is {height} x {width}, not {rows} x {columns}"))
                .help("use the spec's size, or set `rows` and `columns` in [match3]"));
        }
        let header_end = self.span.end;
        let colours = options.map_or(MAX_COLOURS, |options| options.colours).into();
        self.contents(height, width, colours)
            .map_err(|error| self.uneven_row(header_end, height, width).unwrap_or(error))
    }

    fn contents(
        &mut self,
        height: usize,
        width: usize,
        colours: usize,
    ) -> Result<Puzzle, AuthorError> {
        let mut board = Grid::from_fn(height, width, |_| Tile::Empty);
        for at in board.positions() {
            let colour = self.number(&format!("the cell at {at}"), 0..=colours)?;
            if colour > 0 {
                board[at] = Tile::Colour(colour as u8);
            } else if board.offset(at, (-1, 0)).is_some_and(|above| !board[above].is_gap()) {
                return Err(self
                    .error(format!("the empty cell at {at} lies under a colour"))
                    .help("empty cells (0) may lie only at the top of a column"));
            }
        }
        let length = self.number("the number of refill colours", 1..=MAX_REFILL_COLOURS)?;
        let mut refill = Vec::new();
        for nth in 1..=length {
            let what = format!("refill colour {nth} of {length}");
            refill.push(self.number(&what, 1..=colours)? as u8);
        }
        if self.word().is_some() {
            return Err(self
                .error(format!("the file goes on after its {}", count(length, "refill colour")))
                .help("check the number of rows and the number of refill colours"));
        }
        Ok(Puzzle { board, refill })
    }

    /// Line breaks mean nothing, so a row of the wrong length shows up only as some later error.
    /// In a file that is laid out in rows, it is the better thing to point at.
    fn uneven_row(&self, header_end: usize, height: usize, width: usize) -> Option<AuthorError> {
        let header_lines = self.text[..header_end].lines().count();
        let lengths = (1..).zip(self.text.lines()).skip(header_lines);
        let lengths = lengths.map(|(line, text)| (line, text.split_whitespace().count()));
        let rows: Vec<(usize, usize)> = lengths.filter(|row| row.1 > 0).take(height + 1).collect();
        let row = rows.iter().take(height).position(|&(_, length)| length != width);
        let (line, message) = match (row.map(|row| (row, rows[row])), rows.get(height)) {
            _ if rows.len() < 3 => return None,
            (Some((row, (line, 1))), _) if row > 0 => {
                (line, format!("the header says {}, but there are {row}", count(height, "row")))
            }
            (Some((row, (line, length))), _) => {
                let found = count(length, "number");
                (line, format!("row {} has {found}, but the header says {width}", row + 1))
            }
            (None, Some(&(line, length))) if length == width && width > 1 => {
                (line, format!("the header says {}, but here is another", count(height, "row")))
            }
            (None, _) => return None,
        };
        let help = "make the header and the rows agree, with a space between cells";
        Some(AuthorError::new(message).help(help).at_line(self.text, line))
    }

    fn number(&mut self, what: &str, range: RangeInclusive<usize>) -> Result<usize, AuthorError> {
        let Some(word) = self.word() else {
            return Err(self.error(format!("the file ends before {what}")).help(LAYOUT));
        };
        word.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
            self.error(format!("{what} is `{}`", excerpt(word, 20))).help(format!(
                "use a whole number from {} to {}",
                range.start(),
                range.end()
            ))
        })
    }

    fn word(&mut self) -> Option<&'a str> {
        let rest = self.text[self.span.end..].trim_start();
        let word = rest.split_whitespace().next()?;
        let start = self.text.len() - rest.len();
        self.span = start..start + word.len();
        Some(word)
    }

    fn error(&self, message: String) -> AuthorError {
        AuthorError::new(message).at(self.text, self.span.clone())
    }
}
