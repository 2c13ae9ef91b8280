//! Reading the files that `tests` names.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use globset::{Glob, GlobSet, GlobSetBuilder};

use super::list::TestList;
use super::tables::{Skipped, TestsTable, items};
use crate::languages::paths::distinct_name;
use crate::languages::{self, EmbeddedTests, Framework, TestCommand};
use crate::model::{AuthorError, Files, Visibility};
use crate::runner::StaffSource;
use crate::spec::dir::SpecDir;
use crate::spec::document::Document;
use crate::spec::source::SpecSource;
use crate::syntax::{self, ParsedFile, notebook};
use crate::text;

/// One criterion's `tests`.
#[derive(Clone)]
pub struct TestFiles {
    /// The criterion's index.
    pub criterion: usize,
    pub is_hidden: bool,
    pub framework: &'static Framework,
    pub command: Option<TestCommand>,
    pub flags: Vec<String>,
    /// The tests and their support, at the paths where they are run.
    pub files: Files,
    pub test_files: Vec<String>,
    pub runs_skipped: bool,
    /// Those of `files` in which only another criterion runs the skipped tests, as they were written.
    pub with_skips: Files,
    /// For each of `files`, its name in messages.
    pub shown_as: BTreeMap<String, String>,
    /// Those of `files` that `support` names.
    pub support: BTreeSet<String>,
    /// Of the tests that declare none.
    pub visibility: Option<Visibility>,
    pub only: Option<GlobSet>,
    pub list: Option<TestList>,
}

/// Gradescope's samples start their tests from this file, at the top of the autograder.
const RUNNER_FILE: &str = "run_tests.py";

type KeyError = (&'static str, AuthorError);

/// For each criterion that has the key.
pub fn read_tests(
    document: &Document,
    reference: Option<&StaffSource>,
    source: &SpecSource,
    dir: &mut SpecDir,
) -> Result<Vec<TestFiles>, AuthorError> {
    let mut all = Vec::new();
    // Many criteria may each pick a few tests of one large file, which is read once.
    let mut known: HashMap<String, TestFiles> = HashMap::new();
    for (number, criterion) in document.criteria.iter().enumerate() {
        let Some(tests) = &criterion.tests else { continue };
        let refuse = |message: &str, help| {
            Err(source.error(&format!("criteria.{number}.tests"), message, help))
        };
        if document.rules != "io" {
            return refuse(
                &format!("the rules `{}` take no tests", document.rules),
                "remove `rules`",
            );
        }
        if criterion.cases.is_some()
            || criterion.generate.is_some()
            || criterion.kind().is_some()
            || criterion.manual
        {
            return refuse(
                "a criterion with tests has no other cases, rules or checks",
                "give those a criterion of their own",
            );
        }
        let mut table = tests.table();
        let only = table.only.take().map(|only| glob_set(only.items())).transpose();
        let only = only.map_err(|e| source.point(e, &format!("criteria.{number}.tests.only")))?;
        let files = match known.entry(format!("{table:?}")) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                entry.insert(TestFiles::read(number, &table, reference, source, dir)?)
            }
        };
        let is_hidden = criterion.hidden;
        all.push(TestFiles { criterion: number, is_hidden, only, ..files.clone() });
    }
    share_enabled_files(&mut all);
    Ok(all)
}

/// Criteria share one copy of a file, so it has the skipped tests enabled if any criterion runs them.
fn share_enabled_files(all: &mut [TestFiles]) {
    let (enabling, others): (Vec<_>, Vec<_>) = all.iter_mut().partition(|part| part.runs_skipped);
    let enabled: Files = enabling.iter().flat_map(|part| part.files.clone()).collect();
    for TestFiles { files, with_skips, .. } in others {
        for (path, saved) in files {
            if let Some(shared) = enabled.get(path).filter(|shared| *shared != saved) {
                with_skips.insert(path.clone(), std::mem::replace(saved, shared.clone()));
            }
        }
    }
}

impl TestFiles {
    /// Without what is particular to the criterion, which only errors name.
    fn read(
        criterion: usize,
        table: &TestsTable,
        reference: Option<&StaffSource>,
        source: &SpecSource,
        dir: &mut SpecDir,
    ) -> Result<TestFiles, AuthorError> {
        let mut read = || -> Result<TestFiles, KeyError> {
            let command = command(table)?;
            let list = table.list.as_ref().map(|path| {
                TestList::read(&dir.read(path)?).map_err(|e| e.in_file(dir.display(path)))
            });
            let list = list.transpose().map_err(|e| ("list", e))?;
            if list.is_none() && reference.is_none() {
                let error =
                    AuthorError::new("tests need a reference solution, on which they are listed");
                return Err((
                    "files",
                    error.help("add `reference = \"solution\"` at the top of the spec"),
                ));
            }
            let mut named = find(table.files.items(), dir).map_err(|e| ("files", e))?;
            let support = find(items(&table.support), dir).map_err(|e| ("support", e))?;
            let recognize = |files| framework(files, command.is_some(), list.as_ref());
            let framework = match &table.framework {
                Some(name) => framework_named(name, table).map_err(|e| ("framework", e))?,
                // The tests may get their framework through a header of the course's.
                None => {
                    let found = recognize(&named).or_else(|_| recognize(&support));
                    found.map_err(|e| ("files", unreadable_notebook(&named, dir).unwrap_or(e)))?
                }
            };
            let flags = flags(table, framework).map_err(|e| ("flags", e))?;
            let is_run = |path: &&String| {
                let name = path.rsplit('/').next().unwrap_or(path);
                framework.language.is_none_or(|language| languages::is_source_of(language, path))
                    && !framework.companions.contains(&name)
                    || !syntax::is_source(path)
                        && (framework.recognizes)(path, &text::decode(&named[*path]))
            };
            let mut test_paths: BTreeSet<String> = named.keys().filter(is_run).cloned().collect();
            named.extend(support.clone());
            let mut runners = named.clone();
            if list.is_none() && dir.is_file(RUNNER_FILE) {
                runners.insert(
                    RUNNER_FILE.to_owned(),
                    dir.read(RUNNER_FILE).map_err(|e| ("files", e))?,
                );
            }
            let visibility = table.visibility.or_else(|| runner_visibility(&runners, framework));
            let runs_skipped = table.skipped == Some(Skipped::Run);
            if runs_skipped {
                enable_skipped(&mut named, framework).map_err(|e| ("skipped", e))?;
            }
            for path in test_paths.iter().flat_map(|path| companions(path, framework)) {
                if dir.is_file(&path) {
                    named.insert(path.clone(), dir.read(&path).map_err(|e| ("files", e))?);
                }
            }
            let place = |path: &str| place(path, reference);
            let mut sources = BTreeMap::new();
            if let Some(embedded) = framework.embedded.as_ref().filter(|_| list.is_none()) {
                sources = extract(embedded, &mut named, &test_paths, &place, dir)
                    .map_err(|e| ("files", e))?;
                test_paths =
                    sources.keys().filter(|path| syntax::is_source(path)).cloned().collect();
            }
            named.retain(|path, saved| {
                test_paths.contains(path) || !is_starter(path, saved, reference)
            });
            Ok(TestFiles {
                criterion,
                is_hidden: false,
                framework,
                command,
                flags,
                runs_skipped,
                with_skips: Files::new(),
                visibility,
                support: support
                    .keys()
                    .filter(|path| named.contains_key(*path))
                    .map(|path| place(path))
                    .collect(),
                test_files: test_paths.iter().map(|path| place(path)).collect(),
                shown_as: (named.keys())
                    .map(|path| (place(path), dir.display(sources.get(path).unwrap_or(path))))
                    .collect(),
                files: named
                    .iter()
                    .map(|(path, saved)| (place(path), crate::project::reencode(path, saved)))
                    .collect(),
                only: None,
                list,
            })
        };
        read().map_err(|(key, error)| {
            source.point(error, &format!("criteria.{criterion}.tests.{key}"))
        })
    }
}

fn unreadable_notebook(files: &Files, dir: &SpecDir) -> Option<AuthorError> {
    files.iter().filter(|(path, _)| notebook::stem(path).is_some()).find_map(|(path, saved)| {
        Some(AuthorError::about_file(&dir.display(path), &notebook::for_students(saved).err()?))
    })
}

/// Puts the tests of each of these files in its place. Gives the file that each new one came from.
fn extract(
    embedded: &EmbeddedTests,
    files: &mut Files,
    paths: &BTreeSet<String>,
    place: &dyn Fn(&str) -> String,
    dir: &SpecDir,
) -> Result<BTreeMap<String, String>, AuthorError> {
    let mut sources = BTreeMap::new();
    for path in paths {
        let refuse = |why: String| AuthorError::about_file(&dir.display(path), &why);
        if let Some(extracted) = (embedded.extract)(&place(path), &files[path]).map_err(refuse)? {
            sources.extend(extracted.keys().map(|own| (own.clone(), path.clone())));
            files.remove(path);
            files.extend(extracted);
        } else if place(path) != *path {
            // It lies in the reference, so it is part of the solution.
            files.remove(path);
        }
    }
    Ok(sources)
}

/// What a script among these files, which starts the tests, gives those that declare no visibility.
pub fn runner_visibility(files: &Files, framework: &Framework) -> Option<Visibility> {
    let read = framework.marks.runner_visibility?;
    let sources = files.iter().filter(|(path, _)| syntax::is_source(path));
    let texts = sources.map(|(path, saved)| (path, text::decode(saved)));
    // Most files can be ruled out without parsing them.
    let mut runners = texts.filter(|(_, code)| code.contains("Runner"));
    let word = runners.find_map(|(path, code)| read(&ParsedFile::new(path, code)));
    Visibility::parse(&word?)
}

fn enable_skipped(files: &mut Files, framework: &Framework) -> Result<(), AuthorError> {
    let enable = framework.marks.enable_skipped.ok_or_else(|| {
        AuthorError::new("whymark cannot make this framework run the tests that it skips")
            .help("remove `skipped`; a `command` can be given the framework's own option for that")
    })?;
    let is_own =
        |path: &str| framework.language.is_some_and(|it| languages::is_source_of(it, path));
    for (path, saved) in files.iter_mut().filter(|(path, _)| is_own(path)) {
        *saved = enable(&ParsedFile::new(path, text::decode(saved))).into();
    }
    Ok(())
}

/// Each pattern is a glob or a folder.
pub fn find(patterns: &[String], dir: &mut SpecDir) -> Result<Files, AuthorError> {
    let mut files = Files::new();
    for pattern in patterns {
        let mut paths = dir.glob(pattern)?;
        if paths.is_empty() {
            paths = dir.glob(&format!("{pattern}/**"))?;
        }
        if paths.is_empty() {
            let help = format!(
                "paths are relative to the spec, so this looks for {}",
                dir.display(pattern)
            );
            return Err(AuthorError::new(format!("`{pattern}` matches no file")).help(help));
        }
        for path in
            paths.into_iter().filter(|path| !path.ends_with(".class") && !path.ends_with(".pyc"))
        {
            files.insert(path.clone(), dir.read(&path)?);
        }
    }
    Ok(files)
}

fn framework(
    files: &Files,
    has_command: bool,
    list: Option<&TestList>,
) -> Result<&'static Framework, AuthorError> {
    let texts: Vec<(&String, String)> = files
        .iter()
        .filter(|(path, _)| {
            syntax::is_source(path) || notebook::stem(path).is_some() || path.ends_with(".yml")
        })
        .map(|(path, saved)| (path, text::decode(saved)))
        .collect();
    let is_needed = |framework: &&Framework| match list {
        Some(list) => list.framework == framework.name,
        None if has_command => framework.language.is_none(),
        None => texts.iter().any(|(path, text)| (framework.recognizes)(path, text)),
    };
    let found = languages::frameworks().find(is_needed);
    found.filter(|framework| framework.language.is_none() == has_command).ok_or_else(|| {
        let known = languages::frameworks().filter(|framework| framework.language.is_some());
        let known = text::list(known.map(|framework| framework.name), "or");
        let error = AuthorError::new(format!("these files hold no tests for {known}"));
        error.help("for another framework, write `tests = { files = ..., command = ..., format = \"tap\" }`")
    })
}

fn framework_named(name: &str, table: &TestsTable) -> Result<&'static Framework, AuthorError> {
    if table.command.is_some() {
        return Err(AuthorError::new("a `command` runs the tests in place of a `framework`")
            .help("remove one of the two"));
    }
    let known = || languages::frameworks().filter(|framework| framework.language.is_some());
    known().find(|framework| framework.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
        let names = text::list(known().map(|framework| framework.name.to_lowercase()), "or");
        AuthorError::new(format!("there is no framework `{name}`")).help(format!("write {names}"))
    })
}

fn flags(table: &TestsTable, framework: &Framework) -> Result<Vec<String>, AuthorError> {
    let Some(line) = &table.flags else { return Ok(Vec::new()) };
    if !matches!(framework.language, Some("c" | "cpp" | "rust")) {
        return Err(AuthorError::new("`flags` are for the compiler of C, C++ or Rust tests")
            .help("remove them"));
    }
    shlex::split(line).ok_or_else(|| {
        AuthorError::new("a quotation mark is not closed").help("write the flags as in a shell")
    })
}

fn command(table: &TestsTable) -> Result<Option<TestCommand>, KeyError> {
    let refuse = |key, message: &str, help: &str| Err((key, AuthorError::new(message).help(help)));
    match (&table.command, table.format) {
        (None, None) => Ok(None),
        (None, Some(_)) => {
            refuse("format", "`format` belongs to a `command`", "add one, or remove `format`")
        }
        (Some(_), None) => refuse(
            "command",
            "it is not said how this command reports",
            "add `format = \"tap\"` or `format = \"junit\"`",
        ),
        (Some(line), Some(format)) => match languages::check_command("command", line, &["results"])
        {
            Ok(()) => Ok(Some(TestCommand { line: line.clone(), format })),
            Err(why) => refuse("command", &why, "docs/suites.md shows such commands"),
        },
    }
}

/// Where the framework would look for its own files: beside the test, and above it as far as the spec.
fn companions(test: &str, framework: &Framework) -> Vec<String> {
    let top = test.len() - test.trim_start_matches("../").len();
    let ends = test.match_indices('/').map(|(at, _)| at + 1).chain([0]).filter(|end| *end >= top);
    let ends = ends.filter(|end| !test.starts_with('/') || !test[*end..].contains('/'));
    let paths = ends.flat_map(|end| framework.companions.iter().map(move |name| (end, name)));
    // The top folder is not a package of its own.
    paths
        .filter(|(end, name)| *end > top || !name.starts_with("__"))
        .map(|(end, name)| format!("{}{name}", &test[..end]))
        .collect()
}

/// Tests that lie inside the reference keep their place in it.
fn place(path: &str, reference: Option<&StaffSource>) -> String {
    let folder = reference
        .map(|source| format!("{}/", source.path.trim_start_matches("./").trim_end_matches('/')));
    let within = folder.and_then(|folder| path.strip_prefix(&folder)).unwrap_or(path);
    within.trim_start_matches("../").trim_start_matches('/').replace(':', "")
}

/// A folder of support often holds a stub of what students write, which must not replace their work.
fn is_starter(path: &str, saved: &[u8], reference: Option<&StaffSource>) -> bool {
    let namesakes = || {
        reference
            .iter()
            .flat_map(|source| &source.files)
            .filter(|(other, _)| distinct_name(other) == distinct_name(path))
    };
    syntax::is_source(path)
        && !path.ends_with("__.py")
        && !path.ends_with("conftest.py")
        && namesakes().next().is_some()
        && namesakes().all(|(_, solution)| **solution != *saved)
}

fn glob_set(patterns: &[String]) -> Result<GlobSet, AuthorError> {
    let invalid = |error: globset::Error| {
        AuthorError::new(format!("this is not a valid glob: {}", error.kind()))
            .help("write one such as \"*grow*\"")
    };
    let mut set = GlobSetBuilder::new();
    for pattern in patterns {
        // The brackets in the name of a parameterized test are meant as they stand.
        set.add(Glob::new(&globset::escape(pattern)).map_err(invalid)?)
            .add(Glob::new(pattern).map_err(invalid)?);
    }
    set.build().map_err(invalid)
}
