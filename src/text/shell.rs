//! Quoting the words of a command that the user is to type.

use std::env;

/// The word as the user's shell needs it.
pub fn quoted(word: &str) -> String {
    // Git Bash and MSYS2 set this variable.
    if cfg!(windows) && env::var_os("MSYSTEM").is_none() {
        return quoted_for_windows(word);
    }
    shlex::try_quote(word).map_or_else(|_| word.to_owned(), Into::into)
}

/// For both PowerShell and cmd where one form suits them, and otherwise for PowerShell.
fn quoted_for_windows(word: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || r"_-+./\:~".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.to_owned()
    } else if word.contains(['$', '`', '"']) {
        format!("'{}'", word.replace('\'', "''"))
    } else {
        // A backslash would escape the closing quote.
        let backslashes = &word[word.trim_end_matches('\\').len()..];
        format!("\"{word}{backslashes}\"")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_quoted_as_windows_needs() {
        for (word, expected) in [
            (r"C:\Users\José\lab", r"C:\Users\José\lab"),
            (r"C:\Users\Łukasz Ñ\", r#""C:\Users\Łukasz Ñ\\""#),
            ("test_add[1, 2]", r#""test_add[1, 2]""#),
            ("R&D", r#""R&D""#),
            ("it's", r#""it's""#),
            ("Test$Inner it's", "'Test$Inner it''s'"),
            ("", r#""""#),
        ] {
            assert_eq!(quoted_for_windows(word), expected);
        }
    }
}
