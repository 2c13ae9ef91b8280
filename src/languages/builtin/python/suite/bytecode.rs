//! Compiling the harness and the tests once for each Python. Any failure just means doing without.

use std::time::Duration;

use crate::languages::build::{BuildContext, Compilation, OUTPUT, Recipe, command};
use crate::languages::{paths, records};
use crate::model::{Bytes, Files};

pub const COMPILED_SCRIPT: &str = "whymark_harness.pyc";
pub const REWRITTEN_TESTS: &str = "rewritten-tests";
/// For less, pytest's rewriting is too quick to repay the start of another Python.
const MIN_REWRITTEN_BYTES: usize = 1000;
const STEP_TIME: Duration = Duration::from_secs(90);

/// What `script` writes, where there is a cache to keep that in.
fn stored(context: &BuildContext, script: &str, mut files: Files) -> Option<Bytes> {
    context.resources.cache.as_ref()?;
    files.insert("script.py".to_owned(), script.into());
    let steps = vec![command(&format!("{{tool}} -s -B script.py {OUTPUT}"))];
    let recipe = Recipe { files, steps, step_time: Some(STEP_TIME), ..Recipe::default() };
    Compilation { context, recipe }.stored().ok()?.ok()
}

/// The tests with their assertions rewritten, which is two thirds of pytest's work on a long file.
pub fn rewritten_tests(context: &BuildContext, folder: &Files) -> Option<(String, Bytes)> {
    let tests = context.suite.test_files.iter().filter_map(|path| folder.get(path).cloned());
    let files: Files = (0..).map(|number| format!("tests/{number}.py")).zip(tests).collect();
    if files.values().map(|code| code.len()).sum::<usize>() < MIN_REWRITTEN_BYTES {
        return None;
    }
    Some((REWRITTEN_TESTS.to_owned(), stored(context, include_str!("rewrite_asserts.py"), files)?))
}

/// The script's bytecode and the `__pycache__` of these modules, which save a sixth of a short suite's time.
pub fn compiled(context: &BuildContext, modules: &Files) -> Files {
    let written =
        stored(context, include_str!("compile_harness.py"), modules.clone()).unwrap_or_default();
    let file = |record: records::Record<'_>| {
        (paths::normalize(&record.text(0)), record.bytes(1).to_vec().into())
    };
    records::read(&written).into_iter().map(file).collect()
}
