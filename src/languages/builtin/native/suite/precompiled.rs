//! GCC's precompiled headers, which are kept in the cache.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;

use crate::disk;
use crate::languages::build::{self, Compilation};

/// The name of the header that stands before a source.
pub const PRELUDE: &str = "whymark-prelude.h";
/// Each takes up to 100 MB.
const MAX_KEPT: usize = 10;
/// Precompiling takes about as long as this many uses save.
const COMMON_USES: usize = 4;
/// For one command, so that students' headers never push a framework's out of the cache.
const MAX_COMMON: usize = 4;

/// The steps that precompile a header, and its text.
type Header = (Vec<Vec<String>>, String);

/// How often this command has met each header that students begin with.
#[derive(Default)]
pub struct Uses(Mutex<BTreeMap<Header, usize>>);

impl Uses {
    /// Counts one more use, and says whether the header is worth precompiling.
    pub fn is_common(&self, steps: &[Vec<String>], header: &str) -> bool {
        let mut uses = self.0.lock();
        let has_room = uses.values().filter(|&&count| count == COMMON_USES).count() < MAX_COMMON;
        let count = uses.entry((steps.to_vec(), header.to_owned())).or_default();
        *count += usize::from(has_room && *count < COMMON_USES);
        *count == COMMON_USES
    }
}

/// The paths of [`PRELUDE`] and of what `compilation` makes of it. Any failure just means doing without.
pub fn stored(compilation: &Compilation<'_>) -> Option<[PathBuf; 2]> {
    let all = compilation.context.resources.cache.as_ref()?.join("precompiled");
    compilation.alone(|key| {
        let folder = all.join(key);
        let paths = [folder.join(PRELUDE), folder.join(format!("{PRELUDE}.gch"))];
        if !paths.iter().all(|path| path.is_file()) {
            store(&paths[1], &compilation.run().ok()?.ok()?)?;
            store(&paths[0], compilation.recipe.files.get(PRELUDE)?)?;
            build::remove_oldest(&all, MAX_KEPT);
        }
        build::mark_used(&folder);
        Some(paths)
    })
}

/// A compiler would blame the student for a file that a power cut left half written.
fn store(path: &Path, contents: &[u8]) -> Option<()> {
    disk::replace_with(path, |mut file| file.write_all(contents).and_then(|()| file.sync_all()))
        .ok()
}
