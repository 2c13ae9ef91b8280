//! The report as JSON, which holds everything that the other formats show.

use std::io::{self, Write};

use serde_json::Serializer;
use serde_json::ser::Formatter;

/// Evidence is at this depth. Indented, its cells would be most of the file.
const MAX_INDENTED_DEPTH: usize = 6;

pub fn render(value: &impl serde::Serialize) -> String {
    let mut json = Vec::new();
    // Plain data with string keys cannot fail to serialise.
    let _ = value.serialize(&mut Serializer::with_formatter(&mut json, ShallowIndent::default()));
    // GitHub Actions obeys `##[` anywhere in a log. It can only occur inside a string here.
    String::from_utf8_lossy(&json).replace("##[", "#\\u0023[") + "\n"
}

/// Indents the outer levels, and keeps the inner ones on one line.
#[derive(Default)]
struct ShallowIndent {
    depth: usize,
    has_items: bool,
}

impl ShallowIndent {
    fn open(&mut self, json: &mut (impl Write + ?Sized), bracket: &[u8]) -> io::Result<()> {
        (self.depth, self.has_items) = (self.depth + 1, false);
        json.write_all(bracket)
    }

    fn item(&mut self, json: &mut (impl Write + ?Sized), is_first: bool) -> io::Result<()> {
        self.has_items = true;
        json.write_all(if is_first { b"" } else { b"," })?;
        self.new_line(json, self.depth)
    }

    fn close(&mut self, json: &mut (impl Write + ?Sized), bracket: &[u8]) -> io::Result<()> {
        if self.has_items {
            self.new_line(json, self.depth - 1)?;
        }
        (self.depth, self.has_items) = (self.depth - 1, true);
        json.write_all(bracket)
    }

    fn new_line(&self, json: &mut (impl Write + ?Sized), levels: usize) -> io::Result<()> {
        if self.depth > MAX_INDENTED_DEPTH {
            Ok(())
        } else {
            write!(json, "\n{:1$}", "", 2 * levels)
        }
    }
}

impl Formatter for ShallowIndent {
    fn begin_array<W: Write + ?Sized>(&mut self, json: &mut W) -> io::Result<()> {
        self.open(json, b"[")
    }

    fn begin_array_value<W: Write + ?Sized>(
        &mut self,
        json: &mut W,
        first: bool,
    ) -> io::Result<()> {
        self.item(json, first)
    }

    fn end_array<W: Write + ?Sized>(&mut self, json: &mut W) -> io::Result<()> {
        self.close(json, b"]")
    }

    fn begin_object<W: Write + ?Sized>(&mut self, json: &mut W) -> io::Result<()> {
        self.open(json, b"{")
    }

    fn begin_object_key<W: Write + ?Sized>(&mut self, json: &mut W, first: bool) -> io::Result<()> {
        self.item(json, first)
    }

    fn begin_object_value<W: Write + ?Sized>(&mut self, json: &mut W) -> io::Result<()> {
        json.write_all(if self.depth > MAX_INDENTED_DEPTH { b":" } else { b": " })
    }

    fn end_object<W: Write + ?Sized>(&mut self, json: &mut W) -> io::Result<()> {
        self.close(json, b"}")
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn the_layout_changes_nothing_that_a_parser_sees() {
        let shallow = json!({"a": [1, {}, []], "b": {"c": null}});
        assert_eq!(render(&shallow), serde_json::to_string_pretty(&shallow).unwrap() + "\n");
        let deep = json!([[[[[[{"cells": [{"row": 1}, []]}, "##[error]"]]]]]]);
        assert!(render(&deep).contains(r#"{"cells":[{"row":1},[]]}"#));
        assert_eq!(serde_json::from_str::<Value>(&render(&deep)).unwrap(), deep);
    }
}
