//! The files to compile for one entry point.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

/// One way to build a project.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct BuildPlan {
    pub entry: String,
    /// The files for the compiler, the entry first.
    pub sources: Vec<String>,
    /// Those of `sources` that the instructor supplied.
    pub instructors: Vec<String>,
    /// The class that has `main`, in a language that starts from one.
    pub main_class: Option<String>,
    /// The file of `main_class`, where it may differ from the entry.
    pub main_file: Option<String>,
    /// The full name of the class whose methods are called.
    pub class: Option<String>,
    /// The first part of each name that its sources import.
    pub imports: BTreeSet<String>,
    /// A script runs in a copy of its folder, and not in an empty one.
    pub runs_in_copy: bool,
    /// For a suite: the path at which its tests find each submitted file.
    pub places: BTreeMap<String, String>,
}

impl BuildPlan {
    pub fn new(entry: &str, sources: Vec<String>) -> BuildPlan {
        BuildPlan { entry: entry.to_owned(), sources, ..BuildPlan::default() }
    }

    /// The entry, then those of `parts` that are not the entry.
    pub fn with_parts<'a>(entry: &str, parts: impl IntoIterator<Item = &'a String>) -> BuildPlan {
        let parts = parts.into_iter().filter(|part| *part != entry).cloned();
        BuildPlan::new(entry, std::iter::once(entry.to_owned()).chain(parts).collect())
    }

    /// The submitted file that the tests find at this place.
    pub fn submitted_as(&self, place: &str) -> Option<&String> {
        self.places.iter().find(|(_, own)| *own == place).map(|(path, _)| path)
    }

    /// Whether it cannot do without one of these files.
    pub fn requires_any(&self, files: &BTreeSet<String>) -> bool {
        [&self.entry]
            .into_iter()
            .chain(&self.main_file)
            .chain(&self.instructors)
            .any(|file| files.contains(file))
    }
}
