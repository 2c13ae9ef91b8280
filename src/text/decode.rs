//! Reading text as editors, shells and spreadsheets save it.

use std::fmt::Write;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// Detection is slow, and more text than this does not improve it.
const MAX_SAMPLE_BYTES: usize = 256 << 10;
const CODE_PAGES: &str = "cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257 cp1258 dos-874 \
    iso-8859-2 iso-8859-5 iso-8859-7 iso-8859-13 iso-8859-15 cp866 koi8-u macintosh gbk big5 \
    shift_jis euc-jp euc-kr";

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

    /// A code page, which a file does not name and which can only be guessed.
    pub fn is_legacy(self) -> bool {
        matches!(self, Encoding::Windows1252 | Encoding::Other(_))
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

/// For bytes without a byte-order mark.
fn detect(bytes: &[u8]) -> &'static encoding_rs::Encoding {
    if str::from_utf8(bytes).is_ok() {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..bytes.len().min(MAX_SAMPLE_BYTES)], bytes.len() <= MAX_SAMPLE_BYTES);
    // A Western domain makes it prefer Windows-1252 where the text could be either.
    detector.guess(Some(b"fr"), Utf8Detection::Deny)
}

/// The text that the bytes stand for in each common code page that can hold them.
pub fn legacy_readings(bytes: Vec<u8>) -> impl Iterator<Item = String> {
    CODE_PAGES.split(' ').filter_map(move |label| {
        let codec = encoding_rs::Encoding::for_label(label.as_bytes())?;
        Some(codec.decode_without_bom_handling_and_without_replacement(&bytes)?.into_owned())
    })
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

/// The bytes that [`output`] made this text of.
pub fn printed_bytes(text: &str) -> Vec<u8> {
    let mut pieces = text.split("\\x");
    let mut bytes = pieces.next().unwrap_or_default().as_bytes().to_vec();
    for piece in pieces {
        let byte = piece.get(..2).and_then(|hex| u8::from_str_radix(hex, 16).ok());
        match byte.filter(|byte| !byte.is_ascii()) {
            Some(byte) => bytes.extend([byte].into_iter().chain(piece[2..].bytes())),
            None => bytes.extend("\\x".bytes().chain(piece.bytes())),
        }
    }
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    const ENCODINGS: [Encoding; 5] = [
        Encoding::Utf8 { mark: false },
        Encoding::Utf8 { mark: true },
        Encoding::Utf16 { big_endian: false, mark: true },
        Encoding::Utf16 { big_endian: true, mark: true },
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
        let snippets = "naïve £5 25°C Müller Peña it’s “a” – x² Søren Åsa João €5 ¿Qué? Größe \
            Þór ±1 … Núñez È ÄÖÜ Hélène © ¡Hola! Ça où Šimon élève ação";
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
        assert_eq!(printed_bytes("a\\xFFb\\x41é\\x"), b"a\xFFb\\x41\xC3\xA9\\x");
    }

    proptest! {
        #![proptest_config(crate::model::properties::seeded(256))]

        #[test]
        fn any_bytes_decode_to_unix_lines(bytes in any::<Vec<u8>>()) {
            prop_assert!(!decode(&bytes).contains('\r'));
        }
    }
}
