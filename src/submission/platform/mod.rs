//! Telling from the names in a download which platform made it, and whose each file is.

mod blackboard;
mod brightspace;
mod canvas;
mod gradescope;
mod moodle;
mod plain;

use super::item::Item;
use super::{Download, Parcel, Refusal, names};
use crate::model::{Note, Platform};
use crate::text;
pub use plain::plain;

/// What a platform's reader makes of a download.
#[derive(Default)]
struct Sorting {
    parcels: Vec<Parcel>,
    /// Items with names that the platform would not give.
    strays: Vec<String>,
}

type Reader = fn(&[Item]) -> Sorting;

/// The most distinctive names come first.
const READERS: [(Platform, Reader); 4] = [
    (Platform::Moodle, moodle::sort),
    (Platform::Blackboard, blackboard::sort),
    (Platform::Brightspace, brightspace::sort),
    (Platform::Canvas, canvas::sort),
];

/// `None` unless one platform accounts for at least half of what could be work.
pub fn recognise(items: &[Item]) -> Result<Option<Download>, Refusal> {
    let download = |platform, sorting: Sorting| Download {
        platform,
        parcels: sorting.parcels,
        not_understood: sorting.strays,
    };
    if let Some(sorting) = gradescope::sort(items)? {
        return Ok(Some(download(Platform::Gradescope, sorting)));
    }
    Ok(READERS.into_iter().find_map(|(platform, sort)| {
        let sorting = sort(items);
        let is_stray = |item: &&Item| sorting.strays.binary_search(&item.name).is_ok();
        let rivals = items.iter().filter(is_stray).filter(|item| could_be_work(item)).count();
        let claimed = items.len() - sorting.strays.len();
        (!sorting.parcels.is_empty() && claimed >= rivals).then(|| download(platform, sorting))
    }))
}

pub fn could_be_work(item: &Item) -> bool {
    !item.name.starts_with('.') && (item.is_folder || names::could_be_work(&item.name))
}

/// The last of one student's attempts, oldest first, that has files.
fn latest(mut attempts: Vec<Parcel>) -> Option<Parcel> {
    let count = attempts.len();
    let chosen = attempts.iter().rposition(|attempt| !attempt.entries.is_empty());
    let chosen = chosen.or(count.checked_sub(1))?;
    let mut parcel = attempts.swap_remove(chosen);
    if chosen + 1 < count {
        let message =
            format!("The last attempt has no files, so number {} was graded.", chosen + 1);
        parcel.notes.push(Note::for_review(message));
    } else if count > 1 {
        let attempts = text::count(count, "attempt");
        parcel.notes.push(Note::new(format!("The latest of {attempts} was graded.")));
    }
    Some(parcel)
}

fn typed_text_note() -> Note {
    Note::for_review("Text or a link was entered on the platform; only files are graded.")
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|digit| digit.is_ascii_digit())
}
