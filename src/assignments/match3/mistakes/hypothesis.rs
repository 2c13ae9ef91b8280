//! Finding the shortest lists of mistakes that predict everything a program did.
//!
//! Each stage is judged against the program's previous one, so each part is explained on its own: what it
//! removes and scores, how cells fall, how it fills, and how it adds up.

use std::collections::{BTreeMap, BTreeSet};

use super::catalogue::{AXES, DIRECTIONS, GROUPINGS, PASSES, SPREADS, STEPS, UNITS};
use super::catalogue::{Mistake, UnnamedMistake, caps, edges, wrong_orders};
use super::observation::{Observation, Stage};
use crate::assignments::match3::{Options, engine};

pub type Hypothesis = Vec<Mistake>;
/// The points for each size of group.
type Table = BTreeMap<usize, i64>;

const MAX_FINDING_MISTAKES: usize = 3;
/// One mistake of grouping, and a wrong table.
const MAX_SCORING_MISTAKES: usize = 2;
/// On fewer games than this, a loose hypothesis such as a wrong table may fit by chance.
const GAMES_TO_TRUST: usize = 4;
const OTHER_SCORING: Mistake = Mistake::Unnamed(UnnamedMistake::OtherScoring);

/// The stages that one part of a program printed, the wrong ones first: they rule out the most.
struct StageSet<'a> {
    observations: Vec<&'a Observation<'a>>,
    options: &'a Options,
}

/// For each part of the program, its best hypotheses. A part that nothing explains has none.
pub fn hypotheses(all: &[Observation<'_>], options: &Options) -> [Vec<Hypothesis>; 4] {
    let stages = |is_wanted: fn(&Stage<'_>) -> bool| {
        let mut observations: Vec<_> = all.iter().filter(|seen| is_wanted(&seen.stage)).collect();
        observations.sort_by_key(|seen| seen.error.is_none());
        StageSet { observations, options }
    };
    let marks = stages(|stage| matches!(stage, Stage::MarkedCells(_) | Stage::End(_)));
    let points = stages(|stage| matches!(stage, Stage::Points(..)));
    let falls = [DIRECTIONS.map(Mistake::Falls).into(), PASSES.map(Mistake::OnePass).into()];
    [
        marks_and_points(&marks, points),
        stages(|stage| matches!(stage, Stage::Fall { .. }))
            .shortest(&falls, &[UnnamedMistake::NeverFalls]),
        refills(stages(|stage| matches!(stage, Stage::Refill(_)))),
        stages(|stage| matches!(stage, Stage::Total { .. })).shortest(
            &[STEPS.map(Mistake::TotalOfOneStep).into()],
            &[UnnamedMistake::RunningTotalAsPoints],
        ),
    ]
}

/// A program may fill its first board with other code than the later ones.
fn refills(mut stages: StageSet<'_>) -> Vec<Hypothesis> {
    let starts_rightly =
        stages.observations.iter().all(|seen| seen.step > 0 || seen.error.is_none());
    if starts_rightly && stages.games() >= GAMES_TO_TRUST {
        stages.observations.retain(|seen| seen.step > 0);
    }
    stages.shortest(&[wrong_orders().map(Mistake::Refill).collect()], &[])
}

/// These two are explained together: a program that finds rows only marks a 3 x 3 block rightly,
/// and shows its mistake in the points.
fn marks_and_points(marks: &StageSet<'_>, mut points: StageSet<'_>) -> Vec<Hypothesis> {
    let flood = |scored| SPREADS.map(|spread| Mistake::Flood { spread, scored });
    let families = [
        AXES.into(),
        edges(engine::MIN_RUN),
        caps(),
        [flood(true), flood(false)].concat(),
        UNITS.map(Mistake::OneAtATime).into(),
        vec![Mistake::NoCascade { refills: true }],
    ];
    let unnamed_mistakes = unnamed_finding_mistakes(marks.options);
    let longest = longest_hypothesis(marks.wrong() + points.wrong());
    let mut finders: Vec<Hypothesis> = Vec::new();
    for length in 0..=longest.min(MAX_FINDING_MISTAKES + MAX_SCORING_MISTAKES) {
        // Once the marks are explained, one more mistake of finding may hide in the points.
        let is_worth_trying = finders.first().is_none_or(|shortest| length <= shortest.len() + 1);
        if length <= MAX_FINDING_MISTAKES && is_worth_trying {
            finders.extend(marks.fitting(&families, &unnamed_mistakes, length));
        }
        let whole = finders.iter().flat_map(|finder| points.scoring(finder, length - finder.len()));
        let whole: Vec<Hypothesis> = whole.collect();
        if !whole.is_empty() {
            return whole;
        }
    }
    if let Some(shortest) = finders.first().map(Vec::len) {
        finders.retain(|finder| finder.len() == shortest);
        return finders;
    }
    // Nothing explains the marks, but where they are right the points can still be explained.
    points.observations.retain(|seen| seen.fits(&[OTHER_SCORING], marks.options));
    let lengths = 0..=longest_hypothesis(points.wrong()).min(MAX_SCORING_MISTAKES);
    lengths
        .map(|length| points.scoring(&[], length))
        .find(|all| !all.is_empty())
        .unwrap_or_default()
}

/// Enough mistakes together can imitate anything, so several need twice as many wrong stages.
fn longest_hypothesis(wrong_stages: usize) -> usize {
    (wrong_stages / 2).max(1)
}

fn unnamed_finding_mistakes(options: &Options) -> Vec<UnnamedMistake> {
    let mut unnamed_mistakes = vec![
        UnnamedMistake::FindsNothing,
        UnnamedMistake::MissesFirstLines,
        UnnamedMistake::ClipsFirstLines,
        UnnamedMistake::MissesThrees,
        UnnamedMistake::MissesLongRuns,
        UnnamedMistake::DropsFirstCell,
        UnnamedMistake::DropsLastCell,
        UnnamedMistake::StopsLater,
    ];
    unnamed_mistakes.extend((1..=options.colours).map(UnnamedMistake::MissesColour));
    unnamed_mistakes
}

/// Every list of this length that takes at most one mistake from each family, in their order.
fn combinations(families: &[Vec<Mistake>], length: usize) -> Vec<Hypothesis> {
    let Some((family, rest)) = families.split_first().filter(|_| length > 0) else {
        return if length == 0 { vec![Vec::new()] } else { Vec::new() };
    };
    let mut all = combinations(rest, length);
    for tail in combinations(rest, length - 1) {
        all.extend(family.iter().map(|&mistake| [&[mistake], &tail[..]].concat()));
    }
    all
}

impl StageSet<'_> {
    fn wrong(&self) -> usize {
        self.observations.iter().filter(|seen| seen.error.is_some()).count()
    }

    fn fits(&self, hypothesis: &[Mistake]) -> bool {
        self.observations.iter().all(|seen| seen.fits(hypothesis, self.options))
    }

    fn fitting(
        &self,
        families: &[Vec<Mistake>],
        unnamed_mistakes: &[UnnamedMistake],
        length: usize,
    ) -> Vec<Hypothesis> {
        let mut hypotheses = combinations(families, length);
        if length == 1 {
            hypotheses
                .extend(unnamed_mistakes.iter().map(|&unnamed| vec![Mistake::Unnamed(unnamed)]));
        }
        hypotheses.retain(|hypothesis| self.fits(hypothesis));
        hypotheses
    }

    fn shortest(
        &self,
        families: &[Vec<Mistake>],
        unnamed_mistakes: &[UnnamedMistake],
    ) -> Vec<Hypothesis> {
        let lengths = 0..=families.len().min(longest_hypothesis(self.wrong()));
        let mut by_length = lengths.map(|length| self.fitting(families, unnamed_mistakes, length));
        by_length.find(|hypotheses| !hypotheses.is_empty()).unwrap_or_default()
    }

    /// The ways to explain the points by adding this many mistakes to `finder`.
    fn scoring(&self, finder: &[Mistake], added: usize) -> Vec<Hypothesis> {
        let groupings =
            [[&GROUPINGS[..], &[Mistake::Unnamed(UnnamedMistake::ScoresEachThree)]].concat()];
        let grouped = |length| {
            let groupings = combinations(&groupings, length);
            groupings.into_iter().map(|grouping| [finder, &grouping].concat())
        };
        let mut hypotheses: Vec<Hypothesis> = grouped(added).filter(|all| self.fits(all)).collect();
        for hypothesis in added.checked_sub(1).into_iter().flat_map(grouped) {
            let Some(table) = self.table(&hypothesis) else { continue };
            let is_regrouped = hypothesis.len() > finder.len();
            hypotheses.push(match self.wrong_entries(&table, is_regrouped) {
                Some(entries) => [hypothesis, entries].concat(),
                None => [finder, &[OTHER_SCORING]].concat(),
            });
        }
        hypotheses
    }

    /// The points for each size of group that would give all these points, if there are any.
    fn table(&self, hypothesis: &[Mistake]) -> Option<Table> {
        let mut sums = Vec::new();
        for seen in &self.observations {
            if let Stage::Points(marks, points) = &seen.stage {
                sums.push((marks.group_sizes(hypothesis)?, *points));
            }
        }
        solve(sums)
    }

    /// The table's mistakes, if the evidence is enough to blame the table.
    fn wrong_entries(&self, table: &Table, is_regrouped: bool) -> Option<Vec<Mistake>> {
        let is_lone_run = |seen: &&Observation<'_>| {
            let has_one = matches!(&seen.stage, Stage::Points(marks, _) if marks.runs.len() == 1);
            has_one && seen.error.is_some() && seen.step == 0
        };
        let is_sure = self.games() >= GAMES_TO_TRUST || self.observations.iter().any(is_lone_run);
        // The same points for every step come from no table at all.
        let values: BTreeSet<i64> = table.values().copied().collect();
        let is_constant = values.len() == 1 && (is_regrouped || values.contains(&0));
        let wrong: Vec<Mistake> = (table.iter())
            .filter(|&(&cells, &points)| points != engine::points(cells, self.options))
            .map(|(&cells, &points)| Mistake::Table { cells, points })
            .collect();
        (is_sure && !is_constant && !wrong.is_empty()).then_some(wrong)
    }

    fn games(&self) -> usize {
        self.observations.iter().map(|seen| seen.case_run).collect::<BTreeSet<_>>().len()
    }
}

/// The points for each size of group that these sums fix. `None` if they contradict each other.
fn solve(mut sums: Vec<(Vec<usize>, i64)>) -> Option<Table> {
    let mut table = BTreeMap::new();
    loop {
        let has_one_size = |sizes: &[usize]| sizes.iter().all(|size| Some(size) == sizes.first());
        let Some(next) = sums.iter().position(|(sizes, _)| has_one_size(sizes)) else {
            return Some(table);
        };
        let (sizes, points) = sums.swap_remove(next);
        let each = points.checked_div(sizes.len() as i64).unwrap_or(0);
        if each * sizes.len() as i64 != points {
            return None;
        }
        let Some(&size) = sizes.first() else { continue };
        table.insert(size, each);
        for (sizes, points) in &mut sums {
            let known = sizes.extract_if(.., |other| *other == size).count();
            *points = points.checked_sub(each.checked_mul(known as i64)?)?;
        }
    }
}
