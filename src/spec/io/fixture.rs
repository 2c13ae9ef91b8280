//! Putting an `io` case together from its table, its input file and the files beside that.

use itertools::Itertools;

use super::setup::{Setup, validate_name};
use super::tables::CaseTable;
use super::{call, command};
use crate::graders::Draw;
use crate::graders::io::{
    Answers, clean_answer, clean_input, input_changes, lacks_line_end, validate_pattern,
};
use crate::model::{AuthorError, Bytes, Case, CaseKind, Files, Matching, Mode};
use crate::spec::dir::SpecDir;
use crate::spec::kind::CaseReader;
use crate::spec::source::unknown;
use crate::text;

/// Whether the file belongs to an input beside it, so that a wide glob must pass it over.
fn is_companion(path: &str) -> bool {
    [".out", ".ans", ".err", ".args", ".exit"].iter().any(|end| path.ends_with(end))
        || [".files/", ".written/"].iter().any(|folder| path.contains(folder))
}

/// A case's parts as they were saved.
#[derive(Default)]
struct SavedCase {
    input: Bytes,
    args: Option<Vec<String>>,
    files: Files,
    output: Option<Bytes>,
    errors: Option<Bytes>,
    exit_code: Option<u8>,
    written: Files,
}

impl CaseReader for Setup {
    fn fixtures(&self, pattern: &str, dir: &SpecDir) -> Result<Vec<String>, AuthorError> {
        Ok(dir.glob(pattern)?.into_iter().filter(|path| !is_companion(path)).collect())
    }

    fn input_kind(&self, wanted: Option<&str>) -> Result<Option<&'static str>, AuthorError> {
        match (wanted, &self.generator) {
            (Some(kind), _) => Err(unknown("kind", kind, [])),
            (None, Some(_)) => Ok(None),
            (None, None) => Err(AuthorError::new("generated cases need a generator")
                .help("name a program with `generator` in `[io]`")),
        }
    }

    fn generated(&self, _: &Draw) -> Result<Case, AuthorError> {
        Ok(self.template.clone())
    }

    /// The table takes precedence over the files beside the input.
    fn read(
        &self,
        table: &CaseTable,
        path: Option<&str>,
        dir: &mut SpecDir,
    ) -> Result<Case, AuthorError> {
        let mut parts =
            path.map(|path| SavedCase::read(path, dir)).transpose()?.unwrap_or_default();
        // Text in the spec is typed without a last line end, and is meant to have one.
        let saved = parts.files.values().chain([&parts.input]);
        let changes = saved.flat_map(|saved| input_changes(saved)).collect_vec();
        let mut unended = self.template.unended.clone();
        unended.input = table.input.is_none() && lacks_line_end(&parts.input);
        unended.files.retain(|name| !parts.files.contains_key(name));
        let files = parts.files.iter().filter(|(_, saved)| lacks_line_end(saved));
        unended.files.extend(files.map(|(name, _)| name.clone()));
        unended.files.retain(|name| !table.files.contains_key(name));
        parts.amend(table)?;
        let raw = table.raw.unwrap_or(self.template.raw);
        let cleaned =
            |saved: Bytes, clean: fn(&[u8]) -> Bytes| if raw { saved } else { clean(&saved) };
        let all_cleaned = |files: Files, clean| {
            files.into_iter().map(move |(name, saved)| (name, cleaned(saved, clean)))
        };

        let mut case =
            Case { input: cleaned(parts.input, clean_input), raw, ..self.template.clone() };
        case.input_changes.extend(changes.into_iter().filter(|_| !raw));
        if !raw {
            case.unended = unended;
        }
        case.args = parts.args.unwrap_or(case.args);
        case.files.extend(all_cleaned(parts.files, clean_input));
        case.expected.output = parts.output.map(|saved| cleaned(saved, clean_answer));
        case.expected.errors = parts.errors.map(|saved| cleaned(saved, clean_answer));
        case.expected.exit_code = parts.exit_code.unwrap_or(0).into();
        case.expected.files.extend(all_cleaned(parts.written, clean_answer));
        if let Some(compare) = &table.compare {
            case.expected.matching = self.matching(compare)?;
        }
        if (table.call.is_some() || table.run.is_some())
            && table.compare.is_none()
            && case.expected.matching.by == Mode::Checker
        {
            case.expected.matching = Matching::default();
        }
        if let Some(call) = call::read(table, case.expected.matching.by)? {
            case.kind = CaseKind::Call(call);
            case.args.clear();
        }
        if let Some(line) = command::read(table, case.expected.matching.by)? {
            case.kind = CaseKind::Command(line);
            case.args.clear();
        } else if case.kind == CaseKind::Input
            && case.expected.errors.is_some()
            && self.interactor.is_some()
        {
            return Err(AuthorError::new("the interactor alone gives the verdict")
                .help("remove `errors`, or the .err file"));
        }
        if case.is_unanswered_call() && self.reference.is_none() {
            return Err(AuthorError::new("this call has no answer")
                .help("add `returns`, `raises` or `output`, or name a `reference`"));
        }
        if case.args.iter().any(|arg| arg.contains('\0')) {
            return Err(AuthorError::new("an argument holds a NUL character").help("remove it"));
        }

        let (expected, called) =
            (&case.expected, path.map_or_else(|| "this case".to_owned(), |path| dir.display(path)));
        let asks_something = expected.texts().next().is_some() || parts.exit_code.is_some();
        let is_computed = self.reference.is_some() && Answers::is_incomplete(&case, &self.writes);
        if case.kind == CaseKind::Input
            && !asks_something
            && !is_computed
            && expected.matching.by != Mode::Checker
        {
            let store = match path {
                Some(path) => format!("put it in {0}.out or {0}.ans", dir.display(stem(path))),
                None => "add `output`".to_owned(),
            };
            let compute = if expected.matching.by.is_pattern() {
                ""
            } else {
                ", or name a `reference` in `[io]`"
            };
            return Err(AuthorError::new(format!("{called} has no answer")).help(store + compute));
        }
        if expected.matching.by == Mode::Contains
            && expected.texts().any(|answer| answer.trim_ascii().is_empty())
        {
            return Err(AuthorError::new(format!(
                "every output contains the empty answer of {called}"
            ))
            .help(
                "give the text to look for, or compare by `lines` to require that there is none",
            ));
        }
        if expected.matching.by == Mode::Regex {
            expected.texts().try_for_each(|answer| validate_pattern(answer)).map_err(|why| {
                AuthorError::new(format!(
                    "the answer of {called} is not a regular expression: {why}"
                ))
                .help("put a `\\` before each of ( ) [ ] { } * + ? . | that stands for itself")
            })?;
        }
        Ok(case)
    }
}

fn stem(path: &str) -> &str {
    path.rsplit_once('.').filter(|(_, end)| !end.contains('/')).map_or(path, |(stem, _)| stem)
}

impl SavedCase {
    fn read(path: &str, dir: &mut SpecDir) -> Result<SavedCase, AuthorError> {
        let named = |end: &str| format!("{}.{end}", stem(path));
        let mut beside = |end: &str| {
            let other = named(end);
            (other != path && dir.is_file(&other)).then(|| dir.read(&other)).transpose()
        };
        let (out, ans, errors) = (beside("out")?, beside("ans")?, beside("err")?);
        let (args, exit) = (beside("args")?, beside("exit")?);
        let bad = |end: &str, message: &str, help: &str| {
            AuthorError::new(message).help(help).in_file(dir.display(&named(end)))
        };
        if out
            .as_ref()
            .zip(ans.as_ref())
            .is_some_and(|(out, ans)| clean_input(out) != clean_input(ans))
        {
            return Err(bad(
                "out",
                "the .ans file beside this one holds another answer",
                "remove one of them",
            ));
        }
        let args = args.map(|saved| {
            shlex::split(&text::decode(&saved)).ok_or_else(|| {
                bad("args", "a quote is never closed", "write the arguments as for a shell")
            })
        });
        let exit_code = exit.map(|saved| {
            text::decode(&saved).trim().parse().map_err(|_| {
                bad("exit", "this is not an exit code", "write one number from 0 to 255")
            })
        });
        Ok(SavedCase {
            args: args.transpose()?,
            exit_code: exit_code.transpose()?,
            output: out.or(ans),
            errors,
            input: dir.read(path)?,
            files: dir.folder_if_any(&named("files"))?,
            written: dir.folder_if_any(&named("written"))?,
        })
    }

    fn amend(&mut self, table: &CaseTable) -> Result<(), AuthorError> {
        for (files, given) in [(&mut self.files, &table.files), (&mut self.written, &table.written)]
        {
            for (name, text) in given {
                validate_name(name)?;
                files.insert(name.clone(), text.as_str().into());
            }
        }
        if let Some(input) = &table.input {
            self.input = input.as_str().into();
        }
        self.args = table.args.clone().or(self.args.take());
        self.output = table.output.as_deref().map(Bytes::from).or(self.output.take());
        self.errors = table.errors.as_deref().map(Bytes::from).or(self.errors.take());
        self.exit_code = table.exit_code.or(self.exit_code);
        Ok(())
    }
}
