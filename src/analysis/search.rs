//! Searching for an input that a program fails on, and shrinking it. `hunt`, `check` and `verify`
//! all use this.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use itertools::Itertools;

use crate::graders::{Draw, Outcome};
use crate::model::{Case, Limits, Verdict};
use crate::rng::SeededRng;
use crate::runner::{RunError, Runner};
use crate::spec::Spec;

/// Most mistakes show on small inputs, which are also quick to run and to shrink.
const SIZES: [usize; 12] = [1, 3, 6, 10, 15, 20, 30, 10, 45, 20, 70, 100];
/// After this many come the spec's visible cases, which have shapes that are seldom generated.
const FIRST_GENERATED: usize = 20;
/// Without a shrinker, smaller sizes are generated this many times before giving up.
const SEEDS_PER_SIZE: usize = 24;
/// Batches double from the first size. They do not depend on `--jobs`, so neither does the result.
const FIRST_BATCH: usize = 2;
const MAX_SEARCH_BATCH: usize = 24;
const MAX_SHRINK_BATCH: usize = 16;
/// Shrinking is bounded by a count of runs, and a run that times out counts as this many.
const TIMEOUT_COST: usize = 8;
const MAX_SHRINK_RUNS: usize = 800;
/// On small inputs an endless loop shows long before the spec's limit.
const QUICK_TIME: Duration = Duration::from_millis(150);

/// An input, and how the program fails on it.
pub struct Counterexample {
    pub case: Case,
    /// By the shrinker's measure, or else the size that the generator was given.
    pub size: usize,
    pub outcome: Outcome,
    /// The first failed check and its verdict.
    pub failure: (&'static str, Verdict),
}

pub enum Progress {
    Searching { tried: usize },
    Shrinking { size: usize },
}

type Evaluate<'a> = dyn FnMut(&[&Case], &Limits) -> Result<Vec<Outcome>, RunError> + 'a;

pub struct Search<'a> {
    pub spec: &'a Spec,
    pub runner: &'a Runner,
    /// Only these count as failures.
    pub checks: Vec<&'static str>,
    /// Runs and judges the program under test.
    pub evaluate: &'a mut Evaluate<'a>,
    pub progress: &'a dyn Fn(Progress),
}

#[allow(clippy::large_enum_variant, reason = "there are a few at a time, briefly")]
enum Input {
    Ready(Case),
    ToGenerate(Draw),
}

impl<'a> Search<'a> {
    /// How many inputs were tried, and a small one that fails if any did in this time.
    pub fn find(
        &mut self,
        seed: &str,
        time: Duration,
    ) -> Result<(usize, Option<Counterexample>), RunError> {
        let (deadline, mut inputs) = (Instant::now() + time, endless_inputs(self.spec, seed));
        let (mut tried, mut batch_size, mut limits) = (0, FIRST_BATCH, self.limits(QUICK_TIME));
        loop {
            let batch = self.generate(inputs.by_ref().take(batch_size).collect())?;
            tried += batch.len();
            for found in self.failures(batch, &limits)? {
                match self.confirm(found)? {
                    Some(found) => {
                        let smaller = self.shrink(&found, MAX_SHRINK_RUNS)?;
                        return Ok((tried, Some(smaller.unwrap_or(found))));
                    }
                    // The program is slow but within the spec's limit.
                    None => limits = self.spec.limits,
                }
            }
            (self.progress)(Progress::Searching { tried });
            if Instant::now() >= deadline {
                return Ok((tried, None));
            }
            batch_size = (batch_size * 2).min(MAX_SEARCH_BATCH);
        }
    }

    /// The smallest failing input that `max_runs` runs find. `None` when none is smaller.
    pub fn shrink(
        &mut self,
        start: &Counterexample,
        mut max_runs: usize,
    ) -> Result<Option<Counterexample>, RunError> {
        let is_timeout = |found: &Counterexample| found.failure.1 == Verdict::Timeout;
        let usual = QUICK_TIME.max(start.outcome.run.cpu_time).saturating_mul(4);
        let limits = self.limits(if is_timeout(start) { QUICK_TIME } else { usual });
        // A simplified input must fail in the same way, or it may show another mistake.
        let is_simplified = self.spec.inputs.shrinker.is_some();
        let is_alike = |found: &Counterexample| {
            found.failure == start.failure || !(is_simplified || is_timeout(found))
        };
        let (mut seen, mut best) = (HashSet::new(), None);
        'smaller: loop {
            let smaller = smaller_inputs(self.spec, self.runner, best.as_ref().unwrap_or(start));
            let mut inputs = smaller.filter(|input| match input {
                Input::Ready(case) => seen.insert(case.input.clone()),
                Input::ToGenerate(_) => true,
            });
            // The largest reductions come first and often work, so batches start small.
            let mut batch_size = FIRST_BATCH;
            while max_runs > 0 {
                let batch: Vec<Input> = inputs.by_ref().take(batch_size).collect();
                if batch.is_empty() {
                    break;
                }
                max_runs = max_runs.saturating_sub(batch.len());
                let failures = self.failures(self.generate(batch)?, &limits)?;
                let timeouts = failures.iter().filter(|found| is_timeout(found)).count();
                max_runs = max_runs.saturating_sub(timeouts * (TIMEOUT_COST - 1));
                if let Some(found) = failures.into_iter().filter(is_alike).min_by_key(|f| f.size) {
                    (self.progress)(Progress::Shrinking { size: found.size });
                    best = Some(found);
                    continue 'smaller;
                }
                if timeouts == 0 && !is_timeout(start) {
                    batch_size = (batch_size * 2).min(MAX_SHRINK_BATCH);
                }
            }
            break;
        }
        let Some(best) = best else { return Ok(None) };
        Ok(self.confirm(best)?.filter(is_alike))
    }

    fn limits(&self, time: Duration) -> Limits {
        Limits { time: self.spec.limits.time.min(time), ..self.spec.limits }
    }

    /// The inputs as cases, each with its size.
    fn generate(&self, inputs: Vec<Input>) -> Result<Vec<(Case, usize)>, RunError> {
        let draw = |input: &Input| match input {
            Input::ToGenerate(draw) => Some(draw.clone()),
            Input::Ready(_) => None,
        };
        let draws: Vec<Draw> = inputs.iter().filter_map(draw).collect();
        let generator = self.spec.inputs.generator.as_ref();
        let generated = generator.map(|generator| generator.generate(self.runner, &draws));
        let mut generated = generated.transpose()?.into_iter().flatten();
        let sized = |input| {
            let (case, size) = match input {
                Input::Ready(case) => (case, 0),
                Input::ToGenerate(draw) => (generated.next()??, draw.size),
            };
            let size =
                self.spec.inputs.shrinker.as_ref().map_or(size, |s| s.size(case.input_text()));
            Some((case, size))
        };
        Ok(inputs.into_iter().filter_map(sized).collect())
    }

    fn failures(
        &mut self,
        cases: Vec<(Case, usize)>,
        limits: &Limits,
    ) -> Result<Vec<Counterexample>, RunError> {
        let outcomes = (self.evaluate)(&cases.iter().map(|c| &c.0).collect::<Vec<_>>(), limits)?;
        let failing = |((case, size), outcome): (_, Outcome)| {
            let failure = outcome.failures(&self.checks).next().map(|m| (m.check, m.verdict))?;
            Some(Counterexample { case, size, outcome, failure })
        };
        Ok(cases.into_iter().zip(outcomes).filter_map(failing).collect())
    }

    /// The failure, if it remains under the spec's own limits.
    fn confirm(&mut self, found: Counterexample) -> Result<Option<Counterexample>, RunError> {
        if found.outcome.verdict(&self.checks) != Verdict::Timeout {
            return Ok(Some(found));
        }
        Ok(self.failures(vec![(found.case, found.size)], &self.spec.limits)?.pop())
    }
}

/// Every kind of input at every size, over and over.
fn endless_inputs(spec: &Spec, seed: &str) -> impl Iterator<Item = Input> {
    let (kinds, count) = (&spec.inputs.kinds, spec.inputs.kinds.len().max(1));
    let draw = move |number: usize| {
        Input::ToGenerate(Draw {
            kind: kinds.get(number % count).copied(),
            size: SIZES[number / count % SIZES.len()],
            rng: SeededRng::new(&["hunt", seed, &number.to_string()]),
        })
    };
    // Only a shrinker can make one of the spec's cases smaller.
    let cases = spec.cases.iter().filter(|_| spec.inputs.shrinker.is_some());
    let visible = cases.filter(|case| !case.hidden && case.built_in().is_none());
    let visible = visible.map(|case| Input::Ready(Case::new("found", case.input.clone())));
    (0..FIRST_GENERATED).map(draw).chain(visible).chain((FIRST_GENERATED..).map(draw))
}

fn smaller_inputs<'a>(
    spec: &'a Spec,
    runner: &'a Runner,
    than: &Counterexample,
) -> Box<dyn Iterator<Item = Input> + 'a> {
    let (name, size) = (than.case.name.clone(), than.size);
    let Some(shrinker) = &spec.inputs.shrinker else {
        // Only the generator knows which inputs are valid, so it is asked for smaller ones.
        let sizes = smaller_sizes(size).repeat(SEEDS_PER_SIZE).into_iter().enumerate();
        return Box::new(sizes.map(move |(number, size)| {
            let rng = SeededRng::new(&["shrink", &name, &number.to_string()]);
            Input::ToGenerate(Draw { kind: None, size, rng })
        }));
    };
    let simpler = shrinker.simplify(than.case.input_text()).into_iter();
    let valid = simpler
        .filter_map(move |input| spec.inputs.oracle.case(runner, &name, input.as_bytes()).ok());
    Box::new(valid.filter(move |case| shrinker.size(case.input_text()) < size).map(Input::Ready))
}

/// Rising, and denser towards each end, so that a threshold is found by bisection.
fn smaller_sizes(size: usize) -> Vec<usize> {
    let steps =
        std::iter::successors(Some(size / 2), |step| Some(step / 2)).take_while(|&step| step > 0);
    steps.flat_map(|step| [step, size - step]).chain(1..size.min(5)).sorted().dedup().collect()
}
