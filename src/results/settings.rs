//! How a folder was graded, for `regrade` to do it again.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// The arguments of `grade` as they were typed, by their long names.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct GradeSettings {
    /// A flag without a value has an empty one.
    pub flags: BTreeMap<String, String>,
    /// Stored relative to the results folder, so that it can be moved with what they name.
    pub paths: BTreeMap<String, PathBuf>,
}

impl GradeSettings {
    pub fn has(&self, name: &str) -> bool {
        self.flags.contains_key(name) || self.paths.contains_key(name)
    }

    pub fn remove(&mut self, name: &str) {
        self.flags.remove(name);
        self.paths.remove(name);
    }

    /// These settings, with `newer` in place of those of the same name.
    pub fn overridden_by(mut self, newer: GradeSettings) -> GradeSettings {
        newer.flags.keys().chain(newer.paths.keys()).for_each(|name| self.remove(name));
        self.flags.extend(newer.flags);
        self.paths.extend(newer.paths);
        self
    }

    /// With paths that were relative to the folder `from` made relative to the folder `to`.
    pub(super) fn rebased(&self, from: &Path, to: &Path) -> GradeSettings {
        let rebase = |path: &Path| {
            let path = from.join(path);
            // A link that the user named stays a link, since they may point it at a newer file.
            let real = match path.parent().zip(path.file_name()) {
                Some((folder, name)) => folder.canonicalize().ok()?.join(name),
                None => path.canonicalize().ok()?,
            };
            let relative = pathdiff::diff_paths(real, to.canonicalize().ok()?)?;
            let portable = relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
            Some(PathBuf::from(if portable.is_empty() { "." } else { &portable }))
        };
        let paths = self.paths.iter();
        let paths =
            paths.map(|(name, path)| (name.clone(), rebase(path).unwrap_or(from.join(path))));
        GradeSettings { flags: self.flags.clone(), paths: paths.collect() }
    }
}
