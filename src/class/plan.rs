//! Everything that is decided before a program runs, so that an error in a table is found at once.

use std::path::{Path, PathBuf};

use super::gradebook::Gradebook;
use super::identity::{check_rows_name_one_student, check_same_assignment, owners};
use super::index::StudentIndex;
use super::late::LatePolicy;
use super::resubmission::{OneStudent, is_owner};
use super::roster::Roster;
use super::slip_days::SlipDays;
use super::{adjustments, timing};
use crate::digest::Digest;
use crate::disk;
use crate::model::{
    AuthorError, CLASS_FORMAT, ClassInfo, Note, Person, Question, Report, Shard, Topic,
};
use crate::results::{
    Resubmission, Resubmissions, ResultsReader, ScorePolicy, Unfinished, folder_names,
};
use crate::spec::Spec;
use crate::submission::{Download, SubmissionRef};

/// The instructor's options.
pub struct GradingRequest<'a> {
    pub submissions: &'a Path,
    /// Paths that may be among the submissions without being one.
    pub excluded: Vec<PathBuf>,
    pub results: &'a ResultsReader,
    pub roster: Option<&'a Path>,
    pub gradebook: Option<&'a Gradebook>,
    pub late: Option<LatePolicy>,
    pub times: Option<&'a Path>,
    pub extensions: Option<&'a Path>,
    pub slip_days: Option<&'a Path>,
    /// Without this, the file in the results folder is used, if there is one.
    pub adjustments: Option<&'a Path>,
    pub caps_at_maximum: bool,
    pub shard: Option<Shard>,
    pub one_student: Option<OneStudent<'a>>,
}

pub struct GradingPlan {
    pub info: ClassInfo,
    /// Those of this shard.
    pub jobs: Vec<GradingJob>,
    pub resubmissions: Resubmissions,
    /// The table of the slip days that are left.
    pub slip_days: Option<Vec<u8>>,
    /// Set when `jobs` is just one student's: the others, whose automatic results are kept.
    pub carried_over: Option<Vec<Enrollment>>,
}

/// One submission, which is graded once however many students share it.
pub struct GradingJob {
    pub submission: SubmissionRef,
    pub students: Vec<Enrollment>,
}

#[derive(Clone)]
pub struct Enrollment {
    pub person: Person,
    /// The name of the student's folder in the results.
    pub folder: String,
    pub policy: ScorePolicy,
}

impl GradingPlan {
    /// `blank` is an ungraded report, which shows what each criterion is worth.
    pub fn new(
        request: GradingRequest,
        spec: &Spec,
        blank: &Report,
    ) -> Result<GradingPlan, AuthorError> {
        let Download { platform, mut submissions, not_understood } = open_download(&request)?;
        let mut info = ClassInfo {
            format: CLASS_FORMAT,
            assignment: blank.assignment.clone(),
            whymark_version: blank.whymark_version.clone(),
            spec_digest: blank.spec_digest.clone(),
            shard: request.shard,
            platform: platform.id.to_owned(),
            criteria: spec.document.criteria.iter().map(|c| c.name.clone()).collect(),
            late_policy: request.late.as_ref().map(LatePolicy::to_string),
            questions: not_understood.into_iter().map(stray_entry).collect(),
            ..ClassInfo::default()
        };
        let mut absent = Vec::new();
        if let Some(path) = request.roster {
            let roster = Roster::read(path, &submissions, &mut info.questions)?;
            absent = roster.enroll(&mut submissions, &mut info);
            info.questions.extend(absent.iter().map(|person| {
                Question::new(Topic::OnlyOnRoster, "only-on-roster", &person.id, person.to_string())
            }));
        }
        if let Some(gradebook) = request.gradebook {
            check_same_assignment(&gradebook.export, platform.id, &submissions)?;
            check_rows_name_one_student(&gradebook.export, &owners(&submissions), &[])?;
            absent.extend(gradebook.enroll(&mut submissions, platform.id));
        }
        let mut resubmissions = request.results.resubmissions()?;
        let choose = |one: &OneStudent| one.choose(&submissions, &absent, &mut resubmissions);
        let chosen = request.one_student.as_ref().map(choose).transpose()?;
        for Resubmission { student, .. } in &resubmissions.current {
            if !submissions.iter().any(|submission| is_owner(submission, &student.id)) {
                absent.retain(|person| person.id != student.id);
                info.questions.retain(|q| q.topic != Topic::OnlyOnRoster || q.about != student.id);
                submissions.push(SubmissionRef::new(student.clone()));
            }
        }
        let index = StudentIndex::new(&submissions, absent);
        let read = |path| SlipDays::read(path, &index, &mut info.questions);
        let mut slip_days = request.slip_days.map(read).transpose()?;
        let mut policies = if let Some(policy) = &request.late {
            let gradebook = request.gradebook.map(|gradebook| &gradebook.export);
            let (times, extensions) = (request.times, request.extensions);
            let sources = timing::TimingSources {
                policy,
                platform: platform.id,
                times,
                gradebook,
                extensions,
            };
            timing::late_policies(
                &sources,
                &submissions,
                &index,
                slip_days.as_mut(),
                &mut info.questions,
            )?
        } else {
            for submission in submissions.iter_mut().filter(|submission| submission.marked_late) {
                submission.notes.push(Note::new("marked-late", "Marked late by the platform."));
            }
            vec![ScorePolicy::default(); index.people.len()]
        };
        let slip_days = slip_days.map(|table| table.finish(&mut info.questions));
        let adjustments =
            request.adjustments.map(Path::to_owned).or_else(|| request.results.adjustments_path());
        info.questions.extend(unread_adjustments(request.results, adjustments.as_deref()));
        if let Some(path) = adjustments {
            let bytes = disk::read(&path)?;
            info.questions.extend(adjustments::apply(
                &path,
                &bytes,
                &blank.criteria,
                &index,
                &mut policies,
            )?);
            info.adjustments_digest = Some(adjustments::digest(&bytes));
        }
        for policy in &mut policies {
            policy.may_pass_maximum = !request.caps_at_maximum;
        }
        info.class_digest = Digest::default().add_json(&index.people).hex();
        info.policy_digest = Digest::default().add_json(&(&info.late_policy, &policies)).hex();

        let folders = folder_names(index.people.iter().map(|person| person.id.as_str()));
        let mut enrollments = (index.people.into_iter().zip(folders).zip(policies))
            .map(|((person, folder), policy)| Enrollment { person, folder, policy });
        let jobs = submissions.into_iter().map(|submission| GradingJob {
            students: enrollments.by_ref().take(submission.owners.len()).collect(),
            submission,
        });
        let Shard { number, count } = request.shard.unwrap_or(Shard::WHOLE);
        let jobs = jobs.enumerate().filter(|(position, _)| position % count + 1 == number);
        let jobs = jobs.map(|(_, job)| job).collect();
        let plan = GradingPlan { jobs, info, resubmissions, slip_days, carried_over: None };
        match chosen {
            Some(id) => plan.for_one_student(&id, request.results),
            None => Ok(plan),
        }
    }

    fn for_one_student(
        mut self,
        id: &str,
        results: &ResultsReader,
    ) -> Result<GradingPlan, AuthorError> {
        let refuse = |message: String| AuthorError::new(message).help("regrade without --student");
        if results.class()?.is_none()
            || Unfinished::of(&results.folder) == Some(Unfinished::Grading)
        {
            return Err(refuse("the last grading of this class did not finish".to_owned()));
        }
        let (jobs, others): (Vec<_>, Vec<_>) =
            self.jobs.into_iter().partition(|job| is_owner(&job.submission, id));
        if jobs.is_empty() {
            return Err(refuse(format!("{id} has no submission among those of this folder")));
        }
        self.carried_over = Some(others.into_iter().flat_map(|job| job.students).collect());
        Ok(GradingPlan { jobs, ..self })
    }
}

/// Files in the results that look like adjustments, other than the one that is `read`.
fn unread_adjustments(results: &ResultsReader, read: Option<&Path>) -> Vec<Question> {
    let is_read = |path: &PathBuf| {
        read.is_some_and(|read| read.canonicalize().ok() == path.canonicalize().ok())
    };
    let why = match read {
        Some(read) => format!("the adjustments are those in {}", read.display()),
        None => {
            "save it as adjustments.csv, .xlsx or .ods, or name it with --adjustments".to_owned()
        }
    };
    let warning = |path: PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        Question::warning(
            "unread-adjustments",
            name,
            format!("{} is not read; {why}", path.display()),
        )
    };
    results.adjustments_files().into_iter().filter(|path| !is_read(path)).map(warning).collect()
}

fn stray_entry(name: String) -> Question {
    Question::new(Topic::StrayEntry, "stray-entry", &name, name.clone())
}

fn open_download(request: &GradingRequest) -> Result<Download, AuthorError> {
    const HELP: &str = "give a folder with one entry for each student, or a platform's download";
    let excluded: Vec<_> = request.excluded.iter().filter_map(|p| p.canonicalize().ok()).collect();
    let download = Download::open(request.submissions, &excluded)
        .map_err(|error| AuthorError::new(error.to_string()).help(HELP))?;
    if download.submissions.is_empty() {
        let error = AuthorError::new("no submissions were found in it");
        return Err(error.in_file(request.submissions.display()).help(HELP));
    }
    Ok(download)
}
