//! Packaging a spec for students or for a course platform.

mod binary;
mod bundle;
mod classroom50;
mod gradescope;
mod student;
mod submission_limit;
mod toolchains;
mod wheels;

use std::path::Path;

use crate::model::Error;
use crate::pipeline::Pipeline;
use crate::spec::Spec;
use binary::Binary;
pub use bundle::Bundle;
pub use submission_limit::SubmissionLimit;
pub use wheels::Wheels;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Target {
    /// A starter repository with the visible cases, and CI for GitHub and GitLab
    Student,
    /// An autograder zip for Gradescope
    Gradescope,
    /// An autograder folder for Classroom 50
    Classroom50,
}

pub struct BundleOptions<'a> {
    /// The Linux build of whymark to carry.
    pub binary: &'a Path,
    /// Only for a kit.
    pub wheels: Wheels,
    /// Only for Gradescope.
    pub submission_limit: Option<SubmissionLimit>,
    /// Only for Classroom 50.
    pub include_hidden: bool,
    pub explain: bool,
}

pub fn bundle(
    spec: &Spec,
    grader: &Pipeline<'_>,
    target: Target,
    BundleOptions { binary, wheels, submission_limit, include_hidden, explain }: &BundleOptions,
) -> Result<Bundle, Error> {
    let binary = Binary::read(binary)?;
    let flags = if *explain { "--explain" } else { "" };
    let mut bundle = match target {
        Target::Student => student::kit(spec, grader, &binary, wheels, flags)?,
        Target::Gradescope => gradescope::bundle(spec, &binary, flags, submission_limit.as_ref())?,
        Target::Classroom50 => classroom50::bundle(spec, grader, &binary, flags, *include_hidden)?,
    };
    if let Some((major, minor)) = binary.needs_glibc {
        bundle.next_step += &format!(
            "\nThe binary needs glibc {major}.{minor} or later, which Ubuntu has from 22.04 on."
        );
    }
    if !binary.is_this_release() {
        let version = env!("CARGO_PKG_VERSION");
        bundle.warnings.push(format!(
            "the binary does not look like whymark {version}, so it may grade differently"
        ));
    }
    Ok(bundle)
}
