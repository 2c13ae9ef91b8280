//! Grading the submissions of a plan in parallel. Only those in progress are in memory.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use super::output::{ClassOutput, GradebookExport};
use super::plan::{Enrollment, GradingJob, GradingPlan};
use super::similarity;
use crate::digest::Digest;
use crate::model::{Class, Error, Fault, Files, Report, Status, Student};
use crate::pipeline::{Pipeline, Reports};
use crate::results::{AutomaticResult, ScoreInputs, Sources, StudentRecord};
use crate::submission::SubmissionRef;

pub struct ClassGrader<'a> {
    pub plan: &'a GradingPlan,
    pub pipeline: &'a Pipeline<'a>,
    pub starter: &'a Files,
    /// The command with which students can check their own work, if they have the spec.
    pub command: Option<String>,
    pub threads: usize,
    /// Called after each submission.
    pub progress: &'a (dyn Fn() + Sync),
}

impl ClassGrader<'_> {
    pub fn grade(&self, out: &Path, export: &GradebookExport) -> Result<Class, Error> {
        let starter = similarity::select_sources(self.starter, None);
        let output = ClassOutput::open(out, self.plan.info.clone(), &starter)?;
        let (jobs, next) = (&self.plan.jobs, AtomicUsize::new(0));
        let worker = || -> Result<(), Fault> {
            while let Some(job) = jobs.get(next.fetch_add(1, Ordering::Relaxed)) {
                // A full disk stops the other workers too.
                self.run(job, &output)
                    .inspect_err(|_| next.store(jobs.len(), Ordering::Relaxed))?;
                (self.progress)();
            }
            Ok(())
        };
        thread::scope(|scope| {
            let workers: Vec<_> = (0..self.threads).map(|_| scope.spawn(worker)).collect();
            let crashed = |_| Err(Fault("whymark crashed; please report this".to_owned()));
            let joined: Vec<_> =
                workers.into_iter().map(|w| w.join().unwrap_or_else(crashed)).collect();
            joined.into_iter().collect::<Result<(), Fault>>()
        })?;
        Ok(output.finish(export)?)
    }

    fn run(&self, job: &GradingJob, output: &ClassOutput) -> Result<(), Fault> {
        let ids: Vec<&str> = job.students.iter().map(|student| &*student.person.id).collect();
        let results = std::iter::repeat_n(self.grade_submission(&job.submission), ids.len());
        for (enrollment, (automatic, sources)) in job.students.iter().zip(results) {
            let Enrollment { person, folder, policy } = enrollment.clone();
            let group = job.submission.group.clone();
            let download_notes = job.submission.notes.clone();
            let record = StudentRecord {
                student: Student { person, folder, group, ..Student::default() },
                submission_name: ids.join(" + "),
                sources,
                inputs: Some(ScoreInputs { automatic, policy, download_notes }),
                ..StudentRecord::default()
            };
            output.add(record)?;
        }
        Ok(())
    }

    fn grade_submission(&self, reference: &SubmissionRef) -> (AutomaticResult, Sources) {
        let with_command = |report| Report { command: self.command.clone(), ..report };
        let ungraded = |reason: String, is_fault| {
            // Nothing ran, so nothing was confined.
            let report = self.pipeline.ungraded("", reason).student;
            let result = AutomaticResult {
                staff_report: with_command(Report { confinement: Vec::new(), ..report }),
                student_report: None,
                is_fault,
                submission_digest: String::new(),
                kept: None,
            };
            (result, Sources::new())
        };
        let attempt = || {
            let submission = match reference.load() {
                Ok(submission) => submission,
                Err(error) => return ungraded(error.to_string(), error.is_fault),
            };
            let Reports { student, staff } = self.pipeline.grade(&submission);
            let mut digest = Digest::default();
            for (path, contents) in &submission.files {
                digest.add(path).add(contents);
            }
            let sources = similarity::select_sources(&submission.files, staff.entry.as_deref());
            let result = AutomaticResult {
                is_fault: staff.status == Status::Ungraded,
                student_report: (student != staff).then(|| with_command(student)),
                staff_report: with_command(staff),
                submission_digest: digest.hex(),
                kept: None,
            };
            (result, sources)
        };
        // A bug that one submission triggers must not cost the others their grades.
        catch_unwind(AssertUnwindSafe(attempt)).unwrap_or_else(|_| {
            ungraded("whymark crashed on it; please report this".to_owned(), true)
        })
    }
}
