//! Every helper that is alive, so that all of them can be ended at Ctrl-C.

use std::path::PathBuf;
use std::process::{Child, ChildStdin, ChildStdout, Command};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Once};
use std::{fs, io, process, thread};

use parking_lot::Mutex;

use super::system;

const INTERRUPTED_EXIT_CODE: i32 = 130;

/// A helper's standard input. Closing it tells the helper to clean up and exit.
pub type RequestPipe = Arc<Mutex<Option<ChildStdin>>>;

struct Helper {
    child: Child,
    requests: RequestPipe,
    folder: Option<PathBuf>,
    /// Its sandbox was dropped, so its folder is no longer in use.
    is_closed: bool,
}

static HELPERS: Mutex<Vec<Helper>> = Mutex::new(Vec::new());
static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Starts a helper, with a private folder of its own if it needs one.
pub fn start(
    command: &mut Command,
    needs_folder: bool,
) -> io::Result<(RequestPipe, ChildStdout, Option<PathBuf>)> {
    static HANDLER: Once = Once::new();
    // Without the handler, helpers still clean up; they only finish a moment after the grader.
    HANDLER.call_once(|| drop(system::on_interrupt(interrupt)));

    let mut helpers = HELPERS.lock();
    helpers.retain_mut(|helper| !(helper.is_closed && helper.reap_if_exited()));
    let folder = needs_folder.then(system::private_folder).transpose()?;
    let mut child = command.spawn()?;
    let responses = child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?;
    let requests = Arc::new(Mutex::new(child.stdin.take()));
    let folder = folder.map(tempfile::TempDir::keep);
    helpers.push(Helper {
        child,
        requests: requests.clone(),
        folder: folder.clone(),
        is_closed: false,
    });
    Ok((requests, responses, folder))
}

/// Tells a helper to exit. Destroying namespaces is slow, so nobody waits for it yet.
pub fn close(requests: &RequestPipe) {
    requests.lock().take();
    for helper in HELPERS.lock().iter_mut().filter(|helper| Arc::ptr_eq(&helper.requests, requests))
    {
        helper.is_closed = true;
    }
}

pub fn wait_for_closed() {
    let mut helpers = HELPERS.lock();
    helpers.extract_if(.., |helper| helper.is_closed).for_each(|mut helper| helper.wait());
}

/// Never returns after Ctrl-C, so that an interrupted run is not recorded as a fault.
pub fn park_if_interrupted() {
    while INTERRUPTED.load(Ordering::SeqCst) {
        thread::park();
    }
}

fn interrupt() {
    INTERRUPTED.store(true, Ordering::SeqCst);
    let mut helpers = HELPERS.lock();
    for helper in helpers.iter() {
        helper.requests.lock().take();
    }
    helpers.iter_mut().for_each(Helper::wait);
    process::exit(INTERRUPTED_EXIT_CODE);
}

impl Helper {
    fn reap_if_exited(&mut self) -> bool {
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
