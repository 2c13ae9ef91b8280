//! Starter code, which may come in several languages for the student to choose from.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::checked::Spec;
use crate::languages::BuildOptions;
use crate::model::{Bytes, Files};
use crate::{syntax, text};

/// More than a first try at a starter would change, and far less than any solution.
const MAX_TRIVIAL_CHANGES: usize = 60;
const MAX_COMPARED_BYTES: usize = 256 * 1024;

/// Submitted files, each with the number of tokens in which it differs from the starter's.
type Edits<'f> = BTreeMap<&'f String, usize>;

/// A submission with what the spec adds to it and takes from it.
#[derive(Clone)]
pub struct Arranged {
    pub files: Files,
    pub options: BuildOptions,
    /// Those of the files that come from the starter, and not from the student.
    pub given: BTreeSet<String>,
}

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

    /// What students get from the course, and may hand back.
    pub fn given_code(&self) -> Files {
        let tests = self.suites.groups.iter().flat_map(|group| group.suites.visible.files.clone());
        tests.chain(syntax::notebook::with_scripts(self.starter.clone())).collect()
    }

    pub fn kit_handout(&self) -> String {
        self.document.kit_handout(self.handout.as_deref())
    }

    pub fn kit_readme(&self) -> String {
        let [current, ..] = self.document.kit_readmes(self.handout.as_deref());
        current
    }

    /// A submission's files as they are graded.
    pub fn arrange(&self, submitted: &Files) -> Arranged {
        let (mut files, mut options) = (submitted.clone(), self.build.clone());
        let starters = self.starters();
        let is_in_language = |starter: &&Files| {
            let languages = |files: &'_ Files| {
                files
                    .keys()
                    .filter_map(|path| self.build.language_of(path))
                    .collect::<BTreeSet<_>>()
            };
            starters.len() == 1 || !languages(starter).is_disjoint(&languages(submitted))
        };
        let rest = starters
            .iter()
            .filter(is_in_language)
            .flat_map(|starter| self.selection.rest_of_program(submitted, starter));
        let rest: Files = rest.collect();
        if starters.len() > 1 {
            let (untouched, hardly_changed) = self.unused_starters(&starters, submitted);
            let mut own = submitted.clone();
            own.retain(|path, _| !untouched.contains(path));
            // An untouched Java starter must not be graded in place of a wrong Python program.
            let has_work = || self.rubrics().any(|rubric| rubric.can_build(&own, &options));
            if !untouched.is_empty()
                && own.keys().any(|path| self.build.language_of(path).is_some())
                && has_work()
            {
                files = own;
            }
            options.tried_last = &hardly_changed | &untouched;
        }
        let given = rest.keys().cloned().collect();
        files.extend(rest);
        Arranged { files, options, given }
    }

    /// The submitted copies of starters that were not changed, and of those that hardly were.
    fn unused_starters(
        &self,
        starters: &[Files],
        files: &Files,
    ) -> (BTreeSet<String>, BTreeSet<String>) {
        let edits: Vec<Edits<'_>> =
            starters.iter().filter_map(|starter| edits(starter, files)).collect();
        let work_in_other_language = |edited: &Edits<'_>| -> usize {
            let language = |path: &str| self.build.language_of(path);
            let is_other = |path: &str| {
                language(path).is_some() && edited.keys().all(|own| language(own) != language(path))
            };
            let work = |(path, saved): (&String, &Bytes)| {
                edits
                    .iter()
                    .find_map(|edited| edited.get(path).copied())
                    .unwrap_or_else(|| changed_tokens(path, b"", saved))
            };
            files.iter().filter(|(path, _)| is_other(path)).map(work).sum()
        };
        let changes = |edited: &Edits<'_>| edited.values().sum::<usize>();
        let is_trivial = |edited: &Edits<'_>| {
            changes(edited) <= MAX_TRIVIAL_CHANGES
                && work_in_other_language(edited) > 3 * changes(edited)
        };
        let paths = |is_unused: &dyn Fn(&Edits<'_>) -> bool| {
            let unused = edits.iter().filter(|edited| is_unused(edited));
            unused.flat_map(|edited| edited.keys().map(|path| path.to_string())).collect()
        };
        (paths(&|edited| changes(edited) == 0), paths(&is_trivial))
    }
}

/// The submitted copies of a starter's sources, unless one of them is gone.
fn edits<'f>(starter: &Files, files: &'f Files) -> Option<Edits<'f>> {
    let edited = |(name, original): (&String, &Bytes)| {
        let is_copy = |path: &str| {
            path.strip_suffix(name.as_str())
                .is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
        };
        let copies = files.iter().filter(|(path, _)| is_copy(path));
        copies
            .map(|(path, saved)| (path, changed_tokens(path, original, saved)))
            .min_by_key(|(_, changes)| *changes)
    };
    starter.iter().filter(|(name, _)| syntax::is_source(name)).map(edited).collect()
}

/// How many tokens were added or removed. Comments and layout do not count.
fn changed_tokens(path: &str, before: &[u8], after: &[u8]) -> usize {
    let texts = [before, after].map(|it| text::decode(&it[..it.len().min(MAX_COMPARED_BYTES)]));
    let mut surplus: HashMap<&str, isize> = HashMap::new();
    for (text, sign) in texts.iter().zip([-1, 1]) {
        for token in syntax::tokens_without_parsing(path, text) {
            *surplus.entry(&text[token.span]).or_default() += sign;
        }
    }
    surplus.values().map(|count| count.unsigned_abs()).sum()
}
