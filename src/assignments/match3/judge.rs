//! Judging and diagnosing the games that a program printed.

use std::time::Duration;

use super::audit::Audit;
use super::checks::{FALL, POINTS, REFILL};
use super::puzzle::Puzzle;
use super::random_games::{self, GameSummary};
use super::rules::Match3;
use super::{board, engine, mistakes, pictures, reading};
use crate::graders::{
    Batch, CaseRun, CheckResult, Diagnoser, Diagnosis, Judge, Judgement, Replayer,
};
use crate::model::{Case, Finding};
use crate::runner::StaffProgramError;
use crate::text;

impl Judge for Match3 {
    fn checks(&self, case: &Case) -> Vec<&'static str> {
        let mut checks = self.all_checks();
        if let Some(puzzle) = self.puzzle(case).filter(|_| !self.options.random)
            && engine::runs(&engine::fill(&puzzle.board, puzzle.colours_after(0))).is_empty()
        {
            let is_full = board::gaps(&puzzle.board).is_empty();
            checks
                .retain(|&check| check != POINTS && check != FALL && (check != REFILL || !is_full));
        }
        checks
    }

    fn judge(&self, batch: &Batch<'_>) -> Result<Vec<Judgement>, StaffProgramError> {
        let audits = self.audits(batch);
        let summary = self.options.random.then(|| GameSummary::new(&audits, &self.options));
        let judge = |(case_run, audit): (&CaseRun<'_>, &Option<Audit>)| {
            let unjudged = |check| match &case_run.run.failure {
                Some(failure) => CheckResult::failed(check, failure),
                None => {
                    CheckResult::wrong(check, Finding::new("This input is not a match-3 board."))
                }
            };
            match audit {
                Some(audit) => self.judgement(case_run.case, audit, summary.as_ref()),
                None => self.checks(case_run.case).into_iter().map(unjudged).collect(),
            }
        };
        Ok(batch.case_runs.iter().zip(&audits).map(judge).collect())
    }
}

impl Diagnoser for Match3 {
    fn diagnose(&self, batch: &Batch<'_>, judgements: &[Judgement]) -> Vec<Diagnosis> {
        mistakes::diagnose(&self.audits(batch), judgements, &self.options)
    }
}

impl Replayer for Match3 {
    fn replay(&self, batch: &Batch<'_>, elapsed: Duration) -> Option<(usize, Duration)> {
        random_games::replay(&self.audits(batch), elapsed)
    }
}

impl Match3 {
    /// An audit for each run that ran to its end.
    fn audits(&self, batch: &Batch<'_>) -> Vec<Option<Audit>> {
        let puzzles: Vec<Option<Puzzle>> = (batch.case_runs.iter())
            .map(|case_run| self.puzzle(case_run.case).filter(|_| case_run.run.failure.is_none()))
            .collect();
        let outputs = puzzles.iter().zip(&batch.case_runs);
        let outputs = outputs.filter_map(|(puzzle, at)| Some((puzzle.as_ref()?, &*at.run.stdout)));
        let mut games = reading::read(&outputs.collect::<Vec<_>>(), &self.options).into_iter();
        let audit = |(puzzle, case_run): (Option<Puzzle>, &CaseRun<'_>)| {
            Some(Audit::new(puzzle?, games.next()?, &case_run.run.stdout, &self.options))
        };
        puzzles.into_iter().zip(&batch.case_runs).map(audit).collect()
    }

    fn judgement(
        &self,
        case: &Case,
        audit: &Audit,
        summary: Option<&GameSummary<'_>>,
    ) -> Judgement {
        let mut checks = self.checks(case);
        checks.sort_by_key(|check| audit.failing(check).unwrap_or(usize::MAX));
        let mark = |check| {
            let error = audit.failing(check).map(|index| audit.errors[index].finding.clone());
            let finding = error.or_else(|| summary?.failure(check, audit));
            finding.map_or(CheckResult::right(check), |finding| CheckResult::wrong(check, finding))
        };
        let mut judgement: Judgement = checks.into_iter().map(mark).collect();
        if self.options.random {
            let steps = text::count(audit.game.steps.len(), "step");
            judgement.remark = audit.game.first_board().map(|_| Finding {
                detail: pictures::cascade(&audit.game),
                ..Finding::new(format!("Your game had {steps}."))
            });
        } else if let Some(first) = judgement.results.first().and_then(|mark| mark.finding.clone())
        {
            let detail = pictures::cascade(&audit.game);
            let findings = judgement.results.iter_mut().filter_map(|mark| mark.finding.as_mut());
            findings.filter(|finding| **finding == first).for_each(|f| f.detail = detail.clone());
        }
        judgement
    }
}
