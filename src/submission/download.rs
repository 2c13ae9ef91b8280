//! A class's submissions: listed up front, and read one at a time.

use std::path::{Path, PathBuf};

use super::entry::Entry;
use super::item::Item;
use super::{Moment, Refusal, Submission, archive, gather, limits, platform};
use crate::model::{Note, Person, Platform};
use crate::syntax::is_source;
use crate::text;

/// How many lone folders may wrap a download.
const MAX_WRAPPERS: usize = 4;

pub struct Download {
    pub platform: Platform,
    /// In order of their first owner's id. No id is given twice.
    pub parcels: Vec<Parcel>,
    /// Entries that belong to no student.
    pub not_understood: Vec<String>,
}

/// One submission that has not been read yet.
#[derive(Clone, Default)]
pub struct Parcel {
    /// Several when the download names the members of a group.
    pub owners: Vec<Person>,
    /// The group's name, when several students share the work.
    pub group: Option<String>,
    pub submitted: Option<Moment>,
    /// The platform calls it late, without saying by how much.
    pub marked_late: bool,
    /// For staff.
    pub notes: Vec<Note>,
    pub(super) entries: Vec<Entry>,
    /// Files that seem to have been given a suffix by the platform: with it, and without.
    pub(super) suffixed: Vec<(String, String)>,
}

impl Download {
    /// Recognises a folder or an archive. `excluded` are canonical paths that are no submissions.
    pub fn open(path: &Path, excluded: &[PathBuf]) -> Result<Download, Refusal> {
        let top = Entry::on_disk(path)?;
        let archive_name = (!top.is_folder()).then(|| top.submission_name());
        let mut folder = if top.is_folder() { Item::of(top.clone()) } else { unpacked(&top)? };
        let (mut plain, mut is_class) = (None, true);
        for _ in 0..=MAX_WRAPPERS {
            let items = folder.children(excluded)?;
            if let Some(download) = platform::recognise(&items)? {
                return Ok(download.sorted());
            }
            is_class &= plain.is_none() || wraps_a_class(&folder, &items, archive_name);
            if is_class {
                plain = Some(items.clone());
            }
            folder = match items.as_slice() {
                [only] if only.is_folder => only.clone(),
                _ => break,
            };
        }
        Ok(platform::plain(&plain.unwrap_or_default()).sorted())
    }

    fn sorted(mut self) -> Download {
        self.parcels.sort_by_key(|parcel| parcel.owners.first().map(|owner| owner.id.clone()));
        self
    }
}

fn unpacked(archive: &Entry) -> Result<Item, Refusal> {
    Ok(Item::unpacked(archive.submission_name(), archive::list(archive, limits::DOWNLOAD)?))
}

/// Whether the only folder in a download holds the class, rather than the work of a class of one.
fn wraps_a_class(folder: &Item, items: &[Item], archive_name: Option<&str>) -> bool {
    let is_project = items.iter().any(|item| item.name == "src");
    let has_loose_sources = items.iter().any(|item| !item.is_folder && is_source(&item.name));
    let works = items.iter().filter(|item| platform::could_be_work(item)).count();
    let is_named_so = archive_name == Some(&folder.name) && works > 1;
    folder.name.to_lowercase().contains("submissions")
        || (!is_project && is_named_so)
        || (!is_project && !has_loose_sources && (archive_name.is_some() || works > 2))
}

impl Parcel {
    pub(super) fn of(owner: Person) -> Parcel {
        Parcel { owners: vec![owner], ..Parcel::default() }
    }

    pub fn load(&self) -> Result<Submission, Refusal> {
        let name = self.owners.first().map(|owner| owner.id.clone()).unwrap_or_default();
        let (mut submission, emptiness) = gather::submission(name, self.entries.clone())?;
        emptiness.map_or(Ok(()), Err)?;
        for (given, bare) in &self.suffixed {
            // A name that the student's own code uses is the student's.
            let quoted = [format!("{given}\""), format!("{given}'")];
            let mut sources = submission.files.iter().filter(|(path, _)| is_source(path));
            let is_meant = submission.files.contains_key(bare)
                || sources.any(|(_, code)| quoted.iter().any(|q| text::decode(code).contains(q)));
            if !is_meant && let Some(contents) = submission.files.remove(given) {
                submission.files.insert(bare.clone(), contents);
            }
        }
        Ok(submission)
    }
}
