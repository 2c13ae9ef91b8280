//! Joining the results of a class that was graded in shards, into what one run would have written.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::students::{add_student, lack_times, store_resubmissions};
use crate::class::adjustments;
use crate::class::export::GradebookExport;
use crate::class::output::ClassOutput;
use crate::model::{AuthorError, CLASS_FORMAT, Class, ClassInfo, Error, Shard, Student};
use crate::results::{GradeSettings, ResultsReader, ResultsWriter, Unfinished};
use crate::text;

/// Every shard of one class.
pub struct Shards {
    /// That of the whole class.
    pub info: ClassInfo,
    /// In the order of their numbers.
    parts: Vec<(ResultsReader, Vec<Student>)>,
}

impl Shards {
    /// Whether `grade --shard` wrote this folder, even if it did not finish.
    pub fn is_shard(folder: &Path) -> bool {
        let reader = ResultsReader::new(folder);
        match reader.class() {
            Ok(Some(class)) => class.info.shard.is_some(),
            _ => reader.settings().is_some_and(|settings| settings.has("shard")),
        }
    }

    pub fn read(folders: &[PathBuf]) -> Result<Shards, AuthorError> {
        let mut parts: BTreeMap<usize, (ResultsReader, Vec<Student>)> = BTreeMap::new();
        let mut first: Option<(&Path, ClassInfo, usize)> = None;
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
            let Some(shard) = info.shard else {
                let message = "this is a whole class, and other folders are shards".to_owned();
                return Err(refuse(message, "merge the shards first, and then markers' copies"));
            };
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
            if let Some((other, _)) = parts.insert(shard.number, (reader, students)) {
                let message =
                    format!("this is shard {shard}, and so is {}", other.folder.display());
                return Err(refuse(message, "give each shard once"));
            }
        }
        let (_, info, count) = first.unwrap_or((Path::new(""), ClassInfo::default(), 1));
        let missing = (1..=count).filter(|number| !parts.contains_key(number)).take(20);
        let missing: Vec<Shard> = missing.map(|number| Shard { number, count }).collect();
        if !missing.is_empty() {
            let message =
                format!("missing from the folders given: shard {}", text::list(missing, "and"));
            return Err(AuthorError::new(message)
                .help("run it with `grade --shard`, and name its folder too"));
        }
        Ok(Shards { info: ClassInfo { shard: None, ..info }, parts: parts.into_values().collect() })
    }

    /// `given` are the flags of this command, which the folder remembers beside the shards'.
    pub fn merge(
        self,
        out: &Path,
        export: &GradebookExport,
        given: GradeSettings,
    ) -> Result<Class, Error> {
        let shards = || self.parts.iter().map(|(shard, _)| shard);
        let students: Vec<&Student> = self.parts.iter().flat_map(|(_, part)| part).collect();
        if lack_times(&students, &self.info, export) {
            let message = "the shards were graded with --due but without this worksheet's times, \
                           so late work has lost nothing";
            let help = "run every shard again with the same --gradebook, and then merge";
            return Err(AuthorError::new(message).help(help).into());
        }
        let target = ResultsReader::new(out);
        self.check_adjustments(&target)?;
        // Every shard has the same starter code, so one intact copy will do.
        let starter = shards().find_map(|shard| shard.starter(self.info.format));
        let starter = starter.ok_or_else(|| {
            AuthorError::new("the starter code is missing or damaged in every shard")
                .help("run one of the shards again")
        })?;
        let mut resubmissions = target.resubmissions()?;
        for shard in shards() {
            resubmissions.add_missing(shard.resubmissions()?);
        }
        let settings = shards().find_map(ResultsReader::settings).map(|mut settings| {
            settings.remove("shard");
            settings.overridden_by(given)
        });

        let mut info = ClassInfo { format: CLASS_FORMAT, ..self.info.clone() };
        let writer = ResultsWriter::open(out, &info, &starter, Unfinished::Grading)?;
        shards().try_for_each(|shard| writer.add_marks(shard))?;
        // Each shard works out the slip days of the whole class.
        writer.write_slip_days(shards().find_map(ResultsReader::slip_days).as_deref())?;
        writer.write_settings(settings.as_ref())?;
        info.questions.extend(store_resubmissions(&mut resubmissions, &students, &writer)?);
        let output = ClassOutput::new(writer, info, &starter)?;
        for (shard, students) in &self.parts {
            for student in students {
                let record = shard.record(&student.folder).filter(|r| r.student == *student);
                let add = |record| add_student(record, shard, &resubmissions, &output);
                if !record.map_or(Ok(false), add)? {
                    return Err(incomplete(shard, student).into());
                }
            }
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
}

fn incomplete(shard: &ResultsReader, student: &Student) -> AuthorError {
    let id = &student.person.id;
    AuthorError::new(format!("the files of {id} are missing, damaged or do not match class.json"))
        .in_file(shard.folder.display())
        .help("copy the whole folder, or run this shard again")
}
