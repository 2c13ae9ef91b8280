//! A compiled submission, packed for the driver.

use std::collections::{BTreeMap, BTreeSet};

use super::data;
use crate::languages::paths::{file_name, folder};
use crate::languages::records::{self, Record};
use crate::model::{Bytes, Files};

/// Code that mentions one of these can tell a shared JVM from its own, or can change it for later
/// cases. Each of its cases gets a JVM to itself.
const JVM_WIDE_NAMES: [&str; 17] = [
    "FileDescriptor",
    "/dev/std",
    "/dev/fd",
    "inheritIO",
    "ProcessBuilder",
    "getRuntime",
    "setProperty",
    "setProperties",
    "getProperties",
    "setDefault",
    "deleteOnExit",
    "setSecurityManager",
    "sun.",
    "inheritedChannel",
    "ThreadGroup",
    "java.util.logging",
    "setAccessible",
];

pub struct Classes {
    /// What the driver loads: the bundle `classes`, and resources and jars under `files/`.
    pub installed: Files,
    /// The file that each class came from.
    pub sources: BTreeMap<String, String>,
    /// The folder that `main` runs in.
    pub project: Files,
    /// Those of its files that the code names, which a constructor may want to read.
    pub data: Files,
    pub can_share_a_jvm: bool,
}

impl Classes {
    /// Each of `classes` holds the name, the bytes and the source file of one class.
    pub fn new(
        classes: Vec<&Record>,
        files: &Files,
        sources: &[(&String, &Bytes)],
        jars: &Files,
    ) -> Classes {
        let resources = files.iter().filter(|(path, _)| !path.ends_with(".java"));
        let mut installed: Files =
            resources.map(|(path, bytes)| (format!("files/{path}"), bytes.clone())).collect();
        let mut class_path: BTreeSet<String> = jars.keys().cloned().collect();
        if !installed.is_empty() {
            for class in &classes {
                let (package, path) = (class.text(1).replace('.', "/"), class.text(3));
                let root = folder(&path).strip_suffix(folder(&package)).unwrap_or(folder(&path));
                class_path.extend([
                    root.to_owned(),
                    root.replace("main/java/", "main/resources/"),
                    String::new(),
                ]);
            }
        }
        let mut bundle = Vec::new();
        records::write(&mut bundle, class_path.iter().map(|entry| format!("files/{entry}")));
        classes
            .iter()
            .for_each(|class| records::write(&mut bundle, [class.bytes(1), class.bytes(2)]));
        installed.insert("classes".into(), bundle.into());
        let code: String = sources.iter().map(|(_, text)| String::from_utf8_lossy(text)).collect();
        let entry = sources.first().map_or("", |(path, _)| path);
        let project = data::with_copies(files, entry, &code);
        let mut data = project.clone();
        data.retain(|path, _| {
            !path.ends_with(".java") && code.contains(&format!("{}\"", file_name(path)))
        });
        Classes {
            installed,
            sources: classes
                .iter()
                .map(|class| (class.text(1).into_owned(), class.text(3).into_owned()))
                .collect(),
            project,
            data,
            can_share_a_jvm: jars.is_empty()
                && !JVM_WIDE_NAMES.iter().any(|word| code.contains(word)),
        }
    }
}
