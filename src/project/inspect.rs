//! Arranging a submission for one build: its language, its entry and its build plans.

use std::collections::HashSet;
use std::sync::Arc;

use super::clean::{Cleaned, reencode};
use super::data_files::place_data_files;
use super::group::Group;
use super::portability::FileIndex;
use super::{entry, overlay, refusal};
use crate::languages::{
    self, Arrangement, BuildOptions, BuildPlan, CustomLanguage, Overlaid, Project, Ranking, Source,
    Suite,
};
use crate::model::{Files, Finding};

/// Decides what to build, or tells the student why nothing can be.
pub fn inspect(submitted: &Files, options: &BuildOptions) -> Result<Project, Finding> {
    let Cleaned { files, ranking } = Cleaned::new(submitted, options);
    let project = match &options.suite {
        Some(suite) => for_suite(files, suite, options, &ranking)?,
        None => for_program(submitted, files, options, &ranking)?,
    };
    let dependencies = Arc::clone(&options.dependencies);
    Ok(Project { rivalries: ranking.into_rivalries(), dependencies, ..project })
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
