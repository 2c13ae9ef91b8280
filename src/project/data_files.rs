//! Whether the data files of a submission lie in the folder that its program runs in.
//!
//! A program may need its own settings, while a case may test a missing file and a saved state must
//! not change a result. So each way of placing them is a choice.

use std::collections::HashSet;

use crate::languages::paths::{file_name, folder, is_free, is_vendored};
use crate::languages::{self, BuildOptions, DataFiles, DataPlacement, Project, Source, Supplied};
use crate::model::Files;

/// More are not copied for each run. Those that the code names come first.
const MAX_FILES: usize = 500;

/// `built` are the sources of the project, and `instructors` the files of its overlay.
pub fn place_data_files(
    mut project: Project,
    built: &[&Source],
    instructors: &Files,
    options: &BuildOptions,
) -> Project {
    let has_own_run = project.custom.as_ref().is_some_and(|custom| custom.run.is_some());
    let Some(language) = languages::named(&project.language).filter(|_| !has_own_run) else {
        // A spec's own command always runs in a copy of everything.
        return project;
    };
    if options.class.is_some() {
        return project;
    }
    let language = language.definition();
    let strings = built.iter().flat_map(|source| source.strings());
    let named: HashSet<&str> =
        strings.filter_map(|(_, text)| text.rsplit(['/', '\\']).next()).collect();
    let is_named = |path: &str| named.contains(file_name(path));
    let is_code = |path: &str| options.language_of(path).is_some() || language.is_header(path);
    let is_data = |path: &&String| {
        !project.is_built(path) && (is_named(path) || !is_code(path) && !is_vendored(path))
    };
    let mut data: Vec<String> = project.files.keys().filter(is_data).cloned().collect();
    data.sort_by_key(|path| !is_named(path));
    data.truncate(MAX_FILES);

    let is_own = |path: &String| !options.case_files.contains(file_name(path));
    let is_supplied = |path: &String, supplied| match supplied {
        Supplied::None => false,
        Supplied::Own => is_own(path),
        Supplied::All => true,
    };
    let finds_itself = built
        .iter()
        .any(|source| source.words().iter().any(|word| language.location_names.contains(word)));
    let first = DataFiles {
        in_copy: finds_itself,
        supplied: if finds_itself { Supplied::Own } else { Supplied::None },
    };
    let chosen = options.choice.data_files.unwrap_or(first);
    let chosen = DataFiles { in_copy: chosen.in_copy && !language.is_compiled, ..chosen };

    let count = |supplied| data.iter().filter(|path| is_supplied(path, supplied)).count();
    let mut seen = HashSet::from([(chosen.in_copy, count(chosen.supplied))]);
    let in_copy = !language.is_compiled;
    let others = [Supplied::Own, Supplied::All, Supplied::None]
        .map(|supplied| DataFiles { in_copy, supplied });
    let apart =
        [Supplied::None, Supplied::Own].map(|supplied| DataFiles { in_copy: false, supplied });
    let others = others.into_iter().chain(apart.into_iter().filter(|_| chosen.in_copy));
    let others = others.filter(|way| seen.insert((way.in_copy, count(way.supplied)))).collect();

    let (supplied, withheld): (Vec<&String>, Vec<&String>) =
        data.iter().partition(|path| is_supplied(path, chosen.supplied));
    let is_sought = finds_itself || data.iter().any(|path| is_named(path));
    let files = under_likely_names(&project, &supplied);
    if chosen.in_copy {
        for path in
            withheld.into_iter().filter(|path| !is_code(path) && !instructors.contains_key(*path))
        {
            project.files.remove(path);
        }
    }
    project.plans.iter_mut().for_each(|plan| plan.runs_in_copy = chosen.in_copy);
    Project {
        data: DataPlacement { chosen, files, others, count: data.len(), is_sought },
        ..project
    }
}

/// The files at their paths from the entry's folder, and from each folder above that.
fn under_likely_names(project: &Project, paths: &[&String]) -> Files {
    let mut files = Files::new();
    let tops: Vec<&str> = languages::paths::ancestors(folder(&project.entry)).collect();
    for top in tops.into_iter().rev() {
        for path in paths {
            if let Some(name) = path.strip_prefix(top).filter(|name| is_free(&files, name)) {
                files.insert(name.to_owned(), project.files[*path].clone());
            }
        }
    }
    files
}
