//! Making a script of a notebook.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use super::document::{Cell, CellKind, Notebook};
use super::layout::{HEADER, MARKER, is_script, read_marker};
use super::magics::{CELL_MAGIC_LINE, IPYTHON_LINE, plain_python};
use crate::syntax::{self, ParsedFile};

/// Cell magics that run the rest of the cell once, as Python.
const TRANSPARENT_MAGICS: [&str; 3] = ["time", "capture", "prun"];

pub struct Extracted {
    pub script: String,
    /// Whether the script has any Python.
    pub has_code: bool,
    /// What the `%%writefile` cells write, by file name.
    pub written: BTreeMap<String, String>,
}

/// `name` is the notebook's file name.
pub fn extract(name: &str, notebook: &Notebook) -> Extracted {
    let script = write_script(name, &notebook.cells, settings);
    let has_code = ParsedFile::new("a.py", &script).words().any(|(_, word)| word != "pass");
    Extracted { script, has_code, written: written_files(notebook) }
}

/// The first name that `is_free` takes. In a notebook called `random`, `import random` is not the
/// notebook itself.
pub fn script_name(stem: &str, script: &str, is_free: impl Fn(&str) -> bool) -> Option<String> {
    let is_own = |import: &syntax::Import| import.path.split('.').next() == Some(stem);
    let is_imported = syntax::imports(&ParsedFile::new("a.py", script)).iter().any(is_own);
    let names = [format!("{stem}.py"), format!("{stem}_notebook.py")];
    names.into_iter().skip(is_imported.into()).find(|name| is_free(name))
}

/// Each cell's marker ends in its `settings`, which the harness reads.
pub(super) fn write_script(name: &str, cells: &[Cell], settings: fn(&Cell) -> Value) -> String {
    let mut script = format!("{HEADER}{}\n", name.replace(char::is_control, " "));
    for (number, cell) in (1..).zip(cells) {
        script += &format!("{MARKER}{number}] {} {}\n", cell.kind.name(), settings(cell));
        let body = match cell.kind {
            CellKind::Code => code(&cell.source),
            _ => behind("# ", &cell.source),
        };
        for line in body.lines() {
            let escape = if read_marker(line).is_some() { " " } else { "" };
            // Python reads no file with a null in it, even in a comment.
            script.extend([escape, &line.replace('\0', " "), "\n"]);
        }
    }
    script
}

/// What nbgrader and otter leave on a student's cell.
fn settings(cell: &Cell) -> Value {
    let otter = &cell.metadata["otter"];
    let is_ignored = cell.has_tag("otter_ignore") || otter["ignore"] == true;
    let all = [
        ("id", cell.metadata["nbgrader"]["grade_id"].as_str().map(Value::from)),
        ("checks", otter["tests"].as_array().map(|names| names.clone().into())),
        ("ignored", is_ignored.then_some(true.into())),
    ];
    let given = all.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?)));
    Map::from_iter(given).into()
}

fn behind(prefix: &str, text: &str) -> String {
    text.lines().flat_map(|line| [prefix, line, "\n"]).collect()
}

/// The words of the cell's first line, if that is a cell magic, and what follows it.
fn cell_magic(source: &str) -> Option<(Vec<&str>, &str)> {
    let magic = source.trim_start().strip_prefix("%%")?;
    let (command, body) = magic.split_once('\n').unwrap_or((magic, ""));
    Some((command.split_whitespace().collect(), body))
}

fn code(source: &str) -> String {
    match cell_magic(source) {
        None => plain_python(source),
        Some((words, body)) if words.first().is_some_and(|it| TRANSPARENT_MAGICS.contains(it)) => {
            behind(CELL_MAGIC_LINE, &source[..source.len() - body.len()]) + &plain_python(body)
        }
        Some(_) => behind(CELL_MAGIC_LINE, source),
    }
}

fn written_files(notebook: &Notebook) -> BTreeMap<String, String> {
    let mut files = BTreeMap::<String, String>::new();
    let code = notebook.cells.iter().filter(|cell| cell.kind == CellKind::Code);
    for (words, body) in code.filter_map(|cell| cell_magic(&cell.source)) {
        let ["writefile" | "file", flags @ .., path] = &words[..] else { continue };
        let name = path.trim_matches(['"', '\'']).rsplit(['/', '\\']).next().unwrap_or("");
        if ["", ".", ".."].contains(&name) {
            continue;
        }
        let file = files.entry(name.to_owned()).or_default();
        if !flags.iter().any(|flag| matches!(*flag, "-a" | "--append")) {
            file.clear();
        }
        *file += &format!("{}\n", body.trim_end_matches('\n'));
    }
    files
}

/// A script's Python alone, with an empty line after each cell. Stored marks name a submission by the
/// digest of this, so it cannot change. `None` for any other file.
pub fn code_of_cells(saved: &[u8]) -> Option<String> {
    let script = Some(saved).filter(|saved| is_script(saved)).map(String::from_utf8_lossy)?;
    let lines = Vec::from_iter(script.lines().skip(1));
    let mut code = String::new();
    for cell in lines.chunk_by(|_, next| read_marker(next).is_none()) {
        let body = cell[1..].iter().filter(|line| !line.starts_with(CELL_MAGIC_LINE));
        let body: String = body.flat_map(|line| [line, "\n"]).collect();
        let is_code = read_marker(cell[0]).is_some_and(|(_, is_code)| is_code);
        if is_code && (cell.len() == 1 || !body.is_empty()) {
            code.extend([&body.replace(IPYTHON_LINE, "pass  # "), "\n"]);
        }
    }
    Some(code)
}
