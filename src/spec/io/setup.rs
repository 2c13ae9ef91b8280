//! Reading the `[io]` table and the `[[mistakes]]`.

use serde::Serialize;

use super::tables::{Compare, IoTable, Prompts};
use crate::graders::io::{Answers, clean_input, input_changes, lacks_line_end};
use crate::model::{AuthorError, Case, Expected, Files, Matching, Mode};
use crate::runner::StaffSource;
use crate::spec::dir::SpecDir;
use crate::spec::document::Document;
use crate::spec::source::SpecSource;

/// Those tables with their files read. The spec's digest covers its serialized form.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Setup {
    pub reference: Option<StaffSource>,
    pub generator: Option<StaffSource>,
    pub checker: Option<StaffSource>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interactor: Option<StaffSource>,
    /// One for each of the document's mistakes.
    pub wrong_solutions: Vec<StaffSource>,
    pub overlay: Files,
    pub writes: Vec<String>,
    /// What every case starts from.
    #[serde(rename = "blank")]
    pub template: Case,
}

impl Setup {
    pub(in crate::spec) fn read(
        document: &Document,
        source: &SpecSource,
        dir: &mut SpecDir,
    ) -> Result<Setup, AuthorError> {
        let table = document.io.clone().unwrap_or_default();
        let mut program = |path: &String, at: &str| {
            let files = dir.tree(path).map_err(|error| source.point(error, at))?;
            Ok::<_, AuthorError>(StaffSource { path: path.clone(), files })
        };
        let mut wrong_solutions = Vec::new();
        for (number, mistake) in document.mistakes.iter().enumerate() {
            let is_plain = |c: char| c.is_alphanumeric() || "-_.".contains(c);
            if mistake.code.is_empty() || !mistake.code.chars().all(is_plain) {
                let help = "write one such as \"starts-at-zero\"";
                return Err(source.error(
                    &format!("mistakes.{number}.code"),
                    "a code is words joined by hyphens",
                    help,
                ));
            }
            wrong_solutions
                .push(program(&mistake.solution, &format!("mistakes.{number}.solution"))?);
        }
        let reference = match (&document.reference, &table.reference) {
            (Some(_), Some(_)) => {
                return Err(source.error("io.reference", "`reference` is set twice", "keep one"));
            }
            (Some(path), None) => Some(program(path, "reference")?),
            (None, path) => path.as_ref().map(|path| program(path, "io.reference")).transpose()?,
        };
        let mut named = |path: &Option<String>, key: &str| {
            path.as_ref().map(|path| program(path, &format!("io.{key}"))).transpose()
        };
        let mut setup = Setup {
            reference,
            generator: named(&table.generator, "generator")?,
            checker: named(&table.checker, "checker")?,
            interactor: named(&table.interactor, "interactor")?,
            wrong_solutions,
            overlay: named(&table.overlay, "overlay")?.map(|laid| laid.files).unwrap_or_default(),
            writes: table.writes.clone(),
            template: Case { args: table.args.clone(), raw: table.raw, ..Case::default() },
        };
        for (name, saved) in
            named(&table.files, "files")?.map(|data| data.files).unwrap_or_default()
        {
            setup
                .template
                .input_changes
                .extend(input_changes(&saved).into_iter().filter(|_| !table.raw));
            if !table.raw && lacks_line_end(&saved) {
                setup.template.unended.files.insert(name.clone());
            }
            setup.template.files.insert(name, if table.raw { saved } else { clean_input(&saved) });
        }
        let matching = match &table.compare {
            Some(compare) => {
                setup.matching(compare).map_err(|error| source.point(error, "io.compare"))?
            }
            None if setup.checker.is_some() || setup.interactor.is_some() => {
                Matching::by(Mode::Checker)
            }
            None => Matching::default(),
        };
        setup.template.expected = Expected { matching, ..Expected::default() };
        setup.validate(&table).map_err(|(key, error)| source.point(error, &format!("io.{key}")))?;
        Ok(setup)
    }

    fn validate(&self, table: &IoTable) -> Result<(), (&'static str, AuthorError)> {
        table
            .input_file
            .iter()
            .try_for_each(|name| validate_name(name))
            .map_err(|e| ("input_file", e))?;
        table.writes.iter().try_for_each(|name| validate_name(name)).map_err(|e| ("writes", e))?;
        let beside_interactor = [
            ("checker", table.checker.is_some()),
            ("prompts", table.prompts == Some(Prompts::Ignore)),
            ("input_file", table.input_file.is_some()),
            ("writes", !table.writes.is_empty()),
        ];
        if let Some((key, _)) =
            beside_interactor.iter().find(|key| key.1 && self.interactor.is_some())
        {
            let error = AuthorError::new(format!("`{key}` does not go with `interactor`"));
            return Err((key, error.help("remove one: an interactor alone reads the input and all the output, and gives the verdict")));
        }
        if self.generator.is_some()
            && !Answers::can_judge_new_inputs(&self.template, self.reference.is_some())
        {
            let error = AuthorError::new("nothing can answer a generated input");
            return Err((
                "generator",
                error.help(
                    "add `reference` or `checker`, and do not compare by `regex` or `contains`",
                ),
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

    pub(super) fn matching(&self, compare: &Compare) -> Result<Matching, AuthorError> {
        let how = match compare {
            Compare::Text(mode) => Matching::by(*mode),
            Compare::Table(how) => (**how).clone(),
        };
        let is_checker = how.by == Mode::Checker;
        let has_either = how.absolute_tolerance.or(how.relative_tolerance).is_some();
        let errors = [
            (
                !is_checker && self.interactor.is_some(),
                "the interactor judges every case",
                "remove `compare`, or give the interactor flags with `{ by = \"checker\", args = [...] }`",
            ),
            (
                is_checker && self.checker.is_none() && self.interactor.is_none(),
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
        match errors.into_iter().find(|(is_made, ..)| *is_made) {
            Some((_, message, help)) => Err(AuthorError::new(message).help(help)),
            None => Ok(how),
        }
    }
}

/// A name in the program's folder.
pub(super) fn validate_name(name: &str) -> Result<(), AuthorError> {
    if name.split('/').any(|part| ["", ".", ".."].contains(&part))
        || name.contains(['\\', ':', '\0'])
    {
        return Err(AuthorError::new(format!(
            "`{name}` is not a name within the program's folder"
        ))
        .help("write one such as \"data.txt\" or \"data/a.txt\""));
    }
    Ok(())
}
