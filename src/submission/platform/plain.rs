//! A folder with one entry for each student: a folder, a repository, a file or an archive.

use std::collections::BTreeMap;

use super::{Download, Item, Parcel, could_be_work, names};
use crate::model::{Note, Person, Platform};

pub fn plain(items: &[Item]) -> Download {
    let (work, strays): (Vec<&Item>, Vec<&Item>) = items.iter().partition(|i| could_be_work(i));
    let mut namesakes: BTreeMap<&str, Vec<&Item>> = BTreeMap::new();
    for item in &work {
        namesakes.entry(stem(item)).or_default().push(item);
    }
    let prefixes = shared_prefixes(&namesakes.keys().copied().collect::<Vec<_>>());
    let mut parcels: BTreeMap<String, Parcel> = BTreeMap::new();
    for (stem, items) in &namesakes {
        for (index, item) in items.iter().enumerate() {
            let mut id = if index == 0 { stem.to_string() } else { item.name.clone() };
            while index > 0 && (namesakes.contains_key(id.as_str()) || parcels.contains_key(&id)) {
                id.push('+');
            }
            let aliases = aliases(item, stem, &prefixes).filter(|alias| *alias != id).collect();
            let mut parcel = Parcel::of(Person { id: id.clone(), name: None, aliases });
            parcel.entries = item.contents(&item.name);
            if items.len() > 1 {
                let message = format!("Several entries are named {stem}; remove all but one.");
                parcel.notes.push(Note::for_review(message));
            }
            parcels.insert(id, parcel);
        }
    }
    Download {
        platform: Platform::Plain,
        parcels: parcels.into_values().collect(),
        not_understood: strays.into_iter().map(|item| item.name.clone()).collect(),
    }
}

fn stem(item: &Item) -> &str {
    names::archive_stem(&item.name).filter(|_| !item.is_folder).unwrap_or(&item.name)
}

/// What a gradebook may call the student: `jo` for `jo.py`, and for `lab2-jo` among `lab2-*`.
fn aliases(item: &Item, stem: &str, prefixes: &[String]) -> impl Iterator<Item = String> {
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
