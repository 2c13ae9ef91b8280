//! A package's example submissions, and the verdicts that they should get.

use globset::GlobBuilder;

use super::package::Package;
use super::programs::is_supported;
use crate::authoring::yaml::YamlFile;
use crate::model::{AuthorError, Files, Verdict};
use crate::spec::document::ExampleTable;
use crate::spec::forms::OneOrMore;

/// The examples, whose files are added to `files`, and the names of those that are left out.
pub fn examples(
    package: &Package,
    files: &mut Files,
) -> Result<(Vec<ExampleTable>, Vec<String>), AuthorError> {
    let rules = package.settings("submissions/submissions.yaml")?.unwrap_or_default().entries();
    let (mut examples, mut left_out) = (Vec::new(), Vec::new());
    for folder in package.programs("submissions/").into_keys() {
        let place = format!("submissions/{folder}/");
        for (name, program) in package.programs(&place) {
            let verdict = match &expected_verdicts(&folder, &name, &rules)[..] {
                [only] if is_supported(&program) => OneOrMore::One(*only),
                several @ [_, _, ..] if is_supported(&program) => OneOrMore::More(several.to_vec()),
                _ => {
                    left_out.push(format!("{folder}/{name}"));
                    continue;
                }
            };
            let placed = |(path, contents)| (format!("{place}{path}"), contents);
            files.extend(program.into_iter().map(placed));
            let path = format!("{place}{name}");
            examples.push(ExampleTable {
                path,
                score: None,
                mistakes: None,
                verdict: Some(verdict),
            });
        }
    }
    Ok((examples, left_out))
}

/// By the rules of submissions.yaml that match, or else by the folder's name.
fn expected_verdicts(folder: &str, name: &str, rules: &[(String, YamlFile)]) -> Vec<Verdict> {
    let path = format!("{folder}/{name}");
    let matching = rules.iter().filter(|(pattern, _)| {
        let glob = GlobBuilder::new(pattern).literal_separator(true).build();
        let matcher = glob.map(|glob| glob.compile_matcher());
        matcher.is_ok_and(|matcher| matcher.is_match(folder) || matcher.is_match(&path))
    });
    let lists = matching.flat_map(|(_, rule)| ["permitted", "required"].map(|key| rule.words(key)));
    let common = |mut all: Vec<String>, other: Vec<String>| {
        all.retain(|code| other.contains(code));
        all
    };
    let by_folder: &[&str] = match folder {
        "accepted" => &["AC"],
        "wrong_answer" => &["WA"],
        "time_limit_exceeded" => &["TLE"],
        "run_time_error" => &["RTE"],
        "brute_force" => &["TLE", "RTE"],
        "rejected" | "partially_accepted" => &["WA", "TLE", "RTE"],
        _ => &[],
    };
    match lists.filter(|list| !list.is_empty()).reduce(common) {
        Some(codes) => codes.iter().flat_map(|code| verdicts(code)).copied().collect(),
        None => by_folder.iter().flat_map(|code| verdicts(code)).copied().collect(),
    }
}

fn verdicts(code: &str) -> &'static [Verdict] {
    use Verdict::{Crashed, Disk, Memory, Output, Passed, Processes, Timeout, Wrong};
    match code {
        "AC" => &[Passed],
        "WA" => &[Wrong],
        "TLE" => &[Timeout],
        "RTE" => &[Crashed, Memory, Output, Processes, Disk],
        _ => &[],
    }
}
