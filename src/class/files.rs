//! Which of a student's files their record keeps, for staff to read.

use super::similarity;
use crate::model::Files;
use crate::results::{OtherFiles, Sources};
use crate::syntax::without_txt;
use crate::text;

/// How much text is kept of one submission beside its source code, and of one such file.
const MAX_TEXT_BYTES: usize = 256 << 10;
const MAX_FILE_BYTES: usize = 64 << 10;

/// The source code, and the rest. `entry` is the program's file.
pub fn select(files: &Files, entry: Option<&str>) -> (Sources, OtherFiles) {
    let sources = similarity::select_sources(files, entry);
    let mut by_size: Vec<_> = files.iter().collect();
    by_size.sort_by_key(|(_, contents)| contents.len());
    let (mut others, mut remaining) = (OtherFiles::new(), MAX_TEXT_BYTES);
    for (path, contents) in by_size {
        let renamed = without_txt(path).filter(|name| !files.contains_key(*name));
        let name = renamed.unwrap_or(path);
        if let Some(source) = sources.get(name) {
            let is_cut = source.len() != contents.len() && *source != text::decode(contents);
            others.extend(is_cut.then(|| (name.to_owned(), None)));
            continue;
        }
        let fits = contents.len() <= remaining.min(MAX_FILE_BYTES);
        let kept = fits.then(|| text::decode(contents)).filter(|text| !is_binary(text));
        remaining -= if kept.is_some() { contents.len() } else { 0 };
        others.insert(path.clone(), kept);
    }
    (sources, others)
}

fn is_binary(text: &str) -> bool {
    text.contains(|c: char| c.is_control() && !c.is_whitespace() && c != '\x1B')
}
