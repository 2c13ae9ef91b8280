//! A language that a spec adds, or a built-in one whose commands it fixes.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::build::{Builder, Overhead, PLACEHOLDERS, Recipe};
use super::builtin;
use super::command_line::{check_command, words};
use super::language::Definition;
use super::plan::BuildPlan;
use crate::model::Files;
use crate::text;

/// Adds a language, or fixes the commands of a built-in one.
///
/// A command is split into words as a shell would, but no shell runs it. It may use `{entry}` (the
/// file that the program starts in), `{sources}` (every source file), `{class}` (Java's main class,
/// or else the entry's name without its extension) and `{output}` (a name for the built program).
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CustomLanguage {
    /// The extensions of its source files, such as `["rb"]`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub extensions: Vec<String>,
    /// Run once, in a copy of the submission.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub build: Option<String>,
    /// Run for each case, in a copy of the folder as the build left it. The case's arguments follow.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub run: Option<String>,
}

impl CustomLanguage {
    pub fn validate(&self, name: &str) -> Result<(), String> {
        for (key, command) in [("build", &self.build), ("run", &self.run)] {
            command.iter().try_for_each(|command| check_command(key, command, &PLACEHOLDERS))?;
        }
        let is_plain = |c: char| c.is_alphanumeric() || "+-_".contains(c);
        let is_invalid =
            |extension: &String| extension.is_empty() || !extension.chars().all(is_plain);
        if let Some(extension) = self.extensions().find(is_invalid) {
            return Err(format!("`{extension}` is not an extension; write it like \"rb\""));
        }
        let Some(language) = builtin::named(name) else {
            if !self.extensions.is_empty() && self.run.is_some() {
                return Ok(());
            }
            let known = text::list(builtin::language_names(), "and");
            return Err(format!(
                "`{name}` is not built in, so it needs `extensions` and `run`; the built-in languages are {known}"
            ));
        };
        let lacks_output = self.build.as_ref().is_some_and(|build| !build.contains("{output}"));
        match language.builder(&BuildPlan::default(), &Files::new()) {
            Builder::Server(_) if self.build.is_some() != self.run.is_some() => {
                let title = language.definition().title;
                Err(format!("{title} needs both `build` and `run`, or neither"))
            }
            Builder::Commands(own)
                if !own.keeps_all_files && self.run.is_none() && lacks_output =>
            {
                Err("`build` must write the program to {output}, or `run` must be given".into())
            }
            _ => Ok(()),
        }
    }

    pub(super) fn extensions(&self) -> impl Iterator<Item = String> {
        self.extensions.iter().map(|extension| extension.trim_start_matches('.').to_lowercase())
    }

    /// Whether its commands leave it to whymark to say which file the program starts in.
    pub fn uses_entry(&self, built_in: Option<&Definition>) -> bool {
        let commands = || [&self.build, &self.run].into_iter().flatten();
        let uses = |placeholder| commands().any(|command| command.contains(placeholder));
        let by_default = built_in.is_some_and(|language| {
            // Of the files with a `main`, only the entry is among the sources.
            if language.is_compiled {
                self.build.is_none() || uses("{sources}")
            } else {
                self.run.is_none()
            }
        });
        by_default || uses("{entry}") || uses("{class}")
    }

    pub fn has_commands(&self) -> bool {
        self.build.is_some() || self.run.is_some()
    }

    /// The built-in recipe, if there is one, with the spec's commands in place of its own.
    pub(super) fn recipe(&self, built_in: Option<Builder>) -> Recipe {
        let mut recipe = match built_in {
            Some(Builder::Commands(recipe)) => recipe,
            _ => Recipe { overhead: Overhead::VIRTUAL_MACHINE, ..Recipe::default() },
        };
        if let Some(build) = &self.build {
            recipe.steps = vec![words(build)];
            recipe.warning_steps.clear();
            recipe.fallback = None;
            recipe.debug_steps.clear();
        }
        if let Some(run) = &self.run {
            recipe.run = words(run);
            recipe.call_server.clear();
            // A wrapper such as `env` or `valgrind` would look for a bare name on PATH.
            for word in recipe.run.iter_mut().skip(1) {
                *word = format!(" {word}").replace(" {output}", " ./{output}").split_off(1);
            }
            recipe.debug_steps.clear();
            recipe.keeps_all_files = true;
            recipe.runs_in_copy = true;
            recipe.traces_timeouts = false;
            recipe.reports_exceptions = false;
            recipe.fallback = None;
        }
        recipe
    }

    /// Each word of the commands that could name a program, and whether a command begins with it.
    pub(super) fn programs(&self) -> Vec<(String, bool)> {
        let mut programs = Vec::new();
        for command in [&self.build, &self.run].into_iter().flatten() {
            for (index, word) in words(command).iter().enumerate() {
                let names: Vec<&str> = match index {
                    0 => vec![word],
                    // The script of `sh -c`.
                    _ if word.contains(' ') => word.split([' ', ';', '&', '|']).collect(),
                    // The program that a wrapper starts.
                    _ if !word.contains('/') => vec![word],
                    _ => Vec::new(),
                };
                let is_name = |name: &&str| !name.is_empty() && !name.starts_with(['.', '{', '-']);
                programs
                    .extend(names.into_iter().filter(is_name).map(|n| (n.to_owned(), index == 0)));
            }
        }
        programs
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn error(name: &str, table: &str) -> String {
        toml::from_str::<CustomLanguage>(table).unwrap().validate(name).err().unwrap_or_default()
    }

    #[test]
    fn valid_languages_pass() {
        assert_eq!(error("perl", "extensions = ['.pl']\nrun = 'perl {entry}'"), "");
        assert_eq!(error("c", "build = 'gcc -Wall {sources} -o {output}'"), "");
        assert_eq!(error("c", "build = \"sh -c 'make && ls ${HOME}'\"\nrun = './a'"), "");
    }

    #[test]
    fn each_mistake_is_named() {
        assert!(error("perl", "run = 'perl {entry}'").contains("needs `extensions`"));
        assert!(error("c", "build = 'gcc {source}'").contains("{source}"));
        assert!(error("c", "build = 'gcc {sources}'").contains("{output}"));
        assert!(error("c", "build = 'gcc *.c -o {output}'").contains("no shell"));
        assert!(error("c", "run = 'a \"b'").contains("quote"));
        assert!(error("c", "run = ''").contains("empty"));
        assert!(error("java", "run = 'java Main'").contains("both"));
    }
}
