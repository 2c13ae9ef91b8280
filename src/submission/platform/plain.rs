//! A folder with one entry for each student: a folder, a repository, a file or an archive.

use std::collections::BTreeMap;

use super::canvas::points_possible;
use super::feedback::BY_FOLDER;
use super::interface::{DownloadListing, Platform, ScoreColumn};
use crate::model::{Note, Person};
use crate::submission::item::DownloadItem;
use crate::submission::names;
use crate::submission::reference::SubmissionRef;
use crate::submission::table::Table;

/// The fallback when no platform recognises a download or a gradebook.
pub const PLAIN: Platform = Platform {
    id: "plain",
    description: "a folder of submissions",
    read_download: |items| Ok(Some(list(items))),
    read_gradebook: None,
    feedback: BY_FOLDER,
};

/// Every column of the table.
pub fn score_columns(table: &Table) -> Vec<ScoreColumn> {
    let column = |(index, title)| ScoreColumn::new(index, title, points_possible(table, index));
    table.header.values().enumerate().map(column).collect()
}

pub fn list(items: &[DownloadItem]) -> DownloadListing {
    let (work, unrecognised): (Vec<_>, Vec<_>) =
        items.iter().partition(|i| i.could_be_submission());
    let mut by_stem: BTreeMap<&str, Vec<&DownloadItem>> = BTreeMap::new();
    for item in &work {
        by_stem.entry(stem(item)).or_default().push(item);
    }
    let prefixes = shared_prefixes(&by_stem.keys().copied().collect::<Vec<_>>());
    let mut submissions: BTreeMap<String, SubmissionRef> = BTreeMap::new();
    for (stem, items) in &by_stem {
        for (index, item) in items.iter().enumerate() {
            let mut id = if index == 0 { stem.to_string() } else { item.name.clone() };
            while index > 0 && (by_stem.contains_key(id.as_str()) || submissions.contains_key(&id))
            {
                id.push('+');
            }
            let aliases = aliases(item, stem, &prefixes).filter(|alias| *alias != id).collect();
            let mut submission = SubmissionRef::new(Person { id: id.clone(), name: None, aliases });
            submission.entries = item.contents(&item.name);
            if items.len() > 1 {
                let message = format!("Several entries are named {stem}; remove all but one.");
                submission.notes.push(Note::for_review("several-entries", message));
            }
            submissions.insert(id, submission);
        }
    }
    DownloadListing {
        submissions: submissions.into_values().collect(),
        unrecognised: unrecognised.into_iter().map(|item| item.name.clone()).collect(),
    }
}

fn stem(item: &DownloadItem) -> &str {
    names::archive_stem(&item.name).filter(|_| !item.is_folder).unwrap_or(&item.name)
}

/// What a gradebook may call the student: `jo` for `jo.py`, and for `lab2-jo` among `lab2-*`.
fn aliases(item: &DownloadItem, stem: &str, prefixes: &[String]) -> impl Iterator<Item = String> {
    let is_single_file = !item.is_folder && stem == item.name;
    let bare = stem.rsplit_once('.').filter(|_| is_single_file).map_or(stem, |(bare, _)| bare);
    let logins = prefixes.iter().filter_map(move |prefix| bare.strip_prefix(prefix));
    // The end of `team-7` is a count, not anybody's login.
    let logins = logins.filter(|login| login.len() > 3 || login.contains(char::is_alphabetic));
    [bare].into_iter().chain(logins).map(str::to_owned)
}

/// The beginnings, up to a hyphen or an underscore, that all the sorted names share. A login can
/// hold those too, so each is a candidate.
fn shared_prefixes(sorted: &[&str]) -> Vec<String> {
    let [first, .., last] = sorted else { return Vec::new() };
    let prefixes = first.match_indices(['-', '_']).map(|(at, _)| &first[..=at]);
    prefixes.filter(|prefix| last.starts_with(prefix)).map(str::to_owned).collect()
}
