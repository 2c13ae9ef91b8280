//! From marks to points. Sums are exact, and each criterion is rounded once.

use std::collections::BTreeMap;

use crate::model::{Case, Contract, Credit, CriterionReport, Points};
use crate::rules::Rules;
use crate::spec::{Criterion, Requirement};
use crate::text;

/// A case's index and one of the checks that apply to it.
pub type Item = (usize, &'static str);

/// The criteria of one contract, with the weight of each thing that they look at.
pub struct Plan<'a> {
    pub cases: &'a [Case],
    rules: &'a dyn Rules,
    contract: Contract,
    rows: Vec<Row<'a>>,
}

struct Row<'a> {
    /// Its place among all the criteria, which is what a requirement names.
    index: usize,
    criterion: &'a Criterion,
    points: Points,
    /// Less than the whole when cases are withheld.
    weights: Vec<(Item, Credit)>,
}

#[derive(Default)]
pub struct Scored {
    pub criteria: Vec<CriterionReport>,
    /// For each case in use: the points that it earned, and the most that it could.
    pub cases: BTreeMap<usize, (Points, Points)>,
    /// What each failed item cost, as an exact number of hundredths.
    losses: BTreeMap<Item, Credit>,
}

impl Scored {
    pub fn is_costly(&self, item: &Item) -> bool {
        self.losses.contains_key(item)
    }

    pub fn cost<'i>(&self, items: impl Iterator<Item = &'i Item>) -> Points {
        Points::from_hundredths(1)
            .share(&items.filter_map(|item| self.losses.get(item).cloned()).sum())
    }
}

impl<'a> Plan<'a> {
    pub fn new(
        criteria: &'a [Criterion],
        cases: &'a [Case],
        rules: &'a dyn Rules,
        contract: Contract,
    ) -> Plan<'a> {
        let row = |(index, criterion): (usize, &'a Criterion)| {
            let points = criterion.points.under(contract)?;
            let weights =
                weights(criterion, |check, case| rules.applies(check, &cases[case], contract));
            Some(Row { index, criterion, points, weights })
        };
        Plan { cases, rules, contract, rows: criteria.iter().enumerate().filter_map(row).collect() }
    }

    /// For each case in use, the checks that count.
    pub fn checks_by_case(&self) -> BTreeMap<usize, Vec<&'static str>> {
        let mut checks: BTreeMap<usize, Vec<&'static str>> = BTreeMap::new();
        for ((case, check), _) in self.rows.iter().flat_map(|row| &row.weights) {
            checks.entry(*case).or_default().push(check);
        }
        checks
    }

    /// `credit` gives `None` for an item that was not assessed.
    pub fn score(&self, credit: &dyn Fn(Item) -> Option<Credit>) -> Scored {
        let mut scored = Scored::default();
        for row in &self.rows {
            let unmet = self.unmet_requirement(row.criterion, &scored.criteria, credit);
            let report = self.score_row(row, unmet, credit, &mut scored);
            scored.criteria.push(report);
        }
        scored
    }

    fn score_row(
        &self,
        row: &Row<'_>,
        unmet: Option<String>,
        credit: &dyn Fn(Item) -> Option<Credit>,
        scored: &mut Scored,
    ) -> CriterionReport {
        let mut report = CriterionReport {
            name: row.criterion.name.clone(),
            max_score: row.points,
            hidden: row.criterion.hidden,
            manual: row.criterion.manual,
            ..CriterionReport::default()
        };
        let (mut earned, mut lost, mut so_far) = (Credit::none(), Credit::none(), Credit::none());
        let mut shares = Vec::new();
        for items in row.weights.chunk_by(|a, b| a.0.0 == b.0.0) {
            let (case, before) = (items[0].0.0, row.points.share(&so_far));
            let (mut here, mut worth, mut assessed) = (Credit::none(), Credit::none(), false);
            for (item, weight) in items {
                worth = worth + weight.clone();
                let Some(credit) = credit(*item) else { continue };
                assessed = true;
                here = here + weight * &credit;
                if !credit.is_full() {
                    let loss = weight * &credit.rest();
                    let hundredths = Credit::ratio(row.points.hundredths().unsigned_abs(), 1);
                    let cost = scored.losses.entry(*item).or_insert_with(Credit::none);
                    *cost = cost.clone() + &hundredths * &loss;
                    lost = lost + loss;
                }
            }
            report.assessed_cases += usize::from(assessed);
            if assessed && here < worth {
                report.failed_cases.push(self.cases[case].name.clone());
            }
            // Rounding the running sum makes the cases' maximums add up to the criterion's.
            so_far = so_far + worth.clone();
            let most = row.points.share(&so_far) - before;
            shares.push((case, most.share(&here.out_of(&worth)), most));
            earned = earned + here;
        }

        let whole_or_none = row.criterion.all_or_nothing;
        let forfeit = unmet.is_some() || (whole_or_none && !lost.is_none());
        let pays = !forfeit && (!whole_or_none || earned.is_full());
        if pays {
            report.score = row.points.share(&earned);
        }
        if !forfeit {
            report.unassessed_points = row.points.share(&lost.rest()) - report.score;
        }
        report.note =
            unmet.or_else(|| forfeit.then(|| "pays only when every case passes".to_owned()));
        for (case, points, most) in shares {
            let sums = scored.cases.entry(case).or_default();
            *sums = (sums.0 + if pays { points } else { Points::ZERO }, sums.1 + most);
        }
        report
    }

    /// What is not assessed gets the benefit of the doubt.
    fn unmet_requirement(
        &self,
        criterion: &Criterion,
        earlier: &[CriterionReport],
        credit: &dyn Fn(Item) -> Option<Credit>,
    ) -> Option<String> {
        match criterion.requires? {
            Requirement::Criterion(index) => {
                let required = earlier.get(self.rows.iter().position(|row| row.index == index)?)?;
                (!required.nothing_lost())
                    .then(|| format!("pays once \"{}\" passes", required.name))
            }
            Requirement::Passes { check, cases } => {
                // A student's copy lacks the hidden cases, and must give the same points.
                let counted = self.cases.iter().enumerate().filter(|(_, case)| {
                    (criterion.hidden || !case.hidden)
                        && self.rules.applies(check, case, self.contract)
                });
                let credits: Vec<Option<Credit>> =
                    counted.map(|(index, _)| credit((index, check))).collect();
                let failed = credits.iter().flatten().filter(|credit| !credit.is_full()).count();
                (credits.len() >= cases && credits.len() - failed < cases).then(|| {
                    let passing = self
                        .rules
                        .passing(check)
                        .map_or_else(|| format!("`{check}` passes"), str::to_owned);
                    format!("pays once {passing} in {}", text::count(cases, "case"))
                })
            }
        }
    }
}

/// Each check gets its weight's share of the criterion, spread evenly over the cases it applies to.
fn weights(criterion: &Criterion, applies: impl Fn(&str, usize) -> bool) -> Vec<(Item, Credit)> {
    let mut in_use = Vec::new();
    for check in &criterion.checks {
        let cases: Vec<usize> =
            criterion.cases.iter().copied().filter(|&case| applies(check.name, case)).collect();
        if !cases.is_empty() || check.withheld > 0 {
            in_use.push((check, cases));
        }
    }
    let total: u64 = in_use.iter().map(|(check, _)| u64::from(check.weight)).sum();
    let mut weights = Vec::new();
    for (check, cases) in in_use {
        let sharers = cases.len() as u64 + u64::from(check.withheld);
        let each = &Credit::ratio(check.weight.into(), total) * &Credit::ratio(1, sharers);
        weights.extend(cases.into_iter().map(|case| ((case, check.name), each.clone())));
    }
    weights.sort_by_key(|(item, _)| *item);
    weights
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::rules::cave;
    use crate::spec::Check;
    use crate::spec::document::Worth;

    fn criterion(hundredths: i64, cases: Vec<usize>) -> Criterion {
        Criterion {
            name: format!("Worth {hundredths}"),
            points: Worth::Always(Points::from_hundredths(hundredths)),
            cases,
            checks: vec![Check { name: "start-layout", weight: 1, withheld: 0 }],
            requires: None,
            all_or_nothing: false,
            hidden: false,
            manual: false,
        }
    }

    /// Each case has its credit in thirds, or none when it is not assessed.
    fn scored(criteria: &[Criterion], thirds: &[Option<u64>]) -> Scored {
        let cases: Vec<Case> = (0..thirds.len()).map(|n| Case::new(n.to_string(), "")).collect();
        let rules = cave::rules(cave::Options::default()).unwrap();
        let plan = Plan::new(criteria, &cases, rules.as_ref(), Contract::Program);
        plan.score(&|(case, _)| Some(Credit::ratio(thirds[case]?, 3)))
    }

    fn score_and_unassessed(scored: &Scored) -> Vec<String> {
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
        let gated = |requires| {
            [
                criterion(100, vec![0]),
                Criterion { requires: Some(requires), ..criterion(500, vec![1]) },
            ]
        };
        for requires in
            [Requirement::Criterion(0), Requirement::Passes { check: "start-layout", cases: 2 }]
        {
            assert_eq!(
                score_and_unassessed(&scored(&gated(requires), &[Some(0), Some(3)])),
                ["0 0", "0 0"]
            );
            assert_eq!(
                score_and_unassessed(&scored(&gated(requires), &[None, Some(3)])),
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
            let Scored { criteria, cases, .. } = scored(&criteria, &thirds);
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
            withheld in 1..5u32,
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
