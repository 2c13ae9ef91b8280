//! Reading everything in a folder or an archive that is not a student's work, such as a problem package.

use std::collections::BTreeMap;
use std::path::Path;

use super::entry::{Content, Entry};
use super::limits::Allowance;
use super::{Refusal, archive, folder, gather, names};
use crate::model::Files;

const MOST: Allowance = Allowance { bytes: 1 << 30, entries: 50_000 };

/// Nothing is left out for its size, and a link must lead to a file within.
pub fn load_whole(path: &Path) -> Result<Files, Refusal> {
    let top = Entry::on_disk(path)?;
    let entries = match &top.content {
        Content::Folder(root) => folder::list(root, "")?,
        _ => archive::list(&top, MOST)?,
    };
    let listing: BTreeMap<&str, &Entry> =
        entries.iter().map(|entry| (entry.path.as_str(), entry)).collect();
    let (mut files, mut left) = (Files::new(), MOST);
    for entry in &entries {
        let file = match &entry.content {
            Content::Escaping | Content::StrayLink => None,
            _ if entry.is_folder() || names::is_clutter(&entry.path) => continue,
            Content::PackedLink(target) => {
                listing.get(gather::resolve(&entry.path, target)?.as_str()).copied()
            }
            _ => Some(entry),
        };
        let file = file.ok_or_else(|| {
            Refusal::of(&entry.path, "leads to no file in the package; put the file itself there")
        })?;
        if !left.spend(file.size) {
            return Err(archive::overspent(&top.path, left, MOST));
        }
        files.insert(entry.path.clone(), file.read()?.into());
    }
    Ok(files)
}
