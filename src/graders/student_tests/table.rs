//! The `student_tests` table of a criterion.

use std::sync::Arc;

use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::bugs::{Bug, Solutions};
use super::finder::TestFinder;
use super::judge::{STUDENT_TESTS, StudentTestsJudge, case_name};
use super::slips;
use crate::digest::Digest;
use crate::graders::{
    Copied, CriterionKind, Grader, KeyError, Solution, SpecFacts, SpecFiles, Trials, key_error,
    read_list,
};
use crate::languages::Packages;
use crate::languages::paths::extension;
use crate::model::{Case, CaseKind, Error, Fault, Files, Points};
use crate::runner::RunError;
use crate::text;

const MAX_BUGS: usize = 200;

/// The student's own tests, which must pass on the reference and fail on wrong solutions.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct StudentTestsTable {
    /// A glob in the submission, at any depth: tests of any built-in framework, or pairs of an
    /// input `X.in` and its output `X.out`.
    pub files: String,
    /// A glob of up to 200 wrong solutions, each a file or a folder. Each is laid over the
    /// reference, so it need hold only the file that differs, under any name. The `[[mistakes]]`,
    /// or else slips in the reference when left out.
    pub bugs: Option<String>,
    /// How many bugs earn all the points. All when left out.
    pub need: Option<u32>,
    /// In a copy that has no reference: the file in which `whymark publish` stored the solutions.
    pub list: Option<String>,
    /// Those of `bugs`, by their paths.
    #[serde(skip)]
    written: Vec<(String, Files)>,
    /// An error is why this machine could not make them.
    #[serde(skip)]
    solutions: Option<Result<Solutions, Fault>>,
}

impl StudentTestsTable {
    fn finder(&self) -> Result<TestFinder, KeyError> {
        let refuse = |error: globset::Error| {
            key_error(
                "files",
                format!("this is not a glob: {}", error.kind()),
                "write one such as \"test_*.py\"",
            )
        };
        TestFinder::new(&self.files).map_err(refuse)
    }

    fn bugs(&self) -> &[Bug] {
        self.solutions.as_ref().and_then(|it| it.as_ref().ok()).map_or(&[], |it| &it.bugs)
    }

    fn find_bugs(
        &self,
        trials: &Trials<'_>,
        finder: &TestFinder,
        reference: &Files,
    ) -> Result<Vec<Bug>, RunError> {
        let bug = |name: &String, files: &Files, hint| {
            Bug::new(name.clone(), &finder.split(files).1, reference, hint)
        };
        let mistakes = &trials.assignment.program.known_mistakes;
        Ok(if !self.written.is_empty() {
            self.written.iter().map(|(path, files)| bug(path, files, None)).collect()
        } else if mistakes.is_empty() {
            slips::find(trials, reference)?
        } else {
            let all = mistakes.iter().map(|known| match &known.solution {
                Solution::Program(program) => {
                    bug(&known.code, &program.source.files, trials.hints.get(&*known.code).copied())
                }
                Solution::Simulation(_) => Bug {
                    name: known.code.clone(),
                    hint: format!("Its mistake is {}.", known.code),
                    files: Files::new(),
                },
            });
            all.unique_by(|bug| (bug.name.clone(), bug.files.clone())).collect()
        })
    }
}

impl CriterionKind for StudentTestsTable {
    fn read(&mut self, files: &mut dyn SpecFiles) -> Result<(), KeyError> {
        self.finder()?;
        if self.need == Some(0) {
            return Err(key_error("need", "no bug would have to be caught", "give 1 or more"));
        }
        self.solutions = self.list.as_ref().map(|path| read_list(files, path)).transpose()?.map(Ok);
        let Some(glob) = &self.bugs else { return Ok(()) };
        let paths = files.entries(glob).map_err(|error| ("bugs".into(), error))?;
        if !(1..=MAX_BUGS).contains(&paths.len()) {
            let help = format!(
                "it must match from 1 to {MAX_BUGS} files or folders beside the spec, as \"bugs/*\" may"
            );
            return Err(key_error(
                "bugs",
                format!("`{glob}` matches {} wrong solutions", paths.len()),
                &help,
            ));
        }
        let read = paths.into_iter().map(|path| files.tree(&path).map(|own| (path, own)));
        self.written = read.try_collect().map_err(|error| ("bugs".into(), error))?;
        Ok(())
    }

    fn packages(&self) -> Packages {
        match &*extension(&self.files) {
            "py" => Packages { pip: vec!["pytest"], ..Packages::default() },
            "java" => Packages { apt: vec!["junit4", "junit5"], ..Packages::default() },
            _ => Packages::default(),
        }
    }

    fn uses_starter(&self) -> bool {
        true
    }

    fn is_incomplete(&self) -> bool {
        self.solutions.is_none()
    }

    fn complete(&mut self, trials: &Trials<'_>) -> Result<(), KeyError> {
        if trials.assignment.program.reference.is_none() {
            let help = "add `reference = \"solution\"` at the top of the spec";
            return Err(key_error(
                "files",
                "a student's tests need a reference solution to pass on",
                help,
            ));
        }
        let finder = self.finder()?;
        let reference = trials
            .assignment
            .reference_program()
            .map(|program| finder.split(&program.source.files).1);
        let reference = reference.unwrap_or_default();
        self.solutions = Some(
            match self.find_bugs(trials, &finder, &reference).map_err(Error::from) {
                Ok(bugs) if bugs.is_empty() => {
                    let help = "name wrong solutions with `bugs`, or add a criterion with cases that the reference passes";
                    return Err(key_error(
                        "files",
                        "the spec's cases catch no slip in the reference, so there is no bug to find",
                        help,
                    ));
                }
                Ok(bugs) => Ok(Solutions { reference, bugs }),
                Err(Error::Fault(fault)) => Err(fault),
                Err(Error::Author(error)) => return Err(("files".into(), error)),
            },
        );
        let count = self.bugs().len();
        match self.need {
            Some(need) if (1..need as usize).contains(&count) => Err(key_error(
                "need",
                format!("nobody can catch {need} bugs: there are {count}"),
                "ask for fewer",
            )),
            _ => Ok(()),
        }
    }

    fn cases(&self, criterion: &str) -> Vec<Case> {
        let names = (0..self.bugs().len()).map(|index| case_name(criterion, index));
        let names = names.pad_using(1, |_| criterion.to_owned());
        names
            .map(|name| Case { kind: CaseKind::BuiltIn(STUDENT_TESTS), ..Case::new(name, "") })
            .collect()
    }

    fn has_points(&self) -> bool {
        self.list.is_none() || !self.bugs().is_empty()
    }

    fn grader(&self, spec: &SpecFacts<'_>, _: Option<Points>) -> Result<Grader, KeyError> {
        let judge = StudentTestsJudge {
            finder: self.finder()?,
            solutions: self.solutions.clone().unwrap_or(Ok(Solutions::default())),
            need: self.need.map(|need| need as usize),
            assignment: Arc::clone(spec.assignment),
            known: Default::default(),
        };
        Ok(Grader {
            runs_by_itself: true,
            needs_program: false,
            ..Grader::new(&[STUDENT_TESTS], Arc::new(judge))
        })
    }

    fn generated(&self) -> Option<(String, Vec<String>)> {
        let lines =
            self.bugs().iter().zip(1..).map(|(bug, number)| format!("bug {number}: {}", bug.name));
        let sentence = format!(
            "students' tests are run on {}",
            text::count(self.bugs().len(), "wrong solution")
        );
        (self.bugs.is_none() && !self.bugs().is_empty()).then(|| (sentence, lines.collect()))
    }

    fn add_to(&self, digest: &mut Digest) {
        digest.add_json(&self.solutions.as_ref().and_then(|it| it.as_ref().ok()));
    }

    fn copy(&mut self, folder: &str, keeps_secrets: bool) -> Result<Copied, Fault> {
        let mut solutions = self.solutions.clone().transpose()?.unwrap_or_default();
        // Built-in mistakes are no secret.
        let is_secret = !keeps_secrets && solutions.bugs.iter().any(|bug| !bug.files.is_empty());
        let withheld = if is_secret { std::mem::take(&mut solutions).bugs.len() as u64 } else { 0 };
        let path = format!("{folder}/solutions.json");
        (self.bugs, self.list) = (None, Some(path.clone()));
        Ok(Copied {
            files: Files::from([(path, serde_json::json!(solutions).to_string().into())]),
            withheld,
        })
    }
}
