//! Making an instructor's driver and a student's classes compile together.

use std::collections::HashSet;

use super::units::Unit;
use crate::languages::language::Definition;
use crate::languages::paths::stem;
use crate::languages::source::Source;
use crate::model::Files;

/// An editor puts the student's class in a package, where a driver without one cannot see it. The
/// driver joins that package on its first line, so that messages still point at the right line.
pub fn fit_driver(language: &Definition, overlay: &mut Files, students: &Files) {
    let drivers: Vec<Source> = language.sources(overlay).collect();
    let names: HashSet<&str> = drivers.iter().flat_map(Source::words).collect();
    let used = language.sources(students).filter(|source| names.contains(stem(&source.path)));
    let packages: Vec<String> = used.map(|source| Unit::read(&source).package).collect();
    let Some(package) = packages.first().and_then(|package| package.strip_suffix('.')) else {
        return;
    };
    let is_unnamed = |driver| Unit::read(driver).package.is_empty();
    if !packages.contains(&String::new()) && drivers.iter().all(is_unnamed) {
        for Source { path, text, .. } in drivers {
            overlay.insert(path, format!("package {package}; {text}").into());
        }
    }
}
