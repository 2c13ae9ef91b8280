//! Arranging a submission for one build: its language, its entry and its build plans.

use std::collections::HashSet;
use std::sync::Arc;

use itertools::Itertools;

use super::clean::{Cleaned, reencode};
use super::data_files::place_data_files;
use super::folder::{self, WorkFolder};
use super::group::Group;
use super::portability::FileIndex;
use super::{entry, overlay, refusal};
use crate::languages::{
    self, Arrangement, BuildOptions, BuildPlan, CustomLanguage, Overlaid, Project, Ranking, Role,
    ShellBuild, Source, Start, Suite,
};
use crate::model::{Files, Finding};

/// Stands for the language of work that has no source in one that is known.
const ANY_FILES: &str = "files";

/// Decides what to build, or tells the student why nothing can be.
pub fn inspect(submitted: &Files, options: &BuildOptions) -> Result<Project, Finding> {
    let Cleaned { files, ranking } = Cleaned::new(submitted, options);
    let commands = &options.shell;
    let start =
        options.runs_commands.then(|| commands.command_start()).or(commands.program_start());
    let shell = |start, root| Some(ShellBuild { commands: Arc::clone(commands), start, root });
    let project = match (&options.suite, start) {
        (Some(suite), _) => Project {
            shell: shell(Start::Tests, String::new()),
            ..for_suite(files, suite, options, &ranking)?
        },
        (None, None | Some(Start::OwnBuild)) => Project {
            shell: start.and_then(|start| shell(start, String::new())),
            ..for_program(submitted, files, options, &ranking)?
        },
        (None, Some(start)) => {
            let WorkFolder { root, files } = folder::choose(files, options, &ranking);
            let mut project = for_shell(submitted, files, start, options, &ranking)?;
            project.entry.insert_str(0, &root);
            Project { shell: shell(start, root), ..project }
        }
    };
    let dependencies = Arc::clone(&options.dependencies);
    Ok(Project {
        rivalries: ranking.into_rivalries(),
        dependencies,
        counts_work: options.counts_work,
        shows_prompts: options.shows_prompts,
        ..project
    })
}

fn for_suite(
    files: Files,
    suite: &Arc<Suite>,
    options: &BuildOptions,
    ranking: &Ranking,
) -> Result<Project, Finding> {
    let framework = languages::framework_named(suite.framework);
    let mut arranged = (framework.arrange)(files, suite, ranking)?;
    arranged.notes.extend(languages::review_notes(&arranged, suite));
    let Arrangement { files, places, sources, notes } = arranged;
    let entry = sources.first().cloned().unwrap_or_default();
    let language = framework.language.or(options.language_of(&entry)).unwrap_or(framework.name);
    let command = suite.command.as_ref().map(|command| command.line.clone());
    Ok(Project {
        notes,
        language: language.to_owned(),
        // It names the programs that have to be found.
        custom: command.map(|run| CustomLanguage { run: Some(run), ..CustomLanguage::default() }),
        files,
        // With no entry of its own, the plan can do without any file that does not compile.
        plans: vec![BuildPlan { sources, places, ..BuildPlan::default() }],
        entry,
        suite: Some(Arc::clone(suite)),
        ..Project::default()
    })
}

/// `files` are those of the work's folder, where the overlay is laid too.
fn for_shell(
    submitted: &Files,
    files: Files,
    start: Start,
    options: &BuildOptions,
    ranking: &Ranking,
) -> Result<Project, Finding> {
    let instructors = folder::with_plain_scripts(overlay::for_language(&files, options, ranking));
    let mut all = Overlaid { students: files, instructors, ..Overlaid::default() };
    overlay::remove_replaced(&mut all);
    let Overlaid { students, instructors, .. } = all;
    let mut project = if start == Start::CommandOnOwnBuild {
        let built = for_program(submitted, students, options, ranking)?;
        // A command finds every data file where it was submitted.
        Project { data: Default::default(), ..built }
    } else {
        let mut sources =
            students.keys().filter(|path| options.language_of(path).is_some()).collect_vec();
        let counts = sources.iter().counts_by(|path| options.language_of(path));
        let fit = |path: &&String| {
            let language = options.language_of(path);
            (language.is_some_and(|language| options.allows(language)), counts[&language])
        };
        ranking.sort(Role::Entry, &mut sources, |path| path, fit);
        let Some(entry) = sources.first().copied().or(students.keys().next()).cloned() else {
            return Err(Finding::new(
                "Nothing was handed in but compiled files and copies of the instructor's.",
            ));
        };
        if !options.languages.is_empty()
            && !options.language_of(&entry).is_some_and(|own| options.allows(own))
        {
            let files = Overlaid { students, ..Overlaid::default() };
            let (allowed, forbidden): (Vec<Group>, Vec<Group>) = Group::all(&files, options)
                .into_iter()
                .partition(|group| options.allows(&group.name));
            return Err(refusal::nothing_to_run(submitted, options, &allowed, &forbidden));
        }
        let sources = sources.into_iter().cloned().collect();
        Project {
            language: options.language_of(&entry).unwrap_or(ANY_FILES).to_owned(),
            entry,
            plans: vec![BuildPlan { sources, ..BuildPlan::default() }],
            files: students,
            ..Project::default()
        }
    };
    for plan in &mut project.plans {
        plan.instructors =
            plan.instructors.iter().chain(instructors.keys()).unique().cloned().collect();
    }
    project.files.extend(instructors);
    Ok(project)
}

fn for_program(
    submitted: &Files,
    files: Files,
    options: &BuildOptions,
    ranking: &Ranking,
) -> Result<Project, Finding> {
    let overlay = overlay::for_language(&files, options, ranking);
    let overlay =
        overlay.iter().map(|(path, bytes)| (path.clone(), reencode(path, bytes))).collect();
    let files = overlay::apply(files, &overlay, options, ranking);
    let (allowed, forbidden): (Vec<Group>, Vec<Group>) =
        Group::all(&files, options).into_iter().partition(|group| options.allows(&group.name));
    let (group, mut plans) = match options.class {
        Some(name) => {
            find_class(name, &allowed, ranking).ok_or_else(|| refusal::missing_class(name))?
        }
        None => {
            let refuse = || refusal::nothing_to_run(submitted, options, &allowed, &forbidden);
            let (group, entry) = entry::choose(&allowed, options, ranking).ok_or_else(refuse)?;
            (group, group.plans(entry, ranking))
        }
    };
    let Overlaid { students, instructors, mut notes, .. } = files;
    let built: HashSet<String> =
        plans.first().into_iter().flat_map(|p| p.sources.clone()).collect();
    let built: Vec<&Source> = group.sources.iter().filter(|s| built.contains(&s.path)).collect();
    for plan in &mut plans {
        plan.instructors =
            plan.sources.iter().filter(|path| instructors.contains_key(*path)).cloned().collect();
        let imports = built.iter().flat_map(|source| &source.outline.imports);
        plan.imports =
            imports.filter_map(|name| name.split('/').next()).map(String::from).collect();
    }
    let custom = options.custom.get(&group.name).filter(|custom| custom.has_commands());
    let mut project = Project {
        entry: plans.first().map(|plan| plan.entry.clone()).unwrap_or_default(),
        language: group.name.clone(),
        custom: custom.filter(|_| options.class.is_none()).cloned(),
        files: students,
        plans,
        ..Project::default()
    };
    project.files.extend(instructors.clone());
    notes.extend(FileIndex::new(&project.files).portability_warnings(&built));
    Ok(place_data_files(Project { notes, ..project }, &built, &instructors, options))
}

fn find_class<'a>(
    name: &str,
    groups: &'a [Group],
    ranking: &Ranking,
) -> Option<(&'a Group, Vec<BuildPlan>)> {
    groups.iter().find_map(|group| {
        let plans = (group.built_in?.definition().find_class?)(name, &group.sources, ranking);
        (!plans.is_empty()).then_some((group, plans))
    })
}
