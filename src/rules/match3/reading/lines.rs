//! Sorting printed lines into those that could be a row of a board, and the rest.

use std::ops::Range;

use crate::rules::match3::board::Tile;
use crate::text;

/// No row of a board is longer, whatever stands around its cells.
const LONGEST_ROW_BYTES: usize = 2000;
/// More blank lines in a row than any board could use.
const MOST_BLANK_LINES: usize = 64;
/// The symbol of an empty cell that is printed as a blank.
const BLANK: char = ' ';

/// A line that could be a row.
#[derive(Debug)]
pub struct Row {
    /// Counted from 0.
    pub line: usize,
    /// The bytes of the output from its first cell to its last.
    pub span: Range<usize>,
    pub tiles: Vec<Tile>,
    pub kind: Kind,
    /// How it writes an empty cell, if it has one.
    pub empty: Option<char>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Nothing but a row.
    Certain,
    /// Cells with a label, which may be no row at all: `Enter 8 rows: 1 2 3`, `Seed: 123`.
    Labelled,
    /// Just as likely a decoration or a score: dashes, stars, a blank line, column numbers, `15`.
    Doubtful,
}

/// The output with colour codes dropped, and line ends, digits and punctuation in one form.
pub fn plain_text(stdout: &[u8]) -> String {
    let text = text::unify_line_ends(String::from_utf8_lossy(stdout).into_owned());
    let text = text::strip_colour(&text);
    if text.is_ascii() { text.into_owned() } else { text.chars().filter_map(plain).collect() }
}

fn plain(c: char) -> Option<char> {
    let shifted = |from: char, to: char| char::from_u32(c as u32 - from as u32 + to as u32);
    match c {
        '\u{FEFF}' => None,
        '\u{A0}' | '\u{202F}' | '\u{3000}' => Some(' '),
        '！'..='～' => shifted('！', '!'),
        '٠'..='٩' => shifted('٠', '0'),
        '۰'..='۹' => shifted('۰', '0'),
        '०'..='९' => shifted('०', '0'),
        _ => Some(c),
    }
}

/// Every line that could be a row of `width` cells.
pub fn rows(text: &str, width: usize, colours: u8) -> Vec<Row> {
    let mut rows: Vec<Row> = Vec::new();
    let mut pattern: Option<Pattern<'_>> = None;
    let (mut next_start, mut blank_lines) = (0, 0);
    for (line, whole) in text.split('\n').enumerate() {
        let start = next_start;
        next_start += whole.len() + 1;
        let content = whole.trim_end();
        blank_lines = if content.is_empty() { blank_lines + 1 } else { 0 };
        if content.len() > LONGEST_ROW_BYTES || blank_lines > MOST_BLANK_LINES {
            continue;
        }
        let with_blanks = pattern.as_ref().and_then(|pattern| pattern.with_blanks(content));
        let (symbols, span, kind) = if let Some(symbols) = with_blanks {
            let is_number = content.trim_start().bytes().all(|byte| byte.is_ascii_digit());
            (symbols, 0..content.len(), if is_number { Kind::Doubtful } else { Kind::Certain })
        } else if let Some(found) = Pattern::of(content, width) {
            let row = (found.symbols(), found.span(), found.kind(colours));
            if row.2 != Kind::Doubtful {
                pattern = Some(found);
            }
            row
        } else {
            continue;
        };
        let tiles: Vec<Tile> =
            symbols.iter().map(|&symbol| Tile::of(symbol).unwrap_or(Tile::Empty)).collect();
        let empty = symbols.iter().zip(&tiles).find(|cell| *cell.1 == Tile::Empty).map(|c| *c.0);
        let kind = if tiles.iter().all(|tile| tile.is_gap()) { Kind::Doubtful } else { kind };
        rows.push(Row { line, span: start + span.start..start + span.end, tiles, kind, empty });
    }
    rows
}

/// A line that shows every cell, and the bytes at which they stand.
struct Pattern<'a> {
    line: &'a str,
    places: Vec<usize>,
}

impl<'a> Pattern<'a> {
    /// The last stretch of the line that holds a row's worth of cells.
    fn of(line: &'a str, width: usize) -> Option<Pattern<'a>> {
        if line.len() < width {
            return None;
        }
        let mut places = Vec::new();
        for (at, c) in line.char_indices().rev().map(|(at, c)| (at, Some(c))).chain([(0, None)]) {
            match c {
                Some(c) if Tile::of(c).is_some() => places.push(at),
                Some(c) if is_spacer(c) => {}
                _ if places.len() < width => places.clear(),
                _ => {
                    places.reverse();
                    if let Some(first) = first_cell(line, &places, width, c.is_some()) {
                        return Some(Pattern { line, places: places[first..][..width].to_vec() });
                    }
                    places.clear();
                }
            }
        }
        None
    }

    fn symbols(&self) -> Vec<char> {
        self.places.iter().map(|&at| char::from(self.line.as_bytes()[at])).collect()
    }

    fn span(&self) -> Range<usize> {
        self.places.first().map_or(0, |&at| at)..self.places.last().map_or(0, |&at| at + 1)
    }

    fn kind(&self, colours: u8) -> Kind {
        let digits: Vec<u8> = self.places.iter().map(|&at| self.line.as_bytes()[at]).collect();
        let counts_up = digits.windows(2).all(|pair| pair[1] == pair[0] + 1 || pair == b"90");
        let is_no_colour = |digit: &u8| digit.is_ascii_digit() && digit - b'0' > colours;
        let span = self.span();
        let mut around = self.line[..span.start].chars().chain(self.line[span.end..].chars());
        if counts_up && matches!(digits.first(), Some(b'0' | b'1')) {
            Kind::Doubtful
        } else if around.all(is_spacer) && !digits.iter().any(is_no_colour)
        {
            Kind::Certain
        } else {
            Kind::Labelled
        }
    }

    /// The cells of a line that is laid out like this one, but leaves some of them blank.
    fn with_blanks(&self, other: &str) -> Option<Vec<char>> {
        let (model, other) = (self.line.as_bytes(), other.as_bytes());
        let symbol = |&at: &usize| other.get(at).map_or(BLANK, |&byte| char::from(byte));
        if other.len() > model.len() || !self.places.iter().any(|at| symbol(at) == BLANK) {
            return None;
        }
        let fits = other.iter().zip(model).enumerate().all(|(at, (&byte, &like))| {
            if self.places.binary_search(&at).is_ok() {
                matches!(byte, b' ' | b'*' | b'1'..=b'9')
            } else {
                byte == like || (byte.is_ascii_digit() && like.is_ascii_digit())
            }
        });
        fits.then(|| self.places.iter().map(symbol).collect())
    }
}

/// Which of these symbols is the row's first cell. A row number may stand on one side or both, and
/// a prompt may end in dots.
fn first_cell(line: &str, places: &[usize], width: usize, follows_text: bool) -> Option<usize> {
    let extra = places.len() - width;
    let symbols = |range: Range<usize>| places[range].iter().map(|&at| &line[at..=at]);
    let apart = |index: usize| places[index] > places[index - 1] + 1;
    let is_one_word = |count: usize| apart(count) && !(1..count).any(apart);
    let half = extra / 2;
    if extra == 0 {
        Some(0)
    } else if (extra <= 3 && is_one_word(extra))
        || (follows_text && symbols(0..extra).all(|symbol| symbol == "."))
    {
        Some(extra)
    } else {
        let mirrored = symbols(0..half).eq(symbols(half + width..places.len()));
        (extra <= 4 && mirrored && is_one_word(half) && apart(half + width)).then_some(half)
    }
}

/// What may stand between and around cells: spaces, frames, and the punctuation of a printed list.
fn is_spacer(c: char) -> bool {
    matches!(c, ' ' | '\t' | ',' | '|' | '[' | ']' | '(' | ')' | '\'' | '"' | '─'..='╿')
}
