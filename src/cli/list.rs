//! `whymark list`: the bundled assignments.

use super::{Exit, console};
use crate::model::Error;
use crate::spec::{self, SpecSource};

pub fn run() -> Result<Exit, Error> {
    let bundled = spec::bundled();
    let width = bundled.keys().map(|name| name.len()).max().unwrap_or(0);
    for (name, text) in bundled {
        let document = SpecSource { name: name.to_owned(), text: text.to_owned() }.parse()?;
        console::print(&format!("{name:width$}  {}\n", document.title.unwrap_or_default()))?;
    }
    Ok(Exit::Success)
}
