//! Jupyter notebooks, which are graded as the script that their code cells make.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::names;
use crate::syntax::{self, ParsedFile};
use crate::text;

/// Cell magics that run the rest of the cell once, as Python.
const TRANSPARENT_MAGICS: [&str; 3] = ["time", "capture", "prun"];

/// Outputs are skipped by the parser, so they cost no memory.
#[derive(Deserialize)]
struct Notebook {
    #[serde(default)]
    cells: Vec<Cell>,
    /// Format 3 keeps its cells in these.
    #[serde(default)]
    worksheets: Vec<Notebook>,
    #[serde(default)]
    metadata: serde_json::Value,
}

#[derive(Deserialize)]
struct Cell {
    cell_type: String,
    #[serde(alias = "input")]
    source: Option<CellSource>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum CellSource {
    Text(String),
    Lines(Vec<String>),
}

/// The script and the files of any `%%writefile` cells, by name. An error continues a sentence that
/// begins with the notebook's name.
pub fn extract(stem: &str, contents: &[u8]) -> Result<BTreeMap<String, String>, String> {
    let notebook: Notebook = serde_json::from_str(&text::decode(contents))
        .map_err(|_| "is a damaged notebook; save it again from Jupyter")?;
    let language = ["/kernelspec/language", "/language_info/name", "/language"]
        .iter()
        .find_map(|pointer| notebook.metadata.pointer(pointer)?.as_str());
    if let Some(other) = language.filter(|name| !name.to_lowercase().contains("python")) {
        let other = text::excerpt(other, 40);
        return Err(format!("is a notebook in {other}, not Python; send the code as source files"));
    }
    let (mut files, mut script) = (BTreeMap::<String, String>::new(), String::new());
    let cells = notebook.cells.iter().chain(notebook.worksheets.iter().flat_map(|w| &w.cells));
    for cell in cells.filter(|cell| cell.cell_type == "code") {
        let source = text::unify_line_ends(match &cell.source {
            Some(CellSource::Text(text)) => text.clone(),
            Some(CellSource::Lines(lines)) => lines.concat(),
            None => continue,
        });
        let Some(magic) = source.trim_start().strip_prefix("%%") else {
            script += &plain_python(&source);
            continue;
        };
        let (command, body) = magic.split_once('\n').unwrap_or((magic, ""));
        match command.split_whitespace().collect::<Vec<_>>()[..] {
            ["writefile" | "file", ref flags @ .., path] => {
                let name = path.trim_matches(['"', '\'']).rsplit(['/', '\\']).next().unwrap_or("");
                if name.is_empty() || names::is_ignored(name) || name == ".." {
                    continue;
                }
                let file = files.entry(name.to_owned()).or_default();
                if !flags.iter().any(|flag| matches!(*flag, "-a" | "--append")) {
                    file.clear();
                }
                *file += &format!("{}\n", body.trim_end_matches('\n'));
            }
            [name, ..] if TRANSPARENT_MAGICS.contains(&name) => script += &plain_python(body),
            _ => {}
        }
    }
    let parsed = ParsedFile::new("notebook.py", script.clone());
    if parsed.words().any(|(_, word)| word != "pass") {
        // In a notebook called `random`, `import random` is not the notebook itself.
        let is_imported = |import: &syntax::Import| import.path.split('.').next() == Some(stem);
        let suffix =
            if syntax::imports(&parsed).iter().any(is_imported) { "_notebook" } else { "" };
        files.entry(format!("{stem}{suffix}.py")).or_insert(script);
    }
    if files.is_empty() {
        return Err("has no code cells; check that the right notebook was sent".to_owned());
    }
    Ok(files)
}

/// A cell without IPython's own syntax: magics, shell commands and requests for help.
fn plain_python(cell: &str) -> String {
    let (mut code, mut state) = (String::new(), LineState::default());
    for line in textwrap::dedent(cell).lines() {
        let statement = line.trim_start();
        let indent = &line[..line.len() - statement.len()];
        if state.continues() || !is_ipython(statement) {
            state.advance(line);
            code += line;
        } else if let Some(timed) = statement.strip_prefix("%time ") {
            state.advance(timed);
            code += &format!("{indent}{}", timed.trim_start());
        } else {
            // `pass` keeps a block from being left empty.
            code += &format!("{indent}pass  # {statement}");
        }
        code.push('\n');
    }
    code + "\n"
}

fn is_ipython(statement: &str) -> bool {
    let is_name = |text: &str| text.chars().all(|c| c.is_alphanumeric() || "_., ".contains(c));
    let is_assigned = statement.split_once('=').is_some_and(|(target, value)| {
        is_name(target) && value.trim_start().starts_with(['!', '%'])
    });
    let is_help =
        statement.trim_end().strip_suffix('?').is_some_and(|s| is_name(s.trim_end_matches('?')));
    // IPython runs these without their `%` too.
    let is_bare_magic = ["pip install ", "conda install "].iter().any(|m| statement.starts_with(m));
    statement.starts_with(['%', '!', '?']) || is_assigned || is_help || is_bare_magic
}

/// Whether the next line continues a statement, in which a leading `%` or `!=` is Python. The
/// grammar cannot tell, since a cell with a shell command does not parse.
#[derive(Default)]
struct LineState {
    open_brackets: usize,
    open_quote: Option<&'static str>,
    ends_in_backslash: bool,
}

impl LineState {
    fn continues(&self) -> bool {
        self.open_brackets > 0 || self.open_quote.is_some() || self.ends_in_backslash
    }

    fn advance(&mut self, line: &str) {
        let mut rest = line.as_bytes();
        self.ends_in_backslash = false;
        while let Some(byte) = rest.first() {
            let starts = |quote: &&str| rest.starts_with(quote.as_bytes());
            let mut length = 1;
            match (self.open_quote, byte) {
                (_, b'\\') => (length, self.ends_in_backslash) = (2, rest.len() == 1),
                (Some(quote), _) if starts(&quote) => {
                    (length, self.open_quote) = (quote.len(), None)
                }
                (None, b'"' | b'\'') => {
                    self.open_quote = ["\"\"\"", "'''", "\"", "'"].into_iter().find(starts);
                    length = self.open_quote.map_or(1, str::len);
                }
                (None, b'#') => break,
                (None, b'(' | b'[' | b'{') => self.open_brackets += 1,
                (None, b')' | b']' | b'}') => {
                    self.open_brackets = self.open_brackets.saturating_sub(1)
                }
                _ => {}
            }
            rest = rest.get(length..).unwrap_or_default();
        }
        self.open_quote.take_if(|quote| quote.len() == 1 && !self.ends_in_backslash);
    }
}

/// Whether a source file is Python that only defines things, for a notebook to import.
pub fn is_library(path: &str, contents: &[u8]) -> bool {
    let file = ParsedFile::new(path, text::decode(contents));
    let Some(root) = file.nodes().next().filter(|_| path.ends_with(".py")) else { return false };
    root.children(&mut root.walk()).all(|statement| match statement.kind() {
        "expression_statement" => {
            statement.child(0).is_some_and(|child| matches!(child.kind(), "assignment" | "string"))
        }
        kind => kind == "comment" || kind.ends_with("_definition") || kind.contains("import"),
    })
}
