//! What rules are given to judge, and what they say of it.

use crate::model::{Case, Contract, Credit, Failure, Files, Finding, Run, Verdict};

/// A submission, and what it did on some cases.
pub struct Work<'a> {
    pub contract: Contract,
    pub files: &'a Files,
    pub attempts: Vec<Attempt<'a>>,
}

#[derive(Clone, Copy)]
pub struct Attempt<'a> {
    pub case: &'a Case,
    pub run: &'a Run,
}

/// The marks of one case.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Judgement {
    /// The most telling failure first.
    pub marks: Vec<Mark>,
    /// Something to keep in the report whether or not the case passed.
    pub record: Option<Finding>,
    /// Something to keep in the staff report alone.
    pub for_staff: Option<Finding>,
}

impl Judgement {
    pub fn mark(&self, check: &str) -> Option<&Mark> {
        self.marks.iter().find(|mark| mark.check == check)
    }
}

impl FromIterator<Mark> for Judgement {
    fn from_iter<I: IntoIterator<Item = Mark>>(marks: I) -> Judgement {
        Judgement { marks: marks.into_iter().collect(), ..Judgement::default() }
    }
}

/// The result of one check on one case.
#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    pub check: &'static str,
    pub credit: Credit,
    pub verdict: Verdict,
    /// Set whenever credit is lost. Equal findings of one case are shown once.
    pub finding: Option<Finding>,
}

impl Mark {
    pub fn right(check: &'static str) -> Mark {
        Mark { check, credit: Credit::full(), verdict: Verdict::Passed, finding: None }
    }

    pub fn wrong(check: &'static str, finding: Finding) -> Mark {
        Mark::partly(check, Credit::none(), finding)
    }

    pub fn partly(check: &'static str, credit: Credit, finding: Finding) -> Mark {
        Mark { check, credit, verdict: Verdict::Wrong, finding: Some(finding) }
    }

    pub fn failed(check: &'static str, failure: &Failure) -> Mark {
        Mark { verdict: failure.cause.verdict(), ..Mark::wrong(check, failure.finding()) }
    }

    pub fn passed(&self) -> bool {
        self.verdict == Verdict::Passed
    }
}

/// A mistake that the attempts show.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnosis {
    pub code: String,
    /// A headline, such as "Your moves are in reverse order".
    pub message: String,
    pub hint: String,
    /// The failed marks that it accounts for, as an attempt's index and a check.
    pub explains: Vec<(usize, &'static str)>,
    /// The index of the attempt that shows it best.
    pub example: usize,
    /// What goes wrong there, with one picture. Reporters put the case's name before it.
    pub finding: Finding,
}

impl Diagnosis {
    /// With each attempt's index replaced by the number at that place.
    pub fn renumbered(mut self, numbers: &[usize]) -> Option<Diagnosis> {
        self.example = *numbers.get(self.example)?;
        for (attempt, _) in &mut self.explains {
            *attempt = *numbers.get(*attempt)?;
        }
        Some(self)
    }
}
