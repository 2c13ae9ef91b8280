//! One input that a submission is run on.

use std::collections::BTreeSet;

use derive_more::Display;
use schemars::JsonSchema;
use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};

use super::{Bytes, Files, Limits, Matching, Test};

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

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Case {
    /// Unique in its spec.
    pub name: String,
    pub hidden: bool,
    pub kind: CaseKind,
    /// The input, in the clean form that the program receives.
    pub input: Bytes,
    pub args: Vec<String>,
    /// Data files written to the program's folder.
    pub files: Files,
    pub expected: Expected,
    /// Its criterion's, in place of the spec's.
    pub limits: Option<Limits>,
    /// Its files were taken byte for byte, so the style of line ends counts in exact mode.
    pub raw: bool,
    /// How its input files differ from what was saved.
    pub input_changes: Vec<InputChange>,
    pub unended: Unended,
    /// The reference's prompts, which were taken out of its answer.
    pub cut_prompts: Vec<String>,
    /// It is not one of the spec's, so `whymark show` cannot print it.
    pub is_ad_hoc: bool,
}

/// Those of a case's inputs that were saved without the last line end that they now have.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Unended {
    pub input: bool,
    pub files: BTreeSet<String>,
}

/// What is done with a submission for one case.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum CaseKind {
    /// The submission is given the case's input.
    #[default]
    Input,
    /// One of its functions is called.
    Call(CallCase),
    /// This shell command is run among its files.
    Command(String),
    /// One test of a suite is run on it.
    Test(Test),
    /// Its grader needs no fixture. This holds its name without the `@`: `main` for `@main`.
    BuiltIn(&'static str),
}

/// A spec's digest covers this form, so its names and their order must not change.
impl Serialize for Case {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut case = serializer.serialize_map(None)?;
        case.serialize_entry("name", &self.name)?;
        case.serialize_entry("hidden", &self.hidden)?;
        case.serialize_entry("own", &self.built_in())?;
        case.serialize_entry("input", &self.input)?;
        case.serialize_entry("args", &self.args)?;
        case.serialize_entry("files", &self.files)?;
        case.serialize_entry("expected", &self.expected)?;
        case.serialize_entry("raw", &self.raw)?;
        match &self.kind {
            CaseKind::Call(call) => case.serialize_entry("call", call)?,
            CaseKind::Command(line) => case.serialize_entry("run", line)?,
            CaseKind::Test(test) => case.serialize_entry("test", test)?,
            CaseKind::Input | CaseKind::BuiltIn(_) => {}
        }
        case.end()
    }
}

impl Case {
    pub fn new(name: impl Into<String>, input: impl Into<Bytes>) -> Case {
        Case { name: name.into(), input: input.into(), ..Case::default() }
    }

    pub fn call(&self) -> Option<&CallCase> {
        if let CaseKind::Call(call) = &self.kind { Some(call) } else { None }
    }

    pub fn command(&self) -> Option<&str> {
        if let CaseKind::Command(line) = &self.kind { Some(line) } else { None }
    }

    pub fn test(&self) -> Option<&Test> {
        if let CaseKind::Test(test) = &self.kind { Some(test) } else { None }
    }

    pub fn built_in(&self) -> Option<&'static str> {
        if let CaseKind::BuiltIn(name) = self.kind { Some(name) } else { None }
    }

    pub fn has_added_line_end(&self) -> bool {
        self.unended != Unended::default()
    }

    /// Without the line ends that were added to its inputs.
    pub fn as_saved(&self) -> Case {
        let mut case = Case { unended: Unended::default(), ..self.clone() };
        let files = case.files.iter_mut().filter(|(name, _)| self.unended.files.contains(*name));
        let input = self.unended.input.then_some(&mut case.input);
        for text in files.map(|(_, text)| text).chain(input) {
            *text = text.strip_suffix(b"\n").unwrap_or(text).into();
        }
        case
    }

    pub fn is_unanswered_call(&self) -> bool {
        let is_open = |call: &CallCase| call.returns.is_none() && call.raises.is_none();
        self.call().is_some_and(is_open) && self.expected.texts().next().is_none()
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
    #[display("a line end is added after the last line, unless a program does better without")]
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
    /// `None` when standard error is not judged.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub errors: Option<Bytes>,
    pub exit_code: i32,
    pub files: Files,
    pub matching: Matching,
}

impl Expected {
    /// The answers for the two streams and the written files.
    pub fn texts(&self) -> impl Iterator<Item = &Bytes> {
        self.output.iter().chain(&self.errors).chain(self.files.values())
    }
}
