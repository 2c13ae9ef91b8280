//! Joining the results of a class that was graded in shards.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::adjustments;
use super::gradebook::Gradebook;
use super::output::{ClassOutput, GradebookExport};
use crate::model::{AuthorError, Class, ClassInfo, Error, Shard, Student};
use crate::results::ResultsReader;
use crate::text;

/// Every shard of one class.
pub struct Shards {
    /// That of the whole class.
    pub info: ClassInfo,
    parts: Vec<(ResultsReader, Vec<Student>)>,
}

impl Shards {
    pub fn read(folders: &[PathBuf]) -> Result<Shards, AuthorError> {
        let mut parts = Vec::new();
        let mut first: Option<(&Path, ClassInfo, usize)> = None;
        let mut seen: BTreeMap<usize, &Path> = BTreeMap::new();
        for folder in folders {
            let refuse = |message: String, help| {
                AuthorError::new(message).in_file(folder.display()).help(help)
            };
            let reader = ResultsReader::new(folder);
            let Some(Class { info, students, .. }) = reader.class()? else {
                let message = "there are no finished results here".to_owned();
                return Err(refuse(message, "run this shard again, or check the folder's name"));
            };
            let shard = info.shard.unwrap_or(Shard::WHOLE);
            let (first_folder, whole, count) =
                first.get_or_insert_with(|| (folder, info.clone(), shard.count));
            let differences = [
                (info.spec_digest != whole.spec_digest, "a different spec"),
                (info.whymark_version != whole.whymark_version, "a different version of whymark"),
                (shard.count != *count, "a different number of shards"),
                (info.class_digest != whole.class_digest, "different students"),
                (info.policy_digest != whole.policy_digest, "different times or adjustments"),
            ];
            if let Some((_, what)) = differences.iter().find(|(differs, _)| *differs) {
                let message =
                    format!("this was graded with {what} from {}", first_folder.display());
                return Err(refuse(message, "run every shard with the same command and files"));
            }
            if let Some(other) = seen.insert(shard.number, folder) {
                let message = format!("this is shard {shard}, and so is {}", other.display());
                return Err(refuse(message, "give each shard once"));
            }
            parts.push((reader, students));
        }
        let (_, info, count) = first.unwrap_or((Path::new(""), ClassInfo::default(), 1));
        let missing = (1..=count).filter(|number| !seen.contains_key(number)).take(20);
        let missing: Vec<Shard> = missing.map(|number| Shard { number, count }).collect();
        if !missing.is_empty() {
            let message =
                format!("missing from the folders given: shard {}", text::list(missing, "and"));
            return Err(AuthorError::new(message)
                .help("run it with `grade --shard`, and name its folder too"));
        }
        Ok(Shards { info: ClassInfo { shard: None, ..info }, parts })
    }

    pub fn merge(self, out: &Path, export: &GradebookExport) -> Result<Class, Error> {
        self.check_times(export)?;
        self.check_adjustments(&ResultsReader::new(out))?;
        let starter = self.parts.first().map(|(shard, _)| shard.starter()).unwrap_or_default();
        let output = ClassOutput::open(out, self.info, &starter)?;
        for (shard, students) in &self.parts {
            students.iter().try_for_each(|student| copy_student(shard, student, &output))?;
        }
        Ok(output.finish(export)?)
    }

    /// A single run would use the adjustments in the results folder.
    fn check_adjustments(&self, results: &ResultsReader) -> Result<(), AuthorError> {
        let digest = results.adjustments()?.map(|bytes| adjustments::digest(&bytes));
        if digest.is_some() && digest != self.info.adjustments_digest {
            return Err(AuthorError::new("the shards were not graded with these adjustments")
                .in_file(results.adjustments_path().display())
                .help("run every shard again with this file as --adjustments, or move it away"));
        }
        Ok(())
    }

    /// A single run would take its times from the worksheet, but the shards have set the policies.
    fn check_times(&self, export: &GradebookExport) -> Result<(), AuthorError> {
        let students: Vec<&Student> = self.parts.iter().flat_map(|(_, part)| part).collect();
        let lacks_times = self.info.late_policy.is_some()
            && students.iter().all(|student| student.days_late.is_none());
        let has_them = |book: &Gradebook| book.has_time_of(&students, &self.info.platform);
        if lacks_times && export.gradebook.as_ref().is_some_and(has_them) {
            let message = "the shards were graded with --due but without this worksheet's times, \
                           so late work has lost nothing";
            return Err(AuthorError::new(message)
                .help("run every shard again with the same --gradebook, and then merge"));
        }
        Ok(())
    }
}

fn copy_student(
    shard: &ResultsReader,
    student: &Student,
    output: &ClassOutput,
) -> Result<(), Error> {
    let incomplete = || {
        let id = &student.person.id;
        AuthorError::new(format!("the files of {id} are missing or do not match class.json"))
            .in_file(shard.folder.display())
            .help("copy the whole folder, or run this shard again")
    };
    let record = shard.record(&student.folder).filter(|record| record.student == *student);
    let record = record.ok_or_else(incomplete)?;
    let stored_pages = match record.inputs {
        // A grade that the shard kept from an earlier run is copied with its note.
        Some(_) if !student.faulted || student.score.is_none() => None,
        _ => Some(shard.pages(student).ok_or_else(incomplete)?),
    };
    Ok(output.add(record, stored_pages)?)
}
