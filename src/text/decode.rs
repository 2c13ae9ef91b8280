//! Reading text as editors, shells and spreadsheets save it.

use std::fmt::Write;

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};

/// How a file was saved, so that it can be written back the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8 { mark: bool },
    Utf16 { big_endian: bool, mark: bool },
    Windows1252,
}

impl Encoding {
    pub fn of(bytes: &[u8]) -> Encoding {
        match bytes {
            [0xEF, 0xBB, 0xBF, ..] => Encoding::Utf8 { mark: true },
            [0xFF, 0xFE, ..] => Encoding::Utf16 { big_endian: false, mark: true },
            [0xFE, 0xFF, ..] => Encoding::Utf16 { big_endian: true, mark: true },
            _ if high_bytes_are_zero(bytes, 1) => {
                Encoding::Utf16 { big_endian: false, mark: false }
            }
            _ if high_bytes_are_zero(bytes, 0) => Encoding::Utf16 { big_endian: true, mark: false },
            _ if std::str::from_utf8(bytes).is_ok() => Encoding::Utf8 { mark: false },
            _ => Encoding::Windows1252,
        }
    }

    /// The text without its byte-order mark, and with its line ends as they are.
    pub fn decode(self, bytes: &[u8]) -> String {
        let scheme = match self {
            Encoding::Utf8 { .. } => encoding_rs::UTF_8,
            Encoding::Utf16 { big_endian: true, .. } => UTF_16BE,
            Encoding::Utf16 { big_endian: false, .. } => UTF_16LE,
            Encoding::Windows1252 => WINDOWS_1252,
        };
        scheme.decode_without_bom_handling(bytes).0.trim_start_matches('\u{FEFF}').to_owned()
    }

    pub fn encode(self, text: &str) -> Vec<u8> {
        let marked = |mark: bool| if mark { format!("\u{FEFF}{text}") } else { text.to_owned() };
        match self {
            Encoding::Utf8 { mark } => marked(mark).into_bytes(),
            Encoding::Utf16 { big_endian, mark } => {
                let order = if big_endian { u16::to_be_bytes } else { u16::to_le_bytes };
                marked(mark).encode_utf16().flat_map(order).collect()
            }
            Encoding::Windows1252 => WINDOWS_1252.encode(text).0.into_owned(),
        }
    }
}

/// Mostly Latin text in UTF-16 has a zero in one half of most units, and seldom in the other.
fn high_bytes_are_zero(bytes: &[u8], high: usize) -> bool {
    let units = || bytes.chunks_exact(2).take(512);
    let latin = units().filter(|unit| unit[high] == 0 && unit[1 - high] != 0).count();
    bytes.len().is_multiple_of(2) && latin >= 2 && latin * 4 > units().count() * 3
}

/// A user's file as text with `\n` line ends, however it was saved.
pub fn decode(bytes: &[u8]) -> String {
    unify_line_ends(Encoding::of(bytes).decode(bytes))
}

pub fn unify_line_ends(text: String) -> String {
    if !text.contains('\r') {
        return text;
    }
    // Text mode on Windows turns an explicit "\r\n" into "\r\r\n".
    text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
}

/// What a program printed, with each byte that is not UTF-8 written as `\xFF`.
pub fn output(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02X}");
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    const ENCODINGS: [Encoding; 7] = [
        Encoding::Utf8 { mark: false },
        Encoding::Utf8 { mark: true },
        Encoding::Utf16 { big_endian: false, mark: true },
        Encoding::Utf16 { big_endian: true, mark: true },
        Encoding::Utf16 { big_endian: false, mark: false },
        Encoding::Utf16 { big_endian: true, mark: false },
        Encoding::Windows1252,
    ];

    #[test]
    fn every_way_of_saving_reads_alike() {
        for encoding in ENCODINGS {
            for line_end in ["\n", "\r\n", "\r"] {
                let saved = encoding.encode(&"café\nit’s here\n".replace('\n', line_end));
                assert_eq!(Encoding::of(&saved), encoding);
                assert_eq!(decode(&saved), "café\nit’s here\n");
            }
        }
    }

    #[test]
    fn a_stray_byte_in_output_is_spelt_out() {
        assert_eq!(output(b"a\xFFb"), "a\\xFFb");
    }

    proptest! {
        #[test]
        fn any_bytes_decode_to_unix_lines(bytes in any::<Vec<u8>>()) {
            prop_assert!(!decode(&bytes).contains('\r'));
        }
    }
}
