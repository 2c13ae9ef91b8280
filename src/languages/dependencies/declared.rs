//! What a spec and its test frameworks depend on.

use super::maven::MavenProject;
use super::npm::NpmProject;
use crate::digest::Digest;
use crate::model::{Fault, Files};

#[derive(Clone, Debug, Default)]
pub struct Dependencies {
    /// All in one folder, which is named after their contents.
    pub jars: Files,
    /// What the spec names, which must be installed with `whymark setup`.
    pub pip: Vec<String>,
    pub apt: Vec<String>,
    /// With what the test frameworks need.
    pub npm: Option<NpmProject>,
    /// Once it is installed, its jars are among `jars`.
    pub maven: Option<MavenProject>,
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
}
