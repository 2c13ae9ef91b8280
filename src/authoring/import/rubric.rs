//! Writing the parts of a package's score as criteria, and copying their tests.

use std::collections::HashMap;

use super::data::Test;
use super::package::Package;
use super::scoring::{SAMPLES, ScoreGroup};
use crate::authoring::yaml::cannot_import;
use crate::digest::Digest;
use crate::model::{AuthorError, Files, Matching, Points};
use crate::spec::document::{CaseEntry, CriterionTable, PointsSpec, Requires};
use crate::spec::forms::OneOrMore;
use crate::spec::io::tables::CaseTable;

/// `default` is the spec's own way of comparing. The tests' files are added to `files`.
pub fn criteria(
    package: &Package,
    mut parts: Vec<ScoreGroup>,
    default: &Matching,
    files: &mut Files,
) -> Result<Vec<CriterionTable>, AuthorError> {
    copy_tests(package, &mut parts, files);
    let mut criteria = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        let (requires, borrowed) = requirement(part, &parts[..index])?;
        let tests: Vec<Test> = part.tests.iter().chain(borrowed).cloned().collect();
        criteria.push(CriterionTable {
            name: title(&part.name),
            points: PointsSpec::Always(Points::from_hundredths(
                (part.points * 100.0).round() as i64
            )),
            cases: Some(match entries(&tests, default, files) {
                mut one if one.len() == 1 && matches!(one[0], CaseEntry::Text(_)) => {
                    OneOrMore::One(one.remove(0))
                }
                more => OneOrMore::More(more),
            }),
            requires: requires.map(|name| Requires::Criterion(title(name))),
            all_or_nothing: part.all_or_nothing,
            hidden: part.name != SAMPLES,
            ..CriterionTable::default()
        });
    }
    Ok(criteria)
}

fn title(group: &str) -> String {
    match group {
        SAMPLES => "Samples",
        "secret" => "Secret tests",
        "" => "All tests",
        _ => group.trim_start_matches("secret/"),
    }
    .to_owned()
}

/// A test that an earlier group has too becomes that same case, so that it runs once.
fn copy_tests(package: &Package, parts: &mut [ScoreGroup], files: &mut Files) {
    let mut earlier: HashMap<String, String> = HashMap::new();
    for part in parts {
        let mut own = HashMap::new();
        for test in &mut part.tests {
            let mut theirs = package.beneath(&test.stem);
            theirs.retain(|end, _| {
                [".in", ".ans"].contains(&end.as_str()) || end.starts_with(".files/")
            });
            let key = Digest::default().add_json(&(&theirs, &test.args, &test.matching)).hex();
            // Twice in one group, it weighs twice, unless the group is all or nothing.
            let same = own.get(&key).cloned().filter(|_| part.all_or_nothing);
            match same.or_else(|| earlier.remove(&key)) {
                Some(stem) => test.stem = stem,
                None => files.extend(
                    theirs
                        .into_iter()
                        .map(|(end, contents)| (format!("{}{end}", test.stem), contents)),
                ),
            }
            own.insert(key, test.stem.clone());
        }
        earlier.extend(own);
    }
}

/// A criterion requires one other at most. One that is all or nothing can take in the others' tests.
fn requirement<'p>(
    part: &ScoreGroup,
    earlier: &'p [ScoreGroup],
) -> Result<(Option<&'p str>, Vec<&'p Test>), AuthorError> {
    let refuse = |why: &str| {
        cannot_import(
            format_args!("the `require_pass` of data/{}: {why}", part.name),
            &format!("data/{}", part.name),
        )
    };
    let mut required: Vec<&ScoreGroup> = Vec::new();
    let mut waiting: Vec<&String> = part.requires.iter().collect();
    while let Some(name) = waiting.pop() {
        let found = earlier
            .iter()
            .find(|other| other.name == *name)
            .ok_or_else(|| refuse(&format!("`{name}` is not an earlier group")))?;
        if required.iter().all(|known| known.name != found.name) {
            required.push(found);
            waiting.extend(&found.requires);
        }
    }
    let implied: Vec<&String> = required.iter().flat_map(|other| &other.requires).collect();
    let direct: Vec<&ScoreGroup> =
        required.iter().copied().filter(|other| !implied.contains(&&other.name)).collect();
    match direct[..] {
        [] => Ok((None, Vec::new())),
        [only] => Ok((Some(&only.name), Vec::new())),
        _ if part.all_or_nothing => {
            Ok((None, required.iter().flat_map(|other| &other.tests).collect()))
        }
        _ => Err(refuse("a group with partial scores requires several others")),
    }
}

/// A glob for each folder whose tests are all here and all alike, and otherwise each test by its path.
fn entries(tests: &[Test], default: &Matching, files: &Files) -> Vec<CaseEntry> {
    let folder = |path: &str| path.rsplit_once('/').map_or("", |(folder, _)| folder).to_owned();
    let entry = |test: &Test, path: String| {
        let table = CaseTable {
            args: (!test.args.is_empty()).then(|| test.args.clone()),
            compare: (test.matching != *default).then(|| test.matching.clone().into()),
            ..CaseTable::default()
        };
        if table == CaseTable::default() {
            CaseEntry::Text(path)
        } else {
            CaseEntry::Table(Box::new(CaseTable { from: Some(path), ..table }))
        }
    };
    let mut tests = tests.to_vec();
    tests.sort_by_key(|test| (folder(&test.stem), test.stem.clone()));
    tests.dedup();
    let mut entries = Vec::new();
    for together in tests.chunk_by(|a, b| folder(&a.stem) == folder(&b.stem)) {
        let (first, place) = (&together[0], folder(&together[0].stem));
        let inputs =
            files.keys().filter(|path| path.ends_with(".in") && folder(path) == place).count();
        let are_alike = together
            .iter()
            .all(|test| (&test.args, &test.matching) == (&first.args, &first.matching));
        if inputs == together.len() && are_alike && globset::escape(&place) == place {
            entries.push(entry(first, format!("{place}/*.in")));
        } else {
            entries.extend(together.iter().map(|test| entry(test, format!("{}.in", test.stem))));
        }
    }
    entries
}
