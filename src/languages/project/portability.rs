//! Warning about file names that work only on the student's own computer.

use crate::languages::paths::file_name;
use crate::languages::source::Source;
use crate::model::{Files, Note};
use crate::syntax::Token;
use crate::text;

const MAX_WARNINGS: usize = 3;

pub fn warnings<'a>(sources: impl Iterator<Item = &'a Source>, files: &Files) -> Vec<Note> {
    let strings = sources.flat_map(|source| source.strings().map(move |found| (source, found)));
    let warn = |(source, (token, written)): (&Source, (&Token, &str))| {
        let (problem, right) = problem(written, files)?;
        let (line, written) = (token.line, text::excerpt(written, 80));
        Some(Note::new(format!(
            "{}:{line}: the file name \"{written}\" {problem}. Write \"{right}\".",
            source.path
        )))
    };
    strings.filter_map(warn).take(MAX_WARNINGS).collect()
}

/// What is wrong with a string that means a submitted file, and how to write it.
fn problem<'a>(written: &str, files: &'a Files) -> Option<(&'static str, &'a str)> {
    if !file_name(written).contains('.') || written.len() > 300 {
        return None;
    }
    let slashed = written.replace("\\\\", "/").replace('\\', "/");
    let name = slashed.trim_start_matches("./");
    let ending = |path: &'a String, same: fn(&str, &str) -> bool| {
        let end = path.get(path.len().checked_sub(name.len())?..)?;
        let is_whole = path.len() == name.len() || path[..path.len() - name.len()].ends_with('/');
        (is_whole && same(end, name)).then_some(end)
    };
    let is_absolute =
        name.get(1..3) == Some(":/") || name.starts_with("/Users/") || name.starts_with("/home/");
    if is_absolute {
        let right = files.keys().find(|path| file_name(path) == file_name(name))?;
        Some(("works only on your own computer", right))
    } else if let Some(right) = files.keys().find_map(|path| ending(path, |a, b| a == b)) {
        written.contains('\\').then_some(("has backslashes, which work only on Windows", right))
    } else {
        let right = files.keys().find_map(|path| ending(path, str::eq_ignore_ascii_case))?;
        Some(("differs from the file's in upper and lower case, which Linux tells apart", right))
    }
}
