//! Making a student's text harmless to show.

use std::borrow::Cow;
use std::fmt::Write;

/// The text with control and invisible characters spelt out. Only `\n` is left as it is.
pub fn visible(text: &str) -> Cow<'_, str> {
    if !text.chars().any(is_invisible) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        let _ = match c {
            '\t' => shown.write_str("\\t"),
            '\r' => shown.write_str("\\r"),
            _ if !is_invisible(c) => shown.write_char(c),
            _ if c.is_ascii() => write!(shown, "\\x{:02X}", u32::from(c)),
            _ => write!(shown, "\\u{{{:04X}}}", u32::from(c)),
        };
    }
    Cow::Owned(shown)
}

fn is_invisible(c: char) -> bool {
    // Zero-width characters, changes of writing direction, and what XML forbids.
    let unseen = matches!(c,
        '\u{A0}' | '\u{AD}' | '\u{61C}' | '\u{200B}' | '\u{200E}' | '\u{200F}'
        | '\u{2028}'..='\u{202F}' | '\u{2060}'..='\u{2069}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}');
    c != '\n' && (c.is_control() || unseen)
}

/// At most `max` characters of the text on one line, for quoting in a message.
pub fn excerpt(text: &str, max: usize) -> String {
    let kept: String = text.chars().take(max).collect();
    let cut = if kept.len() < text.len() { "..." } else { "" };
    format!("{}{cut}", visible(&kept).replace('\n', "\\n"))
}

/// The text without terminal colour codes. Other escape sequences stay.
pub fn strip_colour(text: &str) -> Cow<'_, str> {
    const INTRODUCER: &str = "\x1B[";
    if !text.contains(INTRODUCER) {
        return Cow::Borrowed(text);
    }
    let mut pieces = text.split(INTRODUCER);
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let parameters = |c: char| c.is_ascii_digit() || c == ';' || c == ':';
        match piece.trim_start_matches(parameters).strip_prefix(['m', 'K']) {
            Some(rest) => plain.push_str(rest),
            None => plain.extend([INTRODUCER, piece]),
        }
    }
    Cow::Owned(plain)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_spelt_out() {
        assert_eq!(visible("a\0\x0B\x1B[2J\u{202E}\n"), "a\\x00\\x0B\\x1B[2J\\u{202E}\n");
    }

    #[test]
    fn only_colour_is_stripped() {
        assert_eq!(strip_colour("\x1B[1;31mR\x1B[0m\x1B[2J"), "R\x1B[2J");
    }

    #[test]
    fn a_cut_is_marked() {
        assert_eq!(excerpt("ab\ncdé", 4), "ab\\nc...");
    }
}
