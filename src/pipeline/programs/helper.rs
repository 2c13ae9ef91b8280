//! One of the instructor's programs: confined like a student's, and built when it is first needed.

use std::collections::HashMap;
use std::sync::{Mutex, OnceLock, PoisonError};

use crate::digest::Digest;
use crate::languages::{self, BuildOptions, Built, Project};
use crate::model::{Cause, Error, Evidence, Fault, Finding, Limits, Run, Task};
use crate::pipeline::Pipeline;
use crate::pipeline::cache::{Entry, Slot};
use crate::spec::io::Program;
use crate::text;

/// A fault in one of the instructor's programs.
#[derive(Clone, Debug)]
pub struct Breakdown {
    /// Safe for a student: nothing in it comes from a case's contents or the program's.
    pub summary: String,
    pub detail: String,
    pub blame: Blame,
    pub is_of_checker: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blame {
    /// A toolchain is missing, or the like.
    Machine,
    /// The program does not build.
    Source,
    /// The program ran, and failed on one case.
    Case,
}

impl Breakdown {
    pub fn for_student(&self) -> String {
        format!("{}. Tell your instructor, who can see why with --staff.", self.summary)
    }

    pub fn for_staff(&self) -> String {
        format!("{}. {}", self.summary, self.detail)
    }
}

impl From<Breakdown> for Error {
    fn from(breakdown: Breakdown) -> Error {
        Fault(breakdown.for_staff()).into()
    }
}

/// Whether a run may be taken from, and left for, another time.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reuse {
    Yes,
    No,
}

pub struct Helper<'s> {
    /// Such as "checker".
    role: &'static str,
    pub source: &'s Program,
    options: BuildOptions,
    /// With the digest of its sources and its toolchain.
    project: OnceLock<Result<(Project, String), Breakdown>>,
    built: OnceLock<Result<languages::Program, Breakdown>>,
    /// By the digest of the program, the task and the limits.
    runs: Mutex<HashMap<String, Run>>,
}

impl<'s> Helper<'s> {
    pub fn new(role: &'static str, source: &'s Program, options: BuildOptions) -> Helper<'s> {
        Helper {
            role,
            source,
            options,
            project: OnceLock::new(),
            built: OnceLock::new(),
            runs: Mutex::default(),
        }
    }

    pub fn run(
        &self,
        grader: &Pipeline<'_>,
        tasks: &[Task],
        limits: &Limits,
        reuse: Reuse,
    ) -> Result<Vec<Run>, Breakdown> {
        if tasks.is_empty() || reuse == Reuse::No {
            return self.run_afresh(grader, tasks, limits);
        }
        let (_, identity) = self.project(grader)?;
        let key = |task| {
            Digest::default()
                .add(env!("CARGO_PKG_VERSION"))
                .add(identity)
                .add_json(&(task, limits))
                .hex()
        };
        let keys: Vec<String> = tasks.iter().map(key).collect();
        let slot = |key: &str| grader.cache.as_deref().map(|cache| Slot::new(cache, key));
        let in_memory = || self.runs.lock().unwrap_or_else(PoisonError::into_inner);
        let known = |key: &String| {
            let remembered = in_memory().get(key).cloned();
            remembered.or_else(|| slot(key)?.read().runs.remove(key))
        };

        let mut runs: Vec<Option<Run>> = keys.iter().map(known).collect();
        let missing: Vec<usize> = (0..tasks.len()).filter(|&index| runs[index].is_none()).collect();
        let to_run: Vec<Task> = missing.iter().map(|&index| tasks[index].clone()).collect();
        for (index, run) in missing.into_iter().zip(self.run_afresh(grader, &to_run, limits)?) {
            let key = &keys[index];
            if let Some(slot) =
                slot(key).filter(|_| run.failures().all(|failure| failure.cause != Cause::WallTime))
            {
                slot.write(&Entry {
                    runs: [(key.clone(), run.clone())].into(),
                    ..Entry::default()
                });
            }
            in_memory().insert(key.clone(), run.clone());
            runs[index] = Some(run);
        }
        Ok(runs.into_iter().flatten().collect())
    }

    /// The program did something that it must not on the case of this name.
    pub fn failed_on(&self, case: &str, what: &str, run: &Run) -> Breakdown {
        let errors = text::output(&run.stderr);
        let errors = errors.trim_end();
        let last = &errors[errors.ceil_char_boundary(errors.len().saturating_sub(600))..];
        let told = if last.is_empty() {
            String::new()
        } else {
            format!(" Its standard error ends:\n{last}")
        };
        Breakdown {
            blame: Blame::Case,
            ..self.breakdown(&format!("failed on {case}"), format!("{what}{told}"))
        }
    }

    /// Any crash or limit, and any other exit code than this one, is the program's fault.
    pub fn must_end(&self, exit_code: Option<i32>, case: &str, run: &Run) -> Result<(), Breakdown> {
        let what = match (&run.failure, exit_code.zip(run.exit_code)) {
            (Some(failure), _) => told(&failure.finding()),
            (None, Some((wanted, given))) if wanted != given => {
                format!("It ended with exit code {given} instead of {wanted}.")
            }
            _ => return Ok(()),
        };
        Err(self.failed_on(case, &what, run))
    }

    fn run_afresh(
        &self,
        grader: &Pipeline<'_>,
        tasks: &[Task],
        limits: &Limits,
    ) -> Result<Vec<Run>, Breakdown> {
        if tasks.is_empty() {
            return Ok(Vec::new());
        }
        let build = || match grader
            .pool
            .build(&self.project(grader)?.0)
            .map_err(|fault| self.cannot_run(fault))?
        {
            Built::Ready(program) => Ok(program),
            Built::Failed(finding) => Err(self.breakdown("could not be built", told(&finding))),
        };
        let program = self.built.get_or_init(build).as_ref().map_err(Clone::clone)?;
        program
            .run(tasks, limits)
            .into_iter()
            .map(|run| run.map_err(|fault| self.cannot_run(fault)))
            .collect()
    }

    fn project(&self, grader: &Pipeline<'_>) -> Result<&(Project, String), Breakdown> {
        let inspect = || {
            let project = languages::inspect(&self.source.files, &self.options);
            let project =
                project.map_err(|finding| self.breakdown("could not be built", told(&finding)))?;
            let identity =
                grader.pool.identify(&project).map_err(|fault| self.cannot_run(fault))?;
            Ok((project, identity.digest))
        };
        self.project.get_or_init(inspect).as_ref().map_err(Clone::clone)
    }

    /// A missing toolchain is no secret, and a student with a kit may have to install it.
    fn cannot_run(&self, fault: Fault) -> Breakdown {
        Breakdown {
            blame: Blame::Machine,
            ..self.breakdown(&format!("could not be run: {fault}"), String::new())
        }
    }

    fn breakdown(&self, what: &str, detail: String) -> Breakdown {
        Breakdown {
            summary: format!("the assignment's {} {what}", self.role),
            detail: format!("It is {}. {detail}", self.source.path).trim_end().to_owned(),
            blame: Blame::Source,
            is_of_checker: self.role == "checker",
        }
    }
}

fn told(finding: &Finding) -> String {
    let place = finding.location.iter().map(|place| format!(" At {place}."));
    let logs = finding.evidence.iter().filter_map(|evidence| match evidence {
        Evidence::Log { text, .. } => Some(format!("\n{text}")),
        _ => None,
    });
    std::iter::once(finding.message.clone()).chain(place).chain(logs).collect()
}
