//! A submission being tried: built at most once, and only when a run is not stored.

use std::borrow::Cow;
use std::time::Instant;

use super::Pipeline;
use super::cache::{Entry, Slot};
use super::programs::Breakdown;
use crate::digest::Digest;
use crate::graders::source::SOURCE;
use crate::languages::{self, Built, Program, Project};
use crate::model::{Bytes, Case, Contract, Fault, Files, Finding, Limits, Note, Run, Task};
use crate::rules::{Attempt, Diagnosis, Judgement, Mark, Work};
use crate::text;

/// A run that crashed or passed a limit earns nothing, so a flood need not be kept.
const KEPT_OF_FAILED_RUN: usize = 32 * 1024;

/// Why a submission cannot be tried.
#[derive(Clone, Debug)]
pub enum Stop {
    /// The student's doing: there is nothing to run.
    Unbuilt(Finding),
    Fault(Fault),
    /// One of the instructor's programs failed.
    Broken(Breakdown),
}

impl From<Breakdown> for Stop {
    fn from(breakdown: Breakdown) -> Stop {
        Stop::Broken(breakdown)
    }
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Stop {
        Stop::Fault(fault)
    }
}

/// What came of some cases that were run and judged together.
pub struct Tried {
    pub runs: Vec<Run>,
    pub judgements: Vec<Judgement>,
}

impl Tried {
    /// The indexes of the cases that lost some mark.
    pub fn failed(&self) -> Vec<usize> {
        (0..self.judgements.len())
            .filter(|&index| !self.judgements[index].marks.iter().all(Mark::passed))
            .collect()
    }
}

pub struct Candidate<'g> {
    grader: &'g Pipeline<'g>,
    pub files: Cow<'g, Files>,
    pub project: Project,
    /// The language and its version.
    pub label: String,
    /// The confinement that it runs under.
    pub layers: Vec<String>,
    program: Option<Program>,
    slot: Option<Slot>,
    known: Entry,
}

impl<'g> Candidate<'g> {
    pub fn new(grader: &'g Pipeline<'g>, files: &'g Files) -> Result<Candidate<'g>, Stop> {
        let mut files = grader.spec.without_unused_starters(files);
        let options = grader.spec.laid_over(&files, grader.spec.build.clone());
        let project = languages::inspect(&files, &options).map_err(Stop::Unbuilt)?;
        let identity = grader.pool.identify(&project)?;
        if grader.spec.rules.checks().contains(&SOURCE) {
            // An old draft must neither break a source rule nor satisfy one. Its name still counts.
            let drafts =
                project.unused_drafts().into_iter().filter(|path| files.contains_key(*path));
            let emptied: Files = drafts.map(|path| (path.clone(), Bytes::default())).collect();
            files.to_mut().extend(emptied);
            // Nor is the README that a kit came with the student's.
            let readme = grader.spec.kit_readme();
            files.to_mut().retain(|path, saved| {
                !path.ends_with("README.md") || text::decode(saved).trim_end() != readme.trim_end()
            });
        }
        let slot = grader.cache.as_deref().map(|cache| {
            let mut key = Digest::default();
            key.add(env!("CARGO_PKG_VERSION")).add(&identity.digest);
            for (name, contents) in files.iter() {
                key.add(name).add(contents);
            }
            Slot::new(cache, &key.hex())
        });
        let known = slot.as_ref().map(Slot::read).unwrap_or_default();
        Ok(Candidate {
            grader,
            files,
            project,
            label: identity.label,
            layers: identity.layers,
            program: None,
            slot,
            known,
        })
    }

    pub fn contract(&self) -> Contract {
        if self.project.is_class { Contract::Class } else { Contract::Program }
    }

    pub fn notes(&self) -> impl Iterator<Item = &Note> {
        self.project.notes.iter().chain(&self.known.notes)
    }

    /// A Java class is graded in preference to any program, which its author may not expect.
    pub fn passed_over(&self) -> Option<Note> {
        let build = &self.grader.spec.build;
        let is_other =
            |path: &&String| build.language_of(path).is_some_and(|language| language != "java");
        let other =
            self.files.keys().filter(|_| self.contract() == Contract::Class).find(is_other)?;
        let entry = &self.project.entry;
        Some(Note::for_review(format!(
            "{entry} was graded, not {other}. To hand in that one instead, remove {entry}."
        )))
    }

    fn work<'a>(&'a self, cases: &[&'a Case], runs: &'a [Run]) -> Work<'a> {
        let attempts = cases.iter().zip(runs).map(|(case, run)| Attempt { case, run }).collect();
        Work { contract: self.contract(), files: &self.files, attempts }
    }

    /// Runs and judges cases of the spec. They must be all hidden or all visible.
    pub fn try_stored(&mut self, cases: &[&Case]) -> Result<Tried, Stop> {
        let (spec, started) = (self.grader.spec, Instant::now());
        if cases.is_empty() {
            return Ok(Tried { runs: Vec::new(), judgements: Vec::new() });
        }
        let mut runs = self.run_unless_stored(cases)?;
        while let Some((index, pause)) =
            spec.rules.replay(&self.work(cases, &runs), started.elapsed())
        {
            std::thread::sleep(pause);
            let Some(again) = cases.get(index..=index) else { break };
            runs.splice(index..=index, self.run(again, &spec.limits)?);
        }
        self.judge(cases, runs)
    }

    /// Runs and judges cases that are not worth storing.
    pub fn try_afresh(&mut self, cases: &[&Case], limits: &Limits) -> Result<Tried, Stop> {
        let runs = self.run(cases, limits)?;
        self.judge(cases, runs)
    }

    pub fn diagnose(&self, cases: &[&Case], tried: &Tried) -> Result<Vec<Diagnosis>, Fault> {
        if tried.judgements.iter().flat_map(|judgement| &judgement.marks).all(Mark::passed) {
            return Ok(Vec::new());
        }
        let work = self.work(cases, &tried.runs);
        let mut diagnoses = self.grader.spec.rules.diagnose(&work, &tried.judgements);
        diagnoses.extend(self.grader.name_mistakes(&work.attempts, &tried.judgements));
        Ok(diagnoses)
    }

    fn judge(&self, cases: &[&Case], runs: Vec<Run>) -> Result<Tried, Stop> {
        let judgements = judge(self.grader, &self.work(cases, &runs))?;
        Ok(Tried { runs, judgements })
    }

    fn run_unless_stored(&mut self, cases: &[&Case]) -> Result<Vec<Run>, Stop> {
        let spec = self.grader.spec;
        if self.slot.is_none() {
            return self.run(cases, &spec.limits);
        }
        let key = |case: &&Case| {
            let task = spec.rules.task(case, self.contract());
            // What a program saw among hidden cases must never be replayed as a visible one.
            Digest::default().add_json(&(task, spec.limits, case.hidden)).hex()
        };
        let keys: Vec<String> = cases.iter().map(key).collect();
        let mut runs: Vec<Option<Run>> =
            keys.iter().map(|key| self.known.runs.get(key).cloned()).collect();
        let missing: Vec<usize> = (0..cases.len()).filter(|&index| runs[index].is_none()).collect();
        if !missing.is_empty() {
            let fresh =
                self.run(&missing.iter().map(|&i| cases[i]).collect::<Vec<_>>(), &spec.limits)?;
            for (index, run) in missing.into_iter().zip(fresh) {
                self.known.keep(&keys[index], &run);
                runs[index] = Some(run);
            }
            self.store();
        }
        Ok(runs.into_iter().flatten().collect())
    }

    fn run(&mut self, cases: &[&Case], limits: &Limits) -> Result<Vec<Run>, Stop> {
        let (rules, contract) = (&self.grader.spec.rules, self.contract());
        let tasks: Vec<Task> = cases.iter().map(|case| rules.task(case, contract)).collect();
        let runs = self.program()?.run(&tasks, limits);
        Ok(runs.into_iter().map(|run| run.map(without_flood)).collect::<Result<_, _>>()?)
    }

    fn program(&mut self) -> Result<&Program, Stop> {
        if let Some(error) = &self.known.build_error {
            return Err(Stop::Unbuilt(error.clone()));
        }
        let program = match self.program.take() {
            Some(program) => program,
            None => match self.grader.pool.build(&self.project)? {
                Built::Ready(program) => {
                    self.known.notes = program.notes();
                    program
                }
                Built::Failed(error) => {
                    // Without a line to blame, it may be a limit that a busy machine reached.
                    if error.location.is_some() {
                        self.known.build_error = Some(error.clone());
                        self.store();
                    }
                    return Err(Stop::Unbuilt(error));
                }
            },
        };
        Ok(self.program.insert(program))
    }

    fn store(&self) {
        if let Some(slot) = &self.slot {
            slot.write(&self.known);
        }
    }
}

/// The rules' judgements, with nothing left to a run that crashed or passed a limit.
pub fn judge(grader: &Pipeline<'_>, work: &Work<'_>) -> Result<Vec<Judgement>, Stop> {
    let rules = &grader.spec.rules;
    let mut judgements = rules.judge(work);
    for (attempt, judgement) in work.attempts.iter().zip(&mut judgements) {
        let checks =
            rules.checks().iter().filter(|check| rules.applies(check, attempt.case, work.contract));
        if let Some(failure) = &attempt.run.failure {
            judgement.marks = checks.map(|check| Mark::failed(check, failure)).collect();
        } else if let Some(check) = checks.into_iter().find(|check| judgement.mark(check).is_none())
        {
            return Err(Fault(format!(
                "the rules left the check `{check}` unjudged; this is a bug in whymark"
            ))
            .into());
        }
    }
    grader.consult_checker(&work.attempts, &mut judgements)?;
    Ok(judgements)
}

fn without_flood(mut run: Run) -> Run {
    if run.failures().next().is_some() {
        for stream in [&mut run.stdout, &mut run.stderr] {
            if stream.len() > KEPT_OF_FAILED_RUN {
                *stream = Bytes::from(
                    [&stream[..KEPT_OF_FAILED_RUN], b"\n[... the rest is cut ...]\n"].concat(),
                );
            }
        }
    }
    run
}
