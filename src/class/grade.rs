//! Grading the submissions of a plan in parallel. Only those in progress are in memory.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use itertools::Itertools;

use super::export::GradebookExport;
use super::output::ClassOutput;
use super::plan::{Enrollment, GradingJob, GradingPlan};
use super::resubmission::{self, is_owner};
use super::{files, similarity};
use crate::model::{AuthorError, Class, Error, Fault, Files, Report, Status, Student};
use crate::pipeline::{CheckRequest, Effort, Pipeline, Reports};
use crate::results::{
    AutomaticResult, GradeSettings, HandMarks, OtherFiles, Resubmission, ScoreInputs, Sources,
    StudentRecord, submission_digest,
};
use crate::submission::{Submission, SubmissionRef};

/// The search for a fix borrows from the few of these that are most like the wrong program.
const MAX_CLASSMATES: usize = 40;
/// From about this many submissions, Java's class-data archive saves more time than it takes to make.
const MANY_SUBMISSIONS: usize = 30;

pub struct ClassGrader<'a> {
    pub plan: &'a GradingPlan,
    pub pipeline: &'a Pipeline<'a>,
    pub starter: &'a Files,
    /// The command with which students can check their own work, if they have the spec.
    pub command: Option<String>,
    /// For the results folder to remember.
    pub settings: &'a GradeSettings,
    /// Search for fixes.
    pub explain: bool,
    pub threads: usize,
    /// Called after each submission.
    pub progress: &'a (dyn Fn() + Sync),
}

impl ClassGrader<'_> {
    pub fn grade(&self, out: &Path, export: &GradebookExport) -> Result<Class, Error> {
        let starter = similarity::select_sources(self.starter, None);
        let output = ClassOutput::open(out, self.plan.info.clone(), &starter)?;
        output.writer.write_slip_days(self.plan.slip_days.as_deref())?;
        output.writer.write_settings(Some(self.settings))?;
        output.writer.write_resubmissions(self.plan.resubmissions.clone())?;
        if let Some(others) = &self.plan.carried_over {
            self.carry_over(others, &output)?;
        }
        if self.plan.jobs.len() >= MANY_SUBMISSIONS {
            self.pipeline.expect_many_builds();
        }
        let classmates = if self.explain { self.right_work() } else { Vec::new() };
        let effort = Effort { fix: self.explain, classmates, ..Effort::default() };
        let request = CheckRequest { effort, ..CheckRequest::default() };
        let (jobs, next) = (&self.plan.jobs, AtomicUsize::new(0));
        let worker = || -> Result<(), Fault> {
            while let Some(job) = jobs.get(next.fetch_add(1, Ordering::Relaxed)) {
                // A full disk stops the other workers too.
                self.run(job, &request, &output)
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
        output.finish(export)
    }

    /// The source files of the first submissions that lose nothing. Their runs are cached, so
    /// grading them again costs little.
    fn right_work(&self) -> Vec<Files> {
        let right = |job: &GradingJob| {
            let upload = job.submission.load().ok()?;
            let report = self.pipeline.grade(&upload).staff;
            let mut submission = self.pipeline.select(&upload).into_owned();
            let extension = report.entry.as_ref()?.rsplit('.').next()?;
            submission.files.retain(|path, _| path.ends_with(extension));
            report.nothing_lost().then_some(submission.files)
        };
        let batches = self.plan.jobs.chunks(self.threads.max(1)).flat_map(|batch| {
            thread::scope(|scope| {
                let workers: Vec<_> = batch.iter().map(|job| scope.spawn(|| right(job))).collect();
                workers.into_iter().filter_map(|worker| worker.join().ok()?).collect::<Vec<_>>()
            })
        });
        batches.unique().take(MAX_CLASSMATES).collect()
    }

    /// Adds everyone of the last run who is not graded in this one.
    fn carry_over(&self, enrolled: &[Enrollment], output: &ClassOutput) -> Result<(), Error> {
        let policies: HashMap<_, _> = enrolled.iter().map(|e| (&e.person.id, &e.policy)).collect();
        let is_graded = |id: &str| self.plan.jobs.iter().any(|job| is_owner(&job.submission, id));
        let previous = output.writer.previous.iter().flat_map(|class| &class.students);
        for Student { person, folder, .. } in previous.filter(|s| !is_graded(&s.person.id)) {
            let record = output.writer.reader.record(folder).ok_or_else(|| {
                AuthorError::new(format!("the record of {person} is missing or damaged"))
                    .help("regrade without --student")
            })?;
            output.carry_over(record, policies.get(&person.id).copied())?;
        }
        Ok(())
    }

    fn run(
        &self,
        job: &GradingJob,
        request: &CheckRequest,
        output: &ClassOutput,
    ) -> Result<(), Fault> {
        let entry = &job.submission;
        let ids: Vec<&str> = job.students.iter().map(|student| &*student.person.id).collect();
        let all = self.plan.resubmissions.current.iter();
        let theirs: Vec<_> = all.filter(|new| is_owner(entry, &new.student.id)).collect();
        output.writer.write_archives(&theirs)?;
        let resubmitted = theirs.first().copied();
        let mut download_notes = entry.notes.clone();
        download_notes.extend(resubmission::waiting_note(&theirs, None));
        download_notes.extend(resubmitted.map(|new| resubmission::note(new, entry)));
        let results =
            std::iter::repeat_n(self.grade_submission(entry, resubmitted, request), ids.len());
        for (enrollment, (automatic, (sources, other_files))) in job.students.iter().zip(results) {
            let Enrollment { person, folder, policy } = enrollment.clone();
            let (group, download_entry) = (entry.group.clone(), entry.download_entry.clone());
            let (mut download_notes, marks) = (download_notes.clone(), HandMarks::default());
            download_notes.extend(resubmitted.and(resubmission::set_points_note(&policy)));
            let record = StudentRecord {
                student: Student { person, folder, group, download_entry, ..Student::default() },
                submission_name: ids.join(" + "),
                sources,
                other_files,
                inputs: Some(ScoreInputs { automatic, policy, download_notes, marks }),
                ..StudentRecord::default()
            };
            output.add(record)?;
        }
        Ok(())
    }

    fn grade_submission(
        &self,
        entry: &SubmissionRef,
        resubmitted: Option<&Resubmission>,
        request: &CheckRequest,
    ) -> (AutomaticResult, (Sources, OtherFiles)) {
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
            (result, Default::default())
        };
        let attempt = || {
            let in_place =
                resubmitted.cloned().map(|Resubmission { student, files, notes, .. }| {
                    Ok(Submission { name: student.id, files, wrapper: String::new(), notes })
                });
            let submission = match in_place.unwrap_or_else(|| entry.load()) {
                Ok(submission) => submission,
                Err(error) => return ungraded(error.to_string(), error.is_fault),
            };
            let Reports { student, staff } = self.pipeline.check(&submission, request);
            let work = self.pipeline.select(&submission);
            let kept_files = files::select(&work.files, staff.entry.as_deref());
            let result = AutomaticResult {
                is_fault: staff.status == Status::Ungraded,
                student_report: (student != staff).then(|| with_command(student)),
                staff_report: with_command(staff),
                submission_digest: submission_digest(&submission.files),
                kept: None,
            };
            (result, kept_files)
        };
        // A bug that one submission triggers must not cost the others their grades.
        catch_unwind(AssertUnwindSafe(attempt)).unwrap_or_else(|_| {
            ungraded("whymark crashed on it; please report this".to_owned(), true)
        })
    }
}
