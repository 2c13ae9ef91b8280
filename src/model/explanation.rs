//! Why cases failed, as found without the instructor's help. An explanation never changes a score.

use std::collections::BTreeMap;

use derive_more::Display;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Cell, Evidence, Location, Points};

/// One cause of failed cases.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Explanation {
    pub kind: ExplanationKind,
    /// Stable across releases, such as `off-by-one` or `comparison`.
    pub code: String,
    pub message: String,
    pub hint: String,
    /// The line of the student's source that it concerns.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    /// The further lines of a fix that changes several.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_locations: Vec<Location>,
    /// The failed cases that it accounts for.
    pub cases: Vec<String>,
    /// The points that those failures cost.
    pub cost: Points,
    /// The case that `evidence` is about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub example: Option<String>,
    /// The smallest failed case, on which the program's run was followed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub case: Option<String>,
    /// The program's own, at the moment that this run goes wrong.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<NamedValue>,
    /// What happens at that moment. `message` ends with it.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub moment: String,
    /// The code of the named mistake that has the same cause. Reports tell the two together.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mistake: Option<String>,
    /// The lines of source, or what happened on the example.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub evidence: Vec<Evidence>,
    /// Staff always get it. A student does only where the spec has `reveal = "fix"`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fix: Option<Fix>,
}

impl Explanation {
    pub fn new(
        kind: ExplanationKind,
        code: &str,
        message: impl Into<String>,
        hint: impl Into<String>,
    ) -> Explanation {
        Explanation {
            kind,
            code: code.to_owned(),
            message: message.into(),
            hint: hint.into(),
            location: None,
            other_locations: Vec::new(),
            cases: Vec::new(),
            cost: Points::ZERO,
            example: None,
            case: None,
            values: Vec::new(),
            moment: String::new(),
            mistake: None,
            evidence: Vec::new(),
            fix: None,
        }
    }

    /// The message without what is particular to one run.
    pub fn headline(&self) -> &str {
        let before = self.message.strip_suffix(&self.moment).filter(|_| !self.moment.is_empty());
        before.map_or(&self.message, |before| before.trim_end().trim_end_matches('.'))
    }

    pub fn locations(&self) -> impl Iterator<Item = &Location> {
        self.location.iter().chain(&self.other_locations)
    }
}

/// Where an explanation comes from. Of two that cost the same, the earlier kind is shown first.
#[derive(
    Clone, Copy, Debug, Display, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
#[display(rename_all = "lowercase")]
pub enum ExplanationKind {
    /// A small edit after which failed cases pass and no passed case fails.
    Fix,
    /// A second run with sanitizers, or a known exception.
    Runtime,
    /// One of the few compiler warnings that predict wrong answers.
    Warning,
    /// A relation between output and answer that holds on the failed cases.
    Symptom,
}

/// An edit that was built and run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Fix {
    /// A unified diff that `patch -p1` applies to the submission.
    pub diff: String,
    /// What the patched work scored.
    pub score: Points,
    /// For work that does not build: that score by criterion, without those that staff mark.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub criteria: BTreeMap<String, Points>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct NamedValue {
    /// A variable, or an expression such as `a[i]`.
    pub name: String,
    pub value: String,
}

/// One statement or test that a run went through.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TraceStep {
    pub location: Location,
    /// What it did, in words.
    pub message: String,
    /// The variables that it changed.
    pub values: Vec<NamedValue>,
    /// The item of a grid that it used.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cell: Option<Cell>,
}
