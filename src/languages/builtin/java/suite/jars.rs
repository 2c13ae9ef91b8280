//! Which versions of JUnit some tests use, and where its jars come from.

use std::path::Path;
use std::{env, io};

use itertools::Itertools;

use super::super::compiler::Library;
use crate::disk;
use crate::languages::dependencies::{Dependencies, jars_in};
use crate::languages::paths::file_name;
use crate::languages::suite::{Packages, parse};
use crate::languages::toolchain::for_system;
use crate::model::{Fault, Files};
use crate::syntax::ParsedFile;

/// Where Debian and Ubuntu keep their jars.
const SYSTEM_FOLDER: &str = "/usr/share/java";
/// Names a folder of JUnit's jars, to be used in place of the system's.
pub const JUNIT_VARIABLE: &str = "WHYMARK_JUNIT";

pub struct Version {
    /// The adapter's class, which is also the name of its file.
    pub adapter: &'static str,
    pub source: &'static str,
    /// The class and the source of the runner that `verify` compares with.
    pub plain: (&'static str, &'static str),
    /// Its name in Debian.
    package: &'static str,
    /// Whether three parts of a dotted name in the code are from its packages.
    is_named_by: fn([&str; 3]) -> bool,
    /// A class that is needed, and the system's jars that supply it if the spec's do not. Those that
    /// a manifest names are listed too, since Java 8's compiler misreads an absolute path there.
    parts: &'static [(&'static str, &'static [&'static str])],
}

static VERSIONS: [Version; 2] = [
    Version {
        adapter: "JUnit4Adapter",
        source: include_str!("JUnit4Adapter.java"),
        plain: ("PlainJUnit4", include_str!("PlainJUnit4.java")),
        package: "junit4",
        is_named_by: |name| match name {
            ["org", "junit", next] => !["jupiter", "platform"].contains(&next),
            [first, second, _] => [first, second] == ["junit", "framework"],
        },
        parts: &[
            ("org/junit/runner/JUnitCore.class", &["junit4.jar"]),
            ("org/hamcrest/SelfDescribing.class", &["hamcrest.jar"]),
        ],
    },
    Version {
        adapter: "JUnit5Adapter",
        source: include_str!("JUnit5Adapter.java"),
        plain: ("PlainJUnit5", include_str!("PlainJUnit5.java")),
        package: "junit5",
        is_named_by: |name| name == ["org", "junit", "jupiter"],
        parts: &[
            (
                "org/junit/jupiter/api/Test.class",
                &[
                    "junit-jupiter-api.jar",
                    "junit-jupiter-params.jar",
                    "junit-platform-commons.jar",
                    "opentest4j.jar",
                    "apiguardian-api.jar",
                ],
            ),
            ("org/junit/jupiter/engine/JupiterTestEngine.class", &["junit-jupiter-engine.jar"]),
            (
                "org/junit/platform/launcher/Launcher.class",
                &["junit-platform-launcher.jar", "junit-platform-engine.jar"],
            ),
        ],
    },
];

pub fn is_test(path: &str, text: &str) -> bool {
    path.ends_with(".java") && !versions_in(&[ParsedFile::new(path, text)]).is_empty()
}

pub fn versions(files: &Files) -> Vec<&'static Version> {
    let sources = files.iter().filter(|(path, _)| path.ends_with(".java"));
    versions_in(&Vec::from_iter(sources.map(|(path, saved)| parse(path, saved))))
}

/// Those that the code imports, or names in full as in `@org.junit.Test`.
fn versions_in(sources: &[ParsedFile]) -> Vec<&'static Version> {
    let words = sources.iter().flat_map(ParsedFile::words).map(|(_, word)| word);
    let dotted = words.tuple_windows().filter(|&(_, a, _, b, _)| [a, b] == [".", "."]);
    let names = dotted.map(|(first, _, second, _, third)| [first, second, third]).collect_vec();
    VERSIONS
        .iter()
        .filter(|version| names.iter().any(|name| (version.is_named_by)(*name)))
        .collect()
}

impl Version {
    fn system_jars(&self, own: &Files) -> Vec<String> {
        let lacking = self.parts.iter().filter(|(class, _)| jar_with(class, own).is_none());
        lacking.flat_map(|(_, jars)| *jars).map(|jar| format!("{SYSTEM_FOLDER}/{jar}")).collect()
    }
}

/// A jar lists its entries' names uncompressed.
fn jar_with<'j>(class: &str, jars: &'j Files) -> Option<&'j String> {
    jars.first_key_value()?;
    let name = regex::bytes::Regex::new(&regex::escape(class)).ok()?;
    jars.iter().find(|(_, jar)| name.is_match(jar)).map(|(path, _)| path)
}

/// Byte Buddy's agent. Mockito would attach it to the running JVM, which the sandbox does not allow.
pub fn agent(library: &Library) -> Option<&String> {
    jar_with("net/bytebuddy/agent/Installer.class", &library.own)
}

pub fn packages(files: &Files, own: &Files) -> Packages {
    let needed = versions(files).into_iter().filter(|version| !version.system_jars(own).is_empty());
    let apt = needed.map(|version| version.package).collect();
    Packages { apt, of_machine: Some(machine_jars), ..Packages::default() }
}

/// By their file names, the jars that these tests take from this machine, with those that theirs name.
fn machine_jars(files: &Files, own: &Files) -> Result<Files, Fault> {
    let Library { own: all, system: mut waiting } = library(&versions(files), own.clone())?;
    let named = all.into_iter().filter(|(path, _)| !own.contains_key(path));
    let mut jars: Files = named.map(|(path, jar)| (file_name(&path).to_owned(), jar)).collect();
    while let Some(path) = waiting.pop() {
        let name = file_name(&path);
        let Ok(jar) = disk::read(&Path::new(SYSTEM_FOLDER).join(name)) else { continue };
        if !jars.contains_key(name) {
            waiting.extend(manifest_class_path(&jar).unwrap_or_default());
            jars.insert(name.to_owned(), jar.into());
        }
    }
    Ok(jars)
}

fn manifest_class_path(jar: &[u8]) -> Option<Vec<String>> {
    let mut archive = zip::ZipArchive::new(io::Cursor::new(jar)).ok()?;
    let manifest = io::read_to_string(archive.by_name("META-INF/MANIFEST.MF").ok()?).ok()?;
    // A long value goes on in lines that begin with a space.
    let manifest = manifest.replace('\r', "").replace("\n ", "");
    let value = manifest.lines().find_map(|line| line.strip_prefix("Class-Path:"))?;
    Some(value.split_whitespace().map(String::from).collect())
}

/// The spec's `own` jars, and the machine's that make up for what they lack.
pub fn library(versions: &[&Version], mut own: Files) -> Result<Library, Fault> {
    let is_lacking = |own: &Files| versions.iter().any(|it| !it.system_jars(own).is_empty());
    if let Some(folder) = env::var_os(JUNIT_VARIABLE).filter(|_| is_lacking(&own)) {
        // The prefix puts them after the spec's on the class path.
        let jars = Dependencies::jar_folder(jars_in(Path::new(&folder)).unwrap_or_default());
        own.extend(jars.into_iter().map(|(path, jar)| (format!("whymark-machine/{path}"), jar)));
    }
    let mut system = Vec::new();
    for version in versions {
        let jars = version.system_jars(&own);
        if !jars.iter().all(|jar| Path::new(jar).is_absolute() && Path::new(jar).is_file()) {
            let apt =
                format!("on Debian or Ubuntu run `sudo apt install {}`, or ", version.package);
            return Err(Fault(format!(
                "JUnit is not installed; name its jars in the spec's `[dependencies]`, or {}set {JUNIT_VARIABLE} to a folder with the jar junit-platform-console-standalone",
                for_system(&apt, "", "")
            )));
        }
        system.extend(jars);
    }
    Ok(Library { own, system })
}
