//! Writing a results folder. Each file is replaced atomically, and `class.json` last of all.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use serde::Serialize;
use walkdir::WalkDir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::mark_log::MarkLog;
use super::paths::{self, ReportPaths};
use super::reader::ResultsReader;
use super::record::{Sources, StoredStarter, StudentPages, StudentRecord};
use super::resubmissions::{Resubmission, Resubmissions};
use super::settings::GradeSettings;
use super::unfinished::Unfinished;
use super::{checksum, format_1};
use crate::disk;
use crate::model::{AuthorError, Class, ClassInfo, Error, Fault};

/// How long to wait for the lock, which the marking page takes for a moment after each change.
const LOCK_PATIENCE: Duration = Duration::from_secs(5);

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
    /// The folder says that it is in this `state` until `finish`.
    pub fn open(
        folder: &Path,
        info: &ClassInfo,
        starter: &Sources,
        state: Unfinished,
    ) -> Result<ResultsWriter, Error> {
        let error = |message: &str, help| {
            Error::from(AuthorError::new(message).in_file(folder.display()).help(help))
        };
        if folder.is_file() {
            return Err(error("this is a file", "give --out a folder"));
        }
        let lock = lock(folder)?;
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
        let writer = ResultsWriter { reader, previous, found_damage, _lock: lock };
        writer.remove_drafts();
        writer.write(paths::UNFINISHED, state.text())?;
        writer.write_starter(starter)?;
        Ok(writer)
    }

    /// For changing some of the files of finished results. Returns their class too.
    pub fn reopen(folder: &Path) -> Result<(ResultsWriter, Class), Error> {
        let reopened = ResultsWriter::open_graded(folder)?;
        if Unfinished::of(folder) == Some(Unfinished::Merging) {
            let error = AuthorError::new("a merge was interrupted").in_file(folder.display());
            return Err(error.help("run the same `whymark merge` again").into());
        }
        Ok(reopened)
    }

    /// The same for adding markers' copies, which also finishes an interrupted merge.
    pub fn begin_merge(folder: &Path) -> Result<(ResultsWriter, Class), Error> {
        let (writer, class) = ResultsWriter::open_graded(folder)?;
        writer.remove_drafts();
        writer.write(paths::UNFINISHED, Unfinished::Merging.text())?;
        Ok((ResultsWriter { previous: Some(class.clone()), ..writer }, class))
    }

    fn open_graded(folder: &Path) -> Result<(ResultsWriter, Class), Error> {
        let (lock, reader) = (lock(folder)?, ResultsReader::new(folder));
        if Unfinished::of(folder) == Some(Unfinished::Grading) {
            let error = AuthorError::new("grading was interrupted").in_file(folder.display());
            return Err(error.help("run `whymark regrade` on this folder").into());
        }
        let mut class = reader.required_class()?;
        class.students.iter_mut().for_each(format_1::infer_adjustment_kinds);
        Ok((ResultsWriter { reader, previous: None, found_damage: false, _lock: lock }, class))
    }

    /// A killed run can leave the half-written temporary files of `disk::replace`.
    pub fn remove_drafts(&self) {
        if !self.reader.is_unfinished() {
            return;
        }
        for entry in WalkDir::new(&self.reader.folder).max_depth(3).into_iter().flatten() {
            if entry.file_name().to_string_lossy().starts_with(".draft-") {
                let _ = fs::remove_file(entry.path());
            }
        }
    }

    /// The paths in `settings` are relative to the current folder.
    pub fn write_settings(&self, settings: Option<&GradeSettings>) -> Result<(), Fault> {
        let rebased =
            settings.map(|settings| settings.rebased(Path::new("."), &self.reader.folder));
        match rebased {
            Some(settings) => self.write_json(paths::SETTINGS, &settings),
            None => self.write_or_remove(paths::SETTINGS, None),
        }
    }

    /// Remembers these flags too, unless the folder remembers nothing.
    pub fn add_settings(&self, given: GradeSettings) -> Result<(), Fault> {
        let Some(stored) = self.reader.stored_settings() else { return Ok(()) };
        let given = given.rebased(Path::new("."), &self.reader.folder);
        self.write_json(paths::SETTINGS, &stored.overridden_by(given))
    }

    pub fn write_starter(&self, starter: &Sources) -> Result<(), Fault> {
        self.write_json(paths::STARTER, &StoredStarter { sources: starter.clone() })
    }

    /// Gives a new folder what `regrade` and the next assignment need of another.
    pub fn start_from(&self, other: &ResultsReader) -> Result<(), Error> {
        let missing = other.adjustments_path().filter(|_| self.reader.adjustments_path().is_none());
        if let Some((path, name)) = missing.as_deref().and_then(|p| Some((p, p.file_name()?))) {
            disk::replace(&self.reader.folder.join(name), &disk::read(path)?)?;
        }
        self.write_slip_days(other.slip_days().as_deref())?;
        Ok(self.write_settings(other.settings().as_ref())?)
    }

    pub fn add_marks(&self, other: &ResultsReader) -> Result<(), Error> {
        MarkLog::new(&self.reader.folder).copy_from(&other.folder)
    }

    /// Keeps any that another run has stored since these were read.
    pub fn write_resubmissions(&self, mut resubmissions: Resubmissions) -> Result<(), Error> {
        resubmissions.add_missing(self.reader.resubmissions()?);
        if !resubmissions.is_empty() {
            self.write_json(paths::RESUBMISSIONS, &resubmissions)?;
        }
        Ok(())
    }

    /// If a student has several resubmissions, stores each as an archive that staff can open, and
    /// name to `regrade`.
    pub fn write_archives(&self, of_student: &[&Resubmission]) -> Result<(), Fault> {
        of_student.iter().filter(|_| of_student.len() > 1).try_for_each(|resubmission| {
            disk::replace_with(&self.reader.folder.join(resubmission.archive_name()), |file| {
                let mut archive = ZipWriter::new(file);
                for (path, contents) in &resubmission.files {
                    archive.start_file(path, SimpleFileOptions::default())?;
                    archive.write_all(contents)?;
                }
                Ok(archive.finish().map(drop)?)
            })
        })
    }

    /// Without a table, that of an earlier run is removed. Call this before `write_settings`.
    pub fn write_slip_days(&self, table: Option<&[u8]>) -> Result<(), Fault> {
        match table {
            Some(table) => self.write(paths::SLIP_DAYS, table),
            None if self.reader.settings().is_some_and(|earlier| earlier.has("slip-days")) => {
                self.write_or_remove(paths::SLIP_DAYS, None)
            }
            None => Ok(()),
        }
    }

    pub fn write_student(&self, record: &StudentRecord, pages: &StudentPages) -> Result<(), Fault> {
        let paths = ReportPaths::new(&record.student.folder);
        self.write(&paths.json, &pages.json)?;
        self.write(&paths.html, &pages.html)?;
        if pages.staff_html.is_some() || !record.student.has_staff_report {
            self.write_or_remove(&paths.staff_html, pages.staff_html.as_deref())?;
        }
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

    /// Returns the name of the filled-in file.
    pub fn write_gradebook(
        &self,
        extension: &str,
        filled: &[u8],
        export: &[u8],
    ) -> Result<String, Fault> {
        let name = format!("{}{extension}", paths::GRADEBOOK_PREFIX);
        self.write(paths::GRADEBOOK_EXPORT, export)?;
        self.write(&name, filled).map(|()| name)
    }

    /// The archive is streamed, since a large class's would not fit in memory.
    pub fn write_feedback(
        &self,
        fill: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
    ) -> Result<(), Fault> {
        disk::replace_with(&self.reader.feedback_path(), |file| {
            let mut buffered = BufWriter::new(file);
            fill(&mut buffered).and_then(|()| buffered.flush())
        })
    }

    pub fn remove_feedback(&self) -> Result<(), Fault> {
        self.write_or_remove(paths::FEEDBACK, None)
    }

    /// `grades` is the table, as CSV.
    pub fn write_class(
        &self,
        class: &Class,
        index_html: &str,
        grades: Vec<u8>,
    ) -> Result<(), Fault> {
        self.write(paths::GRADES, grades)?;
        self.write(paths::INDEX, index_html)?;
        let json = serde_json::to_string_pretty(class).map_err(json_fault)? + "\n";
        self.write(paths::CLASS, checksum::add(&json))
    }

    pub fn write_similarity(&self, table: Vec<u8>) -> Result<(), Fault> {
        self.write(paths::SIMILARITY, table)
    }

    /// `remaining` is what this run leaves to do.
    pub fn finish(self, remaining: Option<Unfinished>) -> Result<(), Fault> {
        self.write_or_remove(paths::UNFINISHED, remaining.map(Unfinished::text))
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

fn lock(folder: &Path) -> Result<File, Error> {
    let lock = fs::create_dir_all(folder.join(paths::STAFF))
        .and_then(|()| File::create(folder.join(paths::LOCK)))
        .map_err(|e| Fault::could_not(format_args!("write {}", folder.display()), e))?;
    let started = Instant::now();
    // Other errors are ignored, because some network file systems have no locks.
    while matches!(lock.try_lock(), Err(TryLockError::WouldBlock)) {
        if started.elapsed() > LOCK_PATIENCE {
            let error =
                AuthorError::new("another whymark is writing here").in_file(folder.display());
            return Err(error.help("wait for it, or give each run its own --out").into());
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    Ok(lock)
}

fn json_fault(error: serde_json::Error) -> Fault {
    Fault::could_not("store results", error)
}
