//! The record of a graded class: `class.json`. Every staff page and table is rendered from it.

use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::question::{self, Question, QuestionItem, QuestionList};
use super::{Adjustment, Note, Points, Status};

pub const CLASS_FORMAT: u32 = 2;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Class {
    #[serde(flatten)]
    pub info: ClassInfo,
    /// In order of id.
    pub students: Vec<Student>,
    /// Least often passed first.
    pub cases: Vec<CaseRate>,
    /// Most common first.
    pub mistakes: Vec<Cluster>,
    /// Students with the same explanation or the same kind of fix. Most common first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub explanations: Vec<Cluster>,
    /// The costliest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub costly_slips: Vec<CostlySlip>,
    /// Failures without a named mistake, grouped by identical behaviour. Most common first.
    pub unnamed_failures: Vec<Cluster>,
    /// The students who break each of a linter's rules. Dismissed findings are left out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lint_rules: Vec<Cluster>,
    /// Most similar first.
    pub similarity: Vec<SimilarPair>,
    /// Three or more submissions that are nearly identical, by their names in `similarity`. The
    /// largest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub similar_groups: Vec<Vec<String>>,
    /// What differs from the results that these replaced.
    pub changes: Vec<ScoreChange>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gradebook: Option<GradebookSummary>,
    /// The maximum that `--out-of` gave.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub out_of: Option<Points>,
    /// Given when feedback is packed for upload.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub feedback: Option<FeedbackSummary>,
    /// The keys of the questions that staff have settled.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub settled: Vec<String>,
}

impl Class {
    /// In order of topic.
    fn all_questions(&self) -> Vec<&Question> {
        let gradebook = self.gradebook.iter().flat_map(|gradebook| &gradebook.questions);
        let feedback = self.feedback.iter().flat_map(|feedback| &feedback.questions);
        let all = self.info.questions.iter().chain(gradebook).chain(feedback);
        // Until marking begins that would be everyone, so they are counted and not listed.
        let listed = all.filter(|question| question.code != Question::UNMARKED);
        listed.sorted_by_key(|question| question.topic).collect()
    }

    /// Those that staff have not settled, in order of topic.
    pub fn unsettled(&self) -> impl Iterator<Item = &Question> {
        let all = self.all_questions().into_iter();
        all.filter(|question| question.settled_by(&self.settled).is_none())
    }

    /// Their messages, under a heading for each topic.
    pub fn open_questions(&self) -> Vec<(&'static str, Vec<String>)> {
        let topics = self.unsettled().chunk_by(|question| question.topic);
        let lists = topics.into_iter();
        lists
            .map(|(topic, own)| (topic.heading(), own.map(|q| q.message.clone()).collect()))
            .collect()
    }

    /// Settled ones included.
    pub fn question_lists(&self) -> Vec<QuestionList<'_>> {
        let topics = self.all_questions().into_iter().chunk_by(|question| question.topic);
        let lists = topics.into_iter().map(|(topic, own)| {
            let items = own.map(|question| QuestionItem {
                key: question.key(),
                message: &question.message,
                settled_by: question.settled_by(&self.settled),
            });
            QuestionList { heading: topic.heading(), items: items.collect() }
        });
        lists.collect()
    }

    /// How many graded students have points that nobody has given yet.
    pub fn unassessed(&self) -> usize {
        self.students.iter().filter(|s| s.score.is_some() && s.awaits_marking()).count()
    }
}

/// What is known before anyone is graded. The shards of a class differ only in `shard`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ClassInfo {
    pub format: u32,
    pub assignment: String,
    pub whymark_version: String,
    pub spec_digest: String,
    /// Changes with the ids of the students in the whole download.
    pub class_digest: String,
    /// Changes with the late policy, the times and the adjustments.
    pub policy_digest: String,
    /// That of the adjustments file, if there was one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub adjustments_digest: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// The id of the platform that the download comes from.
    pub platform: String,
    /// The names of the criteria, in the spec's order.
    pub criteria: Vec<String>,
    /// The late policy in words.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub late_policy: Option<String>,
    /// Warnings, entries of the download that belong to no student, and students on the roster who
    /// have no submission.
    #[serde(flatten, with = "question::of_class")]
    pub questions: Vec<Question>,
    #[serde(skip)]
    pub warnings: Vec<String>,
}

impl ClassInfo {
    /// The assignment, and the shard if this is one.
    pub fn title(&self) -> String {
        match self.shard {
            Some(shard) => format!("shard {shard} of {}", self.assignment),
            None => self.assignment.clone(),
        }
    }
}

/// Part `number` of `count`, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub number: usize,
    pub count: usize,
}

impl Shard {
    pub const WHOLE: Shard = Shard { number: 1, count: 1 };
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Person {
    pub id: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Other ids of the same person, such as a login or an email address.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub aliases: Vec<String>,
}

impl Person {
    pub fn new(id: impl Into<String>) -> Person {
        Person { id: id.into(), ..Person::default() }
    }

    pub fn named(self, name: &str) -> Person {
        Person { name: Some(name.trim().to_owned()).filter(|name| !name.is_empty()), ..self }
    }
}

impl fmt::Display for Person {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.name {
            Some(name) if *name != self.id => write!(f, "{} ({name})", self.id),
            _ => f.write_str(&self.id),
        }
    }
}

/// One row of the class.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Student {
    #[serde(flatten)]
    pub person: Person,
    /// The student's folder under `students/`: the id, unless that is no safe name.
    pub folder: String,
    /// The name of the submission, when several students share it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// What in the platform's download the feedback is addressed by.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub download_entry: Option<String>,
    pub status: Status,
    pub score: Option<Points>,
    pub raw_score: Option<Points>,
    pub max_score: Points,
    pub unassessed_points: Points,
    /// The part of `unassessed_points` that is extra credit, and so not in `max_score`.
    #[serde(default, skip_serializing_if = "Points::is_zero")]
    pub unassessed_extra_credit: Points,
    /// The score of each criterion that was assessed.
    pub criteria: Vec<CriterionScore>,
    pub adjustments: Vec<Adjustment>,
    /// One for each of `adjustments`. Format 1 did not store them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub adjustment_kinds: Vec<AdjustmentKind>,
    /// Given when there is a due date and the time is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub days_late: Option<u32>,
    /// The codes of the named mistakes.
    pub mistakes: Vec<String>,
    pub notes: Vec<Note>,
    /// The grader failed on this work in the latest run. Any score is that of an earlier run.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub faulted: bool,
    /// That earlier score is of another submission, spec or policy.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub outdated: bool,
    /// Two markers changed the same mark, and nobody has chosen between them.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_conflict: bool,
    /// There is a page with the hidden cases in full, and the diff of any fix.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_staff_report: bool,
    pub spec_digest: String,
    /// Changes with the submitted files.
    pub submission_digest: String,
}

impl Student {
    /// The code of the note that a manual criterion's points come from comments alone.
    pub const PROVISIONAL: &str = "provisional";
    /// The code of the note that the score is of other work than the student's resubmission.
    pub const RESUBMISSION_WAITS: &str = "resubmission-not-graded";
    /// The code of the note that a sheet has other automatic points than the cases give.
    pub const POINTS_WITHOUT_REASON: &str = "points-without-reason";

    pub fn has_note(&self, code: &str) -> bool {
        self.notes.iter().any(|note| note.code == code)
    }

    /// Whether staff have yet to give a manual criterion its points.
    pub fn awaits_marking(&self) -> bool {
        self.unassessed_points > Points::ZERO || self.has_note(Student::PROVISIONAL)
    }

    pub fn needs_review(&self) -> bool {
        self.notes.iter().any(|note| note.review)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum AdjustmentKind {
    Late,
    /// Points that staff added or took off.
    Staff,
    /// Brings the total to the score that staff set, which this holds with their reason.
    FixedScore(Adjustment),
    /// Keeps the total from falling below 0, or from passing a cap.
    Clamp,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CriterionScore {
    pub name: String,
    pub score: Points,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CaseRate {
    pub name: String,
    pub hidden: bool,
    pub passed: usize,
    /// How many students' programs were run on it.
    pub run: usize,
}

/// Students who fail in the same way.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Cluster {
    /// A named mistake's code, or a digest of the behaviour.
    pub code: String,
    /// The message that the first of the students got.
    pub message: String,
    pub students: Vec<String>,
    /// The points that it cost these students together.
    #[serde(default)]
    pub cost: Points,
}

/// A student whose work gains over half the points by a fix of a few lines.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CostlySlip {
    pub student: String,
    /// Both are before any adjustments.
    pub score: Points,
    pub fixed_score: Points,
    pub message: String,
}

/// Two submissions that share code.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SimilarPair {
    pub a: String,
    pub b: String,
    /// From 0 to 1, in thousandths.
    pub similarity: f64,
    /// The side-by-side view, relative to the results folder. Only the first pairs have one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub page: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScoreChange {
    pub student: String,
    pub before: Option<Points>,
    pub after: Option<Points>,
    pub reason: String,
}

/// How the instructor's gradebook was filled in.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GradebookSummary {
    /// Its name in the results folder.
    pub file: String,
    pub column: String,
    /// What scores were scaled to, when that is known.
    pub out_of: Option<Points>,
    pub filled: usize,
    /// Rows and submissions that have no counterpart, and other cells that were not filled.
    #[serde(flatten, with = "question::of_gradebook")]
    pub questions: Vec<Question>,
    /// Where in the platform it goes, and what to mind.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub advice: Option<String>,
    /// How many comments were entered, if they were asked for and the export has their column.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub comments: Option<usize>,
}

/// What went into `feedback.zip`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FeedbackSummary {
    /// There is no archive when this is 0.
    pub files: usize,
    /// Students who get no file, each with the reason.
    #[serde(flatten, with = "question::of_feedback")]
    pub questions: Vec<Question>,
}

/// The sources of a pair, for showing side by side.
pub struct PairComparison<'a> {
    pub pair: &'a SimilarPair,
    /// For the students' names.
    pub class: &'a Class,
    pub sides: [Vec<MarkedFile>; 2],
}

pub struct MarkedFile {
    pub path: String,
    /// Each line, and the number of the shared passage that it is part of.
    pub lines: Vec<(String, Option<usize>)>,
}
