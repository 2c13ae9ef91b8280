//! Finding the toolchain for a project, and building with it. One pool serves a whole command.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::build::Resources;
use super::dependencies::{PREFIXES_VARIABLE, apt_command, library_prefixes, missing_apt};
use super::language::Definition;
use super::metamutant::Metamutant;
use super::metamutant_support::Version;
use super::options::BuildOptions;
use super::plan::BuildPlan;
use super::program::{Built, Program};
use super::project::Project;
use super::shell_commands::{ShellBuild, ShellCommands, Start};
use super::suite::Suite;
use super::tool_run::{FoundTool, ToolRequest};
use super::toolchain::{self, Tool, Toolchain};
use super::{builtin, fallback, paths, sanitizer};
use crate::digest::Digest;
use crate::model::{Fault, Files, Limits, Task};
use crate::sandbox::{Access, Confinement};
use crate::text;

/// The language whose packages `whymark setup` installs.
const PYTHON: &str = "python";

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

/// A toolchain that built and ran its sample program.
pub struct WorkingToolchain {
    pub label: String,
    pub program: PathBuf,
    pub layers: Vec<String>,
}

pub struct BuildPool {
    resources: Arc<Resources>,
    tools: Mutex<BTreeMap<&'static str, Result<Tool, Fault>>>,
    /// For each word of the spec's shell commands, the program that it names.
    shell_tools: Mutex<BTreeMap<String, Option<Tool>>>,
    /// The state of each installed package that some project imports.
    package_stamps: Mutex<BTreeMap<PathBuf, String>>,
    /// Whether the system has the packages that the spec names, once that has been asked.
    apt: OnceLock<Result<(), Fault>>,
    /// Whether each language's sample program builds, once that has been tried.
    sample_builds: Mutex<BTreeMap<&'static str, Result<(), Fault>>>,
}

impl BuildPool {
    pub fn new(options: PoolOptions) -> Result<Arc<BuildPool>, Fault> {
        let cache = options.cache.and_then(|cache| std::path::absolute(cache).ok());
        let secrets: Vec<PathBuf> = options.secrets.into_iter().chain(cache.clone()).collect();
        let resources =
            Arc::new(Resources::new(options.jobs, cache, Confinement::probe(&secrets)?));
        Ok(Arc::new(BuildPool {
            resources,
            tools: Mutex::default(),
            shell_tools: Mutex::default(),
            package_stamps: Mutex::default(),
            apt: OnceLock::new(),
            sample_builds: Mutex::default(),
        }))
    }

    /// Lets a language spend seconds before its first build, if that makes every build faster.
    pub fn expect_many_builds(&self) {
        self.resources.expects_many_builds.store(true, Ordering::Relaxed);
    }

    pub fn confinement(&self) -> &Confinement {
        &self.resources.confinement
    }

    /// The names of the layers that work here. A project's own are in its [`Identity`].
    pub fn layers(&self) -> Vec<String> {
        self.layers_for(&Access::default())
    }

    fn layers_for(&self, access: &Access) -> Vec<String> {
        self.resources
            .confinement
            .layers_for(access)
            .iter()
            .map(|layer| layer.name().to_owned())
            .collect()
    }

    /// A sentence, when file or network protection is missing.
    pub fn weakness(&self) -> Option<String> {
        self.resources.confinement.weakness()
    }

    pub fn identify(&self, project: &Project) -> Result<Identity, Fault> {
        let toolchain = self.toolchain(project)?;
        let layers = self.layers_for(&toolchain.access);
        let mut digest = Digest::default();
        digest.add(toolchain::runner_version()).add_json(&toolchain.tools).add_json(&layers);
        digest.add_json(&toolchain.environment);
        let imports = project.plans.iter().flat_map(|plan| plan.imports.clone()).collect();
        for package in toolchain.tools.values().flat_map(|tool| tool.packages(&imports)) {
            let mut stamps = self.package_stamps.lock();
            digest
                .add(stamps.entry(package).or_insert_with_key(|path| toolchain::tree_stamp(path)));
        }
        project.add_to(&mut digest);
        Ok(Identity { label: toolchain.label, layers, digest: digest.hex() })
    }

    pub fn build(&self, project: &Project) -> Result<Built, Fault> {
        let built = fallback::build(&self.resources, project, self.toolchain(project)?)?;
        // A broken toolchain rejects everything, and that must not become the student's zero.
        if let (Built::Failed(_), Some(language)) = (&built, builtin::named(&project.language))
            && project.custom.as_ref().is_none_or(|custom| custom.build.is_none())
        {
            let language = language.definition();
            let build_sample = || self.build_sample(language).map(drop);
            self.sample_builds.lock().entry(language.name).or_insert_with(build_sample).clone()?;
        }
        Ok(built)
    }

    /// The request's program is looked for among the spec's Python packages, and then on `PATH`.
    pub fn find_tool(&self, request: &ToolRequest<'_>) -> Result<FoundTool, Fault> {
        let (language, dependencies) = (request.language.into(), Arc::clone(request.dependencies));
        let project = Project { language, dependencies, ..Project::default() };
        let mut toolchain = self.toolchain(&project)?;
        if let Some(name) = request.command.first().filter(|name| *name != "{tool}") {
            let packages = toolchain.environment.get("PYTHONPATH").map(Path::new);
            let own =
                packages.and_then(|folder| toolchain::executable_in(&folder.join("bin"), name));
            let tool = self.named_in_shell(own.as_deref().and_then(Path::to_str).unwrap_or(name));
            let mut known =
                request.dependencies.all_pip().into_iter().chain(request.dependencies.all_apt());
            let tool =
                tool.ok_or_else(|| match known.any(|package| package.starts_with(name)) {
                    true => request.dependencies.not_installed(name),
                    false => Fault(format!("`{name}` was not found on PATH; install it")),
                })?;
            toolchain.access.readable.extend(tool.readable.clone());
            toolchain.tools.insert(name.clone(), tool);
        }
        let mut digest = Digest::default();
        digest
            .add(toolchain::runner_version())
            .add_json(&(&toolchain.tools, &toolchain.environment));
        digest.add_json(&request.command);
        request.support.iter().for_each(|(path, contents)| _ = digest.add(path).add(contents));
        let (setup_digest, mut digest) = (digest.hex(), Digest::default());
        digest.add(&setup_digest).add_json(&request.named);
        request.files.iter().for_each(|(path, contents)| _ = digest.add(path).add(contents));
        let context = fallback::context(&self.resources, &project, toolchain);
        Ok(FoundTool { context, setup_digest, digest: digest.hex() })
    }

    /// `None` if the project cannot be made into a metamutant.
    pub fn metamutant(
        &self,
        project: &Project,
        versions: Vec<Version<'_>>,
        limits: &Limits,
    ) -> Option<Metamutant> {
        if project.shell.as_ref().is_some_and(ShellBuild::needs_shell) {
            return None;
        }
        // A spec's own commands may refuse the code that a metamutant adds.
        let toolchain = self.toolchain(&Project { custom: None, ..project.clone() }).ok()?;
        Metamutant::build(
            &fallback::context(&self.resources, project, toolchain),
            project,
            versions,
            limits,
        )
    }

    /// Builds and runs the sample program of each built-in language, which is given by its title.
    pub fn test_toolchains(&self) -> Vec<(&'static str, Result<WorkingToolchain, Fault>)> {
        std::thread::scope(|scope| {
            let start = |language: &'static Definition| {
                (language.title, scope.spawn(move || self.run_sample(language)))
            };
            let tests: Vec<_> = builtin::definitions().map(start).collect();
            let panicked = |_| Err(Fault("the trial itself failed".into()));
            tests
                .into_iter()
                .map(|(title, test)| (title, test.join().unwrap_or_else(panicked)))
                .collect()
        })
    }

    fn run_sample(&self, language: &Definition) -> Result<WorkingToolchain, Fault> {
        let tool = self.tool(language)?;
        let (args, stdin, files, collect) = Default::default();
        let tasks = [Task::Program { args, stdin, files, collect }];
        let mut runs = self.build_sample(language)?.run(&tasks, &Limits::default());
        let run = runs.pop().transpose()?.unwrap_or_default();
        if !run.stdout.starts_with(b"ok") {
            let reason = run.failure.map_or_else(|| text::output(&run.stderr), |f| f.message);
            return Err(broken_toolchain(language, &reason));
        }
        let layers = self.layers_for(&Access { readable: tool.readable, ..Access::default() });
        Ok(WorkingToolchain { label: language.label(&tool.version), program: tool.program, layers })
    }

    fn build_sample(&self, language: &Definition) -> Result<Program, Fault> {
        let (name, source) = language.sample;
        let main_class = Some(paths::stem(name).to_owned());
        let project = Project {
            entry: name.to_owned(),
            language: language.name.to_owned(),
            files: Files::from([(name.to_owned(), source.into())]),
            plans: vec![BuildPlan { main_class, ..BuildPlan::with_parts(name, []) }],
            ..Project::default()
        };
        match fallback::build(&self.resources, &project, self.toolchain(&project)?)? {
            Built::Ready(program) => Ok(program),
            Built::Failed(errors) => Err(broken_toolchain(language, &errors.first.message)),
        }
    }

    fn tool(&self, language: &Definition) -> Result<Tool, Fault> {
        let find = || language.probe.find(language.title, self.resources.cache.as_deref());
        self.tools.lock().entry(language.name).or_insert_with(find).clone()
    }

    fn toolchain(&self, project: &Project) -> Result<Toolchain, Fault> {
        let mut toolchain = Toolchain { label: project.language.clone(), ..Toolchain::default() };
        let custom = project.custom.clone().unwrap_or_default();
        if let Some(language) = builtin::named(&project.language) {
            let language = language.definition();
            let is_needed = (custom.build.is_none() || custom.run.is_none())
                && !project.shell.as_ref().is_some_and(|own| own.start == Start::Command);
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
            match self.tool_named(&name) {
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
        if let Some(shell) = &project.shell {
            self.add_shell_tools(project, shell, &mut toolchain)?;
        }
        toolchain.access.readable =
            toolchain.tools.values().flat_map(|t| t.readable.clone()).collect();
        self.add_dependencies(project, &mut toolchain)?;
        Ok(toolchain)
    }

    /// A Makefile or a test may start the tools of the work's languages, which no command names.
    fn add_shell_tools(
        &self,
        project: &Project,
        shell: &ShellBuild,
        toolchain: &mut Toolchain,
    ) -> Result<(), Fault> {
        let subjects = project.suite.iter().flat_map(|suite| &suite.subjects).map(|one| &one.path);
        let built = project.files.keys().filter(|_| shell.needs_shell());
        let paths = Vec::from_iter(subjects.chain(built));
        for language in builtin::definitions().filter(|one| one.name != project.language) {
            if paths.iter().any(|path| language.is_source(path))
                && let Ok(tool) = self.tool(language)
            {
                toolchain.tools.insert(format!("{{{}}}", language.name), tool);
            }
        }
        if shell.needs_shell() {
            let missing = || {
                Fault(
                    "`sh`, which runs the spec's commands, was not found on PATH; install it"
                        .into(),
                )
            };
            toolchain.tools.insert("sh".into(), self.tool_named("sh").ok_or_else(missing)?);
            let names = shell.commands.words.iter().filter(|word| !word.contains('/'));
            toolchain
                .tools
                .extend(names.filter_map(|name| Some((name.clone(), self.named_in_shell(name)?))));
        }
        Ok(())
    }

    fn named_in_shell(&self, name: &str) -> Option<Tool> {
        let mut known = self.shell_tools.lock();
        known.entry(name.to_owned()).or_insert_with(|| self.tool_named(name)).clone()
    }

    fn add_dependencies(&self, project: &Project, toolchain: &mut Toolchain) -> Result<(), Fault> {
        let dependencies = &project.dependencies;
        let check_apt = || match missing_apt(&Vec::from_iter(&dependencies.apt)).as_deref() {
            None | Some([]) => Ok(()),
            Some(missing) => {
                let (first, command) = (missing[0], apt_command(missing));
                Err(Fault(format!("{first} is not installed; run `{command}`")))
            }
        };
        if !dependencies.apt.is_empty() {
            self.apt.get_or_init(check_apt).clone()?;
        }
        if project.suite.is_some() && sanitizer::has_sanitizers(&project.language) {
            let prefixes = library_prefixes();
            let parts =
                prefixes.iter().flat_map(|prefix| ["include", "lib"].map(|it| prefix.join(it)));
            toolchain.access.readable.extend(parts.filter(|part| part.is_dir()));
            // It also keeps the runs with two versions of a framework apart in the cache.
            let listed = std::env::join_paths(prefixes).unwrap_or_default();
            toolchain.environment.insert(PREFIXES_VARIABLE.into(), listed.to_string_lossy().into());
        }
        if project.language == "java" && dependencies.maven.iter().any(|it| it.jars.is_none()) {
            return Err(dependencies.not_installed("a library from Maven"));
        }
        if let Some(npm) = dependencies.npm.as_ref().filter(|_| project.language == "javascript") {
            match npm.installed(self.resources.cache.as_deref()) {
                Some(folder) => {
                    let values = ["NODE_PATH", "WHYMARK_PACKAGES"]
                        .map(|name| (name.into(), folder.to_string_lossy().into()));
                    toolchain.environment.extend(values);
                    toolchain.access.readable.push(folder);
                }
                None if npm.is_named => {
                    return Err(dependencies.not_installed("a package from npm"));
                }
                None => {}
            }
        }
        if let Some(python) = toolchain.tools.get("{tool}").filter(|_| project.language == PYTHON)
            && let Some(folder) =
                dependencies.installed_pip(python, self.resources.cache.as_deref())?
        {
            toolchain.environment.insert("PYTHONPATH".into(), folder.to_string_lossy().into());
            toolchain.access.readable.push(folder);
        }
        Ok(())
    }

    /// A built-in language's tool is found by its probe, which resolves shims.
    fn tool_named(&self, name: &str) -> Option<Tool> {
        let is_own = |language: &&Definition| {
            language.probe.commands.first() == Some(&name) || language.name == name
        };
        let Some(language) = builtin::definitions().find(is_own) else {
            return toolchain::find_command(name);
        };
        let mut tool = self.tool(language).ok()?;
        if language.probe.siblings.contains(&name) {
            tool.program = toolchain::executable_in(&tool.folder(), name)?;
        }
        Some(tool)
    }
}

fn find_tool(language: &str, cache: Option<&Path>) -> Option<Result<Tool, Fault>> {
    let language = builtin::named(language)?.definition();
    Some(language.probe.find(language.title, cache))
}

pub fn find_python(cache: Option<&Path>) -> Result<Tool, Fault> {
    find_tool(PYTHON, cache).unwrap_or_else(|| Err(Fault("Python is not built in".into())))
}

/// Changes with whatever on this machine could change a suite's list of tests. It needs no sandbox.
pub fn environment_stamp(
    suite: &Suite,
    options: &BuildOptions,
    cache: Option<&Path>,
) -> Result<String, Fault> {
    let language = builtin::framework_named(suite.framework).language;
    let tool = language.and_then(|language| find_tool(language, cache)).transpose()?;
    let python = tool.as_ref().filter(|_| language == Some(PYTHON));
    let packages =
        python.map(|python| options.dependencies.installed_pip(python, cache)).transpose()?;
    let lines = suite.command.iter().map(|command| command.line.as_str());
    let commands = ShellCommands::new(options.shell.build.as_deref(), None, lines);
    let named =
        Vec::from_iter(commands.words.iter().filter_map(|word| toolchain::find_command(word)));
    let mut digest = Digest::default();
    digest.add(toolchain::runner_version()).add_json(&tool).add_json(&packages);
    digest.add_json(&options.dependencies.npm.as_ref().map(|npm| npm.installed(cache)));
    digest.add_json(&commands.build).add_json(&named).add_json(&library_prefixes());
    Ok(digest.add_json(&Vec::from_iter(options.dependencies.jars.keys())).hex())
}

fn broken_toolchain(language: &Definition, reason: &str) -> Fault {
    Fault(format!(
        "{} programs cannot be run, because even a tiny one fails ({}); install or repair {}",
        language.title,
        text::excerpt(reason.trim(), 300),
        language.probe.install_hint
    ))
}
