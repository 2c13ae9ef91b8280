//! Assembling the grader and the inputs of an `io` spec from the instructor's programs.

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::Mutex;

use super::console::Console;
use super::setup::Setup;
use super::tables::{MistakeTable, Prompts};
use crate::graders::calls::{self, CallAnswers, CallExecutor, CallJudge};
use crate::graders::commands::{self, CommandExecutor, CommandJudge};
use crate::graders::io::{
    self, ANSWER, Answers, BehavesAlike, StdioExecutor, WrongSolution, WrongSolutions,
};
use crate::graders::memory::{MEMORY, MemoryDiagnoser, MemoryJudge};
use crate::graders::suites::{self as test_suites};
use crate::graders::{CaseSource, Grader, KnownMistake, Solution};
use crate::languages::{self, BuildOptions};
use crate::model::{CaseKind, Limits};
use crate::runner::{Role, StaffProgram, StaffSource, generous_limits};
use crate::spec::document::Document;
use crate::spec::kind::{CollectedCases, Inputs};
use crate::spec::limits::SpecLimits;
use crate::spec::suites::{SuiteGroup, Suites};

/// The grader of whole programs, those of the criteria with calls, commands or tests, and the inputs.
pub fn parts(
    setup: &Setup,
    document: &Document,
    (collected, suites): (&CollectedCases, &Suites),
    limits: &SpecLimits,
    build: &BuildOptions,
) -> (Grader, BTreeMap<usize, Arc<Grader>>, Inputs) {
    let (widest, limits) = (&limits.widest(), &limits.usual);
    // A solution is built as a submission is, though in any language.
    let solution = |role, source: &StaffSource| {
        let options = BuildOptions { languages: Vec::new(), ..build.clone() };
        Arc::new(StaffProgram::new(role, source.clone(), options))
    };
    // The commands that the spec fixes for students' programs would not suit a tool.
    let tool = |role, name: &str, source: &StaffSource| {
        let mut custom = build.custom.clone();
        custom.retain(|name, _| !languages::language_names().contains(&name.as_str()));
        let (assignment, dependencies) = (name.into(), Arc::clone(&build.dependencies));
        let options = BuildOptions { assignment, custom, dependencies, ..BuildOptions::default() };
        StaffProgram::new(role, source.clone(), options)
    };
    let table = document.io.clone().unwrap_or_default();
    let Console { executor, judge, diagnosers: of_dialogues } = Console::new(
        &table,
        setup.checker.as_ref().map(|source| tool(Role::Checker, "checker", source)),
        setup.interactor.as_ref().map(|source| tool(Role::Interactor, "interactor", source)),
        limits,
    );
    let base = || Grader {
        executor: Some(executor.clone()),
        answers: Some(io::answers),
        ..Grader::new(&[ANSWER], judge.clone())
    };

    let mistake = |(table, source): (&MistakeTable, _)| {
        let MistakeTable { code, message, hint, solution: variant } = table.clone();
        let solution = Solution::Program(solution(Role::WrongSolution, source));
        let known = KnownMistake { code: code.clone(), variant, solution: solution.clone() };
        (known, WrongSolution { code, message, hint, solution })
    };
    let (known_mistakes, wrong): (_, Vec<_>) =
        document.mistakes.iter().zip(&setup.wrong_solutions).map(mistake).unzip();
    let for_calls = || Grader {
        executor: Some(Arc::new(CallExecutor)),
        harness: Some(Arc::new(calls::harness)),
        answers: Some(calls::answers),
        ..Grader::new(&[ANSWER], Arc::new(CallJudge))
    };
    let for_commands = || {
        let stdio = StdioExecutor { input_file: table.input_file.clone(), writes: Vec::new() };
        Grader {
            executor: Some(Arc::new(CommandExecutor { stdio })),
            harness: Some(Arc::new(commands::harness)),
            answers: Some(io::answers),
            ..Grader::new(&[ANSWER], Arc::new(CommandJudge))
        }
    };
    let diagnosers = |grader, behaves_alike: BehavesAlike| {
        let (limits, solutions) = (*limits, Mutex::new(wrong.clone()));
        vec![Arc::new(WrongSolutions { grader, limits, behaves_alike, solutions }) as _]
    };
    let calls = Grader { diagnosers: diagnosers(for_calls(), calls::behaves_alike), ..for_calls() };
    let commands = Arc::new(Grader {
        diagnosers: diagnosers(for_commands(), io::behaves_alike),
        ..for_commands()
    });
    let for_tests = |SuiteGroup { suites, .. }: &SuiteGroup| {
        let diagnosers = diagnosers(test_suites::grader(suites), test_suites::behaves_alike);
        let grader = Grader { diagnosers, ..test_suites::grader(suites) };
        let language = languages::framework_named(suites.hidden.framework).language;
        Arc::new(match language.is_some_and(languages::sanitizer::has_sanitizers) {
            true => with_memory_check(grader, document, collected, widest, build),
            false => grader,
        })
    };
    let (calls, for_tests) = (Arc::new(calls), Vec::from_iter(suites.groups.iter().map(for_tests)));
    let harnessed = collected.by_criterion.iter().enumerate().filter_map(|(number, cases)| {
        let of_cases = cases.iter().find_map(|index| match collected.cases[*index].kind {
            CaseKind::Call(_) => Some(&calls),
            CaseKind::Command(_) => Some(&commands),
            _ => None,
        });
        let of_tests = suites.group_of.get(&number).map(|group| &for_tests[*group]);
        Some((number, Arc::clone(of_tests.or(of_cases)?)))
    });
    let reference = setup.reference.as_ref().map(|source| solution(Role::Reference, source));
    let grader = Grader {
        diagnosers: [diagnosers(base(), io::behaves_alike), of_dialogues].concat(),
        reference: reference.clone().map(Solution::Program),
        known_mistakes,
        ..base()
    };
    let grader = with_memory_check(grader, document, collected, widest, build);

    let answers = Arc::new(Answers {
        // An interactor needs no answer.
        reference: reference.clone().filter(|_| setup.interactor.is_none()),
        generator: setup.generator.as_ref().map(|s| tool(Role::Generator, "generator", s)),
        executor: executor.clone(),
        writes: setup.writes.clone(),
        limits: generous_limits(widest),
        template: setup.template.clone(),
        cases: collected.cases.clone(),
        draws: collected.draws.clone(),
        prompts: (table.prompts == Some(Prompts::Ignore)).then(Default::default),
    });
    let generator = setup.generator.is_some().then(|| answers.clone() as _);
    let source: Arc<dyn CaseSource> = match reference {
        Some(reference) => {
            Arc::new(CallAnswers { inner: answers.clone(), reference, limits: answers.limits })
        }
        None => answers.clone(),
    };
    (
        grader,
        harnessed.collect(),
        Inputs { source, oracle: answers, generator, kinds: Vec::new(), shrinker: None },
    )
}

/// Adds the check `memory`, if a criterion asks for it and the language can be C or C++.
fn with_memory_check(
    mut grader: Grader,
    document: &Document,
    collected: &CollectedCases,
    limits: &Limits,
    build: &BuildOptions,
) -> Grader {
    let is_wanted = document.criteria.iter().any(|table| table.memory_check)
        && languages::sanitizer::is_possible(build);
    let Some(executor) = grader.executor.clone().filter(|_| is_wanted) else { return grader };
    let criteria = document.criteria.iter().zip(&collected.by_criterion);
    let checked = criteria.filter(|(table, _)| table.memory_check).flat_map(|(_, cases)| cases);
    let of_reference = grader.reference.iter().flat_map(|reference| match reference {
        Solution::Program(program) => {
            Vec::from_iter(program.source.files.keys().flat_map(|path| build.language_of(path)))
        }
        Solution::Simulation(_) => Vec::new(),
    });
    let named_languages = of_reference.map(String::from).chain(build.languages.clone());
    let judge = Arc::new(MemoryJudge {
        answers: grader.judge,
        executor,
        cases: checked.map(|&index| collected.cases[index].name.clone()).collect(),
        limits: *limits,
        named_languages: named_languages.collect(),
        harness: grader.harness.clone(),
        solution_options: BuildOptions { languages: Vec::new(), ..build.clone() },
    });
    grader.checks.insert(0, MEMORY);
    let diagnoser = MemoryDiagnoser { judge: judge.clone(), of_answers: grader.diagnosers };
    Grader { judge, diagnosers: vec![Arc::new(diagnoser)], ..grader }
}
