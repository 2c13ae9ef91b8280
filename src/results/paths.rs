//! The layout of a results folder, and the names of students' folders in it.

use std::collections::HashSet;

use unicode_normalization::UnicodeNormalization;

use crate::digest::Digest;
use crate::text;

pub const CLASS: &str = "class.json";
pub const INDEX: &str = "index.html";
pub const GRADES: &str = "grades.csv";
pub const SIMILARITY: &str = "similarity.csv";
/// Followed by one of the extensions, of which the first that exists counts.
pub const ADJUSTMENTS: &str = "adjustments";
pub const ADJUSTMENTS_EXTENSIONS: [&str; 3] = ["csv", "xlsx", "ods"];
pub const SLIP_DAYS: &str = "slip-days.csv";
/// Followed by the extension of the instructor's export.
pub const GRADEBOOK_PREFIX: &str = "gradebook.";
/// Exists from the start of a run until its last file is written.
pub const UNFINISHED: &str = "UNFINISHED.txt";
pub const FEEDBACK: &str = "feedback.zip";
pub const MARKS: &str = "marks";
pub const STAFF: &str = "staff";
pub const RECORDS: &str = "staff/records";
pub const LOCK: &str = "staff/.lock";
pub const SETTINGS: &str = "staff/settings.json";
pub const RESUBMISSIONS: &str = "staff/resubmissions.json";
/// The instructor's gradebook export as it was given.
pub const GRADEBOOK_EXPORT: &str = "staff/gradebook-export";
pub const STARTER: &str = "staff/starter.json";

pub fn pair_page(rank: usize) -> String {
    format!("staff/pairs/{rank}.html")
}

pub fn resubmission_archive(digest: &str) -> String {
    format!("staff/resubmissions/{}.zip", &digest[..8])
}

/// The files of one student, relative to the results folder.
pub struct ReportPaths {
    pub json: String,
    pub html: String,
    pub staff_html: String,
    pub record: String,
}

impl ReportPaths {
    pub fn new(folder: &str) -> ReportPaths {
        ReportPaths {
            json: format!("students/{folder}/report.json"),
            html: format!("students/{folder}/report.html"),
            staff_html: format!("staff/reports/{folder}.html"),
            record: format!("{RECORDS}/{folder}.json"),
        }
    }
}

/// Leaves room for a hash and a suffix within the usual 255 bytes.
const MAX_BYTES: usize = 200;

/// A folder name for each id that is valid and unique on every file system: the id itself if
/// possible, and otherwise the sanitized id with a hash of it.
pub fn folder_names<'a>(ids: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let mut taken = HashSet::new();
    let name = |id: &str| {
        let safe = sanitize(id);
        let (mut name, mut digest) = (safe.clone(), Digest::default());
        let mut is_usable = safe == id && !id.is_empty() && !is_device(id);
        while !is_usable
            || !taken.insert(name.nfkc().collect::<String>().to_uppercase().to_lowercase())
        {
            let stem = if is_device(&safe) { safe.replace('.', "_") } else { safe.clone() };
            (name, is_usable) = (format!("{stem}~{}", &digest.add(id).hex()[..8]), true);
        }
        name
    };
    ids.into_iter().map(name).collect()
}

/// Whether a name from stored results can be joined to a folder without leaving it.
pub fn is_safe(name: &str) -> bool {
    !name.is_empty() && !name.starts_with('.') && !name.contains(['/', '\\', ':'])
}

fn sanitize(id: &str) -> String {
    let id = &id[..id.floor_char_boundary(MAX_BYTES)];
    let safe = |(at, c): (usize, char)| {
        let is_at_edge = at == 0 || at + c.len_utf8() == id.len();
        let is_unsafe = c.is_control()
            || "/\\:*?\"<>|".contains(c)
            || (is_at_edge && matches!(c, '.' | ' '))
            || text::visible(c.encode_utf8(&mut [0; 4])).len() != c.len_utf8();
        if is_unsafe { '_' } else { c }
    };
    id.char_indices().map(safe).collect()
}

/// Windows reserves these names for devices, whatever follows a dot.
fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end().to_ascii_lowercase();
    matches!(
        stem.as_bytes(),
        b"con"
            | b"prn"
            | b"aux"
            | b"nul"
            | [b'c', b'o', b'm', b'0'..=b'9']
            | [b'l', b'p', b't', b'0'..=b'9']
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn an_ordinary_id_is_its_own_folder() {
        let ids = ["doejo", "4021", "jo@example.edu", "王伟", "Jo O'Doe", "jo.py"];
        assert_eq!(folder_names(ids), ids);
    }

    proptest! {
        #![proptest_config(crate::model::properties::seeded(256))]

        #[test]
        fn no_folder_escapes_or_collides(
            ids in prop::collection::btree_set("([aA./\\\\ _:\0]|nul|é|e\u{301}){0,3}", 0..30),
        ) {
            let names = folder_names(ids.iter().map(String::as_str));
            let folded: HashSet<String> = names.iter().map(|n| n.to_lowercase().nfd().collect()).collect();
            prop_assert_eq!(folded.len(), ids.len());
            for name in names {
                prop_assert!(is_safe(&name) && !is_device(&name) && !name.ends_with(['.', ' ']), "{}", name);
            }
        }
    }
}
