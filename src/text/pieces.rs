//! Splitting printed text into words, numbers and single characters.

use std::sync::LazyLock;

use regex::Regex;

static PIECE: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"(?s-u:-?[0-9]+(?:\.[0-9]+)?|[A-Za-z]+)|(?s:.)").ok());

/// Together they are the whole text. A `-` is a sign unless it follows a letter or a digit.
pub fn pieces(text: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    for found in PIECE.iter().flat_map(|piece| piece.find_iter(text)) {
        let follows_word = text[..found.start()].ends_with(char::is_alphanumeric);
        match found.as_str().strip_prefix('-').filter(|rest| follows_word && !rest.is_empty()) {
            Some(digits) => pieces.extend([&found.as_str()[..1], digits]),
            None => pieces.push(found.as_str()),
        }
    }
    pieces
}

/// For one of the [`pieces`].
pub fn is_number(piece: &str) -> bool {
    piece.ends_with(|c: char| c.is_ascii_digit())
}

/// For one of the [`pieces`].
pub fn is_word(piece: &str) -> bool {
    piece.starts_with(char::is_alphabetic)
}

/// How many digits follow a number's point.
pub fn decimals(number: &str) -> usize {
    number.split_once('.').map_or(0, |(_, fraction)| fraction.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dash_between_numbers_is_no_sign() {
        assert_eq!(pieces("at 01-02 -3.50."), ["at", " ", "01", "-", "02", " ", "-3.50", "."]);
    }

    proptest::proptest! {
        #![proptest_config(crate::model::properties::seeded(256))]

        #[test]
        fn nothing_is_lost(text in "[a-cé0-9. \n-]{0,20}") {
            proptest::prop_assert_eq!(pieces(&text).concat(), text);
        }
    }
}
