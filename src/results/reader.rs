//! Reading a results folder.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::paths::{self, ReportPaths};
use super::record::{Sources, StudentPages, StudentRecord};
use crate::disk;
use crate::model::{AuthorError, CLASS_FORMAT, Class, GradebookSummary, Student};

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
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        let path = self.folder.join(paths::CLASS);
        if !path.exists() {
            return Ok(None);
        }
        let error = |message, help| AuthorError::new(message).in_file(path.display()).help(help);
        if self.json::<Version>(paths::CLASS).is_some_and(|stored| stored.format > CLASS_FORMAT) {
            return Err(error(
                "a newer whymark wrote this",
                "update whymark, or use another folder",
            ));
        }
        let is_valid = |class: &Class| class.students.iter().all(|s| paths::is_safe(&s.folder));
        match self.json(paths::CLASS).filter(is_valid) {
            None => Err(error("this is damaged, or not whymark's", "remove it and grade again")),
            class => Ok(class),
        }
    }

    pub fn record(&self, student_folder: &str) -> Option<StudentRecord> {
        self.json(&ReportPaths::new(student_folder).record)
    }

    pub fn pages(&self, student: &Student) -> Option<StudentPages> {
        let paths = ReportPaths::new(&student.folder);
        let read = |name: &str| fs::read_to_string(self.folder.join(name)).ok();
        let staff_html =
            if student.has_staff_report { Some(read(&paths.staff_html)?) } else { None };
        Some(StudentPages { json: read(&paths.json)?, html: read(&paths.html)?, staff_html })
    }

    pub fn starter(&self) -> Sources {
        self.json(paths::STARTER).unwrap_or_default()
    }

    /// Where staff can keep their adjustments. whymark never writes to it.
    pub fn adjustments_path(&self) -> PathBuf {
        self.folder.join(paths::ADJUSTMENTS)
    }

    pub fn adjustments(&self) -> Result<Option<Vec<u8>>, AuthorError> {
        let path = self.adjustments_path();
        path.exists().then(|| disk::read(&path)).transpose()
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

    pub fn index_path(&self) -> PathBuf {
        self.folder.join(paths::INDEX)
    }

    fn json<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        serde_json::from_slice(&fs::read(self.folder.join(name)).ok()?).ok()
    }
}
