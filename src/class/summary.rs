//! Summarising a class from its records, which may come in any order.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use itertools::Itertools;

use super::explanations::{self, Group};
use super::similarity::{self, Fingerprints};
use crate::model::{
    CaseRate, Class, ClassInfo, Cluster, CostlySlip, LintFinding, Points, Question, Student,
    Verdict,
};
use crate::results::{ScoreInputs, StudentRecord};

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
    lint_rules: Clusters,
    /// By the submission's name, with the folder of one of its students.
    submissions: BTreeMap<String, (String, Fingerprints)>,
}

/// By an id that their students share.
type Clusters = BTreeMap<String, Members>;

#[derive(Default)]
struct Members {
    code: String,
    /// By student: the message that they got.
    messages: BTreeMap<String, String>,
    cost: Points,
}

impl Members {
    fn add(&mut self, student: &str, code: String, message: String, cost: Points) {
        self.messages.insert(student.to_owned(), message);
        (self.code, self.cost) = (code, self.cost + cost);
    }
}

impl SummaryBuilder {
    pub fn add(&mut self, record: StudentRecord, fingerprints: Fingerprints) {
        for (name, hidden, passed) in record.cases {
            let blank = || CaseRate { name: name.clone(), hidden, ..CaseRate::default() };
            let rate = self.cases.entry(name.clone()).or_insert_with(blank);
            rate.run += 1;
            rate.passed += usize::from(passed);
        }
        let id = &record.student.person.id;
        let report = record.inputs.as_ref().map(|inputs| &inputs.automatic.staff_report);
        for (code, message) in record.mistakes {
            let own = report.iter().flat_map(|report| &report.mistakes);
            let cost = own.filter(|one| one.code == code).map(|one| one.cost).sum();
            self.mistakes.entry(code.clone()).or_default().add(id, code, message, cost);
        }
        if let Some(report) = report {
            for found in report.explanations.iter().filter(|one| !one.cases.is_empty()) {
                let Group { id: shared, code, title } = explanations::group(found);
                self.explanations.entry(shared).or_default().add(id, code, title, found.cost);
            }
            for case in report.cases.iter().filter(|case| case.verdict == Verdict::Wrong) {
                if let Some(behaviour) = case.behaviour.clone() {
                    *self.wrong_answers.entry((case.name.clone(), behaviour)).or_default() += 1;
                }
            }
            let dismissed =
                record.inputs.as_ref().map_or(&[][..], |inputs| &inputs.marks.dismissed);
            for lint in
                report.cases.iter().flat_map(|case| &case.lint).map(|it| it.without(dismissed))
            {
                for LintFinding { rule, message, .. } in
                    lint.findings.iter().unique_by(|it| &it.rule)
                {
                    let members = self.lint_rules.entry(rule.clone()).or_default();
                    members.add(id, rule.clone(), message.clone(), lint.cost_of(lint.counts[rule]));
                }
            }
            let automatic =
                |name: &String| report.criteria.iter().any(|it| it.name == *name && !it.manual);
            let is_overruled = |ScoreInputs { marks, policy, .. }: &ScoreInputs| {
                marks.fixed_score.is_some()
                    || policy.fixed_score.is_some()
                    || marks.criteria.iter().chain(&policy.marks).any(|(name, _)| automatic(name))
            };
            if !record.inputs.iter().any(is_overruled) {
                self.costly_slips.extend(explanations::costly_slip(id, report));
            }
        }
        if let Some((code, message)) = record.unnamed {
            let cases = report.iter().flat_map(|report| &report.cases);
            let failed = cases.filter(|case| case.verdict.is_failure() && !case.explained);
            let cost = failed.map(|case| case.max_score - case.score).sum();
            self.unnamed.entry(code.clone()).or_default().add(id, code, message, cost);
        }
        self.submissions
            .insert(record.submission_name, (record.student.folder.clone(), fingerprints));
        self.students.push(record.student);
    }

    /// Names the cases on which most of the class gives one and the same wrong answer.
    fn doubtful_cases(&self) -> Option<Question> {
        let is_doubtful = |((case, _), students): &(&(String, String), &usize)| {
            let run = self.cases.get(case).map_or(0, |rate| rate.run);
            **students >= MIN_SAME_FAILURES && 2 * **students > run
        };
        let doubtful = self.wrong_answers.iter().filter(is_doubtful);
        let names: Vec<&str> = doubtful.map(|((case, _), _)| case.as_str()).collect();
        (!names.is_empty()).then(|| {
            let message = format!(
                "most of the class gives the same wrong answer on {}; check the expected answer, and the handout",
                crate::text::some_of(&names, 3)
            );
            Question::warning("doubtful-cases", names.join(" "), message)
        })
    }

    /// The class, and for each submission the folder of one of its students.
    pub fn finish(mut self, mut info: ClassInfo) -> (Class, BTreeMap<String, String>) {
        info.questions.extend(self.doubtful_cases().filter(|_| info.shard.is_none()));
        self.students.sort_by(|a, b| a.person.id.cmp(&b.person.id));
        self.costly_slips.sort_by_key(|slip| (slip.score - slip.fixed_score, slip.student.clone()));
        let mut cases: Vec<CaseRate> = self.cases.into_values().collect();
        cases.sort_by(|a, b| (a.passed * b.run).cmp(&(b.passed * a.run)));
        let fingerprints =
            self.submissions.iter().map(|(name, (_, fingerprints))| (name.as_str(), fingerprints));
        let similarity = similarity::pairs(&fingerprints.collect::<Vec<_>>());
        let class = Class {
            info,
            students: self.students,
            cases,
            mistakes: ranked(self.mistakes),
            explanations: ranked(self.explanations),
            costly_slips: self.costly_slips,
            unnamed_failures: ranked(self.unnamed),
            lint_rules: ranked(self.lint_rules),
            similar_groups: similarity::groups(&similarity),
            similarity,
            ..Class::default()
        };
        (class, self.submissions.into_iter().map(|(name, (folder, _))| (name, folder)).collect())
    }
}

fn ranked(clusters: Clusters) -> Vec<Cluster> {
    let cluster = |Members { code, messages, cost }| Cluster {
        code,
        message: messages.values().next().cloned().unwrap_or_default(),
        students: messages.into_keys().collect(),
        cost,
    };
    let mut clusters: Vec<Cluster> = clusters.into_values().map(cluster).collect();
    clusters.sort_by_key(|cluster| Reverse(cluster.students.len()));
    clusters
}
