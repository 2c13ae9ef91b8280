//! The current marks of a class. They depend on which changes were made, and not on the order in
//! which those are read.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use serde::Serialize;

use super::number_keys::{Assignment, Listing, NumberKeys};
use crate::model::Error;
use crate::results::{Mark, MarkChange, MarkKind, MarkLog, WHOLE_CLASS, Wording};

#[derive(Default)]
pub struct MarkBook {
    /// By student, and then by key.
    slots: BTreeMap<String, BTreeMap<String, Slot>>,
    /// By a wording's id: the students who have it, or once had.
    recipients: BTreeMap<String, BTreeSet<String>>,
    /// The ids of the wordings that are offered for reuse.
    reusable: BTreeSet<String>,
    number_keys: NumberKeys,
    /// The id of a wording for each change to one, in the order in which they were read.
    reworded: Vec<String>,
}

/// The history of one mark.
#[derive(Default)]
pub struct Slot {
    /// The versions that no other replaces, newest first.
    heads: Vec<Version>,
    replaced: BTreeSet<String>,
}

#[derive(Clone, Serialize)]
pub struct Version {
    #[serde(skip)]
    pub change: String,
    pub marker: String,
    pub time: String,
    /// `None` when the mark was removed.
    pub mark: Option<Mark>,
}

impl Slot {
    /// The mark that counts. While markers disagree, that is the newest.
    pub fn current(&self) -> Option<&Mark> {
        self.heads.iter().find_map(|version| version.mark.as_ref())
    }

    /// The versions that differ. There are several when markers disagree, and none after a removal.
    pub fn versions(&self) -> Vec<&Version> {
        let is_first = |version: &&Version| {
            let first = self.heads.iter().find(|other| other.mark == version.mark);
            first.is_some_and(|first| first.change == version.change)
        };
        self.heads.iter().filter(is_first).filter(|_| self.current().is_some()).collect()
    }

    pub fn has_conflict(&self) -> bool {
        !self.heads.iter().map(|version| &version.mark).all_equal()
    }

    /// The changes that a new version replaces.
    pub fn head_ids(&self) -> Vec<String> {
        self.heads.iter().map(|version| version.change.clone()).collect()
    }
}

impl MarkBook {
    pub fn read(log: &mut MarkLog) -> Result<MarkBook, Error> {
        let mut book = MarkBook::default();
        log.read_new(|id, change| drop(book.add(id, change)))?;
        Ok(book)
    }

    /// Returns the students whose marks it may have changed.
    pub fn add(&mut self, id: &str, change: MarkChange) -> BTreeSet<String> {
        let (mut affected, revision) = (BTreeSet::new(), self.wording_revision());
        for entry in change.entries {
            match entry.mark.as_ref().map(|mark| &mark.kind) {
                Some(MarkKind::Wording(wording)) => {
                    self.reworded.push(wording.id.clone());
                    self.number_keys.add(Listing {
                        time: change.time.clone(),
                        change: id.to_owned(),
                        wording: wording.id.clone(),
                        is_listed: wording.reusable,
                    });
                    affected.extend(self.recipients(&wording.id).map(str::to_owned));
                }
                Some(MarkKind::Comment { wording, .. }) => {
                    self.recipients
                        .entry(wording.clone())
                        .or_default()
                        .insert(entry.student.clone());
                }
                _ => {}
            }
            affected.insert(entry.student.clone());
            let slot = self.slots.entry(entry.student).or_default().entry(entry.key).or_default();
            let (marker, time) = (change.marker.clone(), change.time.clone());
            slot.replaced.extend(entry.replaces);
            slot.heads.push(Version { change: id.to_owned(), marker, time, mark: entry.mark });
            slot.heads.retain(|version| !slot.replaced.contains(&version.change));
            slot.heads.sort_by(|a, b| (&b.time, &b.change).cmp(&(&a.time, &a.change)));
            slot.heads.shrink_to_fit();
        }
        for id in &self.reworded[revision..] {
            if self.wording(id).is_some_and(|wording| wording.reusable) {
                self.reusable.insert(id.clone());
            } else {
                self.reusable.remove(id);
            }
        }
        affected
    }

    pub fn slot(&self, student: &str, key: &str) -> Option<&Slot> {
        self.slots.get(student)?.get(key)
    }

    /// Each with its key.
    pub fn slots(&self, student: &str) -> impl Iterator<Item = (&String, &Slot)> + use<'_> {
        self.slots.get(student).into_iter().flatten()
    }

    pub fn marks(&self, student: &str) -> impl Iterator<Item = &Mark> + use<'_> {
        self.slots(student).filter_map(|(_, slot)| slot.current())
    }

    /// The ids of the wordings of the student's comments.
    pub fn wordings_of(&self, student: &str) -> impl Iterator<Item = &str> + use<'_> {
        self.marks(student).filter_map(|mark| match &mark.kind {
            MarkKind::Comment { wording, .. } => Some(wording.as_str()),
            _ => None,
        })
    }

    pub fn reusable(&self) -> impl Iterator<Item = &str> {
        self.reusable.iter().map(String::as_str)
    }

    pub fn number_keys(&self) -> &Assignment {
        self.number_keys.assignment()
    }

    /// Grows with every change to a wording.
    pub fn wording_revision(&self) -> usize {
        self.reworded.len()
    }

    /// The ids of the wordings that have changed since a revision.
    pub fn reworded_since(&self, revision: usize) -> impl Iterator<Item = &str> {
        self.reworded.get(revision..).into_iter().flatten().map(String::as_str)
    }

    pub fn wording_slot(&self, id: &str) -> Option<&Slot> {
        self.slot(WHOLE_CLASS, &Wording::key(id))
    }

    pub fn wording(&self, id: &str) -> Option<&Wording> {
        match &self.wording_slot(id)?.current()?.kind {
            MarkKind::Wording(wording) => Some(wording),
            _ => None,
        }
    }

    /// The students who have this wording, or once had.
    pub fn recipients(&self, wording: &str) -> impl Iterator<Item = &str> + use<'_> {
        self.recipients.get(wording).into_iter().flatten().map(String::as_str)
    }

    /// The notes about the class as a whole that staff have settled.
    pub fn settled(&self) -> Vec<String> {
        let note = |mark: &Mark| match &mark.kind {
            MarkKind::Decision { question, .. } => Some(question.note.clone()),
            _ => None,
        };
        self.marks(WHOLE_CLASS).filter_map(note).collect()
    }

    /// The students who have a mark.
    pub fn students(&self) -> impl Iterator<Item = &str> {
        let ids = self.slots.keys().map(String::as_str);
        ids.filter(|id| *id != WHOLE_CLASS && self.marks(id).next().is_some())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::model::Points;
    use crate::results::MarkEntry;

    /// Change `number` gives that score, and replaces the earlier changes whose bits are in `seen`.
    fn change(number: usize, seen: u8) -> MarkChange {
        let kind = MarkKind::Score { points: Points::whole(number as i64), reason: String::new() };
        let entry = MarkEntry {
            student: "jo".into(),
            key: kind.key(),
            mark: Some(Mark { submission: String::new(), kind }),
            replaces: (0..number).filter(|n| seen >> n & 1 == 1).map(|n| n.to_string()).collect(),
        };
        MarkChange { format: 1, marker: String::new(), time: String::new(), entries: vec![entry] }
    }

    proptest! {
        #![proptest_config(crate::model::properties::seeded(256))]

        #[test]
        fn in_any_order_exactly_the_unreplaced_changes_remain(
            seen in any::<[u8; 6]>(),
            order in Just((0..6usize).collect::<Vec<_>>()).prop_shuffle(),
        ) {
            let mut book = MarkBook::default();
            for number in order {
                book.add(&number.to_string(), change(number, seen[number]));
            }
            let remains = |n: &usize| seen[n + 1..].iter().all(|seen| seen >> n & 1 == 0);
            let expected: Vec<String> = (0..6).rev().filter(remains).map(|n| n.to_string()).collect();
            let slot = book.slot("jo", "score").unwrap();
            prop_assert_eq!(slot.has_conflict(), expected.len() > 1);
            prop_assert_eq!(slot.head_ids(), expected);
        }
    }
}
