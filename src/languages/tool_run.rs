//! Running a tool that reads a submission's files and does not start them, such as a linter.

use std::collections::hash_map::{Entry, HashMap};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use super::build::{BuildContext, CallServer, argument, command, run_of};
use super::crash::{Scrubber, limit_failure};
use super::dependencies::Dependencies;
use crate::model::{Cause, Fault, Files, Limits, Run};
use crate::sandbox::{Budget, Collect, End, Launch, Outcome, Place, Sandbox, Stage};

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
    /// What `{server}` stands for there and in the environment when it is started as a
    /// [`CallServer`], whose calls' arguments are the `named` files.
    pub server: Option<&'a str>,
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
    /// Covers the tool and the request, without the submission.
    pub(super) setup_digest: String,
    /// Covers that too.
    pub digest: String,
}

/// By `setup_digest`, for each tool that has been run: its servers that are free. A tool does not start the
/// code that it reads, so like a compiler it may serve several students.
#[derive(Default)]
struct Servers(Mutex<HashMap<String, Vec<(Sandbox, CallServer)>>>);

impl FoundTool {
    /// What it prints has the paths of the files as they were submitted.
    pub fn run(&self, request: &ToolRequest<'_>) -> Result<Run, Fault> {
        let _slot = self.context.resources.slots.acquire();
        let stage = Stage { files: request.files.clone(), ..Stage::default() };
        let files = Vec::from_iter(request.named.iter().map(|path| argument(path)));
        let report = Vec::from_iter(request.report.map(String::from));
        if let Some(run) = self.serve(request, (&stage, &files), &report)? {
            return Ok(run);
        }
        let (mut sandbox, launch) = self.open(request, "", &files)?;
        sandbox.stage(&stage);
        read(&sandbox.run(launch, &Budget::of(&LIMITS), Collect::Named(report))?, &sandbox)
    }

    /// `None` for the first submission, which may be the only one, and if the server fails.
    fn serve(
        &self,
        request: &ToolRequest<'_>,
        call: (&Stage, &[String]),
        report: &[String],
    ) -> Result<Option<Run>, Fault> {
        let Some(words) = request.server.filter(|_| cfg!(target_os = "linux")) else {
            return Ok(None);
        };
        let (servers, key) = (self.context.resources.service(Servers::default), &self.setup_digest);
        let free = match servers.0.lock().entry(key.clone()) {
            Entry::Occupied(mut known) => known.get_mut().pop(),
            Entry::Vacant(unknown) => {
                unknown.insert(Vec::new());
                return Ok(None);
            }
        };
        let start = || {
            let (sandbox, launch) = self.open(request, words, &[])?;
            let server = CallServer::new(launch, &sandbox);
            Ok((sandbox, server))
        };
        let (mut sandbox, mut server) = free.map_or_else(start, Ok)?;
        let outcome = server.call(&mut sandbox, call, &Budget::of(&LIMITS), report)?;
        let run = outcome.map(|outcome| read(&outcome, &sandbox)).transpose();
        servers.0.lock().entry(key.clone()).or_default().push((sandbox, server));
        run
    }

    fn open(
        &self,
        request: &ToolRequest<'_>,
        server: &str,
        files: &[String],
    ) -> Result<(Sandbox, Launch), Fault> {
        let mut sandbox = self.context.open_sandbox()?;
        sandbox.put(Place::Program, request.support);
        let folder = sandbox.path(Place::Program, "");
        let mut launch = self.context.launch(&request.command, &sandbox, &[("program", &folder)]);
        let expand = |word: String| match word.as_str() {
            "{files}" => files.to_vec(),
            "{server}" => command(server),
            _ => vec![word],
        };
        launch.command = launch.command.into_iter().flat_map(expand).collect();
        let set = |&(name, value): &(&str, &str)| (name.into(), value.replace("{server}", server));
        launch.environment.extend(request.environment.iter().map(set));
        Ok((sandbox, launch))
    }
}

fn read(outcome: &Outcome, sandbox: &Sandbox) -> Result<Run, Fault> {
    let failure = match &outcome.end {
        End::Limit(cause) => Some(limit_failure(*cause, &LIMITS)),
        End::Signalled(name) => return Err(Fault(format!("it was ended by {name}"))),
        End::Exited(_) | End::Answered { .. } => None,
    };
    let scrubber = Scrubber::new(sandbox);
    let printed = outcome.files.values().next().unwrap_or(&outcome.stdout);
    let is_whole = failure.as_ref().is_none_or(|failure| failure.cause != Cause::Output);
    let stdout =
        if is_whole { scrubber.text(&String::from_utf8_lossy(printed)) } else { String::new() };
    Ok(Run { stdout: stdout.into(), files: Files::new(), failure, ..run_of(outcome, &scrubber) })
}
