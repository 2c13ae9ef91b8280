//! A file that has been listed but not yet read, wherever it lies.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::archive::Archive;
use super::{Refusal, names};
use crate::text;

#[derive(Clone)]
pub struct Entry {
    /// Relative, with `/`.
    pub path: String,
    /// As listed. Reading checks it.
    pub size: u64,
    pub content: Content,
}

#[derive(Clone)]
pub enum Content {
    File(PathBuf),
    /// A folder on disk that is yet to be walked.
    Folder(PathBuf),
    /// A link on disk to something outside the submission, or to nothing.
    StrayLink,
    /// A file in an archive, and its place there.
    Packed(Arc<Archive>, u64),
    /// A link in an archive, and where it points.
    PackedLink(String),
    PackedFolder,
    /// Something in an archive whose name leads out of it.
    Escaping,
}

impl Entry {
    /// The file or folder that the user named, under its own name.
    pub fn on_disk(path: &Path) -> Result<Entry, Refusal> {
        let unreadable = |error| Refusal::unreadable(&path.display().to_string(), &error);
        let metadata = fs::metadata(path).map_err(unreadable)?;
        let real = fs::canonicalize(path).map_err(unreadable)?;
        let name = path.file_name().or(real.file_name()).unwrap_or("submission".as_ref());
        let content = match metadata.file_type() {
            kind if kind.is_dir() => Content::Folder(real.clone()),
            kind if kind.is_file() => Content::File(real.clone()),
            _ => return Err(unreadable(io::Error::other("it is neither a file nor a folder"))),
        };
        Ok(Entry { path: names::composed(&name.to_string_lossy()), size: metadata.len(), content })
    }

    pub fn name(&self) -> &str {
        names::split(&self.path).1
    }

    pub fn is_folder(&self) -> bool {
        matches!(self.content, Content::Folder(_) | Content::PackedFolder)
    }

    pub fn is_archive(&self) -> bool {
        !self.is_folder() && names::archive_stem(self.name()).is_some()
    }

    /// The name, without the suffix if this is an archive.
    pub fn submission_name(&self) -> &str {
        names::archive_stem(self.name()).filter(|_| self.is_archive()).unwrap_or(self.name())
    }

    /// This entry as a whole submission: a folder is its top, and a file lies in its top.
    pub fn at_top(self) -> Entry {
        let path = if self.is_folder() { "" } else { self.name() }.to_owned();
        Entry { path, ..self }
    }

    /// This file under a name that a platform recorded, which may be anything.
    pub fn renamed(&self, name: &str) -> Entry {
        let name = name.rsplit(['/', '\\']).next().filter(|name| !matches!(*name, "" | "." | ".."));
        Entry { path: names::composed(name.unwrap_or(self.name())), ..self.clone() }
    }

    /// Copies the contents, and never more than the listed size.
    pub fn copy_to(&self, sink: &mut dyn Write) -> Result<(), Refusal> {
        let mut copy = |source: &mut dyn Read| {
            if io::copy(&mut source.take(self.size.saturating_add(1)), sink)? == self.size {
                Ok(())
            } else {
                Err(io::Error::other("its size is not the one listed"))
            }
        };
        let copied = match &self.content {
            Content::File(path) => fs::File::open(path).and_then(|mut file| copy(&mut file)),
            Content::Packed(archive, place) => archive.read(*place, self.size, &mut copy),
            _ => Err(io::Error::other("it is not a file")),
        };
        copied.map_err(|error| Refusal::unreadable(&self.path, &error))
    }

    pub fn read(&self) -> Result<Vec<u8>, Refusal> {
        let mut bytes = Vec::new();
        self.copy_to(&mut bytes).map(|()| bytes)
    }
}

impl Refusal {
    /// `complaint` is the rest of a sentence that begins with the file's name.
    pub(super) fn of(path: &str, complaint: impl std::fmt::Display) -> Refusal {
        Refusal(format!("{} {complaint}", text::excerpt(path, 200)))
    }

    pub(super) fn unreadable(path: &str, error: &dyn std::fmt::Display) -> Refusal {
        let error = text::excerpt(&error.to_string(), 200);
        Refusal::of(path, format_args!("cannot be read ({error}); check it, or get a new copy"))
    }
}
