//! Turning an ICPC or Kattis problem package into an assignment that gives the same verdicts and scores.

mod data;
mod examples;
mod package;
mod programs;
mod rubric;
mod scoring;
mod timing;

use std::path::Path;

use super::draft::Draft;
use super::yaml::cannot_import;
use crate::graders::io::input_changes;
use crate::model::{AuthorError, Error, Fault, Files, Limits, Matching, Mode};
use crate::pipeline::{self, Pipeline};
use crate::spec::document::{Document, LimitsTable, SPEC_FORMAT};
use crate::spec::io::tables::IoTable;
use crate::spec::{SPEC_FILE, Spec};
use crate::{disk, text};
use data::Group;
pub use package::PROBLEM_FILE;
use package::Package;

const HEADING: &str =
    "# Imported from a problem package. docs/reference/keys.md describes every key.\n";
/// The keys of problem.yaml in either version.
const KNOWN_KEYS: &str = "problem_format_version type name uuid author source source_url license rights_owner \
    keywords limits validation validator_flags grading version credits embargo_until languages \
    allow_file_writing constants";

pub fn import(path: &Path, name: &str, options: pipeline::Options) -> Result<Draft, Error> {
    let package = Package::read(path)?;
    refuse_other_kinds(&package)?;
    let mut draft = Draft { files: Files::new(), notes: Vec::new() };
    let mut document = document(&package, name, &mut draft)?;
    let stated = timing::stated(&package)?;
    set_time(&mut document, stated.unwrap_or(timing::TRIAL_SECONDS), &mut draft.files)?;

    // It is tried in a folder of its own, so that a failure leaves nothing behind.
    let trial = tempfile::TempDir::new()
        .map_err(|error| Fault::could_not("make a temporary folder", error))?;
    disk::write_all(trial.path(), &draft.files)?;
    let spec = Spec::load(&trial.path().to_string_lossy())?;
    let times = timing::measure(&Pipeline::new(&spec, options)?);
    // With a stated limit the runs only choose a reference, and `verify` will tell what stopped them.
    let times = if stated.is_some() { times.unwrap_or_default() } else { times? };
    document.io.get_or_insert_default().reference =
        times.first().map(|(_, fastest)| fastest.clone());
    let seconds = match (stated, times.last()) {
        (Some(seconds), _) => seconds,
        (None, Some((slowest, _))) => {
            let seconds = timing::derived(&package, *slowest)?;
            draft.notes.push(format!("the time limit of {seconds} s follows from the accepted submissions, as timed on this machine."));
            seconds
        }
        (None, None) => {
            let seconds = Limits::default().time.as_secs_f64();
            draft.notes.push(format!("the package states no time limit, and no accepted submission passes here to take one from, so it is {seconds} s. Check `time` before you grade."));
            seconds
        }
    };
    set_time(&mut document, seconds, &mut draft.files)?;
    Ok(draft)
}

/// Writes the spec anew with this limit.
fn set_time(document: &mut Document, seconds: f64, files: &mut Files) -> Result<(), Fault> {
    document.limits.time = Some(format!("{}s", (seconds * 1000.0).round() / 1000.0));
    let written =
        toml::to_string(document).map_err(|error| Fault::could_not("write the spec", error))?;
    files.insert(SPEC_FILE.to_owned(), format!("{HEADING}{written}").into());
    Ok(())
}

fn refuse_other_kinds(package: &Package) -> Result<(), AuthorError> {
    let problem = &package.problem;
    for word in [problem.words("type"), problem.words("validation")].concat() {
        match word.as_str() {
            "pass-fail" | "scoring" | "default" | "custom" | "score" | "interactive" => {}
            other => return Err(cannot_import(format_args!("a {other} problem"), &problem.file)),
        }
    }
    match package.files.keys().find(|name| name.starts_with("static_validator")) {
        Some(file) => Err(cannot_import("a static validator", file)),
        None => Ok(()),
    }
}

fn document(package: &Package, name: &str, draft: &mut Draft) -> Result<Document, AuthorError> {
    let (problem, Draft { files, notes }) = (&package.problem, draft);
    let validator = programs::validator(package)?;
    let writes_score = |files: &Files| {
        files.values().any(|contents| {
            ["score.txt", "score_multiplier.txt"]
                .iter()
                .any(|file| text::decode(contents).contains(file))
        })
    };
    let gives_scores = problem.words("validation").iter().any(|word| word == "score")
        || (!problem.has("validation") && validator.as_ref().is_some_and(writes_score));
    let root = Group::root(package, validator.is_some())?;
    let parts = scoring::parts(problem, &root, gives_scores)?;
    let default = parts
        .last()
        .and_then(|part| part.tests.first())
        .map(|test| test.matching.clone())
        .unwrap_or_default();
    let criteria = rubric::criteria(package, parts, &default, files)?;

    // The package's own judge gives programs the saved bytes.
    let is_input = |path: &str| path.ends_with(".in") || path.contains(".files/");
    let raw = files.iter().any(|(path, saved)| is_input(path) && !input_changes(saved).is_empty());
    let (examples, left_out) = examples::examples(package, files)?;
    let mut store = |folder: &str, inner: Files| {
        let stored = (!inner.is_empty()).then(|| folder.to_owned());
        files.extend(
            inner.into_iter().map(|(name, contents)| (format!("{folder}/{name}"), contents)),
        );
        stored
    };
    let (validator, none) = (validator.unwrap_or_default(), Files::new());
    let (interactor, checker) =
        if package.is_interactive() { (validator, none) } else { (none, validator) };
    let io = IoTable {
        compare: (default != Matching::by(Mode::Checker)).then(|| default.into()),
        checker: store("checker", checker),
        interactor: store("interactor", interactor),
        overlay: store("overlay", programs::overlay(package)),
        raw,
        ..IoTable::default()
    };
    let mut statement = package.beneath("statement/");
    statement.extend(package.beneath("problem_statement/"));
    let texts = statement.keys().filter(|name| {
        name.starts_with("problem.") && (name.ends_with(".md") || name.ends_with(".tex"))
    });
    let handout = texts
        .min_by_key(|name| (!name.contains(".en."), !name.ends_with(".md")))
        .map(|name| format!("statement/{name}"));
    store("statement", statement);

    if !left_out.is_empty() {
        notes.push(format!(
            "these submissions were left out, for their language or their folder: {}.",
            text::list(left_out, "and")
        ));
    }
    if root.child("secret").is_none() {
        notes.push("the package has samples but no secret tests, so the samples give all the points, and students can see them. Add hidden cases before you grade.".to_owned());
    }
    notes.extend(package.notes.iter().cloned().chain(remarks(package)));
    let mebibytes = |key, default: f64| {
        Ok::<_, AuthorError>(Some(format!("{}MiB", problem.number(key)?.unwrap_or(default))))
    };
    let first_name = || problem.text(&format!("name.{}", problem.keys("name").first()?));
    Ok(Document {
        format: SPEC_FORMAT,
        name: name.to_owned(),
        title: problem.text("name").or_else(|| problem.text("name.en")).or_else(first_name),
        rules: "io".to_owned(),
        handout,
        languages: languages(package)?,
        limits: LimitsTable {
            memory: mebibytes("limits.memory", 2048.0)?,
            output: mebibytes("limits.output", 8.0)?,
            ..LimitsTable::default()
        },
        io: Some(io),
        criteria,
        examples,
        ..Document::default()
    })
}

fn languages(package: &Package) -> Result<Vec<String>, AuthorError> {
    let theirs = package.problem.words("languages");
    let ours: Vec<String> =
        theirs.iter().filter_map(|name| programs::language(name)).map(String::from).collect();
    if ours.is_empty() && theirs.iter().any(|name| name != "all") {
        return Err(cannot_import(
            format_args!("a problem that allows only {}", text::list(theirs, "or")),
            &package.problem.file,
        ));
    }
    Ok(ours)
}

/// What is passed over without changing any verdict.
fn remarks(package: &Package) -> Vec<String> {
    let problem = &package.problem;
    let unknown =
        problem.keys("").into_iter().filter(|key| !KNOWN_KEYS.split(' ').any(|known| known == key));
    let mut remarks: Vec<String> = unknown
        .map(|key| format!("the key `{key}` of problem.yaml is not known, and was ignored."))
        .collect();
    for unused in ["input_validators/", "generators/"] {
        if package.files.keys().any(|name| name.starts_with(unused)) {
            remarks.push(format!("{unused} is not used, and was not copied."));
        }
    }
    let license = problem.text("license").unwrap_or_else(|| "unknown".to_owned());
    remarks
        .push(format!("the package's licence is \"{license}\"; its terms hold for this copy too."));
    remarks
}
