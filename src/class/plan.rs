//! Everything that is settled before a program runs, so that a slip in a table costs no time.

use std::path::{Path, PathBuf};

use super::gradebook::Gradebook;
use super::late::LatePolicy;
use super::register::Register;
use super::roster::Roster;
use super::terms::Terms;
use super::{adjustments, folders, times};
use crate::digest::Digest;
use crate::model::{AuthorError, CLASS_FORMAT, Note, Person, Report, Setting, Shard};
use crate::spec::Spec;
use crate::submission::{Download, Parcel};

/// What the instructor asked for.
pub struct Request<'a> {
    pub submissions: PathBuf,
    /// Paths that may lie among the submissions without being one.
    pub not_submissions: Vec<PathBuf>,
    pub roster: Option<PathBuf>,
    pub gradebook: Option<&'a Gradebook>,
    pub late: Option<LatePolicy>,
    pub times: Option<PathBuf>,
    pub extensions: Option<PathBuf>,
    pub adjustments: Option<PathBuf>,
    pub shard: Option<Shard>,
}

pub struct Plan {
    pub setting: Setting,
    pub late: Option<LatePolicy>,
    /// This shard's submissions.
    pub works: Vec<Work>,
}

/// One submission, which is graded once however many students share it.
pub struct Work {
    pub parcel: Parcel,
    pub seats: Vec<Seat>,
}

pub struct Seat {
    pub person: Person,
    pub folder: String,
    pub terms: Terms,
}

impl Plan {
    /// `blank` is a report of no work at all, which shows what each criterion is worth.
    pub fn new(request: Request, spec: &Spec, blank: &Report) -> Result<Plan, AuthorError> {
        let Download { platform, mut parcels, not_understood } =
            open(&request.submissions, &request.not_submissions)?;
        let mut setting = Setting {
            format: CLASS_FORMAT,
            assignment: blank.assignment.clone(),
            whymark_version: blank.whymark_version.clone(),
            spec_digest: blank.spec_digest.clone(),
            shard: request.shard,
            platform,
            criteria: spec.criteria.iter().map(|criterion| criterion.name.clone()).collect(),
            late_policy: request.late.as_ref().map(LatePolicy::to_string),
            not_understood,
            ..Setting::default()
        };
        let mut absent = Vec::new();
        if let Some(path) = &request.roster {
            absent = Roster::read(path)?.enrol(&mut parcels, &mut setting);
            setting.no_submission = absent.iter().map(Person::to_string).collect();
        }
        if let Some(gradebook) = request.gradebook {
            absent.extend(gradebook.enrol(&mut parcels, platform));
        }
        let register = Register::of(&parcels, absent);
        let mut terms = vec![Terms::default(); register.people.len()];
        if let Some(policy) = &request.late {
            let (times, extensions) = (request.times.as_deref(), request.extensions.as_deref());
            let sources = times::Sources { policy, times, extensions };
            times::assess(&sources, &parcels, &register, &mut terms, &mut setting)?;
        } else {
            for parcel in parcels.iter_mut().filter(|parcel| parcel.marked_late) {
                parcel.notes.push(Note::new("Marked late by the platform."));
            }
        }
        if let Some(path) = &request.adjustments {
            adjustments::read(path, &blank.criteria, &register, &mut terms)?;
            setting.adjustments_digest = Some(adjustments::digest(path)?);
        }
        setting.class_digest = Digest::default().add_json(&register.people).hex();
        setting.policy_digest = Digest::default().add_json(&(&setting.late_policy, &terms)).hex();

        let mut folders =
            folders::name_each(register.people.iter().map(|p| p.id.as_str())).into_iter();
        let mut terms = terms.into_iter();
        let work = |parcel: Parcel| {
            let owners = parcel.owners.iter().cloned().zip(folders.by_ref().zip(terms.by_ref()));
            let seats = owners.map(|(person, (folder, terms))| Seat { person, folder, terms });
            Work { seats: seats.collect(), parcel }
        };
        let Shard { number, count } = request.shard.unwrap_or(Shard { number: 1, count: 1 });
        let works = parcels.into_iter().map(work).enumerate();
        let works = works.filter(|(place, _)| place % count + 1 == number).map(|(_, work)| work);
        Ok(Plan { works: works.collect(), setting, late: request.late })
    }
}

fn open(submissions: &Path, not_submissions: &[PathBuf]) -> Result<Download, AuthorError> {
    const HELP: &str = "give a folder with one entry for each student, or a platform's download";
    let excluded: Vec<PathBuf> =
        not_submissions.iter().filter_map(|p| p.canonicalize().ok()).collect();
    let download = Download::open(submissions, &excluded)
        .map_err(|refusal| AuthorError::new(refusal.to_string()).help(HELP))?;
    if download.parcels.is_empty() {
        let error = AuthorError::new("no submissions were found in it");
        return Err(error.in_file(submissions.display()).help(HELP));
    }
    Ok(download)
}
