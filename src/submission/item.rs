//! The files and folders at one level of a download, on disk or in an archive.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use super::entry::{Content, Entry};
use super::error::LoadError;
use super::{limits, names};

#[derive(Clone)]
pub struct DownloadItem {
    pub name: String,
    pub is_folder: bool,
    /// A folder's contents, relative to it, or the one file.
    entries: Vec<Entry>,
}

impl DownloadItem {
    pub fn new(entry: Entry) -> DownloadItem {
        let (name, is_folder) = (entry.name().to_owned(), entry.is_folder());
        DownloadItem { name, is_folder, entries: vec![entry.into_root()] }
    }

    /// An archive's entries, as a folder.
    pub fn unpacked(name: &str, entries: Vec<Entry>) -> DownloadItem {
        DownloadItem { name: name.to_owned(), is_folder: true, entries }
    }

    pub fn could_be_submission(&self) -> bool {
        !self.name.starts_with('.') && (self.is_folder || names::could_be_submission(&self.name))
    }

    pub fn file(&self) -> Option<&Entry> {
        self.entries.first().filter(|_| !self.is_folder)
    }

    /// A folder's contents, or the file under the name that the student gave it.
    pub fn contents(&self, file_name: &str) -> Vec<Entry> {
        match self.file() {
            Some(file) => vec![file.renamed(file_name)],
            None => self.entries.clone(),
        }
    }

    /// The items in this folder, in order of name, without `excluded` and system files.
    pub fn children(&self, excluded: &[PathBuf]) -> Result<Vec<DownloadItem>, LoadError> {
        let mut items = match self.entries.as_slice() {
            [Entry { content: Content::Folder(folder), .. }] => {
                let unreadable = |error| LoadError::io(&self.name, &error);
                let mut items = Vec::new();
                for child in fs::read_dir(folder).map_err(unreadable)? {
                    let path = child.map_err(unreadable)?.path();
                    if items.len() >= limits::DOWNLOAD.entries {
                        return Err(LoadError::about(&self.name, "has too many entries; split it"));
                    }
                    if !excluded.contains(&path) {
                        items.push(DownloadItem::new(Entry::on_disk(&path).unwrap_or_else(|_| {
                            let name = path.file_name().unwrap_or_default().to_string_lossy();
                            Entry {
                                path: name.into_owned(),
                                size: 0,
                                content: Content::ExternalLink,
                            }
                        })));
                    }
                }
                items
            }
            entries => group_by_top_level(entries),
        };
        items.retain(|item| !names::is_system_file(&item.name));
        items.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(items)
    }
}

fn group_by_top_level(entries: &[Entry]) -> Vec<DownloadItem> {
    let mut items: BTreeMap<(&str, bool), Vec<Entry>> = BTreeMap::new();
    for entry in entries.iter().filter(|entry| !entry.path.is_empty()) {
        match entry.path.split_once('/') {
            Some((first, rest)) => {
                let inner = Entry { path: rest.to_owned(), ..entry.clone() };
                items.entry((first, true)).or_default().push(inner);
            }
            None if entry.is_folder() => drop(items.entry((&entry.path, true)).or_default()),
            None => drop(items.insert((&entry.path, false), vec![entry.clone()])),
        }
    }
    let item = |((name, is_folder), entries): ((&str, _), _)| DownloadItem {
        name: name.to_owned(),
        is_folder,
        entries,
    };
    items.into_iter().map(item).collect()
}
