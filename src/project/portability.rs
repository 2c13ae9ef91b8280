//! Names of submitted files that work only on the student's own computer.

use std::collections::HashMap;

use crate::languages::Source;
use crate::languages::paths::{file_name, folder};
use crate::model::{Files, Note};
use crate::text;

const MAX_WARNINGS: usize = 3;
const MAX_PATH_BYTES: usize = 300;
/// More files of one name than this are not looked at, which keeps the search linear.
const MAX_NAMESAKES: usize = 16;

/// The submitted paths, by their file name in lower case.
pub struct FileIndex<'a> {
    by_name: HashMap<String, Vec<&'a str>>,
}

impl<'a> FileIndex<'a> {
    pub fn new(files: &'a Files) -> FileIndex<'a> {
        let mut by_name: HashMap<String, Vec<&str>> = HashMap::new();
        for path in files.keys() {
            by_name.entry(file_name(path).to_lowercase()).or_default().push(path);
        }
        FileIndex { by_name }
    }

    fn namesakes(&self, path: &str) -> impl Iterator<Item = &'a str> {
        let found = self.by_name.get(&file_name(path).to_lowercase());
        found.into_iter().flatten().take(MAX_NAMESAKES).copied()
    }

    pub fn portability_warnings(&self, sources: &[&Source]) -> Vec<Note> {
        let strings = sources.iter().flat_map(|source| source.strings().map(move |s| (source, s)));
        let warnings = strings.filter_map(|(source, (token, written))| {
            let (problem, right) = self.problem(written)?;
            let (path, line, written) = (&source.path, token.line, text::excerpt(written, 80));
            Some(Note::new(
                "unportable-path",
                format!("{path}:{line}: the file name \"{written}\" {problem}. Write \"{right}\"."),
            ))
        });
        warnings.take(MAX_WARNINGS).collect()
    }

    /// What is wrong with a string that means a submitted file, and how to write it.
    fn problem(&self, written: &str) -> Option<(&'static str, &'a str)> {
        if !file_name(written).contains('.') || written.len() > MAX_PATH_BYTES {
            return None;
        }
        let slashed = written.replace("\\\\", "/").replace('\\', "/");
        let name = slashed.trim_start_matches("./");
        let ending = |same: fn(&str, &str) -> bool| {
            self.namesakes(name).find_map(|path| {
                let (start, end) = path.split_at_checked(path.len().checked_sub(name.len())?)?;
                (start == folder(start) && same(end, name)).then_some(end)
            })
        };
        if name.get(1..3) == Some(":/") || name.starts_with("/Users/") || name.starts_with("/home/")
        {
            let right = self.namesakes(name).find(|path| file_name(path) == file_name(name))?;
            Some(("works only on your own computer", right))
        } else if let Some(right) = ending(|a, b| a == b) {
            written.contains('\\').then_some(("has backslashes, which work only on Windows", right))
        } else {
            let right = ending(str::eq_ignore_ascii_case)?;
            Some((
                "differs from the file's in upper and lower case, which Linux tells apart",
                right,
            ))
        }
    }
}
