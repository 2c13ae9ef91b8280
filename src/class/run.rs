//! Grading every submission of a plan. Only the submissions in hand are ever in memory.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};
use std::thread;

use super::plan::{Plan, Seat, Work};
use super::record::Record;
use super::results::{Export, Papers, Results};
use super::similarity::{self, Prints, Sources, Starter};
use super::tally::Tally;
use crate::digest::Digest;
use crate::model::{Class, Fault, Files, Report, Status};
use crate::pipeline::{Pipeline, Reports};

pub struct Run<'a> {
    pub plan: &'a Plan,
    pub grader: &'a Pipeline<'a>,
    pub starter: &'a Files,
    /// How students can check their own work, if they have the spec.
    pub command: Option<String>,
    /// How many submissions to have in hand at once.
    pub threads: usize,
    /// Called when a submission is done.
    pub progress: &'a (dyn Fn() + Sync),
}

/// One submission's result, before anyone's terms are applied.
#[derive(Clone)]
struct Outcome {
    own: Report,
    staff: Report,
    /// The grader failed, as opposed to the submission being unreadable.
    is_fault: bool,
    digest: String,
    sources: Sources,
}

impl Run<'_> {
    pub fn grade(&self, results: Results, export: &Export) -> Result<Class, Fault> {
        let starter_sources = similarity::sources(self.starter, None);
        let starter = Starter::new(&starter_sources);
        let (next, tally) = (AtomicUsize::new(0), Mutex::new(Tally::default()));
        let worker = || -> Result<(), Fault> {
            while let Some(work) = self.plan.works.get(next.fetch_add(1, Ordering::Relaxed)) {
                let outcomes = std::iter::repeat_n(self.outcome(work), work.seats.len());
                for (seat, outcome) in work.seats.iter().zip(outcomes) {
                    let record = self.publish(work, seat, outcome, &results);
                    // A full disk stops the other workers too.
                    let stop = |_: &Fault| next.store(self.plan.works.len(), Ordering::Relaxed);
                    let record = record.inspect_err(stop)?;
                    let prints = Prints::new(&record.sources, &starter);
                    tally.lock().unwrap_or_else(PoisonError::into_inner).add(record, prints);
                }
                (self.progress)();
            }
            Ok(())
        };
        thread::scope(|scope| {
            let workers: Vec<_> = (0..self.threads).map(|_| scope.spawn(worker)).collect();
            let crashed = |_| Err(Fault("whymark crashed; please report this".to_owned()));
            let ends: Vec<_> =
                workers.into_iter().map(|w| w.join().unwrap_or_else(crashed)).collect();
            ends.into_iter().collect::<Result<(), Fault>>()
        })?;
        let tally = tally.into_inner().unwrap_or_else(PoisonError::into_inner);
        results.finish(tally, self.plan.setting.clone(), &starter_sources, export)
    }

    fn outcome(&self, work: &Work) -> Outcome {
        let ungraded = |reason: String, is_fault| {
            // Nothing ran, so nothing was confined.
            let own =
                Report { confinement: Vec::new(), ..self.grader.ungraded("", reason).student };
            let staff = own.clone();
            Outcome { own, staff, is_fault, digest: String::new(), sources: Sources::new() }
        };
        let attempt = || match work.parcel.load() {
            Err(refusal) => ungraded(refusal.to_string(), false),
            Ok(submission) => {
                let Reports { student: own, staff } = self.grader.grade(&submission);
                let mut digest = Digest::default();
                for (path, contents) in &submission.files {
                    digest.add(path).add(contents);
                }
                let sources = similarity::sources(&submission.files, staff.entry.as_deref());
                let is_fault = staff.status == Status::Ungraded;
                Outcome { own, staff, is_fault, digest: digest.hex(), sources }
            }
        };
        // A bug of ours that one submission brings out must not cost the others their grades.
        catch_unwind(AssertUnwindSafe(attempt)).unwrap_or_else(|_| {
            ungraded("whymark crashed on it; please report this".to_owned(), true)
        })
    }

    /// Writes one student's files.
    fn publish(
        &self,
        work: &Work,
        seat: &Seat,
        outcome: Outcome,
        results: &Results,
    ) -> Result<Record, Fault> {
        let papers = Papers::of(&seat.folder);
        let [own, staff] = [outcome.own, outcome.staff].map(|mut report| {
            report.command = self.command.clone();
            report.submission = seat.person.id.clone();
            seat.terms.apply(&mut report, self.plan.late.as_ref());
            report
        });
        let mut record = Record { sources: outcome.sources, ..Record::new(work, seat, &staff) };
        record.student.faulted = outcome.is_fault && staff.score.is_none();
        record.student.submission_digest = outcome.digest;
        record.student.has_staff_report =
            staff.cases.iter().any(|c| c.hidden && !c.findings.is_empty());
        if let Some(kept) = results.keep_earlier_grade(&record.student)? {
            return Ok(kept);
        }

        results.write(&papers.json, (results.formats.report_json)(&own))?;
        results.write(&papers.html, (results.formats.report_html)(&own))?;
        if record.student.has_staff_report {
            results.write(&papers.staff_html, (results.formats.report_html)(&staff))?;
        } else {
            results.remove(&papers.staff_html);
        }
        results.write_json(&papers.record, &record)?;
        Ok(record)
    }
}
