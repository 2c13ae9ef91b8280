//! Which row of a gradebook is whose, and what the rows tell of the students.

use std::collections::{BTreeMap, HashSet};

use super::{Gradebook, is_not_a_student};
use crate::class::people::{Match, Who, distinct_ids, find_each};
use crate::class::sheet::Row;
use crate::class::times::SUBMITTED_TITLES;
use crate::model::{Class, Person, Platform, Student};
use crate::submission::Parcel;

/// Somebody who submitted.
pub struct Sought {
    person: Person,
    is_in_group: bool,
}

impl Sought {
    pub fn all(class: &Class) -> Vec<Sought> {
        class.students.iter().map(Sought::of).collect()
    }

    fn of(student: &Student) -> Sought {
        Sought { person: student.person.clone(), is_in_group: student.group.is_some() }
    }
}

impl Gradebook {
    /// Gives the owners their names and other ids, and returns those who have no submission. It forms
    /// no groups: a gradebook shows them for individual work too.
    pub fn enrol(&self, parcels: &mut [Parcel], platform: Platform) -> Vec<Person> {
        let owners = parcels.iter().flat_map(|parcel| {
            let is_in_group = parcel.group.is_some();
            parcel.owners.iter().map(move |owner| Sought { person: owner.clone(), is_in_group })
        });
        let sought: Vec<Sought> = owners.collect();
        self.introduce(&sought, platform, parcels.iter_mut().flat_map(|parcel| &mut parcel.owners))
    }

    /// The same, for students who were graded without this gradebook.
    pub fn name_students(&self, class: &mut Class) {
        let (sought, platform) = (Sought::all(class), class.setting.platform);
        self.introduce(&sought, platform, class.students.iter_mut().map(|s| &mut s.person));
    }

    /// Whether this is a worksheet that says when any of `students` submitted.
    pub fn has_time_of(&self, students: &[&Student], platform: Platform) -> bool {
        let sought: Vec<Sought> = students.iter().copied().map(Sought::of).collect();
        let ((rows, _), column) = (self.listed(), self.sheet.column(&SUBMITTED_TITLES));
        let is_timed = |found: &Match| match found {
            Match::One(place) => !matches!(rows[*place].get(column), "" | "-"),
            _ => false,
        };
        self.has_times() && self.find(&sought, platform).iter().any(is_timed)
    }

    fn introduce<'p>(
        &self,
        sought: &[Sought],
        platform: Platform,
        persons: impl Iterator<Item = &'p mut Person>,
    ) -> Vec<Person> {
        let ((_, listed), groups) = (self.listed(), self.group_names());
        let found = self.find(sought, platform);
        let mut claims = vec![0; listed.len()];
        for place in found.iter().flat_map(Match::places) {
            claims[*place] += 1;
        }
        let ids = distinct_ids(&listed);
        for (person, found) in persons.zip(found) {
            let Match::One(place) = found else { continue };
            let name = person.name.as_deref();
            if claims[place] > 1 || name.is_some_and(|name| groups.contains(name)) {
                continue;
            }
            // A name of one word is Canvas's `doejo`. A fuller one may be the roster's, and stays.
            if name.is_none_or(|name| !name.contains(' ')) {
                person.name = listed[place].name.clone().or(person.name.take());
            }
            for &id in &ids[place] {
                if *id != person.id && !person.aliases.contains(id) {
                    person.aliases.push(id.clone());
                }
            }
        }
        let absent = listed.iter().zip(claims).filter(|(_, claims)| *claims == 0);
        absent.map(|(person, _)| person.clone()).collect()
    }

    /// The rows that are about a student, and who each is.
    pub(super) fn listed(&self) -> (Vec<&Row>, Vec<Person>) {
        let who = Who::of(&self.sheet.header);
        let rows = self.sheet.rows.iter().filter(|row| !is_not_a_student(row));
        rows.filter_map(|row| Some((row, who.person(row)?))).unzip()
    }

    /// Each one's place among the listed. `platform` is the download's.
    pub(super) fn find(&self, sought: &[Sought], platform: Platform) -> Vec<Match> {
        let (rows, people) = self.listed();
        let persons: Vec<Person> = sought.iter().map(|sought| sought.person.clone()).collect();
        let mut found = find_each(&persons, &people);
        let own_ids: BTreeMap<&str, usize> = match self.platform {
            _ if self.platform != platform => return found,
            Platform::Canvas => {
                let column = self.sheet.column(&["id"]);
                rows.iter().map(|row| row.get(column)).zip(0..).collect()
            }
            Platform::Moodle => people.iter().map(|person| person.id.as_str()).zip(0..).collect(),
            _ => return found,
        };
        // The platform's own id settles it, and no namesake stands in. Ids from a roster may be others.
        for (Sought { person, is_in_group }, found) in sought.iter().zip(&mut found) {
            match own_ids.get(person.id.as_str()).copied().map(Match::One) {
                _ if *is_in_group => {}
                Some(own) => *found = own,
                None if !person.aliases.is_empty() => {}
                None => *found = Match::Nobody,
            }
        }
        found
    }

    /// What might be a group's name. Moodle puts that, and the group's number, on a group's work.
    pub(super) fn group_names(&self) -> HashSet<&str> {
        let who = Who::of(&self.sheet.header);
        let rows = self.sheet.rows.iter().filter(|_| self.platform == Platform::Moodle);
        let cells = rows.flat_map(|row| row.values().enumerate());
        cells.filter(|(column, _)| !who.covers(*column)).map(|(_, value)| value).collect()
    }
}
