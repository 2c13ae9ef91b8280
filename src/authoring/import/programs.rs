//! A package's programs: its validator and its included files.

use super::package::Package;
use crate::authoring::yaml::cannot_import;
use crate::languages::BuildOptions;
use crate::model::{AuthorError, Files};
use crate::text;

/// Our name for a language of the package format.
pub fn language(theirs: &str) -> Option<&str> {
    let ours = match theirs {
        "python3" => "python",
        "cgmp" | "cppgmp" | "python2" => return None,
        same => same,
    };
    BuildOptions::default().knows(ours).then_some(ours)
}

pub fn is_supported(files: &Files) -> bool {
    let is_python_2 = |contents: &[u8]| {
        contents.starts_with(b"#!")
            && text::decode(contents).lines().next().is_some_and(|line| line.contains("python2"))
    };
    files.iter().any(|(name, contents)| {
        BuildOptions::default().language_of(name).is_some() && !is_python_2(contents)
    })
}

/// The files of the custom output validator, if there is one.
pub fn validator(package: &Package) -> Result<Option<Files>, AuthorError> {
    let validation = package.problem.words("validation");
    let is_custom = validation.iter().any(|word| word == "custom");
    let mut programs: Vec<Files> = package.programs("output_validators/").into_values().collect();
    if !is_custom && !package.is_interactive() && package.problem.is_legacy() {
        programs.clear();
    }
    programs.extend(Some(package.beneath("output_validator/")).filter(|files| !files.is_empty()));
    let refuse = |what: &str| Err(cannot_import(what, "output_validator"));
    let is_script =
        |name: &String| ["build", "run"].contains(&name.rsplit('/').next().unwrap_or(name));
    match &programs[..] {
        [] if is_custom => refuse("`validation: custom` without a validator"),
        [] if package.is_interactive() => refuse("an interactive problem without a validator"),
        [] => Ok(None),
        [files] if files.keys().any(is_script) => {
            refuse("a validator with a `build` or `run` script")
        }
        [files] if !is_supported(files) => refuse("a validator in a language that is not built in"),
        [_] => Ok(programs.pop()),
        _ => refuse("several output validators"),
    }
}

/// `include/`, with a folder for each of our languages.
pub fn overlay(package: &Package) -> Files {
    let renamed = package.beneath("include/").into_iter().filter_map(|(path, contents)| {
        let (folder, name) = path.split_once('/')?;
        let folder = if folder == "default" { folder } else { language(folder)? };
        Some((format!("{folder}/{name}"), contents))
    });
    renamed.collect()
}
