//! What an `io` spec adds: the instructor's programs, and cases with stored answers.

mod fixture;
pub mod tables;

use serde::Serialize;

pub use fixture::is_companion;

use super::document::Document;
use super::home::Home;
use super::written::SpecSource;
use crate::model::{AuthorError, Case, Expected, Files, Matching, Mode};
use crate::rules::io::{Io, clean_input};
use tables::{Compare, IoTable};

/// The source of one of the instructor's programs.
#[derive(Clone, Debug, Serialize)]
pub struct Program {
    /// As the spec gives it.
    pub path: String,
    pub files: Files,
}

/// The `[io]` table and the `[[mistakes]]`, with their files read.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Setup {
    pub reference: Option<Program>,
    pub generator: Option<Program>,
    pub checker: Option<Program>,
    /// One for each of the document's mistakes.
    pub wrong_solutions: Vec<Program>,
    pub overlay: Files,
    pub writes: Vec<String>,
    /// What every case starts from.
    pub blank: Case,
}

pub fn rules(table: &IoTable) -> Io {
    Io { input_file: table.input_file.clone(), writes: table.writes.clone(), raw: table.raw }
}

impl Setup {
    /// `None` under any other rules.
    pub(super) fn read(
        document: &Document,
        written: &SpecSource,
        home: &mut Home,
    ) -> Result<Option<Setup>, AuthorError> {
        if document.rules != "io" {
            if !document.mistakes.is_empty() {
                let help = "remove the table: these rules know their mistakes already";
                return Err(written.error(
                    "mistakes.0",
                    "only `rules = \"io\"` takes wrong solutions",
                    help,
                ));
            }
            return Ok(None);
        }
        let table = document.io.clone().unwrap_or_default();
        let mut program = |path: &String, at: &str| {
            let files = home.tree(path).map_err(|error| written.point(error, at))?;
            Ok::<_, AuthorError>(Program { path: path.clone(), files })
        };
        let mut wrong_solutions = Vec::new();
        for (number, mistake) in document.mistakes.iter().enumerate() {
            let is_plain = |c: char| c.is_alphanumeric() || "-_.".contains(c);
            if mistake.code.is_empty() || !mistake.code.chars().all(is_plain) {
                let help = "write one such as \"starts-at-zero\"";
                return Err(written.error(
                    &format!("mistakes.{number}.code"),
                    "a code is words joined by hyphens",
                    help,
                ));
            }
            wrong_solutions
                .push(program(&mistake.solution, &format!("mistakes.{number}.solution"))?);
        }
        let mut named = |path: &Option<String>, key: &str| {
            path.as_ref().map(|path| program(path, &format!("io.{key}"))).transpose()
        };
        let mut setup = Setup {
            reference: named(&table.reference, "reference")?,
            generator: named(&table.generator, "generator")?,
            checker: named(&table.checker, "checker")?,
            wrong_solutions,
            overlay: named(&table.overlay, "overlay")?.map(|laid| laid.files).unwrap_or_default(),
            writes: table.writes.clone(),
            blank: Case { args: table.args.clone(), raw: table.raw, ..Case::default() },
        };
        for (name, saved) in
            named(&table.files, "files")?.map(|data| data.files).unwrap_or_default()
        {
            setup.blank.files.insert(name, if table.raw { saved } else { clean_input(&saved) });
        }
        let matching = match &table.compare {
            Some(compare) => {
                setup.matching(compare).map_err(|error| written.point(error, "io.compare"))?
            }
            None if setup.checker.is_some() => Matching::by(Mode::Checker),
            None => Matching::default(),
        };
        setup.blank.expected = Expected { matching, ..Expected::default() };
        setup
            .validate(&table)
            .map_err(|(key, error)| written.point(error, &format!("io.{key}")))?;
        Ok(Some(setup))
    }

    fn validate(&self, table: &IoTable) -> Result<(), (&'static str, AuthorError)> {
        table
            .input_file
            .iter()
            .try_for_each(|name| fixture::validate_name(name))
            .map_err(|e| ("input_file", e))?;
        table
            .writes
            .iter()
            .try_for_each(|name| fixture::validate_name(name))
            .map_err(|e| ("writes", e))?;
        if self.generator.is_some() && !self.answers_new_inputs() {
            let error = AuthorError::new("nothing can answer a generated input");
            return Err((
                "generator",
                error.help("add `reference` or `checker`, and do not compare by `regex`"),
            ));
        }
        if !table.writes.is_empty() && self.reference.is_none() {
            let error =
                AuthorError::new("`writes` takes the files' contents from a reference solution");
            return Err((
                "writes",
                error.help("add `reference`, or give each case's files under `written`"),
            ));
        }
        Ok(())
    }

    /// Whether an input that the spec does not hold can be judged.
    pub fn answers_new_inputs(&self) -> bool {
        match self.blank.expected.matching.by {
            Mode::Regex => false,
            Mode::Checker => true,
            _ => self.reference.is_some(),
        }
    }

    /// Whether the reference has something to fill in.
    pub fn lacks_answer(&self, case: &Case) -> bool {
        let Expected { output, files, matching, .. } = &case.expected;
        self.reference.is_some()
            && case.own.is_none()
            && matching.by != Mode::Regex
            && (output.is_none() || self.writes.iter().any(|name| !files.contains_key(name)))
    }

    fn matching(&self, compare: &Compare) -> Result<Matching, AuthorError> {
        let how = match compare {
            Compare::Text(mode) => Matching::by(*mode),
            Compare::Table(how) => (**how).clone(),
        };
        let is_checker = how.by == Mode::Checker;
        let has_either = how.absolute_tolerance.or(how.relative_tolerance).is_some();
        let slips = [
            (
                is_checker && self.checker.is_none(),
                "there is no checker",
                "name one with `checker` in `[io]`",
            ),
            (
                !is_checker && (!how.args.is_empty() || how.out_of.is_some()),
                "`args` and `out_of` are for a checker",
                "add `by = \"checker\"`, or remove them",
            ),
            (
                is_checker && how.ignore_case,
                "a checker decides for itself what is equal",
                "remove `ignore_case`",
            ),
            (
                how.same_spacing && how.by != Mode::Tokens,
                "`same_spacing` is for tokens",
                "add `by = \"tokens\"`, or remove it",
            ),
            (
                how.has_tolerance() && ![Mode::Lines, Mode::Tokens, Mode::Grid].contains(&how.by),
                "this way of comparing takes no tolerance",
                "compare by `lines`, `tokens` or `grid`",
            ),
            (
                how.tolerance.is_some() && has_either,
                "`tolerance` sets both the absolute and the relative one",
                "remove it, or remove the others",
            ),
        ];
        match slips.into_iter().find(|(is_made, ..)| *is_made) {
            Some((_, message, help)) => Err(AuthorError::new(message).help(help)),
            None => Ok(how),
        }
    }
}
