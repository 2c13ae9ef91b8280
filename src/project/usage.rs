//! The source files that a program uses, as far as its code shows.

use std::collections::{BTreeSet, HashMap};

use super::group::Group;
use crate::languages::paths::{file_name, folder};
use crate::languages::{BuildOptions, Overlaid, Project, reachable};
use crate::syntax::{self, ParsedFile};
use crate::text;

/// The entry and the `subjects` of its calls, the files that those import, directly or not, and their headers.
pub fn used_sources(
    project: &Project,
    subjects: &[String],
    options: &BuildOptions,
) -> BTreeSet<String> {
    let files = Overlaid { students: project.files.clone(), ..Overlaid::default() };
    let group = Group::new(&project.language, &files, options);
    let plan = project.plans.first();
    // Tests find the files that they are about under the reference's names.
    let is_tested = |place: &String| {
        project.suite.iter().flat_map(|suite| &suite.subjects).any(|one| one.path == *place)
    };
    let places = plan.into_iter().flat_map(|plan| &plan.places);
    let tested = places.filter(|(_, place)| is_tested(place)).map(|(path, _)| path);
    let tested = tested.filter(|path| project.is_built(path));
    let mut used: BTreeSet<String> =
        subjects.iter().chain([&project.entry]).chain(tested).cloned().collect();
    let Some(language) = group.built_in.map(|language| language.definition()) else { return used };
    let built = plan.filter(|_| language.is_compiled);
    used.extend(built.into_iter().flat_map(|plan| plan.sources.clone()));
    // An interpreter, or a compiler with modules, finds the files by itself.
    if language.package_file.is_some() || !language.is_compiled {
        let roots = group.sources.iter().filter(|source| used.contains(&source.path)).collect();
        used.extend(reachable(roots, |user| group.dependencies(user)));
    }
    if language.headers.is_empty() {
        return used;
    }
    let mut by_name: HashMap<&str, Vec<&String>> = HashMap::new();
    for path in project.files.keys() {
        by_name.entry(file_name(path)).or_default().push(path);
    }
    let mut pending: Vec<String> = used.iter().cloned().collect();
    while let Some(user) = pending.pop() {
        let Some(saved) = project.files.get(&user) else { continue };
        for import in syntax::imports(&ParsedFile::new(&user, text::decode(saved))) {
            let namesakes = by_name.get(file_name(&import.path)).into_iter().flatten();
            let included = namesakes.min_by_key(|path| folder(path) != folder(&user));
            pending.extend(
                included.filter(|path| used.insert(path.to_string())).map(|path| path.to_string()),
            );
        }
    }
    used
}
