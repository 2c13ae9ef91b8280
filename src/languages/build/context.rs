//! What a build is given, and what it gives back.

use std::any::Any;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use parking_lot::Mutex;

use super::error::CompileError;
use super::recipe::{self, OUTPUT};
use crate::languages::crash::{CrashReader, CrashRules};
use crate::languages::dependencies::Dependencies;
use crate::languages::plan::BuildPlan;
use crate::languages::shell_commands::ShellBuild;
use crate::languages::slots::Slots;
use crate::languages::suite::Suite;
use crate::languages::toolchain::{Tool, Toolchain};
use crate::model::{Fault, Files, Limits, Run, Task};
use crate::sandbox::{Access, Confinement, Launch, Peer, Place, Sandbox};

/// The outer error is the grader's, and the inner one the student's.
pub type BuildResult<T = Box<dyn Executable>> = Result<Result<T, CompileError>, Fault>;

/// A built program.
pub trait Executable: Send + Sync {
    fn open<'a>(
        &'a self,
        context: &'a BuildContext,
        limits: &Limits,
    ) -> Result<Box<dyn Session + 'a>, Fault>;

    /// About how long `open` takes.
    fn startup_time(&self) -> Duration;
}

/// A sandbox with the program in it, which runs one task after another.
pub trait Session {
    /// `peer` is the other side, when the task is a student's or an interactor's in an interaction.
    fn run(&mut self, task: &Task, peer: Option<Peer>) -> Result<Run, Fault>;

    /// In a metamutant that holds copies: later tasks are for the copy of this name.
    fn use_copy(&mut self, _name: &str) {}
}

/// What all the builds and runs of one command share.
pub struct Resources {
    pub jobs: usize,
    pub slots: Slots,
    pub cache: Option<PathBuf>,
    /// Slow work that only speeds up later builds will be repaid.
    pub expects_many_builds: AtomicBool,
    /// At most one value of each type, such as a language's warm compilers.
    services: Mutex<Vec<Arc<dyn Any + Send + Sync>>>,
    /// Sandboxes that nothing has run in yet.
    spare: Mutex<Vec<(Access, Sandbox)>>,
    /// Dropped last, since it waits for the services' sandboxes.
    pub confinement: Confinement,
}

impl Resources {
    pub fn new(jobs: usize, cache: Option<PathBuf>, confinement: Confinement) -> Resources {
        let (expects_many_builds, services, spare) = Default::default();
        Resources {
            jobs,
            slots: Slots::new(jobs),
            cache,
            expects_many_builds,
            services,
            spare,
            confinement,
        }
    }

    /// The one value of this type, which is created on first use.
    pub fn service<T: Any + Send + Sync>(&self, create: impl FnOnce() -> T) -> Arc<T> {
        let mut services = self.services.lock();
        let existing = services.iter().find_map(|service| Arc::clone(service).downcast().ok());
        existing.unwrap_or_else(|| {
            let service = Arc::new(create());
            services.push(service.clone());
            service
        })
    }
}

/// One plan, and all that is needed to build and run it.
#[derive(Clone)]
pub struct BuildContext {
    pub resources: Arc<Resources>,
    pub files: Files,
    pub toolchain: Toolchain,
    pub crash_rules: Vec<&'static CrashRules>,
    pub plan: BuildPlan,
    pub dependencies: Arc<Dependencies>,
    /// Empty unless a test framework does the building.
    pub suite: Arc<Suite>,
    pub shell: Option<ShellBuild>,
    pub is_sanitized: bool,
}

impl BuildContext {
    pub fn open_sandbox(&self) -> Result<Sandbox, Fault> {
        let access = &self.toolchain.access;
        let spare = self.resources.spare.lock().extract_if(.., |(own, _)| own == access).next();
        spare.map_or_else(|| self.resources.confinement.open(access), |(_, sandbox)| Ok(sandbox))
    }

    /// Has sandboxes set up for the next steps while this one runs, if a core is free for that.
    pub fn open_ahead(&self, count: usize) {
        let Some(_slot) = self.resources.slots.try_acquire() else { return };
        let (access, mut spare) = (&self.toolchain.access, self.resources.spare.lock());
        spare.retain(|(own, _)| own == access);
        for _ in spare.len()..count {
            spare.extend(self.resources.confinement.open(access).map(|it| (access.clone(), it)));
        }
    }

    /// Whether the plan may import more than its own files and its language's library.
    pub fn uses_packages(&self) -> bool {
        let mut tools = self.toolchain.tools.values();
        !self.dependencies.pip.is_empty()
            || tools.any(|tool| !tool.packages(&self.plan.imports).is_empty())
    }

    pub fn crash_reader<'a>(&'a self, limits: &'a Limits) -> CrashReader<'a> {
        CrashReader { rules: &self.crash_rules, files: &self.files, plan: &self.plan, limits }
    }

    /// A command with its placeholders filled in and its program resolved.
    pub fn launch(&self, command: &[String], sandbox: &Sandbox, values: &[(&str, &str)]) -> Launch {
        let tools = &self.toolchain.tools;
        let tool = command.first().and_then(|name| tools.get(name));
        let mut command = recipe::expand(command, &self.plan, values);
        match (command.first_mut(), tool) {
            (Some(first), Some(tool)) => *first = tool.program.to_string_lossy().into_owned(),
            (Some(first), None) if first == OUTPUT => *first = sandbox.path(Place::Work, OUTPUT),
            _ => {}
        }
        // Libraries ask these for the user's name.
        let mut environment = self.toolchain.environment.clone();
        environment.extend(["USER", "LOGNAME"].map(|name| (name.into(), "student".into())));
        let path = tools.values().map(Tool::folder).collect();
        Launch { command, path, environment, ..Launch::default() }
    }
}
