//! Running a tool that reads a submission's files and does not start them, such as a linter.

use std::sync::Arc;
use std::time::Duration;

use super::build::{BuildContext, argument, run_of};
use super::crash::{Scrubber, limit_failure};
use super::dependencies::Dependencies;
use crate::model::{Cause, Fault, Files, Limits, Run};
use crate::sandbox::{Budget, Collect, End, Place, Stage};

const LIMITS: Limits = Limits {
    time: Duration::from_secs(60),
    memory: 2 << 30,
    output: 16 << 20,
    processes: 256,
    disk: 64 << 20,
};

pub struct ToolRequest<'a> {
    /// The language whose runtime and packages it needs, if any.
    pub language: &'a str,
    /// It may use `{tool}` for that runtime, `{program}` for the folder of `support`, and `{files}`.
    pub command: Vec<String>,
    pub environment: &'a [(&'a str, &'a str)],
    /// Read-only, and outside the current folder.
    pub support: &'a Files,
    /// The current folder.
    pub files: &'a Files,
    /// Those of them that `{files}` stands for.
    pub named: &'a [String],
    /// A file that it writes in place of its standard output.
    pub report: Option<&'a str>,
    pub dependencies: &'a Arc<Dependencies>,
}

/// A tool that is installed.
pub struct FoundTool {
    pub(super) context: BuildContext,
    /// Covers the tool and the request.
    pub digest: String,
}

impl FoundTool {
    /// What it prints has the paths of the files as they were submitted.
    pub fn run(&self, request: &ToolRequest<'_>) -> Result<Run, Fault> {
        let _slot = self.context.resources.slots.acquire();
        let mut sandbox = self.context.open_sandbox()?;
        sandbox.put(Place::Program, request.support);
        sandbox.stage(&Stage { files: request.files.clone(), ..Stage::default() });
        let folder = sandbox.path(Place::Program, "");
        let mut launch = self.context.launch(&request.command, &sandbox, &[("program", &folder)]);
        let expand = |word: String| match word == "{files}" {
            true => request.named.iter().map(|path| argument(path)).collect(),
            false => vec![word],
        };
        launch.command = launch.command.into_iter().flat_map(expand).collect();
        launch
            .environment
            .extend(request.environment.iter().map(|&(name, value)| (name.into(), value.into())));
        let collect = Collect::Named(request.report.iter().map(|name| name.to_string()).collect());
        let outcome = sandbox.run(launch, &Budget::of(&LIMITS), collect)?;
        let failure = match &outcome.end {
            End::Limit(cause) => Some(limit_failure(*cause, &LIMITS)),
            End::Signalled(name) => return Err(Fault(format!("it was ended by {name}"))),
            End::Exited(_) | End::Answered { .. } => None,
        };
        let scrubber = Scrubber::new(&sandbox);
        let printed = outcome.files.values().next().unwrap_or(&outcome.stdout);
        let is_whole = failure.as_ref().is_none_or(|failure| failure.cause != Cause::Output);
        let stdout =
            if is_whole { scrubber.text(&String::from_utf8_lossy(printed)) } else { String::new() };
        Ok(Run {
            stdout: stdout.into(),
            files: Files::new(),
            failure,
            ..run_of(&outcome, &scrubber)
        })
    }
}
