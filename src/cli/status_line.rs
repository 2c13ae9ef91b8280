//! The line on a terminal that shows how far `check` has come.

use std::sync::Arc;

use indicatif::ProgressBar;
use parking_lot::Mutex;

use super::console;
use crate::graders::{OnProgress, Progress};
use crate::text;

const MAX_NAME_CHARACTERS: usize = 30;

#[derive(Default)]
struct Status {
    spinner: Option<ProgressBar>,
    ran: usize,
    first_failure: Option<String>,
    is_explaining: bool,
}

impl Status {
    fn words(&self, total: usize) -> String {
        let stage = match self.is_explaining {
            true => "Looking for the cause".to_owned(),
            false => format!("Checked {} of {}", self.ran.min(total), text::count(total, "case")),
        };
        self.first_failure.iter().fold(stage, |stage, failure| format!("{stage}. {failure}"))
    }
}

/// One serves every check of a `--watch`.
#[derive(Default)]
pub struct StatusLine(Arc<Mutex<Status>>);

impl StatusLine {
    /// `total` is the number of cases. `None` where there is no terminal.
    pub fn listener(&self, total: usize) -> Option<OnProgress> {
        let shared = Arc::clone(&self.0);
        let update = move |progress| {
            let mut status = shared.lock();
            match progress {
                Progress::Ran => status.ran += 1,
                Progress::Failed(name, verdict) => {
                    let name = text::excerpt(&name, MAX_NAME_CHARACTERS);
                    status
                        .first_failure
                        .get_or_insert(format!("First to fail: {name} ({verdict})"));
                }
                Progress::Explaining => status.is_explaining = true,
            }
            status.spinner.iter().for_each(|spinner| spinner.set_message(status.words(total)));
        };
        (!ProgressBar::new_spinner().is_hidden()).then(|| Arc::new(update) as _)
    }

    /// The line is there until `check` returns.
    pub fn show_during<T>(&self, check: impl FnOnce() -> T) -> T {
        self.0.lock().spinner = Some(console::spinner("Checking"));
        let result = check();
        *self.0.lock() = Status::default();
        result
    }
}
