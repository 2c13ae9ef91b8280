//! Dividing a framework's tests into the suite that students see and the hidden one.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use itertools::Itertools;

use super::files::TestFiles;
use crate::graders::suites::SuitePair;
use crate::languages::{self, Suite};
use crate::model::{Files, Test, TestFunction, Visibility};
use crate::syntax::{ParsedFile, declarations};
use crate::text;

/// The criteria that share a framework, and so a run.
pub struct SuiteGroup {
    pub suites: SuitePair,
    /// Every file, as it was written.
    pub whole: Arc<Suite>,
    /// The names of the tests that the reference skips.
    pub skipped: Vec<String>,
    /// The names of the tests that are hidden only because they could not be parted from a hidden one.
    pub inseparable: Vec<String>,
    /// The files of `support` that no test uses.
    pub spare: BTreeSet<String>,
    /// The files that have a hidden test. None goes into a kit.
    pub secret_files: BTreeSet<String>,
    /// Those of them from which the hidden tests could be cut, as they are then.
    pub concealed: Files,
    /// In the order of the run.
    pub tests: Vec<Test>,
}

/// Hides further tests where they cannot be parted from a hidden one. `tests` are those in use, and
/// `left_out` the reference's others.
pub fn split(
    whole: &Suite,
    parts: &[&TestFiles],
    mut tests: Vec<Test>,
    left_out: &[Test],
    picks: &[Vec<String>],
) -> SuiteGroup {
    let were_visible: Vec<bool> = tests.iter().map(|test| !test.hidden).collect();
    let (mut secret_files, mut concealed) =
        (BTreeSet::new(), conceal_parameters(whole, &mut tests));
    let rewritten = rewrite_embedded(whole, tests.iter().chain(left_out));
    concealed.extend(rewritten.clone());
    let shown: BTreeSet<&TestFunction> =
        tests.iter().filter(|t| !t.hidden).flat_map(|t| &t.function).collect();
    let mut by_file: BTreeMap<String, Vec<&TestFunction>> = BTreeMap::new();
    let mut inseparable = BTreeSet::new();
    for test in tests.iter().chain(left_out).filter(|test| test.hidden && !test.file.is_empty()) {
        if rewritten.contains_key(&test.file) {
            continue;
        }
        secret_files.insert(test.file.clone());
        match &test.function {
            Some(function) if shown.contains(function) => {}
            Some(function) => by_file.entry(function.file.clone()).or_default().push(function),
            None => drop(inseparable.insert(test.file.clone())),
        }
    }
    for (path, functions) in &by_file {
        let mut others = whole.files.clone();
        others.retain(|other, _| other != path);
        // Tests in other files have names of their own, so only an import can mean this file's.
        let stem = path.rsplit('/').next().and_then(|name| name.split('.').next()).unwrap_or(path);
        others.retain(|_, saved| String::from_utf8_lossy(saved).contains(stem));
        let words = languages::mentioned_words(&others);
        let code = text::decode(concealed.get(path).unwrap_or(&whole.files[path]));
        match languages::without_functions(path, &code, functions, &|name| words.contains(name)) {
            Some(kept) => drop(concealed.insert(path.clone(), kept.into())),
            None => drop(inseparable.insert(path.clone())),
        }
        secret_files.insert(path.clone());
    }
    for test in &mut tests {
        let written_in = test.function.as_ref().map(|function| &function.file);
        test.hidden |= inseparable.contains(&test.file)
            || written_in.is_some_and(|file| inseparable.contains(file));
    }

    let suite = |hidden: bool| {
        let own: Vec<&Test> = tests.iter().filter(|test| test.hidden == hidden).collect();
        let ids: BTreeSet<&String> = own.iter().map(|test| &test.id).collect();
        let in_use =
            parts.iter().zip(picks).filter(|(_, picked)| picked.iter().any(|id| ids.contains(id)));
        let mut files: Files = in_use.flat_map(|(part, _)| part.files.clone()).collect();
        let run: BTreeSet<&String> = own.iter().map(|test| &test.file).collect();
        if hidden {
            files = whole.files.clone();
        } else {
            let written: BTreeSet<&String> =
                own.iter().flat_map(|test| &test.function).map(|f| &f.file).collect();
            files.retain(|path, _| {
                !secret_files.contains(path) || run.contains(path) || written.contains(path)
            });
            files
                .iter_mut()
                .for_each(|(path, saved)| *saved = concealed.get(path).unwrap_or(saved).clone());
        }
        let is_run = |path: &&String| run.contains(path) || whole.command.is_some();
        let test_files = whole.test_files.iter().filter(is_run).cloned().collect();
        let functions: BTreeSet<_> = own.iter().map(|test| of_function(test)).collect();
        let siblings = tests
            .iter()
            .chain(left_out)
            .filter(|test| !ids.contains(&test.id) && functions.contains(&of_function(test)));
        let others = whole
            .others
            .clone()
            .map(|known| known.into_iter().chain(siblings.map(|test| test.id.clone())).collect());
        let ids = Some(own.iter().map(|test| test.id.clone()).collect());
        Arc::new(Suite { files, test_files, ids, others, ..whole.clone() })
    };
    let newly_hidden =
        tests.iter().zip(were_visible).filter(|(test, was_visible)| *was_visible && test.hidden);
    SuiteGroup {
        whole: Arc::new(whole.clone()),
        skipped: Vec::new(),
        inseparable: newly_hidden.map(|(test, _)| test.name.clone()).collect(),
        spare: BTreeSet::new(),
        suites: SuitePair { visible: suite(false), hidden: suite(true) },
        secret_files,
        concealed,
        tests,
    }
}

/// The files that have hidden tests, as their framework writes them without those.
fn rewrite_embedded<'t>(whole: &Suite, tests: impl Iterator<Item = &'t Test>) -> Files {
    let Some(embedded) = &languages::framework_named(whole.framework).embedded else {
        return Files::new();
    };
    let rewritten = |(path, own): (&String, Vec<&Test>)| {
        let saved = whole.files.get(path).filter(|_| own.iter().any(|test| test.hidden))?;
        Some((path.clone(), (embedded.without_hidden)(path, &text::decode(saved), &own)?.into()))
    };
    tests.into_group_map_by(|test| &test.file).into_iter().filter_map(rewritten).collect()
}

fn of_function(test: &Test) -> (&String, &Option<TestFunction>) {
    (&test.file, &test.function)
}

/// The files without their hidden sets of parameters. Where those cannot be taken out, all the tests
/// of the function are hidden.
fn conceal_parameters(whole: &Suite, tests: &mut [Test]) -> Files {
    let (mut concealed, mut all_hidden) = (Files::new(), BTreeSet::new());
    // A test with a definition stands alone.
    let by_function = tests
        .iter()
        .filter(|test| test.definition.is_empty())
        .into_group_map_by(|test| (test.file.clone(), test.function.clone()));
    for (key, own) in
        by_function.into_iter().filter(|(_, own)| !own.iter().map(|test| test.hidden).all_equal())
    {
        let is_marked = own.iter().all(|test| test.hidden == Visibility::hides(test.visibility));
        let conceal = |function: &TestFunction| {
            let path = &function.file;
            let parsed =
                ParsedFile::new(path, text::decode(concealed.get(path).or(whole.files.get(path))?));
            let span = declarations(&parsed).into_iter().rfind(|one| function.is(one))?.span;
            let kept = (languages::framework_named(whole.framework).marks.conceal_parameters)(
                &parsed, &span,
            )?;
            Some((path.clone(), kept))
        };
        match key.1.as_ref().filter(|_| is_marked).and_then(conceal) {
            Some((path, kept)) => drop(concealed.insert(path, kept.into())),
            None => drop(all_hidden.insert(key)),
        }
    }
    for test in tests {
        test.hidden |= all_hidden.contains(&(test.file.clone(), test.function.clone()));
    }
    concealed
}
