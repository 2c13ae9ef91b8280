//! What a Debian or Ubuntu machine must install before it can grade.

use crate::languages::{self, Definition};
use crate::model::Bytes;
use crate::spec::Spec;

const SCRIPT: &str = include_str!("templates/install-toolchains");

/// The script, and the two lists that it reads from its own folder.
pub fn files(spec: &Spec) -> [(&'static str, Bytes); 3] {
    let packages = spec.build.dependencies.all_apt().into_iter().map(|name| format!("{name}\n"));
    [
        ("install-toolchains", SCRIPT.into()),
        ("toolchains.txt", list(spec)),
        ("packages.txt", packages.collect::<String>().into()),
    ]
}

/// The languages that students may use, and those of the
/// instructor's own programs. Each line holds a command, its package and its files' extensions.
fn list(spec: &Spec) -> Bytes {
    let allowed = &spec.document.languages;
    let is_needed = |language: &&Definition| {
        allowed.is_empty()
            || allowed.iter().any(|name| name == language.name)
            || spec.files.keys().any(|path| language.is_source(path))
    };
    let line = |language: &Definition| {
        let (command, package) = language.apt;
        format!("{command} {package} {}\n", language.extensions.join(" "))
    };
    let dependencies = &spec.build.dependencies;
    let installers = [
        (!dependencies.all_pip().is_empty()).then_some("pip3 python3-pip py\n"),
        dependencies.npm.as_ref().map(|_| "npm npm js mjs cjs\n"),
        dependencies.maven.as_ref().map(|_| "mvn maven java\n"),
    ];
    let installers = installers.into_iter().flatten().map(String::from);
    languages::definitions()
        .filter(is_needed)
        .map(line)
        .chain(installers)
        .collect::<String>()
        .into()
}
