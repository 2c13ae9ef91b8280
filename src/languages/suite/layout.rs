//! Laying a submission's files out as the reference's are, for tests that find them by their paths.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::copies::{Likeness, remove_copies};
use super::data::{Subject, Suite, mentioned_words};
use super::framework::Arrangement;
use crate::languages::paths::{extension, file_name, folder, is_draft, is_vendored, stem};
use crate::languages::plan::choice_note;
use crate::model::{Files, Finding, Note};
use crate::syntax::{self, DeclarationKind, ParsedFile, declarations};
use crate::text;

/// More files than this are not searched for the definitions of a missing one.
const MAX_SEARCHED_FILES: usize = 50;

/// One for each of the reference's source files.
pub fn subjects(reference: &Files, instructors: &Files) -> Vec<Subject> {
    let words = mentioned_words(instructors);
    // A language that is not built in has no known extension.
    let has_source = reference.keys().any(|path| syntax::is_source(path));
    let sources = reference.iter().filter(|(path, _)| !has_source || syntax::is_source(path));
    sources.map(|(path, saved)| subject(path, saved).limited_to(&words)).collect()
}

fn subject(path: &str, saved: &[u8]) -> Subject {
    let mut subject = Subject { path: path.to_owned(), ..Subject::default() };
    for declaration in declarations(&ParsedFile::new(path, text::decode(saved))) {
        if declaration.classes.is_empty() {
            subject.names.insert(declaration.name.clone());
        }
        if declaration.kind == DeclarationKind::Function {
            subject.signatures.entry(declaration.name).or_default().push(declaration.signature);
        }
    }
    subject
}

/// Lays the files out, without copies of the instructor's and without any that lie where those do.
pub fn by_path(mut files: Files, suite: &Suite) -> Result<Arrangement, Finding> {
    remove_copies(&mut files, suite, Likeness::Unrelated);
    let mut arranged = lay_out(files, suite)?;
    remove_collisions(&mut arranged, suite);
    Ok(arranged)
}

/// Takes out the files that have no place, or one that the instructor's files need.
pub fn remove_collisions(arranged: &mut Arrangement, suite: &Suite) {
    arranged.places.retain(|_, place| !collides(place, &suite.files));
    arranged.files.retain(|path, _| arranged.places.contains_key(path));
    arranged.sources.retain(|path| arranged.places.contains_key(path));
}

/// Finds each subject among the files. The others keep their places around it.
pub fn lay_out(mut files: Files, suite: &Suite) -> Result<Arrangement, Finding> {
    let (root, note) = find_root(&files, suite);
    let mut notes = Vec::from_iter(note);
    let inside = files.keys().filter_map(|path| Some((path.strip_prefix(&root)?.to_owned(), path)));
    // By place, the submitted path.
    let mut placed: BTreeMap<String, &String> = inside.collect();
    for subject in &suite.subjects {
        if placed.contains_key(&subject.path) || stem(&subject.path).starts_with("__") {
            continue;
        }
        let taken: HashSet<&String> =
            suite.subjects.iter().filter_map(|other| placed.get(&other.path).copied()).collect();
        let free = files.keys().filter(|path| !taken.contains(path) && !is_vendored(path));
        let Some((path, note)) = find_elsewhere(subject, free.collect(), &files) else { continue };
        notes.extend(note);
        for beside in files.keys().filter(|other| folder(other) == folder(path) && *other != path) {
            placed.entry([folder(&subject.path), file_name(beside)].concat()).or_insert(beside);
        }
        placed.retain(|_, submitted| *submitted != path);
        placed.insert(subject.path.clone(), path);
    }

    let mut subjects: Vec<&Subject> = suite.subjects.iter().collect();
    subjects.sort_by_key(|subject| Reverse(subject.names.len()));
    let found = subjects.iter().filter_map(|subject| placed.get(&subject.path));
    let mut sources: Vec<String> = found.map(|path| (*path).clone()).collect();
    if sources.is_empty() {
        let names: Vec<&str> = subjects.iter().map(|subject| file_name(&subject.path)).collect();
        return Err(Finding::new(format!(
            "The tests need {}, but no such file was submitted. Check the name.",
            text::some_of(&names, 3)
        )));
    }
    notes.extend(sources.first().and_then(|used| other_versions(used, &sources, &files)));
    let mut places = BTreeMap::new();
    // A subject's own place wins over one that it has as a neighbour.
    for is_subject in [true, false] {
        let is_wanted = |place: &String| suite.subjects.iter().any(|s| s.path == *place);
        for (place, path) in placed.iter().filter(|(place, _)| is_wanted(place) == is_subject) {
            places.entry((*path).clone()).or_insert_with(|| place.clone());
        }
    }
    files.retain(|path, _| places.contains_key(path));
    let others = files.keys().filter(|path| syntax::is_source(path) && !is_draft(path));
    let others: Vec<String> = others.filter(|path| !sources.contains(path)).cloned().collect();
    sources.extend(others);
    Ok(Arrangement { files, places, sources, notes })
}

/// `lab_final.py` beside `lab.py` may be the one that the student meant.
fn other_versions(used: &str, subjects: &[String], files: &Files) -> Option<Note> {
    let is_named_alike = |path: &&String| {
        let (own, other) = (stem(used).to_lowercase(), stem(path).to_lowercase());
        other != own && other.contains(&own) && extension(path) == extension(used)
    };
    let defined = |path: &str| subject(path, &files[path]).names;
    let is_version = |path: &&String| {
        !subjects.contains(path)
            && !is_draft(path)
            && files[*path] != files[used]
            && !defined(path).is_disjoint(&defined(used))
    };
    let others = files.keys().filter(is_named_alike).take(MAX_SEARCHED_FILES).filter(is_version);
    choice_note(
        "define what the tests need",
        used,
        &Vec::from_iter(others.map(String::as_str)),
        true,
    )
}

/// The folder of the submission beneath which most subjects have their own paths.
fn find_root(files: &Files, suite: &Suite) -> (String, Option<Note>) {
    let mut roots: HashMap<&str, BTreeSet<&String>> = HashMap::new();
    for subject in suite.subjects.iter().filter(|subject| !stem(&subject.path).starts_with("__")) {
        let own = files.keys().filter(|path| !is_vendored(path));
        for root in own.filter_map(|path| path.strip_suffix(&subject.path)) {
            if root == folder(root) {
                roots.entry(root).or_default().insert(&subject.path);
            }
        }
    }
    let rank = |root: &str| (Reverse(roots[root].len()), is_draft(root), root.matches('/').count());
    let mut ranked: Vec<&str> = roots.keys().copied().collect();
    ranked.sort_by_key(|root| (rank(root), *root));
    let Some((&best, others)) = ranked.split_first() else { return Default::default() };
    let note = roots[best].first().and_then(|subject| {
        let path = |root: &str| [root, subject].concat();
        let differs =
            |root: &&&str| files.get(&path(root)).is_some_and(|f| *f != files[&path(best)]);
        let others: Vec<&&str> = others.iter().filter(differs).collect();
        let is_tie = others.iter().any(|root| is_draft(root) == is_draft(best));
        let paths: Vec<String> = others.iter().map(|root| path(root)).collect();
        let paths: Vec<&str> = paths.iter().map(String::as_str).collect();
        choice_note("have the same name", &path(best), &paths, is_tie)
    });
    (best.to_owned(), note)
}

/// The file with the subject's name in another folder, or else the one that defines what it does.
fn find_elsewhere<'f>(
    subject: &Subject,
    mut free: Vec<&'f String>,
    files: &Files,
) -> Option<(&'f String, Option<Note>)> {
    let name = file_name(&subject.path);
    free.retain(|path| extension(path) == extension(name));
    free.sort_by_key(|path| (is_draft(path), path.matches('/').count()));
    if let Some(path) = free.iter().find(|path| file_name(path).eq_ignore_ascii_case(name)) {
        return Some((path, None));
    }
    let defined = |path: &String| self::subject(path, &files[path]).names;
    let count = |path: &'f String| (defined(path).intersection(&subject.names).count(), path);
    let mut counted: Vec<_> = free.iter().copied().take(MAX_SEARCHED_FILES).map(count).collect();
    // Where the tests name nothing that could be looked for, a lone file must be the one.
    counted.retain(|(count, _)| *count > 0 || subject.names.is_empty() && free.len() == 1);
    counted.sort_by_key(|(count, path)| (is_draft(path), Reverse(*count)));
    let (&(most, best), others) = counted.split_first()?;
    let review = others.iter().any(|(n, path)| *n == most && is_draft(path) == is_draft(best));
    let message = format!("The tests need {name}, so {best} was used under that name.");
    Some((best, Some(Note { review, ..Note::new("entry", message).about(best) })))
}

/// Whether a file at this place could not lie on one disk with the instructor's.
fn collides(place: &str, instructors: &Files) -> bool {
    let as_folder = format!("{}/", place.to_lowercase());
    instructors
        .keys()
        .map(|path| format!("{}/", path.to_lowercase()))
        .any(|other| other.starts_with(&as_folder) || as_folder.starts_with(&other))
}

/// The folder that the tests run in.
pub fn working_folder(students: &Files, places: &BTreeMap<String, String>, suite: &Suite) -> Files {
    let placed = places.iter().filter_map(|(path, place)| Some((place, students.get(path)?)));
    let mut all: Files =
        placed.map(|(place, contents)| (place.clone(), contents.clone())).collect();
    all.extend(suite.files.clone());
    // Tests that were run from their own folder open the data beside them by its name alone.
    let folders: HashSet<&str> = suite.test_files.iter().map(|path| folder(path)).collect();
    for (path, contents) in suite.files.iter().filter(|(path, _)| !syntax::is_source(path)) {
        for name in folders.iter().filter_map(|folder| path.strip_prefix(folder)) {
            if !collides(name, &all) {
                all.insert(name.to_owned(), contents.clone());
            }
        }
    }
    all
}
