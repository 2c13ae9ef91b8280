//! Adding the script of each submitted notebook. Trials choose between it and any other program.

use std::collections::BTreeMap;

use super::entry::{Content, Entry};
use super::error::LoadError;
use super::{limits, names};
use crate::model::Note;
use crate::syntax::is_source;
use crate::syntax::notebook::{self, Extracted, Notebook};
use crate::text;

pub fn add_scripts(listing: &mut BTreeMap<String, Entry>) -> Result<Vec<Note>, LoadError> {
    let is_notebook = |path: &&String| {
        let original = path.strip_suffix("-checkpoint.ipynb").map(|stem| format!("{stem}.ipynb"));
        notebook::stem(path).is_some() && original.is_none_or(|o| !listing.contains_key(&o))
    };
    let notebooks: Vec<String> = listing.keys().filter(is_notebook).cloned().collect();
    let mut has_code = notebooks.is_empty() || listing.keys().any(|path| is_source(path));
    let (mut notes, mut errors, mut quota) = (Vec::new(), Vec::new(), limits::KEPT);
    for path in &notebooks {
        let (folder, name) = names::split(path);
        let Extracted { script, has_code: has_python, mut written } = match read(&listing[path])? {
            Ok(notebook) => notebook::extract(name, &notebook),
            Err(problem) => {
                errors.push(LoadError::about(path, problem));
                continue;
            }
        };
        written.retain(|name, _| !names::is_ignored(name));
        has_code |= has_python || !written.is_empty();
        let is_free = |name: &str| {
            !listing.contains_key(&names::join(folder, name)) && !written.contains_key(name)
        };
        let own = notebook::script_name(notebook::stem(name).unwrap_or(name), &script, is_free);
        // Staff read a notebook that has only Markdown, but not one that only wraps other files.
        let own = own.filter(|_| has_python || written.is_empty());
        for (own, code) in own.map(|own| (own, script)).into_iter().chain(written) {
            let (target, size) = (names::join(folder, &own), code.len() as u64);
            if !quota.try_take(size) {
                return Err(LoadError::too_much_source());
            }
            if listing.contains_key(&target) {
                let [from, to] = [path, &own].map(|name| text::excerpt(name, 200));
                let message = format!("{to} was graded, and not the code for it in {from}.");
                notes.push(Note::new("notebook", message).about(&target));
                continue;
            }
            let content = Content::Generated(code.into());
            listing.insert(target.clone(), Entry { path: target, size, content });
        }
    }
    if !has_code {
        let problem = "has no code cells; check that the right notebook was sent";
        return Err(errors.pop().unwrap_or_else(|| LoadError::about(&notebooks[0], problem)));
    }
    let left_out =
        |error| Note::for_review("notebook-left-out", format!("A notebook was left out: {error}."));
    Ok(notes.into_iter().chain(errors.iter().map(left_out)).collect())
}

fn read(entry: &Entry) -> Result<Result<Notebook, String>, LoadError> {
    if entry.size > limits::MAX_NOTEBOOK_BYTES {
        let limit = text::size(limits::MAX_NOTEBOOK_BYTES);
        return Ok(Err(format!("is larger than {limit}; clear its outputs")));
    }
    Ok(Notebook::read(&entry.read()?))
}
