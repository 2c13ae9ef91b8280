//! What the frameworks for C and C++ have in common.

use super::arrange::arrange;
use super::skipped::enable_skipped;
use crate::languages::build::{BuildContext, BuildResult};
use crate::languages::suite::{self, Framework, Marks};

/// A framework as its users run it.
pub const fn plain(
    name: &'static str,
    language: &'static str,
    build: fn(&BuildContext) -> BuildResult,
) -> Framework {
    Framework { arrange, ..suite::plain(name, language, build) }
}

/// The same under whymark's harness. It recognizes no file, and needs no package.
pub const fn harnessed(
    name: &'static str,
    plain: &'static Framework,
    build: fn(&BuildContext) -> BuildResult,
) -> Framework {
    let marks = Marks { enable_skipped: Some(enable_skipped), ..Marks::NONE };
    Framework { name, build, marks, plain: Some(plain), ..*plain }
}
