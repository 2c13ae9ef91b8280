//! Moodle: `Jo Doe_7731_assignsubmission_file/main.c`, or the same with `_` for the `/`.

use std::collections::BTreeMap;

use super::{Item, Parcel, Sorting, is_number, typed_text_note};
use crate::model::Person;

pub fn sort(items: &[Item]) -> Sorting {
    let mut sorting = Sorting::default();
    let mut students: BTreeMap<String, Parcel> = BTreeMap::new();
    for item in items {
        let Some((who, what)) = item.name.split_once("_assignsubmission_") else {
            sorting.strays.push(item.name.clone());
            continue;
        };
        let owner = match who.rsplit_once('_').filter(|(_, id)| is_number(id)) {
            // Under anonymous marking, everyone has this name.
            Some(("Participant", id)) => Person::new(id),
            Some((name, id)) => Person::new(id).named(name),
            // The team of those who are in no group has no id.
            None => Person::new(who),
        };
        let parcel = students.entry(owner.id.clone()).or_insert_with(|| Parcel::of(owner));
        match what.split_once('_').unwrap_or((what, "")) {
            ("file", name) => parcel.entries.extend(item.contents(name)),
            _ => parcel.notes = vec![typed_text_note()],
        }
    }
    sorting.parcels = students.into_values().collect();
    sorting
}
