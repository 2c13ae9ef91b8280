//! Giving a call to a submission, through its language's harness.

use crate::graders::Executor;
use crate::languages::{BuildOptions, Call};
use crate::model::{self, Case, Evidence, Files, Finding, Task};
use crate::project::{self, Harness};

pub struct CallExecutor;

fn call_of(case: &Case) -> Call<'_> {
    case.call().map_or_else(Call::default, Call::from)
}

pub fn harness(files: &Files, options: BuildOptions, cases: &[&Case]) -> Result<Harness, Finding> {
    let calls: Vec<Call<'_>> = cases.iter().map(|case| call_of(case)).collect();
    // Calls are built in their language's own way, whatever builds the program.
    let options = BuildOptions { shell: Default::default(), ..options };
    project::call_harness(files, options, &calls)
}

impl Executor for CallExecutor {
    fn task(&self, case: &Case) -> Task {
        let Call { setup, expression } = call_of(case);
        Task::Calls {
            calls: vec![model::CallStep::Evaluate {
                setup: setup.into(),
                expression: expression.into(),
            }],
            stdin: case.input.clone(),
            files: case.files.clone(),
            collect: case.expected.files.keys().cloned().collect(),
        }
    }

    fn describe(&self, case: &Case) -> Evidence {
        Evidence::log(
            "The call",
            &case.call().into_iter().map(ToString::to_string).collect::<String>(),
        )
    }
}
