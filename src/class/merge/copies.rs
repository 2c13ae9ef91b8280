//! Joining markers' copies of a class: a union that only adds. The target keeps its own automatic
//! results and flags, and gains the marks and resubmissions that it lacks.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::students::{add_student, lack_times, store_resubmissions};
use crate::class::adjustments;
use crate::class::export::GradebookExport;
use crate::class::output::ClassOutput;
use crate::model::{AuthorError, CLASS_FORMAT, Class, ClassInfo, Error, Question, Student};
use crate::results::{GradeSettings, ResultsReader, ResultsWriter, Unfinished};
use crate::text;

pub struct Copies {
    target: ResultsReader,
    /// The folder whose automatic results and flags count: the target, unless that is new.
    pub base: ResultsReader,
    /// That of `base`.
    pub class: Class,
    /// In the order of their paths, so that the order on the command line changes nothing.
    copies: Vec<MarkersCopy>,
}

struct MarkersCopy {
    reader: ResultsReader,
    /// An error if it is damaged or unfinished. Its marks count all the same.
    class: Result<Class, AuthorError>,
}

impl Copies {
    /// Checks the folders, and changes none. `folders` may include the target.
    pub fn read(folders: &[PathBuf], out: &Path) -> Result<Copies, AuthorError> {
        let place = |folder: &Path| folder.canonicalize().unwrap_or(folder.to_owned());
        let folders = folders.iter().sorted_by_key(|f| place(f)).unique_by(|f| place(f));
        let others = folders.filter(|folder| place(folder) != place(out) || !out.exists());
        let copies: Vec<_> = others.map(|folder| MarkersCopy::read(folder)).collect();
        let target = ResultsReader::new(out);
        let (base, class) = match target_class(&target)? {
            Some(class) => (out, class),
            None => choose_base(&copies, &target).map(|(base, class)| (base, class.clone()))?,
        };
        copies.iter().try_for_each(|copy| copy.check_same_class(base, &class))?;
        Ok(Copies { base: ResultsReader::new(base), target, class, copies })
    }

    /// `given` are the flags of this command, which the folder remembers from now on.
    pub fn merge(self, export: &GradebookExport, given: GradeSettings) -> Result<Class, Error> {
        let Copies { target, base, copies, .. } = &self;
        let starter = base.starter(self.class.info.format);
        let starter = starter.ok_or_else(|| damaged(base, "the starter code is"))?;
        let (writer, class) = if base.folder == target.folder {
            ResultsWriter::begin_merge(&target.folder)?
        } else {
            let info = &self.class.info;
            let writer = ResultsWriter::open(&target.folder, info, &starter, Unfinished::Merging)?;
            writer.start_from(base)?;
            (writer, self.class.clone())
        };
        writer.write_starter(&starter)?;
        writer.add_settings(given)?;
        let mut warnings = self.warnings(export)?;
        let mut resubmissions = base.resubmissions()?;
        for MarkersCopy { reader, .. } in copies {
            writer.add_marks(reader)?;
            match reader.resubmissions() {
                Ok(theirs) => resubmissions.add_missing(theirs),
                Err(_) => warnings.push(format!(
                    "the resubmissions in {} are damaged and were not added; copy it again",
                    reader.folder.display()
                )),
            }
        }
        let students: Vec<&Student> = class.students.iter().collect();
        let mut info = ClassInfo { format: CLASS_FORMAT, ..class.info.clone() };
        info.questions.retain(|question| !ClassOutput::asks_again(question));
        info.questions.extend(store_resubmissions(&mut resubmissions, &students, &writer)?);
        let output = ClassOutput::new(writer, info, &starter)?;
        for Student { person, folder, .. } in students {
            let record = base.record(folder).filter(|record| record.student.person.id == person.id);
            let add = |record| add_student(record, base, &resubmissions, &output);
            if !record.map_or(Ok(false), add)? {
                return Err(damaged(base, &format!("the files of {person} are")).into());
            }
        }
        let mut class = output.finish(export)?;
        // Not stored, since they are about the folders of this command.
        class
            .info
            .questions
            .extend(warnings.iter().map(|text| Question::warning("merge", "", text)));
        Ok(class)
    }

    /// What staff entered that a merge cannot apply.
    fn warnings(&self, export: &GradebookExport) -> Result<Vec<String>, AuthorError> {
        let Class { info, students, .. } = &self.class;
        let out = self.target.folder.display();
        let regrade = format!("`whymark regrade {}`", text::quoted(&out.to_string()));
        let digest_in = |folder: &ResultsReader| {
            Ok::<_, AuthorError>(folder.adjustments()?.map(|bytes| adjustments::digest(&bytes)))
        };
        let (own, mut warnings) = (digest_in(&self.target)?, Vec::new());
        if own.is_some() && own != info.adjustments_digest {
            let file = self.target.adjustments_path().unwrap_or_default();
            warnings.push(format!("{} does not count until {regrade}", file.display()));
        }
        if lack_times(&students.iter().collect_vec(), info, export) {
            warnings.push(format!("the worksheet's times do not count until {regrade}"));
        }
        for MarkersCopy { reader, class } in &self.copies {
            let theirs = digest_in(reader)?;
            if theirs.is_some() && theirs != own && theirs != info.adjustments_digest {
                let file = reader.adjustments_path().unwrap_or_default();
                warnings.push(format!(
                    "{} is not merged; add any rows that {out}'s adjustments lack, and run {regrade}",
                    file.display()
                ));
            }
            let copy = reader.folder.display();
            warnings.extend(match class {
                Ok(class) => difference(class, &self.class).map(|what| {
                    format!("{copy} was graded with {what}; its marks were added, and nothing in {out} was replaced")
                }),
                Err(_) => Some(format!(
                    "{copy} is damaged or unfinished; its marks were added, but check that all arrived"
                )),
            });
        }
        Ok(warnings)
    }
}

impl MarkersCopy {
    fn read(folder: &Path) -> MarkersCopy {
        let reader = ResultsReader::new(folder);
        let class = match Unfinished::of(folder) {
            Some(Unfinished::Grading | Unfinished::Merging) => Err(no_results(&reader)),
            _ => reader.required_class(),
        };
        MarkersCopy { reader, class }
    }

    /// Marks go by the student's id alone, so another class's must never get in.
    fn check_same_class(&self, base: &Path, wanted: &Class) -> Result<(), AuthorError> {
        let refuse = |message: String| {
            let error = AuthorError::new(message).in_file(self.reader.folder.display());
            Err(error.help(format!("name only copies of {}", base.display())))
        };
        let stored = self.reader.class().ok().flatten();
        let assignment = stored.as_ref().map(|class| class.info.assignment.clone());
        let Some(assignment) = assignment.or_else(|| self.reader.assignment_of_records()) else {
            return Err(self.class.clone().err().unwrap_or_else(|| no_results(&self.reader)));
        };
        if assignment != wanted.info.assignment {
            let wanted = &wanted.info.assignment;
            return refuse(format!("this holds the results of {assignment}, not of {wanted}"));
        }
        if stored.is_some_and(|class| ids(&class).is_disjoint(&ids(wanted))) {
            return refuse(format!("this has none of the students of {}", base.display()));
        }
        Ok(())
    }
}

/// `None` for a new folder, and for one that an interrupted merge began.
fn target_class(target: &ResultsReader) -> Result<Option<Class>, AuthorError> {
    let was_merging = Unfinished::of(&target.folder) == Some(Unfinished::Merging);
    match target.class() {
        Ok(Some(class)) if class.info.shard.is_some() => {
            let error = AuthorError::new(format!("this holds {}", class.info.title()));
            Err(error.in_file(target.folder.display()).help("give --out another folder"))
        }
        Ok(Some(class)) => Ok(Some(class)),
        Ok(None) if was_merging => Ok(None),
        // A copy's older results and flags must not take the place of the folder's own.
        _ if target.settings().is_some() && !target.is_newer() => {
            Err(damaged(target, "class.json is"))
        }
        other => other,
    }
}

/// The copy that a new folder starts from. Nothing tells which of two gradings is the newer.
fn choose_base<'c>(
    copies: &'c [MarkersCopy],
    target: &ResultsReader,
) -> Result<(&'c Path, &'c Class), AuthorError> {
    let whole = || copies.iter().filter_map(|copy| Some((&copy.reader, copy.class.as_ref().ok()?)));
    // A copy that lies elsewhere no longer finds the spec and the download.
    let usefulness = |(reader, _): &(&ResultsReader, _)| {
        let GradeSettings { flags, paths } = reader.settings().unwrap_or_default();
        (paths.values().filter(|path| path.exists()).count(), flags.len())
    };
    let Some((base, class)) = whole().max_by_key(usefulness) else {
        let first = copies.iter().find_map(|copy| copy.class.clone().err());
        return Err(first.unwrap_or_else(|| no_results(target)));
    };
    match whole().find_map(|(other, theirs)| Some((other, difference(theirs, class)?))) {
        None => Ok((&base.folder, class)),
        Some((other, what)) => {
            let message = format!("this was graded with {what} than {}", base.folder.display());
            let help = "give --out the folder that is up to date, and the others' marks join it";
            Err(AuthorError::new(message).in_file(other.folder.display()).help(help))
        }
    }
}

fn difference(one: &Class, other: &Class) -> Option<&'static str> {
    let work =
        |class: &Class| class.students.iter().map(|s| s.submission_digest.clone()).collect_vec();
    let differences = [
        (ids(one) != ids(other), "other students"),
        (one.info.spec_digest != other.info.spec_digest, "another spec"),
        (work(one) != work(other), "other submissions"),
        (one.info.policy_digest != other.info.policy_digest, "other times or adjustments"),
    ];
    differences.into_iter().find_map(|(differs, what)| differs.then_some(what))
}

fn ids(class: &Class) -> BTreeSet<&str> {
    class.students.iter().map(|student| student.person.id.as_str()).collect()
}

fn no_results(folder: &ResultsReader) -> AuthorError {
    let error = AuthorError::new("there are no finished results here");
    error.in_file(folder.folder.display()).help("regrade it, or check the folder's name")
}

fn damaged(folder: &ResultsReader, subject: &str) -> AuthorError {
    let error = AuthorError::new(format!("{subject} missing or damaged"));
    error.in_file(folder.folder.display()).help("regrade this folder, and merge again")
}
