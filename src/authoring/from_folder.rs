//! Starting an assignment from a course's folder, in whichever form it keeps its tests.

use std::path::Path;

use walkdir::WalkDir;

use super::draft::Draft;
use super::from_commands::from_commands;
use super::from_python_tools::{from_doctests, from_python_tools};
use super::from_tests::{Layout, from_tests};
use super::import::{self, import};
use crate::disk;
use crate::model::{AuthorError, Error, Files};
use crate::runner::Options;
use crate::syntax::notebook;

const MAX_FILES: usize = 20_000;
const MAX_FILE_BYTES: u64 = 32 << 20;
const BUILD_FOLDERS: [&str; 9] = [
    ".git",
    ".venv",
    "venv",
    "__pycache__",
    "__MACOSX",
    "node_modules",
    "target",
    "build",
    ".gradle",
];
const LOOKED_FOR: &str = "it must hold tests for JUnit, pytest, unittest, doctest, OK, otter, nbgrader, check50, GoogleTest, Catch2, Unity, \
    node:test, Jest or cargo; files such as 1.run with 1.out beside \
    them; GitHub Classroom's autograding.json or workflow; or a problem package's problem.yaml. For other \
    tests, write a spec with `run` cases (docs/commands.md) or a `command` (docs/suites.md)";

/// `path` may also be the archive of a problem package.
pub fn from_folder(path: &Path, name: &str, options: Options) -> Result<Draft, Error> {
    let file_name = path.file_name().unwrap_or_default().to_string_lossy();
    let files = if path.is_file() && notebook::stem(&file_name).is_some() {
        Files::from([(file_name.into_owned(), disk::read(path)?.into())])
    } else if !path.is_dir() || path.join(import::PROBLEM_FILE).exists() {
        return import(path, name, options);
    } else {
        read_folder(path)?
    };
    let sibling = |name: &str| read_folder(&path.join("..").join(name)).unwrap_or_default();
    if let Some(draft) = from_python_tools(&files, &sibling, name)? {
        return Ok(draft);
    }
    if let Some(draft) = from_commands(&files, name, &options)? {
        return Ok(draft);
    }
    let is_package =
        files.keys().any(|file| file.ends_with(import::PROBLEM_FILE)) || path.join("data").is_dir();
    match Layout::read(path, files.clone())? {
        Some(layout) => from_tests(layout, name, options),
        None if is_package => import(path, name, options),
        None => from_doctests(&files, name)?.ok_or_else(|| {
            let message = format!("{} has no tests that whymark knows", path.display());
            AuthorError::new(message).help(LOOKED_FOR).into()
        }),
    }
}

fn read_folder(top: &Path) -> Result<Files, AuthorError> {
    let is_kept = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !BUILD_FOLDERS.contains(&&*name) && !name.starts_with("._")
    };
    let mut files = Files::new();
    for entry in WalkDir::new(top).into_iter().filter_entry(is_kept).flatten() {
        if files.len() == MAX_FILES {
            let error =
                AuthorError::new(format!("{} has more than {MAX_FILES} files", top.display()));
            return Err(error.help("name the folder of one assignment"));
        }
        if entry.file_type().is_file()
            && entry.metadata().is_ok_and(|data| data.len() <= MAX_FILE_BYTES)
        {
            let path = entry
                .path()
                .strip_prefix(top)
                .unwrap_or(entry.path())
                .to_string_lossy()
                .replace('\\', "/");
            files.insert(path, disk::read(entry.path())?.into());
        }
    }
    Ok(files)
}
