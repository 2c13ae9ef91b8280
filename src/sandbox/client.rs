//! The grader's end of a sandbox.

use std::io::{BufReader, Write};
use std::path::{MAIN_SEPARATOR, Path};
use std::process::{ChildStdout, Command, Stdio};

use serde::Serialize;

use super::protocol::{
    self, Budget, Collect, Config, Event, HELPER_ARGUMENT, HelperRequest, Launch, Outcome, Pause,
    Place, Response, Resume, Stage,
};
use super::{Layer, registry, system};
use crate::model::{Dialogue, Fault, Files, Wait};

/// Where the folders are when the sandbox has a file system of its own.
const PRIVATE_BASE: &str = "/whymark";

/// Answers each wait of a program.
pub type Peer<'a> = &'a mut dyn FnMut(&Pause) -> Resume;

/// One helper and its folders. Whatever runs in it may leave traces for what runs next, so it
/// never serves two students, nor both hidden and visible cases.
pub struct Sandbox {
    requests: registry::RequestPipe,
    responses: BufReader<ChildStdout>,
    base: String,
    /// The same without 8.3 names, where that differs.
    long_base: Option<String>,
    /// Requests not yet sent.
    pending: Vec<u8>,
}

impl Sandbox {
    pub(super) fn open(mut config: Config) -> Result<Sandbox, Fault> {
        let started = system::own_binary().and_then(|binary| {
            let mut command = Command::new(binary);
            command.arg(HELPER_ARGUMENT).env_clear().envs(system::inherited_environment());
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
            system::detach(&mut command);
            registry::start(&mut command, !config.layers.contains(&Layer::Namespaces))
        });
        let (requests, responses, folder) = started.map_err(|error| {
            Fault(format!(
                "could not make a sandbox: {error}; check that the temporary folder is writable and not full"
            ))
        })?;
        config.base = folder.unwrap_or_else(|| PRIVATE_BASE.into());
        let mut sandbox = Sandbox {
            requests,
            responses: BufReader::with_capacity(1 << 16, responses),
            long_base: long_name(&config.base),
            base: config.base.to_string_lossy().into_owned(),
            pending: Vec::new(),
        };
        protocol::send(&mut sandbox.pending, &config)
            .map_err(|error| Fault::could_not("describe a sandbox", error))?;
        sandbox.flush();
        Ok(sandbox)
    }

    /// The path by which a program finds a file. An empty name gives the folder, with its `/`.
    pub fn path(&self, place: Place, name: &str) -> String {
        let name = name.replace('/', std::path::MAIN_SEPARATOR_STR);
        format!("{}{MAIN_SEPARATOR}{}{MAIN_SEPARATOR}{name}", self.base, place.name())
    }

    /// The folder with its `/`, by each name that a program may find for it.
    pub fn aliases(&self, place: Place) -> Vec<String> {
        let path = self.path(place, "");
        let long = self.long_base.as_ref().map(|long| path.replacen(&self.base, long, 1));
        long.into_iter().chain([path]).collect()
    }

    pub fn put(&mut self, place: Place, files: &Files) {
        self.enqueue(&HelperRequest::Put(place, files.clone()));
    }

    /// Clears what the last run left, and lays out the next.
    pub fn stage(&mut self, stage: &Stage) {
        self.enqueue(&HelperRequest::Stage(stage.clone()));
    }

    /// Starts a program without waiting for it, after ending any that is still there.
    pub fn start(&mut self, launch: Launch, budget: &Budget) {
        self.enqueue(&HelperRequest::Start(launch, budget.clone()));
        self.flush();
    }

    /// Waits until the program ends, passes a limit or, as a resident, finishes one turn.
    pub fn watch(&mut self, budget: &Budget, collect: Collect) -> Result<Outcome, Fault> {
        self.enqueue(&HelperRequest::Watch(budget.clone(), collect));
        match self.next_event()? {
            Event::Ended(outcome) => Ok(outcome),
            Event::Paused(_) => Err(Fault("a program paused unasked; this is a bug".into())),
        }
    }

    /// Runs a program that has a console, and records the dialogue.
    pub fn converse(
        &mut self,
        launch: Launch,
        budget: &Budget,
        collect: Collect,
        peer: Peer,
    ) -> Result<Outcome, Fault> {
        self.enqueue(&HelperRequest::Start(launch, budget.clone()));
        self.enqueue(&HelperRequest::Watch(budget.clone(), collect));
        let (mut dialogue, mut input, mut printed) = (Dialogue::default(), Vec::new(), 0);
        loop {
            let pause = match self.next_event()? {
                Event::Paused(pause) => pause,
                Event::Ended(outcome) => {
                    (dialogue.stdout, dialogue.input) = (outcome.stdout.clone(), input.into());
                    return Ok(Outcome { dialogue: Some(dialogue.into()), ..outcome });
                }
            };
            printed += pause.printed.len();
            let wait = Wait { stdout: printed, stderr: pause.stderr_bytes, input: input.len() };
            dialogue.waits.push(wait);
            let resume = peer(&pause);
            if let Resume::Input(given) | Resume::LastInput(given) = &resume {
                input.extend_from_slice(given);
            }
            dialogue.reached_end = matches!(&resume, Resume::LastInput(last) if last.is_empty());
            self.enqueue(&resume);
        }
    }

    fn next_event(&mut self) -> Result<Event, Fault> {
        self.flush();
        let response = protocol::receive::<Response>(&mut self.responses).unwrap_or_else(|_| {
            registry::park_if_interrupted();
            Err("the program's supervisor was ended from outside; grade again".into())
        });
        response.map_err(Fault)
    }

    pub fn run(
        &mut self,
        launch: Launch,
        budget: &Budget,
        collect: Collect,
    ) -> Result<Outcome, Fault> {
        self.enqueue(&HelperRequest::Start(launch, budget.clone()));
        self.watch(budget, collect)
    }

    fn enqueue(&mut self, request: &impl Serialize) {
        // Only a path that is not Unicode can fail here, and the helper then misses the request.
        let _ = protocol::send(&mut self.pending, request);
    }

    /// A helper that has failed has left its reason in `responses`, so errors can wait.
    fn flush(&mut self) {
        let pending = std::mem::take(&mut self.pending);
        if let Some(requests) = self.requests.lock().as_mut() {
            let _ = requests.write_all(&pending);
        }
    }
}

fn long_name(folder: &Path) -> Option<String> {
    let real = cfg!(windows).then(|| folder.canonicalize().ok())??;
    let long = real.to_str()?.strip_prefix(r"\\?\")?;
    (Path::new(long) != folder).then(|| long.to_owned())
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        registry::close(&self.requests);
    }
}
