//! Building a program for each test file, from the instructor's sources and the student's.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use parking_lot::Mutex;

use super::adapter::{Adapter, Library};
use super::compiler::{Compiler, Unit};
use super::work::{Work, is_source};
use super::{link, run};
use crate::languages::build::{BuildContext, BuildResult, CompileError, Executable, in_parallel};
use crate::languages::suite::{Part, Parts, parse};
use crate::model::{Bytes, Fault, Files};

/// What is the same for every submission.
struct Prepared {
    library: Library,
    /// The instructor's sources as they are compiled.
    programs: Files,
    helpers: Files,
}

/// By the suite's digest.
#[derive(Default)]
struct PreparedSuites(Mutex<BTreeMap<String, Arc<Prepared>>>);

enum Job<'a> {
    Harness { is_adapter: bool },
    Students(&'a String),
    Instructors(&'a String, &'a Bytes),
}

/// For each test file its program, and the instructor's files that the student's code may use.
type Programs = (Vec<(String, Result<Bytes, CompileError>)>, Vec<String>);

pub fn build(context: &BuildContext, adapter: &'static Adapter) -> BuildResult {
    let repairs = context.suite.ids.is_some();
    let mut programs = build_programs(context, adapter, repairs, &[])?;
    let errors = programs.iter().flat_map(|(all, _)| all).filter_map(|(_, it)| it.as_ref().err());
    let twice = errors
        .flat_map(|error| link::duplicated(error, &context.suite.subjects))
        .unique()
        .collect_vec();
    if repairs && !twice.is_empty() {
        programs = build_programs(context, adapter, repairs, &twice)?;
    }
    join(context, programs, |path, program| run::resident(context, adapter, path, program))
}

pub fn build_plain(context: &BuildContext, adapter: &'static Adapter) -> BuildResult {
    let programs = build_programs(context, adapter, false, &[])?;
    join(context, programs, |path, program| run::plain(context, adapter, path, program))
}

fn join(
    context: &BuildContext,
    programs: Result<Programs, CompileError>,
    executable: impl Fn(&str, Bytes) -> Box<dyn Executable>,
) -> BuildResult {
    let (programs, reached) = match programs {
        Ok(programs) => programs,
        Err(error) => return Ok(Err(error.under_submitted_names(&context.plan))),
    };
    let part = |(path, program): (String, Result<Bytes, CompileError>)| {
        let built = program.map(|program| executable(&path, program));
        Part::of_file(&path, built.map_err(|error| error.under_submitted_names(&context.plan)))
    };
    Parts::join(context, programs.into_iter().map(part).collect(), reached)
}

fn prepare(context: &BuildContext, adapter: &Adapter) -> BuildResult<Arc<Prepared>> {
    let (suite, known) = (&context.suite, context.resources.service(PreparedSuites::default));
    let (mut known, key) = (known.0.lock(), suite.digest());
    if let Some(prepared) = known.get(&key) {
        return Ok(Ok(Arc::clone(prepared)));
    }
    let library = match (adapter.library)(&suite.files)? {
        Ok(library) => library,
        Err(error) => return Ok(Err(error)),
    };
    let own =
        suite.files.iter().filter(|(path, _)| is_source(path) && !library.files.contains(*path));
    let sources = own.map(|(path, saved)| (path, parse(path, saved))).collect_vec();
    let all = sources.iter().map(|(_, source)| source).collect_vec();
    let (mut programs, mut helpers) = (Files::new(), Files::new());
    for (path, source) in &sources {
        let is_program = (adapter.is_program)(source, &all);
        let code = (adapter.prepare)(source, is_program).into();
        if !is_program {
            helpers.insert((*path).clone(), code);
        } else if suite.test_files.contains(path) {
            programs.insert((*path).clone(), code);
        }
    }
    let prepared = Arc::new(Prepared { library, programs, helpers });
    Ok(Ok(Arc::clone(known.entry(key).or_insert(prepared))))
}

fn build_programs(
    context: &BuildContext,
    adapter: &Adapter,
    repairs: bool,
    renamed: &[String],
) -> BuildResult<Programs> {
    let prepared = match prepare(context, adapter)? {
        Ok(prepared) => prepared,
        Err(error) => return Ok(Err(error)),
    };
    let work = match Work::new(context, adapter, &prepared.library) {
        Ok(work) => work,
        Err(why) => return Ok(Err(CompileError::new(why))),
    };
    let compiler = Compiler::new(context, &prepared.library, renamed);
    let helpers = prepared.helpers.iter().filter(|(path, _)| !work.included.contains(*path));
    let jobs = (work.subjects.iter().map(Job::Students))
        .chain([true, false].map(|is_adapter| Job::Harness { is_adapter }))
        .chain(helpers.chain(&prepared.programs).map(|(path, code)| Job::Instructors(path, code)))
        .collect_vec();
    let objects = in_parallel(&jobs, |job| match *job {
        Job::Harness { is_adapter } => compiler.harness(is_adapter).map(Ok),
        Job::Students(path) => work.compile(&compiler, path),
        Job::Instructors(path, code) => {
            compiler.instructors(Unit { path, code: code.clone(), pool: &work.for_tests }, repairs)
        }
    });
    let mut objects = objects.into_iter().collect::<Result<Vec<_>, Fault>>()?;
    let of_programs = objects.split_off(jobs.len() - prepared.programs.len());
    let shared = match objects.into_iter().collect::<Result<Vec<Bytes>, _>>() {
        Ok(shared) => shared,
        Err(error) => {
            let failed = prepared.programs.keys().map(|path| (path.clone(), Err(error.clone())));
            return Ok(Ok((failed.collect(), work.reached)));
        }
    };
    let mut reached = work.reached.clone();
    for (job, object) in jobs.iter().zip(&shared) {
        if let Job::Instructors(path, _) = *job
            && link::is_needed_by(object, &shared[..work.subjects.len()])
        {
            if context.suite.private.contains(path) {
                let headline = "it uses a function or a variable that belongs to the tests".into();
                return Ok(Err(CompileError::new(headline)));
            }
            reached.push(path.clone());
        }
    }
    let (mut programs, mut further) = (Vec::new(), None);
    for (path, object) in prepared.programs.keys().zip(of_programs) {
        let mut objects = shared.clone();
        let mut program = match object {
            Ok(object) => {
                objects.push(object);
                compiler.link(&objects)?
            }
            Err(error) => Err(error),
        };
        if program.as_ref().is_err_and(|error| !link::undefined(error).is_empty()) {
            let more = further.take().map_or_else(|| work.compile_further(&compiler), Ok)?;
            if !further.insert(more).is_empty() {
                objects.extend(further.iter().flatten().cloned());
                program = compiler.link(&objects)?;
            }
        }
        programs.push((
            path.clone(),
            match program {
                Err(error) if repairs => compiler.link_with_stubs(&objects, error)?,
                program => program,
            },
        ));
    }
    Ok(Ok((programs, reached)))
}
