//! How much code two submissions share. It is evidence for staff to look at, and touches no score.

mod passages;
mod prints;
mod ranking;

use std::collections::BTreeMap;

use crate::model::Files;
use crate::source::is_source;
use crate::text;
pub use passages::side_by_side;
pub use prints::{Prints, Starter};
pub use ranking::pairs;

/// How much of one submission's source code is compared.
const MOST_SOURCE_BYTES: usize = 256 << 10;

/// Source code by path.
pub type Sources = BTreeMap<String, String>;

/// The code among the files: the `entry` first, whatever its language, and then the smallest.
pub fn sources(files: &Files, entry: Option<&str>) -> Sources {
    let is_entry = |path: &str| Some(path) == entry;
    let mut code: Vec<_> = files.iter().filter(|(path, _)| is_entry(path) || is_source(path)).collect();
    code.sort_by_key(|(path, contents)| (!is_entry(path), contents.len()));
    let mut room = MOST_SOURCE_BYTES;
    let mut sources = Sources::new();
    for (path, contents) in code {
        if room == 0 {
            break;
        }
        let mut text = text::decode(contents);
        text.truncate(text.floor_char_boundary(room));
        room = room.saturating_sub(contents.len().max(text.len()));
        sources.insert(path.clone(), text);
    }
    sources
}
