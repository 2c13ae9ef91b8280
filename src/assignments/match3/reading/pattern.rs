//! Where the cells of a row stand in a printed line.

use std::ops::Range;

use crate::assignments::match3::board::Tile;

/// The symbol of an empty cell that is printed as a blank.
const BLANK: char = ' ';

/// What a line has besides its cells. The rows of one program's boards have the same style.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RowStyle {
    /// What stands before and after the cells, without row numbers.
    pub label: String,
    /// What stands between cells.
    pub spacer: String,
}

/// A line that shows every cell, and the bytes at which they stand.
pub struct Pattern<'a> {
    line: &'a str,
    places: Vec<usize>,
}

impl<'a> Pattern<'a> {
    /// The last stretch of the line that holds a row's worth of cells.
    pub fn of(line: &'a str, width: usize) -> Option<Pattern<'a>> {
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

    pub fn symbols(&self) -> Vec<char> {
        self.places.iter().map(|&at| char::from(self.line.as_bytes()[at])).collect()
    }

    pub fn span(&self) -> Range<usize> {
        self.places.first().map_or(0, |&at| at)..self.places.last().map_or(0, |&at| at + 1)
    }

    /// A rule of dashes or stars need not be laid out like the rows.
    pub fn is_usable_pattern(&self) -> bool {
        let tiles = || self.symbols().into_iter().filter_map(Tile::of);
        tiles().all(|tile| tile != Tile::Empty) && tiles().any(|tile| !tile.is_gap())
    }

    /// Whether the cells count up, as column numbers do.
    pub fn is_column_numbers(&self) -> bool {
        let digits: Vec<u8> = self.places.iter().map(|&at| self.line.as_bytes()[at]).collect();
        matches!(digits.first(), Some(b'0' | b'1'))
            && digits.windows(2).all(|pair| pair[1] == pair[0] + 1 || pair == b"90")
    }

    pub fn style(&self) -> RowStyle {
        let plain =
            |text: &str| text.replace(|c: char| c.is_numeric() || c == '\'' || c == '"', "");
        let span = self.span();
        let second = self.places.get(1).map_or(span.start + 1, |&at| at);
        RowStyle {
            label: plain(&self.line[..span.start]).trim().to_owned()
                + &plain(&self.line[span.end..]),
            spacer: plain(&self.line[span.start + 1..second]),
        }
    }

    /// The cells of a line that is laid out like this one, but leaves some of them blank.
    pub fn with_blanks(&self, other: &str) -> Option<Vec<char>> {
        if other.is_empty() && !self.line[..self.span().start].trim().is_empty() {
            return None;
        }
        let model = self.line.as_bytes();
        // Between tabs or commas, a blank cell need not take any room.
        let may_be_left_out = matches!(self.places[..], [a, b, ..] if model[a + 1..b].iter().any(|&byte| byte != b' '));
        let (mut rest, mut symbols) = (other.bytes().peekable(), Vec::new());
        for (at, &like) in model.iter().enumerate() {
            if self.places.get(symbols.len()) == Some(&at) {
                let cell = rest.next_if(|byte| matches!(byte, b' ' | b'*' | b'1'..=b'9'));
                if cell.is_none() && rest.peek().is_some() && !may_be_left_out {
                    return None;
                }
                symbols.push(cell.map_or(BLANK, char::from));
            } else if let Some(byte) = rest.next()
                && !(byte == like || (byte.is_ascii_digit() && like.is_ascii_digit()))
            {
                return None;
            }
        }
        (rest.peek().is_none() && symbols.contains(&BLANK)).then_some(symbols)
    }
}

/// Which of these symbols is the row's first cell. A prompt may end in dots, and a row number may
/// stand on one side or both.
fn first_cell(line: &str, places: &[usize], width: usize, follows_text: bool) -> Option<usize> {
    let symbol = |at: &usize| line.as_bytes()[*at];
    let spare = &places[..places.len() - width];
    let dots = spare.iter().take_while(|at| follows_text && symbol(at) == b'.').count();
    let (places, extra) = (&places[dots..], spare.len() - dots);
    let apart = |index: usize| places[index] > places[index - 1] + 1;
    let is_one_word = |count: usize| apart(count) && !(1..count).any(apart);
    // `1 3 23 3` is four cells, one of them wrong, and not the row `3 2 3 3` with the number 1.
    let words = 1 + (1..places.len()).filter(|&index| apart(index)).count();
    let is_whole = |first: usize| {
        let spaces = (first + 1..first + width).filter(|&index| apart(index)).count();
        words < width || spaces == 0 || spaces == width - 1
    };
    if extra == 0 || (extra <= 3 && is_one_word(extra) && is_whole(extra)) {
        return Some(dots + extra);
    }
    let half = extra / 2;
    let mirrored = places[..half].iter().map(symbol).eq(places[half + width..].iter().map(symbol));
    (extra <= 4 && mirrored && is_one_word(half) && apart(half + width) && is_whole(half))
        .then_some(dots + half)
}

/// In a line that has a row's worth of spaced cells, the first that is too long to be one.
pub fn overlong_cell(line: &str, width: usize) -> Option<&str> {
    let words: Vec<&str> = line.split(is_spacer).filter(|word| !word.is_empty()).collect();
    // A label such as `Row 1:` may come first.
    let cells = &words[words.len().checked_sub(width).filter(|&label| label <= 2)?..];
    let are_symbols = cells.iter().flat_map(|cell| cell.chars()).all(|c| Tile::of(c).is_some());
    let counts_from = |first: usize| (first..).zip(cells).all(|(n, cell)| cell.parse() == Ok(n));
    let overlong = cells.iter().copied().find(|cell| cell.len() > 1);
    overlong.filter(|_| are_symbols && !counts_from(0) && !counts_from(1))
}

/// What may stand between and around cells: spaces, frames, and the punctuation of a printed list.
fn is_spacer(c: char) -> bool {
    matches!(c, ' ' | '\t' | ',' | '|' | '[' | ']' | '(' | ')' | '\'' | '"' | '─'..='╿')
}
