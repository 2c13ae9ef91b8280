//! Looking up the students and groups that the rows of staff's tables name.

use std::collections::BTreeMap;
use std::iter::zip;

use jiff::Timestamp;

use super::identity::IdentityColumns;
use super::matching::{Match, ids_of, match_people};
use crate::model::{AuthorError, Person};
use crate::submission::SubmissionRef;
use crate::submission::table::{Row, Table, normalize};
use crate::text;

const WHICH_IDS: &str =
    "use the id that grades.csv gives, or give a --gradebook or --roster that has this one";

pub struct StudentIndex {
    /// The owners of the submissions, in order.
    pub people: Vec<Person>,
    groups: BTreeMap<String, Vec<usize>>,
    /// Those on the roster or in the gradebook who have no submission.
    pub absent: Vec<Person>,
}

/// A row, and the indices of the students that it names: nobody, one student, or a group.
pub struct RowMatch<'a> {
    pub row: &'a Row,
    pub person: Person,
    pub indices: Vec<usize>,
    /// If `indices` is empty: the row names a known student who has no submission.
    pub is_absent: bool,
}

impl StudentIndex {
    pub fn new(submissions: &[SubmissionRef], absent: Vec<Person>) -> StudentIndex {
        let mut index = StudentIndex { people: Vec::new(), groups: BTreeMap::new(), absent };
        for submission in submissions {
            let start = index.people.len();
            index.people.extend(submission.owners.iter().cloned());
            if let Some(group) = &submission.group {
                index.groups.insert(normalize(group), (start..index.people.len()).collect());
            }
        }
        index
    }

    /// For each of these rows of the table, whether it names a student or a group, even an absent one.
    pub fn known_rows(&self, table: &Table, rows: &[Row]) -> Vec<bool> {
        let identity = IdentityColumns::new(&table.header);
        let people: Vec<Person> =
            rows.iter().map(|row| identity.person(row).unwrap_or_default()).collect();
        let found = match_people(&people, &[&self.people[..], &self.absent].concat());
        let is_known = |(person, found): (&Person, Match)| {
            found != Match::Nobody || self.groups.contains_key(&normalize(&person.id))
        };
        zip(&people, found).map(is_known).collect()
    }

    /// One for each row of the table.
    pub fn match_rows<'a>(&self, table: &'a Table) -> Result<Vec<RowMatch<'a>>, AuthorError> {
        let identity = IdentityColumns::new(&table.header);
        let people = table.rows.iter().map(|row| identity.required_person(table, row));
        let people: Vec<Person> = people.collect::<Result<_, _>>()?;
        let found = zip(match_people(&people, &self.people), match_people(&people, &self.absent));
        let mut matches = Vec::new();
        for ((row, person), (found, absent)) in zip(&table.rows, people).zip(found) {
            let indices = match found {
                Match::One(index) => vec![index],
                Match::Nobody => {
                    self.groups.get(&normalize(&person.id)).cloned().unwrap_or_default()
                }
                Match::Several(indices) => {
                    let ids = text::list(indices.iter().map(|&index| &self.people[index].id), "or");
                    let error =
                        table.error(row, format!("{person} cannot be told from a namesake"));
                    return Err(error.help(format!("give an id instead: {ids}")));
                }
            };
            matches.push(RowMatch { row, person, indices, is_absent: absent != Match::Nobody });
        }
        Ok(matches)
    }

    /// Members of a group who have no time get the latest of the others'.
    pub fn share_within_groups(&self, times: &mut [Option<Timestamp>]) {
        for members in self.groups.values() {
            let latest = members.iter().filter_map(|&member| times[member]).max();
            members.iter().for_each(|&member| times[member] = times[member].or(latest));
        }
    }

    /// What to try when a row matches nobody.
    pub fn advice(&self, person: &Person) -> String {
        if let Some(holder) = self.people.iter().find(|one| ids_of(one).any(|id| *id == person.id))
        {
            return format!("that id is of {holder}; mend the id or the name");
        }
        match text::nearest(&person.id, self.people.iter().flat_map(ids_of).map(String::as_str)) {
            Some(id) => format!("did you mean {id}? If not, {WHICH_IDS}"),
            None => WHICH_IDS.to_owned(),
        }
    }
}
