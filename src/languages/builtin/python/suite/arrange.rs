//! Which modules the tests expect of a submission, and which of its files have no say.

use std::collections::BTreeSet;

use super::namesakes;
use crate::languages::paths::{extension, file_name, folder, stem};
use crate::languages::ranking::Ranking;
use crate::languages::suite::{
    self, Arrangement, Likeness, Subject, Suite, imports_in, mentioned_words,
};
use crate::model::{Files, Finding};
use crate::text;

/// What pytest reads by itself.
pub const PYTEST_FILES: [&str; 9] = [
    "conftest.py",
    "__init__.py",
    "pytest.toml",
    ".pytest.toml",
    ".pytest.ini",
    "pytest.ini",
    "pyproject.toml",
    "tox.ini",
    "setup.cfg",
];
const FRAMEWORK_MODULES: [&str; 7] =
    ["pytest", "_pytest", "pluggy", "py", "unittest", "gradescope_utils", "sitecustomize"];

/// A lone `reference.py` stands for the module that the tests import its names from.
pub fn subjects(reference: &Files, instructors: &Files) -> Vec<Subject> {
    let mut subjects = suite::subjects(reference, instructors);
    if !has_python(&subjects) {
        return subjects;
    }
    subjects.retain(|subject| subject.path.ends_with(".py"));
    let [only] = &mut subjects[..] else { return subjects };
    let imports = imports_in(instructors, ".py");
    let is_imported =
        imports.iter().any(|path| path.split('.').any(|part| part == stem(&only.path)));
    let words = mentioned_words(instructors);
    let texts: Vec<String> = instructors.values().map(|saved| text::decode(saved)).collect();
    let supplies = |module: &&str| {
        let dotted = only.names.iter().map(|name| format!("{module}.{name}"));
        dotted
            .filter(|name| imports.contains(name) || texts.iter().any(|t| t.contains(name)))
            .count()
    };
    let is_tested = |module: &&str| {
        let names = [format!("test_{module}"), format!("{module}_test")];
        instructors.keys().any(|path| names.iter().any(|name| name == stem(path)))
    };
    let is_free = |module: &&str| {
        !FRAMEWORK_MODULES.contains(module) && instructors.keys().all(|path| stem(path) != *module)
    };
    let modules = imports.iter().filter_map(|path| path.split('.').next()).filter(is_free);
    let best = modules.map(|module| (supplies(&module), is_tested(&module), module)).max();
    if let Some((count, is_tested, module)) = best.filter(|_| !is_imported)
        && (count > 0 || is_tested && words.contains(module))
    {
        only.path = format!("{module}.py");
    }
    subjects
}

/// Without it, the tests start the work as a program, or read its files.
pub fn has_python(subjects: &[Subject]) -> bool {
    subjects.iter().any(|subject| subject.path.ends_with(".py"))
}

/// Whether Python or pytest would read this file by itself, or might import it.
pub fn is_read_by_python(path: &str) -> bool {
    PYTEST_FILES.contains(&file_name(path))
        || ["py", "pyc", "pth"].contains(&extension(path).as_str())
}

/// The folders that the submission's modules are imported from.
pub fn import_roots(suite: &Suite) -> BTreeSet<&str> {
    let is_package =
        |folder: &str| suite.subjects.iter().any(|s| s.path == format!("{folder}__init__.py"));
    let root = |subject: &'_ Subject| {
        let mut root = folder(&subject.path);
        while !root.is_empty() && is_package(root) {
            root = folder(root.trim_end_matches('/'));
        }
        root.len()
    };
    let modules = suite.subjects.iter().filter(|subject| subject.path.ends_with(".py"));
    modules.map(|subject| &subject.path[..root(subject)]).chain([""]).collect()
}

/// Leaves out pytest's settings, and any module that would take the place of one that the tests use.
pub fn arrange(mut files: Files, suite: &Suite, ranking: &Ranking) -> Result<Arrangement, Finding> {
    suite::remove_copies(&mut files, suite, Likeness::Extended);
    let mut arranged = suite::lay_out(files, suite, ranking)?;
    let mut roots = import_roots(suite);
    roots.extend(suite.test_files.iter().map(|path| folder(path)));
    namesakes::rename(&mut arranged, suite, &roots);
    let modules = |place: &str| -> Vec<String> {
        let within = roots.iter().filter_map(|root| place.strip_prefix(root));
        within.filter_map(|rest| rest.split(['/', '.']).next()).map(String::from).collect()
    };
    let expected: BTreeSet<String> = suite.subjects.iter().flat_map(|s| modules(&s.path)).collect();
    let imports = imports_in(&suite.files, ".py");
    let used = imports.iter().filter_map(|path| path.split('.').next());
    let used: BTreeSet<&str> = used.chain(FRAMEWORK_MODULES).collect();
    arranged.places.retain(|_, place| {
        let is_setting = PYTEST_FILES.contains(&file_name(place)) && stem(place) != "__init__";
        let shadows =
            |module: &String| used.contains(module.as_str()) && !expected.contains(module);
        // A marker would turn the folder of the tests into a package of the student's.
        let is_marker = stem(place) == "__init__" && roots.contains(folder(place));
        !(is_setting || is_marker || place.ends_with(".py") && modules(place).iter().any(shadows))
    });
    suite::remove_collisions(&mut arranged, suite);
    Ok(arranged)
}
