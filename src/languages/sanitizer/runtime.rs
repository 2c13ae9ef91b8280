//! Compiling `runtime.c` once for each compiler. It takes longer than most programs do.

use crate::languages::build::{BuildContext, Compilation, OUTPUT, Recipe, command};
use crate::model::{Bytes, Files};

pub const SOURCE_PATH: &str = ".whymark/runtime.c";
pub const SOURCE: &str = include_str!("runtime.c");

/// `None` if the language's own compiler cannot make it. The build's script then tries.
pub fn object(context: &BuildContext) -> Option<Bytes> {
    context.toolchain.tools.get("{tool}")?;
    let recipe = Recipe {
        files: Files::from([(SOURCE_PATH.to_owned(), SOURCE.into())]),
        steps: vec![command(&format!("{{tool}} -x c -c {SOURCE_PATH} -o {OUTPUT}"))],
        ..Recipe::default()
    };
    Compilation { context, recipe }.stored().ok()?.ok()
}
