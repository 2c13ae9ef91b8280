//! Compiling the harness once for each Python. That takes a sixth of a short suite's time.

use crate::languages::build::{BuildContext, Compilation, OUTPUT, Recipe, command};
use crate::languages::{paths, records};
use crate::model::Files;

pub const COMPILED_SCRIPT: &str = "whymark_harness.pyc";

/// The script's bytecode and the `__pycache__` of these modules. Any failure just means doing without.
pub fn compiled(context: &BuildContext, modules: &Files) -> Files {
    let mut files = modules.clone();
    files.insert("compile.py".to_owned(), include_str!("compile_harness.py").into());
    let steps = vec![command(&format!("{{tool}} -I compile.py {OUTPUT}"))];
    let compilation = Compilation { context, recipe: Recipe { files, steps, ..Recipe::default() } };
    let is_kept = context.resources.cache.is_some();
    let written = is_kept.then(|| compilation.stored().ok()?.ok()).flatten().unwrap_or_default();
    let file = |record: records::Record<'_>| {
        (paths::normalize(&record.text(0)), record.bytes(1).to_vec().into())
    };
    records::read(&written).into_iter().map(file).collect()
}
