//! Dividing a framework's tests into the suite that students see and the hidden one.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::files::TestFiles;
use crate::graders::suites::SuitePair;
use crate::languages::{self, Suite};
use crate::model::{Files, Test, TestFunction};
use crate::text;

/// The criteria that share a framework, and so a run.
pub struct SuiteGroup {
    pub suites: SuitePair,
    /// The files that have a hidden test. None goes into a kit.
    pub secret_files: BTreeSet<String>,
    /// In the order of the run.
    pub tests: Vec<Test>,
}

/// Hides further tests where they cannot be parted from a hidden one. `tests` are those in use.
pub fn split(
    whole: &Suite,
    parts: &[&TestFiles],
    mut tests: Vec<Test>,
    picks: &[Vec<String>],
) -> SuiteGroup {
    let of_function = |test: &Test| (test.file.clone(), test.function.clone());
    let hidden: BTreeSet<_> = tests.iter().filter(|test| test.hidden).map(of_function).collect();
    tests.iter_mut().for_each(|test| test.hidden |= hidden.contains(&of_function(test)));

    let (mut secret_files, mut concealed) = (BTreeSet::new(), Files::new());
    let shown: BTreeSet<&TestFunction> =
        tests.iter().filter(|t| !t.hidden).flat_map(|t| &t.function).collect();
    let mut by_file: BTreeMap<String, Vec<&TestFunction>> = BTreeMap::new();
    let mut inseparable = BTreeSet::new();
    for test in tests.iter().filter(|test| test.hidden) {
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
        let code = text::decode(&whole.files[path]);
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
        let ids = Some(own.iter().map(|test| test.id.clone()).collect());
        Arc::new(Suite { files, test_files, ids, ..whole.clone() })
    };
    SuiteGroup {
        suites: SuitePair { visible: suite(false), hidden: suite(true) },
        secret_files,
        tests,
    }
}
