//! Sorting printed lines into those that could be a row of a board, and the rest.

use std::ops::Range;

use std::collections::BTreeMap;

use super::pattern::{Pattern, RowStyle, overlong_cell};
use crate::assignments::match3::board::{Board, Tile};
use crate::assignments::match3::engine::MAX_STEPS;
use crate::text;

/// No row of a board is longer, whatever stands around its cells.
const MAX_ROW_BYTES: usize = 2000;
/// More blank lines in a row than any board could use.
const MAX_BLANK_LINES: usize = 64;
/// So many boards' worth of rows hold the longest game, with three blank lines to each row.
const MAX_BOARDS: usize = 4 * 3 * (MAX_STEPS + 1);
const CLEAR_SCREEN: [&str; 3] = ["\x1B[2J", "\x1B[3J", "\x1B[H"];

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
    /// How many lines of text come before it. The rows of one board have none between them.
    pub texts_before: usize,
    /// The line above is much like this one but is no row, as when it has a strange cell.
    pub follows_broken_row: bool,
    style: RowStyle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Formatted like most rows of this output.
    Certain,
    /// Formatted otherwise, so it may be no row at all: `Enter 8 rows: 1 2 3`, `Refill: 1 2 3`.
    Unusual,
    /// Just as likely a decoration or a score: dashes, stars, a blank line, column numbers, `15`.
    Doubtful,
}

/// The output with colour codes dropped, and line ends, digits and punctuation in one form.
pub fn plain_text(stdout: &[u8]) -> String {
    let text = text::unify_line_ends(String::from_utf8_lossy(stdout).into_owned());
    let text = CLEAR_SCREEN
        .iter()
        .fold(text::strip_colour(&text).into_owned(), |text, code| text.replace(code, ""));
    if text.is_ascii() { text } else { text.chars().filter_map(plain).collect() }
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

/// Every line that could be a row of a board like this one.
pub fn rows(text: &str, like: &Board, colours: u8) -> Vec<Row> {
    let mut rows: Vec<Row> = Vec::new();
    // Blank cells are found by the layout of the latest row that had none.
    let mut model: Option<Pattern<'_>> = None;
    let (mut next_start, mut blank_lines, mut texts_before) = (0, 0, 0);
    let mut unread: Option<&str> = None;
    for (line, whole) in text.split('\n').enumerate() {
        if rows.len() == MAX_BOARDS * like.height() {
            break;
        }
        let start = next_start;
        next_start += whole.len() + 1;
        let content = whole.trim_end();
        blank_lines = if content.is_empty() { blank_lines + 1 } else { 0 };
        if content.len() > MAX_ROW_BYTES || blank_lines > MAX_BLANK_LINES {
            continue;
        }
        let unread_above = unread.take();
        let Some(Cells { symbols, span, style, is_doubtful }) =
            cells(content, like.width(), &mut model)
        else {
            texts_before += usize::from(content.contains(char::is_alphanumeric));
            unread = Some(content);
            continue;
        };
        let follows_broken_row = unread_above.is_some_and(|above| {
            above.len() == content.len() || overlong_cell(above, like.width()).is_some()
        });
        let tile = |symbol| Tile::of(symbol).unwrap_or(Tile::Empty);
        let tiles: Vec<Tile> = symbols.iter().copied().map(tile).collect();
        let is_doubtful = is_doubtful || tiles.iter().all(|tile| tile.is_gap());
        rows.push(Row {
            line,
            span: start + span.start..start + span.end,
            tiles,
            kind: if is_doubtful { Kind::Doubtful } else { Kind::Certain },
            empty: symbols.into_iter().find(|&symbol| tile(symbol) == Tile::Empty),
            texts_before,
            follows_broken_row,
            style,
        });
    }
    classify_unusual(&mut rows, colours);
    rows
}

/// The cells that one line seems to hold.
struct Cells {
    symbols: Vec<char>,
    span: Range<usize>,
    style: RowStyle,
    is_doubtful: bool,
}

fn cells<'a>(line: &'a str, width: usize, model: &mut Option<Pattern<'a>>) -> Option<Cells> {
    if let Some(model) = model
        && let Some(symbols) = model.with_blanks(line)
    {
        let is_doubtful = line.trim_start().bytes().all(|byte| byte.is_ascii_digit());
        let span = model.span().start.min(line.len())..line.len();
        return Some(Cells { symbols, span, style: model.style(), is_doubtful });
    }
    let pattern = Pattern::of(line, width)?;
    let (symbols, span, style) = (pattern.symbols(), pattern.span(), pattern.style());
    let is_doubtful = pattern.is_column_numbers();
    if !is_doubtful && pattern.is_usable_pattern() {
        *model = Some(pattern);
    }
    Some(Cells { symbols, span, style, is_doubtful })
}

fn classify_unusual(rows: &mut [Row], colours: u8) {
    let is_certain = |row: &Row| row.kind == Kind::Certain;
    let dresses = rows.iter().filter(|row| is_certain(row)).map(|row| &row.style);
    let Some(usual) = most_common(dresses).cloned() else { return };
    for row in rows.iter_mut().filter(|row| is_certain(row) && row.style != usual) {
        let has_stray_digit = row.tiles.iter().any(|tile| tile.colour() > Some(colours));
        let is_unlike = row.style.label != usual.label && row.style.spacer != usual.spacer;
        row.kind = if has_stray_digit || is_unlike { Kind::Doubtful } else { Kind::Unusual };
    }
}

/// Of equally common items, the least.
pub fn most_common<T: Ord>(items: impl Iterator<Item = T>) -> Option<T> {
    let mut times: BTreeMap<T, usize> = BTreeMap::new();
    items.for_each(|item| *times.entry(item).or_default() += 1);
    times.into_iter().rev().max_by_key(|&(_, times)| times).map(|(item, _)| item)
}
