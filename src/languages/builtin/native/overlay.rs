//! Making an instructor's C or C++ files and a student's link together.

use std::collections::{HashMap, HashSet};

use super::definitions::{Definitions, main_position};
use crate::languages::language::{Definition, Overlaid};
use crate::languages::paths::{file_name, stem};
use crate::languages::ranking::Ranking;
use crate::languages::source::Source;

pub fn fit_driver(language: &Definition, files: &mut Overlaid, _: &Ranking) {
    replace_copies(language, files);
    rename_students_mains(language, files);
}

/// A student's copy of an instructor's source would be linked twice, so it is removed. A copy of a
/// header may be included by its own path, so it is made to include the instructor's.
fn replace_copies(language: &Definition, files: &mut Overlaid) {
    let originals: HashMap<&str, &String> =
        files.instructors.keys().map(|path| (file_name(path), path)).collect();
    files.students.retain(|path, contents| {
        let Some(original) = originals.get(file_name(path)) else { return true };
        if language.is_header(path) {
            let to_top = "../".repeat(path.matches('/').count());
            *contents = format!("#include \"{to_top}{original}\"\n").into();
        }
        !language.is_source(path)
    });
}

/// Students leave a `main` of their own beside their functions, and a program can have only one.
/// A file that is a separate program keeps its `main`, and so is left out of the build.
fn rename_students_mains(language: &Definition, files: &mut Overlaid) {
    let drivers: Vec<Source> = language.sources(&files.instructors).collect();
    if drivers.iter().all(|driver| main_position(&driver.words()).is_none()) {
        return;
    }
    let called: HashSet<&str> = drivers.iter().flat_map(Source::words).collect();
    let included = drivers.iter().flat_map(Source::strings).map(|(_, name)| name);
    let headers = files.instructors.keys().chain(files.students.keys());
    let headers = headers.filter(|path| language.is_header(path)).map(String::as_str);
    let wanted: HashSet<String> = headers.chain(included).map(|path| stem(path).into()).collect();
    let own = files.students.iter().filter(|(p, _)| language.is_source(p) || language.is_header(p));
    let sources: Vec<Source> = own.map(|(path, bytes)| Source::new(path, bytes)).collect();
    let is_only = sources.iter().filter(|source| language.is_source(&source.path)).count() == 1;
    let libraries = sources.iter().filter(|source| main_position(&source.words()).is_none());
    let supplied: HashSet<String> =
        libraries.flat_map(|source| Definitions::of(source).defined).collect();
    for (number, source) in sources.iter().enumerate() {
        let words = source.words();
        let Some(position) = main_position(&words) else { continue };
        let is_needed = |name: &String| {
            let own = name.rsplit(':').next().unwrap_or(name);
            own != "main" && called.contains(own) && !supplied.contains(name)
        };
        if is_only
            || wanted.contains(stem(&source.path))
            || Definitions::of(source).defined.iter().any(is_needed)
        {
            let (before, after) = source.text.split_at(source.tokens[position].span.start);
            let renamed = format!("{before}unused_{number}_{after}");
            files.students.insert(source.path.clone(), renamed.into());
        }
    }
}
