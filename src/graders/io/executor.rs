//! Giving a case to a program as arguments, standard input and files.

use super::evidence;
use crate::graders::Executor;
use crate::model::{Case, Evidence, Stdin, Task};

#[derive(Clone)]
pub struct StdioExecutor {
    /// The input is also written to the program's folder under this name.
    pub input_file: Option<String>,
    /// Files to read back from every run.
    pub writes: Vec<String>,
}

impl StdioExecutor {
    pub(super) fn task_with(&self, case: &Case, stdin: Stdin) -> Task {
        let mut files = case.files.clone();
        files.extend(self.input_file.clone().map(|name| (name, case.input.clone())));
        let mut collect: Vec<String> =
            case.expected.files.keys().chain(&self.writes).cloned().collect();
        collect.sort();
        collect.dedup();
        Task::Program { args: case.args.clone(), stdin, files, collect }
    }
}

impl Executor for StdioExecutor {
    fn task(&self, case: &Case) -> Task {
        self.task_with(case, Stdin::File(case.input.clone()))
    }

    fn describe(&self, case: &Case) -> Evidence {
        evidence::long_input(case)
    }
}
