//! What a judge has to show, in shapes that any reporter can draw without knowing the assignment.
//!
//! Every string here may hold a student's text, control characters included. Reporters escape it.

use std::fmt;

use derive_more::Display;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A log keeps this many bytes from its start, and as many from its end.
const LOG_END_BYTES: usize = 8 * 1024;

/// One thing worth telling about a case.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    pub message: String,
    /// The line of the student's source that it concerns.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    /// What a short report shows.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub evidence: Vec<Evidence>,
    /// What is added when the case is opened in full.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub detail: Vec<Evidence>,
    /// It is about a run of many cases, and nothing shows that this one is to blame.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub of_whole_run: bool,
}

impl Finding {
    pub fn new(message: impl Into<String>) -> Finding {
        Finding { message: message.into(), ..Finding::default() }
    }

    pub fn with(mut self, evidence: Evidence) -> Finding {
        self.evidence.push(evidence);
        self
    }
}

/// A line of a submitted file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Location {
    /// The path within the submission, with `/`.
    pub file: String,
    /// Counted from 1.
    pub line: u32,
    /// The same place in a notebook, of which `file` is the script.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cell: Option<Box<CellLine>>,
}

impl Location {
    pub fn new(file: String, line: u32) -> Location {
        Location { file, line, cell: None }
    }

    /// Such as "line 4" or "line 4 of cell 2".
    pub fn line_in_words(&self) -> String {
        match &self.cell {
            Some(cell) => format!("line {} of cell {}", cell.line, cell.number),
            None => format!("line {}", self.line),
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.cell {
            Some(cell) => cell.fmt(f),
            None => write!(f, "{}:{}", self.file, self.line),
        }
    }
}

/// A line of a notebook's cell.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, Display)]
#[display("{notebook}, cell {number}, line {line}")]
pub struct CellLine {
    /// The path within the submission.
    pub notebook: String,
    /// Counted from 1, with Markdown cells.
    pub number: u32,
    /// Counted from 1 in the cell.
    pub line: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Evidence {
    /// Two texts to compare line by line. Both begin at `first_line` of the whole.
    Diff { expected: String, actual: String, first_line: usize },
    /// Grids to draw side by side.
    Pictures { pictures: Vec<Picture> },
    /// A small table of values. `header` may be empty.
    Table { header: Vec<String>, rows: Vec<Vec<String>> },
    /// Counts at several sizes of input, to draw as lines on logarithmic axes.
    Chart { title: String, series: Vec<Series> },
    /// Text to show as it is. A cut is marked in the text.
    Log { title: String, text: String },
}

impl Evidence {
    /// A log, with its middle cut out when it is long.
    pub fn log(title: impl Into<String>, text: &str) -> Evidence {
        let text = if text.len() <= 2 * LOG_END_BYTES {
            text.to_owned()
        } else {
            let head = text.floor_char_boundary(LOG_END_BYTES);
            let tail = text.ceil_char_boundary(text.len() - LOG_END_BYTES);
            format!("{}\n[... {} bytes cut ...]\n{}", &text[..head], tail - head, &text[tail..])
        };
        Evidence::Log { title: title.into(), text }
    }

    pub fn pictures(pictures: impl IntoIterator<Item = Picture>) -> Evidence {
        Evidence::Pictures { pictures: pictures.into_iter().collect() }
    }
}

/// One line of a chart.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Series {
    pub name: String,
    pub role: Role,
    /// Each is a size and its count, the smallest size first.
    pub points: Vec<[u64; 2]>,
}

/// A grid with one character for each cell.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Picture {
    pub title: String,
    /// The rows from the top. A student's rows may differ in length.
    pub rows: Vec<String>,
    /// How to paint each character. The others stay plain.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub palette: Vec<Swatch>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub highlights: Vec<Highlight>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub trails: Vec<Trail>,
    /// A remark to set beside or under the grid.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub caption: String,
}

/// A cell counted from 1, top left. A trail that leaves the grid has row or column 0, or one past the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Cell {
    pub row: usize,
    pub column: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Swatch {
    pub symbol: char,
    pub shade: Shade,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Shade {
    /// Something in the way.
    Solid,
    /// Nothing there.
    Empty,
    /// A cell that stands out from the rest, such as a start or a goal.
    Accent,
    /// One of several colours that are only to be told apart, counted from 1.
    Colour(u8),
}

/// Cells to point at.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Highlight {
    pub role: Role,
    pub cells: Vec<Cell>,
}

/// A walk through neighbouring cells.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Trail {
    pub role: Role,
    pub cells: Vec<Cell>,
    /// The last step could not be taken.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub blocked: bool,
}

/// Whose answer a highlight or a trail shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// The student's.
    Actual,
    /// A right one.
    Expected,
}
