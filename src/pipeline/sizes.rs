//! Hunting with an instructor's generator. Only it knows what is valid, so smaller means a smaller size.

use std::time::{Duration, Instant};

use super::Pipeline;
use super::candidate::Stop;
use super::hunt::{Hunt, MIN_SHRINKING, Progress, SIZES};
use crate::model::Case;
use crate::rng::SeededRng;
use crate::spec::Draw;

/// With so many seeds right at every smaller size, the search for a smaller one ends early.
const SEEDS_PER_SIZE: usize = 24;

/// The indexes of those that fail among some cases.
pub type Failing<'a> = dyn FnMut(&[&Case]) -> Result<Vec<usize>, Stop> + 'a;

impl Pipeline<'_> {
    pub(super) fn hunt_by_size(
        &self,
        seed: &str,
        budget: Duration,
        failing: &mut Failing<'_>,
        progress: &dyn Fn(Progress),
    ) -> Result<Hunt, Stop> {
        let mut deadline = Instant::now() + budget;
        let (mut rng, mut tried) = (SeededRng::new(&["hunt", seed]), 0);
        let mut smallest_failure = |sizes: &[usize]| -> Result<Option<(usize, Case)>, Stop> {
            let draws: Vec<Draw> = sizes.iter().map(|&size| Draw::new(&mut rng, size)).collect();
            let cases = self.drawn(&draws)?;
            let failed = failing(&cases.iter().collect::<Vec<_>>())?.into_iter();
            let smallest = failed.min_by_key(|&index| (sizes[index], cases[index].input.len()));
            Ok(smallest.map(|index| (sizes[index], cases[index].clone())))
        };

        let mut endless = SIZES.into_iter().cycle();
        let (mut size, mut case) = loop {
            let batch: Vec<usize> =
                endless.by_ref().take(tried.clamp(self.jobs, self.jobs * 6)).collect();
            tried += batch.len();
            if let Some(found) = smallest_failure(&batch)? {
                break found;
            }
            progress(Progress::Searching { tried });
            if Instant::now() >= deadline {
                return Ok(Hunt { tried, found: None, size: None });
            }
        };

        deadline = deadline.max(Instant::now() + MIN_SHRINKING);
        let mut rounds = 0;
        while size > 1 && rounds < SEEDS_PER_SIZE && Instant::now() < deadline {
            progress(Progress::Shrinking { bulk: size });
            rounds += 1;
            for batch in smaller_sizes(size).chunks(self.jobs * 4) {
                if let Some(smaller) = smallest_failure(batch)? {
                    ((size, case), rounds) = (smaller, 0);
                    break;
                }
                if Instant::now() >= deadline {
                    break;
                }
            }
        }
        Ok(Hunt { tried, found: Some(case), size: Some(size) })
    }
}

/// Rising, and closer together towards each end, so that a threshold is closed in on by halves.
fn smaller_sizes(size: usize) -> Vec<usize> {
    let steps =
        std::iter::successors(Some(size / 2), |step| Some(step / 2)).take_while(|&step| step > 0);
    let mut sizes: Vec<usize> =
        steps.flat_map(|step| [step, size - step]).chain(1..size.min(5)).collect();
    sizes.sort_unstable();
    sizes.dedup();
    sizes
}
