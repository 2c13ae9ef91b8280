//! Summing up a class from its records, which may come in any order.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::record::Record;
use super::similarity::{self, Prints};
use crate::model::{CaseRate, Class, Cluster, Setting, Student};

#[derive(Default)]
pub struct Tally {
    students: Vec<Student>,
    cases: BTreeMap<String, CaseRate>,
    mistakes: Clusters,
    unnamed: Clusters,
    /// By the submission's name, with the folder of one of its students.
    works: BTreeMap<String, (String, Prints)>,
}

/// By code: each student, and what they were told.
type Clusters = BTreeMap<String, BTreeMap<String, String>>;

impl Tally {
    pub fn add(&mut self, record: Record, prints: Prints) {
        for (name, hidden, passed) in record.cases {
            let blank = || CaseRate { name: name.clone(), hidden, ..CaseRate::default() };
            let rate = self.cases.entry(name.clone()).or_insert_with(blank);
            rate.run += 1;
            rate.passed += usize::from(passed);
        }
        let id = &record.student.person.id;
        for (code, message) in record.mistakes {
            self.mistakes.entry(code).or_default().insert(id.clone(), message);
        }
        if let Some((code, message)) = record.unnamed {
            self.unnamed.entry(code).or_default().insert(id.clone(), message);
        }
        self.works.insert(record.work, (record.student.folder.clone(), prints));
        self.students.push(record.student);
    }

    /// The class, and for each submission the folder of one of its students.
    pub fn finish(mut self, setting: Setting) -> (Class, BTreeMap<String, String>) {
        self.students.sort_by(|a, b| a.person.id.cmp(&b.person.id));
        let mut cases: Vec<CaseRate> = self.cases.into_values().collect();
        cases.sort_by(|a, b| (a.passed * b.run).cmp(&(b.passed * a.run)));
        let prints = self.works.iter().map(|(work, (_, prints))| (work.as_str(), prints));
        let class = Class {
            setting,
            students: self.students,
            cases,
            mistakes: ranked(self.mistakes),
            unnamed_failures: ranked(self.unnamed),
            similarity: similarity::pairs(&prints.collect::<Vec<_>>()),
            ..Class::default()
        };
        (class, self.works.into_iter().map(|(work, (folder, _))| (work, folder)).collect())
    }
}

fn ranked(clusters: Clusters) -> Vec<Cluster> {
    let cluster = |(code, told): (String, BTreeMap<String, String>)| Cluster {
        code,
        message: told.values().next().cloned().unwrap_or_default(),
        students: told.into_keys().collect(),
    };
    let mut clusters: Vec<Cluster> = clusters.into_iter().map(cluster).collect();
    clusters.sort_by_key(|cluster| Reverse(cluster.students.len()));
    clusters
}
