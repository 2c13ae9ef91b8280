//! Java's libraries, which Maven fetches. It builds nothing.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::install::{environment, install_at, installer, run_installer};
use crate::digest::Digest;
use crate::disk;
use crate::model::{Fault, Files};

/// A jar's name before its version, and what Surefire adds of that version to run JUnit 5.
const RUNNERS: [(&str, &str); 2] = [
    ("junit-jupiter-api-", "org.junit.jupiter:junit-jupiter-engine"),
    ("junit-platform-commons-", "org.junit.platform:junit-platform-launcher"),
];

#[derive(Clone, Debug)]
pub struct MavenProject {
    pub pom: String,
    /// By their names. `None` until they are installed.
    pub jars: Option<Files>,
}

impl MavenProject {
    pub fn new(pom: String, cache: Option<&Path>) -> MavenProject {
        MavenProject { jars: cache.and_then(|cache| jars_in(&folder(&pom, cache))), pom }
    }

    /// The error is the first that is not `group:artifact:version`.
    pub fn pom_of(coordinates: &[String]) -> Result<String, &String> {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || ":._-+[](),".contains(c);
        let dependency = |written: &'_ String| {
            let parts = written.split(':').filter(|part| !part.is_empty()).collect_tuple();
            let (group, artifact, version) = parts.filter(|_| written.chars().all(is_plain))?;
            Some(format!("<dependency>{}</dependency>", identity(group, artifact, version)))
        };
        let all: Result<String, _> =
            coordinates.iter().map(|one| dependency(one).ok_or(one)).collect();
        let own = identity("whymark", "dependencies", "1");
        Ok(format!(
            "<project><modelVersion>4.0.0</modelVersion>{own}<dependencies>{}</dependencies></project>",
            all?
        ))
    }

    /// Says whether there was anything to do.
    pub fn install(&self, cache: &Path) -> Result<bool, Fault> {
        if self.jars.is_some() {
            return Ok(false);
        }
        install_at(&folder(&self.pom, cache), |staging| {
            let target = staging.join("jars");
            fs::create_dir(&target).map_err(|e| Fault::could_not("make a folder", e))?;
            copy_dependencies(&self.pom, staging)?;
            let jars = jars_in(&target).unwrap_or_default();
            let runner = |(start, artifact): (&str, &str)| {
                let version =
                    jars.keys().find_map(|name| name.strip_prefix(start)?.strip_suffix(".jar"))?;
                Some(format!("{artifact}:{version}"))
            };
            let runners = RUNNERS.into_iter().filter_map(runner).collect_vec();
            if let Some(pom) = MavenProject::pom_of(&runners).ok().filter(|_| !runners.is_empty()) {
                copy_dependencies(&pom, staging)?;
            }
            Ok(target)
        })?;
        Ok(true)
    }
}

fn identity(group: &str, artifact: &str, version: &str) -> String {
    format!(
        "<groupId>{group}</groupId><artifactId>{artifact}</artifactId><version>{version}</version>"
    )
}

fn folder(pom: &str, cache: &Path) -> PathBuf {
    environment(cache, Digest::default().add(pom))
}

fn copy_dependencies(pom: &str, staging: &Path) -> Result<(), Fault> {
    disk::replace(&staging.join("pom.xml"), pom.as_bytes())?;
    let mut maven = installer("mvn", "maven")?;
    maven.args([
        "--batch-mode",
        "--quiet",
        "dependency:copy-dependencies",
        "-DoutputDirectory=jars",
    ]);
    run_installer(("Maven", maven), staging, "the spec's libraries", "")
}

/// By their names. One that cannot be read is left out.
pub fn jars_in(folder: &Path) -> Option<Files> {
    let read = |entry: fs::DirEntry| {
        let name = entry.file_name().into_string().ok().filter(|name| name.ends_with(".jar"))?;
        Some((name, fs::read(entry.path()).ok()?.into()))
    };
    Some(fs::read_dir(folder).ok()?.flatten().filter_map(read).collect())
}
