//! A compiler's limits, and why it refused the sources.

use std::collections::BTreeSet;
use std::time::Duration;

use crate::languages::crash::{ToolLog, describe_limit};
use crate::languages::plan::BuildPlan;
use crate::model::{Cause, Evidence, Fault, Files, Finding, Limits, Location};
use crate::sandbox::Budget;
use crate::text;

const LIMITS: Limits = Limits {
    time: Duration::from_secs(30),
    memory: 2 << 30,
    output: 4 << 20,
    processes: 512,
    disk: 256 << 20,
};
const MAX_SHOWN_LINES: usize = 24;

pub fn build_budget() -> Budget {
    Budget { idle: Duration::from_secs(10), reports: 64 << 20, ..Budget::of(&LIMITS) }
}

pub fn compiler_killed() -> Fault {
    Fault("a compiler was killed from outside, perhaps for lack of memory; try fewer --jobs".into())
}

#[derive(Clone, Default)]
pub struct CompileError {
    pub headline: String,
    pub location: Option<Location>,
    pub log: String,
    /// The files that have errors.
    pub files: BTreeSet<String>,
    /// The build was stopped, so another attempt would cost as much again.
    pub exceeded_limit: bool,
    /// See `BuildErrors::others`.
    pub others: Vec<CompileError>,
}

impl CompileError {
    /// One that whymark finds itself, with no compiler's output.
    pub fn new(headline: String) -> CompileError {
        CompileError { headline, ..CompileError::default() }
    }

    /// With the student's files under the names that they were submitted with.
    pub fn under_submitted_names(mut self, plan: &BuildPlan) -> CompileError {
        if let Some(location) = &mut self.location
            && let Some(path) = plan.submitted_as(&location.file)
        {
            location.file.clone_from(path);
        }
        let files = self.files.iter().filter_map(|place| plan.submitted_as(place));
        CompileError { files: files.cloned().collect(), ..self }
    }

    /// No source makes a compiler wait, so passing the wall time is the machine's doing.
    pub fn limit(cause: Cause) -> Result<CompileError, Fault> {
        if cause == Cause::WallTime {
            return Err(Fault("a compiler stood waiting for too long; grade again".into()));
        }
        let headline = format!("the compiler {}", describe_limit(cause, &LIMITS));
        Ok(CompileError { headline, exceeded_limit: true, ..CompileError::default() })
    }

    /// Reads the output of any compiler or linker.
    pub fn parse(log: String, files: &Files) -> CompileError {
        let lines = ToolLog::read(&log);
        let locations = lines.error_locations(files);
        let location = locations.first().cloned();
        let files = locations.into_iter().map(|place| place.file).collect();
        let headline = lines.headline().unwrap_or("the compiler failed and did not say why");
        let headline = text::excerpt(headline.trim(), 200);
        CompileError { headline, location, log, files, ..CompileError::default() }
    }

    pub fn finding(self) -> Finding {
        let message = format!("The program does not compile: {}", self.headline);
        let mut finding = Finding { location: self.location, ..Finding::new(message) };
        let lines: Vec<&str> = self.log.trim_end().lines().collect();
        if lines.len() > MAX_SHOWN_LINES {
            let cut = text::count(lines.len() - MAX_SHOWN_LINES, "more line");
            let start = format!("{}\n[... {cut} ...]", lines[..MAX_SHOWN_LINES].join("\n"));
            finding.evidence.push(Evidence::log("Compiler output", &start));
            finding.detail.push(Evidence::log("All compiler output", &self.log));
        } else if !lines.is_empty() {
            finding.evidence.push(Evidence::log("Compiler output", &lines.join("\n")));
        }
        finding
    }

    pub fn summary(&self) -> String {
        let place = self.location.as_ref().map(|place| format!("{place}: ")).unwrap_or_default();
        format!("{place}{}", self.headline)
    }
}
