//! What every target's bundle is made of.

use crate::authoring;
use crate::model::{Bytes, Error, Fault, Files};
use crate::pipeline::Pipeline;
use crate::spec::Spec;
use crate::spec::document::Document;

pub struct Bundle {
    pub files: Files,
    pub warnings: Vec<String>,
    /// What to do with the files.
    pub next_step: String,
}

/// The spec with its cases written out under `folder`. The untouched starter goes there too, so
/// that `check` can tell which starter a student is using.
pub fn spec_copy(
    spec: &Spec,
    grader: &Pipeline<'_>,
    folder: &str,
    with_hidden: bool,
) -> Result<(Document, Files), Error> {
    let (mut document, mut files) = authoring::explicit_copy(spec, grader, folder, with_hidden)?;
    document.starter = (!spec.starter.is_empty()).then(|| format!("{folder}/starter"));
    for (name, contents) in &spec.starter {
        files.insert(format!("{folder}/starter/{name}"), contents.clone());
    }
    Ok((document, files))
}

pub fn spec_file(document: &Document, comment: &str) -> Result<Bytes, Fault> {
    let toml = toml::to_string(document).map_err(|e| Fault::could_not("write the spec", e))?;
    Ok(format!("# {comment}\n\n{toml}").into())
}
