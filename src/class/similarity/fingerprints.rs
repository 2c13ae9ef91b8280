//! Fingerprints of short runs of tokens, which renaming, layout and comments do not change.

use std::collections::HashSet;
use std::sync::LazyLock;

use itertools::Itertools;

use crate::model::Files;
use crate::results::Sources;
use crate::syntax::{self, Kind, Token, is_source, without_txt};
use crate::text;

/// The tokens in one fingerprint. Moving a method disturbs only this many at each of its ends.
pub const KGRAM_TOKENS: usize = 9;
/// A longer program is represented by the smallest of its fingerprints: the same sample in every copy.
const MAX_FINGERPRINTS: usize = 4_000;

/// Words that nobody can rename, in the languages that courses use.
static KEYWORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    "and as assert bool boolean break byte case catch char class continue def default del do double \
     elif else elsif end enum except extends false False finally float fn for foreach func function \
     if impl implements in instanceof int interface is lambda long loop match new nil None not null \
     nullptr or pass raise range return short sizeof struct super switch throw throws true True try \
     typedef unless unsigned until void while with yield"
        .split_whitespace()
        .collect()
});
/// What can be added or left out without changing what a program does.
const OPTIONAL: [&str; 13] = [
    "{",
    "}",
    ";",
    "\\",
    "const",
    "final",
    "let",
    "mut",
    "private",
    "protected",
    "public",
    "static",
    "var",
];
/// Editors write and reorder the lines that begin with these.
const PREAMBLE: [&str; 5] = ["import", "from", "package", "use", "using"];

/// How much of one submission's source code is compared.
const MAX_SOURCE_BYTES: usize = 256 << 10;

/// The code among the files: the `entry` first, whatever its language, and then the smallest.
pub fn select_sources(files: &Files, entry: Option<&str>) -> Sources {
    let is_entry = |path: &str| Some(path) == entry;
    let named = files.iter().map(|(path, contents)| {
        let original = without_txt(path).filter(|original| !files.contains_key(*original));
        (original.unwrap_or(path), contents)
    });
    let mut code: Vec<_> = named.filter(|(path, _)| is_entry(path) || is_source(path)).collect();
    code.sort_by_key(|(path, contents)| (!is_entry(path), contents.len()));
    let mut remaining = MAX_SOURCE_BYTES;
    let mut sources = Sources::new();
    for (path, contents) in code {
        if remaining == 0 {
            break;
        }
        let mut text = text::decode(contents);
        text.truncate(text.floor_char_boundary(remaining));
        remaining = remaining.saturating_sub(contents.len().max(text.len()));
        sources.insert(path.to_owned(), text);
    }
    sources
}

/// What is compared of one submission, without the starter's. Both sets are sorted.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fingerprints {
    pub(super) code: Vec<u64>,
    /// Its strings and numbers, exactly as written.
    pub(super) literals: Vec<u64>,
}

/// The fingerprints of the code that everyone was given.
pub struct StarterCode(HashSet<u64>);

impl StarterCode {
    pub fn new(sources: &Sources) -> StarterCode {
        let files = sources.iter().map(|(path, text)| TokenizedFile::new(path, text));
        StarterCode(files.flat_map(|file| [file.hashes, file.literals].concat()).collect())
    }

    pub(super) fn contains(&self, fingerprint: u64) -> bool {
        self.0.contains(&fingerprint)
    }
}

impl Fingerprints {
    pub fn new(sources: &Sources, starter: &StarterCode) -> Fingerprints {
        let files = sources.iter().map(|(path, text)| TokenizedFile::new(path, text));
        let (code, mut literals): (Vec<_>, Vec<_>) = files.map(|f| (f.hashes, f.literals)).unzip();
        // One that everybody has, so that two programs without literals agree on them.
        literals.push(vec![0]);
        let [code, literals] = [code, literals].map(|hashes| {
            let own = hashes.into_iter().flatten().filter(|&hash| !starter.contains(hash));
            own.sorted_unstable().dedup().take(MAX_FINGERPRINTS).collect()
        });
        Fingerprints { code, literals }
    }
}

/// One file's fingerprints, in order.
pub(super) struct TokenizedFile {
    /// The fingerprint of the run that starts at each token.
    pub hashes: Vec<u64>,
    pub literals: Vec<u64>,
    /// The line of each token.
    pub lines: Vec<u32>,
}

#[derive(Clone, Copy, PartialEq)]
enum Term {
    Fixed(u64),
    /// Something that a copier can rename, by the hash of its lexeme.
    Name(u64),
}

impl TokenizedFile {
    pub fn new(path: &str, text: &str) -> TokenizedFile {
        let tokens = syntax::tokens(path, text);
        let tokens = significant(&tokens, text);
        let terms: Vec<Term> = tokens.iter().map(|token| term(token, text)).collect();
        let literals = tokens.iter().filter(|t| matches!(t.kind, Kind::Literal | Kind::Number));
        TokenizedFile {
            literals: literals.map(|token| hash(&text[token.span.clone()])).collect(),
            hashes: terms.windows(KGRAM_TOKENS).map(fingerprint).collect(),
            lines: tokens.iter().map(|token| token.line).collect(),
        }
    }
}

fn significant<'t>(tokens: &'t [Token], text: &str) -> Vec<&'t Token> {
    let lexeme = |token: &Token| &text[token.span.clone()];
    let mut kept: Vec<&Token> = Vec::new();
    // A statement ends with its line or its semicolon, so code on one line is not all a preamble.
    for statement in tokens.chunk_by(|a, b| a.line == b.line && lexeme(a) != ";") {
        let opening: Vec<&str> = statement.iter().take(2).map(lexeme).collect();
        if opening == ["#", "include"]
            || opening.first().is_some_and(|word| PREAMBLE.contains(word))
        {
            continue;
        }
        for token in statement.iter().filter(|token| !OPTIONAL.contains(&lexeme(token))) {
            if lexeme(token) == "." && kept.last().is_some_and(|last| lexeme(last) == "this") {
                kept.pop();
            } else {
                kept.push(token);
            }
        }
    }
    kept
}

fn term(token: &Token, text: &str) -> Term {
    const QUOTED_CHARACTER: usize = "'c'".len();
    let lexeme = &text[token.span.clone()];
    match token.kind {
        Kind::Word if !KEYWORDS.contains(lexeme) => Term::Name(hash(lexeme)),
        // Messages are reworded as easily as names, but a single character is usually data.
        Kind::Literal if lexeme.len() > QUOTED_CHARACTER => Term::Fixed(hash("\"")),
        Kind::Literal => Term::Fixed(hash(lexeme.trim_matches(['"', '\''])) ^ 1),
        _ => Term::Fixed(hash(lexeme)),
    }
}

/// A name counts as the index where the run first uses it, so `a = a + b` is `x = x + y` but not
/// `x = y + x`.
fn fingerprint(run: &[Term]) -> u64 {
    run.iter().fold(0, |fingerprint, term| {
        let value = match term {
            Term::Fixed(hash) => *hash,
            Term::Name(_) => run.iter().position(|other| other == term).unwrap_or(0) as u64,
        };
        mix(fingerprint, value)
    })
}

fn hash(lexeme: &str) -> u64 {
    lexeme.bytes().fold(1, |hash, byte| mix(hash, byte.into()))
}

/// Not the standard hasher, so that shards from different machines agree.
fn mix(state: u64, value: u64) -> u64 {
    let mixed = (state.rotate_left(23) ^ value).wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    mixed ^ (mixed >> 29)
}
