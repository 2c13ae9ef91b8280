//! The `lint` table of a criterion.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::formats::LintFormat;
use super::judge::{LINT, LintJudge};
use super::linters::{self, LintTool, Linter};
use crate::digest::Digest;
use crate::graders::{Copied, CriterionKind, Grader, KeyError, SpecFacts, SpecFiles, key_error};
use crate::languages::paths::{file_name, folder};
use crate::languages::{self, Packages};
use crate::model::{Case, CaseKind, Fault, Files, Points};
use crate::text;

const DEFAULT_PER_RULE: u32 = 3;

/// A linter, whose findings on the student's own lines cost points.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LintTable {
    /// `ruff` or `pylint` for Python, `checkstyle` for Java, `clang-tidy` for C and C++, or
    /// `eslint` for JavaScript.
    pub tool: Option<LintTool>,
    /// The tool's own file of rules. A short set for beginners when left out.
    pub config: Option<String>,
    /// Runs any other linter, in place of `tool`. It may use `{files}` and `{config}`.
    pub command: Option<String>,
    /// How that command reports. `"lines"` when left out.
    pub format: Option<LintFormat>,
    /// The points that one finding costs. 1 when left out.
    pub each: Option<Points>,
    /// How many findings of one rule cost points. 3 when left out.
    pub per_rule: Option<u32>,
    /// The configuration, and the XML files beside it that it names.
    #[serde(skip)]
    files: Files,
}

impl LintTable {
    fn linter(&self) -> Linter {
        let format = self.format.unwrap_or_default();
        self.tool.map_or(Linter { format, ..linters::ANY }, LintTool::linter)
    }

    fn check(&self) -> Result<(), KeyError> {
        match (self.tool, &self.command) {
            (None, None) | (Some(_), Some(_)) => {
                let help = "write `tool = \"ruff\"`, or pylint, checkstyle, clang-tidy or eslint; for any other, `command`";
                return Err(key_error("tool", "`lint` needs either a `tool` or a `command`", help));
            }
            (Some(_), None) if self.format.is_some() => {
                return Err(key_error("format", "`format` belongs to a `command`", "remove it"));
            }
            (Some(_), None) => {}
            (None, Some(line)) => {
                let known =
                    if self.config.is_some() { &["files", "config"][..] } else { &["files"] };
                languages::check_command("command", line, known).map_err(|why| {
                    key_error("command", why, "docs/lint.md shows such a command")
                })?;
            }
        }
        if self.each.is_some_and(|each| each < Points::ZERO) {
            return Err(key_error(
                "each",
                "a cost cannot be negative",
                "write what a finding takes off, such as 0.5",
            ));
        }
        match self.per_rule {
            Some(0) => Err(key_error("per_rule", "no finding would count", "give 1 or more")),
            _ => Ok(()),
        }
    }

    /// Its words, with the files that it needs besides the student's.
    fn command(&self, jars: &Files) -> Result<(Vec<String>, Files), KeyError> {
        let (linter, mut support) = (self.linter(), self.files.clone());
        let (default_name, default_text) = linter.default_config;
        let name = self.config.as_deref().map_or(default_name, file_name);
        let written =
            support.get(name).map_or(default_text.to_owned(), |saved| text::decode(saved));
        let unreadable = || {
            key_error(
                "config",
                format!("this is no file of rules for {}", linter.name),
                "mend its XML",
            )
        };
        let adapted = (linter.adapt_config)(&written).ok_or_else(unreadable)?;
        support.insert(name.to_owned(), adapted.into());
        support.extend(linter.support.iter().map(|&(name, code)| (name.to_owned(), code.into())));

        let split = |line: &str| Vec::from_iter(line.split(' ').map(String::from));
        let mut words = match &self.command {
            Some(line) => shlex::split(line).unwrap_or_default(),
            None => split(linter.command),
        };
        if !words.iter().any(|word| word == "{files}") {
            words.push("{files}".into());
        }
        let has_jar = |start: &str| jars.keys().any(|path| file_name(path).starts_with(start));
        if let Some((_, java)) = linter.jar.filter(|(start, _)| has_jar(start)) {
            words.splice(0..1, split(java));
            support.extend(
                jars.iter().map(|(path, jar)| (format!("lib/{}", file_name(path)), jar.clone())),
            );
        }
        let config = format!("{{program}}{name}");
        Ok((words.iter().map(|word| word.replace("{config}", &config)).collect(), support))
    }
}

impl CriterionKind for LintTable {
    fn read(&mut self, files: &mut dyn SpecFiles) -> Result<(), KeyError> {
        self.check()?;
        let Some(path) = &self.config else { return Ok(()) };
        let at_config = |error| ("config".to_owned(), error);
        self.files = files.tree(path).map_err(at_config)?;
        let not_a_file = || key_error("config", "this is a folder", "name the file of rules in it");
        let written = text::decode(self.files.get(file_name(path)).ok_or_else(not_a_file)?);
        for other in files.entries(&format!("{}*.xml", folder(path))).map_err(at_config)? {
            if written.contains(file_name(&other)) {
                self.files.extend(files.tree(&other).map_err(at_config)?);
            }
        }
        Ok(())
    }

    fn packages(&self) -> Packages {
        (self.linter().packages)()
    }

    fn uses_starter(&self) -> bool {
        true
    }

    fn cases(&self, criterion: &str) -> Vec<Case> {
        vec![Case { kind: CaseKind::BuiltIn(LINT), ..Case::new(criterion, "") }]
    }

    fn grader(&self, spec: &SpecFacts<'_>, points: Option<Points>) -> Result<Grader, KeyError> {
        let varies =
            || key_error("each", "the points of `lint` differ by the contract", "give one number");
        let (command, support) = self.command(&spec.assignment.options.dependencies.jars)?;
        let linter = self.linter();
        let judge = LintJudge {
            name: if self.tool.is_some() { linter.name } else { file_name(&command[0]) }.to_owned(),
            linter,
            command,
            support,
            points: points.ok_or_else(varies)?,
            each: self.each.unwrap_or(Points::whole(1)),
            per_rule: self.per_rule.unwrap_or(DEFAULT_PER_RULE) as usize,
            assignment: Arc::clone(spec.assignment),
        };
        Ok(Grader { needs_program: false, ..Grader::new(&[LINT], Arc::new(judge)) })
    }

    fn add_to(&self, digest: &mut Digest) {
        digest.add_json(&self.files);
    }

    fn copy(&mut self, folder: &str, _: bool) -> Result<Copied, Fault> {
        self.config = self.config.as_ref().map(|path| format!("{folder}/{}", file_name(path)));
        let files =
            self.files.iter().map(|(name, saved)| (format!("{folder}/{name}"), saved.clone()));
        Ok(Copied { files: files.collect(), withheld: 0 })
    }
}
