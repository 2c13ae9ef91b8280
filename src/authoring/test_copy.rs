//! Writing out a criterion's tests for a copy of the spec that has no reference.

use std::collections::BTreeSet;

use crate::languages::{Suite, mentioned_words};
use crate::model::{AuthorError, Case, Error, Fault, Files};
use crate::spec::forms::OneOrMore;
use crate::spec::suites::{
    self, ListedTest, Lister, Reference, SuiteGroup, TestList, Tests, TestsTable,
};
use crate::spec::{Criterion, Spec};

/// The files that a kit must do without: those with a hidden test of any group, and this group's
/// tests that need them.
fn withheld_files<'s>(spec: &'s Spec, group: &'s SuiteGroup) -> BTreeSet<&'s String> {
    let secret_files = spec.suites.groups.iter().flat_map(|group| &group.secret_files);
    let stem = |path: &'_ str| path.rsplit('/').next()?.split('.').next().map(String::from);
    let secrets: Vec<String> = secret_files.clone().filter_map(|path| stem(path)).collect();
    let visible = &group.suites.visible;
    let needs_secret = |path: &&String| {
        let file =
            Files::from_iter(visible.files.get(*path).map(|code| ((*path).clone(), code.clone())));
        let words = mentioned_words(&file);
        visible.command.is_none() && secrets.iter().any(|secret| words.contains(secret.as_str()))
    };
    secret_files.chain(visible.test_files.iter().filter(needs_secret)).collect()
}

/// The visible tests that a kit lacks.
pub fn visible_but_withheld(spec: &Spec) -> Vec<&Case> {
    let files: BTreeSet<&String> =
        spec.suites.groups.iter().flat_map(|group| withheld_files(spec, group)).collect();
    spec.cases.iter().filter(|case| !case.hidden && is_withheld(case, &files)).collect()
}

fn is_withheld(case: &Case, files: &BTreeSet<&String>) -> bool {
    let Some(test) = case.test() else { return false };
    let written_in = test.function.iter().map(|function| &function.file);
    case.hidden
        || written_in.chain([&test.file]).any(|file| !file.is_empty() && files.contains(file))
}

/// Of the files that a kit may hold, those that its tests need on the reference.
fn needed_in_kit(spec: &Spec, group: &SuiteGroup, files: Files) -> Result<Files, Error> {
    let Some(source) = spec.io.as_ref().and_then(|io| io.reference.as_ref()) else {
        return Ok(files);
    };
    let secret = withheld_files(spec, group);
    let kept = spec.cases.iter().filter(|case| !is_withheld(case, &secret)).filter_map(Case::test);
    let ids = kept.filter(|test| group.tests.contains(test)).map(|test| test.id.clone()).collect();
    let suite = Suite { ids: Some(ids), ..suites::with_files(&group.suites.visible, files) };
    let reference = Reference {
        source,
        starter: &spec.starter,
        options: &spec.build,
        limits: &spec.widest_limits(),
    };
    let needed =
        suites::needed_files(&suite, &Lister::new(reference, &group.whole, Default::default()))?;
    needed.ok_or_else(|| {
        AuthorError::new(
            "the visible tests fail without a file that has hidden tests, so no kit can hold them",
        )
        .help("move the hidden tests to files of their own")
        .into()
    })
}

/// Adds the files of the criterion at this index to `files`, where they keep the paths that they are
/// run at. Gives its `tests`, and the shares of its points that were left out.
pub fn copy_tests(
    spec: &Spec,
    (index, criterion): (usize, &Criterion),
    folder: &str,
    keep_hidden: bool,
    files: &mut Files,
) -> Result<(Option<Tests>, u64), Error> {
    let (own, group) =
        (&spec.suites.files[&index], &spec.suites.groups[spec.suites.group_of[&index]]);
    let secret = if keep_hidden { BTreeSet::new() } else { withheld_files(spec, group) };
    let (kept, withheld): (Vec<usize>, Vec<usize>) = criterion
        .cases
        .iter()
        .partition(|&&at| keep_hidden || !is_withheld(&spec.cases[at], &secret));
    let withheld = withheld.into_iter().map(|at| criterion.share_of(at)).sum();
    if kept.is_empty() {
        return Ok((None, withheld));
    }
    let suite = if keep_hidden { &group.suites.hidden } else { &group.suites.visible };
    let mut shared = suite.files.clone();
    shared.retain(|path, _| !secret.contains(path));
    if !keep_hidden {
        shared = needed_in_kit(spec, group, shared)?;
    }
    let words = mentioned_words(&shared);
    let listed = |&at: &usize| {
        let (name, test) = (spec.cases[at].name.clone(), spec.cases[at].test().cloned());
        Some(ListedTest { case: name, share: criterion.share_of(at), position: at, test: test? })
    };
    let list = TestList {
        format: TestList::FORMAT,
        framework: suite.framework.to_owned(),
        subjects: suite.subjects.iter().map(|subject| subject.limited_to(&words)).collect(),
        tests: kept.iter().filter_map(listed).collect(),
        others: suite.others.clone().map(|others| {
            let of_visible = group.suites.visible.others.iter().flatten().filter(|_| keep_hidden);
            others.into_iter().chain(of_visible.cloned()).collect()
        }),
        private: suite.private.iter().filter(|path| shared.contains_key(*path)).cloned().collect(),
    };
    let list =
        serde_json::to_vec_pretty(&list).map_err(|e| Fault::could_not("list the tests", e))?;
    let list_path = format!("{folder}/tests/{}.json", index + 1);
    files.insert(list_path.clone(), list.into());

    shared.retain(|path, _| own.files.contains_key(path));
    let (tests, support): (Vec<String>, Vec<String>) =
        shared.keys().cloned().partition(|path| own.test_files.contains(path));
    files.extend(shared);
    let table = TestsTable {
        files: OneOrMore::More(tests),
        only: None,
        skipped: None,
        visibility: None,
        framework: None,
        flags: shlex::try_join(own.flags.iter().map(String::as_str))
            .ok()
            .filter(|it| !it.is_empty()),
        support: (!support.is_empty()).then_some(OneOrMore::More(support)),
        command: own.command.as_ref().map(|command| command.line.clone()),
        format: own.command.as_ref().map(|command| command.format),
        list: Some(list_path),
    };
    Ok((Some(Tests::Table(Box::new(table))), withheld))
}
