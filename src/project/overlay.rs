//! Which of the instructor's files are laid over a submission, and where.

use std::collections::{BTreeSet, HashMap, HashSet};

use itertools::Itertools;

use crate::languages::paths::{
    self, ancestors, file_name, folder, is_vendored, stem, without_extension,
};
use crate::languages::{self, BuildOptions, Definition, Overlaid, Ranking, Rivalry, Role, Source};
use crate::model::Files;

/// The folder of an overlay that serves every language without one of its own.
const ANY_LANGUAGE: &str = "default";

/// The overlay's files for the language that a submission is written in.
pub fn for_language(submitted: &Files, options: &BuildOptions, ranking: &Ranking) -> Files {
    let overlay = &options.overlay;
    let is_language = |name: &str| name == ANY_LANGUAGE || options.knows(name);
    let is_in_language =
        |path: &String| path.split_once('/').is_some_and(|(top, _)| is_language(top));
    if overlay.is_empty() || !overlay.keys().all(is_in_language) {
        return overlay.clone();
    }
    let of_language = |language: &str| {
        let mut choices =
            [language, ANY_LANGUAGE].into_iter().map(|name| within(overlay, &format!("{name}/")));
        choices.find(|files| !files.is_empty())
    };
    let mut sources = students_sources(submitted, overlay, options);
    let counts = sources.iter().counts_by(|&(_, language)| language);
    let fit = |(_, language): &(&str, &str)| counts[language];
    ranking.sort(Role::Subject, &mut sources, |(path, _)| path, fit);
    let languages = sources.into_iter().unique_by(|&(_, language)| language);
    let languages = languages.filter(|(_, language)| of_language(language).is_some()).collect();
    let best = ranking.choose(Role::Subject, languages, |(path, _)| path, fit);
    of_language(best.map_or(ANY_LANGUAGE, |(_, language)| language)).unwrap_or_default()
}

fn within(files: &Files, folder: &str) -> Files {
    let inner = |path: &str| Some(path.strip_prefix(folder)?.to_owned());
    files.iter().filter_map(|(path, contents)| Some((inner(path)?, contents.clone()))).collect()
}

/// The path and language of each source in an allowed language that is not named like an overlay's.
fn students_sources<'a>(
    submitted: &'a Files,
    overlay: &Files,
    options: &'a BuildOptions,
) -> Vec<(&'a str, &'a str)> {
    let names: HashSet<&str> = overlay.keys().map(|path| file_name(path)).collect();
    let own = submitted
        .keys()
        .map(String::as_str)
        .filter(|path| !names.contains(file_name(path)) && !is_vendored(path));
    let sources = own.filter_map(|path| Some((path, options.language_of(path)?)));
    sources.filter(|(_, language)| options.allows(language)).collect()
}

/// Lays the overlay beside the code that it uses. No file of the student's can take its place.
pub fn apply(
    mut students: Files,
    overlay: &Files,
    options: &BuildOptions,
    ranking: &Ranking,
) -> Overlaid {
    if overlay.is_empty() {
        return Overlaid { students, ..Overlaid::default() };
    }
    let outline = |(path, bytes): (&String, &crate::model::Bytes)| {
        let language = languages::named(options.language_of(path)?)?;
        Some(Source::outlined(path, bytes, |source, parsed| language.outline(source, parsed)))
    };
    let sources: Vec<Source> = overlay.iter().filter_map(outline).collect();
    let mut root = find_root(&students, overlay, &sources, options, ranking);
    // The spec's own commands name the overlay's files by their paths, so those must stay put.
    let has_commands = |(_, language): &(&str, &str)| {
        options.custom.get(*language).is_some_and(|custom| custom.has_commands())
    };
    if students_sources(&students, overlay, options).iter().any(has_commands) {
        let inner = within(&students, &root);
        students.retain(|path, _| !path.starts_with(&root));
        students.extend(inner);
        root.clear();
    }
    let placed = overlay.iter().map(|(path, bytes)| (format!("{root}{path}"), bytes.clone()));
    let mut files = Overlaid { students, instructors: placed.collect(), ..Overlaid::default() };
    remove_replaced(&mut files);
    for language in languages::definitions() {
        let drivers =
            sources.iter().filter(|s| s.outline.is_entry_point && language.is_source(&s.path));
        let folders = drivers.map(|driver| [&root, folder(&driver.path)].concat()).collect();
        remove_shadowing_modules(language, &folders, &mut files);
        if let Some(fit_driver) = language.fit_driver
            && files
                .instructors
                .keys()
                .any(|path| language.is_source(path) || language.is_header(path))
        {
            fit_driver(language, &mut files, ranking);
        }
    }
    files
}

/// The folder of the submission from which most of the overlay's imports resolve.
fn find_root(
    students: &Files,
    overlay: &Files,
    sources: &[Source],
    options: &BuildOptions,
    ranking: &Ranking,
) -> String {
    let mut imported = HashSet::new();
    for Source { path, outline, .. } in sources {
        for import in outline.imports.iter().map(|import| import.trim_start_matches('/')) {
            let targets =
                [paths::normalize(&[folder(path), import].concat()), paths::normalize(import)];
            imported.extend(targets.map(|target| without_extension(&target).to_owned()));
        }
    }
    // For each root, the imported files beneath it and the number of copies of the overlay's own.
    let mut roots: HashMap<&str, (BTreeSet<&str>, usize)> = HashMap::new();
    for path in students.keys().filter(|path| !is_vendored(path)) {
        let language = languages::definitions().find(|l| l.is_source(path) || l.is_header(path));
        let module = language.map(|language| language.module_path(path));
        let starts = || [0].into_iter().chain(path.match_indices('/').map(|(at, _)| at + 1));
        let is_imported =
            |at: &usize| module.and_then(|m| m.get(*at..)).is_some_and(|m| imported.contains(m));
        let is_package_file = module.is_some_and(|module| module != without_extension(path));
        if let Some(at) = starts().find(|at| overlay.contains_key(&path[*at..])) {
            roots.entry(&path[..at]).or_default().1 += usize::from(!is_package_file);
        } else if let Some(at) = starts().find(is_imported) {
            roots.entry(&path[..at]).or_default().0.insert(&path[at..]);
        }
    }
    let own = students_sources(students, overlay, options);
    // A root is known by a file of the student's beneath it.
    let mut beneath: HashMap<&str, &str> = HashMap::new();
    for &(path, _) in own.iter().rev() {
        beneath.extend(ancestors(path).map(|folder| (folder, path)));
    }
    let root = |(root, (files, copies)): (&str, (BTreeSet<&str>, usize))| {
        let file = match files.first() {
            Some(file) => [root, file].concat(),
            None => beneath.get(root).filter(|_| copies > 0)?.to_string(),
        };
        Some((file, root.to_owned(), (files.len(), copies)))
    };
    let roots = roots.into_iter().filter_map(root).sorted().collect();
    if let Some((_, best, _)) = ranking.choose(Role::Subject, roots, |root| &root.0, |root| root.2)
    {
        return best;
    }
    // Nothing is imported by its path, so any folder with code could be the one.
    let mut own = own.into_iter().map(|(path, _)| path).collect_vec();
    ranking.sort(Role::Subject, &mut own, |path| path, |_| ());
    let by_folder = own.into_iter().unique_by(|path| folder(path)).collect_vec();
    let Some((best, others)) = by_folder.split_first() else { return String::new() };
    let unlikely = others.iter().map(|path| path.to_string()).collect();
    ranking.record(Rivalry { unlikely, ..Rivalry::new(Role::Subject, best, Vec::new()) });
    let nearest = folder(best);
    // An overlay with folders of its own is laid out like a whole project, and goes above src/.
    let above_src = format!("/{nearest}").find("/src/").map_or(nearest, |at| &nearest[..at]);
    let has_folders = overlay.keys().any(|path| path.contains('/'));
    if has_folders { above_src } else { nearest }.to_owned()
}

/// Removes the student's files that could not lie on one disk with the instructor's.
pub(super) fn remove_replaced(files: &mut Overlaid) {
    let taken: HashSet<String> =
        files.instructors.keys().map(|path| format!("{}/", path.to_lowercase())).collect();
    let folders: HashSet<&str> = taken.iter().flat_map(|path| ancestors(path)).collect();
    let is_replaced = |path: &String, _: &mut _| {
        let path = format!("{}/", path.to_lowercase());
        folders.contains(path.as_str()) || ancestors(&path).any(|above| taken.contains(above))
    };
    files.replaced = files.students.extract_if(.., is_replaced).collect();
}

/// Removes the student's files that an import would find before the instructor's: `checks.py` for
/// `checks/__init__.py`, the reverse, or a copy in the folder of a driver.
fn remove_shadowing_modules(
    language: &Definition,
    drivers: &HashSet<String>,
    files: &mut Overlaid,
) {
    let Some(package_file) = language.package_file else { return };
    let own = || files.instructors.keys().filter(|path| language.is_source(path));
    let modules: HashSet<&str> = own().map(|path| language.module_path(path)).collect();
    let folders: HashSet<&str> = own().flat_map(|path| ancestors(path)).collect();
    let above_driver = own().filter(|path| drivers.iter().any(|d| d.starts_with(folder(path))));
    let names: HashSet<&str> = above_driver.map(|path| stem(path)).collect();
    files.students.retain(|path, _| {
        let module = language.module_path(path);
        let is_shadowing = modules.contains(module)
            || stem(path) != package_file
                && (folders.contains(format!("{module}/").as_str())
                    || drivers.contains(folder(path)) && names.contains(stem(path)));
        !(language.is_source(path) && is_shadowing)
    });
}
