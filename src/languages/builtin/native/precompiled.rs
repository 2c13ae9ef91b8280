//! GCC's precompiled headers, which are kept in the cache.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::Path;

use itertools::Itertools;
use parking_lot::Mutex;

use super::opening::opening_headers;
use crate::disk;
use crate::languages::build::{self, BuildContext, Compilation, Recipe, command};
use crate::model::Files;

/// The name of the header that stands before a source.
pub const PRELUDE: &str = "whymark-prelude.h";
/// Each takes up to 100 MB.
const MAX_KEPT: usize = 10;
/// Precompiling takes about as long as this many uses save.
const COMMON_USES: usize = 4;
/// For one command, so that students' headers never push a framework's out of the cache.
const MAX_COMMON: usize = 4;
/// Of headers that were met and not precompiled.
const MAX_REMEMBERED: usize = 256;
/// Where a compiler finds the files of the cache.
pub const SHARED: &str = "../shared/";

/// How often this command has met each header that students begin with, by its key.
#[derive(Default)]
struct Uses(Mutex<BTreeMap<String, usize>>);

pub fn is_gcc(context: &BuildContext) -> bool {
    let tool = context.toolchain.tools.get("{tool}");
    cfg!(target_os = "linux") && tool.is_some_and(|tool| tool.version.starts_with('g'))
}

/// Counts one more use of a header, and says whether it is worth precompiling. One that an earlier
/// command met is, since a student checks the same program again and again.
pub fn is_common(header: &Compilation<'_>) -> bool {
    let Some(cache) = &header.context.resources.cache else { return false };
    let (key, uses) = (header.key(), header.context.resources.service(Uses::default));
    if cache.join("precompiled").join(&key).exists() {
        return true;
    }
    let mut uses = uses.0.lock();
    let has_room = uses.values().filter(|&&count| count == COMMON_USES).count() < MAX_COMMON;
    let count = uses.entry(key).or_insert_with_key(|key| {
        let folder = cache.join("headers-met");
        let was_met = folder.join(key).exists();
        let _ = fs::create_dir_all(&folder).and_then(|()| fs::write(folder.join(key), ""));
        build::remove_oldest(&folder, MAX_REMEMBERED);
        if was_met { COMMON_USES - 1 } else { 0 }
    });
    *count += usize::from(has_room && *count < COMMON_USES);
    *count == COMMON_USES
}

/// The context in which the compiler finds [`PRELUDE`] and what `header` makes of it. Any failure just
/// means doing without.
pub fn shared(header: &Compilation<'_>) -> Option<BuildContext> {
    let all = header.context.resources.cache.as_ref()?.join("precompiled");
    let paths = header.alone(|key| {
        let folder = all.join(key);
        let paths = [folder.join(PRELUDE), folder.join(format!("{PRELUDE}.gch"))];
        if !paths.iter().all(|path| path.is_file()) {
            store(&paths[1], &header.run().ok()?.ok()?)?;
            store(&paths[0], header.recipe.files.get(PRELUDE)?)?;
            build::remove_oldest(&all, MAX_KEPT);
        }
        build::mark_used(&folder);
        Some(paths)
    })?;
    let mut context = header.context.clone();
    context.toolchain.access.shared_files.extend(paths);
    Some(context)
}

/// As [`shared`], for a program whose sources all begin with the same common headers. `step` builds it.
pub fn common_opening(context: &BuildContext, step: &[String]) -> Option<BuildContext> {
    if !is_gcc(context) || step.first()? != "{tool}" {
        return None;
    }
    let openings = context.plan.sources.iter().map(|path| opening_headers(path, &context.files));
    let text = openings.dedup().exactly_one().ok()??;
    let options = step.iter().take_while(|word| *word != "{sources}").cloned();
    let precompile = options.chain(command(&format!("-x c++-header {PRELUDE} -o {{output}}")));
    let files = Files::from([(PRELUDE.to_owned(), text.into())]);
    let recipe = Recipe { files, steps: vec![precompile.collect()], ..Recipe::default() };
    shared(&Some(Compilation { context, recipe }).filter(is_common)?)
}

/// A compiler would blame the student for a file that a power cut left half written.
fn store(path: &Path, contents: &[u8]) -> Option<()> {
    disk::replace_with(path, |mut file| file.write_all(contents).and_then(|()| file.sync_all()))
        .ok()
}
