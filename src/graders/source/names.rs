//! The rules about names and imports, which go by what a name resolves to.

use crate::syntax::names::{FileNames, Meaning, NameUse, Origin, is_predeclared};
use crate::syntax::{self, Dialect, Import, Kind};

/// They find a function by its name as the program runs.
const LOOKUPS: [&str; 6] =
    ["getattr", "methodcaller", "getMethod", "getDeclaredMethod", "call_user_func", "dlsym"];
const ALL_HEADERS: &str = "bits/stdc++.h";

/// Where a file has what a rule names.
#[derive(Clone, Copy)]
pub struct Match {
    pub line: u32,
    /// False for a member that may as well be the student's own.
    pub is_certain: bool,
}

pub struct NameRule {
    /// As they are written: `std`, `:`, `:`, `sort`, `(`.
    tokens: Vec<String>,
    /// The dotted path that it begins with, and the index of the token after that.
    path: Option<(String, usize)>,
    words: usize,
}

impl NameRule {
    pub fn new(written: &str) -> Result<NameRule, String> {
        let lexed = syntax::tokens("", written);
        let tokens: Vec<String> =
            lexed.iter().map(|t| written[t.span.clone()].to_owned()).collect();
        if tokens.is_empty() {
            return Err("it holds no name".to_owned());
        }
        let is_word = |at: usize| lexed.get(at).is_some_and(|token| token.kind == Kind::Word);
        let words: Vec<usize> = (0..tokens.len()).filter(|&at| is_word(at)).collect();
        let is_joined = |pair: &[usize]| {
            [".", "::", "->", "\\"].contains(&tokens[pair[0] + 1..pair[1]].concat().as_str())
        };
        let path =
            words.last().filter(|_| is_word(0) && words.windows(2).all(is_joined)).map(|last| {
                let parts: Vec<&str> = words.iter().map(|&at| tokens[at].as_str()).collect();
                (parts.join("."), last + 1)
            });
        Ok(NameRule { words: words.len(), tokens, path })
    }

    pub fn matches<'a>(
        &'a self,
        file: &'a FileNames<'_>,
        is_required: bool,
    ) -> impl Iterator<Item = Match> {
        (0..file.tokens.len()).filter_map(move |at| {
            let rest = &file.tokens[at..];
            let is_certain = (self.as_written(rest, file.dialect, is_required))
                .or_else(|| self.by_alias(rest, file.dialect))
                .or_else(|| (!is_required && self.is_looked_up(file, at)).then_some(false))?;
            Some(Match { line: rest[0].token.line, is_certain })
        })
    }

    /// Whether the rule's tokens stand here, and how surely their last word is the one meant.
    fn as_written(
        &self,
        rest: &[NameUse],
        dialect: Option<Dialect>,
        is_required: bool,
    ) -> Option<bool> {
        let found = rest.get(..self.tokens.len())?;
        if !found.iter().zip(&self.tokens).all(|(found, wanted)| found.text == wanted) {
            return None;
        }
        let mut words = found.iter().filter_map(|word| Some((word, word.meaning.as_ref()?)));
        let Some((last, meaning)) = words.next_back() else { return Some(true) };
        let is_meant = match meaning.origin {
            // After `from math import fsum as sum`, `sum` is another name.
            Origin::Library | Origin::Unsure if has_path(meaning, last.text, dialect) => {
                return Some(meaning.origin == Origin::Library);
            }
            // `def sort` and `class Stack` can only mean the student's own.
            _ if self.words > 1 && last.is_declaration => true,
            _ if !is_required => false,
            // `self.items` is the student's field, but their own `Arrays.sort` is not the one asked for.
            _ if self.words > 1 => words.next().is_some_and(|(_, first)| {
                !matches!(first.origin, Origin::OwnClass | Origin::OwnModule(_))
            }),
            // An assignment may ask for a function or a class by its name.
            Origin::OwnFunction | Origin::OwnClass => !is_predeclared(dialect, last.text),
            _ => false,
        };
        is_meant.then_some(true)
    }

    /// Whether this token is the rule's name in quotes, as in `getattr(xs, "sort")` or `xs["sort"]`.
    fn is_looked_up(&self, file: &FileNames<'_>, at: usize) -> bool {
        let name = self.path.as_ref().and_then(|(path, _)| path.rsplit('.').next());
        let quoted = &file.tokens[at];
        let before =
            || file.tokens[..at].iter().rev().take_while(|it| it.token.line == quoted.token.line);
        quoted.token.kind == Kind::Literal
            && Some(quoted.text.trim_matches(['"', '\'', '`'])) == name
            && match file.dialect {
                Some(Dialect::JavaScript) => {
                    before().next().is_some_and(|it| it.text == "[")
                        && file.tokens.get(at + 2).is_some_and(|it| it.text == "(")
                }
                _ => before().any(|it| LOOKUPS.contains(&it.text)),
            }
    }

    /// Whether the first token stands for the rule's path, however it is spelt.
    fn by_alias(&self, rest: &[NameUse], dialect: Option<Dialect>) -> Option<bool> {
        let ((path, after), meaning) = (self.path.as_ref()?, rest[0].meaning.as_ref()?);
        let ending = &self.tokens[*after..];
        let ends_alike = rest.get(1..=ending.len())?.iter().zip(ending).all(|(a, b)| a.text == b);
        (!meaning.is_own() && ends_alike && has_path(meaning, path, dialect))
            .then_some(meaning.origin == Origin::Library)
    }
}

/// Whether one of the meaning's paths ends with these parts.
fn has_path(meaning: &Meaning, ending: &str, dialect: Option<Dialect>) -> bool {
    meaning.paths.iter().any(|path| {
        let start = path.len().saturating_sub(ending.len());
        path.split_at_checked(start).is_some_and(|(before, end)| {
            is_same(end, ending, dialect) && (before.is_empty() || before.ends_with('.'))
        })
    })
}

fn is_same(name: &str, other: &str, dialect: Option<Dialect>) -> bool {
    name == other || (dialect == Some(Dialect::Php) && name.eq_ignore_ascii_case(other))
}

pub struct ImportRule {
    path: String,
}

impl ImportRule {
    pub fn new(written: &str) -> ImportRule {
        let bare = written.trim_matches(['<', '>', '"']).trim_start_matches("node:");
        let path = bare.replace("::", ".").replace('\\', ".");
        ImportRule { path: path.trim_end_matches(".*").trim_start_matches("./").to_owned() }
    }

    /// An import of the path or of something beneath it, or else a use that no import names: in
    /// full, or under a wildcard.
    pub fn find(&self, file: &FileNames<'_>, is_required: bool) -> Option<Match> {
        let is_beneath = |path: &str| {
            let rest = path.trim_start_matches("./").strip_prefix(&self.path);
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '/']))
        };
        let is_named = |import: &&Import| is_beneath(&import.path);
        // An assignment may ask for a header or a module of the student's own.
        let own = file.own_imports.iter().filter(|_| is_required);
        let imported =
            file.library_imports.iter().chain(own).find(is_named).map(|import| import.line);
        let has_all_of_java = self.path.starts_with("java.")
            && file.library_imports.iter().any(|import| import.path == "module.java.base");
        let is_used = |path: &String| {
            if !path.contains('.') {
                return has_all_of_java && self.path.rsplit('.').next() == Some(path);
            }
            is_same(path, &self.path, file.dialect)
                || (file.dialect == Some(Dialect::Python) && is_beneath(path))
        };
        let uses = |word: &&NameUse| {
            let of_library =
                word.meaning.iter().filter(|meaning| meaning.origin == Origin::Library);
            of_library.flat_map(|meaning| &meaning.paths).any(is_used)
        };
        let line = imported.or_else(|| Some(file.tokens.iter().find(uses)?.token.line));
        // It includes every standard header, whether or not the student needs that one.
        let all = file
            .library_imports
            .iter()
            .find(|it| it.path == ALL_HEADERS && !self.path.contains('.'));
        let with_all = all.map(|import| Match { line: import.line, is_certain: is_required });
        line.map(|line| Match { line, is_certain: true }).or(with_all)
    }
}
