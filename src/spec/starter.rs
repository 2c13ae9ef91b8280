//! Starter code, which may come in several languages for the student to choose from.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::Spec;
use crate::model::Files;
use crate::{source, text, toolchain};

impl Spec {
    /// One starter for each folder that is named after a language, or else the whole as one.
    pub fn starters(&self) -> Vec<Files> {
        self.starters_by_language().into_values().collect()
    }

    /// Files beside the languages' folders, such as a README, belong to each of them.
    pub fn starters_by_language(&self) -> BTreeMap<Option<&str>, Files> {
        let (mut by_language, mut shared): (BTreeMap<Option<&str>, Files>, Files) =
            Default::default();
        for (path, contents) in &self.starter {
            match path.split_once('/').filter(|(folder, _)| self.build.knows(folder)) {
                Some((language, name)) => by_language
                    .entry(Some(language))
                    .or_default()
                    .insert(name.to_owned(), contents.clone()),
                None => shared.insert(path.clone(), contents.clone()),
            };
        }
        if by_language.is_empty() && !shared.is_empty() {
            return BTreeMap::from([(None, shared)]);
        }
        let allowed = &self.document.languages;
        by_language.retain(|language, _| {
            allowed.is_empty() || allowed.iter().any(|name| Some(name.as_str()) == *language)
        });
        by_language.values_mut().for_each(|files| files.extend(shared.clone()));
        by_language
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
        let has_source = rest.keys().any(|path| self.build.language_of(path).is_some());
        if has_source
            && toolchain::inspect(&rest, &self.laid_over(&rest, self.build.clone())).is_ok()
        {
            Cow::Owned(rest)
        } else {
            Cow::Borrowed(files)
        }
    }
}
