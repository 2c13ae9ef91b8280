//! Reading the `[[criteria]]` tables into rubrics, checked against the graders and the cases.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;

use super::document::{Checks, CriterionTable, Document, Requires};
use super::kind::CollectedCases;
use super::rubric::{Check, Criterion, Requirement, Rubric};
use super::source::{SpecSource, unknown};
use crate::graders::memory::MEMORY;
use crate::graders::{Grader, SpecFacts};
use crate::model::{AuthorError, Contract, Points};

pub struct RubricReader<'a> {
    document: &'a Document,
    source: &'a SpecSource,
    collected: &'a CollectedCases,
    /// For each criterion, its grader if that is not the assignment's.
    graders: Vec<Option<Arc<Grader>>>,
}

/// What the criteria may refer to under one contract.
struct Scope<'a> {
    contract: Contract,
    grader: &'a Grader,
    known_checks: Vec<&'static str>,
    /// For each case, the checks that apply to it.
    applying: Vec<Vec<&'static str>>,
}

impl<'a> RubricReader<'a> {
    /// `harnessed` has the graders of the criteria with calls, commands or tests, by their indexes.
    pub fn new(
        document: &'a Document,
        source: &'a SpecSource,
        collected: &'a CollectedCases,
        facts: &SpecFacts<'_>,
        harnessed: &BTreeMap<usize, Arc<Grader>>,
    ) -> Result<RubricReader<'a>, AuthorError> {
        let own_grader = |(number, table): (usize, &CriterionTable)| {
            let kinds = collected.by_criterion[number].iter().map(|index| &collected.cases[*index]);
            if !kinds.map(|case| (case.call().is_some(), case.command().is_some())).all_equal() {
                let message =
                    "a criterion has calls, commands or runs of the whole program, not two of them";
                let help = "give each kind a criterion of its own";
                return Err(source.error(&format!("criteria.{number}.cases"), message, help));
            }
            let Some((key, kind)) = table.kind() else {
                return Ok(harnessed.get(&number).cloned());
            };
            let at = format!("criteria.{number}.{key}");
            let kinds = table.kinds().iter().filter(|(_, table)| table.is_some()).count();
            if table.cases.is_some() || table.generate.is_some() || kinds > 1 {
                let message = format!("a criterion has cases or `{key}`, not both");
                let help = format!(
                    "give `{key}` a criterion of its own, which this one can name in `requires`"
                );
                return Err(source.error(&at, message, &help));
            }
            let grader = kind
                .grader(facts, table.points.only())
                .map_err(|(key, error)| source.point(error, &format!("{at}.{key}")))?;
            Ok(Some(Arc::new(grader)))
        };
        let graders = document.criteria.iter().enumerate().map(own_grader);
        Ok(RubricReader {
            document,
            source,
            collected,
            graders: graders.collect::<Result<_, _>>()?,
        })
    }

    /// The usual rubric, and any that a submission comes under if it can be built for its grader.
    pub fn rubrics(
        &self,
        program: Arc<Grader>,
        class: Option<Arc<Grader>>,
    ) -> Result<(Rubric, Option<Rubric>), AuthorError> {
        let class = class.filter(|_| self.document.contract != Some(Contract::Program));
        let class = class.map(|grader| self.rubric(Contract::Class, grader)).transpose()?;
        let (usual, other) = match class {
            Some(class) if self.document.contract.is_some() => (class, None),
            class => (self.rubric(Contract::Program, program)?, class),
        };
        let error = match (usual.total(), other.as_ref().map(Rubric::total)) {
            (program, Some(class)) if class != program => AuthorError::new(format!(
                "the points come to {class} under the class contract, and {program} under the program contract"
            ))
            .help("make the totals equal, or insist on one with `contract`"),
            (Points::ZERO, _) => AuthorError::new("the spec gives no points")
                .help("add a `[[criteria]]` table with `name`, `points` and `cases`"),
            _ => return Ok((usual, other)),
        };
        Err(self.source.point(error, "criteria.0"))
    }

    fn rubric(&self, contract: Contract, grader: Arc<Grader>) -> Result<Rubric, AuthorError> {
        let (tables, collected) = (&self.document.criteria, self.collected);
        let graders = self.graders.iter().map(|own| own.as_ref().unwrap_or(&grader));
        let mut applying = vec![Vec::new(); collected.cases.len()];
        for (grader, cases) in graders.clone().zip(&collected.by_criterion) {
            for &index in cases {
                if applying[index].is_empty() {
                    applying[index] = grader.judge.checks(&collected.cases[index]);
                }
            }
        }
        let mut known_checks = grader.checks.clone();
        // A kit lacks the table of a hidden criterion, and only counts its cases as withheld.
        for table in tables {
            let kinds = table
                .kinds()
                .into_iter()
                .filter(|(key, own)| own.is_some() || table.withheld.contains_key(*key));
            known_checks.extend(kinds.map(|(key, _)| key));
        }
        known_checks = known_checks.into_iter().unique().collect();
        let scope = Scope { contract, grader: &grader, known_checks, applying };

        let mut criteria = Vec::new();
        for (number, (table, grader)) in tables.iter().zip(graders).enumerate() {
            let point = |key| move |e| self.source.point(e, &format!("criteria.{number}.{key}"));
            let (earlier, cases) = (&tables[..number], &collected.by_criterion[number]);
            check_name(table, earlier).map_err(point("name"))?;
            check_points(table).map_err(point("points"))?;
            check_memory_check(table, grader).map_err(point("memory_check"))?;
            let checks = scope.checks(table, cases).map_err(point("checks"))?;
            let requires = self.requirement(table, earlier, &scope).map_err(point("requires"))?;
            check_earnable(table, cases, &checks, contract).map_err(point("cases"))?;
            criteria.extend(table.points.under(contract).map(|points| Criterion {
                cases: cases.clone(),
                shares: collected.shares.get(&number).cloned().unwrap_or_default(),
                checks,
                requires,
                all_or_nothing: table.all_or_nothing,
                extra_credit: table.extra_credit,
                hidden: table.hidden,
                manual: table.manual,
                ..Criterion::new(&table.name, points, grader)
            }));
        }
        Ok(Rubric { contract, grader, criteria })
    }

    fn requirement(
        &self,
        table: &CriterionTable,
        earlier: &[CriterionTable],
        scope: &Scope<'_>,
    ) -> Result<Option<Requirement>, AuthorError> {
        Ok(Some(match &table.requires {
            None => return Ok(None),
            Some(Requires::Criterion(name)) => {
                let required =
                    earlier.iter().find(|other| other.name == *name).ok_or_else(|| {
                        unknown("earlier criterion", name, earlier.iter().map(|t| t.name.as_str()))
                    })?;
                if required.manual || table.manual {
                    return Err(AuthorError::new("a manual criterion takes no part in `requires`")
                        .help("remove `requires`; staff can weigh it when they give the points"));
                }
                if required.hidden && !table.hidden {
                    return Err(AuthorError::new(
                        "a visible criterion cannot require a hidden one",
                    )
                    .help("hide both or neither, so that students can see what they earn"));
                }
                Requirement::Criterion(name.clone())
            }
            Some(Requires::Passes { check, cases: needed }) => {
                let (check, needed) = (scope.check_named(check)?, *needed as usize);
                // A student's copy lacks the hidden cases, and must give the same points.
                let all = &self.collected.cases;
                let counted = (0..all.len()).filter(|&index| table.hidden || !all[index].hidden);
                let cases = scope.applying(check, counted);
                let is_in_rubric = table.points.under(scope.contract).is_some();
                if is_in_rubric && cases.len() < needed && table.withheld.is_empty() {
                    return Err(AuthorError::new(format!(
                        "nobody can pass `{check}` on {needed} cases: it applies to {} here",
                        cases.len()
                    ))
                    .help("add cases, or ask for fewer; a visible criterion counts only visible cases"));
                }
                let phrase = scope.grader.check_phrases.iter().find(|(name, _)| *name == check);
                let phrase =
                    phrase.map_or(format!("`{check}` passes"), |(_, text)| text.to_string());
                Requirement::Passes { check, cases, needed, phrase }
            }
        }))
    }
}

impl Scope<'_> {
    fn check_named(&self, name: &str) -> Result<&'static str, AuthorError> {
        let known = self.known_checks.iter().copied();
        known.clone().find(|check| *check == name).ok_or_else(|| unknown("check", name, known))
    }

    fn applying(&self, check: &str, cases: impl Iterator<Item = usize>) -> Vec<usize> {
        cases.filter(|&index| self.applying[index].contains(&check)).collect()
    }

    fn checks(&self, table: &CriterionTable, cases: &[usize]) -> Result<Vec<Check>, AuthorError> {
        let weights: BTreeMap<&str, u32> = match &table.checks {
            None if table.memory_check => [(MEMORY, 1)].into(),
            None => {
                self.known_checks.iter().filter(|name| **name != MEMORY).map(|n| (*n, 1)).collect()
            }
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
            let cases = self.applying(name, cases.iter().copied());
            Ok(Check { name: self.check_named(name)?, weight, cases, withheld })
        };
        weights.into_iter().map(check).collect()
    }
}

fn check_name(table: &CriterionTable, earlier: &[CriterionTable]) -> Result<(), AuthorError> {
    if table.name.trim().is_empty() || earlier.iter().any(|other| other.name == table.name) {
        return Err(AuthorError::new("this name is empty, or an earlier criterion has it")
            .help("give each criterion a name of its own: it heads a column of grades.csv"));
    }
    Ok(())
}

fn check_points(table: &CriterionTable) -> Result<(), AuthorError> {
    let both = [Contract::Class, Contract::Program].map(|contract| table.points.under(contract));
    if both.iter().flatten().any(|points| *points < Points::ZERO) || both == [None, None] {
        return Err(AuthorError::new("a criterion needs points, and they cannot be negative")
            .help("give 0 or more; penalties go in the adjustments file of `whymark grade`"));
    }
    Ok(())
}

fn check_memory_check(table: &CriterionTable, grader: &Grader) -> Result<(), AuthorError> {
    if table.memory_check && (table.manual || !grader.checks.contains(&MEMORY)) {
        return Err(AuthorError::new("`memory_check` is for runs of a C or C++ program")
            .help("put it on a criterion whose `cases` run the program or whose `tests` are in C or C++, with `rules = \"io\"` and `c` or `cpp` among the `languages`"));
    }
    if table.memory_check && table.checks.is_some() {
        return Err(
            AuthorError::new("`memory_check` chooses the checks itself").help("remove `checks`")
        );
    }
    Ok(())
}

fn check_earnable(
    table: &CriterionTable,
    cases: &[usize],
    checks: &[Check],
    contract: Contract,
) -> Result<(), AuthorError> {
    let is_earnable = table.points.under(contract).is_none()
        || checks.iter().any(|check| check.withheld > 0 || !check.cases.is_empty());
    Err(match (table.manual, cases.is_empty()) {
        (true, true) => return Ok(()),
        (true, false) => AuthorError::new("a manual criterion has no cases")
            .help("remove them, or remove `manual`"),
        _ if is_earnable => return Ok(()),
        (_, true) => AuthorError::new(format!("the criterion `{}` has no cases", table.name)).help(
            "add `cases`, `tests` or `generate`, or `manual = true` if staff give its points",
        ),
        (_, false) => AuthorError::new(format!(
            "none of the checks of `{}` applies to its cases under the {contract} contract",
            table.name
        ))
        .help("choose other cases or checks, or give points by contract: `{ class = 10 }`"),
    })
}
