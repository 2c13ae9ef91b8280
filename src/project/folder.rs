//! The work as one folder, for shell commands that find their files by path.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use itertools::Itertools;

use crate::languages::paths::{ancestors, extension, file_name, folder, is_vendored};
use crate::languages::{BuildOptions, Ranking, Rivalry, Role, ShellCommands};
use crate::model::Files;
use crate::text;

/// `make` reads the first of these that it finds.
const MAKEFILES: [&str; 2] = ["gnumakefile", "makefile"];
const SCRIPT_EXTENSIONS: [&str; 5] = ["sh", "bash", "awk", "mk", "sql"];

pub struct WorkFolder {
    /// Where it lies in the upload, with its `/`.
    pub root: String,
    /// The student's, by their paths in it.
    pub files: Files,
}

/// The folder that has most of the files which the commands and the overlay name. The others are its rivals.
pub fn choose(files: Files, options: &BuildOptions, ranking: &Ranking) -> WorkFolder {
    let texts = options.overlay.values().filter_map(|saved| str::from_utf8(saved).ok());
    let words = options.shell.words.iter().map(String::as_str);
    let named: HashSet<&str> = texts.flat_map(ShellCommands::words_of).chain(words).collect();
    // For each folder, the file that it is known by, and how many of its files are named.
    let mut roots: BTreeMap<&str, (&str, usize)> = BTreeMap::new();
    for path in files.keys().filter(|path| !is_vendored(path)) {
        for root in ancestors(path) {
            let inner = &path[root.len()..];
            let is_named = named.contains(inner) || is_makefile(inner);
            let (known_by, count) = roots.entry(root).or_insert((root, 0));
            if *count == 0 && (is_named || *known_by == root && folder(path) == root) {
                *known_by = path;
            }
            *count += usize::from(is_named);
        }
    }
    let mut roots = roots.into_iter().unique_by(|(_, (known_by, _))| *known_by).collect_vec();
    let fit =
        |(root, (_, count)): &(&str, (&str, usize))| (*count, Reverse(ancestors(root).count()));
    ranking.sort(Role::Subject, &mut roots, |(_, (known_by, _))| known_by, fit);
    let Some((&(root, (chosen, most)), rest)) = roots.split_first() else {
        return WorkFolder { root: String::new(), files };
    };
    let (likely, unlikely): (Vec<_>, Vec<_>) =
        rest.iter().map(|(_, rival)| *rival).partition(|(_, count)| *count >= most.max(1));
    let paths = |rivals: Vec<(&str, usize)>| rivals.iter().map(|one| one.0.to_owned()).collect();
    let rivalry = Rivalry::new(Role::Subject, chosen, paths(likely));
    ranking.record(Rivalry { unlikely: paths(unlikely), ..rivalry });

    let has_makefile = options.overlay.keys().any(|path| is_makefile(path));
    let inside = files.iter().filter_map(|(path, saved)| Some((path.strip_prefix(root)?, saved)));
    let own = inside.filter(|(path, _)| !(has_makefile && is_makefile(path)));
    let files = own.map(|(path, saved)| (path.to_owned(), saved.clone())).collect();
    WorkFolder { root: root.to_owned(), files: with_plain_scripts(files) }
}

/// A shell and `make` take a byte-order mark or a `\r` for part of a word.
pub fn with_plain_scripts(mut files: Files) -> Files {
    for (path, saved) in &mut files {
        if saved.starts_with(b"#!")
            || is_makefile(file_name(path))
            || SCRIPT_EXTENSIONS.contains(&extension(path).as_str())
        {
            *saved = text::decode(saved).into();
        }
    }
    files
}

fn is_makefile(path: &str) -> bool {
    MAKEFILES.iter().any(|name| name.eq_ignore_ascii_case(path))
}
