//! A submitted file as a page draws it: source code, or a notebook's cells.

use itertools::Itertools;
use serde::Serialize;

use super::highlight::highlight;
use crate::syntax::notebook::{self, Layout, ShownLine};

pub struct Listing {
    /// The file that the student handed in.
    pub name: String,
    /// Escaped HTML, one for each line of the text.
    pub lines: Vec<String>,
    /// One for each line too, in a notebook.
    pub cells: Vec<CellRow>,
}

#[derive(Clone, Copy, Serialize)]
pub struct CellRow {
    pub cell: u32,
    /// 0 for a heading.
    pub line: u32,
    /// The row's CSS class.
    pub kind: &'static str,
}

impl Listing {
    pub fn new(path: &str, text: &str) -> Listing {
        let Some(Layout { lines, .. }) = Layout::of(text) else {
            return Listing {
                name: path.to_owned(),
                lines: highlight(path, text),
                cells: Vec::new(),
            };
        };
        // Each cell is coloured alone, so that one with an open quote spoils no other.
        let of_cell = |cell: &[ShownLine]| {
            let heading =
                if cell[0].cell == 0 { String::new() } else { format!("Cell {}", cell[0].cell) };
            let body: String = cell[1..].iter().flat_map(|line| [&line.text, "\n"]).collect();
            let body = highlight(if cell[0].is_code { path } else { "" }, &body);
            [heading].into_iter().chain(body).pad_using(cell.len(), |_| String::new())
        };
        let row = |line: &ShownLine| {
            let kind = match line {
                ShownLine { cell: 0, .. } => "cell-header",
                ShownLine { number: 0, .. } => "cell-heading",
                ShownLine { is_code: true, .. } => "cell-code",
                ShownLine { .. } => "cell-text",
            };
            CellRow { cell: line.cell, line: line.number, kind }
        };
        Listing {
            name: notebook::source_of(path, text.as_bytes()).unwrap_or_default(),
            lines: lines.chunk_by(|_, next| next.number > 0).flat_map(of_cell).collect(),
            cells: lines.iter().map(row).collect(),
        }
    }
}
