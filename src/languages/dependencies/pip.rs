//! Python's packages.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::declared::Dependencies;
use super::install::{environment, install_at, run_installer};
use crate::digest::Digest;
use crate::languages::toolchain::{Tool, for_system, query};
use crate::model::Fault;
use crate::text;

impl Dependencies {
    /// The folder that `install_pip` fills. It exists only once it is complete.
    fn pip_folder(&self, python: &Tool, cache: &Path) -> PathBuf {
        let mut digest = Digest::default();
        digest.add_json(&self.all_pip()).add(&python.version).add_json(&python.program);
        environment(cache, &digest)
    }

    /// `None` where Python's own packages are to be used.
    pub fn installed_pip(
        &self,
        python: &Tool,
        cache: Option<&Path>,
    ) -> Result<Option<PathBuf>, Fault> {
        let folder = cache.map(|cache| self.pip_folder(python, cache)).filter(|at| at.is_dir());
        match (&folder, self.pip.as_slice()) {
            (None, [first, ..]) => Err(self.not_installed(first)),
            _ => Ok(folder),
        }
    }

    /// Says whether there was anything to do. pip shows its own progress and errors.
    pub fn install_pip(&self, python: &Tool, cache: &Path) -> Result<bool, Fault> {
        let folder = self.pip_folder(python, cache);
        let modules = self.framework_pip.join(", ").replace('-', "_");
        let has_frameworks =
            || query(&python.program, &["-I", "-c", &format!("import {modules}")], &[]).is_ok();
        if folder.is_dir() || self.pip.is_empty() && has_frameworks() {
            return Ok(false);
        }
        install_at(&folder, |staging| {
            let mut pip = Command::new(&python.program);
            pip.env("PYTHONUTF8", "1");
            pip.args(["-m", "pip", "install", "--quiet", "--disable-pip-version-check"]);
            pip.args(["--target", "packages", "--"]).args(self.all_pip());
            let hint = for_system(". On Debian or Ubuntu, pip itself is in python3-pip", "", "");
            run_installer(("pip", pip), staging, &text::list(self.all_pip(), "and"), hint)?;
            Ok(staging.join("packages"))
        })?;
        Ok(true)
    }
}
