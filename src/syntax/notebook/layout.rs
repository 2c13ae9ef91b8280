//! How a script holds a notebook's cells, and which cell a line of it is in.
//!
//! ```text
//! # whymark: the cells of lab.ipynb
//! # %% [1] markdown {}
//! # Write `twice`.
//! # %% [2] code {"id":"twice"}
//! def twice(n): return 2 * n
//! ```

use super::magics::{CELL_MAGIC_LINE, IPYTHON_LINE};
use crate::model::{CellLine, Files, Location};

pub(super) const HEADER: &str = "# whymark: the cells of ";
pub(super) const MARKER: &str = "# %% [";

pub struct Layout<'a> {
    /// The notebook's file name.
    pub notebook: &'a str,
    /// One for each line of the script.
    pub lines: Vec<ShownLine>,
}

/// A line of the script, as its notebook has it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ShownLine {
    /// Counted from 1, with Markdown cells. The header is in cell 0.
    pub cell: u32,
    /// Counted from 1 in its cell. The line that begins a cell is 0.
    pub number: u32,
    pub is_code: bool,
    pub text: String,
}

pub fn is_script(saved: &[u8]) -> bool {
    saved.starts_with(HEADER.as_bytes())
}

/// The path of the notebook that the file at this path is the script of.
pub fn source_of(path: &str, saved: &[u8]) -> Option<String> {
    let name = saved.strip_prefix(HEADER.as_bytes())?.split(|byte| *byte == b'\n').next()?;
    Some(beside(path, &String::from_utf8_lossy(name)))
}

fn beside(path: &str, name: &str) -> String {
    [&path[..path.rfind('/').map_or(0, |slash| slash + 1)], name].concat()
}

/// The number of the cell that this line begins, and whether that is code.
pub(super) fn read_marker(line: &str) -> Option<(u32, bool)> {
    let (number, rest) = line.strip_prefix(MARKER)?.split_once("] ")?;
    Some((number.parse().ok()?, rest.starts_with("code")))
}

impl<'a> Layout<'a> {
    /// `None` for a text that no notebook gave.
    pub fn of(script: &'a str) -> Option<Layout<'a>> {
        let notebook = script.lines().next()?.strip_prefix(HEADER)?;
        let (mut cell, mut number, mut is_code) = (0, 0, false);
        let shown = |line: &str| {
            let text = if let Some(marker) = read_marker(line) {
                ((cell, is_code), number) = (marker, 0);
                String::new()
            } else if cell == 0 {
                String::new()
            } else {
                number += 1;
                let own = line.strip_prefix(if is_code { CELL_MAGIC_LINE } else { "# " });
                own.map_or_else(|| line.replacen(IPYTHON_LINE, "", 1), String::from)
            };
            ShownLine { cell, number, is_code, text }
        };
        Some(Layout { notebook, lines: script.lines().map(shown).collect() })
    }

    /// `path` is the script's.
    pub fn cell_line(&self, path: &str, line: u32) -> Option<Box<CellLine>> {
        let shown = self.lines.get((line as usize).checked_sub(1)?).filter(|it| it.cell > 0)?;
        let notebook = beside(path, self.notebook);
        Some(Box::new(CellLine { notebook, number: shown.cell, line: shown.number.max(1) }))
    }

    /// The same place, with its cell if it is in a notebook.
    pub fn locate(location: &Location, files: &Files) -> Location {
        let script = files.get(&location.file).filter(|saved| is_script(saved));
        let script = script.map(|saved| String::from_utf8_lossy(saved)).unwrap_or_default();
        let cell = Layout::of(&script).and_then(|it| it.cell_line(&location.file, location.line));
        Location { cell, ..location.clone() }
    }
}
