//! The whole class, as the rows of staff's tables refer to it.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::people::{Match, Who, find_each, ids_of};
use super::sheet::{Row, Sheet, squashed};
use crate::model::{AuthorError, Person};
use crate::submission::Parcel;
use crate::text;

const WHICH_IDS: &str =
    "use the id that grades.csv gives, or give a --gradebook or --roster that has this one";

pub struct Register {
    /// The owners of the submissions, in order.
    pub people: Vec<Person>,
    groups: BTreeMap<String, Vec<usize>>,
    /// Those on the roster or in the gradebook who have no submission.
    absent: Vec<Person>,
}

/// A row, and the places in the register of those it is about: nobody, one student, or a group.
pub struct Mention<'a> {
    pub row: &'a Row,
    pub person: Person,
    pub places: Vec<usize>,
    /// Without places: it is about a known student who has no submission.
    pub is_absent: bool,
}

impl Register {
    pub fn of(parcels: &[Parcel], absent: Vec<Person>) -> Register {
        let mut register = Register { people: Vec::new(), groups: BTreeMap::new(), absent };
        for parcel in parcels {
            let start = register.people.len();
            register.people.extend(parcel.owners.iter().cloned());
            if let Some(group) = &parcel.group {
                register.groups.insert(squashed(group), (start..register.people.len()).collect());
            }
        }
        register
    }

    /// One for each row of the sheet.
    pub fn mentions<'a>(&self, sheet: &'a Sheet) -> Result<Vec<Mention<'a>>, AuthorError> {
        let who = Who::of(&sheet.header);
        let nameless = |row| sheet.error(row, "this row names no student").help("give an id");
        let people = sheet.rows.iter().map(|row| who.person(row).ok_or_else(|| nameless(row)));
        let people: Vec<Person> = people.collect::<Result<_, _>>()?;
        let found = find_each(&people, &self.people).into_iter();
        let found = found.zip(find_each(&people, &self.absent));
        let mention = |((row, person), (found, absent)): ((&'a Row, Person), (Match, Match))| {
            let places = match found {
                Match::One(place) => vec![place],
                Match::Nobody => {
                    self.groups.get(&squashed(&person.id)).cloned().unwrap_or_default()
                }
                Match::Several(places) => {
                    let ids = text::list(places.iter().map(|&place| &self.people[place].id), "or");
                    let message = format!("{person} cannot be told from a namesake");
                    return Err(sheet
                        .error(row, message)
                        .help(format!("give an id instead: {ids}")));
                }
            };
            Ok(Mention { row, person, places, is_absent: absent != Match::Nobody })
        };
        sheet.rows.iter().zip(people).zip(found).map(mention).collect()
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
        match text::nearest(&person.id, self.people.iter().flat_map(ids_of).map(String::as_str)) {
            Some(id) => format!("did you mean {id}? If not, {WHICH_IDS}"),
            None => WHICH_IDS.to_owned(),
        }
    }
}

/// How like a header a row is, for a sheet that needs a student and one of these columns.
pub fn needing(titles: &[&str]) -> impl Fn(&Row) -> usize {
    |row| row.column(titles).map_or(0, |_| Who::of(row).columns())
}
