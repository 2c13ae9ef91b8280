//! Counting the steps of a compiled program. The compiler puts a call into each block of machine code, also
//! in the library's templates, and `counter.c` stands in for the C library's functions on memory and strings.

use super::build::{Recipe, command};

const SOURCE: &str = ".whymark/counter.c";
/// Not optimised, so that the work is that of the code as it is written.
pub const C_FLAGS: &str = "-O0 -fno-builtin -fsanitize-coverage=trace-pc .whymark/counter.o -ldl";
pub const RUST_FLAGS: &str = "-C opt-level=0 -C debug-assertions=off -C overflow-checks=off -C passes=sancov-module \
    -C llvm-args=-sanitizer-coverage-level=3 -C llvm-args=-sanitizer-coverage-trace-pc -C link-arg=.whymark/counter.o";

/// A recipe without `counting_flags` is left as it is.
pub fn instrument(mut recipe: Recipe) -> Recipe {
    if recipe.counting_flags.is_empty() {
        return recipe;
    }
    recipe.steps.iter_mut().for_each(|step| step.extend(command(recipe.counting_flags)));
    recipe.steps.insert(
        0,
        command(&format!("cc -O1 -fPIC -fno-builtin -c {SOURCE} -o .whymark/counter.o")),
    );
    recipe.files.insert(SOURCE.to_owned(), include_str!("counter.c").into());
    Recipe {
        fallback: recipe.fallback.map(|other| Box::new(instrument(*other))),
        warning_steps: Vec::new(),
        debug_steps: Vec::new(),
        ..recipe
    }
}
