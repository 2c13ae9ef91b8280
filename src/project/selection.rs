//! The `[submission]` table: which part of an upload is the work.

use std::collections::BTreeSet;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::languages::paths::{ancestors, is_free, is_vendored};
use crate::model::{AuthorError, Bytes, Files, Note};
use crate::syntax::notebook;
use crate::{syntax, text};

/// The starter is laid beside this many copies of the work at most.
const MAX_ROOTS: usize = 16;

/// Which part of an upload is the work.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SubmissionTable {
    /// The work is the folder of this name, in any letter case, wherever it lies in the upload.
    /// Found by trial when left out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
    /// Globs of the only files that are taken. The rest of the program comes from `starter`. All
    /// when left out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<String>,
    /// A command for `sh` that builds the work, such as `make`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub build: Option<String>,
}

/// That table, checked.
#[derive(Default)]
pub struct Selection {
    /// In lower case, with a `/` at each end.
    folder: Option<String>,
    patterns: Vec<String>,
    paths: GlobSet,
}

/// The part of an upload that is the work.
pub struct Selected {
    pub files: Files,
    /// The folders above them, which are left out of their paths, with a `/` after each.
    pub wrapper: String,
    pub note: Option<Note>,
}

impl Selection {
    /// An error comes with the key that it is about.
    pub fn new(table: &SubmissionTable) -> Result<Selection, (String, AuthorError)> {
        let folder = table.folder.as_ref().map(|name| name.replace('\\', "/"));
        let folder =
            folder.map(|name| name.trim_start_matches("./").trim_matches('/').to_lowercase());
        if folder
            .iter()
            .flat_map(|name| name.split('/'))
            .any(|part| ["", ".", ".."].contains(&part))
        {
            let error = AuthorError::new("this is not the name of a folder");
            return Err(("folder".into(), error.help("write one such as \"proj1\"")));
        }
        let (mut paths, mut patterns) = (GlobSetBuilder::new(), Vec::new());
        let refuse = |key: String, error: globset::Error| {
            let error = AuthorError::new(format!("this is not a glob: {}", error.kind()));
            (key, error.help("write one such as \"deque/*.java\""))
        };
        for (number, pattern) in table.files.iter().enumerate() {
            let glob = |pattern: &str| {
                let glob = GlobBuilder::new(pattern)
                    .literal_separator(true)
                    .case_insensitive(true)
                    .build();
                glob.map_err(|error| refuse(format!("files.{number}"), error))
            };
            let pattern = pattern.replace('\\', "/");
            let pattern = pattern.trim_start_matches("./");
            // A folder's name stands for all that it holds.
            paths.add(glob(pattern)?).add(glob(&format!("{}/**", pattern.trim_end_matches('/')))?);
            patterns.push(pattern.to_owned());
        }
        let paths = paths.build().map_err(|error| refuse("files".into(), error))?;
        Ok(Selection { folder: folder.map(|name| format!("/{name}/")), patterns, paths })
    }

    pub fn takes_everything(&self) -> bool {
        self.folder.is_none() && self.patterns.is_empty()
    }

    /// `name` is that of the upload, and `wrapper` the folders in it that hold all its files.
    pub fn select(&self, upload: &Files, name: &str, wrapper: &str) -> Selected {
        let whole = Selected { files: upload.clone(), wrapper: wrapper.to_owned(), note: None };
        self.select_files(self.select_folder(whole, name))
    }

    fn select_folder(&self, upload: Selected, upload_name: &str) -> Selected {
        let Some(name) = &self.folder else { return upload };
        let above = format!("/{upload_name}/{}", upload.wrapper).to_lowercase();
        let is_named = |folder: &str| (above.clone() + &folder.to_lowercase()).ends_with(name);
        let own = upload.files.keys().filter(|path| !is_vendored(path));
        let inner = own.filter_map(|path| ancestors(path).skip(1).find(|folder| is_named(folder)));
        let found: BTreeSet<&str> = inner.collect();
        // Students also hand in what is inside the folder, and not the folder itself.
        let is_at_top = |path: &String| {
            self.paths.is_match(path)
                || path.starts_with("src/")
                || !path.contains('/') && syntax::is_source(path)
        };
        let has_work_at_top = upload.files.keys().any(is_at_top);
        if above.contains(name) && (found.is_empty() || has_work_at_top) {
            return upload;
        }
        let Some(first) = found.first() else {
            let name = name.trim_matches('/');
            let (files, message) = if has_work_at_top {
                (
                    upload.files,
                    format!("There is no folder named {name}, so the whole upload was graded."),
                )
            } else {
                (
                    Files::new(),
                    format!("The work must be in a folder named {name}, and there is none."),
                )
            };
            return Selected {
                files,
                note: Some(Note::for_review("folder-missing", message)),
                ..upload
            };
        };
        // Between several folders of the name, the trials choose.
        let shared =
            ancestors(first).filter(|top| found.iter().all(|other| other.starts_with(top)));
        let prefix = shared.last().unwrap_or_default();
        let inside =
            upload.files.iter().filter(|(path, _)| ancestors(path).any(|f| found.contains(f)));
        let files =
            inside.map(|(path, contents)| (path[prefix.len()..].to_owned(), contents.clone()));
        Selected { files: files.collect(), wrapper: upload.wrapper.clone() + prefix, note: None }
    }

    fn select_files(&self, mut work: Selected) -> Selected {
        if self.patterns.is_empty() || work.files.is_empty() {
            return work;
        }
        let taken = |lost: &str| -> Files {
            let restored = work
                .files
                .iter()
                .map(|(path, contents)| (format!("{lost}{path}"), contents.clone()));
            let is_taken = |(path, saved): &(String, Bytes)| {
                let notebook = notebook::source_of(path, saved);
                notebook.iter().chain([path]).any(|path| self.root_of(path).is_some())
            };
            restored.filter(is_taken).collect()
        };
        // An upload of the taken files alone has lost the folders above them.
        let literal = self.patterns.iter().flat_map(|pattern| ancestors(pattern));
        let mut lost = literal.filter(|folder| !folder.contains(['*', '?', '[', '{']));
        let Some((lost, files)) =
            lost.find_map(|lost| Some((lost, taken(lost))).filter(|(_, files)| !files.is_empty()))
        else {
            let message =
                format!("Only {} is taken, and no file matches.", text::list(&self.patterns, "or"));
            return Selected {
                files: Files::new(),
                note: Some(Note::for_review("files-missing", message)),
                ..work
            };
        };
        work.wrapper.truncate(work.wrapper.strip_suffix(lost).unwrap_or(&work.wrapper).len());
        Selected { files, ..work }
    }

    /// The folder from which one of the patterns matches the path.
    fn root_of<'p>(&self, path: &'p str) -> Option<&'p str> {
        ancestors(path).find(|root| self.paths.is_match(&path[root.len()..]))
    }

    /// The starter's files that complete the selected ones, at the paths where they belong.
    pub fn rest_of_program(&self, selected: &Files, starter: &Files) -> Files {
        let roots: BTreeSet<&str> = selected.keys().filter_map(|path| self.root_of(path)).collect();
        let placed = roots.iter().take(MAX_ROOTS).flat_map(|root| {
            starter.iter().map(move |(path, contents)| (format!("{root}{path}"), contents.clone()))
        });
        placed.filter(|(path, _)| is_free(selected, path)).collect()
    }
}
