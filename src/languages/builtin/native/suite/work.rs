//! Which of a submission's files are compiled, and what they and the tests see of each other.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::super::c_family::{C_EXTENSIONS, CPP_EXTENSIONS};
use super::super::includes::{included_by, included_names, resolve};
use super::super::linking::linkable_with;
use super::adapter::{Adapter, Library};
use super::compiler::{Compiler, Unit};
use crate::languages::build::{BuildContext, BuildResult, in_parallel};
use crate::languages::paths::{extension, is_draft};
use crate::languages::source::Source;
use crate::languages::suite::{self, parse};
use crate::model::{Bytes, Fault, Files};
use crate::syntax::{declarations, imports};

/// Of the student's sources that the reference does not have, no more are tried.
const MAX_FURTHER_SOURCES: usize = 40;

pub fn is_source(path: &str) -> bool {
    [C_EXTENSIONS, CPP_EXTENSIONS].iter().any(|all| all.contains(&extension(path).as_str()))
}

/// A submission at the places where the tests find it.
pub struct Work {
    /// With the instructor's files that it may use.
    for_student: Files,
    /// With all the instructor's.
    pub for_tests: Files,
    /// Its sources that stand for the reference's, and its others.
    pub subjects: Vec<String>,
    others: Vec<String>,
    /// The sources that are compiled as part of another file.
    pub included: BTreeSet<String>,
    pub reached: Vec<String>,
}

impl Work {
    pub fn new(
        context: &BuildContext,
        adapter: &Adapter,
        library: &Library,
    ) -> Result<Work, String> {
        let (suite, own) = (&context.suite, suite::placed_files(context));
        let mut for_student = suite.files.clone();
        for_student
            .retain(|path, _| !suite.private.contains(path) && !suite.test_files.contains(path));
        for_student.extend(own.clone());
        let mut for_tests = suite.files.clone();
        for_tests.extend(
            own.iter()
                .map(|(path, saved)| (path.clone(), without_redefinitions(path, saved, adapter))),
        );

        let in_plan = context.plan.sources.iter().filter_map(|path| context.plan.places.get(path));
        let is_subject =
            |place: &String| suite.subjects.iter().any(|subject| subject.path == *place);
        let (subjects, mut others): (Vec<String>, Vec<String>) =
            in_plan.cloned().partition(is_subject);
        if !subjects.iter().any(|place| is_source(place))
            && own.keys().any(|it| is_source(it) && is_subject(it))
        {
            return Err(String::new());
        }
        let mut used = Files::new();
        for place in &subjects {
            used.extend(included_by(place, &own[place], &for_student));
            used.insert(place.clone(), own[place].clone());
        }
        for (user, saved) in used.iter().filter(|(path, _)| own.contains_key(*path)) {
            let is_private = |name: &String| {
                resolve(name, user, &for_student).is_empty()
                    && !resolve(name, user, &suite.files).is_empty()
            };
            if included_names(saved).iter().any(is_private)
                && let Some(import) =
                    imports(&parse(user, saved)).iter().find(|it| is_private(&it.path))
            {
                return Err(format!("{user} includes {}, which belongs to the tests", import.path));
            }
        }
        let users = used
            .iter()
            .chain(suite.files.iter().filter(|(path, _)| !library.files.contains(*path)));
        let included = included_sources(users, &for_tests);
        let is_compiled = |place: &String| is_source(place) && !included.contains(place);
        others.retain(is_compiled);
        others.sort_by_key(|place| is_draft(place));
        let reached =
            used.into_keys().filter(|path| !own.contains_key(path)).chain(library.files.clone());
        let subjects = subjects.into_iter().filter(is_compiled).collect();
        Ok(Work { for_student, for_tests, subjects, others, reached: reached.collect(), included })
    }

    pub fn compile(&self, compiler: &Compiler<'_>, path: &String) -> BuildResult<Bytes> {
        let number = self.subjects.iter().chain(&self.others).take_while(|it| *it != path).count();
        let unit = Unit { path, code: self.for_student[path].clone(), pool: &self.for_student };
        Ok(compiler.students(&unit, number)?.map_err(|mut error| {
            // The other sources may do without this one, but not without a header.
            error.files.retain(|file| file == path);
            error
        }))
    }

    /// Those of its other sources that compile, and that define nothing a second time.
    pub fn compile_further(&self, compiler: &Compiler<'_>) -> Result<Vec<Bytes>, Fault> {
        let source = |path: &String| Source::new(path, &self.for_student[path]);
        let is_part = |path: &&String| {
            let declared = declarations(&parse(path, &self.for_student[*path]));
            !declared.iter().any(|it| it.is_test || it.name == "main")
        };
        let subjects = self.subjects.iter().map(source).collect_vec();
        let others = self.others.iter().take(MAX_FURTHER_SOURCES).filter(is_part);
        let others = others.map(source).collect_vec();
        let fitting = linkable_with(&subjects, &others);
        let objects = in_parallel(&fitting, |source| self.compile(compiler, &source.path));
        objects.into_iter().filter_map_ok(Result::ok).collect()
    }
}

fn included_sources<'f>(
    users: impl Iterator<Item = (&'f String, &'f Bytes)>,
    files: &Files,
) -> BTreeSet<String> {
    let mut included = BTreeSet::new();
    for (user, saved) in
        users.filter(|(_, saved)| included_names(saved).iter().any(|name| is_source(name)))
    {
        let names =
            imports(&parse(user, saved)).into_iter().filter(|import| is_source(&import.path));
        included.extend(names.flat_map(|import| resolve(&import.path, user, files)).cloned());
    }
    included
}

/// The file as the tests include it. Any of the framework's macros that it changes is put back at its end.
fn without_redefinitions(path: &str, saved: &Bytes, adapter: &Adapter) -> Bytes {
    let code = String::from_utf8_lossy(saved);
    if !adapter.macros.iter().any(|start| code.contains(start)) {
        return saved.clone();
    }
    let parsed = parse(path, saved);
    let changed =
        parsed.words().map(|(_, word)| word).tuple_windows().filter_map(|(hash, verb, name)| {
            let is_reserved = adapter.macros.iter().any(|start| name.starts_with(start));
            (hash == "#" && ["define", "undef"].contains(&verb) && is_reserved).then_some(name)
        });
    let (mut before, mut after) = (String::new(), String::new());
    for name in changed.unique() {
        before += &format!("#ifdef {name}\n#pragma push_macro(\"{name}\")\n#endif\n");
        after += &format!("\n#pragma pop_macro(\"{name}\")");
    }
    if before.is_empty() {
        saved.clone()
    } else {
        format!("{before}#line 1\n{}{after}\n", parsed.text()).into()
    }
}
