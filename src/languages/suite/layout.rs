//! Laying a submission's files out as the reference's are, for tests that find them by their paths.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use super::copies::{Likeness, remove_copies};
use super::data::{Subject, Suite, mentioned_words};
use super::framework::{Arrangement, EXTRACTED_FOLDER};
use crate::languages::build::BuildContext;
use crate::languages::paths::{distinct_name, extension, file_name, folder, is_vendored, stem};
use crate::languages::ranking::{Ranking, Role};
use crate::model::{Bytes, Files, Finding, Note};
use crate::sandbox::{Place, Sandbox, Stage};
use crate::syntax::{self, DeclarationKind, Dialect, ParsedFile, declarations, notebook};
use crate::text;

/// More files than this are not searched for the definitions of a missing one.
const MAX_SEARCHED_FILES: usize = 50;

/// Holds the student's files alone, for tests that look in `/autograder/submission`.
pub const SUBMISSION_FOLDER: &str = ".submission";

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
pub fn by_path(mut files: Files, suite: &Suite, ranking: &Ranking) -> Result<Arrangement, Finding> {
    remove_copies(&mut files, suite, Likeness::Unrelated);
    let mut arranged = lay_out(files, suite, ranking)?;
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
pub fn lay_out(mut files: Files, suite: &Suite, ranking: &Ranking) -> Result<Arrangement, Finding> {
    let mut subjects: Vec<&Subject> = suite.subjects.iter().collect();
    subjects.sort_by_key(|subject| Reverse(subject.names.len()));
    let mut finder =
        SubjectFinder { files: &files, suite, ranking, root: None, taken: HashSet::new() };
    let wanted = subjects.iter().filter(|subject| !stem(&subject.path).starts_with("__"));
    let chosen: Vec<_> =
        wanted.filter_map(|subject| Some((subject, finder.find(subject)?))).collect();

    let (root, mut notes) = (finder.root.unwrap_or_default(), Vec::new());
    let inside = files.keys().filter_map(|path| Some((path.strip_prefix(root)?.to_owned(), path)));
    // By place, the submitted path.
    let mut placed: BTreeMap<String, &String> = inside.collect();
    for (subject, path) in
        chosen.into_iter().filter(|(subject, path)| **path != [root, &subject.path].concat())
    {
        let name = file_name(&subject.path);
        let notebook = notebook::source_of(path, &files[path]);
        if !file_name(path).eq_ignore_ascii_case(name) {
            let message = match notebook {
                Some(notebook) => format!("{notebook} was used as {}.", stem(name)),
                None => format!("The tests need {name}, so {path} was used under that name."),
            };
            notes.push(Note::new("file-renamed", message).about(path));
        }
        for beside in files.keys().filter(|other| folder(other) == folder(path) && *other != path) {
            placed.entry([folder(&subject.path), file_name(beside)].concat()).or_insert(beside);
        }
        placed.retain(|_, submitted| *submitted != path);
        placed.insert(subject.path.clone(), path);
    }

    let found = subjects.iter().filter_map(|subject| placed.get(&subject.path));
    let mut sources: Vec<String> = found.map(|path| (*path).clone()).collect();
    if sources.is_empty() {
        let names: Vec<&str> =
            subjects.iter().map(|subject| distinct_name(&subject.path)).collect();
        let is_embedded = suite.files.keys().any(|path| path.starts_with(EXTRACTED_FOLDER));
        return Err(Finding::new(format!(
            "The tests need {}{}, but no such file was submitted. Check the name.",
            text::some_of(&names, 3),
            if is_embedded { " or a notebook of that name" } else { "" }
        )));
    }
    let mut places = BTreeMap::new();
    // A subject's own place wins over one that it has as a neighbour.
    for is_subject in [true, false] {
        let is_wanted = |place: &String| suite.subjects.iter().any(|s| s.path == *place);
        for (place, path) in placed.iter().filter(|(place, _)| is_wanted(place) == is_subject) {
            places.entry((*path).clone()).or_insert_with(|| place.clone());
        }
    }
    files.retain(|path, _| places.contains_key(path));
    let others = files.keys().filter(|path| syntax::is_source(path));
    let others: Vec<String> = others.filter(|path| !sources.contains(path)).cloned().collect();
    sources.extend(others);
    Ok(Arrangement { files, places, sources, notes })
}

/// Chooses a submitted file for one subject after another.
struct SubjectFinder<'f, 's> {
    files: &'f Files,
    suite: &'s Suite,
    ranking: &'s Ranking,
    /// The folder beneath which the first that was found under its own path has that path.
    root: Option<&'f str>,
    taken: HashSet<&'f String>,
}

impl<'f> SubjectFinder<'f, '_> {
    /// A file with the subject's name, or one that defines what the subject does.
    fn find(&mut self, subject: &Subject) -> Option<&'f String> {
        let name = distinct_name(&subject.path);
        let is_named = |path: &str| distinct_name(path).eq_ignore_ascii_case(name);
        let is_other_subject = |path: &str| {
            self.suite
                .subjects
                .iter()
                .any(|other| distinct_name(&other.path) == distinct_name(path))
        };
        let free = self.files.keys().filter(|path| {
            extension(path) == extension(name) && !self.taken.contains(path) && !is_vendored(path)
        });
        let (named, mut others): (Vec<&String>, Vec<&String>) =
            free.partition(|path| is_named(path));
        others.retain(|path| !is_other_subject(path));
        self.ranking.sort(Role::Subject, &mut others, |path| path, |_| ());
        // Where the tests name nothing that could be looked for, a lone file must be the one.
        let is_lone = subject.names.is_empty() && named.is_empty() && others.len() == 1;
        let defined = |path: &'f String| {
            (
                path,
                self::subject(path, &self.files[path]).names.intersection(&subject.names).count(),
            )
        };
        let defining = others
            .into_iter()
            .take(MAX_SEARCHED_FILES)
            .map(defined)
            .filter(|(_, count)| *count > 0 || is_lone);
        let candidates = named.into_iter().map(|path| (path, usize::MAX)).chain(defining).collect();

        let root_of = |path: &'f String| {
            path.strip_suffix(&subject.path).filter(|root| *root == folder(root))
        };
        let fit = |&(path, count): &(&'f String, usize)| {
            let is_beneath = |root: &str, other: &Subject| {
                self.files.contains_key(&[root, &other.path].concat())
            };
            let beside = root_of(path).map(|root| {
                self.suite.subjects.iter().filter(|other| is_beneath(root, other)).count()
            });
            (self.root.is_some() && root_of(path) == self.root, beside, count)
        };
        let (best, _) = self.ranking.choose(Role::Subject, candidates, |(path, _)| path, fit)?;
        self.root = self.root.or(root_of(best));
        self.taken.insert(best);
        Some(best)
    }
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
    if suite.files.iter().any(|(path, saved)| names_gradescope_folder(path, saved)) {
        let own = all
            .iter()
            .map(|(place, saved)| (format!("{SUBMISSION_FOLDER}/{place}"), saved.clone()));
        all.extend(own.collect::<Vec<_>>());
    }
    all.extend(suite.files.clone());
    for (path, contents) in &suite.files {
        for name in suite.places_of(path).into_iter().filter(|name| name != path) {
            if !collides(name, &all) {
                all.insert(name.to_owned(), contents.clone());
            }
        }
    }
    all
}

/// The submission's files at their places.
pub fn placed_files(context: &BuildContext) -> Files {
    let placed =
        |(path, place): (&String, &String)| Some((place.clone(), context.files.get(path)?.clone()));
    context.plan.places.iter().filter_map(placed).collect()
}

/// The folder of tests that are compiled, which need none of the instructor's sources when they run.
pub fn folder_of_compiled(context: &BuildContext) -> Files {
    let mut folder = working_folder(&context.files, &context.plan.places, &context.suite);
    let is_code = |path: &str| {
        matches!(ParsedFile::new(path, "").dialect(), Some(Dialect::C | Dialect::Rust))
    };
    folder.retain(|path, _| !(context.suite.files.contains_key(path) && is_code(path)));
    folder
}

fn names_gradescope_folder(path: &str, saved: &[u8]) -> bool {
    syntax::is_source(path) && String::from_utf8_lossy(saved).contains("/autograder/")
}

/// Those of the instructor's files that name Gradescope's folders, with ours in their place. `top` is
/// the folder that the tests run in.
pub fn relocated(files: &Files, top: &str) -> Files {
    let top = top.replace('\\', "/");
    let top = top.trim_end_matches('/');
    let relocate = |(path, saved): (&String, &Bytes)| {
        let code = text::decode(saved)
            .replace("/autograder/submission_metadata", "\0")
            .replace("/autograder/submission", &format!("{top}/{SUBMISSION_FOLDER}"))
            .replace("/autograder/source", top)
            .replace('\0', "/autograder/submission_metadata");
        (path.clone(), code.into())
    };
    files
        .iter()
        .filter(|(path, saved)| names_gradescope_folder(path, saved))
        .map(relocate)
        .collect()
}

/// The folder as it is staged in this sandbox.
pub fn staged(folder: &Files, suite: &Suite, sandbox: &Sandbox) -> Stage {
    let mut instructors = folder.clone();
    instructors.retain(|path, _| suite.files.contains_key(path));
    let mut files = folder.clone();
    files.extend(relocated(&instructors, &sandbox.path(Place::Work, "")));
    Stage { files, ..Stage::default() }
}
