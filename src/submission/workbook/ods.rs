//! OpenDocument's `.ods`. calamine gives only a cell's value, in which 80% is 0.8, so the text that
//! the file stores beside it is read here.

use std::collections::HashSet;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion, escape};

use super::sheet::{Position, Workbook, damaged};
use super::shown;

/// A run of spaces is stored as its length, so a few bytes could ask for gigabytes.
const MAX_SPACES: u32 = 32;

#[derive(Default)]
struct Parser {
    workbook: Workbook,
    style: String,
    hidden_styles: HashSet<String>,
    next: Position,
    row_repeats: u32,
    cell: Option<Cell>,
}

struct Cell {
    repeats: u32,
    rows_spanned: u32,
    number: Option<f64>,
    date: Option<String>,
    /// The value of a text or a formula that has no paragraphs.
    fallback: String,
    paragraphs: Vec<String>,
    is_in_paragraph: bool,
}

/// `xml` is the archive's `content.xml`.
pub fn read(xml: &str) -> Result<Workbook, String> {
    let (mut reader, mut parser) = (Reader::from_str(xml), Parser::default());
    reader.config_mut().expand_empty_elements = true;
    loop {
        match reader.read_event().map_err(damaged)? {
            Event::Eof => return Ok(parser.workbook),
            Event::Start(element)
                if matches!(element.local_name().as_ref(), "annotation" | "frame") =>
            {
                parser.workbook.has_notes |= element.local_name().as_ref() == "annotation";
                reader.read_to_end(element.name()).map_err(damaged)?;
            }
            Event::Start(element) => parser.start(&element),
            Event::End(element) => parser.end(element.local_name().as_ref())?,
            Event::Text(text) => parser.add_text(&text.xml10_content()),
            Event::CData(text) => parser.add_text(&text.xml10_content()),
            Event::GeneralRef(name) => {
                let written = format!("&{};", name.xml10_content());
                parser.add_text(&escape::unescape(&written).map_err(damaged)?);
            }
            _ => {}
        }
    }
}

impl Parser {
    fn start(&mut self, element: &BytesStart) {
        let attribute = |name: &str| {
            let found = element.try_get_attribute(name).ok()??;
            Some(found.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
        };
        let count = |name: &str| attribute(name).and_then(|count| count.parse().ok()).unwrap_or(1);
        match element.local_name().as_ref() {
            "style" => self.style = attribute("style:name").unwrap_or_default(),
            "table-properties" if attribute("table:display").as_deref() == Some("false") => {
                self.hidden_styles.insert(self.style.clone());
            }
            "table" => {
                let style = attribute("table:style-name").unwrap_or_default();
                let name = attribute("table:name").unwrap_or_default();
                self.workbook.add_sheet(name, self.hidden_styles.contains(&style));
                self.next = (0, 0);
            }
            "table-row" => self.row_repeats = count("table:number-rows-repeated"),
            "table-cell" => {
                self.cell = Some(Cell {
                    repeats: count("table:number-columns-repeated"),
                    rows_spanned: count("table:number-rows-spanned"),
                    number: attribute("office:value").and_then(|value| value.parse().ok()),
                    date: attribute("office:date-value"),
                    fallback: attribute("office:string-value").unwrap_or_default(),
                    paragraphs: Vec::new(),
                    is_in_paragraph: false,
                });
            }
            // It lies under a merged cell, so nothing of it shows.
            "covered-table-cell" => {
                self.next.1 = self.next.1.saturating_add(count("table:number-columns-repeated"));
            }
            "p" => {
                if let Some(cell) = &mut self.cell {
                    cell.paragraphs.push(String::new());
                    cell.is_in_paragraph = true;
                }
            }
            "s" => self.add_text(&" ".repeat(count("text:c").min(MAX_SPACES) as usize)),
            "tab" => self.add_text(" "),
            "line-break" => self.add_text("\n"),
            _ => {}
        }
    }

    fn add_text(&mut self, text: &str) {
        let cell = self.cell.as_mut().filter(|cell| cell.is_in_paragraph);
        if let Some(paragraph) = cell.and_then(|cell| cell.paragraphs.last_mut()) {
            paragraph.push_str(text);
        }
    }

    fn end(&mut self, name: &str) -> Result<(), String> {
        match name {
            "p" => self.cell.iter_mut().for_each(|cell| cell.is_in_paragraph = false),
            "table-row" => self.next = (self.next.0.saturating_add(self.row_repeats), 0),
            "table-cell" => return self.cell.take().map_or(Ok(()), |cell| self.add_cell(&cell)),
            _ => {}
        }
        Ok(())
    }

    fn add_cell(&mut self, cell: &Cell) -> Result<(), String> {
        let ((row, column), text) = (self.next, cell.text());
        self.next.1 = column.saturating_add(cell.repeats);
        // Blank cells are repeated to the edge of the sheet.
        if text.trim().is_empty() {
            return Ok(());
        }
        let rows = row..row.saturating_add(self.row_repeats.max(cell.rows_spanned));
        for column in (column..self.next.1).take_while(|_| !rows.is_empty()) {
            rows.clone()
                .try_for_each(|row| self.workbook.set((row, column), &text, cell.number))?;
        }
        Ok(())
    }
}

impl Cell {
    fn text(&self) -> String {
        let text = self.paragraphs.join("\n");
        if let Some(date) = &self.date {
            return shown::iso_datetime(date, text.contains(':'));
        }
        let Some(value) = self.number else {
            return if text.is_empty() { self.fallback.clone() } else { text };
        };
        // The text is in the author's locale. Where its mark groups thousands, it is far from the value.
        let digits = text.trim().replace(',', ".");
        let is_plain = digits.parse::<f64>().is_ok_and(|read| (read - value).abs() < 1.0)
            && !digits.contains(['E', 'e']);
        if is_plain || text.contains('%') { digits } else { shown::plain_number(value) }
    }
}
