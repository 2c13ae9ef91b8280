//! Joining the results of a class that was graded in shards.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::adjustments;
use super::gradebook::Gradebook;
use super::record::Record;
use super::results::{Export, Formats, Papers, Results, Stored};
use super::similarity::{Prints, Starter};
use super::tally::Tally;
use crate::model::{AuthorError, Class, Error, Setting, Shard, Student};
use crate::text;

/// Every shard of one class.
pub struct Shards {
    /// That of the whole class.
    pub setting: Setting,
    parts: Vec<(Stored, Vec<Student>)>,
}

impl Shards {
    pub fn read(folders: &[PathBuf]) -> Result<Shards, AuthorError> {
        let mut parts = Vec::new();
        let mut first: Option<(&Path, Setting, usize)> = None;
        let mut seen: BTreeMap<usize, &Path> = BTreeMap::new();
        for folder in folders {
            let refuse = |message: String, help| {
                AuthorError::new(message).in_file(folder.display()).help(help)
            };
            let stored = Stored(folder.clone());
            let Some(Class { setting, students, .. }) = stored.class()? else {
                let message = "there are no finished results here".to_owned();
                return Err(refuse(message, "run this shard again, or check the folder's name"));
            };
            let shard = setting.shard.unwrap_or(Shard { number: 1, count: 1 });
            let (model, whole, count) =
                first.get_or_insert_with(|| (folder, setting.clone(), shard.count));
            let differences = [
                (setting.spec_digest != whole.spec_digest, "a different spec"),
                (
                    setting.whymark_version != whole.whymark_version,
                    "a different version of whymark",
                ),
                (shard.count != *count, "a different number of shards"),
                (setting.class_digest != whole.class_digest, "different students"),
                (setting.policy_digest != whole.policy_digest, "different times or adjustments"),
            ];
            if let Some((_, what)) = differences.iter().find(|(differs, _)| *differs) {
                let message = format!("this was graded with {what} from {}", model.display());
                return Err(refuse(message, "run every shard with the same command and files"));
            }
            if let Some(other) = seen.insert(shard.number, folder) {
                let message = format!("this is shard {shard}, and so is {}", other.display());
                return Err(refuse(message, "give each shard once"));
            }
            parts.push((stored, students));
        }
        let (_, setting, count) = first.unwrap_or((Path::new(""), Setting::default(), 1));
        let missing = (1..=count).filter(|number| !seen.contains_key(number)).take(20);
        let missing: Vec<Shard> = missing.map(|number| Shard { number, count }).collect();
        if !missing.is_empty() {
            let message =
                format!("missing from the folders given: shard {}", text::list(missing, "and"));
            return Err(AuthorError::new(message)
                .help("run it with `grade --shard`, and name its folder too"));
        }
        Ok(Shards { setting: Setting { shard: None, ..setting }, parts })
    }

    pub fn merge(self, out: &Path, formats: Formats, export: &Export) -> Result<Class, Error> {
        self.check_times(export)?;
        self.check_adjustments(&out.join(adjustments::USUAL_FILE))?;
        let results = Results::open(out, &self.setting, formats)?;
        let starter_sources =
            self.parts.first().map(|(shard, _)| shard.starter()).unwrap_or_default();
        let starter = Starter::new(&starter_sources);
        let mut tally = Tally::default();
        for (shard, students) in &self.parts {
            for student in students {
                let record = copy(shard, student, &results)?;
                let prints = Prints::new(&record.sources, &starter);
                tally.add(record, prints);
            }
        }
        Ok(results.finish(tally, self.setting, &starter_sources, export)?)
    }

    /// A single run would use the file that lies in the results folder.
    fn check_adjustments(&self, usual: &Path) -> Result<(), AuthorError> {
        if usual.exists() && self.setting.adjustments_digest != Some(adjustments::digest(usual)?) {
            return Err(AuthorError::new("the shards were not graded with these adjustments")
                .in_file(usual.display())
                .help("run every shard again with this file as --adjustments, or move it away"));
        }
        Ok(())
    }

    /// A single run would take its times from the worksheet, but the shards' reports are written.
    fn check_times(&self, export: &Export) -> Result<(), AuthorError> {
        let students: Vec<&Student> = self.parts.iter().flat_map(|(_, part)| part).collect();
        let lacks_times = self.setting.late_policy.is_some()
            && students.iter().all(|student| student.days_late.is_none());
        let has_them = |book: &Gradebook| book.has_time_of(&students, self.setting.platform);
        if lacks_times && export.gradebook.as_ref().is_some_and(has_them) {
            let message = "the shards were graded with --due but without this worksheet's times, \
                           so late work has lost nothing";
            return Err(AuthorError::new(message)
                .help("run every shard again with the same --gradebook, and then merge"));
        }
        Ok(())
    }
}

fn copy(shard: &Stored, student: &Student, results: &Results) -> Result<Record, Error> {
    let incomplete = || {
        AuthorError::new(format!(
            "the files of {} are missing or do not match class.json",
            student.person.id
        ))
        .in_file(shard.0.display())
        .help("copy the whole folder, or run this shard again")
    };
    let record = shard.record(&student.folder).filter(|record| record.student == *student);
    let record = record.ok_or_else(incomplete)?;
    if let Some(kept) = results.keep_earlier_grade(student)? {
        return Ok(kept);
    }
    let papers = Papers::of(&student.folder);
    let staff = student.has_staff_report.then_some(&papers.staff_html);
    for name in [&papers.json, &papers.html, &papers.record].into_iter().chain(staff) {
        results.write(name, fs::read(shard.0.join(name)).map_err(|_| incomplete())?)?;
    }
    if staff.is_none() {
        results.remove(&papers.staff_html);
    }
    Ok(record)
}
