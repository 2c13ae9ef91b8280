//! Reading text as editors, shells and spreadsheets save it.

use std::fmt::Write;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// Detection is slow, and more text than this does not improve it.
const MAX_SAMPLE_BYTES: usize = 256 << 10;

/// How a file was saved, so that it can be written back the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8 {
        mark: bool,
    },
    Utf16 {
        big_endian: bool,
        mark: bool,
    },
    Windows1252,
    /// Another code page, such as GBK or Windows-1251.
    Other(&'static encoding_rs::Encoding),
}

impl Encoding {
    pub fn of(bytes: &[u8]) -> Encoding {
        let marked = encoding_rs::Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
        let (encoding, mark) = (marked.unwrap_or_else(|| detect(bytes)), marked.is_some());
        match encoding.name() {
            "UTF-8" => Encoding::Utf8 { mark },
            "UTF-16LE" | "UTF-16BE" => Encoding::Utf16 { big_endian: encoding == UTF_16BE, mark },
            "windows-1252" => Encoding::Windows1252,
            _ => Encoding::Other(encoding),
        }
    }

    fn codec(self) -> &'static encoding_rs::Encoding {
        match self {
            Encoding::Utf8 { .. } => UTF_8,
            Encoding::Utf16 { big_endian: true, .. } => UTF_16BE,
            Encoding::Utf16 { big_endian: false, .. } => UTF_16LE,
            Encoding::Windows1252 => WINDOWS_1252,
            Encoding::Other(encoding) => encoding,
        }
    }

    /// The text without byte-order marks at its start, and with its line ends as they are.
    pub fn decode(self, bytes: &[u8]) -> String {
        self.codec().decode(bytes).0.trim_start_matches('\u{FEFF}').to_owned()
    }

    pub fn encode(self, text: &str) -> Vec<u8> {
        let marked = |mark: bool| if mark { format!("\u{FEFF}{text}") } else { text.to_owned() };
        match self {
            Encoding::Utf8 { mark } => marked(mark).into_bytes(),
            // encoding_rs does not write UTF-16.
            Encoding::Utf16 { big_endian, mark } => {
                let order = if big_endian { u16::to_be_bytes } else { u16::to_le_bytes };
                marked(mark).encode_utf16().flat_map(order).collect()
            }
            _ => self.codec().encode(text).0.into_owned(),
        }
    }
}

/// chardetng decides, but for two forms that it misreads: UTF-16 without a byte-order mark, and
/// Windows-1252 with few accents or with rows of one symbol, such as `····`.
fn detect(bytes: &[u8]) -> &'static encoding_rs::Encoding {
    let may_be_another_script =
        |run: &[u8]| !run.iter().any(u8::is_ascii) && run[0] != run[1] && run[..2] != run[2..];
    if high_bytes_are_zero(bytes, 1) {
        UTF_16LE
    } else if high_bytes_are_zero(bytes, 0) {
        UTF_16BE
    } else if str::from_utf8(bytes).is_ok() {
        UTF_8
    } else if !bytes.windows(4).any(may_be_another_script) {
        WINDOWS_1252
    } else {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&bytes[..bytes.len().min(MAX_SAMPLE_BYTES)], bytes.len() <= MAX_SAMPLE_BYTES);
        // A Western domain makes it prefer Windows-1252 where the text could be either.
        detector.guess(Some(b"fr"), Utf8Detection::Deny)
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
    fn any_two_western_snippets_are_read_as_windows_1252() {
        let snippets = "naïve £5 25°C Müller Peña it’s “a” – ½ x² Søren Åsa João €5 µs ¿Qué? Größe \
            Þór ±1 … Núñez È ÄÖÜ ·×·× Hélène © ¡Hola! Ça où Šimon ········ ×××× élève ação";
        for first in snippets.split(' ') {
            for second in snippets.split(' ') {
                let text = format!("{first}\n{second}\n");
                assert_eq!(decode(&Encoding::Windows1252.encode(&text)), text);
            }
        }
        assert_eq!(decode(&Encoding::Windows1252.encode("äöüß, éèàç")), "äöüß, éèàç");
    }

    #[test]
    fn other_code_pages_are_read_and_written_back() {
        for (codec, text) in [(encoding_rs::GBK, "总和为5"), (encoding_rs::WINDOWS_1251, "Сумма 5")]
        {
            let saved = codec.encode(text).0;
            assert_eq!(decode(&saved), text);
            assert_eq!(Encoding::of(&saved).encode(text), *saved);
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
