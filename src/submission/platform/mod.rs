//! Course platforms. Each has one file, which reads its download and its gradebook export, and
//! addresses its feedback.

mod blackboard;
mod brightspace;
mod canvas;
mod feedback;
mod gradescope;
mod interface;
mod moodle;
pub(super) mod plain;

use std::path::Path;

pub use canvas::is_metadata_row;
pub use feedback::{FeedbackFile, FileForm, LeftOut, Recipient};
pub(super) use interface::DownloadListing;
pub use interface::{AboveMaximum, GradebookLayout, Platform, ScoreColumn};
pub use moodle::participant_number;
pub use plain::{PLAIN, score_columns as plain_score_columns};

use super::table::{Row, Table};
use crate::disk;
use crate::model::AuthorError;

/// Tried in this order, so the most distinctive formats come first.
pub const PLATFORMS: [&Platform; 5] = [
    &gradescope::GRADESCOPE,
    &moodle::MOODLE,
    &blackboard::BLACKBOARD,
    &brightspace::BRIGHTSPACE,
    &canvas::CANVAS,
];

/// The platform with this id, as stored in a results folder.
pub fn by_id(id: &str) -> &'static Platform {
    PLATFORMS.into_iter().find(|platform| platform.id == id).unwrap_or(&PLAIN)
}

/// One of staff's tables, which may be a platform's export in any language.
pub struct Export {
    pub table: Table,
    pub platform: &'static Platform,
    pub layout: GradebookLayout,
}

impl Export {
    /// The header is the row that `rate_header` rates highest, once a platform has labelled the
    /// columns that it recognises. `example` shows a good header.
    pub fn parse(
        path: &Path,
        bytes: &[u8],
        example: &str,
        rate_header: impl Fn(&Row) -> usize,
    ) -> Result<Export, AuthorError> {
        let mut table = Table::parse(path.display().to_string(), bytes, example, |preview| {
            recognise(preview);
            rate_header(&preview.header)
        })?;
        let (platform, layout) =
            recognise(&mut table).unwrap_or((&PLAIN, GradebookLayout::default()));
        if rate_header(&table.header) == 0 {
            let message = "its first rows are like a platform's export, but later ones are not";
            let help = format!("export it again, or begin it with a row such as `{example}`");
            return Err(AuthorError::new(message).in_file(&table.file).help(help));
        }
        Ok(Export { table, platform, layout })
    }

    pub fn is_from_platform(&self) -> bool {
        self.platform.id != PLAIN.id
    }

    pub fn read(
        path: &Path,
        example: &str,
        rate_header: impl Fn(&Row) -> usize,
    ) -> Result<Export, AuthorError> {
        Export::parse(path, &disk::read(path)?, example, rate_header)
    }
}

fn recognise(table: &mut Table) -> Option<(&'static Platform, GradebookLayout)> {
    PLATFORMS.into_iter().find_map(|platform| Some((platform, platform.read_gradebook?(table)?)))
}
