//! The record of one graded submission. Every format is drawn from it.

use std::collections::BTreeMap;

use super::Visibility;
use std::cmp::Reverse;
use std::collections::BTreeSet;

use derive_more::Display;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Comment, Contract, Decision, Explanation, Finding, Lint, LintFinding, Note, Picture, Points,
    TraceStep,
};

pub const REPORT_FORMAT: u32 = 1;

/// The result of grading one submission.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Report {
    /// The version of this layout.
    pub format: u32,
    pub assignment: String,
    pub submission: String,
    pub status: Status,
    /// The final score, after any adjustments. Null when the work is ungraded.
    pub score: Option<Points>,
    pub max_score: Points,
    /// Points of cases that this copy of the spec lacks or that were not selected, and of manual
    /// criteria that nobody has marked yet.
    pub unassessed_points: Points,
    /// The sum of the criteria, given when adjustments were made.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub raw_score: Option<Points>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub adjustments: Vec<Adjustment>,
    /// Why the work is ungraded, and what to do about it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fault: Option<String>,
    pub whymark_version: String,
    /// Changes whenever the spec or one of its files does.
    pub spec_digest: String,
    /// The layers that confined the program.
    pub confinement: Vec<String>,
    /// The language and its version, such as `Java 17`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub language: Option<String>,
    /// The file that was taken as the program or the class.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub entry: Option<String>,
    /// The notebook that `entry` is the script of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub notebook: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub contract: Option<Contract>,
    /// Why there was no program to run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub build_error: Option<Finding>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<Note>,
    /// What whymark chose by trial, where that changed the score.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub decisions: Vec<Decision>,
    pub criteria: Vec<CriterionReport>,
    pub cases: Vec<CaseReport>,
    /// Most costly first.
    pub mistakes: Vec<Mistake>,
    /// What was found without the instructor's help, most costly first.
    #[serde(default)]
    pub explanations: Vec<Explanation>,
    /// What staff wrote on the work.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub comments: Vec<Comment>,
    /// The command that grades this again; `--only NAME` after it repeats one case.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
}

impl Report {
    /// The file that was graded, as the student knows it.
    pub fn graded_file(&self) -> Option<&String> {
        self.notebook.as_ref().or(self.entry.as_ref())
    }

    /// The decisions and the notes in words. A note that only flags a decision is not repeated.
    pub fn remarks(&self) -> Vec<String> {
        let is_new =
            |note: &&Note| !self.decisions.iter().any(|d| d.message.starts_with(&note.message));
        let notes = self.notes.iter().filter(is_new).map(|note| format!("Note: {}", note.message));
        let decisions = self.decisions.iter().map(|d| format!("Chosen by trial: {}", d.summary()));
        decisions.chain(notes).collect()
    }

    /// Mistakes and explanations in one order, by cost: those that cost at least as much as the
    /// failures that none accounts for, and the others.
    pub fn reasons_around_unnamed(&self) -> (Vec<Reason<'_>>, Vec<Reason<'_>>) {
        let failed =
            || self.cases.iter().filter(|c| c.verdict.is_failure() && !c.findings.is_empty());
        let loss = |case: &CaseReport| case.max_score - case.score;
        let named: Points = self.mistakes.iter().map(|mistake| mistake.cost).sum();
        // A case that is not wholly explained may still lose some points to a named mistake.
        let at_most: Points = self.untold_failures().into_iter().map(loss).sum();
        let unnamed = at_most.min(failed().map(loss).sum::<Points>() - named);
        let mistakes = self.mistakes.iter().map(Reason::Mistake);
        let own = self.explanations.iter().filter(|one| one.mistake.is_none());
        let mut all: Vec<Reason<'_>> = mistakes.chain(own.map(Reason::Explanation)).collect();
        all.sort_by_key(|reason| Reverse(reason.cost()));
        all.into_iter().partition(|reason| reason.cost() >= unnamed)
    }

    /// The failed cases that have something to show, and whose cause is on no card. Where the run of one
    /// is told, that card stands for the others of its criterion.
    pub fn untold_failures(&self) -> Vec<&CaseReport> {
        let followed =
            self.explanations.iter().filter(|it| it.cases.is_empty()).flat_map(|it| &it.case);
        let alike = followed.flat_map(|case| {
            let rows = self.criteria.iter().map(|row| &row.failed_cases);
            rows.filter(move |failed| failed.contains(case)).flatten()
        });
        let told: BTreeSet<&String> =
            self.explanations.iter().flat_map(|it| &it.cases).chain(alike).collect();
        let failed =
            self.cases.iter().filter(|it| it.verdict.is_failure() && !it.findings.is_empty());
        failed.filter(|case| !case.explained && !told.contains(&case.name)).collect()
    }

    /// The failed case that is shown on an explanation's card, unless an earlier card shows it.
    pub fn example_of(&self, explanation: &Explanation) -> Option<&CaseReport> {
        let example = |one: &Explanation| {
            let name = one.example.as_ref().or(one.cases.first())?;
            self.cases.iter().find(|case| case.name == *name && !case.findings.is_empty())
        };
        let earlier = self.explanations.iter().take_while(|other| *other != explanation);
        let own = example(explanation).filter(|_| self.build_error.is_none())?;
        earlier.filter_map(example).all(|case| case.name != own.name).then_some(own)
    }

    /// The explanations that are told on this mistake's card.
    pub fn explanations_of(&self, mistake: &Mistake) -> Vec<&Explanation> {
        self.explanations.iter().filter(|one| one.mistake.as_ref() == Some(&mistake.code)).collect()
    }

    pub fn lint_findings(&self) -> impl Iterator<Item = &LintFinding> {
        self.cases.iter().flat_map(|case| &case.lint).flat_map(|lint| &lint.findings)
    }

    /// Whether cases failed, and nothing is shown of any.
    pub fn fails_only_hidden_cases(&self) -> bool {
        let mut failed = self.cases.iter().filter(|case| case.verdict.is_failure()).peekable();
        self.build_error.is_none()
            && failed.peek().is_some()
            && failed.all(|case| case.hidden && case.findings.is_empty())
    }

    /// The part of `max_score` that is not assessed. `unassessed_points` has extra credit too.
    pub fn unassessed_of_maximum(&self) -> Points {
        let extra = self.criteria.iter().filter(|row| row.extra_credit);
        (self.unassessed_points - extra.map(|row| row.unassessed_points).sum()).max(Points::ZERO)
    }

    /// Whether failing this case cost only extra credit.
    pub fn costs_only_extra_credit(&self, case: &CaseReport) -> bool {
        let charged = || self.criteria.iter().filter(|row| row.failed_cases.contains(&case.name));
        charged().next().is_some() && charged().all(|row| row.extra_credit)
    }

    /// Whether every point that could be assessed was earned, apart from extra credit.
    pub fn nothing_lost(&self) -> bool {
        self.status == Status::Graded
            && self.criteria.iter().all(|row| row.extra_credit || row.nothing_lost())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Graded,
    #[default]
    Ungraded,
}

/// A change to the score that staff or the late policy made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Adjustment {
    /// Negative for a penalty.
    pub points: Points,
    pub reason: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CriterionReport {
    pub name: String,
    pub score: Points,
    pub max_score: Points,
    pub unassessed_points: Points,
    pub hidden: bool,
    /// Staff give these points.
    pub manual: bool,
    /// Its points add to the report's `score`, and not to its `max_score`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub extra_credit: bool,
    /// How many of its cases were assessed.
    pub assessed_cases: usize,
    /// The cases that lost some of its points.
    pub failed_cases: Vec<String>,
    /// Why it paid nothing, or what staff said of it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// Its points by when a platform shows them. Empty if nothing of it is hidden.
    #[serde(skip)]
    pub parts: BTreeMap<Visibility, CriterionPart>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct CriterionPart {
    pub score: Points,
    pub max_score: Points,
    pub failed_cases: Vec<String>,
}

impl CriterionReport {
    /// Whether it has points, and none of them was assessed.
    pub fn is_unassessed(&self) -> bool {
        self.max_score > Points::ZERO && self.unassessed_points == self.max_score
    }

    pub fn nothing_lost(&self) -> bool {
        self.failed_cases.is_empty() && self.score + self.unassessed_points >= self.max_score
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CaseReport {
    pub name: String,
    pub verdict: Verdict,
    pub hidden: bool,
    /// This case's share of the points, for information: the total is the sum of the criteria.
    pub score: Points,
    pub max_score: Points,
    /// The first one is the most telling. Empty for a hidden case, except in a staff report.
    pub findings: Vec<Finding>,
    /// Named mistakes account for everything that failed here.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub explained: bool,
    /// In a staff report: equal for submissions that fail this case in the same way.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub behaviour: Option<String>,
    /// The first steps of its run, under `--trace` or `--explain`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub trace: Vec<TraceStep>,
    /// The input as a picture, where those steps use its cells.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub grid: Option<Box<Picture>>,
    /// For a `lint` criterion, which has this case's name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lint: Option<Box<Lint>>,
    /// For `verify`: a test fails by a rule of whymark's or by its own score, whatever its framework says.
    #[serde(skip)]
    pub beyond_framework: bool,
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
    Display,
)]
#[serde(rename_all = "kebab-case")]
#[display(rename_all = "kebab-case")]
pub enum Verdict {
    /// Every check passed.
    Passed,
    /// The program ran, and a check failed.
    Wrong,
    /// It crashed, or ended with an exit code that is neither 0 nor the expected one.
    Crashed,
    /// It passed the time limit.
    Timeout,
    /// It passed the memory limit.
    Memory,
    /// It passed the limit on output.
    Output,
    /// It passed the limit on processes and threads.
    Processes,
    /// It passed the limit on written files.
    Disk,
    /// There was no program to run.
    BuildFailed,
    /// It was not run, as when `--only` leaves it out.
    Skipped,
    /// whymark could not judge it, so the work is ungraded.
    Fault,
}

impl Verdict {
    /// Whether the submission is to blame for lost points.
    pub fn is_failure(self) -> bool {
        !matches!(self, Verdict::Passed | Verdict::Skipped | Verdict::Fault)
    }
}

/// A named mistake that explains failed cases.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Mistake {
    /// Stable across releases, such as `path-reversed`.
    pub code: String,
    /// What the program seems to do.
    pub message: String,
    pub hint: String,
    /// The cases that it explains.
    pub cases: Vec<String>,
    /// The points that those failures cost.
    pub cost: Points,
    /// The case that `finding` is about.
    pub example: String,
    pub finding: Finding,
}

/// Something that a report gives as the reason for failed cases.
#[derive(Clone, Copy)]
pub enum Reason<'a> {
    Mistake(&'a Mistake),
    Explanation(&'a Explanation),
}

impl Reason<'_> {
    fn cost(self) -> Points {
        match self {
            Reason::Mistake(mistake) => mistake.cost,
            Reason::Explanation(explanation) => explanation.cost,
        }
    }
}
