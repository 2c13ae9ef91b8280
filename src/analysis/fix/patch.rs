//! From edited text back to the submitted files, and to a diff.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use similar::{DiffOp, DiffTag, TextDiff};

use crate::model::{Bytes, Files, Location};
use crate::syntax::notebook::Layout;
use crate::text;

/// Decoded source files, by path.
pub type Sources = BTreeMap<String, String>;

/// With its cell, in a notebook.
pub fn located(sources: &Sources, path: &str, line: u32) -> Location {
    let layout = sources.get(path).and_then(|code| Layout::of(code));
    let cell = layout.and_then(|layout| layout.cell_line(path, line));
    Location { cell, ..Location::new(path.to_owned(), line) }
}

/// The files with these sources in place. A line that is not changed keeps its bytes.
pub fn patched_files(files: &Files, sources: &Sources) -> Files {
    let mut patched = files.clone();
    for (path, saved) in &mut patched {
        if let Some(new) = sources.get(path) {
            *saved = patched_bytes(saved, new);
        }
    }
    patched
}

fn patched_bytes(saved: &Bytes, new: &str) -> Bytes {
    let old = text::decode(saved);
    let saved_lines: Vec<&[u8]> = saved.split_inclusive(|byte| *byte == b'\n').collect();
    if old == new {
        return saved.clone();
    } else if saved.contains(&0) || saved_lines.len() != old.lines().count() {
        return new.into();
    }
    let line_end =
        if saved_lines.first().is_some_and(|line| line.ends_with(b"\r\n")) { "\r\n" } else { "\n" };
    let (new_lines, mut bytes) = (new.split_inclusive('\n').collect::<Vec<_>>(), Vec::new());
    for operation in TextDiff::from_lines(old.as_str(), new).ops() {
        match operation.as_tag_tuple() {
            (DiffTag::Equal, kept, _) => bytes.extend(saved_lines[kept].concat()),
            (.., added) => bytes.extend(new_lines[added].concat().replace('\n', line_end).bytes()),
        }
    }
    bytes.into()
}

/// For `patch -p1`. `folder` goes before each path.
pub fn unified_diff(files: &Files, patched: &Files, folder: &str) -> String {
    let changed = files
        .iter()
        .filter_map(|(path, old)| Some((path, old, patched.get(path).filter(|new| *new != old)?)));
    let diff = |(path, old, new): (&String, &Bytes, &Bytes)| {
        // Bytes that are not UTF-8 cannot be written here, so they are kept out of the context.
        let context = if std::str::from_utf8(old).is_ok() { 3 } else { 0 };
        let path = format!("{folder}{path}");
        let tab = if path.contains(' ') { "\t" } else { "" };
        let [old, new] = [old, new].map(|bytes| String::from_utf8_lossy(bytes).into_owned());
        let diff = TextDiff::from_lines(old.as_str(), new.as_str());
        diff.unified_diff()
            .context_radius(context)
            .header(&format!("a/{path}{tab}"), &format!("b/{path}{tab}"))
            .to_string()
    };
    changed.map(diff).collect()
}

/// The lines that are removed or those that are added, whichever are more.
pub fn changed_lines(old: &Sources, new: &Sources) -> usize {
    let (mut removed, mut added) = (0, 0);
    for (old, new) in old.values().zip(new.values()).filter(|(old, new)| old != new) {
        for operation in TextDiff::from_lines(old.as_str(), new.as_str()).ops() {
            if operation.tag() != DiffTag::Equal {
                removed += operation.old_range().len();
                added += operation.new_range().len();
            }
        }
    }
    removed.max(added)
}

/// The line of `old` that this line of `new` came from, or is nearest to.
pub fn original_line(old: &str, new: &str, line: u32) -> u32 {
    let (diff, index) = (TextDiff::from_lines(old, new), line as usize - 1);
    let operation = diff.ops().iter().find(|operation| operation.new_range().contains(&index));
    let index = operation.map_or(index, |operation| {
        let (from, to) = (operation.old_range(), operation.new_range());
        from.start + (index - to.start).min(from.len().saturating_sub(1))
    });
    (index + 1).min(old.lines().count()) as u32
}

/// One run of changed lines.
pub struct Hunk {
    /// Its first line in the old text.
    pub location: Location,
    /// The old lines that it changes, or that an insertion stands between.
    pub lines: RangeInclusive<u32>,
    /// The new sources with this hunk undone.
    pub without: Sources,
}

pub fn hunks(old: &Sources, new: &Sources) -> Vec<Hunk> {
    let mut hunks = Vec::new();
    for ((path, before), after) in old.iter().zip(new.values()) {
        let [old_lines, new_lines] =
            [before, after].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
        let diff = TextDiff::from_lines(before.as_str(), after.as_str());
        for (_, from, to) in
            diff.ops().iter().map(DiffOp::as_tag_tuple).filter(|op| op.0 != DiffTag::Equal)
        {
            let undone = [&new_lines[..to.start], &old_lines[from.clone()], &new_lines[to.end..]];
            let mut without = new.clone();
            without.insert(path.clone(), undone.concat().concat());
            let (first, last) = (from.start as u32 + 1, from.end as u32);
            let location = Location::new(path.clone(), first.min(old_lines.len() as u32));
            hunks.push(Hunk { location, lines: first.min(last)..=first.max(last), without });
        }
    }
    hunks
}

/// For each line of a new text, the old one that it came from.
pub struct LineMap(BTreeMap<String, Vec<(u32, bool)>>);

impl LineMap {
    /// A line that was only moved or indented is still the same line.
    pub fn new(old: &Sources, new: &Sources) -> LineMap {
        let of_file = |((path, old), new): ((&String, &String), &String)| {
            let [old, new] = [old, new].map(|text| Vec::from_iter(text.lines().map(bare)));
            let operations = similar::capture_diff_slices(similar::Algorithm::Myers, &old, &new);
            let changed = operations.iter().filter(|it| it.tag() != DiffTag::Equal);
            let gone = Vec::from_iter(changed.flat_map(DiffOp::old_range));
            let origin = |operation: &DiffOp, at: usize| {
                let (tag, from, to) = operation.as_tag_tuple();
                let moved = gone.iter().find(|it| tag != DiffTag::Equal && old[**it] == new[at]);
                let paired = from
                    .clone()
                    .filter(|it| tag == DiffTag::Equal || !new.contains(&old[*it]))
                    .nth(at - to.start);
                let own = moved.copied().or(paired);
                (
                    own.unwrap_or(from.start.min(old.len().saturating_sub(1))) as u32 + 1,
                    own.is_none(),
                )
            };
            let lines = operations.iter().flat_map(|it| it.new_range().map(move |at| (it, at)));
            (path.clone(), lines.map(|(operation, at)| origin(operation, at)).collect())
        };
        LineMap(old.iter().zip(new.values()).map(of_file).collect())
    }

    /// With whether the line was added, and so only lies near that place.
    pub fn original(&self, at: &Location) -> (Location, bool) {
        let (line, is_added) =
            self.0[&at.file].get(at.line as usize - 1).copied().unwrap_or((at.line, true));
        (Location::new(at.file.clone(), line), is_added)
    }
}

/// Without its layout and its braces.
pub fn bare(line: &str) -> String {
    line.chars().filter(|c| !c.is_whitespace() && !"{}".contains(*c)).collect()
}

/// The old lines that differ in more than layout and braces.
pub fn rewritten_lines(old: &Sources, new: &Sources) -> Vec<Location> {
    let mut lines = Vec::new();
    for ((path, old), new) in old.iter().zip(new.values()) {
        let [old, new] = [old, new].map(|text| Vec::from_iter(text.lines().map(bare)));
        let operations = similar::capture_diff_slices(similar::Algorithm::Myers, &old, &new);
        let changed =
            operations.iter().filter(|it| it.tag() != DiffTag::Equal).flat_map(DiffOp::old_range);
        lines.extend(
            changed
                .filter(|at| !old[*at].is_empty())
                .map(|at| Location::new(path.clone(), at as u32 + 1)),
        );
    }
    lines
}
