//! What will be built, as the module `project` arranges it from a submission's files.

use std::sync::Arc;

use super::custom::CustomLanguage;
use super::dependencies::Dependencies;
use super::options::DataFiles;
use super::paths::is_free;
use super::plan::BuildPlan;
use super::ranking::Rivalry;
use super::shell_commands::ShellBuild;
use super::suite::Suite;
use crate::digest::Digest;
use crate::model::{Files, Note, Task};

#[derive(Clone, Debug, Default)]
pub struct Project {
    /// The file that the program starts in, or that declares the class.
    pub entry: String,
    pub notes: Vec<Note>,
    /// The files that could have been taken in place of some of these.
    pub rivalries: Vec<Rivalry>,
    pub language: String,
    /// The spec's own commands, where they apply.
    pub custom: Option<CustomLanguage>,
    /// As they are built: cleaned, converted, and with the overlay.
    pub files: Files,
    pub data: DataPlacement,
    /// Best first. A later one is tried only if those before it do not compile.
    pub plans: Vec<BuildPlan>,
    /// It is built with the checks of `languages::sanitizer`.
    pub is_sanitized: bool,
    /// It is built with `languages::counter`.
    pub counts_work: bool,
    /// It is built with its recipe's `prompt_steps`.
    pub shows_prompts: bool,
    pub dependencies: Arc<Dependencies>,
    pub suite: Option<Arc<Suite>>,
    pub shell: Option<ShellBuild>,
}

/// The submitted data files that each run finds in its folder.
#[derive(Clone, Debug, Default)]
pub struct DataPlacement {
    pub chosen: DataFiles,
    /// By their names in that folder.
    pub files: Files,
    /// The ways to place them that differ from the chosen one, the likeliest first.
    pub others: Vec<DataFiles>,
    /// How many data files were submitted.
    pub count: usize,
    /// The code names a data file, or asks where its own file is.
    pub is_sought: bool,
}

impl DataPlacement {
    /// A case's own file wins, and a submitted one must not pass for one that the program wrote.
    pub fn add_to(&self, tasks: &[Task]) -> Vec<Task> {
        let mut tasks = tasks.to_vec();
        for task in &mut tasks {
            if let Task::Program { files, collect, .. } | Task::Calls { files, collect, .. } = task
            {
                for (path, contents) in &self.files {
                    if !collect.contains(path) && is_free(files, path) {
                        files.insert(path.clone(), contents.clone());
                    }
                }
            }
        }
        tasks
    }
}

impl Project {
    pub fn files(&self) -> &Files {
        &self.files
    }

    /// Whether a source file that is built comes from the overlay.
    pub fn is_instructors(&self, path: &str) -> bool {
        self.plans.iter().flat_map(|plan| &plan.instructors).any(|own| own == path)
    }

    pub fn is_built(&self, path: &str) -> bool {
        self.plans.first().is_some_and(|plan| plan.sources.iter().any(|source| source == path))
    }

    /// The data files are no part of it, since they are added to each task.
    pub(super) fn add_to(&self, digest: &mut Digest) {
        digest.add(&self.language).add_json(&self.custom).add_json(&self.plans);
        digest
            .add_json(&(self.is_sanitized, self.counts_work, self.shows_prompts))
            .add_json(&self.suite.as_deref().map(Suite::digest));
        digest.add_json(&Vec::from_iter(self.dependencies.jars.keys()));
        self.shell.iter().for_each(|shell| shell.add_to(digest));
        for (name, contents) in &self.files {
            digest.add(name).add(contents);
        }
    }
}
