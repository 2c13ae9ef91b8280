//! From listed entries to a submission: unpack, leave out what is not the work, and read the rest.

use std::collections::{BTreeMap, BTreeSet};

use super::entry::{Content, Entry};
use super::limits::{self, Allowance};
use super::{Refusal, Submission, archive, folder, names};
use crate::model::{Files, Note};
use crate::syntax::is_source;
use crate::text;

/// Entries by path. Of two with one path the later stays, as when an archive is unpacked.
type Listing = BTreeMap<String, Entry>;

/// The submission, and a complaint if nothing at all is in it.
pub fn submission(
    name: String,
    entries: Vec<Entry>,
) -> Result<(Submission, Option<Refusal>), Refusal> {
    let mut unpacker =
        Unpacker { left: limits::UNPACKED, opened: 0, notes: Vec::new(), unused: Vec::new() };
    let listing = unpacker.expand(entries, 0)?;
    let Unpacker { mut notes, mut unused, .. } = unpacker;
    let (kept, left_out) = choose(listing)?;
    if !left_out.is_empty() {
        let message = format!("Left out for size or number: {}.", some_of(&left_out));
        notes.push(Note { message, review: left_out.iter().any(|path| is_source(path)) });
    }
    let mut files = Files::new();
    for (path, entry) in unwrapped(kept) {
        files.insert(path, entry.read()?.into());
    }
    unused.extend(left_out);
    let emptiness = files.values().all(|contents| contents.is_empty()).then(|| {
        Refusal(if unused.is_empty() {
            "the submission is empty; check that the right files were sent".to_owned()
        } else {
            let unused = some_of(&unused);
            format!("the submission holds no program, only {unused}; it needs the source files")
        })
    });
    Ok((Submission { name, files, notes }, emptiness))
}

struct Unpacker {
    left: Allowance,
    opened: usize,
    notes: Vec<Note>,
    /// Documents and links that were passed over.
    unused: Vec<String>,
}

impl Unpacker {
    /// The files among `entries` and in their archives. `depth` counts the archives around them.
    fn expand(&mut self, entries: Vec<Entry>, depth: usize) -> Result<Listing, Refusal> {
        let (archives, mut files): (Listing, Listing) =
            self.files(entries)?.into_iter().partition(|(_, entry)| entry.is_archive());
        let sources = files.values().filter(|entry| is_source(&entry.path));
        let loose: BTreeSet<String> = sources.map(|entry| entry.name().to_owned()).collect();
        let is_alone = archives.len() == 1 && loose.is_empty();
        let mut refusals = Vec::new();
        for (path, archive) in archives {
            if names::is_jar(&path) && !loose.is_empty() {
                files.insert(path, archive);
                continue;
            }
            match self.unpack(&archive, depth + 1) {
                Ok(inner) if inner.values().any(|entry| loose.contains(entry.name())) => {
                    let path = text::excerpt(&path, 200);
                    let message = format!("{path} was left out: the files beside it were used.");
                    self.notes.push(Note::for_review(message));
                }
                Ok(inner) => place(&mut files, &archive, inner, is_alone),
                Err(refusal) => refusals.push(refusal),
            }
        }
        // A stray archive beside a program must not cost the program its grade.
        let has_program = files.keys().any(|path| is_source(path));
        for refusal in refusals {
            if !has_program {
                return Err(refusal);
            }
            self.notes.push(Note::for_review(format!("An archive was left out: {refusal}.")));
        }
        Ok(files)
    }

    fn unpack(&mut self, archive: &Entry, depth: usize) -> Result<Listing, Refusal> {
        if depth > limits::NESTING {
            let complaint = format!("lies within {} other archives; pack it once", limits::NESTING);
            return Err(Refusal::of(&archive.path, complaint));
        }
        self.opened += 1;
        if self.opened > limits::ARCHIVES {
            let complaint = format!("is one of more than {} archives; send one", limits::ARCHIVES);
            return Err(Refusal::of(&archive.path, complaint));
        }
        let entries = archive::list(archive, limits::UNPACKED)?;
        let mut left = self.left;
        for entry in &entries {
            if !left.spend(if names::is_clutter(&entry.path) { 0 } else { entry.size }) {
                return Err(archive::overspent(&archive.path, left, limits::UNPACKED));
            }
        }
        self.left = left;
        self.expand(entries, depth).map(unwrapped)
    }

    /// Walks folders, follows links and drops clutter.
    fn files(&mut self, entries: Vec<Entry>) -> Result<Listing, Refusal> {
        let mut listing = Listing::new();
        for entry in entries {
            let found = match &entry.content {
                Content::Folder(root) => folder::list(root, &entry.path)?,
                Content::PackedFolder => continue,
                Content::Escaping => {
                    let complaint = "would be unpacked outside its archive; pack the files again";
                    return Err(Refusal::of(&entry.path, complaint));
                }
                _ if names::is_clutter(&entry.path) => continue,
                _ => vec![entry],
            };
            listing.extend(found.into_iter().map(|entry| (entry.path.clone(), entry)));
        }
        drop_environments(&mut listing);
        let mut files = Listing::new();
        for (path, entry) in &listing {
            let target = match &entry.content {
                Content::PackedLink(target) => listing.get(&resolve(path, target)?),
                Content::StrayLink => {
                    let shown = text::excerpt(path, 200);
                    let message = format!("{shown} links outside the submission and was not read.");
                    self.notes.push(Note::for_review(message));
                    self.unused.push(format!("a link ({path})"));
                    None
                }
                _ if names::is_document(path) => {
                    self.unused.push(path.clone());
                    None
                }
                _ => Some(entry),
            };
            let is_file = |e: &&Entry| matches!(e.content, Content::File(_) | Content::Packed(..));
            if let Some(file) = target.filter(is_file) {
                files.insert(path.clone(), Entry { path: path.clone(), ..file.clone() });
            }
        }
        Ok(files)
    }
}

fn drop_environments(listing: &mut Listing) {
    let marks = listing.keys().map(|path| names::split(path));
    let marks = marks.filter(|(_, name)| *name == names::ENVIRONMENT_MARK);
    let homes: BTreeSet<String> = marks.map(|(folder, _)| folder.to_owned()).collect();
    listing.retain(|path, _| {
        let ends = path.match_indices('/').map(|(at, _)| at).chain([path.len()]);
        !ends
            .map(|end| names::split(&path[..end]))
            .any(|(folder, name)| homes.contains(folder) && names::belongs_to_environment(name))
    });
}

/// The path that a link in an archive points to.
pub fn resolve(link: &str, target: &str) -> Result<String, Refusal> {
    let outside = || Refusal::of(link, "links outside its archive; pack the file itself");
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

/// A lone archive is unpacked where it lies, so that it joins the data files sent with it. Any
/// other gets a folder of its own.
fn place(files: &mut Listing, archive: &Entry, inner: Listing, is_alone: bool) {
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

/// Without the folders that wrap everything. A lone `src` stays: programs open `src/cave.txt`.
fn unwrapped(listing: Listing) -> Listing {
    let (Some(first), Some(last)) = (listing.keys().next(), listing.keys().next_back()) else {
        return listing;
    };
    let folders = first.split_inclusive('/').zip(last.split_inclusive('/'));
    let shared = folders.take_while(|(a, b)| a == b && a.ends_with('/') && *a != "src/");
    let length: usize = shared.map(|(folder, _)| folder.len()).sum();
    listing.into_iter().map(|(path, entry)| (path[length..].to_owned(), entry)).collect()
}

/// What fits, and the paths of what does not.
fn choose(listing: Listing) -> Result<(Listing, Vec<String>), Refusal> {
    let is_also_folder = |path: &str| {
        let folder = format!("{path}/");
        listing.range(folder.clone()..).next().is_some_and(|(next, _)| next.starts_with(&folder))
    };
    let mut ranked: Vec<(&String, &Entry)> = listing.iter().collect();
    ranked.sort_by_key(|(path, entry)| (!is_source(path), entry.size));
    let (mut kept, mut left_out, mut room) = (Listing::new(), Vec::new(), limits::KEPT);
    for (path, entry) in ranked {
        let can_be_written = path.len() <= limits::PATH_BYTES
            && path.split('/').all(|part| part.len() <= limits::NAME_BYTES)
            && !path.contains('\0')
            && !is_also_folder(path);
        if !can_be_written || entry.size > limits::FILE_BYTES {
            left_out.push(path.clone());
        } else if room.spend(entry.size) {
            kept.insert(path.clone(), entry.clone());
        } else if is_source(path) {
            return Err(Refusal(format!(
                "the source files pass the limit of {} files or {}; keep only this assignment's",
                limits::KEPT.entries,
                text::size(limits::KEPT.bytes)
            )));
        } else {
            left_out.push(path.clone());
        }
    }
    Ok((kept, left_out))
}

fn some_of(paths: &[String]) -> String {
    let shown: Vec<String> = paths.iter().map(|path| text::excerpt(path, 80)).collect();
    text::some_of(&shown.iter().map(String::as_str).collect::<Vec<_>>(), 3)
}
