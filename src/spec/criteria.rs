//! The rubric, checked against the rules and the cases.

use std::collections::BTreeMap;

use super::document::{Checks, CriterionTable, Requires, Worth};
use super::written::{SpecSource, unknown};
use crate::model::{AuthorError, Case, Contract, Points};
use crate::rules::Rules;

#[derive(Clone, Debug)]
pub struct Criterion {
    pub name: String,
    pub points: Worth,
    /// Indexes into the spec's cases.
    pub cases: Vec<usize>,
    pub checks: Vec<Check>,
    pub requires: Option<Requirement>,
    pub all_or_nothing: bool,
    pub hidden: bool,
    pub manual: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Check {
    pub name: &'static str,
    pub weight: u32,
    /// Hidden cases that share this check's points, and that this copy of the spec lacks.
    pub withheld: u32,
}

#[derive(Clone, Copy, Debug)]
pub enum Requirement {
    /// The index of an earlier criterion.
    Criterion(usize),
    Passes {
        check: &'static str,
        cases: usize,
    },
}

pub struct Rubric<'a> {
    pub written: &'a SpecSource,
    pub rules: &'a dyn Rules,
    pub cases: &'a [Case],
    pub contracts: &'a [Contract],
}

impl Rubric<'_> {
    /// Each table comes with the indexes of its cases.
    pub fn read<'t>(
        &self,
        tables: impl Iterator<Item = (&'t CriterionTable, Vec<usize>)>,
    ) -> Result<Vec<Criterion>, AuthorError> {
        let mut criteria: Vec<Criterion> = Vec::new();
        for (table, cases) in tables {
            let at = format!("criteria.{}", criteria.len());
            let point = |key: &str| {
                let path = format!("{at}.{key}");
                move |error| self.written.point(error, &path)
            };
            let criterion = Criterion {
                name: name(table, &criteria).map_err(point("name"))?,
                points: self.points(table.points).map_err(point("points"))?,
                cases,
                checks: self.checks(table).map_err(point("checks"))?,
                requires: self.requirement(table, &criteria).map_err(point("requires"))?,
                all_or_nothing: table.all_or_nothing,
                hidden: table.hidden,
                manual: table.manual,
            };
            self.can_be_earned(&criterion).map_err(point("cases"))?;
            criteria.push(criterion);
        }
        self.check_totals(&criteria).map_err(|error| self.written.point(error, "criteria.0"))?;
        Ok(criteria)
    }

    fn points(&self, worth: Worth) -> Result<Worth, AuthorError> {
        let both = [Contract::Class, Contract::Program].map(|contract| worth.under(contract));
        if both.iter().flatten().any(|points| *points < Points::ZERO) || both == [None, None] {
            return Err(AuthorError::new("a criterion needs points, and they cannot be negative")
                .help("give 0 or more; penalties go in the adjustments file of `whymark grade`"));
        }
        Ok(worth)
    }

    fn check_named(&self, name: &str) -> Result<&'static str, AuthorError> {
        let known = self.rules.checks().iter().copied();
        known.clone().find(|check| *check == name).ok_or_else(|| unknown("check", name, known))
    }

    fn checks(&self, table: &CriterionTable) -> Result<Vec<Check>, AuthorError> {
        let weights: BTreeMap<&str, u32> = match &table.checks {
            None => self.rules.checks().iter().map(|name| (*name, 1)).collect(),
            Some(Checks::Equal(names)) => {
                names.items().iter().map(|name| (name.as_str(), 1)).collect()
            }
            Some(Checks::Weighted(weights)) => {
                weights.iter().map(|(name, w)| (name.as_str(), *w)).collect()
            }
        };
        if weights.is_empty() || weights.values().any(|weight| *weight == 0) {
            return Err(AuthorError::new("a criterion needs checks that weigh something")
                .help("name at least one check, and give each a weight of 1 or more"));
        }
        for name in table.withheld.keys() {
            self.check_named(name)?;
        }
        let check = |(name, weight): (&str, u32)| {
            let withheld = table.withheld.get(name).copied().unwrap_or(0);
            Ok(Check { name: self.check_named(name)?, weight, withheld })
        };
        weights.into_iter().map(check).collect()
    }

    fn requirement(
        &self,
        table: &CriterionTable,
        earlier: &[Criterion],
    ) -> Result<Option<Requirement>, AuthorError> {
        Ok(Some(match &table.requires {
            None => return Ok(None),
            Some(Requires::Criterion(name)) => {
                let names = earlier.iter().map(|criterion| criterion.name.as_str());
                let index = names.clone().position(|known| known == name);
                let index = index.ok_or_else(|| unknown("earlier criterion", name, names))?;
                if earlier[index].manual || table.manual {
                    return Err(AuthorError::new("a manual criterion takes no part in `requires`")
                        .help("remove `requires`; staff can weigh it when they give the points"));
                }
                if earlier[index].hidden && !table.hidden {
                    return Err(AuthorError::new(
                        "a visible criterion cannot require a hidden one",
                    )
                    .help("hide both or neither, so that students can see what they earn"));
                }
                Requirement::Criterion(index)
            }
            Some(Requires::Passes { check, cases }) => {
                let (check, cases) = (self.check_named(check)?, *cases as usize);
                let counted = |contract: &Contract| {
                    let open = self.cases.iter().filter(|case| table.hidden || !case.hidden);
                    open.filter(|case| self.rules.applies(check, case, *contract)).count()
                };
                let paying = self.contracts.iter().filter(|c| table.points.under(**c).is_some());
                let fewest = paying.map(counted).min().unwrap_or(cases);
                if fewest < cases && table.withheld.is_empty() {
                    return Err(AuthorError::new(format!(
                        "nobody can pass `{check}` on {cases} cases: it applies to {fewest} here"
                    ))
                    .help("add cases, or ask for fewer; a visible criterion counts only visible cases"));
                }
                Requirement::Passes { check, cases }
            }
        }))
    }

    fn can_be_earned(&self, criterion: &Criterion) -> Result<(), AuthorError> {
        if criterion.manual && criterion.cases.is_empty() {
            return Ok(());
        }
        if criterion.manual {
            return Err(AuthorError::new("a manual criterion has no cases")
                .help("remove them, or remove `manual`"));
        }
        for &contract in self.contracts.iter().filter(|c| criterion.points.under(**c).is_some()) {
            let applies = |check: &Check| {
                let mut cases = criterion.cases.iter().map(|&index| &self.cases[index]);
                check.withheld > 0
                    || cases.any(|case| self.rules.applies(check.name, case, contract))
            };
            if criterion.checks.iter().any(applies) {
                continue;
            }
            return Err(if criterion.cases.is_empty() {
                AuthorError::new(format!("the criterion `{}` has no cases", criterion.name))
                    .help("add `cases` or `generate`, or `manual = true` if staff give its points")
            } else {
                AuthorError::new(format!(
                    "none of the checks of `{}` applies to its cases under the {contract} contract",
                    criterion.name
                ))
                .help("choose other cases or checks, or give points by contract: `{ class = 10 }`")
            });
        }
        Ok(())
    }

    fn check_totals(&self, criteria: &[Criterion]) -> Result<(), AuthorError> {
        let totals: Vec<Points> = self.contracts.iter().map(|c| total(criteria, *c)).collect();
        match totals[..] {
            [class, program] if class != program => Err(AuthorError::new(format!(
                "the points come to {class} under the class contract, and {program} under the program contract"
            ))
            .help("make the totals equal, or insist on one with `contract`")),
            [Points::ZERO, ..] => Err(AuthorError::new("the spec gives no points")
                .help("add a `[[criteria]]` table with `name`, `points` and `cases`")),
            _ => Ok(()),
        }
    }
}

pub fn total(criteria: &[Criterion], contract: Contract) -> Points {
    criteria.iter().filter_map(|criterion| criterion.points.under(contract)).sum()
}

fn name(table: &CriterionTable, earlier: &[Criterion]) -> Result<String, AuthorError> {
    let name = &table.name;
    if name.trim().is_empty() || earlier.iter().any(|other| other.name == *name) {
        return Err(AuthorError::new("this name is empty, or an earlier criterion has it")
            .help("give each criterion a name of its own: it heads a column of grades.csv"));
    }
    Ok(name.clone())
}
