//! Choosing a submission's language, entry point and build plans.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use super::data_files::FileIndex;
use super::group::Group;
use super::{clean, overlay, rank};
use crate::digest::Digest;
use crate::languages::builtin;
use crate::languages::custom::CustomLanguage;
use crate::languages::dependencies::Dependencies;
use crate::languages::language::Overlaid;
use crate::languages::options::{BuildOptions, EntryClass};
use crate::languages::paths::{is_draft, stem};
use crate::languages::plan::{BuildPlan, Selection};
use crate::languages::suite::{self, Arrangement, Suite};
use crate::model::{Files, Finding, Note};
use crate::{syntax, text};

/// What will be built.
#[derive(Clone, Debug)]
pub struct Project {
    /// The file that the program starts in, or that declares the class.
    pub entry: String,
    /// The submission declares the options' class, so its methods can be called.
    pub is_class: bool,
    pub notes: Vec<Note>,
    pub(in crate::languages) language: String,
    /// The spec's own commands, where they apply.
    pub(in crate::languages) custom: Option<CustomLanguage>,
    pub(in crate::languages) files: Files,
    /// The data files that the code names, where it would find them in the student's own folder.
    pub(in crate::languages) data_files: Files,
    /// The first part of each name that the code imports.
    pub(in crate::languages) imports: BTreeSet<String>,
    /// Best first. A later one is tried only if those before it do not compile.
    pub(in crate::languages) plans: Vec<BuildPlan>,
    /// It is built with the checks of `languages::sanitizer`.
    pub is_sanitized: bool,
    pub(in crate::languages) dependencies: Arc<Dependencies>,
    pub(in crate::languages) suite: Option<Arc<Suite>>,
}

impl Project {
    /// The files as they are built: cleaned, converted, and with the overlay.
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

    /// The source files that are named like drafts or tests, and that no file in use mentions.
    pub fn unused_drafts(&self) -> Vec<&String> {
        let built = self.plans.first().into_iter().flat_map(|plan| &plan.sources);
        let planned: HashSet<&String> = built.chain(self.plans.iter().map(|p| &p.entry)).collect();
        let is_idle = |path: &String| is_draft(path) && !planned.contains(path);
        let sources = self.files.iter().filter(|(path, _)| syntax::is_source(path));
        let (idle, in_use): (Vec<_>, Vec<_>) = sources.partition(|(path, _)| is_idle(path));
        let texts: Vec<String> = in_use.iter().map(|(_, bytes)| text::decode(bytes)).collect();
        let is_gap = |c: char| !c.is_alphanumeric() && c != '_';
        let mentioned: BTreeSet<&str> = texts.iter().flat_map(|text| text.split(is_gap)).collect();
        let is_mentioned =
            |path: &String| stem(path).split(is_gap).all(|word| mentioned.contains(word));
        idle.into_iter().map(|(path, _)| path).filter(|path| !is_mentioned(path)).collect()
    }

    pub(in crate::languages) fn add_to(&self, digest: &mut Digest) {
        digest.add(&self.language).add_json(&self.custom).add_json(&self.plans);
        digest.add_json(&self.is_sanitized).add_json(&self.suite.as_deref().map(Suite::digest));
        digest.add_json(&Vec::from_iter(self.dependencies.jars.keys()));
        for (name, contents) in &self.files {
            digest.add(name).add(contents);
        }
    }
}

/// Decides what to build, or tells the student why nothing can be.
pub fn inspect(submitted: &Files, options: &BuildOptions) -> Result<Project, Finding> {
    match &options.suite {
        Some(suite) => inspect_for_suite(submitted, suite, options),
        None => inspect_program(submitted, options),
    }
}

fn inspect_for_suite(
    submitted: &Files,
    suite: &Arc<Suite>,
    options: &BuildOptions,
) -> Result<Project, Finding> {
    let framework = builtin::framework_named(suite.framework);
    let mut arranged = (framework.arrange)(clean::clean(submitted), suite)?;
    arranged.notes.extend(suite::review_notes(&arranged, suite));
    let Arrangement { files, places, sources, notes } = arranged;
    let entry = sources.first().cloned().unwrap_or_default();
    let language = framework.language.or(options.language_of(&entry)).unwrap_or(framework.name);
    let command = suite.command.as_ref().map(|command| command.line.clone());
    Ok(Project {
        is_class: false,
        notes,
        language: language.to_owned(),
        // It names the programs that have to be found.
        custom: command.map(|run| CustomLanguage { run: Some(run), ..CustomLanguage::default() }),
        files,
        data_files: Files::new(),
        imports: BTreeSet::new(),
        // With no entry of its own, the plan can do without any file that does not compile.
        plans: vec![BuildPlan { sources, places, ..BuildPlan::default() }],
        entry,
        is_sanitized: false,
        dependencies: Arc::clone(&options.dependencies),
        suite: Some(Arc::clone(suite)),
    })
}

fn inspect_program(submitted: &Files, options: &BuildOptions) -> Result<Project, Finding> {
    let overlay =
        options.overlay.iter().map(|(path, bytes)| (path.clone(), clean::reencode(path, bytes)));
    let files = overlay::apply(clean::clean(submitted), &overlay.collect(), options);
    let (allowed, forbidden): (Vec<Group>, Vec<Group>) =
        Group::all(&files, options).into_iter().partition(|group| options.allows(&group.name));
    let as_class = allowed.iter().find_map(|group| {
        let find_class = group.built_in?.definition().find_class?;
        Some((group, find_class(options.class?.name, &group.sources)?))
    });
    let (is_class, (group, Selection { mut plans, notes: choice_notes })) =
        match (as_class, options.class) {
            (Some(found), _) => (true, found),
            (None, Some(EntryClass { name, is_required: true })) => {
                return Err(missing_class(name));
            }
            (None, _) => {
                let found = rank::choose(&allowed, options);
                (
                    false,
                    found
                        .ok_or_else(|| nothing_to_run(submitted, options, &allowed, &forbidden))?,
                )
            }
        };
    let Overlaid { students: mut files, instructors, mut notes, .. } = files;
    for plan in &mut plans {
        plan.instructors =
            plan.sources.iter().filter(|path| instructors.contains_key(*path)).cloned().collect();
    }
    files.extend(instructors);
    let entry = plans.first().map(|plan| plan.entry.clone()).unwrap_or_default();
    let built: HashSet<&String> = plans.first().into_iter().flat_map(|p| &p.sources).collect();
    let built: Vec<_> =
        group.sources.iter().filter(|source| built.contains(&source.path)).collect();
    let index = FileIndex::new(&files);
    notes.extend(choice_notes.into_iter().chain(index.portability_warnings(&built)));
    let imports = built.iter().flat_map(|source| &source.outline.imports);
    let custom = options.custom.get(&group.name);
    Ok(Project {
        data_files: index.data_files(&built, &entry),
        imports: imports.filter_map(|name| name.split('/').next()).map(String::from).collect(),
        entry,
        is_class,
        notes,
        language: group.name.clone(),
        custom: custom.filter(|custom| !is_class && custom.has_commands()).cloned(),
        files,
        plans,
        is_sanitized: false,
        dependencies: Arc::clone(&options.dependencies),
        suite: None,
    })
}

fn missing_class(name: &str) -> Finding {
    let languages = || builtin::definitions().filter(|language| language.find_class.is_some());
    let title = text::list(languages().map(|language| language.title), "or");
    let extensions = languages().flat_map(|language| language.extensions);
    let extension = text::list(extensions.map(|extension| format!(".{extension}")), "or");
    Finding::new(format!(
        "No {title} file declares the class {name}. Check its spelling, and submit the {extension} file."
    ))
}

fn nothing_to_run(
    submitted: &Files,
    options: &BuildOptions,
    allowed: &[Group],
    forbidden: &[Group],
) -> Finding {
    fn first_source(groups: &[Group]) -> Option<(&Group, &String)> {
        groups.iter().find_map(|group| Some((group, &group.sources.iter().next()?.path)))
    }
    let wanted = text::list(allowed.iter().map(Group::title), "or");
    Finding::new(match (&options.entry, first_source(allowed), first_source(forbidden)) {
        (Some(entry), ..) if !submitted.is_empty() => {
            format!(
                "The program must start in a file named {entry}, and there is none. Check the name."
            )
        }
        (_, Some((group, path)), _) => {
            let has_classes = group.built_in.is_some_and(|l| l.definition().find_class.is_some());
            let class = options.class.map(|class| class.name).filter(|_| has_classes);
            let class =
                class.map(|name| format!(", or declare the class {name}")).unwrap_or_default();
            format!("{path} has no main, and no other file has one. Add a main{class}.")
        }
        (_, None, Some((group, path))) => {
            let title = group.title();
            format!(
                "{path} is written in {title}, but this assignment must be written in {wanted}."
            )
        }
        _ if submitted.is_empty() => {
            format!("The submission is empty. Submit a program in {wanted}.")
        }
        _ => {
            let mut names: Vec<String> =
                submitted.keys().take(5).map(|name| text::excerpt(name, 60)).collect();
            names.extend((submitted.len() > 5).then(|| format!("{} more", submitted.len() - 5)));
            let names = text::list(names, "and");
            format!(
                "No source code was found, only {names}. Submit the source of a program in {wanted}."
            )
        }
    })
}
