//! Running a linter on the student's own files, and counting what it finds.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use itertools::Itertools;

use super::formats::Reported;
use super::linters::Linter;
use super::own_lines::OwnLines;
use crate::digest::Digest;
use crate::graders::{AssignmentParts, Batch, CheckResult, Context, Judge, Judgement};
use crate::languages::paths::{file_name, is_vendored};
use crate::languages::{self, ToolRequest};
use crate::model::{Bytes, Case, Fault, Files, Finding, Lint, LintFinding, Location, Points, Run};
use crate::runner::StaffProgramError;
use crate::syntax::{ParsedFile, notebook};
use crate::{project, text};

/// The name of the check, and the `built_in` field of its case.
pub const LINT: &str = "lint";
const MAX_LISTED: usize = 500;
const MAX_LISTED_PER_RULE: usize = 50;
const MAX_MESSAGE_CHARACTERS: usize = 300;

pub struct LintJudge {
    pub name: String,
    pub linter: Linter,
    pub command: Vec<String>,
    pub support: Files,
    pub points: Points,
    pub each: Points,
    pub per_rule: usize,
    pub assignment: Arc<AssignmentParts>,
}

impl Judge for LintJudge {
    fn checks(&self, _: &Case) -> Vec<&'static str> {
        vec![LINT]
    }

    fn judge(&self, batch: &Batch<'_>) -> Result<Vec<Judgement>, StaffProgramError> {
        let judge = |criterion: &str| {
            Ok(match self.lint(batch.context, criterion)? {
                Ok(lint) => {
                    let credit = lint.score().fraction_of(self.points);
                    let result = lint.summary().map_or(CheckResult::right(LINT), |finding| {
                        CheckResult::partly(LINT, credit, finding)
                    });
                    Judgement { lint: Some(Box::new(lint)), ..Judgement::from_iter([result]) }
                }
                Err(why) => Judgement::from_iter([CheckResult::wrong(LINT, Finding::new(why))]),
            })
        };
        batch.case_runs.iter().map(|one| judge(&one.case.name)).collect()
    }
}

impl LintJudge {
    /// The inner error is why the work earns nothing.
    fn lint(&self, context: Context<'_>, criterion: &str) -> Result<Result<Lint, String>, Fault> {
        let options = &self.assignment.options;
        let mut code = project::clean(context.files);
        code.retain(|path, _| languages::is_code(path) || options.language_of(path).is_some());
        let is_replaced =
            |path: &str| options.overlay.keys().any(|own| file_name(own) == file_name(path));
        let own = code.iter().filter(|(path, _)| {
            !context.unused.contains(*path) && !is_replaced(path) && !is_vendored(path)
        });
        let own =
            own.map(|(path, saved)| (path, OwnLines::new(path, saved, &self.assignment.starter)));
        let mut own: BTreeMap<&String, OwnLines> =
            own.filter(|(_, lines)| lines.has_code).collect();
        let Some(&first) = own.keys().next() else {
            return Ok(Err("There is no code of your own to check yet.".into()));
        };
        own.retain(|path, _| self.reads(path) && notebook::source_of(path, &code[*path]).is_none());
        if own.is_empty() {
            let name = notebook::source_of(first, &code[first]).unwrap_or(first.clone());
            return Err(Fault(format!("{} cannot check {name}", self.name)));
        }
        let named = own.keys().filter(|path| own.len() == 1 || !is_header(path));
        let run = self.run(context, &code, &named.map(|path| path.to_string()).collect_vec())?;
        let is_broken =
            |path: &&&String| !ParsedFile::new(path, text::decode(&code[**path])).is_well_formed();
        match self.read(&run) {
            Ok(reported) => Ok(Ok(self.count(reported, &own, criterion))),
            Err(_)
                if !self.linter.languages.is_empty()
                    && let Some(path) = own.keys().find(is_broken) =>
            {
                Ok(Err(format!("{path} has a syntax error, so its style cannot be checked.")))
            }
            Err(why) => Err(Fault(format!("{} failed: {}", self.name, text::excerpt(&why, 400)))),
        }
    }

    fn reads(&self, path: &str) -> bool {
        let mut known = self.linter.languages.iter().filter_map(|name| languages::named(name));
        self.linter.languages.is_empty()
            || known.any(|it| it.definition().is_source(path) || it.definition().is_header(path))
    }

    /// Only source files are there, so no configuration of the student's is found.
    fn run(&self, context: Context<'_>, code: &Files, named: &[String]) -> Result<Run, Fault> {
        let options = &self.assignment.options;
        let unmarked = |(path, saved): (&String, &Bytes)| {
            let markers = self.linter.markers.iter();
            (
                path.clone(),
                markers.fold(text::decode(saved), |code, (old, new)| code.replace(old, new)).into(),
            )
        };
        let overlay = options.overlay.iter().filter(|(path, _)| is_header(path));
        let of_work = named.first().and_then(|path| options.language_of(path));
        context.runner.run_tool(&ToolRequest {
            language: self.linter.languages.first().copied().or(of_work).unwrap_or_default(),
            command: self.command.clone(),
            server: self.linter.server,
            environment: self.linter.environment,
            support: &self.support,
            files: &code.iter().chain(overlay).map(unmarked).collect(),
            named,
            report: self.linter.report,
            dependencies: &options.dependencies,
        })
    }

    /// Exit codes differ from tool to tool, so one counts as a failure only when nothing was reported.
    fn read(&self, run: &Run) -> Result<Vec<Reported>, String> {
        if let Some(failure) = &run.failure {
            return Err(format!("it passed its limit ({})", failure.cause.verdict()));
        }
        let complaint = || {
            let errors = text::output(&run.stderr);
            let lines =
                errors.lines().filter(|line| !line.starts_with('\t') && !line.trim().is_empty());
            let said = lines.tail(3).map(str::trim).join(" ");
            let code = run.exit_code.unwrap_or_default();
            if said.is_empty() {
                format!("it gave no report, and ended with exit code {code}")
            } else {
                said
            }
        };
        let reported = self.linter.format.read(&text::output(&run.stdout)).ok_or_else(complaint)?;
        match reported.iter().find(|one| self.linter.failure_rules.contains(&one.rule.as_str())) {
            Some(Reported { file, line, message, .. }) => {
                Err(format!("{}:{line}: {message}", file_name(file)))
            }
            None if reported.is_empty() && run.exit_code != Some(0) => Err(complaint()),
            None => Ok(reported),
        }
    }

    fn count(
        &self,
        reported: Vec<Reported>,
        own: &BTreeMap<&String, OwnLines>,
        criterion: &str,
    ) -> Lint {
        let is_ignored =
            |rule: &str| self.linter.ignored_rules.iter().any(|start| rule.starts_with(start));
        let placed = reported.into_iter().filter(|one| !is_ignored(&one.rule)).filter_map(|one| {
            let written = one.file.replace('\\', "/");
            let written = languages::paths::normalize(written.trim_start_matches('/'));
            let (path, lines) = own.get_key_value(&written)?;
            let line = one.line.clamp(1, lines.lines.len().max(1) as u32);
            lines.is_own(line).then_some((*path, line, one))
        });
        let (mut counts, mut findings) = (BTreeMap::<String, usize>::new(), Vec::new());
        let mut earlier = HashMap::<String, usize>::new();
        for (path, line, Reported { rule, message, .. }) in
            placed.sorted_by_key(|(path, line, _)| (*path, *line))
        {
            let [rule, message] =
                [rule, message].map(|it| text::excerpt(&it, MAX_MESSAGE_CHARACTERS));
            let count = counts.entry(rule.clone()).or_default();
            *count += 1;
            if *count <= MAX_LISTED_PER_RULE && findings.len() < MAX_LISTED {
                let code = own[path].lines.get(line as usize - 1).map_or("", |code| code.trim());
                let alike = Digest::default()
                    .add(criterion)
                    .add(&rule)
                    .add(file_name(path))
                    .add(code)
                    .hex();
                let number = earlier.entry(alike.clone()).or_default();
                *number += 1;
                let (id, location) =
                    (format!("{alike:.16}-{number}"), Location::new(path.clone(), line));
                findings.push(LintFinding { id, rule, message, location });
            }
        }
        let LintJudge { points, each, per_rule, .. } = *self;
        Lint { tool: self.name.clone(), points, each, per_rule, counts, findings }
    }
}

fn is_header(path: &str) -> bool {
    languages::definitions().any(|language| language.is_header(path))
}
