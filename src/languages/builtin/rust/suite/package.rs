//! What `Cargo.toml` says of the crate under test. A student's own has no say.

use crate::languages::suite::{self, Subject, imports_in};
use crate::model::Files;
use crate::text;

pub const MANIFEST: &str = "Cargo.toml";
const DEFAULT_EDITION: &str = "2021";
const OWN_CRATES: [&str; 6] = ["std", "core", "alloc", "crate", "super", "self"];

/// Each has the crate's name and edition, since a kit has no reference to read them from.
pub fn subjects(reference: &Files, instructors: &Files) -> Vec<Subject> {
    let manifest = instructors.get(MANIFEST).or(reference.get(MANIFEST));
    let manifest = manifest.and_then(|saved| text::decode(saved).parse::<toml::Table>().ok());
    let setting = |table: &str, key: &str| {
        Some(manifest.as_ref()?.get(table)?.get(key)?.as_str()?.to_owned())
    };
    let imported = || {
        let is_module = |name: &str| {
            instructors.keys().any(|path| {
                path.split(['/', '.']).any(|part| part == name)
                    && !path.ends_with(&format!("tests/{name}.rs"))
            })
        };
        let roots = imports_in(instructors, ".rs")
            .into_iter()
            .filter_map(|path| Some(path.split('.').next()?.to_owned()));
        roots.into_iter().find(|name| !OWN_CRATES.contains(&name.as_str()) && !is_module(name))
    };
    let package = setting("lib", "name").or(setting("package", "name")).or_else(imported);
    let (package, edition) = (package.unwrap_or("work".into()), setting("package", "edition"));
    let edition =
        edition.unwrap_or(if manifest.is_some() { "2015" } else { DEFAULT_EDITION }.into());
    let mut subjects = suite::subjects(reference, instructors);
    subjects.retain(|subject| subject.path.ends_with(".rs") && subject.path != "build.rs");
    let complete =
        |subject| Subject { package: package.clone(), edition: edition.clone(), ..subject };
    subjects.into_iter().map(complete).collect()
}
