//! Running a C or C++ program again under the sanitizers.

use super::cache::Reuse;
use super::context::Runner;
use super::error::RunError;
use super::student::StudentProgram;
use crate::languages::sanitizer::{self, MemoryError, SanitizerReport, Symbols};
use crate::languages::{BuildOptions, Project};
use crate::model::{Fault, Files, Limits, Run, Stdin, Task};
use crate::{project, text};

/// The output that is held at once. Only the reports are kept.
const MAX_BATCH_BYTES: usize = 24 << 20;
/// Leaks 7 bytes on its second line.
const SAMPLE: &str = "#include <stdlib.h>\nint main(void) { return !malloc(7); }\n";

/// What the sanitizers saw in one run.
#[derive(Clone, Debug, Default)]
pub struct MemoryReport {
    /// The error that ended the run, or else its leaks.
    pub errors: Vec<MemoryError>,
    /// The run reached the program's end, so that no errors means that there are none.
    pub is_complete: bool,
    /// The program ended in a way that goes round the search for leaks, as by `exec`.
    pub skips_leaks: bool,
}

/// A report for each task, which is complete and empty in a language without sanitizers. `limits`
/// are those of an ordinary run, and hidden tasks must not be mixed with visible ones.
pub fn check_memory(
    runner: &Runner,
    project: &Project,
    tasks: &[Task],
    limits: &Limits,
    hidden: bool,
) -> Result<Vec<MemoryReport>, RunError> {
    let Some(project) = sanitizer::sanitized(project).filter(|_| !tasks.is_empty()) else {
        return Ok(vec![
            MemoryReport { is_complete: true, ..MemoryReport::default() };
            tasks.len()
        ]);
    };
    if !cfg!(target_os = "linux") {
        return Err(unavailable("this is another system"));
    }
    let blames_program = project.files().values().all(|saved| **saved != *SAMPLE.as_bytes());
    let program = StudentProgram::new(runner, project)?;
    let mut checker = Checker {
        runner,
        program,
        blames_program,
        limits: sanitizer::generous_limits(limits),
        hidden,
    };
    let mut checked = checker.check(tasks.iter().map(sanitizer::with_report).collect())?;
    checker.complete_traces(&mut checked)?;

    let symbols = match Symbols::task(
        checked.iter().filter(|one| one.symbols.is_none()).map(|one| &one.report),
    ) {
        Some(task) => {
            let run = checker.run(&[task])?.pop().unwrap_or_default();
            // Without lines, no leak would be known to be the student's.
            Symbols::read(&run, &checker.program.project)
                .ok_or_else(|| unavailable("the program's lines could not be looked up"))?
        }
        None => Symbols::default(),
    };
    let report = |one: &Checked| MemoryReport {
        errors: sanitizer::memory_errors(&one.report, one.symbols.as_ref().unwrap_or(&symbols)),
        skips_leaks: one.has_ended && !one.report.was_stopped() && !one.report.has_sought_leaks,
        is_complete: one.has_ended && !one.report.was_stopped(),
    };
    Ok(checked.iter().map(report).collect())
}

/// Whether a leak in a tiny program is found, with its line.
pub fn test_memory_check(runner: &Runner) -> Result<(), RunError> {
    let files = Files::from([("leak.c".to_owned(), SAMPLE.into())]);
    let project = project::inspect(&files, &BuildOptions::default());
    let (args, files, collect) = Default::default();
    let tasks = [Task::Program { args, stdin: Stdin::default(), files, collect }];
    let project = project.map_err(RunError::BuildFailed)?;
    let reports = check_memory(runner, &project, &tasks, &Limits::default(), false)?;
    let mut errors = reports.iter().flat_map(|report| &report.errors);
    match errors.any(|error| error.code == sanitizer::LEAK) {
        true => Ok(()),
        false => Err(unavailable("a known leak was not found")),
    }
}

fn unavailable(why: &str) -> RunError {
    let (why, hint) = (text::excerpt(why.trim(), 200), sanitizer::INSTALL_HINT);
    Fault(format!("the memory check cannot be made ({why}); {hint}")).into()
}

struct Checker<'a> {
    runner: &'a Runner,
    program: StudentProgram<'a>,
    /// False for the sample, which shows whether the machine is at fault.
    blames_program: bool,
    limits: Limits,
    hidden: bool,
}

struct Checked {
    task: Task,
    report: SanitizerReport,
    symbols: Option<Symbols>,
    has_ended: bool,
}

impl Checker<'_> {
    fn run(&mut self, tasks: &[Task]) -> Result<Vec<Run>, RunError> {
        let runs =
            self.program.run_batch(tasks, &self.limits, (self.hidden, Reuse::Yes), MAX_BATCH_BYTES);
        runs.map_err(|error| match error {
            // The ordinary build worked.
            RunError::BuildFailed(finding) => {
                unavailable(&format!("the build with sanitizers failed. {}", finding.message))
            }
            other => other,
        })
    }

    fn check(&mut self, tasks: Vec<Task>) -> Result<Vec<Checked>, RunError> {
        let mut checked = Vec::new();
        while checked.len() < tasks.len() {
            let left = &tasks[checked.len()..];
            for (task, run) in left.iter().zip(self.run(left)?) {
                let has_ended =
                    run.failure.is_none() && (run.exit_code.is_some() || !run.tests.is_empty());
                let report = match SanitizerReport::of(&run) {
                    Some(report) => report,
                    // No file is brought back from a run that was stopped.
                    None if !has_ended => SanitizerReport::default(),
                    // The program itself may have removed the report.
                    None if self.blames_program && test_memory_check(self.runner).is_ok() => {
                        SanitizerReport::default()
                    }
                    None => return Err(unavailable("the sanitizers did not start")),
                };
                let symbols = Symbols::of_test(&run, &self.program.project);
                checked.push(Checked { task: task.clone(), report, symbols, has_ended });
            }
        }
        Ok(checked)
    }

    /// Runs again those whose traces stop in library code, and keeps each new run that passes no limit.
    fn complete_traces(&mut self, checked: &mut [Checked]) -> Result<(), RunError> {
        let wanted = checked.iter_mut().filter(|one| one.report.needs_full_traces());
        let with_task = wanted.map(|one| {
            let task = sanitizer::with_full_traces(&one.task);
            (one, task)
        });
        let (earlier, tasks): (Vec<_>, Vec<_>) = with_task.unzip();
        for (earlier, again) in earlier.into_iter().zip(self.check(tasks)?) {
            if again.has_ended {
                *earlier = again;
            }
        }
        Ok(())
    }
}
