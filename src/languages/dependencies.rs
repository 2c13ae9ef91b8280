//! The libraries that a spec names: jars beside it, Python packages, and the system's packages.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::toolchain::{Tool, for_system, on_path, query};
use crate::digest::Digest;
use crate::model::{Fault, Files};
use crate::text;

#[derive(Clone, Debug, Default)]
pub struct Dependencies {
    /// All in one folder, which is named after their contents.
    pub jars: Files,
    /// What the spec names, which must be installed with `whymark setup`.
    pub pip: Vec<String>,
    pub apt: Vec<String>,
    /// What the test frameworks need. Copies that the machine has already will do.
    pub framework_pip: Vec<String>,
    pub framework_apt: Vec<String>,
    /// The command that installs them.
    pub setup_command: String,
}

impl Dependencies {
    /// Jars keep their own names, since one may name another in its manifest.
    pub fn jar_folder(jars: Files) -> Files {
        let mut digest = Digest::default();
        jars.iter().for_each(|(name, contents)| _ = digest.add(name).add(contents));
        let folder = format!("whymark-lib-{:.16}", digest.hex());
        jars.into_iter().map(|(name, contents)| (format!("{folder}/{name}"), contents)).collect()
    }

    pub fn all_pip(&self) -> Vec<&String> {
        let is_named = |name: &&String| {
            let plain = |text: &str| text.to_lowercase().replace('_', "-");
            let is_gap = |c: char| !c.is_alphanumeric() && !"-.".contains(c);
            self.pip.iter().any(|own| plain(own).split(is_gap).next() == Some(name))
        };
        self.pip.iter().chain(self.framework_pip.iter().filter(|name| !is_named(name))).collect()
    }

    pub fn all_apt(&self) -> Vec<&String> {
        self.apt.iter().chain(&self.framework_apt).collect()
    }

    pub fn not_installed(&self, what: &str) -> Fault {
        Fault(format!("{what} is not installed; run `{}`", self.setup_command))
    }

    /// The folder that `install_pip` fills. It exists only once it is complete.
    fn environment(&self, python: &Tool, cache: &Path) -> PathBuf {
        let mut digest = Digest::default();
        digest.add_json(&self.all_pip()).add(&python.version).add_json(&python.program);
        cache.join("environments").join(format!("{:.24}", digest.hex()))
    }

    /// `None` where Python's own packages are to be used.
    pub fn installed_pip(
        &self,
        python: &Tool,
        cache: Option<&Path>,
    ) -> Result<Option<PathBuf>, Fault> {
        let folder = cache.map(|cache| self.environment(python, cache)).filter(|at| at.is_dir());
        match (&folder, self.pip.as_slice()) {
            (None, [first, ..]) => Err(self.not_installed(first)),
            _ => Ok(folder),
        }
    }

    /// Says whether there was anything to do. pip shows its own progress and errors.
    pub fn install_pip(&self, python: &Tool, cache: &Path) -> Result<bool, Fault> {
        let folder = self.environment(python, cache);
        let modules = self.framework_pip.join(", ").replace('-', "_");
        let has_frameworks =
            || query(&python.program, &["-I", "-c", &format!("import {modules}")], &[]).is_ok();
        if folder.is_dir() || self.pip.is_empty() && has_frameworks() {
            return Ok(false);
        }
        let failed = |error| Fault::could_not(format_args!("write {}", folder.display()), error);
        let parent = folder.parent().unwrap_or(cache);
        std::fs::create_dir_all(parent).map_err(failed)?;
        let staging = tempfile::TempDir::new_in(parent).map_err(failed)?;
        let target = staging.path().join("packages");
        let mut pip = Command::new(&python.program);
        pip.env("PYTHONUTF8", "1");
        pip.args(["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--target"]);
        // Away from the current folder, where a student's `pip.py` could be.
        pip.arg(&target).arg("--").args(self.all_pip()).current_dir(staging.path());
        if !pip.status().is_ok_and(|status| status.success()) {
            let hint = for_system(". On Debian or Ubuntu, pip itself is in python3-pip", "", "");
            return Err(Fault(format!(
                "pip could not install {}; see its message above{hint}",
                text::list(self.all_pip(), "and")
            )));
        }
        // Another whymark may have finished first.
        std::fs::rename(&target, &folder)
            .or_else(|e| if folder.is_dir() { Ok(()) } else { Err(failed(e)) })?;
        Ok(true)
    }
}

/// Those of the packages that are not installed. `None` on a system without dpkg.
pub fn missing_apt<'p>(packages: &[&'p String]) -> Option<Vec<&'p String>> {
    let format = "--showformat=${db:Status-Status} ${Package} ${Provides}\n";
    let listing = query(&on_path("dpkg-query")?, &["--show", format], &[]).ok()?;
    let lines = listing.lines().filter_map(|line| line.strip_prefix("installed "));
    let installed: HashSet<&str> = lines.flat_map(|line| line.split([' ', ','])).collect();
    Some(packages.iter().copied().filter(|name| !installed.contains(name.as_str())).collect())
}

pub fn apt_command(packages: &[&String]) -> String {
    let names: Vec<&str> = packages.iter().map(|name| name.as_str()).collect();
    format!("sudo apt install {}", names.join(" "))
}
