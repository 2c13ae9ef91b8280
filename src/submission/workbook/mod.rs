//! Excel and OpenDocument workbooks, read as their sheets show them.

mod ods;
mod sheet;
mod shown;
mod xlsx;

use std::io::{self, Cursor, Read};

use zip::ZipArchive;

use crate::text;
pub use sheet::{MAX_CELLS, Sheet, Workbook};

const MAX_UNPACKED_BYTES: u64 = 128 << 20;
const ZIP: &[u8] = b"PK\x03\x04";
/// Begins an `.xls` file, and an `.xlsx` file that has a password.
const COMPOUND_FILE: &[u8] = b"\xD0\xCF\x11\xE0";

/// Goes by the contents, since Blackboard calls its text files `.xls`.
pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP) || bytes.starts_with(COMPOUND_FILE)
}

/// The error says what is wrong with the file.
pub fn read(bytes: &[u8]) -> Result<Workbook, String> {
    if bytes.starts_with(COMPOUND_FILE) {
        return Err("this workbook has a password, or Excel's old format".to_owned());
    }
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(sheet::damaged)?;
    let (mut remaining, mut has_notes, mut content) = (MAX_UNPACKED_BYTES, false, None);
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(sheet::damaged)?;
        let name = entry.name_raw().to_vec();
        has_notes |= name.starts_with(b"xl/comments") || name.starts_with(b"xl/threadedComments");
        // The sizes that an archive states need not be true.
        let mut limited = entry.take(remaining + 1);
        let size = if name == b"content.xml" {
            io::copy(&mut limited, content.insert(Vec::new()))
        } else {
            io::copy(&mut limited, &mut io::sink())
        };
        remaining = remaining.checked_sub(size.map_err(sheet::damaged)?).ok_or_else(|| {
            format!("this workbook unpacks to more than {}", text::size(MAX_UNPACKED_BYTES))
        })?;
    }
    match content {
        Some(xml) => ods::read(&String::from_utf8(xml).map_err(sheet::damaged)?),
        None => Ok(Workbook { has_notes, ..xlsx::read(bytes)? }),
    }
}
