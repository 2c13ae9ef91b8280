//! The `[match3]` table of a spec.

use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::AuthorError;

const SIDES: RangeInclusive<usize> = 3..=30;
/// A colour is printed as one digit.
pub const MAX_COLOURS: u8 = 9;

/// The options of the match-3 rules.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "Match3Options")]
pub struct Options {
    /// The board's height, from 3 to 30.
    pub rows: usize,
    /// The board's width, from 3 to 30.
    pub columns: usize,
    /// How many colours there are, from 3 to 9. They are numbered from 1.
    pub colours: u8,
    /// The points for a group of 3 cells, of 4 cells, and so on.
    pub points: Vec<u32>,
    /// What each cell adds to a group that is larger than the last entry of `points`.
    pub extra_cell_points: u32,
    /// The program gets no input and draws its own colours. Criteria name the games as `@games`.
    pub random: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            rows: 8,
            columns: 8,
            colours: 5,
            points: vec![10, 15, 20, 30, 40, 70, 100, 150],
            extra_cell_points: 50,
            random: false,
        }
    }
}

impl Options {
    pub(super) fn validate(&self) -> Result<(), AuthorError> {
        let ranges = [
            ("rows", self.rows, SIDES),
            ("columns", self.columns, SIDES),
            ("colours", self.colours.into(), 3..=MAX_COLOURS.into()),
        ];
        for (key, value, range) in ranges {
            if !range.contains(&value) {
                return Err(AuthorError::new(format!("`{key}` in [match3] is {value}"))
                    .help(format!("use a number from {} to {}", range.start(), range.end())));
            }
        }
        if self.points.is_empty() {
            return Err(AuthorError::new("`points` in [match3] is empty")
                .help("list the points for 3 cells, 4 cells and so on, such as [10, 15, 20]"));
        }
        Ok(())
    }
}
