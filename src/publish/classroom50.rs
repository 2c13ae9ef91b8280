//! A Classroom 50 autograder folder. The platform serves it from a public site, so it goes without
//! the reference solution and the seed, and by default without anything that a kit lacks.

use flate2::Compression;

use super::binary::{Binary, gzip, xz};
use super::bundle::{Bundle, spec_copy, spec_file};
use super::toolchains;
use crate::model::{AuthorError, Error};
use crate::pipeline::Pipeline;
use crate::spec::{SPEC_FILE, Spec};
use crate::text;

const MAX_BYTES: usize = 10 << 20;
/// What an archive adds for each file, erring on the high side.
const HEADER_BYTES: usize = 100;

pub fn bundle(
    spec: &Spec,
    grader: &Pipeline<'_>,
    binary: &Binary,
    flags: &str,
    with_hidden: bool,
) -> Result<Bundle, Error> {
    let (mut document, mut files) = spec_copy(spec, grader, "spec", with_hidden)?;
    document.handout = None;
    let comment = "Written by `whymark publish`. Change the original, and publish again.";
    files.insert(SPEC_FILE.to_owned(), spec_file(&document, comment)?);
    files.insert(
        "autograder.py".to_owned(),
        include_str!("templates/autograder.py").replace("@FLAGS@", flags).into(),
    );
    if !spec.build.dependencies.all_apt().is_empty() {
        files.extend(toolchains::files(spec).map(|(name, contents)| (name.to_owned(), contents)));
    }

    let binary = xz(&binary.bytes)?;
    let contents: Vec<u8> = files.values().flat_map(|contents| contents.iter().copied()).collect();
    let size =
        gzip(&contents, Compression::fast())?.len() + files.len() * HEADER_BYTES + binary.len();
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
    files.insert("whymark.xz".to_owned(), binary.into());

    let mut warnings = Vec::new();
    let hidden = spec.cases.iter().filter(|case| case.hidden).count();
    if hidden > 0 && !with_hidden {
        warnings.push(format!(
            "Classroom 50 serves this bundle from a public site, so it lacks your {}, and its score is out of the other points; \
             for the whole score, grade the downloaded repositories with `whymark grade`",
            text::count(hidden, "hidden case")
        ));
    } else if hidden > 0 {
        warnings.push(format!(
            "Classroom 50 serves this bundle from a public site, so students can read its {} and their answers; \
             for secret ones, grade the downloaded repositories with `whymark grade`",
            text::count(hidden, "hidden case")
        ));
    }
    if spec.rubric.criteria.iter().any(|criterion| criterion.extra_credit) {
        warnings.push(
            "Classroom 50 takes no score above the maximum, so extra credit only makes up for lost points"
                .to_owned(),
        );
    }
    let next_step = "Copy these files to CLASSROOM/autograders/ASSIGNMENT/ in your classroom50 repository, and push.".to_owned();
    Ok(Bundle { files, warnings, next_step })
}
