//! Reading a results folder. Whatever a grade is computed from is checked as it is read.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use itertools::Itertools;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::paths::{self, ReportPaths};
use super::record::{Sources, StoredStarter, StudentPages, StudentRecord};
use super::resubmissions::Resubmissions;
use super::settings::GradeSettings;
use super::{checksum, format_1};
use crate::disk;
use crate::model::{AuthorError, CLASS_FORMAT, Class, GradebookSummary, Report, Student};

/// Tells one `class.json` from the next without reading it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ClassVersion(Option<(SystemTime, u64)>);

/// The folder need not exist.
pub struct ResultsReader {
    pub folder: PathBuf,
}

impl ResultsReader {
    pub fn new(folder: &Path) -> ResultsReader {
        ResultsReader { folder: folder.to_owned() }
    }

    /// The class of the last run that finished here.
    pub fn class(&self) -> Result<Option<Class>, AuthorError> {
        let path = self.folder.join(paths::CLASS);
        if !path.exists() {
            return Ok(None);
        }
        let error = |message, help| AuthorError::new(message).in_file(path.display()).help(help);
        if self.is_newer() {
            return Err(error(
                "a newer whymark wrote this",
                "update whymark, or use another folder",
            ));
        }
        let is_safe = |class: &Class| class.students.iter().all(|s| paths::is_safe(&s.folder));
        match self.json(paths::CLASS, |class: &Class| class.info.format == 1).filter(is_safe) {
            None => Err(error("this is damaged, or not whymark's", "remove it and grade again")),
            class => Ok(class),
        }
    }

    /// The same, for a command that needs results.
    pub fn required_class(&self) -> Result<Class, AuthorError> {
        self.class()?.ok_or_else(|| {
            let error = AuthorError::new("there are no finished results here");
            error.in_file(self.folder.display()).help("name the folder that `whymark grade` wrote")
        })
    }

    pub fn class_version(&self) -> ClassVersion {
        let file = fs::metadata(self.folder.join(paths::CLASS));
        ClassVersion(file.and_then(|file| Ok((file.modified()?, file.len()))).ok())
    }

    /// With paths relative to the current folder. `None` when they are missing or damaged.
    pub fn settings(&self) -> Option<GradeSettings> {
        Some(self.stored_settings()?.rebased(&self.folder, Path::new(".")))
    }

    pub(super) fn stored_settings(&self) -> Option<GradeSettings> {
        self.json(paths::SETTINGS, |_| false)
    }

    pub fn resubmissions(&self) -> Result<Resubmissions, AuthorError> {
        let path = self.folder.join(paths::RESUBMISSIONS);
        match self.json(paths::RESUBMISSIONS, |_| false) {
            Some(resubmissions) => Ok(resubmissions),
            None if !path.exists() => Ok(Resubmissions::default()),
            None => Err(AuthorError::new("this is damaged")
                .in_file(path.display())
                .help("remove it, and give each resubmission to `regrade` again")),
        }
    }

    /// Whether a newer whymark wrote `class.json`.
    pub fn is_newer(&self) -> bool {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        let version = self.text(paths::CLASS).and_then(|text| serde_json::from_str(&text).ok());
        version.is_some_and(|Version { format }| format > CLASS_FORMAT)
    }

    /// Whether the last run that started here was interrupted, or is still going.
    pub fn is_unfinished(&self) -> bool {
        self.folder.join(paths::UNFINISHED).exists()
    }

    /// The assignment that the records are of, for a folder with no usable `class.json`.
    pub fn assignment_of_records(&self) -> Option<String> {
        let entries = fs::read_dir(self.folder.join(paths::RECORDS)).ok()?.flatten();
        let mut records = entries.filter_map(|e| self.record(e.path().file_stem()?.to_str()?));
        records.find_map(|record| Some(record.inputs?.automatic.staff_report.assignment))
    }

    /// `None` when it is missing or damaged.
    pub fn record(&self, student_folder: &str) -> Option<StudentRecord> {
        let path = ReportPaths::new(student_folder).record;
        self.json(&path, |record: &StudentRecord| record.inputs.is_none())
    }

    /// The student's record. One of format 1 gets the inputs of its score, where they can be told.
    pub fn scorable_record(&self, student: &Student) -> Option<StudentRecord> {
        let mut record = self.record(&student.folder)?;
        if record.inputs.is_none() {
            let report =
                self.pages(student).and_then(|pages| serde_json::from_str(&pages.json).ok());
            record.inputs = report.and_then(|report| format_1::infer_inputs(student, report));
        }
        Some(record)
    }

    /// For a record of format 1, from which they cannot be rendered again. They have no checksums,
    /// so this checks that they are whole and have the student's score.
    pub fn pages(&self, student: &Student) -> Option<StudentPages> {
        let paths = ReportPaths::new(&student.folder);
        let page = |name| self.text(name).filter(|html| html.trim_end().ends_with("</html>"));
        let staff_html =
            if student.has_staff_report { Some(page(&paths.staff_html)?) } else { None };
        let json = self.text(&paths.json)?;
        serde_json::from_str(&json).ok().filter(|report: &Report| report.score == student.score)?;
        Some(StudentPages { json, html: page(&paths.html)?, staff_html })
    }

    pub fn staff_page(&self, student: &Student) -> Option<String> {
        self.text(&ReportPaths::new(&student.folder).staff_html)
    }

    /// The starter code of a class of the given format. `None` when it is missing or damaged.
    pub fn starter(&self, format: u32) -> Option<Sources> {
        let stored: Option<StoredStarter> = self.json(paths::STARTER, |_| false);
        let of_format_1 = || self.json(paths::STARTER, |_| true).filter(|_| format == 1);
        stored.map(|stored| stored.sources).or_else(of_format_1)
    }

    /// The adjustments that staff keep in this folder. whymark never changes that file.
    pub fn adjustments_path(&self) -> Option<PathBuf> {
        let files = self.adjustments_files();
        paths::ADJUSTMENTS_EXTENSIONS.iter().find_map(|extension| {
            let name = format!("{}.{extension}", paths::ADJUSTMENTS);
            files
                .iter()
                .find(|file| file.file_name().is_some_and(|own| own.eq_ignore_ascii_case(&name)))
                .cloned()
        })
    }

    pub fn adjustments(&self) -> Result<Option<Vec<u8>>, AuthorError> {
        self.adjustments_path().map(|path| disk::read(&path)).transpose()
    }

    /// The files here that staff may have meant as adjustments, by their names.
    pub fn adjustments_files(&self) -> Vec<PathBuf> {
        let could_be_meant = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            // Editors keep a backup under the file's name and a `~`.
            name.starts_with(paths::ADJUSTMENTS.trim_end_matches('s')) && !name.ends_with('~')
        };
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        entries.map(|entry| entry.path()).filter(could_be_meant).sorted().collect()
    }

    pub fn slip_days_path(&self) -> PathBuf {
        self.folder.join(paths::SLIP_DAYS)
    }

    /// The table of the slip days that are left, if the last run wrote one.
    pub fn slip_days(&self) -> Option<Vec<u8>> {
        self.settings().filter(|settings| settings.has("slip-days"))?;
        fs::read(self.slip_days_path()).ok()
    }

    /// The name of a gradebook that an earlier run filled in.
    pub fn existing_gradebook(&self) -> Option<String> {
        let entries = fs::read_dir(&self.folder).ok()?.flatten();
        let mut names = entries.map(|entry| entry.file_name().to_string_lossy().into_owned());
        names.find(|name| name.starts_with(paths::GRADEBOOK_PREFIX))
    }

    pub fn gradebook_path(&self, gradebook: &GradebookSummary) -> PathBuf {
        self.folder.join(&gradebook.file)
    }

    /// The export that the gradebook was filled in from. Format 1 kept only the filled-in copy.
    pub fn gradebook_export(&self, gradebook: &GradebookSummary) -> Option<Vec<u8>> {
        let filled = || fs::read(self.file(&gradebook.file)?).ok();
        fs::read(self.folder.join(paths::GRADEBOOK_EXPORT)).ok().or_else(filled)
    }

    pub fn feedback_path(&self) -> PathBuf {
        self.folder.join(paths::FEEDBACK)
    }

    /// The file of this relative name. `None` unless it is in the folder, with all links followed.
    pub fn file(&self, name: &str) -> Option<PathBuf> {
        let (top, path) =
            (self.folder.canonicalize().ok()?, self.folder.join(name).canonicalize().ok()?);
        (path.starts_with(top) && path.is_file()).then_some(path)
    }

    /// The relative name of the report that the student gets.
    pub fn report_name(student: &Student) -> String {
        ReportPaths::new(&student.folder).html
    }

    pub fn index_path(&self) -> PathBuf {
        self.folder.join(paths::INDEX)
    }

    fn text(&self, name: &str) -> Option<String> {
        fs::read_to_string(self.folder.join(name)).ok()
    }

    /// A value without a valid checksum is accepted only if it is of format 1, which had none.
    fn json<T: DeserializeOwned>(&self, name: &str, is_format_1: fn(&T) -> bool) -> Option<T> {
        let text = self.text(name)?;
        match checksum::verify(&text) {
            Some(verified) => serde_json::from_str(&verified).ok(),
            None if checksum::is_present(&text) => None,
            None => serde_json::from_str(&text).ok().filter(is_format_1),
        }
    }
}
