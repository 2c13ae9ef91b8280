//! A class's submissions: listed up front, and read one at a time.

use std::path::{Path, PathBuf};

use super::entry::Entry;
use super::error::LoadError;
use super::item::DownloadItem;
use super::platform::{DownloadListing, PLAIN, PLATFORMS, Platform, plain};
use super::reference::SubmissionRef;
use super::{limits, names};

/// How many nested folders may wrap a download.
const MAX_WRAPPERS: usize = 4;

pub struct Download {
    pub platform: &'static Platform,
    /// In order of their first owner's id. No id is given twice.
    pub submissions: Vec<SubmissionRef>,
    /// Entries that belong to no student.
    pub not_understood: Vec<String>,
}

impl Download {
    /// Reads a folder or an archive. `excluded` are canonical paths that are not submissions.
    pub fn open(path: &Path, excluded: &[PathBuf]) -> Result<Download, LoadError> {
        let top = Entry::on_disk(path)?;
        let archive_name = (!top.is_folder()).then(|| top.submission_name());
        let mut folder = match archive_name {
            Some(name) => DownloadItem::unpacked(name, top.list_archive(limits::DOWNLOAD)?),
            None => DownloadItem::new(top.clone()),
        };
        let (mut plain_items, mut is_class) = (None, true);
        for _ in 0..=MAX_WRAPPERS {
            let items = folder.children(excluded)?;
            for platform in PLATFORMS {
                if let Some(listing) = (platform.read_download)(&items)? {
                    return Ok(Download::new(platform, listing));
                }
            }
            is_class &= plain_items.is_none() || wraps_a_class(&folder, &items, archive_name);
            if is_class {
                plain_items = Some(items.clone());
            }
            folder = match items.as_slice() {
                [only] if only.is_folder => only.clone(),
                _ => break,
            };
        }
        Ok(Download::new(&PLAIN, plain::list(&plain_items.unwrap_or_default())))
    }

    fn new(platform: &'static Platform, listing: DownloadListing) -> Download {
        let DownloadListing { mut submissions, unrecognised } = listing;
        submissions.sort_by_key(|submission| submission.owners.first().map(|o| o.id.clone()));
        Download { platform, submissions, not_understood: unrecognised }
    }
}

/// Whether the only folder in a download holds the class, rather than the work of a class of one.
fn wraps_a_class(
    folder: &DownloadItem,
    items: &[DownloadItem],
    archive_name: Option<&str>,
) -> bool {
    let is_project = items.iter().any(|item| item.name == "src");
    let has_loose_sources = items.iter().any(|item| !item.is_folder && names::is_code(&item.name));
    let candidates = items.iter().filter(|item| item.could_be_submission()).count();
    let is_named_so = archive_name == Some(&folder.name) && candidates > 1;
    folder.name.to_lowercase().contains("submissions")
        || (!is_project && is_named_so)
        || (!is_project && !has_loose_sources && (archive_name.is_some() || candidates > 2))
}
