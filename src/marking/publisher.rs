//! Carrying saved marks into the reports, tables and gradebook. That takes time in proportion to
//! the class, so it is done on a thread of its own, and saving never waits for it.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use parking_lot::{Mutex, RwLock};

use crate::class::{ClassUpdate, FeedbackComments, MarkBook};
use crate::model::{Error, Fault};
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
    signals: Sender<Signal>,
}

enum Signal {
    Changed,
    /// Bring every file up to date now, and say how that went.
    Flush(Sender<Result<(), Error>>),
}

/// The gradebook's comments, and the `class.json` that they were last written with.
type CommentCache = (Option<ClassVersion>, FeedbackComments);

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
        let (signals, received) = mpsc::channel();
        let publisher = Arc::new(Publisher { folder, book, state: Mutex::default(), signals });
        let worker = Arc::clone(&publisher);
        std::thread::spawn(move || worker.work(&received));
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
        let _ = self.signals.send(Signal::Changed);
        Unfinished::begin_marking(&self.folder)?;
        let changed = save()?;
        pending.extend(changed.iter().cloned());
        Ok(changed)
    }

    /// For marks that were saved elsewhere, or before this run.
    pub fn queue(&self, changed: BTreeSet<String>) {
        self.state.lock().pending.get_or_insert_default().extend(changed);
        let _ = self.signals.send(Signal::Changed);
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

    /// Brings every file up to date now. The work stays on its thread, since the allocator would
    /// keep a second one's memory apart.
    pub fn flush(&self) -> Result<(), Error> {
        let (reply, outcome) = mpsc::channel();
        let _ = self.signals.send(Signal::Flush(reply));
        let crashed = |_| Err(Fault("whymark crashed; please report this".to_owned()).into());
        outcome.recv().unwrap_or_else(crashed)
    }

    fn work(&self, signals: &Receiver<Signal>) {
        let (mut comments, mut rested) = (CommentCache::default(), Instant::now());
        loop {
            let is_idle = self.state.lock().pending.is_none();
            let rest = rested.saturating_duration_since(Instant::now());
            let reply =
                match signals.recv_timeout(if is_idle { PAUSE_BEFORE_PACKING } else { rest }) {
                    Ok(Signal::Changed) => continue,
                    Ok(Signal::Flush(reply)) => Some(reply),
                    Err(_) => None,
                };
            let (packs, started) = (is_idle || reply.is_some(), Instant::now());
            let outcome = self.update(packs, &mut comments);
            rested = Instant::now()
                + match outcome {
                    Ok(()) if packs => Duration::ZERO,
                    Ok(()) => started.elapsed() * REST_FACTOR,
                    Err(_) => PAUSE_AFTER_ERROR,
                };
            if let Some(reply) = reply {
                let _ = reply.send(outcome);
            }
        }
    }

    fn update(&self, packs: bool, comments: &mut CommentCache) -> Result<(), Error> {
        let mut state = self.state.lock();
        if state.pending.is_none() && !(packs && state.needs_packing) {
            return Ok(());
        }
        let changed = state.pending.take().unwrap_or_default();
        drop(state);
        let outcome = self.write(&changed, packs, comments);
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
        (comments_version, comments): &mut CommentCache,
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
