//! The parts that depend on how a program gets its input: at once, typed, or from an interactor.

use std::sync::Arc;

use super::tables::{IoTable, Prompts};
use crate::graders::io::dialogue::{
    DialogueDiagnoser, DialogueExecutor, DialogueJudge, PromptMismatch,
};
use crate::graders::io::{ANSWER, Checker, Interactor, OutputJudge, StdioExecutor};
use crate::graders::{Diagnoser, Executor, Grader, Judge};
use crate::model::Limits;
use crate::runner::{StaffProgram, generous_limits};

pub struct Console {
    pub executor: Arc<dyn Executor>,
    pub judge: Arc<dyn Judge>,
    pub diagnosers: Vec<Arc<dyn Diagnoser>>,
}

impl Console {
    pub fn new(
        table: &IoTable,
        checker: Option<StaffProgram>,
        interactor: Option<StaffProgram>,
        limits: &Limits,
    ) -> Console {
        let stdio =
            StdioExecutor { input_file: table.input_file.clone(), writes: table.writes.clone() };
        if let Some(program) = interactor {
            let both = Arc::new(Interactor::new(program, generous_limits(limits), stdio));
            return Console { executor: both.clone(), judge: both, diagnosers: Vec::new() };
        }
        let checker = checker.map(|program| Checker { program, limits: generous_limits(limits) });
        let judge: Arc<dyn Judge> = Arc::new(OutputJudge { checker });
        let typed: Arc<dyn Executor> =
            Arc::new(DialogueExecutor { stdio: stdio.clone(), judge: judge.clone() });
        let as_dialogue =
            Grader { executor: Some(typed.clone()), ..Grader::new(&[ANSWER], judge.clone()) };
        let mismatch = Arc::new(PromptMismatch { as_dialogue, limits: *limits });
        match table.prompts {
            Some(Prompts::Ignore) => Console {
                executor: typed,
                judge: Arc::new(DialogueJudge(judge)),
                diagnosers: vec![Arc::new(DialogueDiagnoser), mismatch],
            },
            _ => Console { executor: Arc::new(stdio), judge, diagnosers: vec![mismatch] },
        }
    }
}
