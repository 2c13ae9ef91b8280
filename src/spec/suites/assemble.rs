//! Making cases and graders of the criteria's tests.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use itertools::Itertools;

use super::files::TestFiles;
use super::listing::{Lister, Reference};
use super::names::{case_names, is_picked};
use super::secrets;
use super::split::{SuiteGroup, split};
use crate::languages::Suite;
use crate::model::{AuthorError, Case, CaseKind, Error, Fault, Test, Visibility};
use crate::spec::kind::CollectedCases;
use crate::spec::source::SpecSource;
use crate::text;

#[derive(Default)]
pub struct Suites {
    /// By the index of its criterion.
    pub files: BTreeMap<usize, TestFiles>,
    pub groups: Vec<SuiteGroup>,
    /// For each such criterion, the index of its group.
    pub group_of: BTreeMap<usize, usize>,
    /// Why this machine could not list the tests. Each criterion then has one case that stands for them.
    pub fault: Option<Fault>,
}

/// Adds the tests to `collected`.
pub fn assemble(
    all: Vec<TestFiles>,
    reference: Option<Reference<'_>>,
    source: &SpecSource,
    collected: &mut CollectedCases,
) -> Result<Suites, AuthorError> {
    let mut suites = Suites::default();
    // A command runs all its files, so criteria share a run only if they have the same.
    let key = |part: &TestFiles| {
        let files = part.command.is_some().then(|| part.files.keys().cloned().collect_vec());
        (part.framework.name, part.command.clone(), part.flags.clone(), files, part.list.is_some())
    };
    for first in all.iter().filter(|part| {
        all.iter()
            .find(|other| key(other) == key(part))
            .is_some_and(|other| other.criterion == part.criterion)
    }) {
        let parts = all.iter().filter(|part| key(part) == key(first)).collect_vec();
        let at = format!("criteria.{}.tests", first.criterion);
        let listed = match reference.filter(|_| first.list.is_none()) {
            Some(reference) => from_reference(&parts, &all, reference, source),
            None => Ok(from_lists(&parts)),
        };
        let Listed { group, names, shares } = match listed {
            Ok(listed) => listed,
            Err(Error::Author(error)) => return Err(source.point(error, &at)),
            Err(Error::Fault(fault)) => {
                suites.fault.get_or_insert(fault);
                unlisted(&parts)
            }
        };
        let mut taken: HashSet<String> =
            collected.cases.iter().map(|case| case.name.clone()).collect();
        let names = names.unwrap_or_else(|| case_names(&group.tests, &mut taken));
        let indexes: HashMap<&String, usize> =
            group.tests.iter().map(|test| &test.id).zip(collected.cases.len()..).collect();
        let case = |(test, name): (&Test, String)| Case {
            name,
            hidden: test.hidden,
            kind: CaseKind::Test(test.clone()),
            ..Case::default()
        };
        collected.cases.extend(group.tests.iter().zip(names).map(case));
        for (part, shares) in parts.iter().zip(shares) {
            let shares: BTreeMap<usize, u64> =
                shares.iter().map(|(id, share)| (indexes[id], *share)).collect();
            collected.by_criterion[part.criterion] = shares.keys().copied().collect();
            collected.shares.insert(part.criterion, shares);
            suites.group_of.insert(part.criterion, suites.groups.len());
        }
        suites.groups.push(group);
    }
    for at in 0..suites.groups.len() {
        let Some(reference) = reference.filter(|_| suites.fault.is_none()) else { break };
        let group = &suites.groups[at];
        let lister = Lister::new(reference, &group.whole, BTreeMap::new());
        match secrets::without_hidden_tests_of_others(group, &suites.groups, &lister) {
            Ok(None) => {}
            Ok(Some(cut)) => suites.groups[at].suites.visible = Arc::new(cut),
            Err(Error::Author(error)) => return Err(error),
            Err(Error::Fault(fault)) => suites.fault = Some(fault),
        }
    }
    suites.files = all.into_iter().map(|part| (part.criterion, part)).collect();
    Ok(suites)
}

struct Listed {
    group: SuiteGroup,
    /// The names of the cases, if they are fixed already.
    names: Option<Vec<String>>,
    /// For each criterion, the ids of its tests with their shares of its points.
    shares: Vec<Vec<(String, u64)>>,
}

fn whole_suite(parts: &[&TestFiles]) -> Suite {
    Suite {
        framework: parts[0].framework.name,
        command: parts[0].command.clone(),
        flags: parts[0].flags.clone(),
        files: parts.iter().flat_map(|part| part.files.clone()).collect(),
        test_files: parts.iter().flat_map(|part| part.test_files.clone()).unique().collect(),
        ..Suite::default()
    }
}

fn listed(
    whole: &Suite,
    parts: &[&TestFiles],
    (tests, left_out): (Vec<Test>, &[Test]),
    shares: Vec<Vec<(String, u64)>>,
) -> Listed {
    let picks =
        shares.iter().map(|own| own.iter().map(|(id, _)| id.clone()).collect()).collect_vec();
    Listed { group: split(whole, parts, tests, left_out, &picks), names: None, shares }
}

/// `parts` are those of `all` that share a run.
fn from_reference(
    parts: &[&TestFiles],
    all: &[TestFiles],
    reference: Reference<'_>,
    source: &SpecSource,
) -> Result<Listed, Error> {
    let mut whole = whole_suite(parts);
    let lister = Lister::new(
        reference,
        &whole,
        parts.iter().flat_map(|part| part.shown_as.clone()).collect(),
    );
    whole.subjects = (parts[0].framework.subjects)(&lister.solution, &whole.files);
    if whole.subjects.is_empty() {
        let error = AuthorError::new(
            "the tests use nothing of the reference, so students have nothing to hand in",
        );
        let help = "`reference` holds the code under test, which `tests` and `support` must not; \
                    a file there with a test file's name is taken for a copy of it";
        return Err(error.help(help).into());
    }
    let mut listing = lister.list(&whole)?;
    for test in listing.passed.iter_mut().chain(&mut listing.skipped) {
        let runners = parts.iter().filter(|part| is_of(part, test)).map(|part| part.visibility);
        test.visibility = test.visibility.or(runners.max().flatten());
        test.hidden = Visibility::hides(test.visibility);
    }
    let (mut tests, mut skipped) = (listing.passed.clone(), listing.skipped.clone());

    let (mut shares, mut used, mut visible) = (Vec::new(), BTreeSet::new(), BTreeSet::new());
    for part in parts {
        let at = format!("criteria.{}.tests", part.criterion);
        let runnable = without_skipped(part, &whole, &lister, &tests)?;
        let picked = pick(part, &runnable)
            .map_err(|(key, error)| source.point(error, &format!("{at}.{key}")))?;
        used.extend(picked.iter().map(|test| test.id.clone()));
        visible.extend(picked.iter().filter(|_| !part.is_hidden).map(|test| test.id.clone()));
        shares.push(shares_of(&picked));
    }
    if whole.command.is_some() && !visible.is_empty() && visible != used {
        let error = AuthorError::new(
            "one command runs both hidden and visible tests, so a program could read the hidden ones",
        );
        return Err(error.help("put the hidden tests in files of their own").into());
    }
    // A criterion with other flags or another framework has a run of its own, but the same files.
    for test in tests.iter_mut().filter(|test| !used.contains(&test.id)).chain(&mut skipped) {
        let has_it = |part: &&TestFiles| part.test_files.contains(&test.file) && picks(part, test);
        let pickers = all.iter().filter(has_it);
        test.hidden |= pickers.map(|part| part.is_hidden).min() == Some(true);
    }
    // A hidden test that no criterion uses must still be kept from students.
    let unused = tests.extract_if(.., |test| !used.contains(&test.id) && !test.hidden);
    let left_out = unused.chain(skipped.clone()).collect_vec();
    tests.iter_mut().for_each(|test| test.hidden |= !visible.contains(&test.id));

    let shown = parts.iter().filter(|part| !part.is_hidden);
    let given = secrets::given_files(&whole, &lister, &listing);
    let support = shown.flat_map(|part| &part.support - &given).collect();
    let spare = secrets::spare_files(&whole, &support, &listing);
    let private =
        whole.files.keys().filter(|path| !given.contains(*path) && !spare.contains(*path));
    let whole =
        Suite { private: private.cloned().collect(), others: Some(Vec::new()), ..whole.clone() };
    let mut listed = listed(&whole, parts, (tests, &left_out), shares);
    let group = &mut listed.group;
    let visible = secrets::without_hidden_helpers(&group.suites.visible, &whole, &lister)?;
    // If it fails with all its files, confirming it says why.
    let mut files = secrets::needed_files(&visible, &lister)?.unwrap_or(visible.files.clone());
    files.extend(spare.iter().map(|path| (path.clone(), whole.files[path].clone())));
    group.suites.visible = Arc::new(secrets::with_files(&visible, files));
    (group.spare, group.skipped) = (spare, skipped.into_iter().map(|test| test.name).collect());
    for suite in [&group.suites.visible, &group.suites.hidden] {
        lister.confirm(suite, &group.tests)?;
    }
    Ok(listed)
}

/// Those of the listed `tests` that are not run only for the sake of another criterion.
fn without_skipped<'t>(
    part: &TestFiles,
    whole: &Suite,
    lister: &Lister<'_>,
    tests: &'t [Test],
) -> Result<Vec<&'t Test>, Error> {
    if part.with_skips.is_empty() {
        return Ok(tests.iter().collect());
    }
    let files = whole.files.clone().into_iter().chain(part.with_skips.clone()).collect();
    let passed = lister.list(&Suite { files, ..whole.clone() })?.passed;
    let ids: HashSet<&String> = passed.iter().map(|test| &test.id).collect();
    Ok(tests.iter().filter(|test| ids.contains(&test.id)).collect())
}

fn is_of(part: &TestFiles, test: &Test) -> bool {
    part.command.is_some() || part.test_files.contains(&test.file)
}

fn picks(part: &TestFiles, test: &Test) -> bool {
    part.only.as_ref().is_none_or(|only| is_picked(test, only))
}

fn pick<'t>(
    part: &TestFiles,
    tests: &[&'t Test],
) -> Result<Vec<&'t Test>, (&'static str, AuthorError)> {
    let own = tests.iter().copied().filter(|test| is_of(part, test));
    let picked = own.clone().filter(|test| picks(part, test));
    let names = own.map(|test| test.name.as_str()).collect_vec();
    match (picked.collect_vec(), names.is_empty()) {
        (_, true) => {
            let error = AuthorError::new(format!(
                "{} finds no test here, or only skipped ones",
                part.framework.name
            ));
            let first = part.test_files.first().filter(|_| part.test_files.len() == 1);
            let error = first.into_iter().fold(error, |error, path| {
                error.in_file(&part.shown_as[path]).at_line(&text::decode(&part.files[path]), 1)
            });
            Err((
                "files",
                error.help(
                    "check the names and the annotations of the tests, or add `skipped = \"run\"`",
                ),
            ))
        }
        (picked, _) if picked.is_empty() => {
            let error = AuthorError::new("`only` picks no test");
            Err(("only", error.help(format!("the tests are {}", text::some_of(&names, 20)))))
        }
        (picked, _) => Ok(picked),
    }
}

/// Equal, unless some of the tests declare weights.
fn shares_of(tests: &[&Test]) -> Vec<(String, u64)> {
    let default = tests.iter().filter_map(|test| Some(test.weight?.default)).min().unwrap_or(1);
    let weights =
        tests.iter().map(|test| test.weight.map_or(default, |weight| weight.own)).collect_vec();
    let divisor = weights.iter().copied().fold(0, num_integer::gcd);
    let share = |weight: u64| weight.checked_div(divisor).unwrap_or(1);
    tests.iter().zip(weights).map(|(test, weight)| (test.id.clone(), share(weight))).collect()
}

fn from_lists(parts: &[&TestFiles]) -> Listed {
    let lists = || parts.iter().flat_map(|part| &part.list);
    let subjects = lists().take(1).flat_map(|list| list.subjects.clone()).collect();
    let all = lists()
        .flat_map(|list| &list.tests)
        .unique_by(|one| &one.test.id)
        .sorted_by_key(|one| one.position);
    let (tests, names) = all.map(|one| (one.test.clone(), one.case.clone())).unzip();
    let shares =
        lists().map(|list| list.tests.iter().map(|one| (one.test.id.clone(), one.share)).collect());
    let private = lists().flat_map(|list| list.private.clone()).collect();
    let others =
        lists().map(|list| list.others.clone()).collect::<Option<Vec<_>>>().map(|all| all.concat());
    let whole = Suite { subjects, private, others, ..whole_suite(parts) };
    Listed { names: Some(names), ..listed(&whole, parts, (tests, &[]), shares.collect()) }
}

fn unlisted(parts: &[&TestFiles]) -> Listed {
    let test = |part: &&TestFiles| {
        let name = part.test_files.first().cloned().unwrap_or_default();
        Test { id: part.criterion.to_string(), name, hidden: part.is_hidden, ..Test::default() }
    };
    let tests = parts.iter().map(test).collect_vec();
    let shares = tests.iter().map(|test| vec![(test.id.clone(), 1)]).collect();
    listed(&whole_suite(parts), parts, (tests, &[]), shares)
}
