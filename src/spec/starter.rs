//! Starter code, which may come in several languages for the student to choose from.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::Spec;
use crate::model::Files;
use crate::{source, text, toolchain};

impl Spec {
    /// One starter for each folder that is named after a language, or else the whole as one.
    pub fn starters(&self) -> Vec<Files> {
        let mut by_language: BTreeMap<&str, Files> = BTreeMap::new();
        for (path, contents) in &self.starter {
            let is_language = |name: &str| {
                toolchain::language_names().contains(&name)
                    || self.document.language.contains_key(name)
            };
            let Some((language, name)) =
                path.split_once('/').filter(|(folder, _)| is_language(folder))
            else {
                return vec![self.starter.clone()];
            };
            by_language.entry(language).or_default().insert(name.to_owned(), contents.clone());
        }
        let allowed = &self.document.languages;
        by_language.retain(|language, _| {
            allowed.is_empty() || allowed.iter().any(|name| name == language)
        });
        by_language.into_values().collect()
    }

    /// The submission without the starters that its author did not take up. An untouched Java
    /// starter would otherwise be graded in place of a finished Python program.
    pub fn without_unused_starters<'f>(&self, files: &'f Files) -> Cow<'f, Files> {
        let starters = self.starters();
        let copy_of = |name: &String, contents: &[u8]| {
            let is_named = |path: &str| {
                path.strip_suffix(name.as_str())
                    .is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
            };
            let mut copies = files.iter().filter(|(path, theirs)| {
                is_named(path) && text::decode(theirs).trim() == text::decode(contents).trim()
            });
            copies.next().map(|(path, _)| path)
        };
        let untouched = |starter: &Files| -> Option<Vec<&String>> {
            starter
                .iter()
                .filter(|(name, _)| source::is_source(name))
                .map(|(name, contents)| copy_of(name, contents))
                .collect()
        };
        let unused: Vec<&String> = starters
            .iter()
            .filter(|_| starters.len() > 1)
            .filter_map(untouched)
            .flatten()
            .collect();
        if unused.is_empty() {
            return Cow::Borrowed(files);
        }
        let mut rest = files.clone();
        rest.retain(|path, _| !unused.contains(&path));
        if toolchain::inspect(&rest, &self.build).is_ok() {
            Cow::Owned(rest)
        } else {
            Cow::Borrowed(files)
        }
    }
}
