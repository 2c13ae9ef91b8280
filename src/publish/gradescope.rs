//! Gradescope's autograder zip. Only staff can see into it, so it holds the whole spec.

use std::io::{Cursor, Write};
use std::time::Duration;

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::binary::Binary;
use super::bundle::Bundle;
use super::submission_limit::SubmissionLimit;
use super::toolchains;
use crate::model::{AuthorError, Error, Fault, Files};
use crate::spec::{SPEC_FILE, Spec};

/// Gradescope's defaults are 10 minutes on half a processor, and 768 MB for everything.
const PROCESSOR_TIME: Duration = Duration::from_secs(300);
const MEMORY_FOR_PROGRAM: u64 = 512 << 20;

pub fn bundle(
    spec: &Spec,
    binary: &Binary,
    flags: &str,
    limit: Option<&SubmissionLimit>,
) -> Result<Bundle, Error> {
    let (spec_path, mut files) = spec_tree(spec)?;
    let entry_script = include_str!("templates/run_autograder")
        .replace("@SPEC@", &spec_path)
        .replace("@FLAGS@", flags)
        .replace("@LIMIT@", &limit.map(SubmissionLimit::to_string).unwrap_or_default());
    files.extend([
        (
            "setup.sh".to_owned(),
            include_str!("templates/setup.sh").replace("@SPEC@", &spec_path).into(),
        ),
        ("run_autograder".to_owned(), entry_script.into()),
        ("whymark".to_owned(), binary.bytes.clone()),
    ]);
    files.extend(toolchains::files(spec).map(|(name, contents)| (name.to_owned(), contents)));
    let jars = framework_jars(spec)?;
    if !jars.is_empty() {
        // The image's own JUnit would be found first, through the jars' manifests.
        let packages = spec.build.dependencies.apt.iter().map(|name| format!("{name}\n"));
        files.insert("packages.txt".to_owned(), packages.collect::<String>().into());
    }
    files.extend(jars.into_iter().map(|(name, jar)| (format!("junit/{name}"), jar)));
    let zipped = zip(&files).map_err(|error| Fault::could_not("write the zip", error))?;

    let mut warnings = Vec::new();
    if spec.cases.iter().map(|case| spec.limits_of(case).time).sum::<Duration>() > PROCESSOR_TIME {
        warnings.push("a program that loops on every case could pass Gradescope's default of 10 minutes, and would get 0; raise the timeout there".to_owned());
    }
    if spec.widest_limits().memory > MEMORY_FOR_PROGRAM {
        warnings.push("the memory limit leaves too little of Gradescope's default 768 MB; choose a larger container there".to_owned());
    }
    if !spec.document.language.is_empty() {
        warnings.push(
            "setup.sh installs only the built-in languages; add what the spec's own languages need"
                .to_owned(),
        );
    }
    if spec.rubric.criteria.iter().any(|criterion| criterion.extra_credit && !criterion.manual) {
        warnings.push("extra credit can take a score above the autograder's points; check that the assignment's settings there do not cap it".to_owned());
    }
    let points = spec.automatic_points();
    let next_step = format!(
        "Upload autograder.zip under Configure Autograder, and set the autograder's points to {points}."
    );
    Ok(Bundle {
        files: Files::from([("autograder.zip".to_owned(), zipped.into())]),
        warnings,
        next_step,
    })
}

/// Those that the tests were listed with here. Ubuntu 22.04's JUnit 5 lacks `@Timeout` and much else.
fn framework_jars(spec: &Spec) -> Result<Files, Fault> {
    let (mut jars, own) = (Files::new(), &spec.build.dependencies.jars);
    for tests in spec.suites.files.values() {
        if let Some(of_machine) = (tests.framework.packages)(&tests.files, own).of_machine {
            jars.extend(of_machine(&tests.files, own)?);
        }
    }
    Ok(jars)
}

/// The spec's path and its files, deep enough that each `..` in it stays inside.
fn spec_tree(spec: &Spec) -> Result<(String, Files), AuthorError> {
    let parent_count = |path: &str| path.split('/').take_while(|part| *part == "..").count();
    let depth = spec.files.keys().map(|path| parent_count(path)).max().unwrap_or(0);
    let folder = |depth: usize| format!("spec/{}", "inner/".repeat(depth));
    let spec_path = folder(depth) + SPEC_FILE;
    let mut files = Files::from([(spec_path.clone(), spec.text().into())]);
    for (path, contents) in &spec.files {
        if std::path::Path::new(path).has_root() {
            return Err(AuthorError::new(format!(
                "the spec names {path}, which Gradescope will not have"
            ))
            .help("make the path relative to the spec file"));
        }
        files.insert(
            folder(depth - parent_count(path)) + path.trim_start_matches("../"),
            contents.clone(),
        );
    }
    Ok((spec_path, files))
}

fn zip(files: &Files) -> zip::result::ZipResult<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Deflated);
    for (name, contents) in files {
        let mode = if name.starts_with("spec/") { 0o644 } else { 0o755 };
        zip.start_file(name, options.unix_permissions(mode))?;
        zip.write_all(contents)?;
    }
    Ok(zip.finish()?.into_inner())
}
