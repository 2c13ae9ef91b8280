//! A roster gives students their names and other ids, and says who is in which group.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::people::{Match, Who, find_each};
use super::sheet::{Row, Sheet, squashed};
use crate::model::{AuthorError, Note, Person, Platform, Setting};
use crate::submission::Parcel;

const GROUP_TITLES: [&str; 4] = ["group", "team", "group name", "team name"];

pub struct Roster {
    people: Vec<Person>,
    /// The members of each group, as places among `people`.
    groups: BTreeMap<String, Vec<usize>>,
}

impl Roster {
    pub fn read(path: &Path) -> Result<Roster, AuthorError> {
        let sheet = Sheet::read(path, "student,name,group", |row: &Row| Who::of(row).columns())?;
        let (who, group) = (Who::of(&sheet.header), sheet.column(&GROUP_TITLES));
        let mut roster = Roster { people: Vec::new(), groups: BTreeMap::new() };
        let (mut seen, mut spellings) = (BTreeMap::new(), BTreeMap::new());
        for row in sheet.rows.iter().filter(|row| !super::gradebook::is_not_a_student(row)) {
            let Some(person) = who.person(row) else {
                return Err(sheet.error(row, "this row names no student").help("give an id"));
            };
            match seen.insert(person.id.clone(), (person.clone(), row.get(group))) {
                None => {}
                Some(earlier) if earlier == (person.clone(), row.get(group)) => continue,
                Some(_) => {
                    let message = format!("{} is on the roster twice", person.id);
                    return Err(sheet.error(row, message).help("keep one row for each student"));
                }
            }
            // A dash stands for no group.
            if !squashed(row.get(group)).is_empty() {
                let name = *spellings.entry(squashed(row.get(group))).or_insert(row.get(group));
                let members = roster.groups.entry(name.to_owned()).or_default();
                members.push(roster.people.len());
            }
            roster.people.push(person);
        }
        Ok(roster)
    }

    /// Makes the roster's students the owners of their submissions, and returns those who have none.
    pub fn enrol(&self, parcels: &mut [Parcel], setting: &mut Setting) -> Vec<Person> {
        let by_group = self.named_after_groups(parcels, setting);
        let of_groups: BTreeSet<usize> = by_group.values().copied().collect();
        let mut homes = self.identify(parcels, &of_groups, setting);
        let individual = parcels.iter().enumerate().filter(|(place, _)| !of_groups.contains(place));
        let mut ids: BTreeSet<String> =
            individual.flat_map(|(_, parcel)| &parcel.owners).map(|o| o.id.clone()).collect();
        for (group, members) in &self.groups {
            let sent: BTreeSet<usize> =
                members.iter().filter_map(|&member| homes[member]).collect();
            let sole = sent.first().filter(|_| sent.len() == 1);
            let Some(&place) = by_group.get(group.as_str()).or(sole) else { continue };
            let is_new = |&&m: &&usize| homes[m].is_none() && ids.insert(self.people[m].id.clone());
            let joining: Vec<usize> = members.iter().filter(is_new).copied().collect();
            if joining.is_empty() {
                continue;
            }
            let parcel = &mut parcels[place];
            if of_groups.contains(&place) {
                parcel.owners.clear();
            } else if let Some(sender) = parcel.owners.first() {
                let message = format!("Sent by {}, and counted for all of {group}.", sender.id);
                parcel.notes.push(Note::for_review(message));
            }
            parcel.group = Some(group.clone());
            for member in joining {
                parcel.owners.push(self.people[member].clone());
                homes[member] = Some(place);
            }
        }
        let homeless = self.people.iter().zip(homes).filter(|(_, home)| home.is_none());
        homeless.map(|(person, _)| person.clone()).collect()
    }

    /// The submissions that go by a group's name.
    fn named_after_groups(&self, parcels: &[Parcel], setting: &Setting) -> BTreeMap<&str, usize> {
        // A platform's own number for a submission says nothing about a group called "7".
        let label = |parcel: &Parcel| match parcel.owners.as_slice() {
            [owner] if setting.platform == Platform::Plain => owner.clone(),
            [owner] => Person::new(owner.name.as_ref().unwrap_or(&owner.id)),
            _ => Person::default(),
        };
        let labels: Vec<Person> = parcels.iter().map(label).collect();
        let groups: Vec<Person> = self.groups.keys().map(Person::new).collect();
        let mut taken = BTreeSet::new();
        let found = self.groups.keys().zip(find_each(&groups, &labels));
        found
            .filter_map(|(group, found)| match found {
                Match::One(place) if taken.insert(place) => Some((group.as_str(), place)),
                _ => None,
            })
            .collect()
    }

    /// Adds what the roster knows to each owner. Gives the submission of each person on it.
    fn identify(
        &self,
        parcels: &mut [Parcel],
        of_groups: &BTreeSet<usize>,
        setting: &mut Setting,
    ) -> Vec<Option<usize>> {
        let individual = parcels.iter_mut().enumerate().filter(|(p, _)| !of_groups.contains(p));
        let owners: Vec<(usize, &mut Person)> = individual
            .flat_map(|(place, parcel)| parcel.owners.iter_mut().map(move |owner| (place, owner)))
            .collect();
        let sought: Vec<Person> = owners.iter().map(|(_, owner)| (*owner).clone()).collect();
        let mut homes = vec![None; self.people.len()];
        for ((place, owner), found) in owners.into_iter().zip(find_each(&sought, &self.people)) {
            match found {
                Match::One(index) => {
                    let listed = &self.people[index];
                    let ids = [&listed.id].into_iter().chain(&listed.aliases);
                    owner.aliases.extend(ids.filter(|id| **id != owner.id).cloned());
                    owner.name = listed.name.clone().or(owner.name.take());
                    homes[index] = Some(place);
                }
                Match::Several(_) => setting.warnings.push(format!(
                    "{owner} cannot be told from a namesake on the roster; put {} in their row",
                    owner.id
                )),
                Match::Nobody => setting.warnings.push(format!("{owner} is not on the roster")),
            }
        }
        homes
    }
}
