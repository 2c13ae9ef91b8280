//! The kinds of assignment, by the name that a spec's `rules` key gives.

use super::document::Document;
use super::written::{Written, unknown};
use crate::model::AuthorError;
use crate::rules::{Rules, cave, match3};

type Make<'a> = &'a dyn Fn() -> Result<Box<dyn Rules>, AuthorError>;

pub fn rules(document: &Document, written: &Written) -> Result<Box<dyn Rules>, AuthorError> {
    // Each row: the name, whether its table of options is written, and how to make the rules.
    let registry: &[(&str, bool, Make<'_>)] = &[
        ("cave", document.cave.is_some(), &|| {
            cave::rules(document.cave.clone().unwrap_or_default())
        }),
        ("match3", document.match3.is_some(), &|| {
            match3::rules(document.match3.clone().unwrap_or_default())
        }),
    ];
    let Some((chosen, _, make)) = registry.iter().find(|(name, ..)| *name == document.rules) else {
        let error = unknown("rules", &document.rules, registry.iter().map(|(name, ..)| *name));
        return Err(written.point(error, "rules"));
    };
    if let Some((other, ..)) = registry.iter().find(|(name, given, _)| *given && name != chosen) {
        let message = format!("`[{other}]` holds options of other rules than `{chosen}`");
        return Err(written.error(other, message, "remove the table, or change `rules`"));
    }
    make().map_err(|error| written.point(error, chosen))
}
