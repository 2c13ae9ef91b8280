//! Compiling JUnit tests with a submission, and starting `TestServer.java` on them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use itertools::Itertools;
use parking_lot::Mutex;

use super::super::case_server::{self, OVERHEAD, RUNTIME_THREADS};
use super::super::class_file::{Class, ClassFile};
use super::super::compiler::{self, Diagnostic, Library};
use super::super::services::Services;
use super::super::units::{TypeIndex, Unit};
use super::plain::PLAIN_JUNIT;
use super::repair::{Removed, repair};
use super::{adapters, arrange, class_path, inheritance, jars, mismatch, source_edits};
use crate::languages::build::{BuildContext, BuildResult, CompileError, Overhead};
use crate::languages::paths::file_name;
use crate::languages::ranking::Ranking;
use crate::languages::records;
use crate::languages::suite::{self, Framework, Marks, ResidentSuite, Started};
use crate::model::{Fault, Files, Limits};
use crate::sandbox::Place;
use crate::text;

pub static JUNIT: Framework = Framework {
    name: "JUnit",
    language: Some("java"),
    recognizes: jars::is_test,
    companions: &[],
    packages: jars::packages,
    subjects: arrange::subjects,
    arrange: arrange::arrange,
    build,
    marks: Marks { enable_skipped: Some(source_edits::enable_skipped), ..Marks::NONE },
    plain: Some(&PLAIN_JUNIT),
    embedded: None,
};

/// A removed field breaks its users, and those theirs.
const MAX_REPAIR_ROUNDS: usize = 10;

/// What is the same for every submission, by the suite's digest.
#[derive(Default)]
struct PreparedSuites(Mutex<BTreeMap<String, Arc<Prepared>>>);

struct Prepared {
    /// The instructor's files that the tests reach. The others are built if a student's code does.
    sources: BTreeSet<String>,
    library: Library,
    versions: Vec<&'static jars::Version>,
    adapter_files: Files,
}

fn prepare(context: &BuildContext) -> Result<Arc<Prepared>, Fault> {
    let (suite, known) = (&context.suite, context.resources.service(PreparedSuites::default));
    let (mut known, key) = (known.0.lock(), suite.digest());
    if let Some(prepared) = known.get(&key) {
        return Ok(Arc::clone(prepared));
    }
    let sources = arrange::sources(&suite.files);
    let units = sources.iter().map(Unit::read).collect_vec();
    let roots = units.iter().filter(|unit| suite.test_files.iter().any(|path| path == unit.path()));
    let mut tests = suite.files.clone();
    let sources: BTreeSet<String> = TypeIndex::new(&units)
        .reachable(&roots.collect_vec(), &Ranking::default())
        .into_iter()
        .collect();
    tests.retain(|path, _| sources.contains(path));
    let (versions, own) = (jars::versions(&tests), context.dependencies.jars.clone());
    let library = jars::library(&versions, own)?;
    let adapter_files = adapters::class_files(context, &versions, &library)?;
    let prepared = Arc::new(Prepared { sources, library, versions, adapter_files });
    Ok(Arc::clone(known.entry(key).or_insert(prepared)))
}

fn build(context: &BuildContext) -> BuildResult {
    let (suite, prepared) = (&context.suite, prepare(context)?);
    if context.plan.sources.is_empty() {
        return Ok(Err(CompileError::default()));
    }
    let own = context.plan.sources.iter().filter_map(|path| context.files.get_key_value(path));
    let probed =
        |(path, code): (&String, _)| (path.clone(), source_edits::with_probed_equals(path, code));
    let mut sources: Files = own.map(probed).collect();
    let instructors = instructors_sources(context, &prepared);
    let relocated = suite::relocated(&instructors, ".");
    sources.extend(instructors.into_iter().chain(relocated));
    let (mut classes, mut removed) = (Vec::new(), Removed::new());
    for round in 1.. {
        let errors =
            match Services::of(context).compile_tests(context, &sources, &prepared.library)? {
                Err(limit) => return Ok(Err(limit)),
                Ok(Ok(compiled)) => {
                    classes = compiled;
                    break;
                }
                Ok(Err(errors)) => errors,
            };
        if suite.ids.is_some()
            && round < MAX_REPAIR_ROUNDS
            && inheritance::repair(&errors, &mut sources)
        {
            continue;
        }
        let (in_tests, students): (Vec<&Diagnostic>, Vec<_>) =
            errors.iter().partition(|error| suite.files.contains_key(&error.file));
        if !students.is_empty() || in_tests.is_empty() {
            return Ok(Err(compiler::compile_error(&students, &sources)));
        } else if suite.ids.is_none() || round >= MAX_REPAIR_ROUNDS {
            return Ok(Err(compiler::compile_error(&in_tests, &sources)));
        }
        for (path, errors) in in_tests
            .into_iter()
            .into_group_map_by(|error| &error.file)
            .into_iter()
            .sorted_by_key(|(path, _)| *path)
        {
            let code = text::decode(&sources[path]);
            let explain = |error: &Diagnostic, removed: &Removed| {
                mismatch::explain(context, &code, error, removed)
            };
            sources
                .insert(path.clone(), repair(path, &code, &errors, &mut removed, &explain).into());
        }
    }
    let reached = reached_sources(context, &classes);
    if let Some((user, used)) = reached.iter().find(|(_, used)| suite.private.contains(*used)) {
        let headline =
            format!("{user} uses a class that belongs to the tests: {}", file_name(used));
        return Ok(Err(CompileError::new(headline)));
    }
    let reached = reached.into_iter().map(|(_, used)| used.clone()).unique().collect();
    Ok(Ok(Box::new(ResidentSuite { reached, ..resident(context, &prepared, &classes, removed) })))
}

/// Each source of the student's, with each of the instructor's whose classes its bytecode names.
fn reached_sources<'c>(
    context: &BuildContext,
    classes: &'c [Class],
) -> Vec<(&'c String, &'c String)> {
    let (instructors, others): (Vec<&Class>, Vec<&Class>) =
        classes.iter().partition(|class| context.suite.files.contains_key(&class.source));
    let mut reached = Vec::new();
    for class in others.into_iter().filter(|class| context.plan.sources.contains(&class.source)) {
        let file = ClassFile::read(&class.bytes).unwrap_or_default();
        let in_types = file.texts.iter().flat_map(|text| text.split([';', '<']));
        let in_types = in_types.filter_map(|part| Some(part.split_once('L')?.1));
        let named = file.references.iter().map(|member| member.class).chain([file.superclass]);
        let named: BTreeSet<&str> = named.chain(file.classes).chain(in_types).collect();
        let used = instructors.iter().filter(|used| named.contains(&*used.name.replace('.', "/")));
        reached.extend(used.map(|used| (&class.source, &used.source)));
    }
    reached
}

/// Those that the tests reach, and those whose classes the student's code names.
fn instructors_sources(context: &BuildContext, prepared: &Prepared) -> Files {
    let mut files = context.suite.files.clone();
    files.retain(|path, _| path.ends_with(".java"));
    let mut used: BTreeSet<String> = prepared.sources.clone();
    let mut users = context.files.clone();
    users.retain(|path, _| context.plan.sources.contains(path));
    while used.len() < files.len() && !users.is_empty() {
        let words = suite::mentioned_words(&users);
        let is_named = |path: &String| words.contains(file_name(path).trim_end_matches(".java"));
        let named = files.iter().filter(|(path, _)| !used.contains(*path) && is_named(path));
        users = named.map(|(path, code)| (path.clone(), code.clone())).collect();
        used.extend(users.keys().cloned());
    }
    files.retain(|path, _| used.contains(path));
    files
}

fn resident(
    context: &BuildContext,
    prepared: &Prepared,
    classes: &[Class],
    removed: Removed,
) -> ResidentSuite {
    let suite = &context.suite;
    let owners = |is_own: &dyn Fn(&String) -> bool| -> BTreeMap<String, String> {
        let own = classes.iter().filter(|class| is_own(&class.source));
        own.map(|class| (class.name.clone(), class.source.clone())).collect()
    };
    let instructors = owners(&|path| suite.files.contains_key(path));
    let students = owners(&|path| context.plan.sources.contains(path));
    let mut request = Vec::new();
    records::write(
        &mut request,
        prepared.versions.iter().map(|v| format!("whymark.{}", v.adapter)),
    );
    records::write(&mut request, class_path::test_classes(classes, suite));

    let folder = working_folder(context);
    let mut entries = prepared.library.class_path();
    entries.push(class_path::COMPILED.into());
    entries.extend(class_path::resource_roots(&folder, classes));
    let agent = jars::agent(&prepared.library).cloned();
    let mut installed = prepared.library.own.clone();
    // The form that `Loader.read` takes. The classes themselves come from the class path.
    let mut bundle = b"\n".to_vec();
    records::write(&mut bundle, instructors.keys());
    for class in classes {
        installed.insert(class_path::file_of(class), class.bytes.clone());
        records::write(&mut bundle, [class.name.as_str(), ""]);
    }
    installed.extend(prepared.adapter_files.clone());
    installed.insert("classes".into(), bundle.into());

    let start = move |context: &BuildContext, limits: &Limits| {
        let jvm = Services::of(context).take_server(context, &case_server::test_config(limits))?;
        let mut launch = jvm.launch_with(&entries);
        let agent = agent.iter().map(|jar| format!("-javaagent:{}", jvm.resolve(jar)));
        launch.command.splice(1..1, agent);
        let mut sandbox = jvm.sandbox;
        sandbox.put(Place::Program, &installed);
        Ok(Started { sandbox, launch, uncharged: RUNTIME_THREADS.map(String::from).to_vec() })
    };
    let overhead = Overhead { startup: OVERHEAD.startup / 3, ..OVERHEAD };
    ResidentSuite {
        request,
        students,
        instructors,
        why_missing: removed.into_values().next(),
        ..ResidentSuite::new(Box::new(start), folder, overhead)
    }
}

/// A test may read the student's source, at the path that it has in the reference.
fn working_folder(context: &BuildContext) -> Files {
    let mut places = context.plan.places.clone();
    for subject in &context.suite.subjects {
        let mut sources = context.plan.sources.iter();
        let own = sources.find(|path| file_name(path) == file_name(&subject.path));
        if let Some(path) = own.filter(|_| !places.values().contains(&subject.path)) {
            places.insert(path.clone(), subject.path.clone());
        }
    }
    let mut folder = suite::working_folder(&context.files, &places, &context.suite);
    folder.retain(|path, _| !(path.ends_with(".java") && context.suite.files.contains_key(path)));
    folder
}
