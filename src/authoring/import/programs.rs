//! A package's programs: its validator, its included files and its example submissions.

use super::package::{Package, cannot_import};
use crate::languages::BuildOptions;
use crate::model::{AuthorError, Files, Verdict};
use crate::spec::document::ExampleTable;
use crate::spec::forms::OneOrMore;
use crate::text;

const CRASHES: [Verdict; 5] =
    [Verdict::Crashed, Verdict::Memory, Verdict::Output, Verdict::Processes, Verdict::Disk];

/// Our name for a language of the package format.
pub fn language(theirs: &str) -> Option<&str> {
    let ours = match theirs {
        "python3" => "python",
        "cgmp" | "cppgmp" | "python2" => return None,
        same => same,
    };
    BuildOptions::default().knows(ours).then_some(ours)
}

fn is_supported(files: &Files) -> bool {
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
    if !is_custom && package.problem.is_legacy() {
        programs.clear();
    }
    programs.extend(Some(package.beneath("output_validator/")).filter(|files| !files.is_empty()));
    let refuse = |what: &str| Err(cannot_import(what, "output_validator"));
    let is_script =
        |name: &String| ["build", "run"].contains(&name.rsplit('/').next().unwrap_or(name));
    match &programs[..] {
        [] if is_custom => refuse("`validation: custom` without a validator"),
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

/// The example submissions, whose files are added to `files`. The second list holds those left out.
pub fn examples(package: &Package, files: &mut Files) -> (Vec<ExampleTable>, Vec<String>) {
    let (mut examples, mut left_out) = (Vec::new(), Vec::new());
    for folder in package.programs("submissions/").into_keys() {
        let verdicts: Vec<Verdict> = match folder.as_str() {
            "accepted" => vec![Verdict::Passed],
            "wrong_answer" => vec![Verdict::Wrong],
            "time_limit_exceeded" => vec![Verdict::Timeout],
            "run_time_error" => CRASHES.into(),
            "brute_force" => [&[Verdict::Timeout], &CRASHES[..]].concat(),
            "rejected" | "partially_accepted" => {
                [&[Verdict::Wrong, Verdict::Timeout], &CRASHES[..]].concat()
            }
            _ => Vec::new(),
        };
        let place = format!("submissions/{folder}/");
        for (name, program) in package.programs(&place) {
            if verdicts.is_empty() || !is_supported(&program) {
                left_out.push(format!("{folder}/{name}"));
                continue;
            }
            files.extend(
                program.into_iter().map(|(path, contents)| (format!("{place}{path}"), contents)),
            );
            let verdict = match verdicts[..] {
                [only] => OneOrMore::One(only),
                _ => OneOrMore::More(verdicts.clone()),
            };
            examples.push(ExampleTable {
                path: format!("{place}{name}"),
                score: None,
                mistakes: None,
                verdict: Some(verdict),
            });
        }
    }
    (examples, left_out)
}
