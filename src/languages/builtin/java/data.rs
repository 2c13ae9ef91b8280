//! Putting a submission's data files where its code will look for them.
//!
//! A `main` opens names such as `./src/cave.txt`, which were right in the student's own project.
//! Since then an archive may have added a folder above it, or a course site flattened it.

use crate::languages::paths::{file_name, folder, is_free};
use crate::model::Files;
use crate::syntax;

const MAX_FILES: usize = 100;
/// Of the paths that the code gives one file.
const MAX_PATHS: usize = 8;
const MAX_PATH_BYTES: usize = 255;
const MAX_FILE_BYTES: usize = 256 << 10;

/// The submitted files, and copies of its data files under other likely names that are free.
pub fn with_copies(files: &Files, entry: &str, strings: &[&str]) -> Files {
    let src = format!("/{entry}").rfind("/src/");
    let top = src.map_or(folder(entry), |at| &entry[..at]);
    let is_data = |path: &&String| {
        !syntax::is_source(path)
            && !path.starts_with('.')
            && !path.contains("/.")
            && files[*path].len() <= MAX_FILE_BYTES
    };
    let mut data: Vec<&String> = files.keys().filter(is_data).collect();
    data.sort_by_key(|path| !path.starts_with(top));
    data.truncate(MAX_FILES);

    let in_project =
        data.iter().filter_map(|&path| Some((path.strip_prefix(top)?.to_owned(), path)));
    let elsewhere = data.iter().flat_map(|&path| {
        let name = file_name(path);
        let usual = [name.to_owned(), format!("src/{name}")];
        written_paths(strings, name).into_iter().chain(usual).map(move |place| (place, path))
    });
    let mut all = files.clone();
    for (place, path) in in_project.chain(elsewhere) {
        if is_free(&all, &place) {
            all.insert(place, files[path].clone());
        }
    }
    all
}

/// The relative paths in the code's strings that end in this file name.
fn written_paths(strings: &[&str], name: &str) -> Vec<String> {
    let is_plain = |part: &str| {
        !["", ".", ".."].contains(&part)
            && !part.contains(|c: char| c.is_control() || "\\:".contains(c))
    };
    let paths = strings.iter().map(|text| text.trim_start_matches("./"));
    let named = paths.filter(|path| path.len() <= MAX_PATH_BYTES && file_name(path) == name);
    named.filter(|path| path.split('/').all(is_plain)).take(MAX_PATHS).map(String::from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Which submitted file is found under `name`. Each file holds its own path.
    fn found(paths: &[&str], entry: &str, name: &str) -> Option<String> {
        let files = paths.iter().map(|&path| (path.to_owned(), path.into())).collect();
        let all = with_copies(&files, entry, &[&format!("./{name}")]);
        all.get(name).map(|bytes| String::from_utf8_lossy(bytes).into_owned())
    }

    #[test]
    fn a_file_is_found_however_the_project_was_moved() {
        assert_eq!(found(&["src/a.txt"], "src/A.java", "a.txt").unwrap(), "src/a.txt");
        assert_eq!(found(&["a.txt"], "A.java", "src/a.txt").unwrap(), "a.txt");
        assert_eq!(found(&["a.txt"], "A.java", "data/caves/a.txt").unwrap(), "a.txt");
        let two_projects = ["Old/src/a.txt", "Proj/src/a.txt"];
        assert_eq!(
            found(&two_projects, "Proj/src/p/A.java", "src/a.txt").unwrap(),
            "Proj/src/a.txt"
        );
    }

    #[test]
    fn nothing_submitted_is_displaced_and_nothing_lands_outside() {
        assert_eq!(found(&["a.txt", "src/a.txt"], "src/A.java", "a.txt").unwrap(), "a.txt");
        assert_eq!(found(&["b/a", "a/c"], "A.java", "a"), None);
        assert_eq!(found(&["a.txt", "src"], "A.java", "src/a.txt"), None);
        assert_eq!(found(&["a.txt"], "A.java", "../a.txt"), None);
    }
}
