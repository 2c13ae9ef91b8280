//! A program with counters in it, beside the same without.

use std::borrow::Cow;
use std::sync::Arc;

use crate::graders::calls::{self, CallExecutor, CallJudge};
use crate::graders::io::ANSWER;
use crate::graders::{AssignmentParts, Execution, Grader, Outcome};
use crate::languages::{self, BuildOptions};
use crate::model::{Case, CaseKind, Files, Limits};
use crate::runner::{Reuse, RunError, Runner, generous_limits};
use crate::syntax::counters::{Counters, Work, counted_call};
use crate::syntax::{self, DeclarationKind, ParsedFile, SourceTree, declarations};
use crate::{project, text};

/// Some code, and the cases at all sizes, which a harness for calls is built with at once.
pub struct Program<'a> {
    execution: Execution<'a>,
    grader: Arc<Grader>,
    cases: Arc<Vec<Case>>,
}

impl<'a> Program<'a> {
    /// A program comes under the first contract that it can be built for.
    pub fn new(
        (runner, assignment): (&'a Runner, &AssignmentParts),
        files: Files,
        options: BuildOptions,
        cases: Vec<Case>,
    ) -> Program<'a> {
        let mut execution = Execution::of_submission(runner, Cow::Owned(files), options);
        let cases = Arc::new(cases);
        let grader = if cases.iter().any(|case| case.call().is_some()) {
            let all = Arc::clone(&cases);
            let harness = move |files: &Files, options, _: &[&Case]| {
                calls::harness(files, options, &Vec::from_iter(all.iter()))
            };
            Arc::new(Grader {
                executor: Some(Arc::new(CallExecutor)),
                harness: Some(Arc::new(harness)),
                ..Grader::new(&[ANSWER], Arc::new(CallJudge))
            })
        } else {
            let class =
                assignment.class.as_ref().filter(|class| execution.prepare(class, &[]).is_ok());
            Arc::clone(class.unwrap_or(&assignment.program))
        };
        Program { execution, grader, cases }
    }

    pub fn run(&mut self, index: usize, limits: &Limits) -> Result<Outcome, RunError> {
        Ok(self.execution.run(&self.grader, &[&self.cases[index]], limits, Reuse::Yes)?.remove(0))
    }

    /// The same with counters. `None` if one of its files cannot be given any.
    pub fn counted(
        &mut self,
        (runner, assignment): (&'a Runner, &AssignmentParts),
        files: &Files,
    ) -> Result<Option<CountedProgram<'a>>, RunError> {
        let build = self.execution.prepare(&self.grader, &[])?;
        let build = &self.execution.builds()[build];
        let (project, options) = (&build.program.project, &build.harness.options);
        let used = project::used_sources(project, &build.harness.subjects, options);
        let mut files = project::clean(files);
        let texts =
            files.iter().filter(|(path, _)| used.contains(*path) && syntax::is_source(path));
        let texts = Vec::from_iter(texts.map(|(path, saved)| (path.clone(), text::decode(saved))));
        let declared =
            texts.iter().flat_map(|(path, code)| declarations(&ParsedFile::new(path, code)));
        let methods = Vec::from_iter(
            declared.filter(|it| it.kind == DeclarationKind::Function).map(|it| it.name),
        );
        let (mut counters, mut dialect) = (Counters::default(), None);
        for (path, code) in &texts {
            let tree = SourceTree::parse(path, code);
            dialect = dialect.or(tree.as_ref().map(|tree| tree.dialect));
            match tree.and_then(|tree| counters.add(path, &tree, &methods)) {
                Some(rewritten) => drop(files.insert(path.clone(), rewritten.into())),
                // The compiler counts its steps all the same.
                None if ["c", "cpp", "rust"].contains(&&*project.language) => {}
                None => return Ok(None),
            }
        }
        let with_start = |case: &Case| match case.call().zip(dialect) {
            Some((call, dialect)) => {
                Case { kind: CaseKind::Call(counted_call(call, dialect)), ..case.clone() }
            }
            None => case.clone(),
        };
        let cases = self.cases.iter().map(with_start).collect();
        // A spec's own commands would leave the counters out.
        let (custom, shell) = Default::default();
        let own = self.execution.context().options.cloned().unwrap_or_default();
        let options = BuildOptions { counts_work: true, custom, shell, ..own };
        let is_built_in = languages::named(&project.language).is_some();
        let program =
            is_built_in.then(|| Program::new((runner, assignment), files, options, cases));
        Ok(program.map(|program| CountedProgram { program, counters }))
    }
}

pub struct CountedProgram<'a> {
    program: Program<'a>,
    counters: Counters,
}

impl CountedProgram<'_> {
    /// The work at one size, if the run gave the right answer or was ended for its steps.
    pub fn count(&mut self, index: usize, limits: &Limits) -> Result<Option<Work>, RunError> {
        let outcome = match self.program.run(index, &generous_limits(limits)) {
            Err(RunError::BuildFailed(_)) => return Ok(None),
            outcome => outcome?,
        };
        let is_call = self.program.cases[index].call().is_some();
        let work = self.counters.read(&text::output(&outcome.run.stderr), is_call);
        Ok(work.filter(|work| work.is_capped || outcome.passed() && (is_call || work.steps > 0)))
    }
}
