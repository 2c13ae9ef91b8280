//! Where a spec's files are kept: in a folder, or inside the binary.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use globset::GlobBuilder;
use include_dir::{Dir, DirEntry, include_dir};
use itertools::Itertools;
use walkdir::WalkDir;

use crate::graders::SpecFiles;
use crate::model::{AuthorError, Bytes, Files};
use crate::{disk, text};

pub const SPEC_FILE: &str = "whymark.toml";
/// Where a student kit keeps everything but its spec file.
pub const KIT_FOLDER: &str = ".whymark";

static SPECS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/specs");
static FIXTURES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/fixtures");

/// All the files of one spec are held in memory.
const MAX_BYTES: usize = 1 << 30;
const MAX_LISTED: usize = 100_000;
const MAX_DEPTH: usize = 32;

/// The bundled specs' names and texts, in order of name.
pub fn bundled() -> BTreeMap<&'static str, &'static str> {
    SPECS
        .files()
        .filter_map(|file| {
            Some((file.path().to_str()?.strip_suffix(".toml")?, file.contents_utf8()?))
        })
        .collect()
}

#[derive(Clone)]
pub struct SpecDir {
    /// `None` for a bundled spec.
    folder: Option<PathBuf>,
    /// Every file that was read, by its path as the spec gives it.
    read: BTreeMap<String, Bytes>,
    bytes: usize,
}

impl SpecDir {
    pub fn new(folder: Option<&Path>) -> SpecDir {
        SpecDir { folder: folder.map(Path::to_owned), read: BTreeMap::new(), bytes: 0 }
    }

    pub fn into_files(self) -> BTreeMap<String, Bytes> {
        self.read
    }

    /// The file as messages name it.
    pub fn display(&self, path: &str) -> String {
        match &self.folder {
            Some(folder) => folder.join(normalize(path)).display().to_string(),
            None => normalize(&format!("specs/{path}")),
        }
    }

    pub fn is_file(&self, path: &str) -> bool {
        match &self.folder {
            Some(folder) => folder.join(normalize(path)).is_file(),
            None => matches!(embedded(path), Some(DirEntry::File(_))),
        }
    }

    pub fn read(&mut self, path: &str) -> Result<Bytes, AuthorError> {
        let path = normalize(path);
        if let Some(bytes) = self.read.get(&path) {
            return Ok(bytes.clone());
        }
        let bytes: Bytes = match (&self.folder, embedded(&path)) {
            (Some(folder), _) => disk::read(&folder.join(&path))?.into(),
            (None, Some(DirEntry::File(file))) => file.contents().into(),
            (None, _) => return Err(self.missing(&path)),
        };
        self.bytes += bytes.len();
        if self.bytes > MAX_BYTES {
            let most = text::size(MAX_BYTES as u64);
            return Err(AuthorError::new(format!("the spec's files come to more than {most}"))
                .help("use fewer or smaller fixtures"));
        }
        self.read.insert(path, bytes.clone());
        Ok(bytes)
    }

    /// One file by its own name, or all the files of a folder by their paths within it.
    pub fn tree(&mut self, path: &str) -> Result<Files, AuthorError> {
        let path = normalize(path);
        if self.is_file(&path) {
            let name = path.rsplit('/').next().unwrap_or(&path);
            return Ok(Files::from([(name.to_owned(), self.read(&path)?)]));
        }
        let names = self.list(&path, MAX_DEPTH)?;
        if names.is_empty() {
            return Err(self.missing(&path));
        }
        names.into_iter().map(|name| Ok((name.clone(), self.read(&join(&path, &name))?))).collect()
    }

    /// As `tree`, but a folder that is missing or empty is no mistake.
    pub fn folder_if_any(&mut self, path: &str) -> Result<Files, AuthorError> {
        if self.list(&normalize(path), MAX_DEPTH)?.is_empty() {
            Ok(Files::new())
        } else {
            self.tree(path)
        }
    }

    /// The files that match, with `2` before `10`.
    pub fn glob(&self, pattern: &str) -> Result<Vec<String>, AuthorError> {
        let pattern = normalize(pattern);
        if self.is_file(&pattern) {
            return Ok(vec![pattern]);
        }
        let wild = pattern.find(['*', '?', '[', '{']).unwrap_or(pattern.len());
        let (folder, rest) = match pattern[..wild].rfind('/') {
            Some(slash) => (&pattern[..slash], &pattern[slash + 1..]),
            None => ("", pattern.as_str()),
        };
        let matcher = GlobBuilder::new(rest).literal_separator(true).build().map_err(|error| {
            AuthorError::new(format!("this is not a valid glob: {}", error.kind()))
                .help("write one such as \"fixtures/*.in\"")
        })?;
        let matcher = matcher.compile_matcher();
        let depth = if rest.contains("**") { MAX_DEPTH } else { rest.matches('/').count() + 1 };
        let mut names = self.list(folder, depth)?;
        names.retain(|name| matcher.is_match(name));
        names.sort_by_cached_key(|name| natural_order(name));
        Ok(names.iter().map(|name| join(folder, name)).collect())
    }

    /// The paths of the files beneath `folder`, without those that systems and editors leave.
    fn list(&self, folder: &str, depth: usize) -> Result<Vec<String>, AuthorError> {
        let mut names = Vec::new();
        if let Some(top) = &self.folder {
            let top = top.join(if folder.is_empty() { "." } else { folder });
            let walk = WalkDir::new(&top).follow_links(true).min_depth(1).max_depth(depth);
            let entries =
                walk.into_iter().filter_entry(|e| !is_junk(&e.file_name().to_string_lossy()));
            for (count, entry) in (1..).zip(entries) {
                match entry {
                    _ if count > MAX_LISTED => {
                        let message = format!(
                            "more than {MAX_LISTED} files and folders lie beneath this path"
                        );
                        return Err(AuthorError::new(message).help("name a smaller folder"));
                    }
                    Ok(entry) if entry.file_type().is_dir() && entry.depth() == MAX_DEPTH => {
                        let message =
                            format!("{} is {MAX_DEPTH} folders deep", entry.path().display());
                        return Err(AuthorError::new(message).help("move its files further up"));
                    }
                    Ok(entry) if entry.file_type().is_dir() => {}
                    Ok(entry) => names.push(relative(entry.path(), &top)),
                    Err(_) if !top.is_dir() => break,
                    // A case that went missing without a word would change everyone's grade.
                    Err(error) => {
                        return Err(AuthorError::new(format!("could not list the files: {error}"))
                            .help("mend or remove that entry"));
                    }
                }
            }
        } else if let Some(DirEntry::Dir(top)) = embedded(folder) {
            let mut folders = vec![top];
            while let Some(next) = folders.pop() {
                names.extend(next.files().map(|file| relative(file.path(), top.path())));
                folders.extend(next.dirs());
            }
            names.retain(|name| !name.split('/').any(is_junk));
        }
        Ok(names)
    }

    fn missing(&self, path: &str) -> AuthorError {
        let help = if path.contains(['*', '?']) {
            "this key takes a plain path, not a glob; a folder's path gives all of its files"
        } else {
            "paths are relative to the spec file"
        };
        AuthorError::new(format!("there is no file at {}", self.display(path))).help(help)
    }
}

impl SpecFiles for SpecDir {
    fn tree(&mut self, path: &str) -> Result<Files, AuthorError> {
        SpecDir::tree(self, path)
    }

    fn entries(&self, glob: &str) -> Result<Vec<String>, AuthorError> {
        let depth = normalize(glob).split('/').count();
        let within =
            if glob.contains("**") { Vec::new() } else { self.glob(&format!("{glob}/**"))? };
        let folders = within.iter().map(|path| path.split('/').take(depth).join("/"));
        let all = self.glob(glob)?.into_iter().chain(folders).unique();
        Ok(all.sorted_by_cached_key(|path| natural_order(path)).collect())
    }
}

fn embedded(path: &str) -> Option<&'static DirEntry<'static>> {
    match normalize(&format!("specs/{path}")).split_once('/')? {
        ("specs", rest) => SPECS.get_entry(rest),
        ("fixtures", rest) => FIXTURES.get_entry(rest),
        _ => None,
    }
}

/// Whether systems or editors leave files of this name. Listings pass them over.
pub fn is_junk(name: &str) -> bool {
    name.starts_with('.')
        || name.ends_with('~')
        || matches!(name, "__MACOSX" | "__pycache__" | "Thumbs.db" | "desktop.ini")
}

fn relative(path: &Path, top: &Path) -> String {
    path.strip_prefix(top).unwrap_or(path).to_string_lossy().replace('\\', "/")
}

fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

/// The path with `/` between its parts, and with `..` only at its start.
fn normalize(path: &str) -> String {
    let mut parts: Vec<&str> = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    format!("{}{}", if path.starts_with('/') { "/" } else { "" }, parts.join("/"))
}

fn natural_order(name: &str) -> Vec<(usize, Vec<u8>)> {
    let pieces = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let digits = |piece: &[u8]| piece.iter().filter(|byte| byte.is_ascii_digit()).count();
    pieces.map(|piece| (digits(piece), piece.to_vec())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_from_any_system_are_normalized() {
        assert_eq!(normalize(r".\fixtures\\a/../b.in"), "fixtures/b.in");
        assert_eq!(normalize("../../a"), "../../a");
    }

    #[test]
    fn a_glob_orders_numbers_by_value_and_skips_junk() {
        let folder = tempfile::TempDir::new().unwrap();
        for name in ["10.in", "2.in", "._2.in", "2.out", "deep/3.in"] {
            disk::replace(&folder.path().join("cases").join(name), b"").unwrap();
        }
        let dir = SpecDir::new(Some(folder.path()));
        assert_eq!(dir.glob("cases/*.in").unwrap(), ["cases/2.in", "cases/10.in"]);
        assert_eq!(dir.glob("**/3.in").unwrap(), ["cases/deep/3.in"]);
        assert!(dir.glob("elsewhere/*.in").unwrap().is_empty());
    }
}
