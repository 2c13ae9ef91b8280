//! The results folder. Each file is replaced in one step, and `class.json` last of all.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::gradebook::Gradebook;
use super::record::Record;
use super::similarity::{self, Sources};
use super::tally::Tally;
use super::{changes, folders, tables};
use crate::disk;
use crate::model::{
    AuthorError, CLASS_FORMAT, Class, Comparison, Error, Fault, Note, Points, Report, Setting,
    Student,
};

const CLASS: &str = "class.json";
const STARTER: &str = "staff/starter.json";
/// How many of the most alike pairs get a side-by-side page.
const PAIR_PAGES: usize = 25;

/// How reports are drawn, which is not this module's concern.
#[derive(Clone, Copy)]
pub struct Formats {
    pub report_json: fn(&Report) -> String,
    pub report_html: fn(&Report) -> String,
    pub class_html: fn(&Class) -> String,
    pub pair_html: fn(&Comparison) -> String,
}

/// What to make of the scores for a gradebook.
pub struct Export {
    pub gradebook: Option<Gradebook>,
    pub out_of: Option<Points>,
}

/// The files of one student, relative to the results folder.
pub struct Papers {
    pub json: String,
    pub html: String,
    pub staff_html: String,
    pub record: String,
}

impl Papers {
    pub fn of(folder: &str) -> Papers {
        Papers {
            json: format!("students/{folder}/report.json"),
            html: format!("students/{folder}/report.html"),
            staff_html: format!("staff/reports/{folder}.html"),
            record: format!("staff/records/{folder}.json"),
        }
    }
}

/// A results folder, for reading.
pub struct Stored(pub PathBuf);

impl Stored {
    /// The class of the last run that finished here.
    pub fn class(&self) -> Result<Option<Class>, AuthorError> {
        #[derive(serde::Deserialize)]
        struct Stamp {
            format: u32,
        }
        let path = self.0.join(CLASS);
        if !path.exists() {
            return Ok(None);
        }
        let refuse =
            |message: &str, help| AuthorError::new(message).in_file(path.display()).help(help);
        if self.json::<Stamp>(CLASS).is_some_and(|stamp| stamp.format > CLASS_FORMAT) {
            return Err(refuse(
                "a newer whymark wrote this",
                "update whymark, or use another folder",
            ));
        }
        let is_sound = |class: &Class| class.students.iter().all(|s| folders::is_safe(&s.folder));
        let class = self.json(CLASS).filter(is_sound);
        class
            .map(Some)
            .ok_or_else(|| refuse("this is damaged, or not whymark's", "remove it and grade again"))
    }

    pub fn record(&self, folder: &str) -> Option<Record> {
        self.json(&Papers::of(folder).record)
    }

    pub fn starter(&self) -> Sources {
        self.json(STARTER).unwrap_or_default()
    }

    fn json<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        serde_json::from_slice(&fs::read(self.0.join(name)).ok()?).ok()
    }
}

/// A results folder that this process alone is writing.
pub struct Results {
    pub stored: Stored,
    pub formats: Formats,
    earlier: Option<Class>,
    /// The system lets go of it when the process ends, however that comes about.
    _lock: File,
}

impl Results {
    pub fn open(folder: &Path, setting: &Setting, formats: Formats) -> Result<Results, Error> {
        let refuse =
            |message: String, help| AuthorError::new(message).in_file(folder.display()).help(help);
        if folder.is_file() {
            return Err(refuse("this is a file".to_owned(), "give --out a folder").into());
        }
        let staff = folder.join("staff");
        let lock = fs::create_dir_all(&staff).and_then(|()| File::create(staff.join(".lock")));
        let lock =
            lock.map_err(|e| Fault::could_not(format_args!("write {}", folder.display()), e))?;
        // Some network file systems have no locks, and go without.
        if matches!(lock.try_lock(), Err(TryLockError::WouldBlock)) {
            let message = "another whymark is writing here".to_owned();
            return Err(refuse(message, "wait for it, or give each run its own --out").into());
        }
        let stored = Stored(folder.to_owned());
        let earlier = stored.class()?;
        let what = |setting: &Setting| match setting.shard {
            Some(shard) => format!("shard {shard} of {}", setting.assignment),
            None => setting.assignment.clone(),
        };
        if let Some(other) =
            earlier.as_ref().map(|c| what(&c.setting)).filter(|w| *w != what(setting))
        {
            let message = format!("this holds the results of {other}, not of {}", what(setting));
            return Err(refuse(message, "give --out another folder").into());
        }
        Ok(Results { stored, formats, earlier, _lock: lock })
    }

    /// Replaces a file, unless it is right already.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<(), Fault> {
        let (path, contents) = (self.stored.0.join(name), contents.as_ref());
        let is_as_long = fs::metadata(&path).is_ok_and(|file| file.len() == contents.len() as u64);
        if is_as_long && fs::read(&path).is_ok_and(|old| old == contents) {
            return Ok(());
        }
        disk::replace(&path, contents)
    }

    pub fn write_json(&self, name: &str, value: &impl Serialize) -> Result<(), Fault> {
        let json =
            serde_json::to_vec(value).map_err(|error| Fault::could_not("store results", error));
        self.write(name, json?)
    }

    /// Takes away a file that an earlier run may have left.
    pub fn remove(&self, name: &str) {
        let _ = fs::remove_file(self.stored.0.join(name));
    }

    /// When the grader failed on `now`, and an earlier run gave a grade: that run's record, with word
    /// of the fault. The student's reports stay as they are.
    pub fn keep_earlier_grade(&self, now: &Student) -> Result<Option<Record>, Fault> {
        const KEPT: &str = "This grade is from an earlier run";
        let earlier = (now.faulted && now.score.is_none()).then(|| self.stored.record(&now.folder));
        let is_grade =
            |r: &Record| r.student.person.id == now.person.id && r.student.score.is_some();
        let Some(mut record) = earlier.flatten().filter(is_grade) else { return Ok(None) };
        let kept = &mut record.student;
        let is_outdated =
            kept.submission_digest != now.submission_digest || kept.spec_digest != now.spec_digest;
        let outdated = if is_outdated { ", of another submission or spec" } else { "" };
        let fault = now.notes.first().map_or("", |note| &note.message);
        kept.notes.retain(|note| !note.message.starts_with(KEPT));
        kept.notes.insert(0, Note::for_review(format!("{KEPT}{outdated}. This run gave: {fault}")));
        kept.faulted = true;
        self.write_json(&Papers::of(&now.folder).record, &record)?;
        Ok(Some(record))
    }

    /// Writes the files about the class as a whole.
    pub fn finish(
        self,
        tally: Tally,
        setting: Setting,
        starter: &Sources,
        export: &Export,
    ) -> Result<Class, Fault> {
        let (mut class, folders) = tally.finish(setting);
        let mut is_rescaled = false;
        if let Some(earlier) = &self.earlier {
            class.changes = changes::between(&earlier.students, &class.students);
            let warning = changes::of_maximum(&earlier.students, &class.students);
            is_rescaled = warning.is_some();
            class.setting.warnings.extend(warning);
        }
        self.write_pairs(&mut class, &folders, starter)?;
        if let Some(gradebook) = &export.gradebook {
            gradebook.name_students(&mut class);
            let (filled, filling) = gradebook.fill(&class, export.out_of);
            self.write(&filling.file, filled)?;
            let unscaled = "the gradebook gives no maximum, so scores are not scaled; see --out-of";
            class.setting.warnings.extend(filling.out_of.is_none().then(|| unscaled.to_owned()));
            class.gradebook = Some(filling);
        }
        // A gradebook from an earlier run would pass for one with these scores.
        let names = fs::read_dir(&self.stored.0).into_iter().flatten().flatten();
        let mut names = names.map(|entry| entry.file_name().to_string_lossy().into_owned());
        if let Some(stale) = names.find(|name| name.starts_with("gradebook."))
            && class.gradebook.is_none()
            && (is_rescaled || !class.changes.is_empty())
        {
            let warning = format!("{stale} has the old scores; give --gradebook to renew it");
            class.setting.warnings.push(warning);
        }
        self.write_json(STARTER, starter)?;
        self.write("grades.csv", tables::grades(&class, export.out_of))?;
        self.write("similarity.csv", tables::similarity(&class))?;
        self.write("index.html", (self.formats.class_html)(&class))?;
        let json = serde_json::to_string_pretty(&class);
        self.write(CLASS, json.map_err(|error| Fault::could_not("store results", error))? + "\n")?;
        Ok(class)
    }

    fn write_pairs(
        &self,
        class: &mut Class,
        folders: &BTreeMap<String, String>,
        starter: &Sources,
    ) -> Result<(), Fault> {
        let starter = similarity::Starter::new(starter);
        let sources = |work: &String| Some(self.stored.record(folders.get(work)?)?.sources);
        for rank in 1..=PAIR_PAGES {
            let name = format!("staff/pairs/{rank}.html");
            let Some(pair) = class.similarity.get_mut(rank - 1) else {
                self.remove(&name);
                continue;
            };
            let [a, b] = [&pair.a, &pair.b].map(|work| sources(work).unwrap_or_default());
            let sides = similarity::side_by_side(&a, &b, &starter);
            self.write(&name, (self.formats.pair_html)(&Comparison { pair, sides }))?;
            pair.page = Some(name);
        }
        Ok(())
    }
}
