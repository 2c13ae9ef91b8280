//! The submitted files that a program's strings name, and names that work only on one computer.

use std::collections::{HashMap, HashSet};

use crate::languages::paths::{file_name, folder};
use crate::languages::source::Source;
use crate::model::{Files, Note};
use crate::text;

const MAX_WARNINGS: usize = 3;
const MAX_PATH_BYTES: usize = 300;
/// More files of one name than this are not looked at, which keeps the search linear.
const MAX_NAMESAKES: usize = 16;

/// The submitted paths, by their file name in lower case.
pub struct FileIndex<'a> {
    files: &'a Files,
    by_name: HashMap<String, Vec<&'a str>>,
}

impl<'a> FileIndex<'a> {
    pub fn new(files: &'a Files) -> FileIndex<'a> {
        let mut by_name: HashMap<String, Vec<&str>> = HashMap::new();
        for path in files.keys() {
            by_name.entry(file_name(path).to_lowercase()).or_default().push(path);
        }
        FileIndex { files, by_name }
    }

    fn namesakes(&self, path: &str) -> impl Iterator<Item = &'a str> {
        let found = self.by_name.get(&file_name(path).to_lowercase());
        found.into_iter().flatten().take(MAX_NAMESAKES).copied()
    }

    /// The other files that the sources name, at the paths that they have from the submission's top
    /// and from the folder of `entry`.
    pub fn data_files(&self, sources: &[&Source], entry: &str) -> Files {
        let strings = sources.iter().flat_map(|source| source.strings());
        let named = strings.flat_map(|(_, written)| {
            self.namesakes(written).filter(|path| file_name(path) == file_name(written))
        });
        let mut data = Files::new();
        let built: HashSet<&str> = sources.iter().map(|source| source.path.as_str()).collect();
        for path in named.filter(|path| !built.contains(path)) {
            data.entry(path.to_owned()).or_insert_with(|| self.files[path].clone());
            if let Some(relative) = path.strip_prefix(folder(entry)) {
                data.insert(relative.to_owned(), self.files[path].clone());
            }
        }
        data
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
