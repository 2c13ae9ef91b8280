//! What staff wrote on a student's work.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{CellLine, Points};

/// A comment by staff, on some lines or on the work as a whole.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Comment {
    pub text: String,
    /// What it adds, or takes off if negative. The criterion or an adjustment includes it already.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub points: Option<Points>,
    /// The criterion that the points belong to. Without one they adjust the total.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub criterion: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lines: Option<LineRange>,
    /// The first of `lines`, if they are in a notebook.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cell: Option<Box<CellLine>>,
    /// The code that it was written on, when the submission no longer has that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub earlier_code: Option<String>,
}

/// Lines of a submitted file, counted from 1. `last` is included.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct LineRange {
    pub file: String,
    pub first: u32,
    pub last: u32,
}

impl LineRange {
    /// Their text, if `code` has them all.
    pub fn text_in(&self, code: &str) -> Option<String> {
        let lines: Vec<&str> = code.lines().collect();
        let range = (self.first as usize).checked_sub(1)?..self.last as usize;
        Some(lines.get(range).filter(|lines| !lines.is_empty())?.join("\n"))
    }
}

impl fmt::Display for LineRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            LineRange { file, first, last } if first == last => write!(f, "{file}, line {first}"),
            LineRange { file, first, last } => write!(f, "{file}, lines {first} to {last}"),
        }
    }
}
