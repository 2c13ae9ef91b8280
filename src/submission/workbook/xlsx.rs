//! Excel's `.xlsx`.

use std::io::Cursor;

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx};
use jiff::civil::DateTime;

use super::sheet::{Workbook, damaged};
use super::shown;

/// Stands for a formula whose result was not saved, as in a file that a script wrote. It is no
/// number and no date, so a reader that needs the cell names it.
const NOT_COMPUTED: &str = "(a formula that was never computed)";

pub fn read(bytes: &[u8]) -> Result<Workbook, String> {
    let (mut file, mut workbook) =
        (Xlsx::new(Cursor::new(bytes)).map_err(damaged)?, Workbook::default());
    let sheets = file.sheets_metadata().to_vec();
    for sheet in sheets.into_iter().filter(|sheet| sheet.typ == SheetType::WorkSheet) {
        workbook.add_sheet(sheet.name.clone(), sheet.visible != SheetVisible::Visible);
        read_values(&mut file, &sheet.name, &mut workbook)?;
        find_uncomputed(&mut file, &sheet.name, &mut workbook)?;
        for merged in file.merge_cells_by_sheet_name(&sheet.name).map_err(damaged)? {
            workbook.fill_down(merged.start, merged.end.0)?;
        }
    }
    Ok(workbook)
}

type File<'a> = Xlsx<Cursor<&'a [u8]>>;

fn read_values(file: &mut File, sheet: &str, workbook: &mut Workbook) -> Result<(), String> {
    let mut cells = file.worksheet_cells_reader(sheet).map_err(damaged)?;
    while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(damaged)? {
        let format = cells.styles().get(style).and_then(|style| style.number_format.as_ref());
        let format = format.map_or("", |format| &format.format_code);
        let number = if let DataRef::Float(value) = cell.get_value() { Some(*value) } else { None };
        workbook.set(cell.get_position(), &text_of(cell.get_value(), format), number)?;
    }
    Ok(())
}

fn find_uncomputed(file: &mut File, sheet: &str, workbook: &mut Workbook) -> Result<(), String> {
    let mut cells = file.worksheet_cells_reader(sheet).map_err(damaged)?;
    while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(damaged)? {
        if cell.formula.is_some() && cell.value == DataRef::Empty {
            workbook.set(cell.pos, NOT_COMPUTED, None)?;
        }
    }
    Ok(())
}

fn text_of(value: &DataRef, format: &str) -> String {
    match value {
        DataRef::Empty => String::new(),
        DataRef::String(text) | DataRef::DurationIso(text) => text.clone(),
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::Int(value) => shown::number(*value as f64, format),
        DataRef::Float(value) => shown::number(*value, format),
        DataRef::Bool(value) => value.to_string().to_uppercase(),
        DataRef::Error(error) => error.to_string(),
        DataRef::DateTimeIso(written) => shown::iso_datetime(written, shown::has_clock(format)),
        DataRef::DateTime(value) => match civil(value) {
            Some(value) => shown::datetime(value, shown::has_clock(format)),
            None => format!("{} hours", shown::number(value.as_f64() * 24.0, "0.00")),
        },
    }
}

/// `None` for a length of time, or a time of day without its date.
fn civil(value: &ExcelDateTime) -> Option<DateTime> {
    /// Excel counts days, up to the end of the year 9999.
    const DAYS: std::ops::Range<f64> = 1.0..2_958_466.0;
    if value.is_duration() || !DAYS.contains(&value.as_f64()) {
        return None;
    }
    let (year, month, day, hour, minute, second, milliseconds) = value.to_ymd_hms_milli();
    let [month, day, hour, minute, second] =
        [month, day, hour, minute, second].map(u8::cast_signed);
    let nanoseconds = i32::from(milliseconds) * 1_000_000;
    DateTime::new(year.cast_signed(), month, day, hour, minute, second, nanoseconds).ok()
}
