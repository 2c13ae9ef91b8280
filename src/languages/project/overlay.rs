//! Which of the instructor's files are laid over a submission, and where.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use crate::languages::builtin;
use crate::languages::language::{Definition, Overlaid};
use crate::languages::options::BuildOptions;
use crate::languages::paths::{
    self, file_name, folder, is_draft, is_vendored, stem, without_extension,
};
use crate::languages::plan::choice_note;
use crate::languages::source::Source;
use crate::model::{Files, Note};
use crate::syntax::without_txt;

/// The folder of an overlay that serves every language without one of its own.
const ANY_LANGUAGE: &str = "default";

/// The overlay's files for the language that a submission is written in.
pub fn overlay_for(overlay: &Files, submitted: &Files, options: &BuildOptions) -> Files {
    let is_language = |name: &str| name == ANY_LANGUAGE || options.knows(name);
    if !overlay.keys().all(|path| path.split_once('/').is_some_and(|(top, _)| is_language(top))) {
        return overlay.clone();
    }
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for (_, language) in students_sources(submitted, overlay, options) {
        *counts.entry(language).or_default() += 1;
    }
    let mut languages: Vec<(&str, usize)> = counts.into_iter().collect();
    languages.sort_by_key(|(_, count)| Reverse(*count));
    let folders = languages.iter().flat_map(|(language, _)| [language, ANY_LANGUAGE]);
    let mut choices =
        folders.chain([ANY_LANGUAGE]).map(|name| within(overlay, &format!("{name}/")));
    choices.find(|files| !files.is_empty()).unwrap_or_default()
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
    let paths = submitted.keys().map(|path| without_txt(path).unwrap_or(path));
    let own = paths.filter(|path| !names.contains(file_name(path)) && !is_vendored(path));
    let sources = own.filter_map(|path| Some((path, options.language_of(path)?)));
    sources.filter(|(_, language)| options.allows(language)).collect()
}

/// Lays the overlay beside the code that it uses. No file of the student's can take its place.
pub fn apply(mut students: Files, overlay: &Files, options: &BuildOptions) -> Overlaid {
    if overlay.is_empty() {
        return Overlaid { students, ..Overlaid::default() };
    }
    let outline = |(path, bytes): (&String, &crate::model::Bytes)| {
        let language = builtin::named(options.language_of(path)?)?;
        Some(Source::outlined(path, bytes, |source, parsed| language.outline(source, parsed)))
    };
    let sources: Vec<Source> = overlay.iter().filter_map(outline).collect();
    let (mut root, note) = find_root(&students, overlay, &sources, options);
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
    let (instructors, notes) = (placed.collect(), Vec::from_iter(note));
    let mut files = Overlaid { students, instructors, notes, replaced: Files::new() };
    remove_replaced(&mut files);
    for language in builtin::definitions() {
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
            fit_driver(language, &mut files);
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
) -> (String, Option<Note>) {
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
        let language = builtin::definitions().find(|l| l.is_source(path) || l.is_header(path));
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
    let folders: HashSet<&str> = own.iter().flat_map(|(path, _)| ancestors(path)).collect();
    roots
        .retain(|root, (files, copies)| !files.is_empty() || *copies > 0 && folders.contains(root));
    let mut roots: Vec<_> = roots.into_iter().collect();
    let depth = |root: &str| (is_draft(root), root.matches('/').count());
    roots.sort_by_cached_key(|(root, (files, copies))| {
        (Reverse(files.len()), is_draft(root), Reverse(*copies), depth(root), *root)
    });
    let Some(((best, (files, _)), others)) = roots.split_first() else {
        let nearest = own.iter().map(|(path, _)| folder(path)).min_by_key(|folder| depth(folder));
        let nearest = nearest.unwrap_or_default();
        // An overlay with folders of its own is laid out like a whole project, and goes above src/.
        let above_src = format!("/{nearest}").find("/src/").map_or(nearest, |at| &nearest[..at]);
        let has_folders = overlay.keys().any(|path| path.contains('/'));
        return (if has_folders { above_src } else { nearest }.to_owned(), None);
    };
    let note = files.first().and_then(|file| {
        let others: Vec<_> = others.iter().filter(|(_, (found, _))| found == files).collect();
        let is_tie = others.iter().any(|(root, _)| is_draft(root) == is_draft(best));
        let paths: Vec<String> = others.iter().map(|(root, _)| [*root, file].concat()).collect();
        let paths: Vec<&str> = paths.iter().map(String::as_str).collect();
        choice_note("have the same name", &[*best, file].concat(), &paths, is_tie)
    });
    (best.to_string(), note)
}

/// Every folder above a file, each with its `/`, from the top.
fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    [""].into_iter().chain(path.match_indices('/').map(|(at, _)| &path[..=at]))
}

/// Removes the student's files that could not lie on one disk with the instructor's.
fn remove_replaced(files: &mut Overlaid) {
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
