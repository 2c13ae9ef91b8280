//! One input that a submission is run on.

use derive_more::Display;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Bytes, Files, Matching, Test};

/// How a submission is driven.
#[derive(Clone, Copy, Debug, Display, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[display(rename_all = "lowercase")]
pub enum Contract {
    /// A driver calls the members of a Java class.
    Class,
    /// A whole program is run, and what it prints is read.
    Program,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Case {
    /// Unique in its spec.
    pub name: String,
    pub hidden: bool,
    /// For a case that needs no fixture, its name without the `@`: `main` for `@main`.
    // Spec digests cover the serialized names, so those must not change.
    #[serde(rename = "own")]
    pub built_in: Option<&'static str>,
    /// The input, in the clean form that the program receives.
    pub input: Bytes,
    pub args: Vec<String>,
    /// Data files written to the program's folder.
    pub files: Files,
    pub expected: Expected,
    /// Its files were taken byte for byte, so the style of line ends counts in exact mode.
    pub raw: bool,
    /// Set for a case that calls a function, in place of running the whole program.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub call: Option<CallCase>,
    /// Set for a case that is one test of a suite.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub test: Option<Test>,
    /// How its input files differ from what was saved.
    #[serde(skip)]
    pub input_changes: Vec<InputChange>,
    /// It is not one of the spec's, so `whymark show` cannot print it.
    #[serde(skip)]
    pub is_ad_hoc: bool,
}

impl Case {
    pub fn new(name: impl Into<String>, input: impl Into<Bytes>) -> Case {
        Case { name: name.into(), input: input.into(), ..Case::default() }
    }

    pub fn is_unanswered_call(&self) -> bool {
        let is_open = |call: &CallCase| call.returns.is_none() && call.raises.is_none();
        let Expected { output, files, .. } = &self.expected;
        self.call.as_ref().is_some_and(is_open) && output.is_none() && files.is_empty()
    }

    /// The input, for assignments whose inputs are always text.
    pub fn input_text(&self) -> &str {
        std::str::from_utf8(&self.input).unwrap_or_default()
    }
}

/// Code in the submission's language, and what it must give. It displays without the answer.
#[derive(Clone, Debug, Default, Display, PartialEq, Eq, Serialize)]
#[display("{setup}{}{expression}\n", if setup.is_empty() { "" } else { "\n" })]
pub struct CallCase {
    pub setup: String,
    pub expression: String,
    /// A literal.
    pub returns: Option<String>,
    /// The name of an exception's type, or of one of its bases.
    pub raises: Option<String>,
}

/// A difference between a fixture as it was saved and as a program gets it.
#[derive(Clone, Copy, Debug, Display, PartialEq, Eq, PartialOrd, Ord)]
pub enum InputChange {
    #[display("a line end is added after the last line")]
    LastLineEnd,
    #[display("line ends become \\n")]
    LineEnds,
    #[display("the text becomes plain UTF-8")]
    Encoding,
}

/// The stored answer of a case. It is empty where the judge computes the answer.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Expected {
    /// `None` when standard output is not judged, or the reference has yet to give it.
    pub output: Option<Bytes>,
    pub exit_code: i32,
    pub files: Files,
    pub matching: Matching,
}
