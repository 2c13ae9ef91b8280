//! Which of the instructor's files a student's code may use, and which the visible tests need.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::listing::{Lister, Listing};
use super::split::SuiteGroup;
use crate::languages::paths::{distinct_name, file_name, folder, stem};
use crate::languages::{self, Suite, names_in};
use crate::model::{Bytes, Error, Files};
use crate::syntax::{self, Declaration, DeclarationKind, Kind, ParsedFile};
use crate::text;

/// Stands in for a file's contents. It is not valid in any encoding or format.
const GARBAGE: &[u8] = b"\xff\x00(\xfe\n";

type Paths = BTreeSet<String>;

/// Those that the reference's own code uses or that the starter has, and what these use in turn.
pub fn given_files(whole: &Suite, lister: &Lister<'_>, listing: &Listing) -> Paths {
    let solution = lister.solution.values().map(|saved| text::decode(saved)).collect_vec();
    let is_given = |path: &&String| {
        whole.places_of(path).iter().any(|place| listing.reached.contains(*place))
            || is_in_starter(path, lister)
            || stem(path) == "__init__"
            || !syntax::is_source(path) && solution.iter().any(|code| names_file(code, path))
    };
    with_sources_used(whole.files.keys().filter(is_given).cloned().collect(), &whole.files)
}

/// Those of `support` that no test uses, so that they can only be meant for students.
pub fn spare_files(whole: &Suite, support: &Paths, listing: &Listing) -> Paths {
    let is_spare = |path: &&String| {
        let name = if syntax::is_source(path) { stem(path) } else { file_name(path) };
        let mut others = whole.files.iter().filter(|(other, _)| other != path);
        let is_unread = match &listing.read {
            Some(read) => !was_read(whole, path, read),
            None => syntax::is_source(path),
        };
        is_unread
            && !whole.test_files.contains(path)
            && !others.any(|(_, saved)| String::from_utf8_lossy(saved).contains(name))
    };
    support.iter().filter(is_spare).cloned().collect()
}

fn is_in_starter(path: &str, lister: &Lister<'_>) -> bool {
    lister.reference.starter.keys().any(|own| distinct_name(own) == distinct_name(path))
}

fn was_read(suite: &Suite, path: &str, read: &Paths) -> bool {
    suite.places_of(path).iter().any(|place| read.contains(*place))
}

fn names_file(code: &str, path: &str) -> bool {
    let mut places = code.match_indices(file_name(path));
    places.any(|(at, _)| !code[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_'))
}

/// With the sources that these import or, in Java, whose classes they name.
fn with_sources_used(mut kept: Paths, files: &Files) -> Paths {
    let mut newest = kept.clone();
    while kept.len() < files.len() && !newest.is_empty() {
        let mut names = BTreeSet::new();
        for path in newest.iter().filter(|path| syntax::is_source(path)) {
            let code = text::decode(&files[path]);
            // A framework's own header is large, and can be ruled out without parsing it.
            if !files.keys().any(|other| !kept.contains(other) && code.contains(stem(other))) {
                continue;
            }
            let parsed = ParsedFile::new(path, code);
            let classes = parsed.words().filter(|_| path.ends_with(".java"));
            names.extend(classes.map(|(_, word)| word.to_owned()));
            for import in syntax::imports(&parsed) {
                names.extend(import.path.split(['.', '/']).map(String::from));
            }
        }
        let is_new = |path: &&String| syntax::is_source(path) && !kept.contains(*path);
        newest = files
            .keys()
            .filter(is_new)
            .filter(|path| names.contains(stem(path)))
            .cloned()
            .collect();
        kept.extend(newest.clone());
    }
    kept
}

/// The files of a visible suite without those that it can do without on the reference. `None` if it
/// does not pass even with all of them.
pub fn needed_files(suite: &Suite, lister: &Lister<'_>) -> Result<Option<Files>, Error> {
    let is_run = |path: &String| suite.command.is_none() && suite.test_files.contains(path);
    if suite.ids.as_ref().is_some_and(Vec::is_empty) {
        return Ok(Some(Files::new()));
    } else if suite.command.is_none() && suite.files.keys().all(is_run) {
        return Ok(Some(suite.files.clone()));
    }
    let find = || {
        let Some(read) = lister.try_suite(suite)? else { return Ok(None) };
        // A test may need a file only for other work than the reference, as to accept another answer.
        let tests = suite.files.iter().filter(|(path, _)| is_run(path));
        let strings = tests.flat_map(|(path, saved)| strings_in(path, saved)).collect_vec();
        let is_sure = |path: &&String| {
            is_run(path)
                || is_in_starter(path, lister)
                || strings.iter().any(|string| names_file(string, path))
                || read.as_ref().is_some_and(|read| was_read(suite, path, read))
        };
        let sure = suite.files.keys().filter(is_sure).cloned().collect();
        let sure = with_sources_used(sure, &suite.files);
        let is_marker = |path: &str| {
            stem(path) == "__init__" && sure.iter().any(|kept| kept.starts_with(folder(path)))
        };
        let unsure = suite.files.keys().filter(|path| !sure.contains(*path) && !is_marker(path));
        let mut files = suite.files.clone();
        remove_unneeded(&mut files, &unsure.collect_vec(), &|files, gone| {
            let passes =
                |files| Ok::<_, Error>(lister.try_suite(&with_files(suite, files))?.is_some());
            // A test that goes through a folder passes when that is empty, and only this shows it.
            let spoilt = gone.iter().map(|path| ((*path).clone(), GARBAGE.to_vec().into()));
            let spoilt = files.clone().into_iter().chain(spoilt).collect();
            Ok(passes(files.clone())? && (read.is_some() || passes(spoilt)?))
        })?;
        Ok(Some(files.into_keys().collect()))
    };
    let needed = lister.remembered_paths("needed", suite, find)?;
    Ok(needed.map(|paths| {
        paths.into_iter().map(|path| (path.clone(), suite.files[&path].clone())).collect()
    }))
}

type Passes<'a> = dyn Fn(&Files, &[&String]) -> Result<bool, Error> + 'a;

/// Takes out all of `unsure` at once if the tests pass so, and otherwise tries each half.
fn remove_unneeded(
    files: &mut Files,
    unsure: &[&String],
    passes: &Passes<'_>,
) -> Result<(), Error> {
    let mut fewer = files.clone();
    fewer.retain(|path, _| !unsure.contains(&path));
    if !unsure.is_empty() && passes(&fewer, unsure)? {
        *files = fewer;
    } else if unsure.len() > 1 {
        let (first, second) = unsure.split_at(unsure.len() / 2);
        remove_unneeded(files, first, passes)?;
        remove_unneeded(files, second, passes)?;
    }
    Ok(())
}

pub fn with_files(suite: &Suite, files: Files) -> Suite {
    let test_files =
        suite.test_files.iter().filter(|path| files.contains_key(*path)).cloned().collect();
    Suite { files, test_files, ..suite.clone() }
}

fn strings_in(path: &str, saved: &Bytes) -> Vec<String> {
    let parsed = ParsedFile::new(path, text::decode(saved));
    let literals = parsed.words().filter(|(token, _)| token.kind == Kind::Literal);
    literals.map(|(_, word)| word.to_owned()).collect()
}

/// The group's visible suite without the tests that only another group knows to be hidden, as when a
/// command is given their file. `None` if it has none, or cannot do without them.
pub fn without_hidden_tests_of_others(
    group: &SuiteGroup,
    all: &[SuiteGroup],
    lister: &Lister<'_>,
) -> Result<Option<Suite>, Error> {
    let visible = &group.suites.visible;
    let cut_file = |(path, saved): (&String, &Bytes)| {
        let owner = all.iter().find(|other| other.secret_files.contains(path));
        match owner.filter(|_| !group.secret_files.contains(path)) {
            Some(owner) => Some((path.clone(), owner.concealed.get(path)?.clone())),
            None => Some((path.clone(), saved.clone())),
        }
    };
    let files: Files = visible.files.iter().filter_map(cut_file).collect();
    if files == visible.files {
        return Ok(None);
    }
    let mut cut = with_files(visible, files);
    let listing = match lister.list(&Suite { ids: None, others: None, ..cut.clone() }) {
        Err(Error::Author(_)) => return Ok(None),
        listing => listing?,
    };
    let passed: BTreeSet<&String> = listing.passed.iter().map(|test| &test.id).collect();
    let is_left =
        |id: &String| passed.contains(id) || listing.skipped.iter().any(|it| it.id == *id);
    cut.others.iter_mut().for_each(|others| others.retain(is_left));
    Ok(visible.ids.iter().flatten().all(|id| passed.contains(id)).then_some(cut))
}

/// The visible suite, whose helpers have lost the functions and data that only hidden tests name.
pub fn without_hidden_helpers(
    visible: &Suite,
    whole: &Suite,
    lister: &Lister<'_>,
) -> Result<Suite, Error> {
    let is_helper = |path: &String| {
        syntax::is_source(path)
            && visible.private.contains(path)
            && !visible.test_files.contains(path)
    };
    let mut files = visible.files.clone();
    // What one helper loses may be the only use of something in another.
    while visible.files != whole.files
        && let Some((path, kept)) = files.keys().filter(|path| is_helper(path)).find_map(|path| {
            Some((path.clone(), without_hidden_parts(path, &files, visible, whole)?))
        })
    {
        files.insert(path, kept.into());
    }
    if files == visible.files {
        return Ok(visible.clone());
    }
    let cut = with_files(visible, files);
    let passes = || Ok(lister.try_suite(&cut)?.map(|_| Paths::new()));
    Ok(if lister.remembered_paths("passes", &cut, passes)?.is_some() {
        cut
    } else {
        visible.clone()
    })
}

/// `None` if the helper at `path` has nothing that only hidden tests name.
fn without_hidden_parts(
    path: &str,
    files: &Files,
    visible: &Suite,
    whole: &Suite,
) -> Option<String> {
    let names_in_others = |files: &Files, is_user: &dyn Fn(&String, &Bytes) -> bool| {
        names_in(
            &files
                .clone()
                .extract_if(.., |other, saved| other != path && is_user(other, saved))
                .collect(),
        )
    };
    // A test gets a fixture without naming its file.
    let is_user = |other: &String, saved: &Bytes| {
        visible.test_files.contains(other)
            || file_name(other) == "conftest.py"
            || String::from_utf8_lossy(saved).contains(stem(path))
    };
    let (shown, all) =
        (names_in_others(files, &is_user), names_in_others(&whole.files, &|_, _| true));
    let own = ParsedFile::new(path, text::decode(&files[path]));
    let is_cut = |one: &Declaration| {
        let mut uses = own.words().filter(|(token, _)| !one.span.contains(&token.span.start));
        all.contains(&one.name)
            && !shown.contains(&one.name)
            && !languages::is_called_by_framework(one, own.text())
            && (one.classes.is_empty()
                && (one.kind != DeclarationKind::Class || path.ends_with(".py"))
                || one.signature.split(' ').contains(&"static"))
            && !uses.any(|(_, word)| word.contains(&one.name))
    };
    let has_cut = syntax::declarations(&own).iter().any(is_cut);
    has_cut.then(|| {
        languages::without_declarations(path, own.text(), &is_cut, &|name| shown.contains(name))
    })
}
