//! A checked rubric: the criteria, the grader of each, and what each looks at.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::graders::Grader;
use crate::languages::BuildOptions;
use crate::model::{Case, Contract, Files, Points};
use crate::project::{self, Harness};

pub struct Rubric {
    pub contract: Contract,
    /// The grader of fixtures and of new inputs.
    pub grader: Arc<Grader>,
    pub criteria: Vec<Criterion>,
}

pub struct Criterion {
    pub name: String,
    pub points: Points,
    pub grader: Arc<Grader>,
    /// Indexes into the spec's cases.
    pub cases: Vec<usize>,
    /// By the index of a case, how many shares of the points it has, if that is not one.
    pub shares: BTreeMap<usize, u64>,
    pub checks: Vec<Check>,
    pub requires: Option<Requirement>,
    pub all_or_nothing: bool,
    pub extra_credit: bool,
    pub hidden: bool,
    pub manual: bool,
}

pub struct Check {
    pub name: &'static str,
    pub weight: u32,
    /// Those of the criterion's cases that it applies to.
    pub cases: Vec<usize>,
    /// The shares of this check's points that belong to hidden cases, which this copy of the spec lacks.
    pub withheld: u64,
}

#[derive(Clone)]
pub enum Requirement {
    /// The name of an earlier criterion, which must lose nothing.
    Criterion(String),
    /// The check must pass on `needed` of these cases.
    Passes { check: &'static str, cases: Vec<usize>, needed: usize, phrase: String },
}

impl Criterion {
    /// A visible criterion with no cases or checks yet.
    pub fn new(name: &str, points: Points, grader: &Arc<Grader>) -> Criterion {
        Criterion {
            name: name.to_owned(),
            points,
            grader: Arc::clone(grader),
            cases: Vec::new(),
            shares: BTreeMap::new(),
            checks: Vec::new(),
            requires: None,
            all_or_nothing: false,
            extra_credit: false,
            hidden: false,
            manual: false,
        }
    }

    pub fn share_of(&self, case: usize) -> u64 {
        self.shares.get(&case).copied().unwrap_or(1)
    }
}

impl Rubric {
    /// Without extra credit.
    pub fn total(&self) -> Points {
        self.criteria.iter().filter(|row| !row.extra_credit).map(|row| row.points).sum()
    }

    /// Whether a submission needs a program of its own, which is so unless only calls are run.
    pub fn runs_program(&self) -> bool {
        let running =
            self.criteria.iter().filter(|c| c.grader.executor.is_some() && !c.cases.is_empty());
        let has_harness: Vec<bool> = running.map(|c| c.grader.harness.is_some()).collect();
        let is_needed = self.criteria.iter().all(|row| row.grader.needs_program);
        has_harness.is_empty() && is_needed || has_harness.contains(&false)
    }

    /// Whether the files hold a program, or what its grader's harness needs in place of one.
    pub fn can_build(&self, files: &Files, options: &BuildOptions) -> bool {
        let harness = self.grader.harness.as_ref().map(|make| make(files, options.clone(), &[]));
        let harness = harness.unwrap_or_else(|| Ok(Harness::new(options.clone())));
        harness.is_ok_and(|harness| project::inspect(files, &harness.options).is_ok())
    }

    /// The checks of its grader that some criterion gives points for.
    pub fn checks_in_use(&self) -> Vec<&'static str> {
        let used = || self.criteria.iter().filter(|c| !c.manual).flat_map(|c| &c.checks);
        let all = self.grader.checks.iter().copied();
        all.filter(|name| used().any(|check| check.name == *name)).collect()
    }

    /// A criterion that gives all the points for one case, whose index is 0.
    pub fn criterion_for_input(&self, case: &Case) -> Criterion {
        let mut names = self.checks_in_use();
        let applying = self.grader.judge.checks(case);
        names.retain(|name| applying.contains(name));
        let check = |name| Check { name, weight: 1, cases: vec![0], withheld: 0 };
        Criterion {
            cases: vec![0],
            checks: names.into_iter().map(check).collect(),
            ..Criterion::new("The given input", self.total(), &self.grader)
        }
    }
}
