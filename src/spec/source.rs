//! The text of a spec file: parsing it, and pointing into it.

use serde::Deserialize;
use toml::de::{DeTable, DeValue, Deserializer};

use super::document::{Document, SPEC_FORMAT};
use crate::model::AuthorError;
use crate::{assignments, text};

/// Keys of `compare` that authors tend to put in the table above it.
const COMPARE_KEYS: [&str; 4] =
    ["tolerance", "absolute_tolerance", "relative_tolerance", "ignore_case"];

/// The tables that a spec may have several of.
const REPEATED_TABLES: [&str; 3] = ["criteria", "mistakes", "examples"];

#[derive(Clone, Debug)]
pub struct SpecSource {
    /// The file as messages name it.
    pub name: String,
    pub text: String,
}

impl SpecSource {
    pub fn parse(&self) -> Result<Document, AuthorError> {
        // A later format may have keys that this release does not know, so look at it first.
        let table: toml::Table = toml::from_str(&self.text).map_err(|e| self.explain(&e))?;
        match table.get("format").and_then(toml::Value::as_integer) {
            Some(format) if format != i64::from(SPEC_FORMAT) => {
                let error = AuthorError::new(format!("this whymark cannot read format {format}"))
                    .help(format!(
                        "it reads `format = {SPEC_FORMAT}`; a later one needs a newer whymark"
                    ));
                Err(self.point(error, "format"))
            }
            _ => self.deserialize().map_err(|error| self.explain(&error)),
        }
    }

    fn deserialize(&self) -> Result<Document, toml::de::Error> {
        let mut root = DeTable::parse(&self.text)?;
        let options = Deserialize::deserialize(Deserializer::from(root.clone()))?;
        for name in assignments::names() {
            root.get_mut().remove(name);
        }
        Ok(Document { options, ..Deserialize::deserialize(Deserializer::from(root))? })
    }

    /// Points an error at the value under a path such as `criteria.2.cases`, or at the nearest
    /// table above it that is written. An error that names another file is left as it is.
    pub fn point(&self, error: AuthorError, path: &str) -> AuthorError {
        if error.0.file.is_some() {
            return error;
        }
        let mut span = 0..0;
        if let Ok(root) = DeTable::parse(&self.text) {
            let root = DeValue::Table(root.into_inner());
            let mut value = &root;
            for step in path.split('.') {
                let by_index = || value.get(step.parse::<usize>().ok()?);
                let Some(inner) = value.get(step).or_else(by_index) else { break };
                (span, value) = (inner.span(), inner.get_ref());
            }
        }
        error.in_file(&self.name).at(&self.text, span)
    }

    pub fn error(
        &self,
        path: &str,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> AuthorError {
        self.point(AuthorError::new(message).help(help), path)
    }

    fn explain(&self, error: &toml::de::Error) -> AuthorError {
        let message = error.message();
        let quoted: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
        let span = error.span().unwrap_or(0..0);
        let line = self.text.get(..span.start).map_or(0, |before| before.matches('\n').count());
        let line = self.text.lines().nth(line).unwrap_or_default();
        let explained = match quoted.split_first() {
            Some((key, known)) if known.contains(&"compare") && COMPARE_KEYS.contains(key) => {
                AuthorError::new(format!("the key `{key}` belongs inside `compare`"))
                    .help(format!("write `compare = {{ {key} = ... }}`"))
            }
            Some((key, known)) if message.starts_with("unknown field") => {
                let tables = known.contains(&"rules").then(assignments::names);
                unknown("key", key, [known, &tables.unwrap_or_default()].concat())
            }
            Some((value, known)) if message.starts_with("unknown variant") => {
                unknown("value", value, known.iter().copied())
            }
            Some((key, _)) if message.starts_with("missing field") => {
                AuthorError::new(format!("the key `{key}` is missing")).help(match *key {
                    "format" => format!("begin the file with `format = {SPEC_FORMAT}`"),
                    _ => format!("add a line `{key} = ...` here"),
                })
            }
            _ if let Some(error) = wrong_brackets(line, message) => error,
            _ if message.starts_with("duplicate key") => {
                let key = self.text.get(span.clone()).unwrap_or_default();
                AuthorError::new(format!("`{key}` is set twice")).help("keep one of the two")
            }
            _ if let Some(error) = wrong_kind(message, self.text.get(span.clone())) => error,
            _ if line.contains(['“', '”', '‘', '’']) => {
                AuthorError::new(message).help("use straight quotes, not a word processor's")
            }
            _ if line.contains('\u{A0}') => AuthorError::new(message)
                .help("this line has a no-break space; type its spaces again"),
            _ if has_decimal_comma(line) => {
                AuthorError::new(message).help("write numbers with a decimal point, not a comma")
            }
            _ if line.contains('\\') => {
                AuthorError::new(message).help("write paths with `/`, or in 'single quotes'")
            }
            _ => AuthorError::new(message)
                .help("docs/reference/keys.md shows how each key is written"),
        };
        explained.in_file(&self.name).at(&self.text, span)
    }
}

/// The error for `[criteria]` in place of `[[criteria]]`, or `[[io]]` in place of `[io]`.
fn wrong_brackets(line: &str, message: &str) -> Option<AuthorError> {
    let header = line.split('#').next()?.trim();
    let name = header.strip_prefix('[')?.strip_suffix(']')?.trim_matches(['[', ']', ' ']);
    let (right, why) = match (REPEATED_TABLES.contains(&name), header.starts_with("[[")) {
        (true, false) => (format!("[[{name}]]"), "double brackets, since there may be several"),
        (true, true) if message.starts_with("duplicate key") => {
            (format!("[[{name}]]"), "double brackets each time, and an earlier one lacks them")
        }
        (false, true) if message.starts_with("invalid ") && !name.contains(['"', '\'', ',']) => {
            (format!("[{name}]"), "single brackets, since there is only one")
        }
        _ => return None,
    };
    Some(AuthorError::new(format!("`{name}` takes {why}")).help(format!("write `{right}`")))
}

/// Serde's `invalid type: string "1", expected f64` and its like, in an author's words.
fn wrong_kind(message: &str, value: Option<&str>) -> Option<AuthorError> {
    let rest = message.strip_prefix("invalid type: ").or(message.strip_prefix("invalid value: "))?;
    let (found, wanted) = rest.rsplit_once(", expected ")?;
    let value = value.filter(|value| !value.contains('\n')).unwrap_or("...");
    let bare = value.trim_matches(['"', '\'']);
    let found = match found.split(' ').next()? {
        "string" => "text in quotes",
        "sequence" => "a list",
        "map" => "a table",
        _ => &format!("`{value}`"),
    };
    let unquoted = |fits: bool, example: &str| {
        if fits && bare != value {
            format!("write {bare} without the quotes")
        } else {
            format!("write {example}")
        }
    };
    let is_whole = bare.parse::<u64>().is_ok();
    let (wanted, help) = match wanted {
        "f32" | "f64" => ("a number", unquoted(bare.parse::<f64>().is_ok(), "one such as 0.5")),
        "u8" => ("a whole number from 0 to 255", unquoted(is_whole, "one such as 2")),
        "u16" | "u32" | "u64" | "usize" | "i32" | "i64" => {
            ("a whole number that is not negative or huge", unquoted(is_whole, "one such as 2"))
        }
        "a boolean" => (
            "true or false",
            unquoted(bare.parse::<bool>().is_ok(), "`true` or `false`, without quotes"),
        ),
        "a sequence" if bare == value => ("a list", "put the items in square brackets".to_owned()),
        "a sequence" => {
            let words = toml::Value::from(bare.split_whitespace().collect::<Vec<_>>());
            ("a list", format!("put each item by itself in square brackets, as in {words}"))
        }
        _ if wanted == "a map" || wanted.starts_with("struct ") => {
            ("a table", "write `{ key = value }`; docs/reference/keys.md lists the keys".to_owned())
        }
        "a string" if found == "a list" => {
            ("one text", "give one value, without square brackets".to_owned())
        }
        _ if wanted.starts_with("a string") => {
            (wanted, "put the value in quotes, with its unit if it has one".to_owned())
        }
        _ => (wanted, "docs/reference/keys.md shows how each key is written".to_owned()),
    };
    Some(AuthorError::new(format!("this must be {wanted}, not {found}")).help(help))
}

fn has_decimal_comma(line: &str) -> bool {
    let mut values = line.split('=').skip(1).filter_map(|value| value.trim_start().split_once(','));
    values.any(|(whole, rest)| {
        whole.parse::<i64>().is_ok() && rest.starts_with(|c: char| c.is_ascii_digit())
    })
}

/// The error for a name that is not one of the known ones.
pub fn unknown<'a>(
    what: &str,
    name: &str,
    known: impl IntoIterator<Item = &'a str> + Clone,
) -> AuthorError {
    let all = text::list(known.clone().into_iter().map(|name| format!("`{name}`")), "or");
    AuthorError::new(format!("unknown {what} `{name}`")).help(match text::nearest(name, known) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None if all.is_empty() => "there is none to choose here, so remove it".to_owned(),
        None => format!("use {all}"),
    })
}
