//! Where a suite's classes and resources lie when it runs.

use std::collections::BTreeSet;

use super::super::class_file::Class;
use crate::languages::paths::folder;
use crate::languages::suite::Suite;
use crate::model::Files;

/// The folder of the classes, in the sandbox's folder for programs.
pub const COMPILED: &str = "compiled/";

pub fn file_of(class: &Class) -> String {
    format!("{COMPILED}{}.class", class.name.replace('.', "/"))
}

/// The names of the classes in the test files, but for anonymous and local ones.
pub fn test_classes<'c>(classes: &'c [Class], suite: &Suite) -> impl Iterator<Item = &'c String> {
    let is_named = |name: &&String| {
        !name.split('$').any(|part| part.starts_with(|c: char| c.is_ascii_digit()))
    };
    let tests = classes.iter().filter(|class| suite.test_files.contains(&class.source));
    tests.map(|class| &class.name).filter(is_named).collect::<BTreeSet<_>>().into_iter()
}

/// The folders in which a build tool or an editor would have had the data files as resources.
pub fn resource_roots(files: &Files, classes: &[Class]) -> BTreeSet<String> {
    let data = || files.keys().filter(|path| !path.ends_with(".java"));
    let of_class = |class: &Class| {
        let package = class.name.replace('.', "/");
        folder(&class.source).strip_suffix(folder(&package)).map(String::from)
    };
    let named =
        data().filter_map(|path| Some(format!("{}resources/", path.split_once("resources/")?.0)));
    let roots = classes.iter().filter_map(of_class).chain(named).chain([String::new()]);
    let used = roots.filter(|root| data().any(|path| path.starts_with(root)));
    used.map(|root| format!("./{root}")).collect()
}
