//! What the instructor's files import. Every submission asks, so each file is parsed only once.

use std::collections::{BTreeMap, BTreeSet};

use parking_lot::Mutex;

use crate::digest::Digest;
use crate::model::Files;
use crate::syntax::{self, ParsedFile};
use crate::text;

/// The dotted paths that the files with this ending import.
pub fn imports_in(files: &Files, ending: &str) -> BTreeSet<String> {
    let sources = files.iter().filter(|(path, _)| path.ends_with(ending));
    sources.flat_map(|(path, saved)| imports_of(path, saved)).collect()
}

pub fn imports_of(path: &str, saved: &[u8]) -> Vec<String> {
    static KNOWN: Mutex<BTreeMap<[u8; 32], Vec<String>>> = Mutex::new(BTreeMap::new());
    let read = || {
        let imports = syntax::imports(&ParsedFile::new(path, text::decode(saved)));
        imports.into_iter().map(|import| import.path).collect()
    };
    let key = Digest::default().add(path).add(saved).bytes();
    KNOWN.lock().entry(key).or_insert_with(read).clone()
}
