//! Errors that are not the student's. A student's mistake is data in the report, never an error.

use std::fmt;
use std::ops::Range;

/// The grader could not do its job. The work stays ungraded, and the exit code is 3.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Fault(pub String);

impl Fault {
    /// `attempt` completes "could not ...".
    pub fn could_not(attempt: impl fmt::Display, error: impl fmt::Display) -> Fault {
        Fault(format!("could not {attempt}: {error}"))
    }
}

/// A mistake in the command line, a spec, a fixture or another of the instructor's files. The exit
/// code is 2.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AuthorError(pub Box<Diagnostic>);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Diagnostic {
    pub message: String,
    /// How to mend it.
    pub help: Option<String>,
    pub file: Option<String>,
    /// The file's decoded text, and the bytes of it to point at.
    pub place: Option<(String, Range<usize>)>,
}

impl AuthorError {
    /// `why` continues a sentence that begins with the file's name.
    pub fn about_file(file: &str, why: &str) -> AuthorError {
        AuthorError::new(format!("{file} {why}")).help("mend that file")
    }

    pub fn new(message: impl Into<String>) -> AuthorError {
        AuthorError(Box::new(Diagnostic { message: message.into(), ..Diagnostic::default() }))
    }

    pub fn help(mut self, help: impl Into<String>) -> AuthorError {
        self.0.help = Some(help.into());
        self
    }

    /// Names the file, unless one is named already.
    pub fn in_file(mut self, file: impl fmt::Display) -> AuthorError {
        self.0.file.get_or_insert_with(|| file.to_string());
        self
    }

    /// Points at these bytes of `text`, unless it points somewhere already.
    pub fn at(mut self, text: &str, span: Range<usize>) -> AuthorError {
        let start = text.floor_char_boundary(span.start);
        let end = text.ceil_char_boundary(span.end).max(start);
        self.0.place.get_or_insert_with(|| (text.to_owned(), start..end));
        self
    }

    /// Points at a whole line of `text`, counted from 1.
    pub fn at_line(self, text: &str, line: usize) -> AuthorError {
        let before = text.split_inclusive('\n').take(line.saturating_sub(1));
        let start: usize = before.map(str::len).sum();
        let length = text[start..].lines().next().map_or(0, str::len);
        self.at(text, start..start + length)
    }

    /// The line and column that it points at, counted from 1.
    pub fn position(&self) -> Option<(usize, usize)> {
        let (text, span) = self.0.place.as_ref()?;
        let before = &text[..span.start];
        let column = before.chars().rev().take_while(|&c| c != '\n').count();
        Some((before.matches('\n').count() + 1, column + 1))
    }
}

impl fmt::Display for AuthorError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.0.file, self.position()) {
            (Some(file), Some((line, column))) => write!(f, "{file}:{line}:{column}: ")?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, Some((line, _))) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        f.write_str(&self.0.message)?;
        self.0.help.iter().try_for_each(|help| write!(f, "; {help}"))
    }
}

impl std::error::Error for AuthorError {}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Author(#[from] AuthorError),
    #[error(transparent)]
    Fault(#[from] Fault),
}
