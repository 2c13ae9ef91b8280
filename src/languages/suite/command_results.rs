//! Which of the results that a command reported belongs to which of the reference's tests.

use std::collections::{BTreeSet, HashMap, HashSet};

use itertools::Itertools;

use super::data::Suite;
use crate::languages::build::Session;
use crate::model::{Fault, Run, Task, TestResult, TestStatus};
use crate::sandbox::Peer;

pub struct Results {
    /// Tests of one name are numbered from the second on.
    all: Vec<TestResult>,
    by_id: HashMap<String, usize>,
    unreported: Run,
    read: Option<BTreeSet<String>>,
}

impl Results {
    pub fn new(
        mut all: Vec<TestResult>,
        unreported: Run,
        read: Option<BTreeSet<String>>,
        suite: &Suite,
    ) -> Results {
        let ids = suite.ids.iter().flatten();
        let mut by_id: HashMap<String, usize> = HashMap::new();
        let mut counts: HashMap<String, usize> = HashMap::new();
        let expected: HashSet<&String> = ids.collect();
        for (index, result) in all.iter_mut().enumerate() {
            let first = result.test.id.clone();
            let count = counts.entry(first.clone()).and_modify(|count| *count += 1).or_insert(1);
            let id = if *count == 1 { first.clone() } else { format!("{first} ({count})") };
            // A result that the program printed itself must not stand in for the real one.
            let is_surplus = !expected.is_empty() && !expected.contains(&id);
            if is_surplus && *count > 1 && result.status != TestStatus::Passed {
                by_id.insert(first, index);
            }
            by_id.entry(id.clone()).or_insert(index);
            result.test.id = id;
        }
        let mut results = Results { all, by_id, unreported, read };
        if let Some((ids, others)) = suite.ids.as_ref().zip(suite.others.as_ref()) {
            let known: HashSet<&String> = expected.into_iter().chain(others).collect();
            let unknown =
                results.all.iter().positions(|it| !known.contains(&it.test.id)).collect_vec();
            if !results.pair_by_place(ids, &unknown) {
                unknown.into_iter().for_each(|at| results.charge(ids, at));
            }
        }
        results
    }

    /// Whether it has the other's results, and further ones.
    pub fn extends(&self, other: &Results) -> bool {
        let key = |it: &TestResult| (it.test.id.clone(), it.status == TestStatus::Passed);
        let shared = self.all.iter().take(other.all.len());
        self.all.len() > other.all.len() && shared.map(key).eq(other.all.iter().map(key))
    }

    /// Some frameworks put values or times in a name. Says whether the tests that are missing are
    /// these, in order, under names that begin alike.
    fn pair_by_place(&mut self, ids: &[String], unknown: &[usize]) -> bool {
        let missing = ids.iter().filter(|id| !self.by_id.contains_key(*id)).collect_vec();
        let is_alike = |(id, &at): (&&String, &usize)| {
            id.split(' ').next() == self.all[at].test.id.split(' ').next()
        };
        let are_paired =
            missing.len() == unknown.len() && missing.iter().zip(unknown).all(is_alike);
        for (id, &at) in missing.into_iter().zip(unknown).filter(|_| are_paired) {
            (self.all[at].test.id, self.all[at].test.name) = (id.clone(), id.clone());
            self.by_id.insert(id.clone(), at);
        }
        are_paired
    }

    /// A failure that the reference did not have costs the nearest test, unless that fails anyway.
    fn charge(&mut self, ids: &[String], at: usize) {
        let own = ids.iter().filter_map(|id| Some((id, *self.by_id.get(id)?)));
        if let Some((id, nearest)) = own.min_by_key(|(_, other)| other.abs_diff(at))
            && self.all[nearest].status == TestStatus::Passed
            && matches!(self.all[at].status, TestStatus::Failed { .. })
        {
            let context =
                format!("In {}, a further test that this work leads to", self.all[at].test.name);
            (self.all[at].context, self.all[at].is_charged) = (Some(context), true);
            self.by_id.insert(id.clone(), at);
        }
    }
}

impl Session for Results {
    fn run(&mut self, task: &Task, _: Option<Peer>) -> Result<Run, Fault> {
        let tests = match task {
            Task::Test { id } => Vec::from_iter(self.by_id.get(id).map(|&at| self.all[at].clone())),
            _ => self.all.clone(),
        };
        let read = self.read.clone().filter(|_| *task == Task::AllTests);
        Ok(if tests.is_empty() {
            self.unreported.clone()
        } else {
            Run { tests, read, ..Run::default() }
        })
    }
}
