//! A roster gives students their names and other ids, and says who is in which group.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::identity::{IdentityColumns, check_rows_name_one_student, owners, rate_header};
use super::matching::{Match, match_people};
use super::staff_table::unread_columns;
use crate::model::{AuthorError, ClassInfo, Note, Person, Question};
use crate::submission::SubmissionRef;
use crate::submission::platform::{Export, PLAIN, is_metadata_row};
use crate::submission::table::{normalize, scientific};

const GROUP_TITLES: [&str; 4] = ["group", "team", "group name", "team name"];

pub struct Roster {
    people: Vec<Person>,
    /// The members of each group, as indices among `people`.
    groups: BTreeMap<String, Vec<usize>>,
}

/// Whether the groups are sections of the class, and not teams. `sent` has the submissions of each
/// group's members, and `named` counts those that are named after a group.
fn work_alone(sent: &[BTreeSet<usize>], named: usize) -> bool {
    let several = Vec::from_iter(sent.iter().map(BTreeSet::len).filter(|count| *count > 1));
    let together = named + sent.iter().filter(|own| own.len() == 1).count();
    // Both members of one pair may well hand in the same work.
    several.len() >= together && several.iter().sum::<usize>() > 2
}

impl Roster {
    pub fn read(
        path: &Path,
        submissions: &[SubmissionRef],
        warnings: &mut Vec<Question>,
    ) -> Result<Roster, AuthorError> {
        let export = Export::read(path, "student,name,group", rate_header)?;
        check_rows_name_one_student(&export, &owners(submissions), &[])?;
        let table = &export.table;
        let (identity, group) = (IdentityColumns::new(&table.header), table.column(&GROUP_TITLES));
        warnings.extend(table.warnings.iter().cloned().chain(unread_columns(&export, &[group])));
        let mut roster = Roster { people: Vec::new(), groups: BTreeMap::new() };
        let (mut seen, mut spellings) = (BTreeMap::new(), BTreeMap::new());
        for row in table.rows.iter().filter(|row| !is_metadata_row(row)) {
            let person = identity.required_person(table, row)?;
            match seen.insert(person.id.clone(), (person.clone(), row.get(group))) {
                None => {}
                Some(earlier) if earlier == (person.clone(), row.get(group)) => continue,
                Some(_) => {
                    let message = format!("{} is on the roster twice", person.id);
                    return Err(table.error(row, message).help("keep one row for each student"));
                }
            }
            // A dash stands for no group.
            if !normalize(row.get(group)).is_empty() {
                let name = *spellings.entry(normalize(row.get(group))).or_insert(row.get(group));
                let members = roster.groups.entry(name.to_owned()).or_default();
                members.push(roster.people.len());
            }
            roster.people.push(person);
        }
        if let Some(Person { id, .. }) = roster.people.iter().find(|p| scientific(&p.id).is_some())
        {
            let message =
                format!("a spreadsheet has shortened ids, as in {id}; format that column as text");
            warnings.push(table.warning("shortened-ids", "", message));
        }
        Ok(roster)
    }

    /// Makes the roster's students the owners of their submissions, and returns those who have none.
    pub fn enroll(&self, submissions: &mut [SubmissionRef], info: &mut ClassInfo) -> Vec<Person> {
        let by_group = self.named_after_groups(submissions, info);
        let group_submissions: BTreeSet<usize> = by_group.values().copied().collect();
        let mut submission_of = self.identify(submissions, &group_submissions, info);
        let individual =
            submissions.iter().enumerate().filter(|(index, _)| !group_submissions.contains(index));
        let mut ids: BTreeSet<String> = individual
            .flat_map(|(_, submission)| &submission.owners)
            .map(|o| o.id.clone())
            .collect();
        let sent_by = |members: &Vec<usize>| {
            members.iter().filter_map(|&member| submission_of[member]).collect::<BTreeSet<usize>>()
        };
        let sent = Vec::from_iter(self.groups.values().map(sent_by));
        let work_alone = work_alone(&sent, by_group.len());
        for ((group, members), sent) in self.groups.iter().zip(sent) {
            let sole = sent.first().filter(|_| sent.len() == 1);
            if work_alone && !by_group.contains_key(group.as_str()) {
                let message = format!(
                    "most of the roster's groups hand in one by one, so the only submission of {group} counts for its sender alone; to share it, name it after the group"
                );
                let is_open = sole.is_some() && members.len() > 1;
                info.questions
                    .extend(is_open.then(|| Question::warning("group-not-shared", group, message)));
                continue;
            }
            let Some(&index) = by_group.get(group.as_str()).or(sole) else { continue };
            let is_new =
                |&&m: &&usize| submission_of[m].is_none() && ids.insert(self.people[m].id.clone());
            let joining: Vec<usize> = members.iter().filter(is_new).copied().collect();
            if joining.is_empty() {
                continue;
            }
            let submission = &mut submissions[index];
            if group_submissions.contains(&index) {
                submission.owners.clear();
            } else if let Some(sender) = submission.owners.first() {
                let message = format!("Sent by {}, and counted for all of {group}.", sender.id);
                submission.notes.push(Note::for_review("sent-for-group", message));
            }
            submission.group = Some(group.clone());
            for member in joining {
                submission.owners.push(self.people[member].clone());
                submission_of[member] = Some(index);
            }
        }
        let absent =
            self.people.iter().zip(submission_of).filter(|(_, submission)| submission.is_none());
        absent.map(|(person, _)| person.clone()).collect()
    }

    /// The submissions that are named after a group, by group.
    fn named_after_groups(
        &self,
        submissions: &[SubmissionRef],
        info: &ClassInfo,
    ) -> BTreeMap<&str, usize> {
        // A platform's own number for a submission says nothing about a group called "7".
        let label = |submission: &SubmissionRef| match submission.owners.as_slice() {
            [owner] if info.platform == PLAIN.id => owner.clone(),
            [owner] => Person::new(owner.name.as_ref().unwrap_or(&owner.id)),
            _ => Person::default(),
        };
        let labels: Vec<Person> = submissions.iter().map(label).collect();
        let groups: Vec<Person> = self.groups.keys().map(Person::new).collect();
        let mut taken = BTreeSet::new();
        let found = self.groups.keys().zip(match_people(&groups, &labels));
        found
            .filter_map(|(group, found)| match found {
                Match::One(index) if taken.insert(index) => Some((group.as_str(), index)),
                _ => None,
            })
            .collect()
    }

    /// Copies the roster's names and ids to the owners. Returns the submission of each person on it.
    fn identify(
        &self,
        submissions: &mut [SubmissionRef],
        group_submissions: &BTreeSet<usize>,
        info: &mut ClassInfo,
    ) -> Vec<Option<usize>> {
        let individual =
            submissions.iter_mut().enumerate().filter(|(p, _)| !group_submissions.contains(p));
        let owners: Vec<(usize, &mut Person)> = individual
            .flat_map(|(index, submission)| {
                submission.owners.iter_mut().map(move |owner| (index, owner))
            })
            .collect();
        let queries: Vec<Person> = owners.iter().map(|(_, owner)| (*owner).clone()).collect();
        let mut submission_of = vec![None; self.people.len()];
        for ((index, owner), found) in owners.into_iter().zip(match_people(&queries, &self.people))
        {
            match found {
                Match::One(row) => {
                    let listed = &self.people[row];
                    let ids = [&listed.id].into_iter().chain(&listed.aliases);
                    owner.aliases.extend(ids.filter(|id| **id != owner.id).cloned());
                    owner.name = listed.name.clone().or(owner.name.take());
                    submission_of[row] = Some(index);
                }
                Match::Several(_) => {
                    let id = &owner.id;
                    let message = format!(
                        "{owner} cannot be told from a namesake on the roster; put {id} in their row"
                    );
                    info.questions.push(Question::warning("roster-namesake", id, message));
                }
                Match::Nobody => {
                    let message = format!("{owner} is not on the roster");
                    info.questions.push(Question::warning("not-on-roster", &owner.id, message));
                }
            }
        }
        submission_of
    }
}
