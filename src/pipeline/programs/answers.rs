//! Completing cases: inputs from the generator, and answers from the reference.

use super::{Blame, Breakdown, Reuse, generous};
use crate::model::{AuthorError, Bytes, Case, Contract, Error, Files, Task};
use crate::pipeline::Pipeline;
use crate::rules::io::{clean_input, exit_code_advice};
use crate::spec::Draw;

impl Pipeline<'_> {
    /// The spec's cases, each with its input and its answer.
    pub fn cases(&self) -> Result<&[Case], Breakdown> {
        if self.spec.io.is_none() {
            return Ok(&self.spec.cases);
        }
        let complete = || {
            let mut cases = self.spec.cases.clone();
            let drawn = cases
                .iter_mut()
                .zip(&self.spec.sources)
                .filter_map(|(case, source)| Some((case, source.draw()?)));
            self.fill_inputs(drawn.collect(), Reuse::Yes)?;
            self.fill_answers(&mut cases, Reuse::Yes)?;
            Ok(cases)
        };
        self.programs.cases.get_or_init(complete).as_deref().map_err(Clone::clone)
    }

    /// The case for an input file that the user brings.
    pub fn case_from(&self, name: &str, saved: &[u8]) -> Result<Case, Error> {
        let input = self.spec.rules.clean_input(saved).map_err(|error| error.in_file(name))?;
        let Some(io) = &self.spec.io else { return Ok(Case::new(name, input)) };
        if !io.answers_new_inputs() {
            return Err(AuthorError::new(
                "this spec has stored answers only, so it cannot judge a new input",
            )
            .help("in a starter repository, use `--only` with one of its cases. An author's spec needs a `reference` or a `checker` in `[io]`, and no comparing by `regex`")
            .into());
        }
        let mut cases = [Case { name: name.to_owned(), input, brought: true, ..io.blank.clone() }];
        let lacks_arguments =
            io.blank.args.is_empty() && self.spec.cases.iter().any(|case| !case.args.is_empty());
        let help = if lacks_arguments {
            "this spec's cases take arguments, but `solve` and `check --input` pass none; \
             only `args` in the spec's `[io]` table reach a new input"
        } else {
            "check that the input is a valid one"
        };
        self.fill_answers(&mut cases, Reuse::Yes).map_err(|breakdown| match breakdown.blame {
            Blame::Case => Error::from(AuthorError::new(breakdown.for_staff()).help(help)),
            _ => breakdown.into(),
        })?;
        let [case] = cases;
        Ok(case)
    }

    /// Cases that are not the spec's, from its generator.
    pub(in crate::pipeline) fn drawn(&self, draws: &[Draw]) -> Result<Vec<Case>, Breakdown> {
        let blank = self.spec.io.as_ref().map(|io| io.blank.clone()).unwrap_or_default();
        let case = |draw: &Draw| Case {
            name: format!("seed-{}-size-{}", draw.seed, draw.size),
            brought: true,
            ..blank.clone()
        };
        let mut cases: Vec<Case> = draws.iter().map(case).collect();
        self.fill_inputs(cases.iter_mut().zip(draws.iter().copied()).collect(), Reuse::No)?;
        self.fill_answers(&mut cases, Reuse::No)?;
        Ok(cases)
    }

    /// Nobody has said how a new input should end, so any code that the spec knows of will do.
    fn may_end_with(&self, code: i32, case: &Case) -> bool {
        self.is_new(case) && self.spec.cases.iter().any(|other| other.expected.exit_code == code)
    }

    fn is_new(&self, case: &Case) -> bool {
        let mut cases = self.spec.cases.iter().zip(&self.spec.sources);
        case.brought
            || cases.any(|(other, source)| other.name == case.name && source.draw().is_some())
    }

    fn fill_inputs(&self, cases: Vec<(&mut Case, Draw)>, reuse: Reuse) -> Result<(), Breakdown> {
        let Some(generator) = &self.programs.generator else { return Ok(()) };
        let task = |(_, draw): &(&mut Case, Draw)| Task::Program {
            args: vec![draw.seed.to_string(), draw.size.to_string()],
            stdin: Bytes::default(),
            files: Files::new(),
            collect: Vec::new(),
        };
        let runs = generator.run(
            self,
            &cases.iter().map(task).collect::<Vec<_>>(),
            &generous(&self.spec.limits),
            reuse,
        )?;
        for ((case, _), run) in cases.into_iter().zip(runs) {
            generator.must_end(Some(0), &case.name, &run)?;
            case.input = if case.raw { run.stdout } else { clean_input(&run.stdout) };
        }
        Ok(())
    }

    fn fill_answers(&self, cases: &mut [Case], reuse: Reuse) -> Result<(), Breakdown> {
        let (Some(io), Some(reference)) = (&self.spec.io, &self.programs.reference) else {
            return Ok(());
        };
        let lacking: Vec<&mut Case> =
            cases.iter_mut().filter(|case| io.lacks_answer(case)).collect();
        let tasks: Vec<Task> =
            lacking.iter().map(|case| self.spec.rules.task(case, Contract::Program)).collect();
        let runs = reference.run(self, &tasks, &generous(&self.spec.limits), reuse)?;
        for (case, run) in lacking.into_iter().zip(runs) {
            if let Some(code) =
                run.exit_code.filter(|&code| code != 0 && self.may_end_with(code, case))
            {
                case.expected.exit_code = code;
            }
            let ended = reference.must_end(Some(case.expected.exit_code), &case.name, &run);
            ended.map_err(|mut breakdown| {
                if let Some(advice) = exit_code_advice(case, &run).filter(|_| !self.is_new(case)) {
                    breakdown.detail = format!("{}\n{advice}", breakdown.detail);
                }
                breakdown
            })?;
            case.expected.output.get_or_insert(run.stdout);
            for (name, contents) in run.files {
                case.expected.files.entry(name).or_insert(contents);
            }
        }
        Ok(())
    }
}
