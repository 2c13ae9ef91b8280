//! Joining the results of a class that was graded in shards, or marked in copies.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::adjustments;
use super::export::GradebookExport;
use super::gradebook::Gradebook;
use super::output::ClassOutput;
use crate::model::{AuthorError, CLASS_FORMAT, Class, ClassInfo, Error, Shard, Student};
use crate::results::{GradeSettings, ResultsReader};
use crate::text;

/// Every shard of one class.
pub struct Shards {
    /// That of the whole class.
    pub info: ClassInfo,
    parts: Vec<(ResultsReader, Vec<Student>)>,
    /// Every folder, further copies of the whole class included.
    folders: Vec<PathBuf>,
}

impl Shards {
    pub fn read(folders: &[PathBuf]) -> Result<Shards, AuthorError> {
        let mut parts: Vec<(ResultsReader, Vec<Student>)> = Vec::new();
        let mut first: Option<(&Path, ClassInfo, usize)> = None;
        let mut seen: BTreeMap<usize, &Path> = BTreeMap::new();
        for folder in folders {
            let refuse = |message: String, help| {
                AuthorError::new(message).in_file(folder.display()).help(help)
            };
            let reader = ResultsReader::new(folder);
            let class = if reader.is_unfinished() { None } else { reader.class()? };
            let Some(Class { info, students, .. }) = class else {
                let message = "there are no finished results here".to_owned();
                return Err(refuse(message, "run this shard again, or check the folder's name"));
            };
            let shard = info.shard.unwrap_or(Shard::WHOLE);
            let (first_folder, whole, count) =
                first.get_or_insert_with(|| (folder, info.clone(), shard.count));
            let differences = [
                (info.assignment != whole.assignment, "a different spec"),
                (info.spec_digest != whole.spec_digest, "a different spec"),
                (info.format != whole.format, "a different version of whymark"),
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
            // A second copy of the whole class adds only its marks.
            if let (None, [(_, earlier)], 1) = (info.shard, parts.as_slice(), *count) {
                let work = |student: &Student| student.submission_digest.clone();
                if !students.iter().map(work).eq(earlier.iter().map(work)) {
                    let message =
                        format!("this has other submissions than {}", first_folder.display());
                    return Err(refuse(
                        message,
                        "copy its marks folder into the newer results instead",
                    ));
                }
                continue;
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
        Ok(Shards { info: ClassInfo { shard: None, ..info }, parts, folders: folders.to_vec() })
    }

    /// Whether the folders are markers' copies of a whole class.
    pub fn are_copies(&self) -> bool {
        self.folders.len() > self.parts.len()
    }

    /// How the shards were graded, if they remember.
    pub fn settings(&self) -> Option<GradeSettings> {
        self.parts.iter().find_map(|(shard, _)| shard.settings())
    }

    pub fn merge(
        self,
        out: &Path,
        export: &GradebookExport,
        settings: Option<&GradeSettings>,
    ) -> Result<Class, Error> {
        self.check_times(export)?;
        self.check_adjustments(&ResultsReader::new(out))?;
        // Every shard has the same starter code, so one intact copy will do.
        let starter = self.parts.iter().find_map(|(shard, _)| shard.starter(self.info.format));
        let starter = starter.ok_or_else(|| {
            AuthorError::new("the starter code is missing or damaged in every shard")
                .help("run one of the shards again")
        })?;
        let mut resubmissions = Vec::new();
        for (shard, _) in &self.parts {
            resubmissions.extend(shard.resubmissions()?);
        }
        let folders: Vec<&Path> = self.folders.iter().map(PathBuf::as_path).collect();
        let info = ClassInfo { format: CLASS_FORMAT, ..self.info };
        let output = ClassOutput::open(out, info, &starter, &folders)?;
        output.writer.write_settings(settings)?;
        output.writer.write_resubmissions(resubmissions)?;
        for (shard, students) in &self.parts {
            students.iter().try_for_each(|student| copy_student(shard, student, &output))?;
        }
        output.finish(export)
    }

    /// A single run would use the adjustments in the results folder.
    fn check_adjustments(&self, results: &ResultsReader) -> Result<(), AuthorError> {
        let digest = results.adjustments()?.map(|bytes| adjustments::digest(&bytes));
        if digest.is_some() && digest != self.info.adjustments_digest {
            return Err(AuthorError::new("the shards were not graded with these adjustments")
                .in_file(results.adjustments_path().unwrap_or_default().display())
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
        AuthorError::new(format!(
            "the files of {id} are missing, damaged or do not match class.json"
        ))
        .in_file(shard.folder.display())
        .help("copy the whole folder, or run this shard again")
    };
    let record = shard.record(&student.folder).filter(|record| record.student == *student);
    let record = record.ok_or_else(incomplete)?;
    if record.inputs.is_some() {
        return Ok(output.add(record)?);
    }
    let pages = shard.pages(student).ok_or_else(incomplete)?;
    Ok(output.add_rendered(record, Some(pages))?)
}
