//! What every built-in language supplies.

use std::collections::BTreeMap;

use super::build::{BuildContext, Builder, Recipe};
use super::crash::CrashRules;
use super::metamutant_support::MetamutantSupport;
use super::paths;
use super::plan::BuildPlan;
use super::ranking::Ranking;
use super::source::{Outline, Source, SourceSet, reachable};
use super::toolchain::Probe;
use crate::digest::Digest;
use crate::model::CallCase;
use crate::model::{Files, Note};
use crate::syntax::ParsedFile;

pub trait Language: Sync {
    fn definition(&self) -> &'static Definition;

    /// Whether a program could start in a file, and what the file imports.
    fn outline(&self, source: &Source, parsed: &ParsedFile) -> Outline;

    /// The submitted file, if any, that one of `user`'s imports means.
    fn resolve<'a>(&self, import: &str, user: &Source, all: &'a SourceSet) -> Option<&'a Source>;

    /// How one plan is built and run.
    fn builder(&self, plan: &BuildPlan, files: &Files) -> Builder;

    /// May change the builder's recipe and its context, so that it uses what earlier builds left in the cache.
    fn use_cache(&self, _: &mut BuildContext, _: &mut Recipe) {}

    /// The ways to build a program that starts in `entry`, best first.
    fn plans(&self, entry: &Source, all: &SourceSet, _: &Ranking) -> Vec<BuildPlan> {
        vec![BuildPlan::new(
            &entry.path,
            reachable(vec![entry], |user| self.dependencies(user, all)),
        )]
    }

    /// The other files that `user` imports.
    fn dependencies<'a>(&self, user: &Source, all: &'a SourceSet) -> Vec<&'a Source> {
        let imports = user.outline.imports.iter();
        let resolved = imports.filter_map(|import| self.resolve(import, user, all));
        resolved.filter(|used| used.path != user.path).collect()
    }
}

/// The facts about a language, and the features that only some languages have.
pub struct Definition {
    /// As a spec writes it.
    pub name: &'static str,
    pub title: &'static str,
    /// One in lower case matches in any case, but yields to another language's exact match.
    pub extensions: &'static [&'static str],
    /// The extensions of source files that are not compiled on their own.
    pub headers: &'static [&'static str],
    /// The stem of the file that is loaded when its folder is imported.
    pub package_file: Option<&'static str>,
    /// It needs a `main`, and its compiler notices when a needed file is left out.
    pub is_compiled: bool,
    /// The compiler takes only UTF-8. Otherwise the bytes of a string are left as they were saved.
    pub needs_utf8: bool,
    /// Names that show that a file reads input, besides those common to all languages.
    pub input_names: &'static [&'static str],
    /// Names with which a script finds its own file. Like the above, they only order trials.
    pub location_names: &'static [&'static str],
    pub probe: Probe,
    /// A command that shows the toolchain is installed, and its package on Debian and Ubuntu.
    pub apt: (&'static str, &'static str),
    /// The name and text of a program that prints `ok`, to tell whether the toolchain works.
    pub sample: (&'static str, &'static str),
    pub crash_rules: CrashRules,
    pub calls: Option<CallSupport>,
    /// Without it, the search for a fix builds each edit by itself, and so tries far fewer.
    pub metamutant: Option<MetamutantSupport>,
    /// In a language whose classes can be called.
    pub find_class: Option<FindClass>,
    /// Edits the files so that the instructor's build with the student's, and win over them.
    pub fit_driver: Option<fn(&Definition, &mut Overlaid, &Ranking)>,
}

/// The ways to build the class of this name, best first. There are none if no file declares it.
type FindClass = fn(&str, &SourceSet, &Ranking) -> Vec<BuildPlan>;

/// A submission and the instructor's files, at the paths where they are built.
#[derive(Default)]
pub struct Overlaid {
    pub students: Files,
    pub instructors: Files,
    /// The student's files whose paths the instructor's have taken.
    pub replaced: Files,
    pub notes: Vec<Note>,
}

impl Definition {
    pub fn is_source(&self, path: &str) -> bool {
        self.extensions.contains(&paths::extension(path).as_str()) || self.has_exact_extension(path)
    }

    pub fn has_exact_extension(&self, path: &str) -> bool {
        path.rsplit_once('.').is_some_and(|(_, extension)| self.extensions.contains(&extension))
    }

    /// The path by which a file is imported.
    pub fn module_path<'a>(&self, path: &'a str) -> &'a str {
        match paths::folder(path).strip_suffix('/') {
            Some(package) if self.package_file == Some(paths::stem(path)) => package,
            _ => paths::without_extension(path),
        }
    }

    pub fn is_header(&self, path: &str) -> bool {
        self.headers.contains(&paths::extension(path).as_str())
    }

    /// Those of the files that are in this language, as tokens.
    pub fn sources(&self, files: &Files) -> impl Iterator<Item = Source> {
        let own = files.iter().filter(|(path, _)| self.is_source(path));
        own.map(|(path, bytes)| Source::new(path, bytes))
    }

    /// "Java 17", or "C, gcc 12" where the version is a tool's and not the language's.
    pub fn label(&self, version: &str) -> String {
        let is_own = version.starts_with(|c: char| c.is_ascii_digit());
        format!("{}{} {version}", self.title, if is_own { "" } else { "," })
    }
}

/// What a language needs so that a case can call its functions. See `calls.rs`.
#[derive(Clone, Copy)]
pub struct CallSupport {
    /// What a call could use of the file with this path and text.
    pub symbols: fn(&str, &str) -> Vec<Symbol>,
    /// From the calls, the symbols that they use, the file to fall back on, and all the files.
    pub harness: fn(&[Call<'_>], &[Symbol], &str, &Files) -> HarnessSource,
    /// A source file that parses if the call is valid.
    pub as_program: fn(&Call<'_>) -> String,
}

/// What a submission is told of a case. The answer is no part of it.
#[derive(Default)]
pub struct Call<'a> {
    pub setup: &'a str,
    pub expression: &'a str,
}

impl Call<'_> {
    /// For a harness that has the calls compiled in.
    pub fn id(&self) -> String {
        Digest::default().add(self.setup).add(self.expression).hex()
    }
}

impl<'a> From<&'a CallCase> for Call<'a> {
    fn from(case: &'a CallCase) -> Call<'a> {
        Call { setup: &case.setup, expression: &case.expression }
    }
}

#[derive(Clone)]
pub struct Symbol {
    pub name: String,
    /// The file or the class that defines it, as the language's own harness needs it.
    pub owner: String,
}

#[derive(Default)]
pub struct HarnessSource {
    pub extension: &'static str,
    pub text: String,
    pub other_files: Files,
    /// For each line that was written for a call, that call's index.
    pub lines: BTreeMap<u32, usize>,
}
