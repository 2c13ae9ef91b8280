//! Course platforms. Each has one file, which reads its download and its gradebook export.

mod blackboard;
mod brightspace;
mod canvas;
mod gradescope;
mod interface;
mod moodle;
pub(super) mod plain;

pub use canvas::is_metadata_row;
pub(super) use interface::DownloadListing;
pub use interface::{GradebookLayout, Platform, ScoreColumn};
pub use moodle::participant_number;
pub use plain::{PLAIN, score_columns as plain_score_columns};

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

/// Each platform that recognises `table` as its export, with the layout that it finds.
pub fn gradebook_layouts(
    table: &super::table::Table,
) -> impl Iterator<Item = (&'static Platform, GradebookLayout)> {
    let platforms = PLATFORMS.into_iter().chain([&PLAIN]);
    platforms.filter_map(|platform| Some((platform, platform.read_gradebook?(table)?)))
}
