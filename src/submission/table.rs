//! Reading tables as platforms and spreadsheets save them, and rewriting some cells.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use csv_core::{ReadFieldResult, ReaderBuilder};
use unicode_normalization::UnicodeNormalization;

use super::datetime::{DayOrder, ParsedTime};
use super::workbook::{self, MAX_CELLS, Sheet};
use crate::model::{AuthorError, Points, Question};
use crate::text::{self, Encoding};

pub use super::number::{parse_number, parse_points, scientific};

const SEPARATORS: [char; 3] = [',', ';', '\t'];
/// The header is looked for among this many rows, below any titles.
const MAX_TITLE_ROWS: usize = 20;
const PREVIEW_ROWS: usize = 5;

/// Rates the header of a preview of a table.
type Rate<'a> = dyn Fn(&mut Table) -> usize + 'a;

#[derive(Default)]
pub struct Table {
    pub file: String,
    /// With its own line ends, so that it can be written back unchanged.
    text: String,
    /// `None` in a preview, and for a workbook, whose text is its sheet as CSV.
    encoding: Option<Encoding>,
    pub separator: char,
    /// For a workbook: where each row begins in the text, and its number in the sheet.
    sheet_rows: Vec<(usize, usize)>,
    /// What of a workbook is not read, or not as it was typed.
    pub warnings: Vec<Question>,
    /// The rows above the header.
    pub titles: Vec<Row>,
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

    /// The same, unless it is empty or a dash, which people and Moodle write for nothing.
    pub fn filled(&self, column: impl Into<Option<usize>>) -> Option<&str> {
        Some(self.get(column)).filter(|value| !value.chars().all(|c| "-–—−".contains(c)))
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
        let table = if workbook::is_workbook(bytes) {
            Table::of_workbook(&file, bytes, &rate)?
        } else {
            let encoding = Encoding::of(bytes);
            let text = encoding.decode(bytes);
            if max_cell_count(&text) > MAX_CELLS {
                let error = AuthorError::new(format!("the table has more than {MAX_CELLS} cells"));
                return Err(error
                    .in_file(&file)
                    .help("keep only the rows and columns that are needed"));
            }
            let table = Table::of_text(&file, text, &SEPARATORS, &rate);
            table.map(|table| Table { encoding: Some(encoding), ..table })
        };
        let table = table.ok_or_else(|| {
            let error = AuthorError::new("no row names the columns that are needed").in_file(&file);
            error.help(format!("begin it with a row such as `{example}`"))
        })?;
        table.rows.iter().try_for_each(|row| table.check_shape(row))?;
        Ok(table)
    }

    /// `None` when no row is a header.
    fn of_text(file: &str, text: String, separators: &[char], rate: &Rate) -> Option<Table> {
        let mut candidates = Vec::new();
        for &separator in separators {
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
        let (_, Reverse(index), _, separator) = best.filter(|(rating, ..)| *rating > 0)?;
        let mut rows = parse_rows(&text, separator, usize::MAX).into_iter();
        let (titles, header) = (rows.by_ref().take(index).collect(), rows.next()?);
        let (file, rows) = (file.to_owned(), rows.collect());
        Some(Table { file, text, separator, titles, header, rows, ..Table::default() })
    }

    /// The one sheet that shows and has a header.
    fn of_workbook(file: &str, bytes: &[u8], rate: &Rate) -> Result<Option<Table>, AuthorError> {
        let refuse = |message: String, help| AuthorError::new(message).in_file(file).help(help);
        let unreadable = |problem| refuse(problem, "save just the table as .xlsx, .ods or CSV");
        let workbook = workbook::read(bytes).map_err(unreadable)?;
        let (mut tables, mut others) = (Vec::new(), Vec::new());
        for sheet in workbook.sheets.iter().filter(|sheet| !sheet.is_empty()) {
            let (text, sheet_rows) = sheet.to_csv().map_err(unreadable)?;
            match Table::of_text(file, text, &[','], rate).filter(|_| !sheet.is_hidden) {
                Some(table) => tables.push((sheet, Table { sheet_rows, ..table })),
                None => others.push(sheet),
            }
        }
        let names =
            |sheets: &[&Sheet]| text::list(sheets.iter().map(|s| format!("`{}`", s.name)), "and");
        if tables.len() > 1 {
            let sheets: Vec<&Sheet> = tables.iter().map(|(sheet, _)| *sheet).collect();
            let message = format!("the sheets {} could each be the table", names(&sheets));
            return Err(refuse(message, "hide all but one, or save that one as a file of its own"));
        }
        let Some((sheet, mut table)) = tables.pop() else { return Ok(None) };
        let unread = format!("only the sheet `{}` is read, and not {}", sheet.name, names(&others));
        let rounded = sheet.rounded.as_ref().map(|(cell, held, shown)| {
            let message =
                format!("numbers count as they are shown, so {held} in {cell} is {shown}");
            table.warning("rounded-cells", cell, message)
        });
        let warnings = [
            (!others.is_empty()).then(|| table.warning("unread-sheets", &names(&others), unread)),
            workbook.has_notes.then(|| {
                table.warning("cell-notes", "", "notes that are attached to cells are not read")
            }),
            rounded,
        ];
        table.warnings = warnings.into_iter().flatten().collect();
        Ok(Some(table))
    }

    pub fn is_workbook(&self) -> bool {
        !self.sheet_rows.is_empty()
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
        let error = AuthorError::new(message).in_file(&self.file);
        let start = row.cells.first().map_or(0, |cell| cell.span.start);
        if let Some((_, number)) = self.sheet_rows.iter().find(|(at, _)| *at == start) {
            let cells = row.values().collect::<Vec<_>>().join(" | ").replace('\n', " ");
            // A sheet has at most this many rows, unless its file is damaged.
            let number = (*number).min(1 << 20);
            return error.at_line(&("\n".repeat(number - 1) + &cells), number);
        }
        let line = text::unify_line_ends(self.text[..start].to_owned()).matches('\n').count() + 1;
        error.at_line(&text::unify_line_ends(self.text.clone()), line)
    }

    /// A warning about this table. Its key does not depend on the folder that whymark is run in.
    pub fn warning(&self, code: &str, about: &str, message: impl AsRef<str>) -> Question {
        let name = Path::new(&self.file).file_name().unwrap_or_default().to_string_lossy();
        Question::warning(
            code,
            format!("{name} {about}"),
            format!("{}: {}", self.file, message.as_ref()),
        )
    }

    /// The number in a cell, unless that is empty.
    pub fn points(&self, row: &Row, column: Option<usize>) -> Result<Option<Points>, AuthorError> {
        row.filled(column).map(parse_points).transpose().map_err(|message| self.error(row, message))
    }

    /// The same, for a number of days.
    pub fn whole_number(
        &self,
        row: &Row,
        column: Option<usize>,
    ) -> Result<Option<u32>, AuthorError> {
        let read = |written: &str| {
            let hundredths = parse_number(written).ok().map(Points::hundredths);
            let whole =
                hundredths.filter(|n| n % 100 == 0).and_then(|n| u32::try_from(n / 100).ok());
            whole.ok_or_else(|| {
                self.error(row, format!("`{written}` is not a whole number of days"))
            })
        };
        row.filled(column).map(read).transpose()
    }

    /// The dates in a column, row by row.
    pub fn times(&self, column: Option<usize>) -> Result<Vec<Option<ParsedTime>>, AuthorError> {
        let order = DayOrder::infer(self.rows.iter().map(|row| row.get(column)));
        let time = |row: &Row| {
            let time = row.filled(column).map(|written| ParsedTime::parse(written, order));
            time.transpose().map_err(|why| self.error(row, why))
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

    proptest! {
        #![proptest_config(crate::model::properties::seeded(256))]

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
