//! Staff's notebooks, which may hold solutions and tests.

use super::document::{Notebook, stem};
use super::layout::source_of;
use super::nbgrader;
use super::otter::Master;
use super::script::{extract, script_name};
use crate::model::{Bytes, Files};
use crate::text;

/// What nbconvert and Jupytext make of a notebook.
const EXPORTS: [&str; 9] =
    ["html", "slides.html", "pdf", "py", "md", "tex", "rst", "asciidoc", "Rmd"];
const SECRET_MARKS: [&str; 3] = ["BEGIN SOLUTION", "BEGIN HIDDEN TESTS", "BEGIN MARK SCHEME"];

/// With a script for each notebook that has none yet, and what its cells write.
pub fn with_scripts(mut files: Files) -> Files {
    for (path, saved) in Files::from_iter(notebooks(&files)) {
        let (folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
        if files.iter().any(|(other, code)| source_of(other, code).as_ref() == Some(&path)) {
            continue;
        }
        let Ok(notebook) = Notebook::read(&saved) else { continue };
        let master = Master::read(&notebook).ok().flatten();
        let extracted = extract(name, master.as_ref().map_or(&notebook, |it| &it.solution));
        let is_free = |name: &str| !files.contains_key(&[folder, name].concat());
        let own = script_name(stem(name).unwrap_or(name), &extracted.script, is_free);
        let own = own.filter(|_| extracted.has_code).map(|own| (own, extracted.script));
        for (name, code) in own.into_iter().chain(extracted.written) {
            files.entry([folder, &name].concat()).or_insert(code.into());
        }
    }
    files
}

fn notebooks(files: &Files) -> impl Iterator<Item = (String, Bytes)> {
    let is_checkpoint = |path: &str| path.ends_with("-checkpoint.ipynb");
    let own = files.iter().filter(move |(path, _)| stem(path).is_some() && !is_checkpoint(path));
    own.map(|(path, saved)| (path.clone(), saved.clone()))
}

/// Whether the file is an export of the notebook at `source`, or what Jupyter's "Make a Copy" wrote.
pub fn is_copy_of(source: &str, path: &str) -> bool {
    let Some(rest) = stem(source).and_then(|stem| path.strip_prefix(stem)) else { return false };
    let number = rest.strip_prefix("-Copy").and_then(stem);
    number.is_some_and(|number| number.parse::<u32>().is_ok())
        || rest.strip_prefix('.').is_some_and(|extension| EXPORTS.contains(&extension))
}

/// Whether a file that is no notebook marks a solution or hidden tests, which are not taken out of it.
pub fn keeps_secrets(path: &str, saved: &[u8]) -> bool {
    let has_mark = |text: &str| SECRET_MARKS.iter().any(|mark| text.contains(mark));
    stem(path).is_none() && has_mark(&text::decode(saved))
}

/// Without solutions, hidden tests and outputs. `None` for a notebook that marks none of those. An
/// error continues a sentence that begins with the notebook's name.
pub fn for_students(saved: &[u8]) -> Result<Option<Notebook>, String> {
    let notebook = Notebook::read(saved)?;
    Ok(without_solutions(&notebook)?.or_else(|| super::otter::without_hidden_tests(notebook)))
}

fn without_solutions(notebook: &Notebook) -> Result<Option<Notebook>, String> {
    match Master::read(notebook)? {
        Some(master) => Ok(Some(master.starter)),
        None => nbgrader::is_source(notebook).then(|| nbgrader::release(notebook)).transpose(),
    }
}

/// The starter's files as students get them. A notebook of the reference that marks its solutions is
/// its own starter. An error has the notebook's path, and continues a sentence that begins with that.
pub fn starter(given: Files, reference: &Files) -> Result<Files, (String, String)> {
    let mut files = given.clone();
    for (path, saved) in notebooks(&given).filter(|(_, saved)| Notebook::read(saved).is_ok()) {
        let own = for_students(&saved).map_err(|why| (path.clone(), why))?;
        files.extend(own.map(|own| (path, own.write().into())));
    }
    let has_notebook = notebooks(&given).next().is_some();
    for (path, saved) in notebooks(reference).filter(|_| !has_notebook) {
        let Ok(mut notebook) = Notebook::read(&saved) else { continue };
        // It may be a released notebook that staff have filled in.
        let marks = notebook.cells.iter_mut().filter_map(|cell| cell.metadata.get_mut("nbgrader"));
        marks.filter_map(|it| it.as_object_mut()).for_each(|it| _ = it.remove("checksum"));
        let own = without_solutions(&notebook).map_err(|why| (path.clone(), why))?;
        let is_leak = |(other, saved): &(&String, &Bytes)| {
            own.is_some() && is_copy_of(&path, other) && keeps_secrets(other, saved)
        };
        if let Some((export, _)) = given.iter().find(is_leak) {
            let why = format!("has the solutions of {path}; take it out of the starter");
            return Err((export.clone(), why));
        }
        files.extend(own.map(|own| (path, own.write().into())));
    }
    Ok(files)
}
