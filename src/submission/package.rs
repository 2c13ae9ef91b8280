//! Reading every file of a problem package, which is a folder or an archive.

use std::collections::BTreeMap;
use std::path::Path;

use super::archive::ArchiveError;
use super::entry::{Content, Entry};
use super::error::LoadError;
use super::limits::Quota;
use super::load::resolve_link;
use super::{folder, names};
use crate::model::Files;

const LIMIT: Quota = Quota { bytes: 1 << 30, entries: 50_000 };

/// Nothing is left out for its size, and a link must lead to a file within.
pub fn load_whole(path: &Path) -> Result<Files, LoadError> {
    let top = Entry::on_disk(path)?;
    let entries = match &top.content {
        Content::Folder(root) => folder::list(root, "")?,
        _ => top.list_archive(LIMIT)?,
    };
    let listing: BTreeMap<&str, &Entry> =
        entries.iter().map(|entry| (entry.path.as_str(), entry)).collect();
    let (mut files, mut remaining) = (Files::new(), LIMIT);
    for entry in &entries {
        let file = match &entry.content {
            Content::UnsafePath | Content::ExternalLink => None,
            _ if entry.is_folder() || names::is_ignored(&entry.path) => continue,
            Content::ArchivedLink(target) => {
                listing.get(resolve_link(&entry.path, target)?.as_str()).copied()
            }
            _ => Some(entry),
        };
        let file = file.ok_or_else(|| {
            LoadError::about(
                &entry.path,
                "leads to no file in the package; put the file itself there",
            )
        })?;
        if !remaining.try_take(file.size) {
            return Err(LoadError::about(&top.path, ArchiveError::over_quota(remaining, LIMIT)));
        }
        files.insert(entry.path.clone(), file.read()?.into());
    }
    Ok(files)
}
