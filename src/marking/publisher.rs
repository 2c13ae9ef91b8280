//! Carrying saved marks into the reports, tables and gradebook. That takes time in proportion to
//! the class, so it is done on a thread of its own, and saving never waits for it.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex, RwLock};

use crate::class::{ClassUpdate, FeedbackComments, MarkBook};
use crate::model::Error;
use crate::results::{ClassVersion, ResultsReader, Unfinished};

/// After an update, the thread rests this many times as long as the update took.
const REST_FACTOR: u32 = 4;
/// The feedback is packed when the marker has paused for this long.
const PAUSE_BEFORE_PACKING: Duration = Duration::from_secs(3);
const PAUSE_AFTER_ERROR: Duration = Duration::from_secs(2);

pub struct Publisher {
    folder: PathBuf,
    book: Arc<RwLock<MarkBook>>,
    state: Mutex<State>,
    has_work: Condvar,
    /// Held for the whole of an update.
    comments: Mutex<(Option<ClassVersion>, FeedbackComments)>,
}

#[derive(Default)]
struct State {
    /// The students whose files are out of date. `None` when the tables are up to date too.
    pending: Option<BTreeSet<String>>,
    needs_packing: bool,
    is_writing: bool,
    /// The `class.json` that the session has loaded, or that was written here from that one.
    version: Option<ClassVersion>,
    error: Option<String>,
}

impl Publisher {
    pub fn start(folder: PathBuf, book: Arc<RwLock<MarkBook>>) -> Arc<Publisher> {
        let (state, has_work, comments) = Default::default();
        let publisher = Arc::new(Publisher { folder, book, state, has_work, comments });
        let worker = Arc::clone(&publisher);
        std::thread::spawn(move || worker.work());
        publisher
    }

    /// Runs `save`, which returns whose marks it changed. Until their files show that, the folder
    /// says that it is unfinished, even if this process is killed.
    pub fn record(
        &self,
        save: impl FnOnce() -> Result<BTreeSet<String>, Error>,
    ) -> Result<BTreeSet<String>, Error> {
        let mut state = self.state.lock();
        let pending = state.pending.get_or_insert_default();
        self.has_work.notify_one();
        Unfinished::begin_marking(&self.folder)?;
        let changed = save()?;
        pending.extend(changed.iter().cloned());
        Ok(changed)
    }

    /// For marks that were saved elsewhere, or before this run.
    pub fn queue(&self, changed: BTreeSet<String>) {
        self.state.lock().pending.get_or_insert_default().extend(changed);
        self.has_work.notify_one();
    }

    /// The version of `class.json`, if another process has written it since `set_loaded`.
    pub fn foreign_version(&self) -> Option<ClassVersion> {
        let state = self.state.lock();
        let version = ResultsReader::new(&self.folder).class_version();
        (!state.is_writing && state.version != Some(version)).then_some(version)
    }

    pub fn set_loaded(&self, version: ClassVersion) {
        self.state.lock().version = Some(version);
    }

    /// Why the last update failed.
    pub fn error(&self) -> Option<String> {
        self.state.lock().error.clone()
    }

    /// Brings every file up to date now.
    pub fn flush(&self) -> Result<(), Error> {
        self.update(true)
    }

    fn work(&self) {
        loop {
            let mut state = self.state.lock();
            let mut has_paused = false;
            while state.pending.is_none() && !has_paused {
                let wait = self.has_work.wait_for(&mut state, PAUSE_BEFORE_PACKING);
                has_paused = wait.timed_out() && state.needs_packing;
            }
            drop(state);
            let started = Instant::now();
            let rest = match self.update(has_paused) {
                Ok(()) if has_paused => Duration::ZERO,
                Ok(()) => started.elapsed() * REST_FACTOR,
                Err(_) => PAUSE_AFTER_ERROR,
            };
            std::thread::sleep(rest);
        }
    }

    fn update(&self, packs: bool) -> Result<(), Error> {
        let mut comments = self.comments.lock();
        let mut state = self.state.lock();
        if state.pending.is_none() && !(packs && state.needs_packing) {
            return Ok(());
        }
        let changed = state.pending.take().unwrap_or_default();
        drop(state);
        let outcome = self.write(&changed, packs, &mut comments);
        let mut state = self.state.lock();
        (state.is_writing, state.error) = (false, outcome.as_ref().err().map(Error::to_string));
        match outcome {
            Ok(has_feedback) => state.needs_packing = has_feedback && !packs,
            Err(_) => state.pending.get_or_insert_default().extend(changed),
        }
        if state.pending.is_none() {
            Unfinished::end_marking(&self.folder);
        }
        outcome.map(drop)
    }

    /// Returns whether the class gets feedback.
    fn write(
        &self,
        changed: &BTreeSet<String>,
        packs: bool,
        (comments_version, comments): &mut (Option<ClassVersion>, FeedbackComments),
    ) -> Result<bool, Error> {
        let mut update = ClassUpdate::open(&self.folder)?;
        let version = || Some(ResultsReader::new(&self.folder).class_version());
        let before = version();
        self.state.lock().is_writing = true;
        // Another process wrote the folder last, and may have been killed.
        if *comments_version != before {
            update.writer.remove_drafts();
            comments.clear();
        }
        update.apply(&self.book, changed, comments)?;
        if packs {
            update.pack_feedback()?;
        }
        let has_feedback = update.write_tables()?.feedback.is_some();
        *comments_version = version();
        let mut state = self.state.lock();
        if state.version == before {
            state.version = *comments_version;
        }
        Ok(has_feedback)
    }
}
