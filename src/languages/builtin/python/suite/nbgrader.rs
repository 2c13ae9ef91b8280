//! nbgrader's source notebooks.

use super::steps;
use crate::languages::paths::file_name;
use crate::languages::suite::{EmbeddedTests, Framework};
use crate::model::{Files, Test};
use crate::syntax::notebook::{self, Notebook, nbgrader};

pub static NBGRADER: Framework = Framework {
    name: "nbgrader",
    recognizes: |path, text| {
        let read = || Notebook::read(text.as_bytes());
        notebook::stem(path).is_some() && read().is_ok_and(|it| nbgrader::is_source(&it))
    },
    build: |context| steps::build(context, include_str!("whymark_nbgrader.py")),
    embedded: Some(EmbeddedTests { extract, without_hidden }),
    ..steps::FRAMEWORK
};

fn extract(path: &str, saved: &[u8]) -> Result<Option<Files>, String> {
    if notebook::stem(path).is_none() {
        return Ok(None);
    }
    let script = nbgrader::tests_script(file_name(path), &Notebook::read(saved)?)?;
    Ok(Some(Files::from([(steps::extracted_path(path), script.into())])))
}

/// A test's definition is its cell's id.
fn without_hidden(_: &str, script: &str, tests: &[&Test]) -> Option<String> {
    let is_gone = |id: &str| {
        let mut own = tests.iter().filter(|test| test.definition == id).peekable();
        own.peek().is_some() && own.all(|test| test.hidden)
    };
    Some(nbgrader::without_hidden_code(script, &is_gone))
}
