//! Lines of the student's source, as evidence.

use itertools::Itertools;

use crate::model::{Evidence, Files, Location};
use crate::syntax::notebook::Layout;
use crate::text;

const MAX_CHARACTERS: usize = 160;

pub fn line_at(files: &Files, location: &Location) -> Option<String> {
    let source = text::decode(files.get(&location.file)?);
    Some(source.lines().nth((location.line as usize).checked_sub(1)?)?.to_owned())
}

/// One log for each file, or each cell of a notebook.
pub fn show_lines<'l>(
    files: &Files,
    locations: impl Iterator<Item = &'l Location>,
) -> Vec<Evidence> {
    let sorted = locations.sorted_by_key(|at| (&at.file, at.line)).dedup().collect_vec();
    let of_file = |in_file: &[&Location]| {
        let numbered = |at: &&Location| {
            Some(format!(
                "{:>3} | {}\n",
                Layout::locate(at, files).cell.map_or(at.line, |cell| cell.line),
                text::excerpt(&line_at(files, at)?.trim().replace('\t', " "), MAX_CHARACTERS)
            ))
        };
        let lines: String = in_file.iter().filter_map(numbered).collect();
        (!lines.is_empty()).then(|| Evidence::log(in_file[0].to_string(), &lines))
    };
    let cell = |at: &Location| Layout::locate(at, files).cell.map(|cell| cell.number);
    sorted.chunk_by(|a, b| a.file == b.file && cell(a) == cell(b)).filter_map(of_file).collect()
}
