//! The author's check: is the assignment sound, fair and strong?

mod fixtures;
mod mistakes;
mod reference;
mod submissions;

use crate::model::{Error, Evidence, Fault};
use crate::pipeline::{Blame, Pipeline, Stop};
use crate::spec::Spec;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Sound,
    /// Worth knowing, though nobody is graded wrongly for it.
    Note,
    Problem,
}

/// One line of the result.
pub struct Remark {
    pub standing: Standing,
    pub subject: String,
    pub text: String,
    /// The names of cases, to be listed after the text.
    pub cases: Vec<String>,
    pub evidence: Vec<Evidence>,
}

impl Remark {
    fn new(standing: Standing, subject: impl Into<String>, text: impl Into<String>) -> Remark {
        Remark {
            standing,
            subject: subject.into(),
            text: text.into(),
            cases: Vec::new(),
            evidence: Vec::new(),
        }
    }
}

pub struct Section {
    pub title: &'static str,
    pub remarks: Vec<Remark>,
}

type Check = fn(&Spec, &Pipeline<'_>) -> Result<Vec<Remark>, Stop>;

/// Hands over each section as soon as it is done.
pub fn verify(
    spec: &Spec,
    grader: &Pipeline<'_>,
    tell: &mut dyn FnMut(Section) -> Result<(), Fault>,
) -> Result<(), Error> {
    let checks: [(&str, Check); 5] = [
        ("Cases", fixtures::check),
        ("Reference", reference::check),
        ("Starter", submissions::starters),
        ("Examples", submissions::examples),
        ("Mistakes", mistakes::check),
    ];
    for (title, check) in checks {
        let remarks = check(spec, grader)
            .or_else(|stop| broken("program", stop).map(|remark| vec![remark]))?;
        if !remarks.is_empty() {
            tell(Section { title, remarks })?;
        }
        if grader.cases().is_err() {
            break;
        }
    }
    Ok(())
}

/// A solution or a generator that fails is the author's to mend. Without its checker or a
/// toolchain, the grader cannot do its job at all.
fn broken(subject: &str, stop: Stop) -> Result<Remark, Fault> {
    match stop {
        Stop::Broken(breakdown) if breakdown.blame == Blame::Machine || breakdown.is_of_checker => {
            Err(Fault(breakdown.for_staff()))
        }
        Stop::Broken(breakdown) => {
            Ok(Remark::new(Standing::Problem, subject, breakdown.for_staff()))
        }
        Stop::Unbuilt(finding) => Ok(Remark::new(Standing::Problem, subject, finding.message)),
        Stop::Fault(fault) => Err(fault),
    }
}
