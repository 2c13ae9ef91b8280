//! The built-in languages. To add one, give it a folder here and a place in [`LANGUAGES`].

mod c;
mod cpp;
mod java;
mod javascript;
mod native;
mod php;
mod python;
mod rust;

use super::language::{Definition, Language};
use super::suite::{self, Framework};

pub static LANGUAGES: &[&dyn Language] = &[
    &java::Java,
    &python::Python,
    &c::C,
    &cpp::CPP,
    &rust::Rust,
    &php::Php,
    &javascript::JavaScript,
];

/// The first that some file needs is used, and pytest can run unittest's tests too.
static FRAMEWORKS: &[&Framework] = &[
    &java::JUNIT,
    &python::NBGRADER,
    &python::OTTER,
    &python::CHECK50,
    &python::PYTEST,
    &python::UNITTEST,
    &native::GOOGLETEST,
    &native::CATCH2,
    &native::UNITY,
    &javascript::NODE_TEST,
    &javascript::JEST,
    &rust::CARGO,
    &python::DOCTEST,
    &python::OK,
    &suite::COMMAND,
];

pub fn frameworks() -> impl Iterator<Item = &'static Framework> {
    FRAMEWORKS.iter().copied()
}

pub fn framework_named(name: &str) -> &'static Framework {
    let mut all = frameworks().flat_map(|framework| framework.plain.into_iter().chain([framework]));
    all.find(|framework| framework.name == name).unwrap_or(&suite::COMMAND)
}

pub fn is_source_of(language: &str, path: &str) -> bool {
    named(language).is_some_and(|language| language.definition().is_source(path))
}

/// Whether it is a source file or a header of a built-in language.
pub fn is_code(path: &str) -> bool {
    definitions().any(|language| language.is_source(path) || language.is_header(path))
}

pub fn named(name: &str) -> Option<&'static dyn Language> {
    LANGUAGES.iter().copied().find(|language| language.definition().name == name)
}

pub fn definitions() -> impl Iterator<Item = &'static Definition> {
    LANGUAGES.iter().map(|language| language.definition())
}

/// A built-in language's own definition. One that a spec adds may run on any built-in language's
/// runtime, so it gets them all.
pub fn definitions_for(name: &str) -> impl Iterator<Item = &'static Definition> {
    let is_added = named(name).is_none();
    definitions().filter(move |language| is_added || language.name == name)
}

pub fn language_names() -> Vec<&'static str> {
    definitions().map(|language| language.name).collect()
}
