//! A Classroom 50 autograder folder. The platform serves it from a public site, so it goes without
//! the reference solution and the seed.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;

use super::binary::Binary;
use super::{Bundle, spec_file};
use crate::model::{AuthorError, Error, Files};
use crate::pipeline::Pipeline;
use crate::spec::{SPEC_FILE, Spec};
use crate::{authoring, text};

const MAX_BYTES: usize = 10 << 20;

pub fn bundle(spec: &Spec, grader: &Pipeline<'_>, binary: &Binary) -> Result<Bundle, Error> {
    let (mut document, mut files) = authoring::explicit_copy(spec, grader, "spec", true)?;
    document.handout = None;
    document.starter = (!spec.starter.is_empty()).then(|| "spec/starter".to_owned());
    files.extend(
        spec.starter
            .iter()
            .map(|(name, contents)| (format!("spec/starter/{name}"), contents.clone())),
    );
    files.insert(
        SPEC_FILE.to_owned(),
        spec_file(
            &document,
            "Written by `whymark publish`. Change the original, and publish again.",
        )?,
    );
    files.insert("autograder.py".to_owned(), include_str!("templates/autograder.py").into());

    let binary = binary.gzipped()?;
    let size = packed_size(&files) + binary.len();
    if size > MAX_BYTES {
        let message = format!(
            "the bundle comes to {size} bytes, and Classroom 50 takes at most {}",
            text::size(MAX_BYTES as u64)
        );
        let help = format!(
            "the binary is {} bytes of that; use a release build, or fewer or smaller cases",
            binary.len()
        );
        return Err(AuthorError::new(message).help(help).into());
    }
    files.insert("whymark.gz".to_owned(), binary);

    let mut warnings = Vec::new();
    let hidden = spec.cases.iter().filter(|case| case.hidden).count();
    if hidden > 0 {
        warnings.push(format!(
            "Classroom 50 serves this bundle from a public site, so students can read its {} and their answers; \
             for secret ones, grade the downloaded repositories with `whymark grade`",
            text::count(hidden, "hidden case")
        ));
    }
    let next_step = "Copy these files to CLASSROOM/autograders/ASSIGNMENT/ in your classroom50 repository, and push.".to_owned();
    Ok(Bundle { files, warnings, next_step })
}

/// About the size of these files as a compressed archive, erring on the high side.
fn packed_size(files: &Files) -> usize {
    const HEADER_BYTES: usize = 100;
    let mut packed = GzEncoder::new(Vec::new(), Compression::fast());
    let written = files
        .values()
        .try_for_each(|contents| packed.write_all(contents))
        .and_then(|()| packed.finish());
    written.map_or(MAX_BYTES, |packed| packed.len()) + files.len() * HEADER_BYTES
}
