//! How a program's output is compared with a stored answer.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de};

/// How output is compared with the answer.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Matching {
    /// What must be equal. The style of line ends never matters.
    #[serde(default)]
    pub by: Mode,
    /// Capitals and small letters are alike. Not with `checker`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub ignore_case: bool,
    /// With `tokens`: the white space between them must match too.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub same_spacing: bool,
    /// Sets both `absolute_tolerance` and `relative_tolerance`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tolerance: Option<Amount>,
    /// With `lines`, `tokens` or `grid`: a number may be off by this much. `lines` also finds
    /// numbers inside text, as in `(1.5, 2)`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub absolute_tolerance: Option<Amount>,
    /// With those modes: a number may be off by this share of the answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub relative_tolerance: Option<Amount>,
    /// With `checker`: further arguments for it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub args: Vec<String>,
    /// With `checker`: the number in its `score.txt` that earns all of a case's points. 1 when left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub out_of: Option<Amount>,
}

impl Matching {
    pub fn by(mode: Mode) -> Matching {
        Matching { by: mode, ..Matching::default() }
    }

    /// How far a number may lie from `answer`. `None` when numbers are compared as text.
    pub fn allowed_error(&self, answer: f64) -> Option<f64> {
        let absolute = self.absolute_tolerance.or(self.tolerance).map(|amount| amount.0);
        let relative = self.relative_tolerance.or(self.tolerance);
        absolute.into_iter().chain(relative.map(|share| share.0 * answer.abs())).reduce(f64::max)
    }

    pub fn is_within_tolerance(&self, answer: f64, given: f64) -> bool {
        // Without the last term, 1.1 would not be within 0.1 of 1.0.
        let is_within = |allowed| (answer - given).abs() <= allowed + f64::EPSILON * given.abs();
        self.allowed_error(answer).is_some_and(is_within)
    }

    pub fn has_tolerance(&self) -> bool {
        self.allowed_error(0.0).is_some()
    }
}

/// What must be equal. The style of line ends never matters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    /// The lines, apart from space at their ends and blank lines after the last.
    #[default]
    Lines,
    /// Every character, the last line end included.
    Exact,
    /// The words, however they are spread over lines.
    Tokens,
    /// The lines, in any order.
    AnyOrder,
    /// The answer is a regular expression, without look-around or back-references, that matches the
    /// whole output, trimmed as for `lines`. The reference gives no such answer.
    Regex,
    /// The answer stands somewhere in the output, both trimmed as for `lines`. The reference gives
    /// no such answer.
    Contains,
    /// Rows of cells, however they are spaced. Cells are words, or characters if the answer has no
    /// spaces. Where a space is itself a cell, use `lines`.
    Grid,
    /// The spec's checker decides. Written files are compared by `lines`.
    Checker,
}

impl Mode {
    /// Whether an answer only describes the output, so that no program's output can serve as one.
    pub fn is_pattern(self) -> bool {
        matches!(self, Mode::Regex | Mode::Contains)
    }
}

/// A number that is 0 or more.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Amount(f64);

// It is never NaN.
impl Eq for Amount {}

impl Amount {
    pub fn new(number: f64) -> Option<Amount> {
        (number.is_finite() && number >= 0.0).then_some(Amount(number))
    }

    pub fn get(self) -> f64 {
        self.0
    }
}

impl<'de> Deserialize<'de> for Amount {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Amount, D::Error> {
        Amount::new(f64::deserialize(deserializer)?)
            .ok_or_else(|| de::Error::custom("expected a number that is 0 or more"))
    }
}
