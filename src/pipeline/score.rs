//! The stage from results to points. Sums are exact, and each criterion is rounded once.

use std::collections::{BTreeMap, HashSet};

use itertools::Itertools;

use super::plan::{Outcomes, Plan};
use crate::model::{Case, Credit, CriterionPart, CriterionReport, Points, Visibility, WEIGHT_UNIT};
use crate::spec::{Check, Criterion, Requirement};
use crate::text;

/// A case's index and one of the checks that apply to it.
pub type Item = (usize, &'static str);
/// Gives `None` for an item that was not assessed.
type Credits<'a> = &'a dyn Fn(Item) -> Option<Credit>;

#[derive(Default)]
pub struct Scores {
    pub criteria: Vec<CriterionReport>,
    /// For each case in use: the points that it earned, and the most that it could.
    pub cases: BTreeMap<usize, (Points, Points)>,
    /// What each failed item cost, as an exact number of hundredths.
    losses: BTreeMap<Item, Credit>,
    /// The names of the criteria that lost nothing, though a case with no weight may have failed.
    passed: HashSet<String>,
}

impl Scores {
    pub fn total(&self) -> Points {
        self.criteria.iter().map(|criterion| criterion.score).sum()
    }

    pub fn total_cost(&self) -> Points {
        self.cost(self.losses.keys())
    }

    pub fn is_costly(&self, item: &Item) -> bool {
        self.losses.contains_key(item)
    }

    pub fn cost<'i>(&self, items: impl Iterator<Item = &'i Item>) -> Points {
        Points::from_hundredths(1)
            .share(&items.filter_map(|item| self.losses.get(item).cloned()).sum())
    }
}

pub fn score(plan: &Plan<'_>, outcomes: &Outcomes) -> Scores {
    let result = |(case, check): Item| outcomes.get(&case)?.judgement.result(check);
    let mut scores = score_credits(plan, &|item| Some(result(item)?.credit.clone()));
    for (&case, outcome) in outcomes.iter().filter(|(_, outcome)| outcome.judgement.deduction > 0) {
        scores.deduct(plan, case, outcome.judgement.deduction);
    }
    scores
}

pub fn score_credits(plan: &Plan<'_>, credit: Credits<'_>) -> Scores {
    let mut scores = Scores::default();
    for criterion in plan.criteria {
        let unmet = criterion.requires.as_ref().and_then(|r| unmet(r, &scores, credit));
        scores.add(criterion, plan.cases, unmet, credit);
    }
    scores
}

impl Scores {
    /// Takes a test's negative score off its criterion, and what is left of that off the other tests'.
    fn deduct(&mut self, plan: &Plan<'_>, case: usize, units: u64) {
        let Some(own) = plan.criteria.iter().position(|row| row.cases.contains(&case)) else {
            return;
        };
        let (row, name) = (&plan.criteria[own], &plan.cases[case].name);
        let weights = weights(row);
        let worth = |((case, _), share): &(Item, Credit)| {
            let weight = plan.cases[*case].test()?.weight.filter(|weight| weight.own > 0)?;
            Some(row.points.share(&(share * &Credit::ratio(units, weight.own))))
        };
        let as_points = || Points::whole(1).share(&Credit::ratio(units, WEIGHT_UNIT));
        let mut left = weights.iter().find_map(worth).unwrap_or_else(as_points);
        let has_tests =
            |at: &usize| plan.criteria[*at].cases.iter().any(|it| plan.cases[*it].test().is_some());
        for at in [own].into_iter().chain((0..plan.criteria.len()).filter(has_tests)).unique() {
            let report = &mut self.criteria[at];
            let taken = left.min(report.score);
            (report.score, left) = (report.score - taken, left - taken);
            if taken > Points::ZERO {
                report.note = Some(format!("less a test's deduction of {taken}"));
            }
            if (at == own || taken > Points::ZERO) && !report.failed_cases.contains(name) {
                report.failed_cases.push(name.clone());
            }
            if (plan.cases[case].hidden || !report.parts.is_empty())
                && (at == own || taken > Points::ZERO)
            {
                report.parts = wholly_hidden(report);
            }
        }
    }

    fn add(&mut self, row: &Criterion, cases: &[Case], unmet: Option<String>, credit: Credits<'_>) {
        let mut report = CriterionReport {
            name: row.name.clone(),
            max_score: row.points,
            hidden: row.hidden,
            manual: row.manual,
            extra_credit: row.extra_credit,
            ..CriterionReport::default()
        };
        let (mut earned, mut lost, mut so_far) = (Credit::none(), Credit::none(), Credit::none());
        let (mut shares, mut has_lost) = (Vec::new(), false);
        for items in weights(row).chunk_by(|a, b| a.0.0 == b.0.0) {
            let (case, before) = (items[0].0.0, row.points.share(&so_far));
            let (mut here, mut worth, mut assessed) = (Credit::none(), Credit::none(), false);
            let mut has_failed = false;
            for (item, weight) in items {
                worth = worth + weight.clone();
                let Some(credit) = credit(*item) else { continue };
                assessed = true;
                here = here + weight * &credit;
                if !credit.is_full() {
                    has_failed = true;
                    let loss = weight * &credit.rest();
                    let hundredths = Credit::ratio(row.points.hundredths().unsigned_abs(), 1);
                    let cost = self.losses.entry(*item).or_insert_with(Credit::none);
                    *cost = cost.clone() + &hundredths * &loss;
                    lost = lost + loss;
                }
            }
            report.assessed_cases += usize::from(assessed);
            has_lost |= assessed && here < worth;
            if assessed && (here < worth || has_failed && worth.is_none()) {
                report.failed_cases.push(cases[case].name.clone());
            }
            // Rounding the running sum makes the cases' maximums add up to the criterion's.
            so_far = so_far + worth.clone();
            let most = row.points.share(&so_far) - before;
            shares.push((case, most.share(&here.out_of(&worth)), most));
            earned = earned + here;
        }

        let forfeit = unmet.is_some() || (row.all_or_nothing && !lost.is_none());
        let pays = !forfeit && (!row.all_or_nothing || earned.is_full());
        if pays {
            report.score = row.points.share(&earned);
        }
        if !forfeit {
            report.unassessed_points = row.points.share(&lost.rest()) - report.score;
        }
        report.note =
            unmet.or_else(|| forfeit.then(|| "pays only when every case passes".to_owned()));
        let failed: HashSet<&String> = report.failed_cases.iter().collect();
        for (case, points, most) in shares {
            let (sums, points) =
                (self.cases.entry(case).or_default(), if pays { points } else { Points::ZERO });
            *sums = (sums.0 + points, sums.1 + most);
            let Case { hidden, name, .. } = &cases[case];
            let declared = cases[case].test().and_then(|test| test.visibility);
            let visibility = match declared.filter(|it| *it != Visibility::Visible) {
                _ if !hidden => Visibility::Visible,
                declared => declared.unwrap_or(Visibility::AfterPublished),
            };
            let part = report.parts.entry(visibility).or_default();
            (part.score, part.max_score) = (part.score + points, part.max_score + most);
            part.failed_cases.extend(failed.contains(name).then(|| name.clone()));
        }
        if report.parts.keys().all(|visibility| *visibility == Visibility::Visible) {
            report.parts.clear();
        }
        let requires_hidden = matches!(&row.requires, Some(Requirement::Criterion(name))
            if self.criteria.iter().any(|other| other.name == *name && !other.parts.is_empty()));
        if requires_hidden
            || row.hidden && report.parts.is_empty()
            || row.all_or_nothing && !report.parts.is_empty()
            || report.parts.len() == 1
        {
            report.parts = wholly_hidden(&report);
        }
        if !has_lost && report.score + report.unassessed_points >= report.max_score {
            self.passed.insert(row.name.clone());
        }
        self.criteria.push(report);
    }
}

/// For a criterion of which no part can be shown without telling of a hidden case.
fn wholly_hidden(report: &CriterionReport) -> BTreeMap<Visibility, CriterionPart> {
    let latest = report.parts.keys().max().copied().unwrap_or(Visibility::AfterPublished);
    let CriterionReport { score, max_score, failed_cases, .. } = report.clone();
    BTreeMap::from([(latest, CriterionPart { score, max_score, failed_cases })])
}

/// Why the requirement is not met. What was not assessed counts as passed.
fn unmet(requires: &Requirement, earlier: &Scores, credit: Credits<'_>) -> Option<String> {
    match requires {
        Requirement::Criterion(name) => {
            earlier.criteria.iter().find(|row| row.name == *name)?;
            (!earlier.passed.contains(name)).then(|| format!("pays once \"{name}\" passes"))
        }
        Requirement::Passes { check, cases, needed, phrase } => {
            let passes = |case: &&usize| credit((**case, check)).is_none_or(|c| c.is_full());
            (cases.len() >= *needed && cases.iter().filter(passes).count() < *needed)
                .then(|| format!("pays once {phrase} in {}", text::count(*needed, "case")))
        }
    }
}

/// Each check gets its weight's share of the criterion, spread over the cases it applies to.
/// The sum is less than the whole when cases are withheld.
fn weights(criterion: &Criterion) -> Vec<(Item, Credit)> {
    let own = |check: &Check| check.cases.iter().map(|case| criterion.share_of(*case)).sum::<u64>();
    let sharers = |check: &Check| own(check).saturating_add(check.withheld);
    let in_use = || criterion.checks.iter().filter(|check| sharers(check) > 0);
    let total: u64 = in_use().map(|check| u64::from(check.weight)).sum();
    let mut weights = Vec::new();
    for check in in_use() {
        let each = &Credit::ratio(check.weight.into(), total) * &Credit::ratio(1, sharers(check));
        let of_case = |case| &each * &Credit::ratio(criterion.share_of(case), 1);
        weights.extend(check.cases.iter().map(|&case| ((case, check.name), of_case(case))));
    }
    weights.sort_by_key(|(item, _)| *item);
    weights
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::graders::Grader;
    use crate::graders::io::{ANSWER, OutputJudge};
    use std::sync::Arc;

    fn criterion(hundredths: i64, cases: Vec<usize>) -> Criterion {
        let grader = Arc::new(Grader::new(&[ANSWER], Arc::new(OutputJudge::default())));
        let (name, points) = (format!("Worth {hundredths}"), Points::from_hundredths(hundredths));
        let checks = vec![Check { name: ANSWER, weight: 1, cases, withheld: 0 }];
        Criterion { checks, ..Criterion::new(&name, points, &grader) }
    }

    /// Each case has its credit in thirds, or none when it is not assessed.
    fn scored(criteria: &[Criterion], thirds: &[Option<u64>]) -> Scores {
        let cases: Vec<Case> = (0..thirds.len()).map(|n| Case::new(n.to_string(), "")).collect();
        let plan = Plan::new(criteria, &cases, |_, _| true);
        score_credits(&plan, &|(case, _)| Some(Credit::ratio(thirds[case]?, 3)))
    }

    fn score_and_unassessed(scored: &Scores) -> Vec<String> {
        scored.criteria.iter().map(|c| format!("{} {}", c.score, c.unassessed_points)).collect()
    }

    #[test]
    fn two_points_over_three_cases_are_exactly_two() {
        let criteria = [criterion(200, vec![0, 1, 2])];
        assert_eq!(score_and_unassessed(&scored(&criteria, &[Some(3); 3])), ["2 0"]);
        assert_eq!(
            score_and_unassessed(&scored(&criteria, &[Some(3), None, Some(0)])),
            ["0.67 0.66"]
        );
    }

    #[test]
    fn all_or_nothing_waits_for_every_case() {
        let criteria = [Criterion { all_or_nothing: true, ..criterion(1000, vec![0, 1]) }];
        assert_eq!(score_and_unassessed(&scored(&criteria, &[Some(3), Some(3)])), ["10 0"]);
        assert_eq!(score_and_unassessed(&scored(&criteria, &[Some(3), None])), ["0 10"]);
        assert_eq!(score_and_unassessed(&scored(&criteria, &[Some(2), None])), ["0 0"]);
    }

    #[test]
    fn a_requirement_holds_until_it_is_seen_to_fail() {
        let gated = |requires: &Requirement| {
            [
                criterion(100, vec![0]),
                Criterion { requires: Some(requires.clone()), ..criterion(500, vec![1]) },
            ]
        };
        for requires in [
            Requirement::Criterion("Worth 100".into()),
            Requirement::Passes {
                check: ANSWER,
                cases: vec![0, 1],
                needed: 2,
                phrase: String::new(),
            },
        ] {
            assert_eq!(
                score_and_unassessed(&scored(&gated(&requires), &[Some(0), Some(3)])),
                ["0 0", "0 0"]
            );
            assert_eq!(
                score_and_unassessed(&scored(&gated(&requires), &[None, Some(3)])),
                ["0 1", "5 0"]
            );
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn parts_sum_to_the_whole_and_stay_within_it(
            hundredths in 0..100_000i64,
            thirds in prop::collection::vec(prop::option::of(0..=3u64), 1..20),
            all_or_nothing: bool,
        ) {
            let criteria = [Criterion { all_or_nothing, ..criterion(hundredths, (0..thirds.len()).collect()) }];
            let Scores { criteria, cases, .. } = scored(&criteria, &thirds);
            let report = &criteria[0];
            prop_assert!(report.score >= Points::ZERO && report.unassessed_points >= Points::ZERO);
            prop_assert!(report.score + report.unassessed_points <= report.max_score);
            prop_assert_eq!(report.nothing_lost(), thirds.iter().flatten().all(|&third| third == 3));
            prop_assert_eq!(cases.values().map(|(_, most)| *most).sum::<Points>(), report.max_score);
            prop_assert!(cases.values().all(|(earned, most)| Points::ZERO <= *earned && earned <= most));
        }

        #[test]
        fn withholding_a_case_is_the_same_as_not_assessing_it(
            hundredths in 0..100_000i64,
            thirds in prop::collection::vec(0..=3u64, 1..10),
            withheld in 1..5u64,
        ) {
            let visible: Vec<Option<u64>> = thirds.iter().copied().map(Some).collect();
            let all = [&visible[..], &vec![None; withheld as usize]].concat();
            let mut copy = criterion(hundredths, (0..visible.len()).collect());
            copy.checks[0].withheld = withheld;
            let whole = scored(&[criterion(hundredths, (0..all.len()).collect())], &all);
            prop_assert_eq!(scored(&[copy], &visible).criteria, whole.criteria);
        }
    }
}
