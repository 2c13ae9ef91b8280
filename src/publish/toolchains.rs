//! What a Debian or Ubuntu machine must install before it can grade.

use crate::languages::{self, Definition};
use crate::model::Bytes;
use crate::spec::Spec;

pub const SCRIPT: &str = include_str!("templates/install-toolchains");

/// The list that the script reads: the languages that students may use, and those of the
/// instructor's own programs. Each line holds a command, its package and its files' extensions.
pub fn list(spec: &Spec) -> Bytes {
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
    languages::definitions().filter(is_needed).map(line).collect::<String>().into()
}
