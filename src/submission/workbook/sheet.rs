//! The cells of a workbook as text, within the limits of a table.

use std::collections::BTreeMap;
use std::fmt::Display;

use itertools::Itertools;

use crate::{disk, text};

pub const MAX_CELLS: usize = 2_000_000;

/// A row and a column, counted from 0.
pub type Position = (u32, u32);

#[derive(Default)]
pub struct Workbook {
    pub sheets: Vec<Sheet>,
    /// Some cells have notes attached.
    pub has_notes: bool,
    pub(super) cell_count: usize,
    pub(super) text_bytes: u64,
}

#[derive(Default)]
pub struct Sheet {
    pub name: String,
    pub is_hidden: bool,
    /// Those that are not blank.
    cells: BTreeMap<Position, String>,
    /// The first cell whose format hides a hundredth or more: its name, its value and what it shows.
    pub rounded: Option<(String, String, String)>,
}

pub(super) fn damaged(error: impl Display) -> String {
    format!("this cannot be read as a workbook ({})", text::excerpt(&error.to_string(), 120))
}

fn too_many_cells() -> String {
    format!("the table has more than {MAX_CELLS} cells")
}

impl Workbook {
    pub(super) fn add_sheet(&mut self, name: String, is_hidden: bool) {
        self.sheets.push(Sheet { name, is_hidden, ..Sheet::default() });
    }

    /// Sets a cell of the last sheet. `number` is the value behind what it shows.
    pub(super) fn set(
        &mut self,
        at: Position,
        shown: &str,
        number: Option<f64>,
    ) -> Result<(), String> {
        let Some(sheet) = self.sheets.last_mut().filter(|_| !shown.trim().is_empty()) else {
            return Ok(());
        };
        self.cell_count += 1;
        self.text_bytes += shown.len() as u64;
        if self.cell_count > MAX_CELLS {
            return Err(too_many_cells());
        }
        if self.text_bytes > disk::MAX_FILE_BYTES {
            return Err(format!("its text is larger than {}", text::size(disk::MAX_FILE_BYTES)));
        }
        const HIDDEN: f64 = 0.0075;
        if let Some((held, read)) = number.zip(shown.parse::<f64>().ok())
            && (held - read).abs() > HIDDEN
        {
            sheet
                .rounded
                .get_or_insert_with(|| (cell_name(at), format!("{held:.2}"), shown.into()));
        }
        sheet.cells.insert(at, shown.to_owned());
        Ok(())
    }

    /// A cell that is merged with those below it holds for each of their rows.
    pub(super) fn fill_down(
        &mut self,
        (row, column): Position,
        last_row: u32,
    ) -> Result<(), String> {
        let top = self.sheets.last().and_then(|sheet| sheet.cells.get(&(row, column)));
        let Some(shown) = top.cloned() else { return Ok(()) };
        (row..last_row).try_for_each(|above| self.set((above + 1, column), &shown, None))
    }
}

impl Sheet {
    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    /// The rows that are not blank as CSV, and where each begins in that, with its number in the sheet.
    pub fn to_csv(&self) -> Result<(String, Vec<(usize, usize)>), String> {
        let columns = self.cells.keys().map(|(_, column)| *column).minmax().into_option();
        let (first, last) = columns.unwrap_or_default();
        let rows: Vec<u32> = self.cells.keys().map(|(row, _)| *row).dedup().collect();
        if rows.len().saturating_mul((last - first) as usize + 1) > MAX_CELLS {
            return Err(too_many_cells());
        }
        let (mut writer, mut starts) = (csv::Writer::from_writer(Vec::new()), Vec::new());
        for row in rows {
            starts.push((writer.get_ref().len(), row as usize + 1));
            let cell = |column| self.cells.get(&(row, column)).map_or("", String::as_str);
            writer.write_record((first..=last).map(cell)).map_err(damaged)?;
            writer.flush().map_err(damaged)?;
        }
        Ok((String::from_utf8_lossy(writer.get_ref()).into_owned(), starts))
    }
}

/// Such as `AB12`.
fn cell_name((row, column): Position) -> String {
    let places = std::iter::successors(Some(column), |rest| (rest / 26).checked_sub(1));
    let letters: Vec<char> = places.map(|place| char::from(b'A' + (place % 26) as u8)).collect();
    format!("{}{}", letters.iter().rev().join(""), u64::from(row) + 1)
}
