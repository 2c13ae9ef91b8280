//! Reading and writing the `.ipynb` file.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::text;

const SUFFIX: &str = ".ipynb";

#[derive(Clone, Debug, Default)]
pub struct Notebook {
    pub cells: Vec<Cell>,
    pub metadata: Value,
}

#[derive(Clone, Debug, Default)]
pub struct Cell {
    pub kind: CellKind,
    pub source: String,
    pub metadata: Value,
    /// The text that it showed when the notebook was saved.
    pub output: String,
    /// The pictures of its Markdown.
    pub attachments: Value,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CellKind {
    #[default]
    Code,
    Markdown,
    Raw,
}

#[derive(Deserialize)]
struct SavedNotebook {
    #[serde(default)]
    cells: Vec<SavedCell>,
    /// Format 3 keeps its cells in these.
    #[serde(default)]
    worksheets: Vec<SavedNotebook>,
    #[serde(default)]
    metadata: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct SavedCell {
    cell_type: String,
    #[serde(alias = "input")]
    source: Value,
    metadata: Value,
    outputs: Option<Vec<SavedOutput>>,
    attachments: Value,
}

/// Pictures are skipped by the parser, so they cost no memory.
#[derive(Default, Deserialize)]
#[serde(default)]
struct SavedOutput {
    text: Value,
    data: SavedData,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct SavedData {
    #[serde(rename = "text/plain")]
    plain: Value,
}

/// A notebook's name or path without its suffix. `None` for any other file.
pub fn stem(name: &str) -> Option<&str> {
    let (stem, suffix) = name.split_at_checked(name.len().checked_sub(SUFFIX.len())?)?;
    (suffix.eq_ignore_ascii_case(SUFFIX) && !stem.is_empty()).then_some(stem)
}

/// A text is saved whole, or as a list of its lines.
fn joined(saved: &Value) -> String {
    let pieces = saved.as_array().map_or(std::slice::from_ref(saved), Vec::as_slice);
    text::unify_line_ends(pieces.iter().filter_map(Value::as_str).collect())
}

impl Notebook {
    /// An error continues a sentence that begins with the notebook's name.
    pub fn read(saved: &[u8]) -> Result<Notebook, String> {
        let saved: SavedNotebook = serde_json::from_str(&text::decode(saved)).map_err(|error| {
            let line = error.line();
            format!(
                "is a damaged notebook (at line {line} of the file); save it again from Jupyter"
            )
        })?;
        let language = ["/kernelspec/language", "/language_info/name", "/language"]
            .iter()
            .find_map(|pointer| saved.metadata.pointer(pointer)?.as_str());
        if let Some(other) = language.filter(|name| !name.to_lowercase().contains("python")) {
            let other = text::excerpt(other, 40);
            return Err(format!(
                "is a notebook in {other}, not Python; send the code as source files"
            ));
        }
        let cell = |saved: SavedCell| Cell {
            kind: match saved.cell_type.as_str() {
                "code" => CellKind::Code,
                "raw" => CellKind::Raw,
                _ => CellKind::Markdown,
            },
            source: joined(&saved.source),
            output: (saved.outputs.iter().flatten())
                .flat_map(|output| [joined(&output.text), joined(&output.data.plain)])
                .collect(),
            metadata: saved.metadata,
            attachments: saved.attachments,
        };
        let older = saved.worksheets.into_iter().flat_map(|sheet| sheet.cells);
        let cells = saved.cells.into_iter().chain(older).map(cell).collect();
        Ok(Notebook { cells, metadata: saved.metadata })
    }

    /// In format 4, without outputs.
    pub fn write(&self) -> String {
        let table = |value: &Value| if value.is_object() { value.clone() } else { json!({}) };
        let cell = |cell: &Cell| {
            let mut saved = json!({
                "cell_type": cell.kind.name(),
                "metadata": table(&cell.metadata),
                "source": Vec::from_iter(cell.source.split_inclusive('\n')),
            });
            if cell.kind == CellKind::Code {
                (saved["outputs"], saved["execution_count"]) = (json!([]), Value::Null);
            } else if cell.attachments.is_object() {
                saved["attachments"] = cell.attachments.clone();
            }
            saved
        };
        let (cells, metadata) =
            (Vec::from_iter(self.cells.iter().map(cell)), table(&self.metadata));
        let saved =
            json!({"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 4});
        format!("{saved:#}\n")
    }
}

impl Cell {
    pub fn new(kind: CellKind, source: impl Into<String>) -> Cell {
        Cell { kind, source: source.into(), ..Cell::default() }
    }

    pub fn has_tag(&self, tag: &str) -> bool {
        self.metadata["tags"].as_array().is_some_and(|tags| tags.iter().any(|own| own == tag))
    }
}

impl CellKind {
    pub fn name(self) -> &'static str {
        match self {
            CellKind::Code => "code",
            CellKind::Markdown => "markdown",
            CellKind::Raw => "raw",
        }
    }
}
