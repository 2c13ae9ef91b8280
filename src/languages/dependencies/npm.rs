//! JavaScript's packages.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use super::install::{environment, install_at, installer, run_installer};
use crate::digest::Digest;
use crate::disk;
use crate::model::{Bytes, Fault, Files};
use crate::text;

pub const LOCK_FILE: &str = "package-lock.json";
const PACKAGE_KEYS: [&str; 3] = ["dependencies", "devDependencies", "optionalDependencies"];

#[derive(Clone, Debug)]
pub struct NpmProject {
    /// Only what names packages, so that none of its own scripts is run.
    pub manifest: Value,
    pub lock: Option<Bytes>,
    /// The spec names a manifest, so that the machine's own packages will not do.
    pub is_named: bool,
}

impl NpmProject {
    /// From staff's `package.json`, if the spec names one. `None` if nothing is needed.
    pub fn new(
        saved: Option<&[u8]>,
        lock: Option<Bytes>,
        frameworks: &[&str],
    ) -> Result<Option<NpmProject>, String> {
        let read = |saved| serde_json::from_str::<Map<String, Value>>(&text::decode(saved));
        let mut fields =
            saved.map(read).transpose().map_err(|e| e.to_string())?.unwrap_or_default();
        fields.retain(|key, value| {
            value.is_object() && (PACKAGE_KEYS.contains(&key.as_str()) || key == "overrides")
        });
        let mut project = NpmProject { manifest: fields.into(), lock, is_named: saved.is_some() };
        for name in frameworks {
            if !project.names().contains(name) {
                project.manifest["dependencies"][name] = json!("*");
            }
        }
        Ok(Some(project).filter(|project| !project.names().is_empty()))
    }

    pub fn names(&self) -> Vec<&str> {
        let tables = PACKAGE_KEYS.iter().filter_map(|key| self.manifest[key].as_object());
        tables.flat_map(|table| table.keys().map(String::as_str)).collect()
    }

    fn folder(&self, cache: &Path) -> PathBuf {
        environment(cache, Digest::default().add_json(&self.manifest).add_json(&self.lock))
    }

    /// Its `node_modules`.
    pub fn installed(&self, cache: Option<&Path>) -> Option<PathBuf> {
        cache.map(|cache| self.folder(cache).join("node_modules")).filter(|at| at.is_dir())
    }

    /// Says whether there was anything to do.
    pub fn install(&self, cache: &Path) -> Result<bool, Fault> {
        if self.installed(Some(cache)).is_some() {
            return Ok(false);
        }
        install_at(&self.folder(cache), |staging| {
            let (project, mut npm) = (staging.join("project"), installer("npm", "npm")?);
            let mut files =
                Files::from([("package.json".to_owned(), self.manifest.to_string().into())]);
            files.extend(self.lock.clone().map(|lock| (LOCK_FILE.to_owned(), lock)));
            disk::write_all(&project, &files)?;
            npm.args(["install", "--include=dev", "--no-audit", "--no-fund", "--loglevel=error"]);
            run_installer(("npm", npm), &project, &text::some_of(&self.names(), 3), "")?;
            Ok(project)
        })?;
        Ok(true)
    }
}
