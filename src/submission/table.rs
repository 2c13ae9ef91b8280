//! Reading CSV tables as platforms and spreadsheets save them, and rewriting some cells.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use csv_core::{ReadFieldResult, ReaderBuilder};
use unicode_normalization::UnicodeNormalization;

use super::datetime::{DayOrder, ParsedTime};

use crate::model::{AuthorError, Points};

use crate::text::{self, Encoding};

const SEPARATORS: [char; 3] = [',', ';', '\t'];
/// The header is looked for among this many rows, below any titles.
const MAX_TITLE_ROWS: usize = 20;
const PREVIEW_ROWS: usize = 5;
const MAX_CELLS: usize = 2_000_000;

#[derive(Default)]
pub struct Table {
    pub file: String,
    /// With its own line ends, so that it can be written back unchanged.
    text: String,
    /// `None` in a preview.
    encoding: Option<Encoding>,
    pub separator: char,
    pub header: Row,
    /// Those below the header that are not blank.
    pub rows: Vec<Row>,
}

#[derive(Default)]
pub struct Row {
    cells: Vec<Cell>,
    /// In a header: English titles for columns that were recognised by place and content.
    labels: Vec<(usize, &'static str)>,
}

struct Cell {
    value: Box<str>,
    /// Its range in the text, quotes included.
    span: Range<usize>,
}

impl Row {
    /// The trimmed value, which is empty when the row or the table lacks the column.
    pub fn get(&self, column: impl Into<Option<usize>>) -> &str {
        column.into().and_then(|column| self.cells.get(column)).map_or("", |cell| &cell.value)
    }

    pub fn values(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| &*cell.value)
    }

    /// As a header: the column with the first of these `titles` that it has.
    pub fn column(&self, titles: &[&str]) -> Option<usize> {
        let own: Vec<String> = self.values().map(normalize).collect();
        titles.iter().find_map(|title| {
            let labelled = self.labels.iter().find(|(_, label)| label == title);
            let title = normalize(title);
            own.iter().position(|own| *own == title).or(labelled.map(|(column, _)| *column))
        })
    }
}

/// Letters and digits alone, in lower case.
pub fn normalize(text: &str) -> String {
    text.nfkc().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl Table {
    /// The header is the row for which `rate` is highest, above 0. It is given a preview of the
    /// table's first rows under that header. `example` shows a good header.
    pub fn parse(
        file: String,
        bytes: &[u8],
        example: &str,
        rate: impl Fn(&mut Table) -> usize,
    ) -> Result<Table, AuthorError> {
        let refuse =
            |message: &str, help: &str| AuthorError::new(message).in_file(&file).help(help);
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xD0\xCF\x11\xE0") {
            return Err(refuse("this is a spreadsheet's own format", "save or export it as CSV"));
        }
        let encoding = Encoding::of(bytes);
        let text = encoding.decode(bytes);
        if max_cell_count(&text) > MAX_CELLS {
            let message = format!("the table has more than {MAX_CELLS} cells");
            return Err(refuse(&message, "keep only the rows and columns that are needed"));
        }
        let mut candidates = Vec::new();
        for separator in SEPARATORS {
            let rows = parse_rows(&text, separator, MAX_TITLE_ROWS + PREVIEW_ROWS);
            let mut preview = Table { separator, rows, ..Table::default() };
            for index in 0..preview.rows.len().min(MAX_TITLE_ROWS) {
                preview.header = preview.rows.remove(0);
                candidates.push((rate(&mut preview), Reverse(index), preview.width(), separator));
            }
        }
        let best = candidates
            .into_iter()
            .rev()
            .max_by_key(|&(rating, index, width, _)| (rating, index, width));
        let best = best.filter(|(rating, ..)| *rating > 0);
        let Some((_, Reverse(index), _, separator)) = best else {
            let help = format!("begin it with a row such as `{example}`");
            return Err(refuse("no row names the columns that are needed", &help));
        };
        let mut rows = parse_rows(&text, separator, usize::MAX).into_iter().skip(index);
        let header = rows.next().unwrap_or_default();
        let encoding = Some(encoding);
        let table = Table { file, text, encoding, separator, header, rows: rows.collect() };
        table.rows.iter().try_for_each(|row| table.check_shape(row))?;
        Ok(table)
    }

    fn check_shape(&self, row: &Row) -> Result<(), AuthorError> {
        let is_open = |cell: &Cell| {
            let raw = &self.text[cell.span.clone()];
            raw.starts_with('"') && raw.matches('"').count() % 2 == 1
        };
        if row.cells.iter().any(is_open) {
            return Err(self
                .error(row, "a quotation mark is never closed")
                .help("add the other one"));
        }
        if row.values().skip(self.header.cells.len()).any(|value| !value.is_empty()) {
            let help = format!("put quotes around a value that contains `{}`", self.separator);
            return Err(self.error(row, "this row has more cells than the header").help(help));
        }
        Ok(())
    }

    pub fn column(&self, titles: &[&str]) -> Option<usize> {
        self.header.column(titles)
    }

    pub fn width(&self) -> usize {
        self.header.cells.len()
    }

    /// The values in a column, row by row.
    pub fn cells(&self, column: usize) -> impl Iterator<Item = &str> {
        self.rows.iter().map(move |row| row.get(column))
    }

    /// Lets `column` find this column under `title`, unless another is titled so.
    pub(super) fn label(&mut self, column: usize, title: &'static str) {
        self.header.labels.push((column, title));
    }

    /// Changes how a column's values are read. What is written back stays as it was.
    pub(super) fn map_column(&mut self, column: usize, change: impl Fn(&str) -> &str) {
        for cell in self.rows.iter_mut().filter_map(|row| row.cells.get_mut(column)) {
            cell.value = change(&cell.value).into();
        }
    }

    /// An error that points at a row.
    pub fn error(&self, row: &Row, message: impl Into<String>) -> AuthorError {
        let start = row.cells.first().map_or(0, |cell| cell.span.start);
        let line = text::unify_line_ends(self.text[..start].to_owned()).matches('\n').count() + 1;
        let text = text::unify_line_ends(self.text.clone());
        AuthorError::new(message).in_file(&self.file).at_line(&text, line)
    }

    /// The number in a cell, unless that is empty.
    pub fn points(&self, row: &Row, column: Option<usize>) -> Result<Option<Points>, AuthorError> {
        let written = Some(row.get(column)).filter(|written| !written.is_empty());
        written.map(parse_number).transpose().map_err(|message| self.error(row, message))
    }

    /// The dates in a column, row by row. Moodle writes `-` where there is none.
    pub fn times(&self, column: Option<usize>) -> Result<Vec<Option<ParsedTime>>, AuthorError> {
        let order = DayOrder::infer(self.rows.iter().map(|row| row.get(column)));
        let time = |row: &Row| match row.get(column) {
            "" | "-" => Ok(None),
            written => {
                ParsedTime::parse(written, order).map(Some).map_err(|why| self.error(row, why))
            }
        };
        self.rows.iter().map(time).collect()
    }

    /// The original file with new values in some cells, each given with its column. The rows are in
    /// their order in the file.
    pub fn with_cells(&self, rows: &[(&Row, BTreeMap<usize, String>)]) -> Vec<u8> {
        let (mut text, mut copied) = (String::new(), 0);
        for (row, values) in rows {
            let end = row.cells.last().map_or(copied, |cell| cell.span.end);
            let mut width = row.cells.len();
            for (&column, value) in values {
                let span = row.cells.get(column).map_or(end..end, |cell| cell.span.clone());
                text += &self.text[copied..span.start];
                text.extend(std::iter::repeat_n(
                    self.separator,
                    (column + 1).saturating_sub(width),
                ));
                // Words are quoted for whichever separator a spreadsheet assumes.
                let is_quoted = self.text[span.clone()].starts_with('"')
                    || value.contains([self.separator, ' ', '"', '\n', '\r']);
                text += &if is_quoted {
                    format!("\"{}\"", value.replace('"', "\"\""))
                } else {
                    value.clone()
                };
                (copied, width) = (span.end, width.max(column + 1));
            }
        }
        text += &self.text[copied..];
        self.encoding.map_or_else(|| text.clone().into_bytes(), |encoding| encoding.encode(&text))
    }
}

/// A number with a decimal point or a decimal comma.
pub fn parse_number(written: &str) -> Result<Points, String> {
    if written.split_once(',').is_some_and(|(_, decimals)| decimals.len() == 3) {
        return Err(format!("`{written}` could be thousands or decimals; leave out the comma"));
    }
    written
        .trim_start_matches('\'')
        .nfkc()
        .collect::<String>()
        .replace(',', ".")
        .replace(['−', '–'], "-")
        .parse()
}

/// How many cells the text holds at most, whichever its separator and its line ends are.
fn max_cell_count(text: &str) -> usize {
    let count = |symbol: char| text.matches(symbol).count();
    SEPARATORS.map(count).into_iter().max().unwrap_or(0) + count('\n') + count('\r')
        - text.matches("\r\n").count()
}

/// The first rows that are not blank.
fn parse_rows(text: &str, separator: char, max_rows: usize) -> Vec<Row> {
    let mut reader = ReaderBuilder::new().delimiter(separator as u8).build();
    let (mut rows, mut row) = (Vec::new(), Row::default());
    let (mut start, mut at) = (0, 0);
    let (mut buffer, mut value) = ([0; 512], Vec::new());
    while rows.len() < max_rows {
        let (result, read, written) = reader.read_field(&text.as_bytes()[at..], &mut buffer);
        at += read;
        value.extend_from_slice(&buffer[..written]);
        let ends_row = match result {
            ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => continue,
            ReadFieldResult::End => break,
            ReadFieldResult::Field { record_end } => record_end,
        };
        // What was read includes the line ends before a row, and whatever ended the cell.
        let end = at - usize::from(read > 0);
        let raw = text.get(start..end).unwrap_or_default();
        let span = end - raw.trim_start_matches(['\r', '\n']).len()..end;
        let decoded = String::from_utf8_lossy(&value).replace('\u{A0}', " ");
        // A space before the opening quote keeps the quotes in the value.
        let trimmed = decoded.trim();
        let inner = trimmed.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        let inner = inner.filter(|_| raw.starts_with(' ')).unwrap_or(trimmed);
        row.cells.push(Cell { value: inner.into(), span });
        value.clear();
        start = at;
        if ends_row {
            let row = std::mem::take(&mut row);
            if row.values().any(|value| !value.is_empty()) {
                rows.push(row);
            }
        }
    }
    rows
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn table(bytes: &[u8]) -> Result<Table, AuthorError> {
        let rate_header = |table: &mut Table| usize::from(table.column(&["student"]).is_some());
        Table::parse("t.csv".to_owned(), bytes, "student,points", rate_header)
    }

    #[test]
    fn an_error_names_the_line_whatever_ends_it() {
        for line_end in ["\n", "\r\n", "\r"] {
            let saved = "Title\n\nstudent,points\njo,1\nal,2,5\n".replace('\n', line_end);
            let error = table(saved.as_bytes()).err().unwrap().to_string();
            assert!(error.starts_with("t.csv:5:1: this row has more cells"), "{error}");
        }
    }

    #[test]
    fn an_open_quote_does_not_swallow_the_rows_below() {
        let error = table(b"student,reason\njo,\"late\nal,ill\n").err().unwrap();
        assert!(error.to_string().starts_with("t.csv:2:1: a quotation mark"), "{error}");
    }

    #[test]
    fn numbers_are_read_with_either_decimal_mark() {
        for written in ["-2.5", "-2,5", "−2,50", "'-2.5"] {
            assert_eq!(parse_number(written), Ok(Points::from_hundredths(-250)));
        }
        assert!(parse_number("1,000").is_err());
    }

    proptest! {
        #![proptest_config(crate::submission::tests::seeded())]

        #[test]
        fn rewriting_a_column_leaves_every_other_cell(body in "[a1é\u{FEFF} ,;\t\"\r\n]{0,40}") {
            let Ok(before) = table(format!("student,points,note,more\n{body}").as_bytes()) else {
                return Ok(());
            };
            let values: Vec<_> = before.rows.iter().map(|row| (row, BTreeMap::from([(1, "7,5".to_owned()), (3, "a \"b".to_owned())]))).collect();
            let after = table(&before.with_cells(&values)).unwrap();
            prop_assert_eq!(before.rows.len(), after.rows.len());
            for (old, new) in before.rows.iter().zip(&after.rows) {
                prop_assert_eq!([old.get(0), "7,5", old.get(2), "a \"b"], [0, 1, 2, 3].map(|column| new.get(column)));
            }
        }
    }
}
