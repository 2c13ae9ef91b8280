//! What must be the same on Linux, macOS and Windows, and what must fit each.

mod advice;
mod class;
mod examples;
mod programs;
mod toolchains;

use tempfile::TempDir;

use crate::support::folder;

const TWICE: &str = "format = 1\nname = 'twice'\n[[criteria]]\nname = 'All'\npoints = 100\n\
    cases = [{ name = 'one, two', input = '1', output = '2' }, { input = '4', output = '8' }]\n";
const RIGHT: &str = "print(2 * int(input()))";

/// A folder with the spec in `spec/`, and these files.
fn with_spec(files: &[(&str, &str)]) -> TempDir {
    folder(&[files, &[("spec/whymark.toml", TWICE)]].concat())
}
