//! Calling a submission's functions, by a harness that is built with it as its program.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::clean::Cleaned;
use super::harness::Harness;
use super::overlay;
use crate::languages::paths::{self, HARNESS_STEM, is_vendored};
use crate::languages::{self, BuildOptions, Call, CallSupport, Definition, Rivalry, Role, Symbol};
use crate::model::{Files, Finding};
use crate::syntax::{self, ParsedFile};
use crate::text;

/// A source file, with those of the calls' names that it defines.
struct Subject<'a> {
    language: &'static Definition,
    support: CallSupport,
    path: &'a String,
    symbols: Vec<Symbol>,
}

impl Subject<'_> {
    fn defines(&self, name: &str) -> bool {
        self.symbols.iter().any(|symbol| symbol.name == name)
    }
}

fn callable(options: &BuildOptions) -> impl Iterator<Item = (&'static Definition, &CallSupport)> {
    let allowed = languages::definitions().filter(|language| options.allows(language.name));
    allowed.filter_map(|language| Some((language, language.calls.as_ref()?)))
}

/// Why no allowed language can make this call, if none can.
pub fn call_syntax_error(call: &Call<'_>, options: &BuildOptions) -> Option<String> {
    let parses = |(language, support): (&Definition, &CallSupport)| {
        let path = format!("{HARNESS_STEM}.{}", language.extensions[0]);
        ParsedFile::new(&path, (support.as_program)(call)).is_well_formed()
    };
    let titles = text::list(callable(options).map(|(language, _)| language.title), "or");
    if callable(options).any(parses) {
        None
    } else if titles.is_empty() {
        Some("none of the spec's `languages` can be called".into())
    } else {
        Some(format!("this is not valid {titles}"))
    }
}

pub fn call_harness(
    submitted: &Files,
    mut options: BuildOptions,
    calls: &[Call<'_>],
) -> Result<Harness, Finding> {
    let texts = calls.iter().flat_map(|call| [call.setup, call.expression]);
    let words: BTreeSet<&str> = texts.flat_map(|text| text.split(is_not_in_name)).collect();
    let Cleaned { files, ranking } = Cleaned::new(submitted, &options);
    options.overlay = overlay::for_language(&files, &options, &ranking);
    let is_own = |path: &str| {
        let is_ours = |ours: &String| paths::file_name(ours) == paths::file_name(path);
        let is_entry = |entry: &String| path == entry || path.ends_with(&format!("/{entry}"));
        !is_vendored(path)
            && !options.overlay.keys().any(is_ours)
            && options.entry.as_ref().is_none_or(is_entry)
    };
    let mut sources = Vec::new();
    for (language, &support) in callable(&options) {
        for (path, saved) in files.iter().filter(|(path, _)| language.is_source(path)) {
            if is_own(path) && syntax::is_source(path) {
                let mut symbols = (support.symbols)(path, &text::decode(saved));
                symbols.retain(|symbol| words.contains(symbol.name.as_str()));
                sources.push(Subject { language, support, path, symbols });
            }
        }
    }
    let names = |source: &Subject| source.symbols.iter().unique_by(|symbol| &symbol.name).count();
    ranking.sort(Role::Subject, &mut sources, |source| source.path, names);
    let Some(&Subject { language, support, path: first, .. }) = sources.first() else {
        let titles = text::list(callable(&options).map(|(language, _)| language.title), "or");
        let wanted =
            options.entry.as_ref().map_or(format!("in {titles}"), |e| format!("named {e}"));
        return Err(Finding::new(format!(
            "There is no file {wanted} whose functions could be called."
        )));
    };

    // Each name goes to the first file that defines it, and the later ones are that file's rivals.
    let (mut symbols, mut subjects): (Vec<Symbol>, Vec<String>) = Default::default();
    for source in sources.iter().filter(|source| source.language.name == language.name) {
        let is_new = |new: &&Symbol| symbols.iter().all(|symbol| symbol.name != new.name);
        let new = source.symbols.iter().filter(is_new).unique_by(|symbol| &symbol.name);
        let new = new.cloned().collect_vec();
        let is_rival = |other: &&Subject| {
            other.path != source.path && new.iter().any(|symbol| other.defines(&symbol.name))
        };
        if !new.is_empty() || source.path == first {
            let rivals = sources.iter().filter(is_rival).map(|other| other.path.clone());
            ranking.record(Rivalry::new(Role::Subject, source.path, rivals.collect()));
            subjects.push(source.path.clone());
        }
        symbols.extend(new);
    }

    let source = (support.harness)(calls, &symbols, first, &files);
    let entry = format!("{HARNESS_STEM}.{}", source.extension);
    options.overlay.insert(entry.clone(), source.text.into());
    options.overlay.extend(source.other_files);
    // A spec's own commands start a program, and would not start the harness.
    options.custom.remove(language.name);
    options.languages = vec![language.name.to_owned()];
    options.entry = Some(entry);
    // The build must take the files that the calls were written for.
    let preferences = [Role::Subject, Role::Helper].into_iter().cartesian_product(subjects.clone());
    options.choice.preferred.splice(0..0, preferences);
    Ok(Harness { options, subjects, rivalries: ranking.into_rivalries(), lines: source.lines })
}

fn is_not_in_name(c: char) -> bool {
    !c.is_alphanumeric() && c != '_' && c != '$'
}
