//! The one order in which submitted files are tried, wherever several could serve.
//!
//! Names only say which is tried first. The others are recorded, so that the pipeline can try them.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::paths::{folder, is_draft_word, stem, words};
use crate::model::Note;
use crate::text;

/// The code of the note that names the files which were passed over.
pub const SEVERAL_FILES: &str = "several-files";

const MAIN_NAMES: [&str; 7] = ["main", "solution", "index", "app", "program", "run", "solve"];
const MAX_NAMED_RIVALS: usize = 4;

/// What a file is chosen for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// The program starts in it.
    Entry,
    /// The instructor's calls, tests or driver use it.
    Subject,
    /// The student's other code uses it.
    Helper,
}

/// Several files that could serve in one place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rivalry {
    pub role: Role,
    pub chosen: String,
    /// Best first.
    pub others: Vec<String>,
    /// Files that only an unusual layout would make the right one, such as a module as the program.
    pub unlikely: Vec<String>,
}

impl Rivalry {
    pub fn new(role: Role, chosen: &str, others: Vec<String>) -> Rivalry {
        Rivalry { role, chosen: chosen.to_owned(), others, unlikely: Vec::new() }
    }

    pub fn note(&self) -> Option<Note> {
        if self.others.is_empty() {
            return None;
        }
        let what = match self.role {
            Role::Entry => "could be the program",
            Role::Subject => "define what is tested",
            Role::Helper => "define the same thing",
        };
        let mut names: Vec<String> = self.others.iter().take(MAX_NAMED_RIVALS).cloned().collect();
        let more = self.others.len() - names.len();
        names.extend((more > 0).then(|| format!("{more} more")));
        let (chosen, names) = (&self.chosen, text::list(names, "or"));
        let message = format!("Several files {what}: {chosen} was used, and not {names}.");
        Some(Note::new(SEVERAL_FILES, message).about(chosen))
    }
}

#[derive(Default)]
pub struct Ranking {
    preferred: Vec<(Role, String)>,
    tried_last: BTreeSet<String>,
    /// The words of the assignment's name.
    topics: Vec<String>,
    rivalries: RefCell<Vec<Rivalry>>,
}

impl Ranking {
    pub fn new(
        assignment: &str,
        preferred: Vec<(Role, String)>,
        tried_last: BTreeSet<String>,
    ) -> Ranking {
        Ranking { preferred, tried_last, topics: words(assignment), rivalries: RefCell::default() }
    }

    /// Whether a word of the path, such as `old` or `test`, suggests that it is not the work.
    pub fn is_draft(&self, path: &str) -> bool {
        words(path).iter().any(|word| is_draft_word(word) && !self.topics.contains(word))
    }

    /// Best first. `fit` is what the code shows of an item, and greater is better.
    pub fn sort<T, K: Ord>(
        &self,
        role: Role,
        items: &mut [T],
        path: impl Fn(&T) -> &str,
        fit: impl Fn(&T) -> K,
    ) {
        items.sort_by_cached_key(|item| {
            let path = path(item);
            let preferred = self.preferred.iter().position(|own| own.0 == role && own.1 == path);
            // A file that was chosen for another role draws the choice to its own folder.
            let nearness = self.preferred.first().map(|(_, other)| shared_folders(path, other));
            let is_topic = |word: &String| word.len() >= 3 && self.topics.contains(word);
            let topics = words(path).iter().filter(|word| is_topic(word)).count();
            let is_main = MAIN_NAMES.contains(&&*stem(path).trim_matches('_').to_lowercase());
            let by_name = (self.is_draft(path), Reverse(topics), !is_main);
            (
                preferred.unwrap_or(usize::MAX),
                self.tried_last.contains(path),
                Reverse((nearness, fit(item))),
                by_name,
                (path.matches('/').count(), path.len(), path.to_owned()),
            )
        });
    }

    /// The best item. The others are recorded as its rivals.
    pub fn choose<T, K: Ord>(
        &self,
        role: Role,
        mut items: Vec<T>,
        path: impl Fn(&T) -> &str,
        fit: impl Fn(&T) -> K,
    ) -> Option<T> {
        if items.len() > 1 {
            self.sort(role, &mut items, &path, fit);
            let others = items[1..].iter().map(|item| path(item).to_owned()).collect();
            self.record(Rivalry::new(role, path(&items[0]), others));
        }
        items.into_iter().next()
    }

    pub fn record(&self, rivalry: Rivalry) {
        let mut rivalries = self.rivalries.borrow_mut();
        let is_empty = rivalry.others.is_empty() && rivalry.unlikely.is_empty();
        if !is_empty && !rivalries.contains(&rivalry) {
            rivalries.push(rivalry);
        }
    }

    pub fn into_rivalries(self) -> Vec<Rivalry> {
        self.rivalries.into_inner()
    }
}

/// How many folders, counted from the top, hold both files.
fn shared_folders(one: &str, other: &str) -> usize {
    let parts = |path| folder(path).split_terminator('/');
    parts(one).zip(parts(other)).take_while(|(a, b)| a == b).count()
}
