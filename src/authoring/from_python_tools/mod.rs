//! Starting an assignment from a course that is written for nbgrader, otter, OK, doctest or check50.

mod check50;
mod course;
mod doctests;
mod nbgrader;
mod otter;
mod packages;

use super::draft::Draft;
use crate::model::{Error, Files};

/// `None` for a folder that is for none of nbgrader, otter, OK and check50. `read_sibling` gives the
/// files of a folder beside it.
pub fn from_python_tools(
    files: &Files,
    read_sibling: &dyn Fn(&str) -> Files,
    name: &str,
) -> Result<Option<Draft>, Error> {
    for read in [nbgrader::read, doctests::read_ok, otter::read] {
        if let Some(course) = read(files)? {
            return course.into_draft(name).map(Some);
        }
    }
    check50::read(files, read_sibling)?.map(|course| course.into_draft(name)).transpose()
}

/// Many files have examples in their docstrings, so this is for a folder that has no other tests.
pub fn from_doctests(files: &Files, name: &str) -> Result<Option<Draft>, Error> {
    doctests::read_plain(files)?.map(|course| course.into_draft(name)).transpose()
}
