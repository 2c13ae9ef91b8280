//! Calling a submission's functions, by a harness that is built with it as its program.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use itertools::Itertools;

use super::builtin;
use super::language::{Call, CallSupport, Definition, Symbol};
use super::options::BuildOptions;
use super::paths::{self, HARNESS_STEM, is_draft, is_vendored};
use super::plan::choice_note;
use super::project::clean;
use super::suite::Suite;
use crate::model::{Files, Finding, Location, Note};
use crate::syntax::{self, ParsedFile};
use crate::text;

pub struct Harness {
    /// The options under which the submission builds with the harness.
    pub options: BuildOptions,
    /// The submitted file that the calls go to, or the first of several. `None` if it is the entry.
    pub subject: Option<String>,
    pub notes: Vec<Note>,
    /// For each line of the harness that was written for a call, that call's index.
    lines: BTreeMap<u32, usize>,
}

impl Harness {
    /// The index of the call that a compiler's error is about.
    pub fn call_at(&self, location: &Location) -> Option<usize> {
        self.lines.get(&location.line).copied().filter(|_| paths::is_harness(&location.file))
    }
}

fn callable(options: &BuildOptions) -> impl Iterator<Item = (&'static Definition, &CallSupport)> {
    let allowed = builtin::definitions().filter(|language| options.allows(language.name));
    allowed.filter_map(|language| Some((language, language.calls.as_ref()?)))
}

/// Why no allowed language can make this call, if none can.
pub fn call_syntax_error(call: &Call<'_>, options: &BuildOptions) -> Option<String> {
    let parses = |(language, support): (&Definition, &CallSupport)| {
        let path = format!("{HARNESS_STEM}.{}", language.extensions[0]);
        ParsedFile::new(&path, (support.as_program)(call)).is_well_formed()
    };
    let titles = text::list(callable(options).map(|(language, _)| language.title), "or");
    match callable(options).any(parses) {
        true => None,
        false if titles.is_empty() => Some("none of the spec's `languages` can be called".into()),
        false => Some(format!("this is not valid {titles}")),
    }
}

pub fn call_harness(
    submitted: &Files,
    mut options: BuildOptions,
    calls: &[Call<'_>],
) -> Result<Harness, Finding> {
    let texts = calls.iter().flat_map(|call| [call.setup, call.expression]);
    let words: BTreeSet<&str> = texts.flat_map(|text| text.split(is_not_in_name)).collect();
    let files = clean(submitted);
    let is_own = |path: &str| {
        let is_ours = |ours: &String| paths::file_name(ours) == paths::file_name(path);
        let is_entry = |entry: &String| path == entry || path.ends_with(&format!("/{entry}"));
        !is_vendored(path)
            && !options.overlay.keys().any(is_ours)
            && options.entry.as_ref().is_none_or(is_entry)
    };
    // Each source file, with those of the calls' names that it defines.
    let mut sources = Vec::new();
    for (language, support) in callable(&options) {
        for (path, saved) in files.iter().filter(|(path, _)| language.is_source(path)) {
            if is_own(path) && syntax::is_source(path) {
                let mut symbols = (support.symbols)(path, &text::decode(saved));
                symbols.retain(|symbol| words.contains(symbol.name.as_str()));
                sources.push((language, *support, path, symbols));
            }
        }
    }
    let rank = |path: &str, symbols: &[Symbol]| {
        let names = symbols.iter().unique_by(|symbol| &symbol.name).count();
        (names == 0, is_draft(path), Reverse(names), path.matches('/').count())
    };
    sources.sort_by_key(|(.., path, symbols)| rank(path, symbols));
    let Some(&(language, support, subject, ref defined)) = sources.first() else {
        let titles = text::list(callable(&options).map(|(language, _)| language.title), "or");
        let wanted =
            options.entry.as_ref().map_or(format!("in {titles}"), |e| format!("named {e}"));
        return Err(Finding::new(format!(
            "There is no file {wanted} whose functions could be called."
        )));
    };

    let same_language = sources.iter().filter(|(other, ..)| other.name == language.name);
    let symbols = same_language.clone().flat_map(|(.., symbols)| symbols);
    let symbols = symbols.unique_by(|symbol| &symbol.name).cloned().collect_vec();
    let is_rival = |(.., theirs): &&(_, _, _, Vec<Symbol>)| {
        theirs.iter().any(|one| defined.iter().any(|other| other.name == one.name))
    };
    let rivals = same_language.skip(1).filter(is_rival).collect_vec();
    let is_tie =
        rivals.iter().any(|(.., path, theirs)| rank(path, theirs) == rank(subject, defined));
    let rivals = rivals.iter().map(|(.., path, _)| path.as_str()).collect_vec();
    let note = choice_note("define what is called", subject, &rivals, is_tie);

    let source = (support.harness)(calls, &symbols, subject, &files);
    let entry = format!("{HARNESS_STEM}.{}", source.extension);
    options.overlay.insert(entry.clone(), source.text.into());
    options.overlay.extend(source.other_files);
    // A spec's own commands start a program, and would not start the harness.
    options.custom.remove(language.name);
    options.languages = vec![language.name.to_owned()];
    options.entry = Some(entry);
    let (subject, lines) = (Some(subject.clone()), source.lines);
    Ok(Harness { options, subject, notes: Vec::from_iter(note), lines })
}

/// The harness of a suite is its framework.
pub fn suite_harness(options: BuildOptions, suite: &Arc<Suite>) -> Harness {
    let options = BuildOptions { suite: Some(Arc::clone(suite)), ..options };
    Harness { options, subject: None, notes: Vec::new(), lines: BTreeMap::new() }
}

fn is_not_in_name(c: char) -> bool {
    !c.is_alphanumeric() && c != '_' && c != '$'
}
