//! The tests of an instructor's suite.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Declared weights and scores are counted in these parts of one.
pub const WEIGHT_UNIT: u64 = 1_000_000;

/// One test, as its framework describes it. Kits store these, so the field names are fixed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Test {
    /// What its framework selects it by.
    pub id: String,
    /// Such as `DequeTest.grows` or `test_sum[2-3]`.
    pub name: String,
    /// Its display name, or the first line of its docstring.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub title: String,
    /// The file that is run for it. Empty where the framework does not say.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub file: String,
    /// Where its code is written, which for an inherited test is another file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub function: Option<TestFunction>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weight: Option<Weight>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub hidden: bool,
    /// What it declares, or else what its runner does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub visibility: Option<Visibility>,
    /// Its [`wildcards`](super::TestResult::wildcards) on the reference, which are the assignment's.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub wildcards: Vec<String>,
    /// Shown in place of the reason why it failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure_text: Option<String>,
    /// What is shown of a test that is not written as a function.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub code: String,
    /// What its framework needs to write it into another file.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub definition: String,
}

/// When Gradescope shows a result to its student.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Visibility {
    Visible,
    AfterDueDate,
    AfterPublished,
    Hidden,
}

impl Visibility {
    /// `None` for no word. One that is unknown hides the test.
    pub fn parse(word: &str) -> Option<Visibility> {
        let known = serde_json::from_value(word.to_lowercase().into());
        (!word.is_empty()).then(|| known.unwrap_or(Visibility::Hidden))
    }

    pub fn hides(declared: Option<Visibility>) -> bool {
        declared.is_some_and(|visibility| visibility != Visibility::Visible)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TestFunction {
    pub file: String,
    /// The innermost class around it, or nothing.
    pub class: String,
    pub name: String,
}

/// In [`WEIGHT_UNIT`]s.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Weight {
    pub own: u64,
    /// What the runner that reads this kind of weight gives to a test that declares none.
    pub default: u64,
}

/// A number as a test declares it. `None` for one that is negative or not a number.
pub fn parse_weight(written: &str) -> Option<u64> {
    let number: f64 = written.trim().parse().ok()?;
    (0.0..=1e6).contains(&number).then(|| (number * WEIGHT_UNIT as f64).round() as u64)
}
