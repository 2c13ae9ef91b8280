//! Summarising a class from its records, which may come in any order.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::explanations;
use super::similarity::{self, Fingerprints};
use crate::model::{CaseRate, Class, ClassInfo, Cluster, CostlySlip, Student, Verdict};
use crate::results::StudentRecord;

/// Fewer students than this can fail a case in the same way by chance.
const MIN_SAME_FAILURES: usize = 8;

#[derive(Default)]
pub struct SummaryBuilder {
    students: Vec<Student>,
    cases: BTreeMap<String, CaseRate>,
    /// How many students gave each wrong answer, by the case and the digest of the behaviour.
    wrong_answers: BTreeMap<(String, String), usize>,
    mistakes: Clusters,
    explanations: Clusters,
    costly_slips: Vec<CostlySlip>,
    unnamed: Clusters,
    /// By the submission's name, with the folder of one of its students.
    submissions: BTreeMap<String, (String, Fingerprints)>,
}

/// By code: each student, and the message that they got.
type Clusters = BTreeMap<String, BTreeMap<String, String>>;

impl SummaryBuilder {
    pub fn add(&mut self, record: StudentRecord, fingerprints: Fingerprints) {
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
        if let Some(report) = record.inputs.as_ref().map(|inputs| &inputs.automatic.staff_report) {
            let costly = report.explanations.iter().filter(|one| !one.cases.is_empty());
            for (code, message) in costly.map(explanations::group) {
                self.explanations.entry(code).or_default().insert(id.clone(), message);
            }
            for case in report.cases.iter().filter(|case| case.verdict == Verdict::Wrong) {
                if let Some(behaviour) = case.behaviour.clone() {
                    *self.wrong_answers.entry((case.name.clone(), behaviour)).or_default() += 1;
                }
            }
            self.costly_slips.extend(explanations::costly_slip(id, report));
        }
        if let Some((code, message)) = record.unnamed {
            self.unnamed.entry(code).or_default().insert(id.clone(), message);
        }
        self.submissions
            .insert(record.submission_name, (record.student.folder.clone(), fingerprints));
        self.students.push(record.student);
    }

    /// Names the cases on which most of the class gives one and the same wrong answer.
    fn doubtful_cases(&self) -> Option<String> {
        let is_doubtful = |((case, _), students): &(&(String, String), &usize)| {
            let run = self.cases.get(case).map_or(0, |rate| rate.run);
            **students >= MIN_SAME_FAILURES && 2 * **students > run
        };
        let doubtful = self.wrong_answers.iter().filter(is_doubtful);
        let names: Vec<&str> = doubtful.map(|((case, _), _)| case.as_str()).collect();
        (!names.is_empty()).then(|| {
            format!(
                "most of the class gives the same wrong answer on {}; check the expected answer, and the handout",
                crate::text::some_of(&names, 3)
            )
        })
    }

    /// The class, and for each submission the folder of one of its students.
    pub fn finish(mut self, mut info: ClassInfo) -> (Class, BTreeMap<String, String>) {
        info.warnings.extend(self.doubtful_cases().filter(|_| info.shard.is_none()));
        self.students.sort_by(|a, b| a.person.id.cmp(&b.person.id));
        self.costly_slips.sort_by_key(|slip| (slip.score - slip.fixed_score, slip.student.clone()));
        let mut cases: Vec<CaseRate> = self.cases.into_values().collect();
        cases.sort_by(|a, b| (a.passed * b.run).cmp(&(b.passed * a.run)));
        let fingerprints =
            self.submissions.iter().map(|(name, (_, fingerprints))| (name.as_str(), fingerprints));
        let class = Class {
            info,
            students: self.students,
            cases,
            mistakes: ranked(self.mistakes),
            explanations: ranked(self.explanations),
            costly_slips: self.costly_slips,
            unnamed_failures: ranked(self.unnamed),
            similarity: similarity::pairs(&fingerprints.collect::<Vec<_>>()),
            ..Class::default()
        };
        (class, self.submissions.into_iter().map(|(name, (folder, _))| (name, folder)).collect())
    }
}

fn ranked(clusters: Clusters) -> Vec<Cluster> {
    let cluster = |(code, messages): (String, BTreeMap<String, String>)| Cluster {
        code,
        message: messages.values().next().cloned().unwrap_or_default(),
        students: messages.into_keys().collect(),
        ..Cluster::default()
    };
    let mut clusters: Vec<Cluster> = clusters.into_iter().map(cluster).collect();
    clusters.sort_by_key(|cluster| Reverse(cluster.students.len()));
    clusters
}
