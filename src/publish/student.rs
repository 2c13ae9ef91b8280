//! The starter repository. Nothing hidden may be in it.

use flate2::Compression;

use super::binary::{Binary, gzip};
use super::bundle::{Bundle, spec_copy, spec_file};
use super::toolchains;
use crate::model::{Bytes, Error};
use crate::pipeline::Pipeline;
use crate::spec::{KIT_FOLDER, SPEC_FILE, Spec};

const GITIGNORE: &str =
    "*.class\n*.o\n__pycache__/\ntarget/\nwhymark-junit.xml\nwhymark-report.html\n";

pub fn kit(spec: &Spec, grader: &Pipeline<'_>, binary: &Binary) -> Result<Bundle, Error> {
    let (mut document, mut files) = spec_copy(spec, grader, KIT_FOLDER, false)?;
    let in_kit = |name: &str| format!("{KIT_FOLDER}/{name}");

    document.handout = Some(in_kit("handout.md"));
    let comment =
        "The visible part of the assignment. Official grades come from the instructor's own spec.";
    let kit_files: [(String, Bytes); 11] = [
        (SPEC_FILE.to_owned(), spec_file(&document, comment)?),
        ("README.md".to_owned(), spec.kit_readme().into()),
        (".gitignore".to_owned(), GITIGNORE.into()),
        (".github/workflows/whymark.yml".to_owned(), include_str!("templates/github.yml").into()),
        (".gitlab-ci.yml".to_owned(), include_str!("templates/gitlab.yml").into()),
        // Git on Windows would otherwise change the line ends of the cases and the scripts.
        (in_kit(".gitattributes"), "* -text\n".into()),
        (in_kit("handout.md"), spec.kit_handout().into()),
        (in_kit("ci"), include_str!("templates/ci").into()),
        (in_kit("install-toolchains"), toolchains::SCRIPT.into()),
        (in_kit("toolchains.txt"), toolchains::list(spec)),
        (in_kit("whymark.gz"), gzip(&binary.bytes, Compression::default())?.into()),
    ];
    files.extend(kit_files);
    for (name, contents) in spec.starters().into_iter().flatten() {
        files.entry(name).or_insert(contents);
    }

    let mut warnings = Vec::new();
    if spec.cases.iter().all(|case| case.hidden) {
        warnings
            .push("every case is hidden, so students can check nothing with this kit".to_owned());
    }
    let next_step = "Commit all of it, the files that begin with a dot too, as the students' template repository.".to_owned();
    Ok(Bundle { files, warnings, next_step })
}
