//! Starting a test program, under `turns.c` or by itself.

use std::collections::BTreeSet;

use super::super::symbols::Symbolizer;
use super::adapter::Adapter;
use crate::languages::build::{BuildContext, Executable, OUTPUT, Overhead, command};
use crate::languages::crash::Frame;
use crate::languages::records;
use crate::languages::sanitizer::{self, SanitizerReport};
use crate::languages::suite::{self, PLAIN_RESULTS, PlainSuite, ResidentSuite, Started};
use crate::model::{Bytes, Fault, Files, Limits};
use crate::sandbox::{Outcome, Place};

/// For the framework, and the child of a death test.
const OVERHEAD: Overhead = Overhead::new(50, 32, 4);

pub fn resident(
    context: &BuildContext,
    adapter: &'static Adapter,
    path: &str,
    program: Bytes,
) -> Box<dyn Executable> {
    let (symbols, prefix) = (Symbolizer::new(program.clone()), format!("{path}::"));
    let start = move |context: &BuildContext, _: &Limits| {
        let mut started = start(context, &program, adapter.arguments)?;
        let request = started.sandbox.path(Place::Input, "request");
        started.launch.environment.insert("WHYMARK_REQUEST".into(), request);
        Ok(started)
    };
    let complete = move |context: &BuildContext, outcome: &mut Outcome| {
        outcome.reports = symbols.complete(context, &outcome.reports);
        add_sanitizers_lines(context, &symbols, &mut outcome.files);
    };
    let (mut request, (students, instructors)) = (Vec::new(), suite::owners(context));
    records::write(&mut request, [path, &prefix]);
    Box::new(ResidentSuite {
        request,
        students,
        instructors,
        prefix,
        collect: Vec::from_iter(context.is_sanitized.then(|| sanitizer::REPORT_FILE.to_owned())),
        complete: Some(Box::new(complete)),
        ..ResidentSuite::new(Box::new(start), suite::folder_of_compiled(context), OVERHEAD)
    })
}

pub fn plain(
    context: &BuildContext,
    adapter: &'static Adapter,
    path: &str,
    program: Bytes,
) -> Box<dyn Executable> {
    let ((arguments, read), path) = (adapter.plain, path.to_owned());
    Box::new(PlainSuite {
        start: Box::new(move |context, _| start(context, &program, arguments)),
        read: Box::new(move |report| read(&path, report)),
        folder: suite::folder_of_compiled(context),
        overhead: OVERHEAD,
    })
}

fn start(context: &BuildContext, program: &Bytes, arguments: &str) -> Result<Started, Fault> {
    let mut sandbox = context.open_sandbox()?;
    sandbox.put(Place::Program, &Files::from([(OUTPUT.to_owned(), program.clone())]));
    let words = command(&format!("{{program}}{{output}} {arguments}"));
    let values = [("program", &*sandbox.path(Place::Program, "")), ("results", PLAIN_RESULTS)];
    let mut launch = context.launch(&words, &sandbox, &values);
    // The leak checker of a spec's `-fsanitize` needs ptrace, which the sandbox refuses.
    launch.environment.insert("LSAN_OPTIONS".into(), "detect_leaks=0".into());
    Ok(Started { sandbox, launch, uncharged: Vec::new() })
}

/// Each test file is another program, so the addresses in a report are looked up at once.
fn add_sanitizers_lines(context: &BuildContext, symbols: &Symbolizer, files: &mut Files) {
    let report =
        files.get(sanitizer::REPORT_FILE).and_then(|written| SanitizerReport::read(written));
    let Some(report) = report else { return };
    let addresses: BTreeSet<u64> = report.addresses().collect();
    let (students, _) = suite::owners(context);
    let own = |(address, frames): (u64, Vec<Frame>)| {
        let frame = frames.into_iter().next()?;
        let is_tests = context.suite.test_files.contains(&frame.file)
            || context.suite.private.contains(&frame.file);
        let file = students.get(&frame.file).or(Some(&frame.file).filter(|_| is_tests))?.clone();
        Some((address, Frame { file, ..frame }))
    };
    files.extend([sanitizer::lines_file(
        symbols.frames(context, &addresses).into_iter().filter_map(own),
    )]);
}
