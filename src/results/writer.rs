//! Writing a results folder. Each file is replaced atomically, and `class.json` last of all.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::Path;

use serde::Serialize;
use walkdir::WalkDir;

use super::paths::{self, ReportPaths};
use super::reader::ResultsReader;
use super::record::{Sources, StoredStarter, StudentPages, StudentRecord};
use super::{checksum, format_1};
use crate::disk;
use crate::model::{AuthorError, Class, ClassInfo, Error, Fault};

const UNFINISHED_TEXT: &str = "whymark has not finished writing this folder. Its files are incomplete, \
    or partly from an earlier run.\nUpload and hand out nothing. Run the same command again.\n";

/// A results folder that this process has locked.
pub struct ResultsWriter {
    pub reader: ResultsReader,
    /// The class of the last run that finished here.
    pub previous: Option<Class>,
    /// `class.json` was damaged, and this run replaces it.
    pub found_damage: bool,
    /// The system releases it when the process ends, even by a kill.
    _lock: File,
}

impl ResultsWriter {
    pub fn open(
        folder: &Path,
        info: &ClassInfo,
        starter: &Sources,
    ) -> Result<ResultsWriter, Error> {
        let error = |message: &str, help| {
            Error::from(AuthorError::new(message).in_file(folder.display()).help(help))
        };
        if folder.is_file() {
            return Err(error("this is a file", "give --out a folder"));
        }
        let lock = fs::create_dir_all(folder.join(paths::STAFF))
            .and_then(|()| File::create(folder.join(paths::LOCK)))
            .map_err(|e| Fault::could_not(format_args!("write {}", folder.display()), e))?;
        // Other errors are ignored, because some network file systems have no locks.
        if matches!(lock.try_lock(), Err(TryLockError::WouldBlock)) {
            let help = "wait for it, or give each run its own --out";
            return Err(error("another whymark is writing here", help));
        }
        let reader = ResultsReader::new(folder);
        let class = reader.class();
        let (stored, wanted) = match &class {
            Ok(Some(class)) => (Some(class.info.title()), info.title()),
            _ => (reader.assignment_of_records(), info.assignment.clone()),
        };
        if let Some(stored) = stored.as_ref().filter(|stored| **stored != wanted) {
            let message = format!("this holds the results of {stored}, not of {wanted}");
            return Err(error(&message, "give --out another folder"));
        }
        // The records show that the folder is this assignment's, so nobody else's file is lost.
        let found_damage = class.is_err() && stored.is_some() && !reader.is_newer();
        let mut previous = if found_damage { None } else { class? };
        let students = previous.iter_mut().flat_map(|class| &mut class.students);
        students.for_each(format_1::infer_adjustment_kinds);
        if reader.is_unfinished() {
            remove_drafts(folder);
        }
        let writer = ResultsWriter { reader, previous, found_damage, _lock: lock };
        writer.write(paths::UNFINISHED, UNFINISHED_TEXT)?;
        writer.write_json(paths::STARTER, &StoredStarter { sources: starter.clone() })?;
        Ok(writer)
    }

    pub fn write_student(&self, record: &StudentRecord, pages: &StudentPages) -> Result<(), Fault> {
        let paths = ReportPaths::new(&record.student.folder);
        self.write(&paths.json, &pages.json)?;
        self.write(&paths.html, &pages.html)?;
        self.write_or_remove(&paths.staff_html, pages.staff_html.as_deref())?;
        self.write_record(record)
    }

    pub fn write_record(&self, record: &StudentRecord) -> Result<(), Fault> {
        self.write_json(&ReportPaths::new(&record.student.folder).record, record)
    }

    /// Writes or removes the page of the similar pair at `rank`. Returns its relative path.
    pub fn write_pair_page(&self, rank: usize, html: Option<&str>) -> Result<String, Fault> {
        let name = paths::pair_page(rank);
        self.write_or_remove(&name, html).map(|()| name)
    }

    /// Returns the file's name.
    pub fn write_gradebook(&self, extension: &str, contents: &[u8]) -> Result<String, Fault> {
        let name = format!("{}{extension}", paths::GRADEBOOK_PREFIX);
        self.write(&name, contents).map(|()| name)
    }

    /// `tables` are the grades and the similarity table, as CSV.
    pub fn finish(
        self,
        class: &Class,
        index_html: &str,
        tables: [Vec<u8>; 2],
    ) -> Result<(), Fault> {
        let [grades, similarity] = tables;
        self.write(paths::GRADES, grades)?;
        self.write(paths::SIMILARITY, similarity)?;
        self.write(paths::INDEX, index_html)?;
        let json = serde_json::to_string_pretty(class).map_err(json_fault)? + "\n";
        self.write(paths::CLASS, checksum::add(&json))?;
        self.write_or_remove(paths::UNFINISHED, None)
    }

    /// Skips a file that is up to date, so that a regrade touches only what changed.
    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<(), Fault> {
        let (path, contents) = (self.reader.folder.join(name), contents.as_ref());
        let same_size = fs::metadata(&path).is_ok_and(|file| file.len() == contents.len() as u64);
        if same_size && fs::read(&path).is_ok_and(|old| old == contents) {
            return Ok(());
        }
        disk::replace(&path, contents)
    }

    fn write_json(&self, name: &str, value: &impl Serialize) -> Result<(), Fault> {
        self.write(name, checksum::add(&serde_json::to_string(value).map_err(json_fault)?))
    }

    fn write_or_remove(&self, name: &str, contents: Option<&str>) -> Result<(), Fault> {
        if let Some(contents) = contents {
            return self.write(name, contents);
        }
        let path = self.reader.folder.join(name);
        match fs::remove_file(&path) {
            Err(error) if error.kind() != ErrorKind::NotFound => {
                Err(Fault::could_not(format_args!("remove {}", path.display()), error))
            }
            _ => Ok(()),
        }
    }
}

/// A killed run can leave the half-written temporary files of `disk::replace`.
fn remove_drafts(folder: &Path) {
    for entry in WalkDir::new(folder).max_depth(3).into_iter().flatten() {
        if entry.file_name().to_string_lossy().starts_with(".draft-") {
            let _ = fs::remove_file(entry.path());
        }
    }
}

fn json_fault(error: serde_json::Error) -> Fault {
    Fault::could_not("store results", error)
}
