//! The starter repository. Nothing hidden may be in it.

use flate2::Compression;
use itertools::Itertools;

use super::binary::{Binary, gzip};
use super::bundle::{Bundle, spec_copy, spec_file};
use super::toolchains;
use super::wheels::Wheels;
use crate::authoring::visible_but_withheld;
use crate::graders::Solution;
use crate::model::{Bytes, Error};
use crate::pipeline::Pipeline;
use crate::spec::{KIT_FOLDER, SPEC_FILE, Spec};
use crate::syntax::notebook;
use crate::text;

const MAX_NAMED_FILES: usize = 10;
const GITIGNORE: &str =
    "*.class\n*.o\n__pycache__/\n.venv/\ntarget/\nwhymark-junit.xml\nwhymark-report.html\n";

pub fn kit(
    spec: &Spec,
    grader: &Pipeline<'_>,
    binary: &Binary,
    wheels: &Wheels,
    flags: &str,
) -> Result<Bundle, Error> {
    let (mut document, mut files) = spec_copy(spec, grader, KIT_FOLDER, false)?;
    let in_kit = |name: &str| format!("{KIT_FOLDER}/{name}");

    document.handout = Some(in_kit("handout.md"));
    let comment =
        "The visible part of the assignment. Official grades come from the instructor's own spec.";
    let kit_files: [(String, Bytes); 9] = [
        (SPEC_FILE.to_owned(), spec_file(&document, comment)?),
        ("README.md".to_owned(), spec.kit_readme().into()),
        (".gitignore".to_owned(), GITIGNORE.into()),
        (".github/workflows/whymark.yml".to_owned(), include_str!("templates/github.yml").into()),
        (".gitlab-ci.yml".to_owned(), include_str!("templates/gitlab.yml").into()),
        // Git on Windows would otherwise change the line ends of the cases and the scripts.
        (in_kit(".gitattributes"), "* -text\n".into()),
        (in_kit("handout.md"), spec.kit_handout().into()),
        (in_kit("ci"), include_str!("templates/ci").replace("@FLAGS@", flags).into()),
        (in_kit("whymark.gz"), gzip(&binary.bytes, Compression::default())?.into()),
    ];
    files.extend(kit_files);
    files.extend(toolchains::files(spec).map(|(name, contents)| (in_kit(name), contents)));
    files.extend(wheels.kit_files().into_iter().map(|(name, contents)| (in_kit(&name), contents)));
    for (name, contents) in spec.starters().into_iter().flatten() {
        files.entry(name).or_insert(contents);
    }

    let mut warnings = Vec::new();
    if spec.cases.iter().all(|case| case.hidden) {
        warnings
            .push("every case is hidden, so students can check nothing with this kit".to_owned());
    }
    let is_notebook = |path: &String| notebook::stem(path).is_some();
    if let Some(Solution::Program(reference)) = &spec.rubric.grader.reference
        && reference.source.files.keys().any(is_notebook)
        && !spec.starter.keys().any(is_notebook)
    {
        warnings.push(
            "the kit has no notebook, because yours marks no solutions; put the students' one in `starter`"
                .to_owned(),
        );
    }
    let withheld =
        Vec::from_iter(visible_but_withheld(spec).into_iter().map(|case| case.name.as_str()));
    if !withheld.is_empty() {
        warnings.push(format!(
            "the kit lacks the visible tests that share a file with hidden ones: {}; to include them, move the hidden ones to another file",
            text::some_of(&withheld, 3)
        ));
    }
    let commit = "Commit all of it, the files that begin with a dot too, as the students' template repository.";
    let support = spec.suites.groups.iter().flat_map(|group| {
        let is_support = |path: &&String| {
            files.contains_key(*path) && !group.suites.visible.test_files.contains(path)
        };
        group.suites.visible.files.keys().filter(is_support)
    });
    let support = support.map(String::as_str).collect_vec();
    let look = (!support.is_empty()).then(|| {
        format!(
            "The visible tests need {}, so students get that too. Look there for secrets.",
            text::some_of(&support, MAX_NAMED_FILES)
        )
    });
    let next_step = look.into_iter().chain([commit.to_owned()]).chain(wheels.gap()).join("\n");
    Ok(Bundle { files, warnings, next_step })
}
