//! Matching those who submitted to the rows of a gradebook.

use std::collections::{HashMap, HashSet};

use crate::class::identity::{IdentityColumns, bare_id};
use crate::class::matching::{Match, canonical_id, match_people, names_differ, unique_ids};
use crate::model::{Person, Student};
use crate::submission::platform::{Export, is_metadata_row};
use crate::submission::table::normalize;

/// Someone who submitted, and whether as a member of a group.
pub type Submitter = (Person, bool);

pub fn submitter(student: &Student) -> Submitter {
    (student.person.clone(), student.group.is_some())
}

/// The rows of a gradebook that are about a student.
pub struct StudentRows {
    pub people: Vec<Person>,
    /// The table's row for each of `people`.
    pub row_indices: Vec<usize>,
    platform: &'static str,
    /// Indices into `people`, by the id that the platform's downloads use, if the export has it.
    by_download_id: Option<HashMap<String, usize>>,
    /// The values that might be a group's name, normalized: downloads drop some of its characters.
    group_names: HashSet<String>,
}

impl StudentRows {
    pub fn new(Export { table, platform, layout }: &Export) -> StudentRows {
        let identity = IdentityColumns::new(&table.header);
        let rows = table.rows.iter().enumerate().filter(|(_, row)| !is_metadata_row(row));
        let (row_indices, people): (Vec<usize>, Vec<Person>) =
            rows.filter_map(|(index, row)| Some((index, identity.person(row)?))).unzip();
        let by_download_id = layout.download_id_column.map(|column| {
            let ids =
                row_indices.iter().map(|&row| canonical_id(bare_id(table.rows[row].get(column))));
            ids.zip(0..).collect()
        });
        let rows = table.rows.iter().filter(|_| layout.has_group_names);
        let cells = rows.flat_map(|row| row.values().enumerate());
        let cells = cells.filter(|(column, _)| !identity.contains(*column));
        let group_names =
            cells.map(|(_, value)| normalize(value)).filter(|v| !v.is_empty()).collect();
        StudentRows { people, row_indices, platform: platform.id, by_download_id, group_names }
    }

    /// Whether the download named this owner after a group, whose number is no student's id.
    pub fn is_group(&self, owner: &Person) -> bool {
        let Some(name) = owner.name.as_deref().map(normalize) else { return false };
        let row = self.by_download_id.as_ref().and_then(|ids| ids.get(&canonical_id(&owner.id)));
        let listed = row.and_then(|&index| self.people[index].name.as_deref()).map(normalize);
        self.group_names.contains(&name) && listed != Some(name)
    }

    fn is_other_name(&self, person: &Person, index: usize) -> bool {
        !self.group_names.is_empty() && names_differ(person, &self.people[index])
    }

    /// Each submitter's index among `people`. `platform` is the download's.
    pub fn find(&self, submitters: &[Submitter], platform: &str) -> Vec<Match> {
        let persons: Vec<Person> = submitters.iter().map(|s| s.0.clone()).collect();
        let mut matches = match_people(&persons, &self.people);
        let Some(ids) = self.by_download_id.as_ref().filter(|_| self.platform == platform) else {
            return matches;
        };
        // The platform's own id is authoritative, so a match by name is dropped. A submitter with
        // aliases has ids from a roster, which may match instead.
        for ((person, is_in_group), found) in submitters.iter().zip(&mut matches) {
            match ids.get(&canonical_id(&person.id)) {
                _ if *is_in_group => {}
                // A group's number can be a student's too, and the export may not name the groups.
                Some(&index) if self.is_other_name(person, index) => *found = Match::Nobody,
                Some(&index) => *found = Match::One(index),
                None if !person.aliases.is_empty() => {}
                None => *found = Match::Nobody,
            }
        }
        matches
    }

    /// Copies each matched row's name and ids to its submitter, who comes with whether they are in
    /// a group. Returns the people whom nobody matches.
    pub fn identify(&self, submitters: Vec<(&mut Person, bool)>, platform: &str) -> Vec<Person> {
        let queries = submitters.iter().map(|s| (s.0.clone(), s.1));
        let matches = self.find(&queries.collect::<Vec<_>>(), platform);
        let mut match_counts = vec![0; self.people.len()];
        for index in matches.iter().flat_map(Match::indices) {
            match_counts[*index] += 1;
        }
        let ids = unique_ids(&self.people);
        for ((person, _), found) in submitters.into_iter().zip(matches) {
            let Match::One(index) = found else { continue };
            if match_counts[index] > 1 || self.is_group(person) {
                continue;
            }
            // A name of one word is Canvas's `doejo`. A fuller one may be the roster's, and stays.
            if person.name.as_ref().is_none_or(|name| !name.contains(' ')) {
                person.name = self.people[index].name.clone().or(person.name.take());
            }
            for &id in &ids[index] {
                if *id != person.id && !person.aliases.contains(id) {
                    person.aliases.push(id.clone());
                }
            }
        }
        let absent = self.people.iter().zip(match_counts).filter(|(_, count)| *count == 0);
        absent.map(|(person, _)| person.clone()).collect()
    }
}
