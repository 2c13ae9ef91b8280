//! The built-in kinds of assignment. This file is their registry: nothing else names one.

mod cave;
mod interface;
mod match3;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use interface::{Assignment, Engine, InputGenerator};

use crate::model::AuthorError;

// A spec's digest covers these, so a new field needs `skip_serializing_if = "Option::is_none"`.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
pub struct OptionTables {
    cave: Option<cave::Options>,
    match3: Option<match3::Options>,
}

impl OptionTables {
    pub fn entries(&self) -> Vec<Entry<'_>> {
        vec![
            Entry::new("cave", &self.cave, cave::assignment),
            Entry::new("match3", &self.match3, match3::assignment),
        ]
    }
}

pub struct Entry<'a> {
    /// The value of `rules` that picks it, and the name of its table of options.
    pub name: &'static str,
    pub has_table: bool,
    pub build: Box<dyn Fn() -> Result<Assignment, AuthorError> + 'a>,
}

impl<'a> Entry<'a> {
    fn new<T: Clone + Default>(
        name: &'static str,
        table: &'a Option<T>,
        build: fn(T) -> Result<Assignment, AuthorError>,
    ) -> Entry<'a> {
        let build = Box::new(move || build(table.clone().unwrap_or_default()));
        Entry { name, has_table: table.is_some(), build }
    }
}

pub fn names() -> Vec<&'static str> {
    OptionTables::default().entries().iter().map(|entry| entry.name).collect()
}
