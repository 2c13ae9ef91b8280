//! A spec that has been loaded and checked.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::document::Document;
use super::io;
use super::kind::Inputs;
use super::rubric::Rubric;
use super::source::SpecSource;
use super::suites::Suites;
use crate::graders::{AssignmentParts, Draw};
use crate::languages::BuildOptions;
use crate::model::{Bytes, Case, Files, Limits, Points};
use crate::project::Selection;
use crate::runner::{Options, Runner};

pub struct Spec {
    pub name: String,
    /// Changes whenever anything that could change a grade does.
    pub digest: String,
    /// The spec file. `None` for a bundled spec.
    pub path: Option<PathBuf>,
    pub(super) source: SpecSource,
    pub document: Document,
    /// Every file that the spec names, by its path as the spec gives it.
    pub files: BTreeMap<String, Bytes>,
    /// The `[io]` table with its files read, for writing copies of the spec.
    pub io: Option<io::Setup>,
    pub limits: Limits,
    pub build: BuildOptions,
    pub selection: Selection,
    /// As written: some may lack their input or their answer, which `inputs.source` supplies.
    pub cases: Vec<Case>,
    /// For each generated case, by its index.
    pub draws: BTreeMap<usize, Draw>,
    /// The names that `@` gives to built-in cases, whether or not a criterion uses them.
    pub built_in_names: Vec<&'static str>,
    pub inputs: Inputs,
    pub assignment: Arc<AssignmentParts>,
    pub suites: Suites,
    /// Also the one that is shown when a submission has no program.
    pub rubric: Rubric,
    /// Takes its place for a submission that can be built for this one's grader.
    pub(super) preferred_rubric: Option<Rubric>,
    /// Set when scores are not repeatable, and says why.
    pub nondeterminism: Option<&'static str>,
    pub handout: Option<String>,
    pub starter: Files,
    /// The files of each of the document's examples.
    pub examples: Vec<Files>,
}

impl Spec {
    pub fn rubrics(&self) -> impl Iterator<Item = &Rubric> {
        self.preferred_rubric.iter().chain([&self.rubric])
    }

    /// The same in every rubric.
    pub fn max_score(&self) -> Points {
        self.rubric.total()
    }

    /// The points that need no marking by staff.
    pub fn automatic_points(&self) -> Points {
        self.rubric.criteria.iter().filter(|c| !c.manual && !c.extra_credit).map(|c| c.points).sum()
    }

    pub fn text(&self) -> &str {
        &self.source.text
    }

    /// Whether files, commands or an interactor of the instructor's take part in every run.
    pub fn has_driver(&self) -> bool {
        !self.build.overlay.is_empty()
            || !self.document.language.is_empty()
            || self.build.shell.build.is_some()
            || self.io.as_ref().is_some_and(|io| io.interactor.is_some())
    }

    pub fn limits_of(&self, case: &Case) -> Limits {
        case.limits.unwrap_or(self.limits)
    }

    /// Enough for any of its cases.
    pub fn widest_limits(&self) -> Limits {
        self.cases.iter().filter_map(|case| case.limits).fold(self.limits, Limits::max)
    }

    /// The folder that holds the spec file.
    pub fn folder(&self) -> Option<&Path> {
        let folder = self.path.as_deref()?.parent()?;
        Some(if folder.as_os_str().is_empty() { Path::new(".") } else { folder })
    }

    /// A runner whose programs cannot read the spec's files.
    pub fn runner(&self, mut options: Options) -> Runner {
        if let Some(folder) = self.folder() {
            let outside = self.files.keys().filter(|path| path.starts_with(['.', '/']));
            options.secrets.extend(outside.map(|path| folder.join(path)).chain([folder.into()]));
        }
        options.use_cache &= self.nondeterminism.is_none();
        let interactor = self.rubric.grader.executor.as_ref().and_then(|e| e.interactor());
        let build = interactor.map(|program| Box::new(move |on: &Runner| program.build(on)) as _);
        Runner::new(options).with_interactor(build)
    }
}
