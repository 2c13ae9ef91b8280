//! Normalizing the encoding and the line ends of fixtures.

use crate::model::Bytes;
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

    #[test]
    fn a_binary_file_is_left_alone() {
        for saved in [&b"\x89PNG\r\n\x1A\n\0\0"[..], b"\x01\0\x02\0\x03\0\r\0"] {
            assert_eq!(&*clean_input(saved), saved);
        }
    }
}
