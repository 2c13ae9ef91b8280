//! What a Debian or Ubuntu machine must install before it can grade.

use crate::model::Bytes;
use crate::spec::Spec;

pub const SCRIPT: &str = include_str!("templates/install-toolchains");

/// Each language, the command that shows it is there, and its package.
const PACKAGES: [(&str, &str, &str); 7] = [
    ("java", "javac", "default-jdk-headless"),
    ("python", "python3", "python3"),
    ("c", "gcc", "build-essential"),
    ("cpp", "g++", "build-essential"),
    ("rust", "rustc", "rustc"),
    ("php", "php", "php-cli"),
    ("javascript", "node", "nodejs"),
];

/// The list that the script reads: the languages that students may use, and those of the
/// instructor's own programs.
pub fn list(spec: &Spec) -> Bytes {
    let allowed = &spec.document.languages;
    let is_needed = |(name, ..): &&(&str, &str, &str)| {
        let extensions = crate::languages::extensions(name);
        let is_written_in = |path: &String| {
            path.rsplit_once('.').is_some_and(|(_, extension)| extensions.contains(&extension))
        };
        allowed.is_empty()
            || allowed.iter().any(|other| other == name)
            || spec.files.keys().any(is_written_in)
    };
    let line = |(name, command, package): &(&str, &str, &str)| {
        format!("{command} {package} {}\n", crate::languages::extensions(name).join(" "))
    };
    PACKAGES.iter().filter(is_needed).map(line).collect::<String>().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_language_has_a_package() {
        assert_eq!(PACKAGES.map(|(name, ..)| name)[..], crate::languages::language_names());
    }
}
