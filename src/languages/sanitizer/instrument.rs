//! Adding the sanitizers to a recipe, whether the commands are ours or the spec's.

use super::runtime;
use crate::languages::build::{BuildContext, Recipe};
use crate::languages::paths::file_name;

const SCRIPT: &str = ".whymark/sanitize.sh";
pub const HEADER: &str = include_str!("always_checked.h");
const OBJECT: &str = ".whymark/runtime.o";
/// An instrumented function's frame is several times as large as an optimised one's.
const STACK_BYTES: u64 = 1 << 30;

pub fn instrument(mut recipe: Recipe, context: &BuildContext) -> Recipe {
    let tool = context.toolchain.tools.get("{tool}").and_then(|tool| tool.program.file_name());
    let tool = tool.map_or("cc".into(), |name| name.to_string_lossy());
    for step in &mut recipe.steps {
        // By its bare name, a compiler is found through the script's wrapper.
        match step.first_mut() {
            Some(first) if first == "{tool}" => *first = tool.to_string(),
            Some(first) if first.starts_with('/') => *first = file_name(first).to_owned(),
            _ => {}
        }
        step.splice(0..0, ["/bin/sh", SCRIPT, &tool].map(String::from));
    }
    recipe.files.extend([
        (SCRIPT.to_owned(), include_str!("sanitize.sh").into()),
        (".whymark/always_checked.h".to_owned(), HEADER.into()),
        (runtime::SOURCE_PATH.to_owned(), runtime::SOURCE.into()),
    ]);
    recipe.files.extend(runtime::object(context).map(|object| (OBJECT.to_owned(), object)));
    Recipe {
        fallback: recipe.fallback.map(|other| Box::new(instrument(*other, context))),
        warning_steps: Vec::new(),
        debug_steps: Vec::new(),
        stack: Some(STACK_BYTES),
        ..recipe
    }
}
