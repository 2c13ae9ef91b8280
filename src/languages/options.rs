//! What a spec says about how submissions are built.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::custom::CustomLanguage;
use super::dependencies::Dependencies;
use super::suite::Suite;
use super::{builtin, paths};
use crate::model::Files;

#[derive(Clone, Debug, Default)]
pub struct BuildOptions {
    /// The assignment's name. Among several programs, one that is named after it is preferred.
    pub assignment: String,
    pub class: Option<EntryClass>,
    /// The languages allowed. Empty allows all.
    pub languages: Vec<String>,
    pub custom: BTreeMap<String, CustomLanguage>,
    /// The instructor's files, laid over the submission.
    pub overlay: Files,
    /// The file that the program starts in.
    pub entry: Option<String>,
    pub dependencies: Arc<Dependencies>,
    /// The instructor's tests, which then take the place of the program, its overlay and its commands.
    pub suite: Option<Arc<Suite>>,
}

/// A class whose methods are called, in place of running a program, when a submission declares it.
#[derive(Clone, Copy, Debug)]
pub struct EntryClass {
    pub name: &'static str,
    /// A submission without the class is refused, even if it holds a program.
    pub is_required: bool,
}

impl BuildOptions {
    /// Whether the language is built in, or added by the spec.
    pub fn knows(&self, language: &str) -> bool {
        builtin::named(language).is_some() || self.custom.contains_key(language)
    }

    /// The language whose source files have this one's extension, preferring an allowed one.
    pub fn language_of(&self, path: &str) -> Option<&str> {
        let extension = paths::extension(path);
        let added = self.custom.iter().filter(|(_, c)| c.extensions().any(|e| e == extension));
        let built_in = builtin::definitions().filter(|language| language.is_source(path));
        let built_in = built_in.map(|language| (language.name, language.has_exact_extension(path)));
        let matches = added.map(|(name, _)| (name.as_str(), true)).chain(built_in);
        Some(matches.min_by_key(|&(name, is_exact)| (!self.allows(name), !is_exact))?.0)
    }

    pub(super) fn allows(&self, language: &str) -> bool {
        self.languages.is_empty() || self.languages.iter().any(|allowed| allowed == language)
    }
}
