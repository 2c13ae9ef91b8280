//! The files of marks: `marks/SESSION/NUMBER.json`, one for each change.
//!
//! Every run of `whymark mark` is a session with a name of its own, and no file is written twice.
//! So copies of a results folder can be laid over each other, in any order, and no mark is lost.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::marks::{MARKS_FORMAT, MarkChange};
use super::{checksum, paths};
use crate::model::{AuthorError, Error, Fault};

pub struct MarkLog {
    folder: PathBuf,
    sessions: BTreeMap<String, Session>,
    /// This process's session, once it has saved something.
    own: Option<String>,
}

#[derive(Default)]
struct Session {
    /// The numbers of the changes that have been read or written.
    read: BTreeSet<u32>,
    /// The highest number that has been seen, even on a damaged file.
    last: u32,
}

impl Session {
    fn has_all(&self) -> bool {
        self.last > 0 && self.read.len() == self.last as usize
    }
}

impl MarkLog {
    pub fn new(results: &Path) -> MarkLog {
        MarkLog { folder: results.join(paths::MARKS), sessions: BTreeMap::new(), own: None }
    }

    /// Passes each change that is new since the last call to `add`, with its id.
    pub fn read_new(&mut self, mut add: impl FnMut(&str, MarkChange)) -> Result<(), Error> {
        for name in list(&self.folder)? {
            let folder = self.folder.join(&name);
            let session = self.sessions.entry(name.clone()).or_default();
            if session.has_all() && !folder.join(file_name(session.last + 1)).exists() {
                continue;
            }
            for number in list(&folder)?.iter().filter_map(|file| number_of(file)) {
                session.last = session.last.max(number);
                if !session.read.contains(&number)
                    && let Some(change) = read(&folder.join(file_name(number)))?
                {
                    session.read.insert(number);
                    add(&format!("{name}/{number}"), change);
                }
            }
        }
        Ok(())
    }

    /// One for each session of which a change is damaged or missing.
    pub fn warnings(&self) -> Vec<String> {
        let warning = |(name, session): (&String, &Session)| {
            let number = (1..=session.last).find(|number| !session.read.contains(number))?;
            Some(format!(
                "{}/{name}/{} is damaged or missing, so a marker's change does not count; \
                 restore it from a copy, or check the marks",
                paths::MARKS,
                file_name(number)
            ))
        };
        self.sessions.iter().filter(|(_, session)| !session.has_all()).filter_map(warning).collect()
    }

    /// Returns the change's id once it would survive a loss of power.
    pub fn append(&mut self, change: &MarkChange) -> Result<String, Fault> {
        let failed =
            |error| Fault::could_not(format_args!("write in {}", self.folder.display()), error);
        let name = match &self.own {
            Some(name) => name.clone(),
            None => start_session(&self.folder).map_err(failed)?,
        };
        let session = self.sessions.entry(name.clone()).or_default();
        let number = session.last + 1;
        // After a failure the file may exist or not, so the next change starts a new session.
        self.own = None;
        let json = serde_json::to_string(change).map_err(|error| failed(error.into()))?;
        write(&self.folder.join(&name), number, checksum::add(&json).as_bytes()).map_err(failed)?;
        session.read.insert(number);
        session.last = number;
        Ok(format!("{}/{number}", self.own.insert(name)))
    }

    /// Adds the changes in another results folder to this one's. A damaged one is copied too, so that
    /// the warning about it stays until a whole one takes its place.
    pub fn copy_from(&self, results: &Path) -> Result<(), Error> {
        let other = results.join(paths::MARKS);
        for name in list(&other)? {
            let session = self.folder.join(&name);
            for number in list(&other.join(&name))?.iter().filter_map(|file| number_of(file)) {
                let [from, to] = [&other.join(&name), &session].map(|s| s.join(file_name(number)));
                let is_needed = !to.exists() || read(&to)?.is_none();
                if is_needed && (read(&from)?.is_some() || !to.exists()) {
                    let contents = fs::read(&from).map_err(|error| unreadable(&from, error))?;
                    add_session(&self.folder, &name)
                        .and_then(|()| write(&session, number, &contents))
                        .map_err(|e| Fault::could_not(format_args!("write {}", to.display()), e))?;
                }
            }
        }
        Ok(())
    }
}

fn file_name(number: u32) -> String {
    format!("{number}.json")
}

fn number_of(file: &str) -> Option<u32> {
    let number = file.strip_suffix(".json")?.parse().ok()?;
    (number > 0 && number < u32::MAX && file_name(number) == file).then_some(number)
}

fn unreadable(path: &Path, error: io::Error) -> Fault {
    Fault::could_not(format_args!("read {}", path.display()), error)
}

/// The names in a folder. There are none if it is no folder.
fn list(folder: &Path) -> Result<Vec<String>, Fault> {
    let names = fs::read_dir(folder).and_then(|entries| {
        entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect()
    });
    match names {
        Err(e) if matches!(e.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(Vec::new())
        }
        names => names.map_err(|error| unreadable(folder, error)),
    }
}

/// `None` when the file is damaged.
fn read(path: &Path) -> Result<Option<MarkChange>, Error> {
    #[derive(Deserialize)]
    struct Version {
        format: u32,
    }
    let bytes = fs::read(path).map_err(|error| unreadable(path, error))?;
    let Some(json) = checksum::verify(&String::from_utf8_lossy(&bytes)) else { return Ok(None) };
    if serde_json::from_str(&json).is_ok_and(|Version { format }| format > MARKS_FORMAT) {
        let error = AuthorError::new("a newer whymark wrote this").in_file(path.display());
        return Err(error.help("update whymark").into());
    }
    Ok(serde_json::from_str(&json).ok())
}

fn start_session(marks: &Path) -> io::Result<String> {
    let random = getrandom::u64().map_err(io::Error::other)?;
    let name = format!("{}-{random:016x}", jiff::Timestamp::now().strftime("%Y-%m-%d"));
    add_session(marks, &name).map(|()| name)
}

fn add_session(marks: &Path, name: &str) -> io::Result<()> {
    if marks.join(name).is_dir() {
        return Ok(());
    }
    fs::create_dir_all(marks.join(name))?;
    marks.ancestors().take(2).try_for_each(sync_folder)
}

fn write(session: &Path, number: u32, contents: &[u8]) -> io::Result<()> {
    let mut draft = tempfile::Builder::new()
        .prefix(".saving-")
        .make_in(session, |name| fs::File::create_new(name))?;
    draft.as_file_mut().write_all(contents)?;
    draft.as_file().sync_all()?;
    draft.persist(session.join(file_name(number)))?;
    sync_folder(session)
}

/// Windows cannot open a folder as a file, and journals its entries anyway.
fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(unix) { fs::File::open(folder.join("."))?.sync_all() } else { Ok(()) }
}
