//! What all the builds and runs of one command share: job slots, toolchains and warm processes.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use super::builtin::{self, LANGUAGES, Language};
use super::slots::Slots;
use super::tools::{self, Tool};
use super::{BuildOptions, Program, Project, build, inspect, java};
use crate::digest::Digest;
use crate::model::{Fault, Files, Finding, Limits, Task};
use crate::sandbox::{Access, Confinement, lock};
use crate::text;

#[derive(Clone, Debug, Default)]
pub struct PoolOptions {
    pub jobs: usize,
    /// The cache folder, for what was learnt about toolchains and for class-data archives.
    pub cache: Option<PathBuf>,
    /// Files and folders that no program may read, even beneath a toolchain's.
    pub secrets: Vec<PathBuf>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Identity {
    /// "Java 17".
    pub label: String,
    /// The names of the layers that its toolchain runs under.
    pub layers: Vec<String>,
    /// Covers the sources, the commands, the toolchain, the layers and the runner.
    pub digest: String,
}

#[allow(clippy::large_enum_variant, reason = "there is one for each submission, briefly")]
pub enum Built {
    Ready(Program),
    Failed(Finding),
}

/// A toolchain that was seen to work.
pub struct Found {
    pub label: String,
    pub program: PathBuf,
    pub layers: Vec<String>,
}

/// The programs that one project is built and run with.
#[derive(Clone, Default)]
pub struct Toolchain {
    pub label: String,
    /// By the name that a command calls them. The language's own is `{tool}`.
    pub tools: BTreeMap<String, Tool>,
    pub access: Access,
}

pub struct BuildPool {
    pub(super) slots: Slots,
    pub(super) cache: Option<PathBuf>,
    pub(super) java: java::Shared,
    tools: Mutex<BTreeMap<&'static str, Result<Tool, Fault>>>,
    /// Which languages were seen to build their sample.
    pub(super) proven: Mutex<BTreeMap<&'static str, Result<(), Fault>>>,
    /// Dropped last, since it waits for the sandboxes above.
    pub(super) confinement: Confinement,
}

impl BuildPool {
    pub fn new(settings: PoolOptions) -> Result<Arc<BuildPool>, Fault> {
        let cache = settings.cache.and_then(|cache| std::path::absolute(cache).ok());
        let secrets: Vec<PathBuf> = settings.secrets.into_iter().chain(cache.clone()).collect();
        Ok(Arc::new(BuildPool {
            slots: Slots::new(settings.jobs),
            cache,
            java: java::Shared::new(settings.jobs),
            tools: Mutex::default(),
            proven: Mutex::default(),
            confinement: Confinement::probe(&secrets)?,
        }))
    }

    pub fn confinement(&self) -> &Confinement {
        &self.confinement
    }

    /// The names of the layers that work here. A project's own are in its [`Identity`].
    pub fn layers(&self) -> Vec<String> {
        self.layers_for(&Access::default())
    }

    fn layers_for(&self, access: &Access) -> Vec<String> {
        self.confinement.layers_for(access).iter().map(|layer| layer.name().to_owned()).collect()
    }

    /// A sentence, when file or network protection is missing.
    pub fn weakness(&self) -> Option<String> {
        self.confinement.weakness()
    }

    pub fn identify(&self, project: &Project) -> Result<Identity, Fault> {
        let toolchain = self.toolchain(project)?;
        let layers = self.layers_for(&toolchain.access);
        let mut digest = Digest::default();
        digest.add(tools::runner_version()).add_json(&toolchain.tools).add_json(&layers);
        project.add_to(&mut digest);
        Ok(Identity { label: toolchain.label, layers, digest: digest.hex() })
    }

    pub fn build(self: &Arc<Self>, project: &Project) -> Result<Built, Fault> {
        build::build(self, project, self.toolchain(project)?)
    }

    /// Builds and runs a small program in each built-in language. Each is given by its title.
    pub fn survey(self: &Arc<Self>) -> Vec<(&'static str, Result<Found, Fault>)> {
        let try_out = |language: &'static Language| {
            let tool = self.tool(language)?;
            let program = self.build_sample(language)?;
            let task = Task::Program {
                args: Vec::new(),
                stdin: Default::default(),
                files: Files::new(),
                collect: Vec::new(),
            };
            let run =
                program.run(&[task], &Limits::default()).pop().transpose()?.unwrap_or_default();
            if !run.stdout.starts_with(b"ok") {
                let said = run.failure.map_or_else(|| text::output(&run.stderr), |f| f.message);
                return Err(broken(language, &said));
            }
            let layers = self.layers_for(&Access { readable: tool.readable, lent: Vec::new() });
            Ok(Found { label: language.label(&tool.version), program: tool.program, layers })
        };
        std::thread::scope(|scope| {
            let trials = LANGUAGES.each_ref().map(|l| (l.title, scope.spawn(move || try_out(l))));
            let failed = |_| Err(Fault("the trial itself failed".into()));
            trials.map(|(title, trial)| (title, trial.join().unwrap_or_else(failed))).into()
        })
    }

    pub(super) fn build_sample(
        self: &Arc<Self>,
        language: &'static Language,
    ) -> Result<Program, Fault> {
        let (name, source) = language.sample;
        let files = Files::from([(name.to_owned(), source.into())]);
        let project = inspect(&files, &BuildOptions::default());
        let project = project.map_err(|finding| broken(language, &finding.message))?;
        match build::try_plans(self, &project, self.toolchain(&project)?)? {
            Built::Ready(program) => Ok(program),
            Built::Failed(finding) => Err(broken(language, &finding.message)),
        }
    }

    fn tool(&self, language: &'static Language) -> Result<Tool, Fault> {
        let find = || tools::find(language.title, &language.probe, self.cache.as_deref());
        lock(&self.tools).entry(language.name).or_insert_with(find).clone()
    }

    fn toolchain(&self, project: &Project) -> Result<Toolchain, Fault> {
        let mut toolchain = Toolchain { label: project.language.clone(), ..Toolchain::default() };
        let custom = project.custom.clone().unwrap_or_default();
        if let Some(language) = builtin::named(&project.language) {
            let is_needed = custom.build.is_none() || custom.run.is_none();
            match self.tool(language) {
                Ok(tool) => {
                    toolchain.label = language.label(&tool.version);
                    toolchain.tools.insert("{tool}".into(), tool);
                }
                Err(fault) if is_needed => return Err(fault),
                Err(_) => toolchain.label = language.title.to_owned(),
            }
        }
        for (name, is_command) in custom.programs() {
            match self.tool_called(&name) {
                Some(tool) => drop(toolchain.tools.insert(name, tool)),
                // The build may make it.
                None if !is_command || name.contains('/') && !name.starts_with('/') => {}
                None => {
                    return Err(Fault(format!(
                        "`{name}`, which the spec uses for {}, was not found on PATH; install it",
                        project.language
                    )));
                }
            }
        }
        toolchain.access.readable =
            toolchain.tools.values().flat_map(|t| t.readable.clone()).collect();
        Ok(toolchain)
    }

    /// A built-in language's tool is found as it always is, so that its shim is seen through.
    fn tool_called(&self, name: &str) -> Option<Tool> {
        let is_own = |language: &&Language| {
            language.probe.commands.first() == Some(&name) || language.name == name
        };
        let Some(language) = LANGUAGES.iter().find(is_own) else { return tools::find_other(name) };
        let mut tool = self.tool(language).ok()?;
        if name == "javac" {
            tool.program.set_file_name(format!("javac{}", std::env::consts::EXE_SUFFIX));
        }
        Some(tool)
    }
}

fn broken(language: &Language, said: &str) -> Fault {
    Fault(format!(
        "{} programs cannot be run, because even a tiny one fails ({}); install or repair {}",
        language.title,
        text::excerpt(said.trim(), 300),
        language.probe.install
    ))
}
