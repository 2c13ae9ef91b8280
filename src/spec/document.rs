//! A spec file as it is written. The doc comments here become the JSON Schema's descriptions,
//! and docs/reference/keys.md. A last sentence "X when left out." gives a key's default.

use std::collections::BTreeMap;

use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::forms::{OneOrMore, TextOrTable};
use super::io::tables::{CaseTable, IoTable, MistakeTable};
use super::suites::{DependenciesTable, Tests};
use crate::assignments::OptionTables;
use crate::graders::CriterionKind;
use crate::graders::growth::GrowthTable;
use crate::graders::lint::LintTable;
use crate::graders::source::SourceTable;
use crate::graders::student_tests::StudentTestsTable;
use crate::languages::CustomLanguage;
use crate::model::{Contract, Points, Verdict};
use crate::project::SubmissionTable;

pub const SPEC_FORMAT: u32 = 1;

/// An assignment for whymark. Paths are relative to the spec file.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "whymark spec")]
pub struct Document {
    /// The version of this layout: 1.
    pub format: u32,
    /// A short name for reports.
    pub name: String,
    /// One line that says what the student writes.
    pub title: Option<String>,
    /// Which kind of assignment this is: `io` for your own, or `cave` or `match3`.
    #[serde(default = "default_rules")]
    pub rules: String,
    /// A right solution, as a file or a folder, under `io` rules. It answers cases that have no
    /// stored answer, and new inputs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reference: Option<String>,
    /// The Markdown file that `whymark show` prints.
    pub handout: Option<String>,
    /// A folder of code that students start from, or one with a folder for each language, such as
    /// `java/` and `python/`.
    pub starter: Option<String>,
    /// Decides the generated cases. Whoever knows it can work out the hidden ones.
    pub seed: Option<Seed>,
    /// The languages that students may use: `java`, `python`, `c`, `cpp`, `rust`, `php`,
    /// `javascript` or your own. All when left out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub languages: Vec<String>,
    /// Insists on one of the cave's two contracts. Either when left out.
    pub contract: Option<Contract>,
    #[serde(default)]
    pub limits: LimitsTable,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dependencies: Option<DependenciesTable>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub submission: Option<SubmissionTable>,
    pub io: Option<IoTable>,
    // Read separately, since `flatten` would lose the positions of errors.
    #[serde(flatten, skip_deserializing)]
    #[schemars(!skip_deserializing)]
    pub options: OptionTables,
    /// Adds a language, or fixes the commands of a known one.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub language: BTreeMap<String, CustomLanguage>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub explain: Option<ExplainTable>,
    /// The rubric. A criterion shares its points over its cases.
    #[serde(default)]
    pub criteria: Vec<CriterionTable>,
    /// Wrong solutions that give an `io` assignment its named mistakes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mistakes: Vec<MistakeTable>,
    /// Submissions that `whymark verify` grades. One with only a `path` must pass every case.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub examples: Vec<ExampleTable>,
}

fn default_rules() -> String {
    "io".to_owned()
}

impl Document {
    /// Whether the starter can change a grade, as it does by being part of every program under `[submission] files`.
    pub fn uses_starter(&self) -> bool {
        self.submission.as_ref().is_some_and(|table| !table.files.is_empty())
            || self
                .criteria
                .iter()
                .filter_map(CriterionTable::kind)
                .any(|(_, kind)| kind.uses_starter())
    }

    pub fn kit_handout(&self, handout: Option<&str>) -> String {
        let title = || format!("# {}\n", self.title.as_ref().unwrap_or(&self.name));
        handout.map_or_else(title, str::to_owned)
    }

    /// A kit's README as each release writes it, this one first. Old kits stay in use, and their
    /// README must not pass for the student's own, so a released text is never edited.
    pub fn kit_readmes(&self, handout: Option<&str>) -> [String; 2] {
        let handout = self.kit_handout(handout);
        [include_str!("how-to-check/0.2.md"), include_str!("how-to-check/0.1.md")]
            .map(|how_to_check| format!("{}\n\n{how_to_check}", handout.trim_end()))
    }
}

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(untagged, expecting = "a seed is a string or a whole number")]
pub enum Seed {
    Text(String),
    Number(i64),
}

impl Seed {
    pub fn text(&self) -> String {
        match self {
            Seed::Text(text) => text.clone(),
            Seed::Number(number) => number.to_string(),
        }
    }
}

/// How failures are explained.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ExplainTable {
    #[serde(default)]
    pub reveal: Reveal,
}

/// What a student learns of a fix that `--explain` finds. Staff always get the diff.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Reveal {
    /// The line and the kind of slip.
    #[default]
    Line,
    /// Also the diff, unless it holds somebody else's code.
    Fix,
    /// Nothing of it.
    Nothing,
}

/// What one case may use.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LimitsTable {
    /// Processor time, such as `"500ms"`. `"2s"` when left out.
    pub time: Option<String>,
    /// Memory in use. `"256MiB"` when left out.
    pub memory: Option<String>,
    /// Standard output and standard error together. `"1MiB"` when left out.
    pub output: Option<String>,
    /// Processes and threads alive at once. 64 when left out.
    pub processes: Option<u32>,
    /// The size of the files written. `"32MiB"` when left out.
    pub disk: Option<String>,
}

/// One row of the rubric.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CriterionTable {
    /// A unique name, which heads a column of `grades.csv`.
    pub name: String,
    /// What it is worth, with at most two decimals. A table gives the points under each contract.
    pub points: PointsSpec,
    /// Globs of input files, cases written out as tables, or `"@NAME"` for a case that the rules
    /// supply or that an earlier table named. A case runs once, however many criteria use it.
    pub cases: Option<OneOrMore<CaseEntry>>,
    /// Files of a test framework, in place of cases: a glob, a folder, a list of those, or a table.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tests: Option<Tests>,
    /// Rules about the source code, in place of cases.
    pub source: Option<SourceTable>,
    /// The student's own tests, which earn points for the wrong solutions that they catch.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub student_tests: Option<StudentTestsTable>,
    /// A linter, whose findings cost points.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lint: Option<LintTable>,
    /// How fast the program's work may grow with the size of its input.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub growth: Option<GrowthTable>,
    /// Which of the rules' checks count, perhaps with weights. `io` has `answer`, and
    /// `memory_check` adds `memory`. All when left out.
    pub checks: Option<Checks>,
    /// Cases drawn from the spec's seed.
    pub generate: Option<Generate>,
    /// What must hold before it pays anything: the name of an earlier criterion, which must lose
    /// nothing, or a table.
    pub requires: Option<Requires>,
    /// Replaces these of the spec's limits, for its cases. A fixture under other limits is another
    /// case.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub limits: Option<LimitsTable>,
    /// Its cases must also run with no memory error and no leak, in C and C++.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub memory_check: bool,
    /// One failed case costs all the points.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub all_or_nothing: bool,
    /// Its points add to the score, and not to the maximum.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub extra_credit: bool,
    /// Students see only the verdicts and points of its cases. A case that a visible criterion also
    /// uses is visible.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub hidden: bool,
    /// Staff give these points, on the marking page or in the adjustments file.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub manual: bool,
    /// In a student kit: for each check, how many hidden cases, or shares of weighted tests, were left out.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub withheld: BTreeMap<String, u64>,
}

impl CriterionTable {
    /// The key of each kind of criterion, with its table if this criterion has one.
    pub fn kinds(&self) -> Vec<(&'static str, Option<&dyn CriterionKind>)> {
        vec![
            ("source", self.source.as_ref().map(|table| table as _)),
            ("student_tests", self.student_tests.as_ref().map(|table| table as _)),
            ("lint", self.lint.as_ref().map(|table| table as _)),
            ("growth", self.growth.as_ref().map(|table| table as _)),
        ]
    }

    pub fn kind_mut(&mut self) -> Option<(&'static str, &mut dyn CriterionKind)> {
        let key = self.kind()?.0;
        let tables: [Option<&mut dyn CriterionKind>; 4] = [
            self.source.as_mut().map(|table| table as _),
            self.student_tests.as_mut().map(|table| table as _),
            self.lint.as_mut().map(|table| table as _),
            self.growth.as_mut().map(|table| table as _),
        ];
        Some((key, tables.into_iter().flatten().next()?))
    }

    /// Leaves no table of any kind, as a kit does for a hidden criterion.
    pub fn remove_kind(&mut self) {
        (self.source, self.student_tests, self.lint, self.growth) = Default::default();
    }

    pub fn kind(&self) -> Option<(&'static str, &dyn CriterionKind)> {
        self.kinds().into_iter().find_map(|(key, table)| Some((key, table?)))
    }
}

pub type CaseEntry = TextOrTable<String, CaseTable>;

/// The points of a criterion, which may depend on the contract.
#[derive(Clone, Copy, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "points are a number with at most two decimals, or `{ class = 10, program = 15 }`"
)]
#[schemars(rename = "Worth")]
pub enum PointsSpec {
    Always(Points),
    ByContract {
        /// The points under the class contract, whose rubric otherwise lacks the criterion.
        class: Option<Points>,
        /// The points under the program contract, whose rubric otherwise lacks the criterion.
        program: Option<Points>,
    },
}

impl Default for PointsSpec {
    fn default() -> PointsSpec {
        PointsSpec::Always(Points::ZERO)
    }
}

impl PointsSpec {
    /// `None` if they differ by the contract.
    pub fn only(self) -> Option<Points> {
        let given =
            [Contract::Class, Contract::Program].into_iter().filter_map(|it| self.under(it));
        given.dedup().exactly_one().ok()
    }

    /// `None` when the criterion is no part of this contract's rubric.
    pub fn under(self, contract: Contract) -> Option<Points> {
        match (self, contract) {
            (PointsSpec::Always(points), _) => Some(points),
            (PointsSpec::ByContract { class, .. }, Contract::Class) => class,
            (PointsSpec::ByContract { program, .. }, Contract::Program) => program,
        }
    }
}

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(untagged, expecting = "checks are a list of names, or a table of names and weights")]
pub enum Checks {
    /// Checks that weigh the same.
    Equal(OneOrMore<String>),
    /// Each check with its weight.
    Weighted(BTreeMap<String, u32>),
}

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Generate {
    /// How many cases to draw.
    pub count: u32,
    /// One of the rules' kinds of input. The first when left out.
    pub kind: Option<String>,
    /// From 1, as small as possible, to 100, as large as the spec allows. 30 when left out.
    pub size: Option<u32>,
    /// Hides these cases, though the criterion's others are visible.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub hidden: bool,
}

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "`requires` is the name of an earlier criterion, or `{ check = \"NAME\", cases = 3 }`"
)]
pub enum Requires {
    /// An earlier criterion, which must lose nothing.
    Criterion(String),
    /// A check that must pass on at least so many of the spec's cases.
    Passes {
        /// The name of one of the rules' checks.
        check: String,
        /// On how many of the spec's cases it must pass.
        cases: u32,
    },
}

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ExampleTable {
    /// The submission: a file or a folder.
    pub path: String,
    /// The score that it must get.
    pub score: Option<Points>,
    /// The codes of exactly the mistakes that it must be told of.
    pub mistakes: Option<Vec<String>>,
    /// A verdict that some case must get, or several to choose from. With `passed`, every case must.
    pub verdict: Option<OneOrMore<Verdict>>,
}
