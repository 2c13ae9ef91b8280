//! A submission's source files, indexed so that following imports takes linear time.

use std::collections::{HashMap, HashSet};

use tree_sitter::Node;

use super::paths::{self, folder, stem};
use crate::syntax::{self, Import, ImportKind, Kind, ParsedFile, Token};
use crate::text;

/// What a language reads from a file's syntax tree, which is too large to keep.
#[derive(Default)]
pub struct Outline {
    /// A program could start in this file.
    pub is_entry_point: bool,
    /// The names by which it may refer to other files.
    pub imports: Vec<String>,
}

pub struct Source {
    pub path: String,
    pub text: String,
    pub tokens: Vec<Token>,
    pub outline: Outline,
    /// It comes from the overlay.
    pub is_instructors: bool,
}

impl Source {
    pub fn new(path: &str, bytes: &[u8]) -> Source {
        Source::outlined(path, bytes, |_, _| Outline::default())
    }

    pub fn outlined(
        path: &str,
        bytes: &[u8],
        outline: impl FnOnce(&Source, &ParsedFile) -> Outline,
    ) -> Source {
        let text = text::decode(bytes);
        let parsed = ParsedFile::new(path, &text);
        let tokens = parsed.words().map(|(token, _)| token.clone()).collect();
        let (path, empty) = (path.to_owned(), Outline::default());
        let source = Source { path, text, tokens, outline: empty, is_instructors: false };
        Source { outline: outline(&source, &parsed), ..source }
    }

    /// Every token's text.
    pub fn words(&self) -> Vec<&str> {
        self.tokens.iter().map(|token| &self.text[token.span.clone()]).collect()
    }

    /// What is between the quotes of each string.
    pub fn strings(&self) -> impl Iterator<Item = (&Token, &str)> {
        let literals = self.tokens.iter().filter(|token| token.kind == Kind::Literal);
        literals.map(|token| (token, self.text[token.span.clone()].trim_matches(['"', '\'', '`'])))
    }
}

/// The paths that a file includes, requires or declares as modules, as it writes them.
pub fn imported_files(parsed: &ParsedFile) -> Vec<String> {
    let is_file =
        |import: &Import| matches!(import.kind, ImportKind::Quoted | ImportKind::ModuleFile);
    syntax::imports(parsed).into_iter().filter(is_file).map(|import| import.path).collect()
}

/// Whether a script does something when it is run: it has a node of one of the `actions` kinds
/// outside every definition. Code that could not be parsed is assumed to.
pub fn has_top_level_action(
    parsed: &ParsedFile,
    actions: &[&str],
    is_definition: impl Fn(Node) -> bool,
) -> bool {
    let mut definition_end = 0;
    for node in parsed.nodes().skip(1) {
        if node.start_byte() < definition_end {
            continue;
        } else if is_definition(node) {
            definition_end = node.end_byte();
        } else if node.is_error() || actions.contains(&node.kind()) {
            return true;
        }
    }
    parsed.nodes().next().is_none_or(|root| root.is_error())
}

/// The files of one language.
pub struct SourceSet {
    /// Sorted by path.
    sources: Vec<Source>,
    /// By folder and stem, as in `src/grid`.
    by_location: HashMap<String, usize>,
    /// The first file with each stem, preferring one that is no draft.
    by_stem: HashMap<String, usize>,
}

impl SourceSet {
    pub fn new(mut sources: Vec<Source>) -> SourceSet {
        sources.sort_by(|a, b| a.path.cmp(&b.path));
        let mut best_last: Vec<(usize, &str)> =
            sources.iter().map(|source| source.path.as_str()).enumerate().collect();
        best_last.sort_by_cached_key(|(_, path)| paths::is_draft(path));
        best_last.reverse();
        let index = |key: fn(&str) -> String| {
            best_last.iter().map(|&(position, path)| (key(path), position)).collect()
        };
        let by_location = index(|path| [folder(path), stem(path)].concat());
        SourceSet { by_location, by_stem: index(|path| stem(path).to_owned()), sources }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Source> {
        self.sources.iter()
    }

    /// The file at a path that is given without its extension.
    pub fn at(&self, location: &str) -> Option<&Source> {
        self.sources.get(*self.by_location.get(location)?)
    }

    /// The file with this stem beside `user`, or else anywhere.
    pub fn with_stem(&self, stem: &str, user: &Source) -> Option<&Source> {
        let anywhere = self.sources.get(*self.by_stem.get(stem)?);
        self.at(&[folder(&user.path), stem].concat()).or(anywhere)
    }

    /// The file that a path in `user`'s code means. Only a relative path may omit the extension.
    pub fn at_written_path(&self, written: &str, user: &Source) -> Option<&Source> {
        let path = paths::normalize(&[folder(&user.path), written].concat());
        let find =
            |stem| self.at(&[folder(&path), stem].concat()).or_else(|| self.with_stem(stem, user));
        let name = paths::file_name(written);
        let exact = find(stem(name)).filter(|found| paths::file_name(&found.path) == name);
        exact.or_else(|| find(name).filter(|_| written.starts_with('.')))
    }
}

/// The paths of the roots and of all that they reach, nearest first.
pub fn reachable<'a>(
    roots: Vec<&'a Source>,
    dependencies: impl Fn(&'a Source) -> Vec<&'a Source>,
) -> Vec<String> {
    let mut seen: HashSet<&String> = roots.iter().map(|root| &root.path).collect();
    let (mut found, mut next) = (roots, 0);
    while let Some(&user) = found.get(next) {
        let mut used = dependencies(user);
        used.sort_by_key(|used| (folder(&used.path) != folder(&user.path), &used.path));
        found.extend(used.into_iter().filter(|used| seen.insert(&used.path)));
        next += 1;
    }
    found.into_iter().map(|source| source.path.clone()).collect()
}
