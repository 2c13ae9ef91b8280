//! A file that has been listed but not yet read, on disk or in an archive.

use std::fs;
use std::io::{self, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::archive::{self, Archive, ArchiveError, Member, MemberKind, Stream};
use super::error::LoadError;
use super::limits::Quota;
use super::names;
use crate::model::Bytes;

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
    /// Made from another file, as a notebook's script is.
    Generated(Bytes),
    /// A folder on disk that is yet to be walked.
    Folder(PathBuf),
    /// A link on disk to something outside the submission, or to nothing.
    ExternalLink,
    /// A file in an archive, and its position there.
    Archived(Arc<Archive>, u64),
    /// A link in an archive, and where it points.
    ArchivedLink(String),
    ArchivedFolder,
    /// An archive member whose path is absolute or holds `..`.
    UnsafePath,
}

impl Entry {
    /// The file or folder that the user named, under its own name.
    pub fn on_disk(path: &Path) -> Result<Entry, LoadError> {
        let unreadable = |error| LoadError::io(&path.display().to_string(), &error);
        let metadata = fs::metadata(path).map_err(unreadable)?;
        let real = fs::canonicalize(path).map_err(unreadable)?;
        let name = path.file_name().or(real.file_name()).unwrap_or("submission".as_ref());
        let content = match metadata.file_type() {
            kind if kind.is_dir() => Content::Folder(real.clone()),
            kind if kind.is_file() => Content::File(real.clone()),
            _ => return Err(unreadable(io::Error::other("it is neither a file nor a folder"))),
        };
        Ok(Entry { path: names::nfc(&name.to_string_lossy()), size: metadata.len(), content })
    }

    pub fn name(&self) -> &str {
        names::split(&self.path).1
    }

    pub fn is_folder(&self) -> bool {
        matches!(self.content, Content::Folder(_) | Content::ArchivedFolder)
    }

    pub fn is_archive(&self) -> bool {
        !self.is_folder() && names::archive_stem(self.name()).is_some()
    }

    /// The name, without the suffix if this is an archive.
    pub fn submission_name(&self) -> &str {
        names::archive_stem(self.name()).filter(|_| self.is_archive()).unwrap_or(self.name())
    }

    /// This entry as a whole submission: a folder becomes the root, and a file is put in the root.
    pub fn into_root(self) -> Entry {
        let path = if self.is_folder() { "" } else { self.name() }.to_owned();
        Entry { path, ..self }
    }

    /// This file under a name that a platform recorded, which is untrusted.
    pub fn renamed(&self, name: &str) -> Entry {
        let name = name.rsplit(['/', '\\']).next().filter(|name| !matches!(*name, "" | "." | ".."));
        Entry { path: names::nfc(name.unwrap_or(self.name())), ..self.clone() }
    }

    /// Copies the contents, and never more than the listed size.
    pub fn copy_to(&self, sink: &mut dyn Write) -> Result<(), LoadError> {
        let mut copy = |source: &mut dyn Read| {
            let copied = io::copy(&mut source.take(self.size.saturating_add(1)), sink)?;
            let wrong_size = || io::Error::other("its size is not the one listed");
            (copied == self.size).then_some(()).ok_or_else(wrong_size)
        };
        let copied = match &self.content {
            Content::File(path) => fs::File::open(path).and_then(|mut file| copy(&mut file)),
            Content::Archived(archive, position) => archive.read(*position, self.size, &mut copy),
            Content::Generated(bytes) => copy(&mut &bytes[..]),
            _ => Err(io::Error::other("it is not a file")),
        };
        copied.map_err(|error| LoadError::io(&self.path, &error))
    }

    pub fn read(&self) -> Result<Vec<u8>, LoadError> {
        let mut bytes = Vec::new();
        self.copy_to(&mut bytes).map(|()| bytes)
    }

    /// Opens this file as an archive, and lists its members.
    pub fn list_archive(&self, limit: Quota) -> Result<Vec<Entry>, LoadError> {
        if self.size > limit.bytes {
            return Err(LoadError::about(&self.path, ArchiveError::TooLarge(limit)));
        }
        let stream: Box<dyn Stream> = if let Content::File(path) = &self.content {
            let file = fs::File::open(path).map_err(|e| LoadError::io(&self.path, &e))?;
            Box::new(BufReader::new(file))
        } else {
            let mut spool = tempfile::spooled_tempfile(archive::SPOOL_BYTES);
            self.copy_to(&mut spool)?;
            Box::new(spool)
        };
        let (archive, members) = archive::open(stream, limit).map_err(|error| match error {
            ArchiveError::Machine(error) => LoadError::io(&self.path, &error),
            error => LoadError::about(&self.path, error),
        })?;
        let archive = Arc::new(archive);
        Ok(members.into_iter().filter_map(|member| Entry::archived(member, &archive)).collect())
    }

    fn archived(Member { name, size, kind }: Member, archive: &Arc<Archive>) -> Option<Entry> {
        let parts: Vec<&str> = archive::parts(&name).collect();
        let path = names::nfc(&parts.join("/"));
        let has_drive = matches!(name.as_bytes(), [_, b':', b'/' | b'\\', ..]);
        let is_unsafe = has_drive || name.starts_with(['/', '\\']) || parts.contains(&"..");
        let content = match kind {
            _ if is_unsafe => Content::UnsafePath,
            MemberKind::File { position } => Content::Archived(Arc::clone(archive), position),
            MemberKind::Folder => Content::ArchivedFolder,
            MemberKind::Link(target) => Content::ArchivedLink(names::nfc(&target)),
        };
        (!path.is_empty()).then_some(Entry { path, size, content })
    }
}
