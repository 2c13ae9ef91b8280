//! The kinds of assignment, by the name that a spec's `rules` key gives.

use std::collections::BTreeMap;

use super::document::Document;
use super::written::{SpecSource, unknown};
use crate::graders::source::{SOURCE, SourceRules, WithSourceRules};
use crate::model::{AuthorError, Files};
use crate::rules::{Rules, cave, match3};

type Make<'a> = &'a dyn Fn() -> Result<Box<dyn Rules>, AuthorError>;

pub fn rules(document: &Document, written: &SpecSource) -> Result<Box<dyn Rules>, AuthorError> {
    // Each row: the name, whether its table of options is written, and how to make the rules.
    let registry: &[(&str, bool, Make<'_>)] = &[
        ("io", document.io.is_some(), &|| {
            Ok(Box::new(super::io::rules(&document.io.clone().unwrap_or_default())))
        }),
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

/// The rules with the criteria's source rules added, if there are any.
pub fn with_source_rules(
    rules: Box<dyn Rules>,
    document: &Document,
    written: &SpecSource,
    overlay: Option<&Files>,
) -> Result<Box<dyn Rules>, AuthorError> {
    let mut by_case = BTreeMap::new();
    for (number, table) in document.criteria.iter().enumerate() {
        let Some(source) = &table.source else { continue };
        let at = format!("criteria.{number}.source");
        if table.cases.is_some() || table.generate.is_some() {
            let help = "give the source rules a criterion of their own, which this one can name in `requires`";
            return Err(written.error(
                &at,
                "a criterion has cases or source rules, not both",
                help,
            ));
        }
        let source = SourceRules::new(source)
            .map_err(|(key, error)| written.point(error, &format!("{at}.{key}")))?;
        by_case.insert(table.name.clone(), source);
    }
    if by_case.is_empty()
        && document.criteria.iter().all(|table| !table.withheld.contains_key(SOURCE))
    {
        return Ok(rules);
    }
    let replaced =
        overlay.into_iter().flat_map(Files::keys).filter_map(|path| path.rsplit('/').next());
    Ok(Box::new(WithSourceRules::new(rules, by_case, replaced.map(String::from).collect())))
}
