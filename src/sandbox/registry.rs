//! Every helper that is alive, so that all of them can be ended at Ctrl-C.

use std::path::PathBuf;
use std::process::{Child, ChildStdin, ChildStdout, Command};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};
use std::{fs, io, process, thread};

const INTERRUPTED_EXIT_CODE: i32 = 130;

/// A helper's standard input. Closing it tells the helper to clear up and end.
pub type Line = Arc<Mutex<Option<ChildStdin>>>;

struct Helper {
    child: Child,
    line: Line,
    folder: Option<PathBuf>,
    /// Its sandbox was dropped, so its folder is no longer in use.
    dismissed: bool,
}

static HELPERS: Mutex<Vec<Helper>> = Mutex::new(Vec::new());
static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Locks a mutex even if a thread panicked while it held it.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Starts a helper, with a private folder of its own if it needs one.
pub fn start(
    command: &mut Command,
    needs_folder: bool,
) -> io::Result<(Line, ChildStdout, Option<PathBuf>)> {
    static HANDLER: Once = Once::new();
    // Without the handler, helpers still clear up; they only finish a moment after the grader.
    HANDLER.call_once(|| super::system::on_interrupt(interrupt));

    let mut helpers = lock(&HELPERS);
    helpers.retain_mut(|helper| !(helper.dismissed && helper.clear_if_ended()));
    let folder = needs_folder.then(super::system::private_folder).transpose()?;
    let mut child = command.spawn()?;
    let answers = child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?;
    let line = Arc::new(Mutex::new(child.stdin.take()));
    let folder = folder.map(tempfile::TempDir::keep);
    helpers.push(Helper { child, line: line.clone(), folder: folder.clone(), dismissed: false });
    Ok((line, answers, folder))
}

/// Tells a helper to end. Taking namespaces down is slow, so nobody waits for it yet.
pub fn dismiss(line: &Line) {
    lock(line).take();
    for helper in lock(&HELPERS).iter_mut().filter(|helper| Arc::ptr_eq(&helper.line, line)) {
        helper.dismissed = true;
    }
}

pub fn wait_for_dismissed() {
    let mut helpers = lock(&HELPERS);
    helpers.extract_if(.., |helper| helper.dismissed).for_each(|mut helper| helper.wait());
}

/// Never returns after Ctrl-C, so that an interrupted run is not recorded as a fault.
pub fn stall_if_interrupted() {
    while INTERRUPTED.load(Ordering::SeqCst) {
        thread::park();
    }
}

fn interrupt() {
    INTERRUPTED.store(true, Ordering::SeqCst);
    let mut helpers = lock(&HELPERS);
    for helper in helpers.iter() {
        lock(&helper.line).take();
    }
    helpers.iter_mut().for_each(Helper::wait);
    process::exit(INTERRUPTED_EXIT_CODE);
}

impl Helper {
    fn clear_if_ended(&mut self) -> bool {
        let ended = !matches!(self.child.try_wait(), Ok(None));
        if ended {
            self.wait();
        }
        ended
    }

    fn wait(&mut self) {
        let _ = self.child.wait();
        if let Some(folder) = &self.folder {
            let _ = fs::remove_dir_all(folder);
        }
    }
}
