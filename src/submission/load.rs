//! From listed entries to a submission: unpack archives, drop ignored files, and read the rest.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::archive::ArchiveError;
use super::entry::{Content, Entry};
use super::error::LoadError;
use super::limits::{self, Quota};
use super::{folder, names, notebooks};
use crate::model::{Files, Note};
use crate::syntax::is_source;
use crate::text;

/// Entries by path. Of two with one path the later stays, as when an archive is unpacked.
type Listing = BTreeMap<String, Entry>;

/// One student's files, in memory.
#[derive(Clone, Debug, Default)]
pub struct Submission {
    pub name: String,
    pub files: Files,
    /// The folders that held all the files and are left out of their paths, with a `/` after each.
    pub wrapper: String,
    /// What was left out, and why.
    pub notes: Vec<Note>,
}

/// Reads a folder, a single file or an archive.
pub fn load(path: &Path) -> Result<Submission, LoadError> {
    let entry = Entry::on_disk(path)?;
    let name = entry.submission_name().to_owned();
    let (mut submission, empty_error) = load_entries(name, vec![entry.into_root()])?;
    // Unlike in a class, being empty is only a note: the student sees it at once and can try again.
    submission
        .notes
        .extend(empty_error.map(|error| Note::new("empty-upload", format!("{error}."))));
    Ok(submission)
}

/// The submission, and an error if it has no content.
pub fn load_entries(
    name: String,
    entries: Vec<Entry>,
) -> Result<(Submission, Option<LoadError>), LoadError> {
    let mut unpacker = Unpacker { remaining: limits::UNPACKED, ..Unpacker::default() };
    let mut listing = unpacker.expand(entries, 0)?;
    let Unpacker { mut notes, mut unused, .. } = unpacker;
    notes.extend(notebooks::add_scripts(&mut listing)?);
    let (kept, left_out) = apply_limits(listing)?;
    if !left_out.is_empty() {
        let message = format!("Left out for size or number: {}.", list_paths(&left_out));
        notes.push(Note {
            review: left_out.iter().any(|path| is_source(path)),
            ..Note::new("files-left-out", message)
        });
    }
    let (mut files, wrapper) = (Files::new(), wrapper(&kept));
    for (path, entry) in strip_wrappers(kept) {
        files.insert(path, entry.read()?.into());
    }
    unused.extend(left_out);
    let empty_error = files.values().all(|contents| contents.is_empty()).then(|| {
        LoadError::new(if unused.is_empty() {
            "the submission is empty; check that the right files were sent".to_owned()
        } else {
            let unused = list_paths(&unused);
            format!("the submission holds no program, only {unused}; it needs the source files")
        })
    });
    Ok((Submission { name, files, wrapper, notes }, empty_error))
}

#[derive(Default)]
struct Unpacker {
    remaining: Quota,
    opened: usize,
    notes: Vec<Note>,
    /// Documents and links that were skipped.
    unused: Vec<String>,
}

impl Unpacker {
    /// The files among `entries` and in their archives. `depth` counts the archives around them.
    fn expand(&mut self, entries: Vec<Entry>, depth: usize) -> Result<Listing, LoadError> {
        let (archives, mut files): (Listing, Listing) =
            self.files(entries)?.into_iter().partition(|(_, entry)| entry.is_archive());
        let sources = files.values().filter(|entry| is_source(&entry.path));
        let loose: BTreeSet<String> = sources.map(|entry| entry.name().to_owned()).collect();
        let is_alone = archives.len() == 1 && loose.is_empty();
        let mut errors = Vec::new();
        for (path, archive) in archives {
            if names::is_jar(&path) && !loose.is_empty() {
                files.insert(path, archive);
                continue;
            }
            match self.unpack(&archive, depth + 1) {
                Ok(inner) if inner.values().any(|entry| loose.contains(entry.name())) => {
                    let path = text::excerpt(&path, 200);
                    let message = format!("{path} was left out: the files beside it were used.");
                    self.notes
                        .push(Note::for_review("archive-unused", message).about(path.as_str()));
                }
                Ok(inner) => merge_archive(&mut files, &archive, inner, is_alone),
                Err(error) if error.is_fault => return Err(error),
                Err(error) => errors.push(error),
            }
        }
        // An unreadable archive beside source files must not stop them from being graded.
        let has_program = files.keys().any(|path| names::is_code(path));
        for error in errors {
            if !has_program {
                return Err(error);
            }
            self.notes.push(Note::for_review(
                "archive-left-out",
                format!("An archive was left out: {error}."),
            ));
        }
        Ok(files)
    }

    fn unpack(&mut self, archive: &Entry, depth: usize) -> Result<Listing, LoadError> {
        if depth > limits::MAX_NESTING {
            let problem =
                format!("lies within {} other archives; pack it once", limits::MAX_NESTING);
            return Err(LoadError::about(&archive.path, problem));
        }
        self.opened += 1;
        if self.opened > limits::MAX_ARCHIVES {
            let problem =
                format!("is one of more than {} archives; send one", limits::MAX_ARCHIVES);
            return Err(LoadError::about(&archive.path, problem));
        }
        let entries = archive.list_archive(limits::UNPACKED)?;
        let mut remaining = self.remaining;
        for entry in &entries {
            if !remaining.try_take(if names::is_ignored(&entry.path) { 0 } else { entry.size }) {
                let error = ArchiveError::over_quota(remaining, limits::UNPACKED);
                return Err(LoadError::about(&archive.path, error));
            }
        }
        self.remaining = remaining;
        self.expand(entries, depth).map(strip_wrappers)
    }

    /// Walks folders, follows links and drops ignored files.
    fn files(&mut self, entries: Vec<Entry>) -> Result<Listing, LoadError> {
        let mut listing = Listing::new();
        for entry in entries {
            let found = match &entry.content {
                Content::Folder(root) => folder::list(root, &entry.path)?,
                Content::ArchivedFolder => continue,
                Content::UnsafePath => {
                    let problem = "would be unpacked outside its archive; pack the files again";
                    return Err(LoadError::about(&entry.path, problem));
                }
                _ if names::is_ignored(&entry.path) => continue,
                _ => vec![entry],
            };
            listing.extend(found.into_iter().map(|entry| (entry.path.clone(), entry)));
        }
        remove_venvs(&mut listing);
        let mut files = Listing::new();
        for (path, entry) in &listing {
            let target = match &entry.content {
                Content::ArchivedLink(target) => listing.get(&resolve_link(path, target)?),
                Content::ExternalLink => {
                    let shown = text::excerpt(path, 200);
                    let message = format!("{shown} links outside the submission and was not read.");
                    self.notes.push(Note::for_review("link-not-read", message).about(&shown));
                    self.unused.push(format!("a link ({path})"));
                    None
                }
                _ if names::is_document(path) => {
                    self.unused.push(path.clone());
                    None
                }
                _ => Some(entry),
            };
            let is_file =
                |e: &&Entry| matches!(e.content, Content::File(_) | Content::Archived(..));
            if let Some(file) = target.filter(is_file) {
                files.insert(path.clone(), Entry { path: path.clone(), ..file.clone() });
            }
        }
        Ok(files)
    }
}

fn remove_venvs(listing: &mut Listing) {
    let configs = listing.keys().map(|path| names::split(path));
    let configs = configs.filter(|(_, name)| *name == names::VENV_CONFIG);
    let venvs: BTreeSet<String> = configs.map(|(folder, _)| folder.to_owned()).collect();
    listing.retain(|path, _| {
        let ends = path.match_indices('/').map(|(at, _)| at).chain([path.len()]);
        !ends
            .map(|end| names::split(&path[..end]))
            .any(|(folder, name)| venvs.contains(folder) && names::is_venv_entry(name))
    });
}

/// The path that a link in an archive points to.
pub fn resolve_link(link: &str, target: &str) -> Result<String, LoadError> {
    let outside = || LoadError::about(link, "links outside its archive; pack the file itself");
    if target.starts_with(['/', '\\']) {
        return Err(outside());
    }
    let mut parts: Vec<&str> = link.split('/').collect();
    parts.pop();
    for part in target.split('/') {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop().ok_or_else(outside)?),
            _ => parts.push(part),
        }
    }
    Ok(parts.join("/"))
}

/// A single archive is unpacked in place, beside the data files sent with it. Any other is
/// unpacked into a folder of its own.
fn merge_archive(files: &mut Listing, archive: &Entry, inner: Listing, is_alone: bool) {
    let beside = names::split(&archive.path).0;
    let own = names::join(beside, archive.submission_name());
    let is_free =
        |folder: &&str| inner.keys().all(|p| !files.contains_key(&names::join(folder, p)));
    let choices = [beside, &own].into_iter().skip(usize::from(!is_alone));
    let folder = choices.into_iter().find(is_free).unwrap_or(&archive.path);
    for (path, entry) in inner {
        let path = names::join(folder, &path);
        files.insert(path.clone(), Entry { path, ..entry });
    }
}

/// The leading folders that all paths share. `src` stays: programs open `src/cave.txt`.
fn wrapper(listing: &Listing) -> String {
    let (Some(first), Some(last)) = (listing.keys().next(), listing.keys().next_back()) else {
        return String::new();
    };
    let folders = first.split_inclusive('/').zip(last.split_inclusive('/'));
    let shared = folders.take_while(|(a, b)| a == b && a.ends_with('/') && *a != "src/");
    shared.map(|(folder, _)| folder).collect()
}

fn strip_wrappers(listing: Listing) -> Listing {
    let length = wrapper(&listing).len();
    listing.into_iter().map(|(path, entry)| (path[length..].to_owned(), entry)).collect()
}

/// The entries that are kept, and the paths of those that are left out.
fn apply_limits(listing: Listing) -> Result<(Listing, Vec<String>), LoadError> {
    let is_also_folder = |path: &str| {
        let folder = format!("{path}/");
        listing.range(folder.clone()..).next().is_some_and(|(next, _)| next.starts_with(&folder))
    };
    let mut ranked: Vec<(&String, &Entry)> = listing.iter().collect();
    ranked.sort_by_key(|(path, entry)| (!is_source(path), entry.size));
    let (mut kept, mut left_out, mut quota) = (Listing::new(), Vec::new(), limits::KEPT);
    for (path, entry) in ranked {
        let can_be_written = path.len() <= limits::MAX_PATH_BYTES
            && path.split('/').all(|part| part.len() <= limits::MAX_NAME_BYTES)
            && !path.contains('\0')
            && !is_also_folder(path);
        if !can_be_written || entry.size > limits::MAX_FILE_BYTES {
            left_out.push(path.clone());
        } else if quota.try_take(entry.size) {
            kept.insert(path.clone(), entry.clone());
        } else if is_source(path) {
            return Err(LoadError::too_much_source());
        } else {
            left_out.push(path.clone());
        }
    }
    Ok((kept, left_out))
}

fn list_paths(paths: &[String]) -> String {
    let shown: Vec<String> = paths.iter().map(|path| text::excerpt(path, 80)).collect();
    text::some_of(&shown.iter().map(String::as_str).collect::<Vec<_>>(), 3)
}
