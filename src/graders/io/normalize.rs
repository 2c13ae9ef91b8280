//! Normalizing the encoding and the line ends of fixtures.

use crate::model::{Bytes, InputChange};
use crate::text;

/// The text in UTF-8 with `\n` line ends, or `None` for a binary file.
pub fn as_text(saved: &[u8]) -> Option<String> {
    let text = text::decode(saved);
    let is_odd = |c: char| c.is_ascii_control() && !"\t\n\x0B\x0C\x1B".contains(c);
    (!text.contains(is_odd)).then_some(text)
}

/// Only the encoding and the line ends change: in exact mode the last line end counts.
pub fn clean_answer(saved: &[u8]) -> Bytes {
    as_text(saved).map_or_else(|| saved.into(), Bytes::from)
}

/// As an answer, and the last line is ended too. Spaces, tabs and blank lines stay.
pub fn clean_input(saved: &[u8]) -> Bytes {
    match as_text(saved) {
        Some(text) if text.is_empty() || text.ends_with('\n') => text.into(),
        Some(text) => (text + "\n").into(),
        None => saved.into(),
    }
}

pub fn lacks_line_end(saved: &[u8]) -> bool {
    input_changes(saved).contains(&InputChange::LastLineEnd)
}

/// What [`clean_input`] changes in this file.
pub fn input_changes(saved: &[u8]) -> Vec<InputChange> {
    let Some(text) = as_text(saved) else { return Vec::new() };
    let is_plain = std::str::from_utf8(saved)
        .is_ok_and(|saved| text::unify_line_ends(saved.to_owned()) == text);
    let changes = [
        (InputChange::LastLineEnd, !text.is_empty() && !text.ends_with('\n')),
        (InputChange::LineEnds, saved.contains(&b'\r')),
        (InputChange::Encoding, !is_plain),
    ];
    changes.into_iter().filter_map(|(change, is_made)| is_made.then_some(change)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::Encoding;

    #[test]
    fn spacing_stays_however_the_file_was_saved() {
        let clean = " a\tb  \n\n\ncafé\n";
        let utf16 = Encoding::Utf16 { big_endian: false, mark: true };
        for encoding in [Encoding::Utf8 { mark: true }, Encoding::Windows1252, utf16] {
            for line_end in ["\n", "\r\n", "\r"] {
                let saved = encoding.encode(&clean.trim_end().replace('\n', line_end));
                assert_eq!(clean_input(&saved), Bytes::from(clean));
            }
        }
    }

    proptest::proptest! {
        #![proptest_config(crate::model::properties::seeded(256))]

        #[test]
        fn every_change_is_reported(saved in "(\u{FEFF})?[aé \r\n\u{1A}\0]{0,6}", cut in 0..2usize) {
            let saved = &saved.as_bytes()[..saved.len().saturating_sub(cut)];
            proptest::prop_assert_eq!(input_changes(saved).is_empty(), *clean_input(saved) == *saved);
        }
    }

    #[test]
    fn a_binary_file_is_left_alone() {
        for saved in [&b"\x89PNG\r\n\x1A\n\0\0"[..], b"\x01\0\x02\0\x03\0\r\0"] {
            assert_eq!(&*clean_input(saved), saved);
        }
    }
}
