//! Choosing which of a submission's files are compared.

use crate::model::Files;
use crate::results::Sources;
use crate::syntax::{is_source, without_txt};
use crate::text;

/// How much of one submission's source code is compared.
const MAX_SOURCE_BYTES: usize = 256 << 10;

/// The code among the files: the `entry` first, whatever its language, and then the smallest.
pub fn select_sources(files: &Files, entry: Option<&str>) -> Sources {
    let is_entry = |path: &str| Some(path) == entry;
    let named = files.iter().map(|(path, contents)| {
        let original = without_txt(path).filter(|original| !files.contains_key(*original));
        (original.unwrap_or(path), contents)
    });
    let mut code: Vec<_> = named.filter(|(path, _)| is_entry(path) || is_source(path)).collect();
    code.sort_by_key(|(path, contents)| (!is_entry(path), contents.len()));
    let mut remaining = MAX_SOURCE_BYTES;
    let mut sources = Sources::new();
    for (path, contents) in code {
        if remaining == 0 {
            break;
        }
        let mut text = text::decode(contents);
        text.truncate(text.floor_char_boundary(remaining));
        remaining = remaining.saturating_sub(contents.len().max(text.len()));
        sources.insert(path.to_owned(), text);
    }
    sources
}
