//! Plain data that every other module shares. Nothing here reads, runs or prints.

mod case;
mod class;
mod comment;
mod decision;
mod dialogue;
mod error;
mod evidence;
mod explanation;
mod failure;
mod files;
mod limits;
mod lint;
mod matching;
mod note;
mod points;
#[cfg(test)]
pub mod properties;
mod question;
mod report;
mod run;
mod test;
mod test_result;

pub use case::{CallCase, Case, CaseKind, Contract, Expected, InputChange};
pub use class::*;
pub use comment::{Comment, LineRange};
pub use decision::{Alternative, Decision, DecisionCode};
pub use dialogue::{ACCEPTED, Dialogue, REJECTED, Wait, dialogue_codes};
pub use error::{AuthorError, Error, Fault};
pub use evidence::{
    Cell, CellLine, Evidence, Finding, Highlight, Location, Picture, Role, Series, Shade, Swatch,
    Trail,
};
pub use explanation::{Explanation, ExplanationKind, Fix, NamedValue, TraceStep};
pub use failure::{Cause, Failure};
pub use files::{Bytes, Files};
pub use limits::Limits;
pub use lint::{Lint, LintFinding};
pub use matching::{Amount, Matching, Mode};
pub use note::Note;
pub use points::{Credit, Points};
pub use question::{Question, Topic};
pub use report::{
    Adjustment, CaseReport, CriterionPart, CriterionReport, Mistake, REPORT_FORMAT, Reason, Report,
    Status, Verdict,
};
pub use run::{CallStep, Interaction, Reply, Run, Stdin, Task, Warning};
pub use test::{Test, TestFunction, Visibility, WEIGHT_UNIT, Weight, parse_weight};
pub use test_result::{TestResult, TestStatus};
