//! Compiling `runtime.c` once for each compiler. It takes longer than most programs do.

use std::collections::BTreeMap;
use std::fs;

use parking_lot::Mutex;

use crate::digest::Digest;
use crate::disk;
use crate::languages::build::{BuildContext, OUTPUT, Recipe, command, run_steps};
use crate::languages::toolchain::runner_version;
use crate::model::{Bytes, Files};

pub const SOURCE_PATH: &str = ".whymark/runtime.c";
pub const SOURCE: &str = include_str!("runtime.c");

/// By the digest of the compiler and the source.
#[derive(Default)]
struct Objects(Mutex<BTreeMap<String, Option<Bytes>>>);

/// `None` if the language's own compiler cannot make it. The build's script then tries.
pub fn object(context: &BuildContext) -> Option<Bytes> {
    let tool = context.toolchain.tools.get("{tool}")?;
    let key = Digest::default().add(runner_version()).add_json(tool).add(SOURCE).hex();
    let name = format!("toolchains/sanitizer-{key:.24}.o");
    let path = context.resources.cache.as_ref().map(|cache| cache.join(name));
    let read_or_compile = || {
        if let Some(stored) = path.as_deref().and_then(|path| read_checked(&fs::read(path).ok()?)) {
            return Some(stored);
        }
        let object = compile(context)?;
        if let Some(path) = &path {
            // A cache that cannot be written only costs time.
            let _ = disk::replace(path, &[&checksum(&object)[..], &object].concat());
        }
        Some(object)
    };
    let objects = context.resources.service(Objects::default);
    objects.0.lock().entry(key).or_insert_with(read_or_compile).clone()
}

fn checksum(object: &[u8]) -> [u8; 32] {
    Digest::default().add(object).bytes()
}

/// A damaged file would fail every later link.
fn read_checked(stored: &[u8]) -> Option<Bytes> {
    let (sum, object) = stored.split_first_chunk()?;
    (*sum == checksum(object)).then(|| object.to_vec().into())
}

/// With none of the submission's files, since every submission links the result.
fn compile(context: &BuildContext) -> Option<Bytes> {
    let files = Files::from([(SOURCE_PATH.to_owned(), SOURCE.into())]);
    let context = BuildContext { files, ..context.clone() };
    let steps = [command(&format!("{{tool}} -x c -c {SOURCE_PATH} -o {OUTPUT}"))];
    run_steps(&context, &Recipe::default(), &steps).ok()?.ok()?.files.remove(OUTPUT)
}
