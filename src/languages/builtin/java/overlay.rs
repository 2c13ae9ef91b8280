//! Making an instructor's classes and a student's compile together.
//!
//! Every edit keeps the lines where they were, so that messages still point at the right one.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use super::units::Unit;
use crate::languages::language::{Definition, Overlaid};
use crate::languages::paths::{stem, without_extension};
use crate::languages::ranking::{Ranking, Role};
use crate::languages::source::Source;
use crate::model::Note;

pub fn fit_driver(language: &Definition, files: &mut Overlaid, ranking: &Ranking) {
    let instructors: Vec<Source> = language.sources(&files.instructors).collect();
    let mut instructors: Vec<Unit> = instructors.iter().map(Unit::read).collect();
    restore_needed_files(language, &instructors, files);
    let students: Vec<Source> = language.sources(&files.students).collect();
    let students: Vec<Unit> = students.iter().map(Unit::read).collect();
    if let Some(package) = package_to_join(&instructors, &students, ranking) {
        for unit in instructors.iter_mut().filter(|unit| unit.package.is_empty()) {
            let text = format!("package {}; {}", package.trim_end_matches('.'), unit.source.text);
            files.instructors.insert(unit.path().to_owned(), text.into());
            unit.package.clone_from(&package);
        }
    }
    resolve_clashes(&instructors, &students, files);
}

/// A student's `Main.java` gives way to the driver's, but may hold the class that the driver uses.
fn restore_needed_files(language: &Definition, instructors: &[Unit], files: &mut Overlaid) {
    if files.replaced.is_empty() {
        return;
    }
    let [kept, replaced] =
        [&files.students, &files.replaced].map(|files| Vec::from_iter(language.sources(files)));
    let kept: Vec<Unit> = kept.iter().map(Unit::read).collect();
    let users = || instructors.iter().chain(&kept);
    let declared: HashSet<&String> = users().flat_map(Unit::top_types).collect();
    let is_needed =
        |name: &String| !declared.contains(name) && users().any(|u| u.words.contains(&**name));
    for source in replaced.iter().filter(|source| Unit::read(source).top_types().any(is_needed)) {
        let (old, path) = (&source.path, format!("{}_.java", without_extension(&source.path)));
        let note =
            format!("{old} has the name of an instructor's file, so it was built as {path}.");
        files.notes.push(Note::new("file-renamed", note));
        files.students.entry(path).or_insert_with(|| source.text.clone().into());
    }
}

/// An editor puts the student's class in a package, where a driver without one cannot see it.
fn package_to_join(instructors: &[Unit], students: &[Unit], ranking: &Ranking) -> Option<String> {
    let own: HashSet<&String> = instructors.iter().flat_map(Unit::top_types).collect();
    let drivers = || instructors.iter().filter(|unit| unit.package.is_empty());
    let is_used = |unit: &&Unit| {
        let mut types = unit.top_types().filter(|name| !own.contains(name));
        types.any(|name| drivers().any(|driver| driver.words.contains(name.as_str())))
    };
    let mut used: Vec<&Unit> = students.iter().filter(is_used).collect();
    ranking.sort(Role::Subject, &mut used, |unit| unit.path(), |unit| unit.package.is_empty());
    let by_package = used.into_iter().unique_by(|unit| &unit.package).collect();
    let fit = |unit: &&Unit| unit.package.is_empty();
    let best = ranking.choose(Role::Subject, by_package, |unit| unit.path(), fit)?;
    let is_visible = drivers().any(|driver| driver.visible_packages().contains(&*best.package));
    (!is_visible).then(|| best.package.clone())
}

/// A student's copy of an instructor's class is blanked out. A class that only shares its name with
/// a driver, or that would hide an imported one, is renamed.
pub fn resolve_clashes(instructors: &[Unit], students: &[Unit], files: &mut Overlaid) {
    let packages: HashSet<&String> = instructors.iter().map(|unit| &unit.package).collect();
    let owners: HashMap<&String, &Unit> = instructors
        .iter()
        .flat_map(|unit| unit.top_types().map(move |name| (name, unit)))
        .collect();
    let students: Vec<&Unit> = students.iter().filter(|u| packages.contains(&u.package)).collect();
    let is_copy = |unit: &Unit, name: &String, owner: &Unit| {
        owner.package == unit.package && (!owner.mains.contains(name) || stem(unit.path()) == name)
    };
    let mut renamed = HashSet::new();
    for unit in &students {
        let clashes = |name: &&String| owners.get(name).is_some_and(|o| !is_copy(unit, name, o));
        renamed.extend(unit.top_types().filter(clashes).map(String::as_str));
    }
    for unit in students {
        let Source { path, text, tokens, .. } = unit.source;
        let (mut edited, mut at) = (String::new(), 0);
        let mut copies = unit
            .declarations
            .iter()
            .filter(|(name, _)| owners.get(name).is_some_and(|owner| is_copy(unit, name, owner)))
            .peekable();
        for token in tokens {
            if let Some((name, span)) = copies.next_if(|(_, span)| span.start <= token.span.start) {
                edited += &text[at..span.start];
                edited.extend(text[span.clone()].matches('\n'));
                at = span.end;
                files.notes.push(Note::new("class-replaced", format!(
                    "{path} also declares {name}, so the instructor's class of the same name was used."
                )));
            } else if token.span.start >= at && renamed.contains(&text[token.span.clone()]) {
                edited.extend([&text[at..token.span.end], "_"]);
                at = token.span.end;
            }
        }
        if at > 0 {
            files.students.insert(path.clone(), (edited + &text[at..]).into());
        }
    }
}
