//! Reading a submission's files to decide what to build. Nothing here touches the disk.

mod clean;
pub mod java;
mod portability;
mod rank;
pub mod related;

use std::collections::BTreeSet;

use serde::Serialize;

use super::builtin::{self, LANGUAGES, Language};
use super::{BuildOptions, CustomLanguage, EntryClass};
use crate::digest::Digest;
use crate::model::{Files, Finding, Note};
use crate::syntax::{self, Kind, Token};
use crate::text;

/// Tokens take many times the room of their text. Past this, the largest sources go unread.
const MAX_SOURCE_BYTES: usize = 8 << 20;

/// What will be built.
#[derive(Clone, Debug)]
pub struct Project {
    /// The file that the program starts in, or that declares the class.
    pub entry: String,
    /// The submission declares the options' class, so its methods can be called.
    pub is_class: bool,
    pub notes: Vec<Note>,
    pub(super) language: String,
    /// The spec's own commands, where they apply.
    pub(super) custom: Option<CustomLanguage>,
    pub(super) files: Files,
    /// Best first. A later one is tried only if those before it do not compile.
    pub(super) plans: Vec<Plan>,
}

/// One way to build a project.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Plan {
    pub entry: String,
    /// The files for the compiler, the entry first.
    pub sources: Vec<String>,
    /// Java: the class that has `main`, its file, and the class of the class contract.
    pub main_class: Option<String>,
    pub main_file: Option<String>,
    pub class: Option<String>,
}

impl Plan {
    pub fn new(entry: &str, sources: Vec<String>) -> Plan {
        Plan { entry: entry.to_owned(), sources, ..Plan::default() }
    }

    /// Whether it cannot do without one of these files.
    pub fn rests_on(&self, files: &BTreeSet<String>) -> bool {
        files.contains(&self.entry) || self.main_file.iter().any(|file| files.contains(file))
    }
}

impl Project {
    /// The source files that are named like drafts or tests, and that nothing in use draws on.
    pub fn unused_drafts(&self) -> Vec<&String> {
        let is_idle = |path: &String| {
            rank::is_aside(path)
                && self.plans.first().is_none_or(|plan| !plan.sources.contains(path))
                && self.plans.iter().all(|plan| plan.entry != *path)
        };
        let sources = self.files.iter().filter(|(path, _)| syntax::is_source(path));
        let (idle, in_use): (Vec<_>, Vec<_>) = sources.partition(|(path, _)| is_idle(path));
        let texts: Vec<String> = in_use.iter().map(|(_, saved)| text::decode(saved)).collect();
        let is_gap = |c: char| !c.is_alphanumeric() && c != '_';
        let mentioned: BTreeSet<&str> = texts.iter().flat_map(|text| text.split(is_gap)).collect();
        let is_mentioned =
            |path: &String| stem(path).split(is_gap).all(|word| mentioned.contains(word));
        idle.into_iter().map(|(path, _)| path).filter(|path| !is_mentioned(path)).collect()
    }

    pub(super) fn add_to(&self, digest: &mut Digest) {
        digest.add(&self.language).add_json(&self.custom).add_json(&self.plans);
        for (name, contents) in &self.files {
            digest.add(name).add(contents);
        }
    }

    /// A compiler complains when a file that is needed is left out. An interpreter would not.
    pub(super) fn can_leave_files_out(&self) -> bool {
        ["java", "c", "cpp"].contains(&self.language.as_str())
    }
}

/// The plans that were chosen, and what the report should say about the choice.
pub struct Choice {
    plans: Vec<Plan>,
    notes: Vec<Note>,
}

/// A source file, split into tokens.
pub struct Source {
    pub path: String,
    pub text: String,
    tokens: Vec<Token>,
}

impl Source {
    fn new(path: &str, bytes: &[u8]) -> Source {
        let text = text::decode(bytes);
        Source { path: path.to_owned(), tokens: syntax::tokens(path, &text), text }
    }

    fn tokens(&self) -> impl Iterator<Item = (&Token, &str)> {
        self.tokens.iter().map(|token| (token, &self.text[token.span.clone()]))
    }

    /// Every token's text.
    fn words(&self) -> Vec<&str> {
        self.tokens().map(|(_, text)| text).collect()
    }

    fn mentions(&self, word: &str) -> bool {
        self.tokens().any(|(_, text)| text == word)
    }

    /// What is between the quotes of each string.
    fn strings(&self) -> impl Iterator<Item = (&Token, &str)> {
        let literals = self.tokens().filter(|(token, _)| token.kind == Kind::Literal);
        literals.map(|(token, text)| (token, text.trim_matches(['"', '\'', '`'])))
    }
}

/// The folder of a path with its `/`, or nothing.
pub fn folder(path: &str) -> &str {
    &path[..path.rfind('/').map_or(0, |slash| slash + 1)]
}

pub fn file_name(path: &str) -> &str {
    &path[folder(path).len()..]
}

pub fn stem(path: &str) -> &str {
    file_name(path).rsplit_once('.').map_or(file_name(path), |(stem, _)| stem)
}

fn extension(path: &str) -> String {
    file_name(path).rsplit_once('.').map(|(_, end)| end.to_lowercase()).unwrap_or_default()
}

/// The files of one language in a submission.
struct Group {
    name: String,
    built_in: Option<&'static Language>,
    sources: Vec<Source>,
}

impl Group {
    fn title(&self) -> &str {
        self.built_in.map_or(&self.name, |language| language.title)
    }

    fn plans(&self, entry: &Source) -> Vec<Plan> {
        match self.built_in {
            Some(language) => (language.plans)(entry, &self.sources),
            None => related::everything(entry, &self.sources),
        }
    }
}

fn groups(files: &Files, options: &BuildOptions) -> Vec<Group> {
    let added = options.custom.keys().filter(|name| builtin::named(name).is_none());
    let names = added.map(String::as_str).chain(LANGUAGES.iter().map(|language| language.name));
    let group = |name: &str| {
        let built_in = builtin::named(name);
        let own = built_in.iter().flat_map(|language| language.extensions).map(|e| e.to_string());
        let added = options.custom.get(name).into_iter().flat_map(CustomLanguage::extensions);
        let extensions: Vec<String> = own.chain(added).collect();
        let is_source =
            |path: &str| extensions.contains(&extension(path)) && !clean::is_foreign(path);
        let mut found: Vec<_> = files.iter().filter(|(path, _)| is_source(path)).collect();
        found.sort_by_key(|(_, bytes)| bytes.len());
        let mut total = 0;
        found.retain(|(_, bytes)| {
            total += bytes.len();
            total <= MAX_SOURCE_BYTES
        });
        found.sort_by_key(|(path, _)| *path);
        let sources = found.into_iter().map(|(path, bytes)| Source::new(path, bytes)).collect();
        Group { name: name.to_owned(), built_in, sources }
    };
    names.map(group).collect()
}

/// Decides what to build, or tells the student why nothing can be.
pub fn inspect(submitted: &Files, options: &BuildOptions) -> Result<Project, Finding> {
    let files = clean::clean(submitted, &options.overlay);
    let is_allowed =
        |group: &Group| options.languages.is_empty() || options.languages.contains(&group.name);
    let (allowed, forbidden): (Vec<Group>, Vec<Group>) =
        groups(&files, options).into_iter().partition(is_allowed);
    let java = allowed.iter().find(|group| group.name == "java");
    let as_class = java
        .zip(options.class)
        .and_then(|(java, class)| Some((java, java::class_plans(class.name, &java.sources)?)));
    let (is_class, (group, Choice { plans, mut notes })) = match (as_class, options.class) {
        (Some(found), _) => (true, found),
        (None, Some(EntryClass { name, is_required: true })) => {
            return Err(Finding::new(format!(
                "No Java file declares the class {name}. Check its spelling, and submit the .java file."
            )));
        }
        (None, _) => {
            let found = rank::choose(&allowed, options);
            (false, found.ok_or_else(|| nothing_to_run(submitted, options, &allowed, &forbidden))?)
        }
    };
    let used =
        |source: &&Source| plans.first().is_some_and(|plan| plan.sources.contains(&source.path));
    notes.extend(portability::warnings(group.sources.iter().filter(used), &files));
    let custom = options.custom.get(&group.name);
    Ok(Project {
        entry: plans.first().map(|plan| plan.entry.clone()).unwrap_or_default(),
        is_class,
        notes,
        language: group.name.clone(),
        custom: custom.filter(|custom| !is_class && custom.has_commands()).cloned(),
        files,
        plans,
    })
}

fn nothing_to_run(
    submitted: &Files,
    options: &BuildOptions,
    allowed: &[Group],
    forbidden: &[Group],
) -> Finding {
    let first_source = |groups: &[Group]| {
        groups
            .iter()
            .find_map(|group| Some((group.title().to_owned(), group.sources.first()?.path.clone())))
    };
    let wanted = text::list(allowed.iter().map(Group::title), "or");
    Finding::new(match (&options.entry, first_source(allowed), first_source(forbidden)) {
        (Some(entry), ..) if !submitted.is_empty() => {
            format!(
                "The program must start in a file named {entry}, and there is none. Check the name."
            )
        }
        (_, Some((title, path)), _) => {
            let class = options.class.map(|class| class.name).filter(|_| title == "Java");
            let class =
                class.map(|name| format!(", or declare the class {name}")).unwrap_or_default();
            format!("{path} has no main, and no other file has one. Add a main{class}.")
        }
        (_, None, Some((title, path))) => {
            format!(
                "{path} is written in {title}, but this assignment must be written in {wanted}."
            )
        }
        _ if submitted.is_empty() => {
            format!("The submission is empty. Submit a program in {wanted}.")
        }
        _ => {
            let mut names: Vec<String> =
                submitted.keys().take(5).map(|name| text::excerpt(name, 60)).collect();
            names.extend((submitted.len() > 5).then(|| format!("{} more", submitted.len() - 5)));
            let names = text::list(names, "and");
            format!(
                "No source code was found, only {names}. Submit the source of a program in {wanted}."
            )
        }
    })
}

#[cfg(test)]
mod tests;
