//! The `[cave]` table of a spec.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::AuthorError;

const MAX_SIDE: usize = 2000;

/// The options of the cave rules.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "CaveOptions")]
pub struct Options {
    /// Every cave is one unbranched corridor, and a path has at least 4 moves in 2 directions. With
    /// `false`, caves may have branches, loops and rooms.
    pub corridor: bool,
    /// Only a shortest path is right.
    pub shortest: bool,
    /// The most rows, and the most columns, of a case. From 6 to 2,000.
    pub max_side: usize,
    /// The most cells that can be reached from the start. It keeps plain recursion fair in Python.
    pub max_reachable: usize,
}

impl Default for Options {
    fn default() -> Options {
        Options { corridor: true, shortest: false, max_side: 60, max_reachable: 900 }
    }
}

impl Options {
    pub(super) fn validate(&self) -> Result<(), AuthorError> {
        if !(6..=MAX_SIDE).contains(&self.max_side) || self.max_reachable < 8 {
            return Err(AuthorError::new("these limits on a cave's size are out of range").help(
                format!("`max_side` runs from 6 to {MAX_SIDE}, and `max_reachable` from 8"),
            ));
        }
        Ok(())
    }
}
