//! The `growth` table of a criterion.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::class::GrowthClass;
use super::counted::Program;
use super::judge::{GROWTH, GrowthJudge};
use super::sizes::{self, Size};
use crate::digest::Digest;
use crate::graders::{
    AssignmentParts, Copied, CriterionKind, Grader, KeyError, SpecFacts, SpecFiles, Trials,
    key_error, read_list,
};
use crate::model::{AuthorError, CallCase, Case, CaseKind, Error, Fault, Files, Points};
use crate::project;
use crate::runner::StaffSource;

/// How fast the program's work may grow.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GrowthTable {
    /// The fastest growth that earns the points. It may have `O(...)` round it.
    pub at_most: GrowthClass,
    /// The call whose steps are counted, in Python, Java or JavaScript. `{n}` stands for the size.
    /// Make it return what is to be checked.
    pub call: Option<String>,
    /// Statements before the call, which are not counted. `{n}` stands for the size.
    pub setup: Option<String>,
    /// In place of a call: a program that is given a seed and n, and prints an input of that size.
    pub generator: Option<String>,
    /// In a copy that has no reference: the file in which `whymark publish` stored the sizes.
    pub list: Option<String>,
    #[serde(skip)]
    generator_files: Files,
    /// An error is why this machine could not make them.
    #[serde(skip)]
    sizes: Option<Result<Vec<Size>, Fault>>,
}

impl GrowthTable {
    pub fn call_for(&self, n: u64) -> Option<CallCase> {
        let fill = |code: &String| code.replace("{n}", &n.to_string());
        let setup = self.setup.as_ref().map(fill).unwrap_or_default();
        Some(CallCase { setup, expression: fill(self.call.as_ref()?), ..CallCase::default() })
    }

    fn case_for(&self, size: &Size, assignment: &AssignmentParts) -> Case {
        size.case(self.call_for(size.n), assignment)
    }

    fn find_sizes(&self, trials: &Trials<'_>) -> Result<Vec<Size>, Error> {
        let Trials { runner, assignment, .. } = *trials;
        let (reference, all) = (assignment.reference_program(), self.at_most.sizes());
        let calls = Vec::from_iter(all.iter().filter_map(|n| Some((*n, self.call_for(*n)?))));
        let mut sizes = match (&self.generator, reference) {
            (Some(path), _) => {
                let source =
                    StaffSource { path: path.clone(), files: self.generator_files.clone() };
                sizes::of_generator(trials, source, all)?
            }
            (None, Some(reference)) => sizes::of_calls(trials, reference, calls)?,
            (None, None) => {
                let error =
                    AuthorError::new("the call needs a reference solution, which answers it");
                return Err(error.help("add `reference = \"solution\"` at the top of the spec, or use a `generator`").into());
            }
        };
        let Some(files) = reference.map(|program| &program.source.files) else { return Ok(sizes) };
        let cases = sizes.iter().map(|size| self.case_for(size, assignment)).collect();
        let mut plain =
            Program::new((runner, assignment), files.clone(), assignment.solution_options(), cases);
        if let Some(mut counted) = plain.counted((runner, assignment), files)? {
            for (index, size) in sizes.iter_mut().enumerate() {
                let work = counted.count(index, &assignment.limits)?.filter(|work| !work.is_capped);
                size.reference_steps = work.map(|work| work.steps);
                if size.reference_steps.is_none() {
                    break;
                }
            }
        }
        Ok(sizes)
    }
}

impl CriterionKind for GrowthTable {
    fn read(&mut self, files: &mut dyn SpecFiles) -> Result<(), KeyError> {
        let has_size =
            [&self.setup, &self.call].into_iter().flatten().any(|code| code.contains("{n}"));
        match (&self.call, &self.generator, &self.list) {
            (.., Some(path)) => self.sizes = Some(Ok(read_list(files, path)?)),
            (Some(_), None, _) if has_size => {}
            (Some(_), None, _) => {
                let help = "write `{n}` for it, as in `setup = \"xs = list(range({n}))\"`";
                return Err(key_error("call", "neither `call` nor `setup` uses the size", help));
            }
            (None, Some(path), _) if self.setup.is_none() => {
                self.generator_files =
                    files.tree(path).map_err(|error| ("generator".into(), error))?;
            }
            _ => {
                let help = "give `call` with any `setup`, or else `generator`";
                return Err(key_error(
                    "at_most",
                    "`growth` needs one way to make an input of size n",
                    help,
                ));
            }
        }
        Ok(())
    }

    fn is_incomplete(&self) -> bool {
        self.sizes.is_none()
    }

    fn complete(&mut self, trials: &Trials<'_>) -> Result<(), KeyError> {
        self.sizes = Some(match self.find_sizes(trials) {
            Ok(sizes) => Ok(sizes),
            Err(Error::Fault(fault)) => Err(fault),
            Err(Error::Author(error)) => {
                return Err((if self.call.is_some() { "call" } else { "generator" }.into(), error));
            }
        });
        Ok(())
    }

    fn cases(&self, criterion: &str) -> Vec<Case> {
        vec![Case { kind: CaseKind::BuiltIn(GROWTH), ..Case::new(criterion, "") }]
    }

    fn grader(&self, spec: &SpecFacts<'_>, _: Option<Points>) -> Result<Grader, KeyError> {
        let options = &spec.assignment.options;
        if let Some(why) =
            self.call_for(1).and_then(|call| project::call_syntax_error(&(&call).into(), options))
        {
            let help = "`call` is one expression, and `setup` holds any statements before it. C, C++ and Rust need a `generator`";
            return Err(key_error("call", why, help));
        }
        let with_cases = |sizes: Vec<Size>| {
            Vec::from_iter(
                sizes.into_iter().map(|size| (size.clone(), self.case_for(&size, spec.assignment))),
            )
        };
        let sizes = self.sizes.clone().unwrap_or(Ok(Vec::new())).map(with_cases);
        let judge =
            GrowthJudge { at_most: self.at_most, sizes, assignment: Arc::clone(spec.assignment) };
        Ok(Grader {
            runs_by_itself: true,
            needs_program: false,
            ..Grader::new(&[GROWTH], Arc::new(judge))
        })
    }

    fn add_to(&self, digest: &mut Digest) {
        // The reference's steps differ from one compiler to another, and decide nothing.
        for mut size in self.sizes.iter().flatten().flatten().cloned() {
            size.reference_steps = None;
            digest.add_json(&size);
        }
    }

    fn copy(&mut self, folder: &str, _: bool) -> Result<Copied, Fault> {
        let (sizes, path) = (self.sizes.clone().transpose()?, format!("{folder}/sizes.json"));
        (self.generator, self.list) = (None, Some(path.clone()));
        Ok(Copied {
            files: Files::from([(path, serde_json::json!(sizes).to_string().into())]),
            withheld: 0,
        })
    }
}
