//! The whole class, as the rows of staff's tables refer to it.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::people::{Match, Who, find_each};
use super::sheet::{Row, Sheet, squashed};
use crate::model::{AuthorError, Person};
use crate::submission::Parcel;
use crate::text;

pub struct Register {
    /// The owners of the submissions, in order.
    pub people: Vec<Person>,
    groups: BTreeMap<String, Vec<usize>>,
}

/// A row, and the places in the register of those it is about: nobody, one student, or a group.
pub struct Mention<'a> {
    pub row: &'a Row,
    pub person: Person,
    pub places: Vec<usize>,
}

impl Register {
    pub fn of(parcels: &[Parcel]) -> Register {
        let mut register = Register { people: Vec::new(), groups: BTreeMap::new() };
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
        let found = find_each(&people, &self.people);
        let mention = |((row, person), found): ((&'a Row, Person), Match)| {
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
            Ok(Mention { row, person, places })
        };
        sheet.rows.iter().zip(people).zip(found).map(mention).collect()
    }

    /// A group's work came at one time, so members without a time get the latest of the others'.
    pub fn share_within_groups(&self, times: &mut [Option<Timestamp>]) {
        for members in self.groups.values() {
            let latest = members.iter().filter_map(|&member| times[member]).max();
            members.iter().for_each(|&member| times[member] = times[member].or(latest));
        }
    }

    /// What to try when a row matches nobody.
    pub fn advice(&self, person: &Person) -> String {
        match text::nearest(&person.id, self.people.iter().map(|known| known.id.as_str())) {
            Some(id) => format!("did you mean {id}?"),
            None => "use the id that grades.csv gives".to_owned(),
        }
    }
}

/// How like a header a row is, for a sheet that needs a student and one of these columns.
pub fn needing(titles: &[&str]) -> impl Fn(&Row) -> usize {
    |row| row.column(titles).map_or(0, |_| Who::of(row).columns())
}
