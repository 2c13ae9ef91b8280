//! Searching generated inputs for a failure.

use std::time::{Duration, Instant};

use super::candidate::{Candidate, Stop};
use super::shrink::{Failing, Prober};
use super::{Pipeline, Request};
use crate::model::{Case, Report};
use crate::rng::SeededRng;
use crate::submission::Submission;

/// Shrinking is worth finishing even when the search took all of its time.
pub const MIN_SHRINKING: Duration = Duration::from_secs(4);
/// Most mistakes show on small inputs, which are also quick to run and to shrink.
pub const SIZES: [usize; 12] = [1, 3, 6, 10, 15, 20, 30, 10, 45, 20, 70, 100];
/// After these come the spec's visible cases, which hold shapes that the rng seldom give.
const FIRST_DRAWN: usize = 20;

pub struct Hunt {
    pub tried: usize,
    pub found: Option<Case>,
    /// The size that an instructor's generator was given for it.
    pub size: Option<usize>,
}

pub enum Progress {
    Searching { tried: usize },
    Shrinking { bulk: usize },
}

impl<'g> Pipeline<'g> {
    /// With a failure comes the report on it, from the same build.
    pub fn hunt(
        &'g self,
        submission: &'g Submission,
        seed: &str,
        budget: Duration,
        progress: &dyn Fn(Progress),
    ) -> Result<(Hunt, Option<Report>), Stop> {
        let mut candidate = Candidate::new(self, &submission.files)?;
        let hunt = self.search(&mut candidate, seed, budget, progress)?;
        let report = hunt.found.clone().map(|case| {
            let request = Request { input: Some(case), ..Request::default() };
            self.check_candidate(submission, Ok(candidate), &request).student
        });
        Ok((hunt, report))
    }

    fn search(
        &'g self,
        candidate: &mut Candidate<'g>,
        seed: &str,
        budget: Duration,
        progress: &dyn Fn(Progress),
    ) -> Result<Hunt, Stop> {
        let deadline = Instant::now() + budget;
        if self.spec.io.is_some() {
            let mut failing =
                |cases: &[&Case]| Ok(candidate.try_afresh(cases, &self.spec.limits)?.failed());
            return self.hunt_by_size(seed, budget, &mut failing, progress);
        }
        let checks = self.checks_in_use(candidate.contract());
        let mut prober = Prober { grader: self, candidate, checks };
        let (mut tried, mut batch_size) = (0, self.jobs);
        let drawn = |number| self.draw(seed, number);
        let visible = self.spec.cases.iter().filter(|case| !case.hidden && case.own.is_none());
        let visible = visible.map(|case| Some(Case::new("found", case.input.clone())));
        let mut inputs =
            (0..FIRST_DRAWN).map(drawn).chain(visible).chain((FIRST_DRAWN..).map(drawn));
        let mut limits = prober.quick_limits();
        loop {
            let batch: Vec<Case> = inputs.by_ref().take(batch_size).flatten().collect();
            tried += batch.len();
            for failing in prober.failures(batch, &limits)? {
                let Some(Failing { case, way, .. }) = prober.confirm(failing)? else {
                    // The program is slow but within its rights, so stop hurrying it.
                    limits = self.spec.limits;
                    continue;
                };
                let deadline = deadline.max(Instant::now() + MIN_SHRINKING);
                let smaller = prober
                    .shrink(&case, way, deadline, &|bulk| progress(Progress::Shrinking { bulk }))?;
                return Ok(Hunt {
                    tried,
                    found: Some(smaller.map_or(case, |smaller| smaller.case)),
                    size: None,
                });
            }
            progress(Progress::Searching { tried });
            if Instant::now() >= deadline {
                return Ok(Hunt { tried, found: None, size: None });
            }
            batch_size = (batch_size * 2).min(self.jobs * 12);
        }
    }

    /// The input with this number in an endless series that takes every kind at every size.
    pub fn draw(&self, seed: &str, number: usize) -> Option<Case> {
        let kinds = self.spec.rules.kinds();
        let round = number.checked_div(kinds.len())?;
        let mut rng = SeededRng::new(&["hunt", seed, &number.to_string()]);
        let input = self.spec.rules.generate(
            kinds[number % kinds.len()],
            SIZES[round % SIZES.len()],
            &mut rng,
        )?;
        Some(Case::new("found", input))
    }
}
