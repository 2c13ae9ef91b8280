//! A compiled submission, packed for the server.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::class_file::{Class, ClassFile};
use super::{data, sharing};
use crate::languages::paths::{file_name, folder};
use crate::languages::plan::BuildPlan;
use crate::languages::records;
use crate::model::Files;

pub struct Classes {
    /// What the server loads: the bundle `classes`, resources and jars under `files/`.
    pub installed: Files,
    /// The class files under `compiled/`, which only a JVM that serves one case needs.
    pub compiled: Files,
    /// The folders and jars in `installed` that hold classes and resources.
    pub class_path: BTreeSet<String>,
    /// The file that each class came from.
    pub sources: BTreeMap<String, String>,
    /// The folder that `main` runs in.
    pub project: Files,
    /// Those of its files that the code names, which a constructor may want to read.
    pub data: Files,
    pub can_share_a_jvm: bool,
}

impl Classes {
    pub fn new(classes: Vec<Class>, files: &Files, plan: &BuildPlan, jars: &Files) -> Classes {
        let sources: BTreeMap<String, String> =
            classes.iter().map(|class| (class.name.clone(), class.source.clone())).collect();
        let can_share_a_jvm =
            jars.is_empty() && sharing::can_share_a_jvm(&classes, &plan.instructors);

        let resources = files.iter().chain(jars).filter(|(path, _)| !path.ends_with(".java"));
        let mut installed: Files =
            resources.map(|(path, bytes)| (format!("files/{path}"), bytes.clone())).collect();
        let mut roots: BTreeSet<String> = jars.keys().cloned().collect();
        for (class, path) in sources.iter().filter(|_| !installed.is_empty()) {
            let root =
                folder(path).strip_suffix(folder(&class.replace('.', "/"))).unwrap_or(folder(path));
            roots.extend([
                root.to_owned(),
                root.replace("main/java/", "main/resources/"),
                String::new(),
            ]);
        }
        let mut class_path: BTreeSet<String> =
            roots.iter().map(|root| format!("files/{root}")).collect();
        let (mut bundle, mut compiled) = (Vec::new(), Files::new());
        records::write(&mut bundle, &class_path);
        let instructors = sources.iter().filter(|(_, path)| plan.instructors.contains(path));
        records::write(&mut bundle, instructors.map(|(class, _)| class));
        for class in &classes {
            records::write(&mut bundle, [class.name.as_bytes(), &class.bytes]);
            let path = format!("compiled/{}.class", class.name.replace('.', "/"));
            compiled.insert(path, class.bytes.clone());
        }
        installed.insert("classes".into(), bundle.into());
        class_path.insert("compiled/".into());

        let class_files = classes.iter().filter_map(|class| ClassFile::read(&class.bytes));
        let strings: Vec<&str> = class_files.flat_map(|file| file.strings).collect();
        let project = data::with_copies(files, &plan.entry, &strings);
        // The compiler puts \u{1} where a string is joined to a value.
        let names = strings.iter().filter_map(|text| text.rsplit(['/', '\\', '\u{1}']).next());
        let named: HashSet<&str> = names.collect();
        let mut data = project.clone();
        data.retain(|path, _| !path.ends_with(".java") && named.contains(file_name(path)));
        Classes { installed, compiled, class_path, sources, project, data, can_share_a_jvm }
    }
}
