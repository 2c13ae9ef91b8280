//! Completing cases: inputs from the instructor's generator, and answers from the reference.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use super::dialogue::{KnownPrompts, TypedReference};
use super::normalize::{clean_input, input_changes, lacks_line_end};
use super::result::{exit_code_advice, failure};
use crate::graders::{CaseSource, Draw, Executor, Generator, Oracle};
use crate::model::{AuthorError, Bytes, Case, CaseKind, Error, Expected, Limits, Mode, Task};
use crate::runner::{Blame, Reuse, Runner, StaffProgram, StaffProgramError};

pub struct Answers {
    pub reference: Option<Arc<StaffProgram>>,
    pub generator: Option<StaffProgram>,
    pub executor: Arc<dyn Executor>,
    /// Files that a program must write as the reference does.
    pub writes: Vec<String>,
    pub limits: Limits,
    /// The settings that every new case starts from.
    pub template: Case,
    /// The spec's cases as written. Some lack their input or their answer.
    pub cases: Vec<Case>,
    /// For each generated case, by its index.
    pub draws: BTreeMap<usize, Draw>,
    /// Set when the reference's prompts are no part of its answers. They are found on the spec's cases.
    pub prompts: Option<OnceLock<Result<KnownPrompts, StaffProgramError>>>,
}

impl CaseSource for Answers {
    fn cases(&self, runner: &Runner) -> Result<Vec<Case>, StaffProgramError> {
        let mut cases = self.with_inputs(runner)?;
        self.fill_answers(runner, &mut cases, |index| self.draws.contains_key(&index), Reuse::Yes)?;
        Ok(cases)
    }
}

impl Generator for Answers {
    fn generate(
        &self,
        runner: &Runner,
        draws: &[Draw],
    ) -> Result<Vec<Option<Case>>, StaffProgramError> {
        let case = |draw: &Draw| self.new_case(format!("seed-{}-size-{}", seed(draw), draw.size));
        let mut cases: Vec<Case> = draws.iter().map(case).collect();
        self.fill_inputs(runner, cases.iter_mut().zip(draws).collect(), Reuse::No)?;
        self.fill_answers(runner, &mut cases, |_| true, Reuse::No)?;
        Ok(cases.into_iter().map(Some).collect())
    }
}

impl Oracle for Answers {
    fn case(&self, runner: &Runner, name: &str, saved: &[u8]) -> Result<Case, Error> {
        if self.cases.iter().any(|case| case.call().is_some() || case.command().is_some())
            && self.cases.iter().all(|case| case.kind != CaseKind::Input)
        {
            return Err(AuthorError::new(
                "this spec only calls functions or runs commands, so it takes no input file",
            )
            .help("use `--only` with one of its cases")
            .into());
        }
        if !Answers::can_judge_new_inputs(&self.template, self.reference.is_some()) {
            return Err(AuthorError::new(
                "this spec has stored answers only, so it cannot judge a new input",
            )
            .help("in a starter repository, use `--only` with one of its cases. An author's spec needs a `reference` or a `checker` in `[io]`, and no comparing by `regex` or `contains`")
            .into());
        }
        let input = if self.template.raw { saved.into() } else { clean_input(saved) };
        let mut cases = [Case { input, ..self.new_case(name.to_owned()) }];
        cases[0].unended.input = !self.template.raw && lacks_line_end(saved);
        let lacks_arguments =
            self.template.args.is_empty() && self.cases.iter().any(|case| !case.args.is_empty());
        let help = if lacks_arguments {
            "this spec's cases take arguments, but `solve` and `check --input` pass none; \
             only `args` in the spec's `[io]` table reach a new input"
        } else {
            "check that the input is a valid one"
        };
        let filled = self.fill_answers(runner, &mut cases, |_| true, Reuse::Yes);
        filled.map_err(|error| match error.blame {
            Blame::Case => Error::from(AuthorError::new(error.for_staff()).help(help)),
            _ => error.into(),
        })?;
        let [case] = cases;
        Ok(case)
    }

    fn solve(&self, runner: &Runner, name: &str, saved: &[u8]) -> Result<Expected, Error> {
        if self.reference.is_none() {
            return Err(AuthorError::new("this spec has no reference solution to answer a new input")
                .help("use `whymark check`. A starter repository has no reference; an author names one with `reference` in `[io]`")
                .in_file(name)
                .into());
        }
        Ok(self.case(runner, name, saved)?.expected)
    }
}

impl Answers {
    pub fn can_judge_new_inputs(template: &Case, has_reference: bool) -> bool {
        match template.expected.matching.by {
            mode if mode.is_pattern() => false,
            Mode::Checker => true,
            _ => has_reference,
        }
    }

    /// Whether a reference would have something to fill in.
    pub fn is_incomplete(case: &Case, writes: &[String]) -> bool {
        let Expected { output, files, matching, .. } = &case.expected;
        case.kind == CaseKind::Input
            && !matching.by.is_pattern()
            && (output.is_none() || writes.iter().any(|name| !files.contains_key(name)))
    }

    fn with_inputs(&self, runner: &Runner) -> Result<Vec<Case>, StaffProgramError> {
        let mut cases = self.cases.clone();
        let generated = (0..).zip(&mut cases);
        let generated = generated.filter_map(|(index, case)| Some((case, self.draws.get(&index)?)));
        self.fill_inputs(runner, generated.collect(), Reuse::Yes)?;
        Ok(cases)
    }

    fn new_case(&self, name: String) -> Case {
        Case { name, is_ad_hoc: true, ..self.template.clone() }
    }

    fn fill_inputs(
        &self,
        runner: &Runner,
        cases: Vec<(&mut Case, &Draw)>,
        reuse: Reuse,
    ) -> Result<(), StaffProgramError> {
        let Some(generator) = &self.generator else { return Ok(()) };
        let task = |(_, draw): &(&mut Case, &Draw)| Task::Program {
            args: vec![seed(draw).to_string(), draw.size.to_string()],
            stdin: Default::default(),
            files: Default::default(),
            collect: Vec::new(),
        };
        let tasks: Vec<Task> = cases.iter().map(task).collect();
        let runs = generator.run(runner, &tasks, &self.limits, reuse)?;
        for ((case, _), run) in cases.into_iter().zip(runs) {
            generator.expect_exit(Some(0), &case.name, &run)?;
            case.input_changes.extend(input_changes(&run.stdout).into_iter().filter(|_| !case.raw));
            case.unended.input = !case.raw && lacks_line_end(&run.stdout);
            case.input = if case.raw { run.stdout } else { clean_input(&run.stdout) };
        }
        Ok(())
    }

    /// `is_new` says, by index, which cases the author has not written an exit code for.
    fn fill_answers(
        &self,
        runner: &Runner,
        cases: &mut [Case],
        is_new: impl Fn(usize) -> bool,
        reuse: Reuse,
    ) -> Result<(), StaffProgramError> {
        let Some(reference) = &self.reference else { return Ok(()) };
        let as_saved = cases.iter().any(Case::has_added_line_end)
            && self.needs_saved_form(runner, reference, cases)?;
        let given = |case: &Case| if as_saved { case.as_saved() } else { case.clone() };
        let mut incomplete: Vec<(usize, &mut Case)> = cases.iter_mut().enumerate().collect();
        incomplete.retain(|(_, case)| Answers::is_incomplete(case, &self.writes));
        let tasks: Vec<Task> =
            incomplete.iter().map(|(_, case)| self.executor.task(&given(case))).collect();
        // Its prompts are found from the same runs.
        let reuse = if self.prompts.is_some() { Reuse::Yes } else { reuse };
        let runs = reference.run(runner, &tasks, &self.limits, reuse)?;
        for ((index, case), run) in incomplete.into_iter().zip(runs) {
            // A new input may end with any code that one of the spec's cases expects.
            let is_known = |code: &i32| self.cases.iter().any(|c| c.expected.exit_code == *code);
            if let Some(code) = run.exit_code.filter(|code| is_new(index) && is_known(code)) {
                case.expected.exit_code = code;
            }
            let ended = reference.expect_exit(Some(case.expected.exit_code), &case.name, &run);
            ended.map_err(|error| {
                match exit_code_advice(case, &run).filter(|_| !is_new(index)) {
                    Some(advice) => {
                        StaffProgramError { detail: format!("{}\n{advice}", error.detail), ..error }
                    }
                    None => error,
                }
            })?;
            case.expected.output.get_or_insert(run.stdout);
            for (name, contents) in run.files {
                case.expected.files.entry(name).or_insert(contents);
            }
        }
        // An answer without a letter or a `>` has no prompt in it.
        let may_ask = |answer: &Bytes| {
            answer.iter().any(|&b| !b.is_ascii() || b.is_ascii_alphabetic() || b">?:".contains(&b))
        };
        let Some(prompts) = self
            .prompts
            .as_ref()
            .filter(|_| cases.iter().flat_map(|case| &case.expected.output).any(may_ask))
        else {
            return Ok(());
        };
        let (executor, limits) = (&self.executor, &self.limits);
        let typed = TypedReference { program: reference, executor, runner, limits, as_saved };
        let known = prompts.get_or_init(|| typed.find_prompts(&self.with_inputs(runner)?));
        typed.cut_prompts(known.as_ref().map_err(Clone::clone)?, cases)
    }

    /// Whether an added line end makes the reference crash or miss a stored answer, and its absence does not.
    fn needs_saved_form(
        &self,
        runner: &Runner,
        reference: &StaffProgram,
        cases: &[Case],
    ) -> Result<bool, StaffProgramError> {
        if !cases.iter().any(|case| Answers::is_incomplete(case, &self.writes)) {
            return Ok(false);
        }
        let stored = self.cases.iter().filter(|case| case.expected.output.is_some());
        let changed = cases
            .iter()
            .chain(stored)
            .filter(|case| case.kind == CaseKind::Input && case.has_added_line_end());
        let typed: Vec<Case> = changed.cloned().collect();
        let failures = |cases: &[Case]| -> Result<usize, StaffProgramError> {
            let tasks: Vec<Task> = cases.iter().map(|case| self.executor.task(case)).collect();
            let runs = reference.run(runner, &tasks, &self.limits, Reuse::Yes)?;
            Ok(cases
                .iter()
                .zip(runs)
                .filter(|(case, run)| run.failure.is_some() || failure(case, run).is_some())
                .count())
        };
        let with_line_end = failures(&typed)?;
        Ok(with_line_end > 0
            && failures(&Vec::from_iter(typed.iter().map(Case::as_saved)))? < with_line_end)
    }
}

/// The generator's first argument. It fits a signed 32-bit number, which every language can read.
fn seed(draw: &Draw) -> usize {
    draw.rng.clone().below(1 << 31)
}
