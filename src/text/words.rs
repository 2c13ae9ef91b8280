//! Small pieces of English for messages.

use std::fmt::Display;

/// "1 case", "3 cases".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// "a, b and c", with `joiner` before the last.
pub fn list(items: impl IntoIterator<Item = impl Display>, joiner: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} {joiner} {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// "a, b and 3 more", when there are many more than `max`.
pub fn some_of(names: &[&str], max: usize) -> String {
    if names.len() <= max + 1 {
        return list(names, "and");
    }
    format!("{} and {} more", names[..max].join(", "), names.len() - max)
}

/// The known word that `word` is most likely a misspelling of.
pub fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let scored = known.into_iter().map(|k| (strsim::jaro_winkler(&word, &k.to_lowercase()), k));
    scored
        .filter(|(likeness, _)| *likeness > 0.75)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, k)| k)
}

/// A number of bytes in the largest unit that divides it: "256 MiB".
pub fn size(bytes: u64) -> String {
    [(1 << 30, "GiB"), (1 << 20, "MiB"), (1 << 10, "KiB")]
        .into_iter()
        .find(|&(unit, _)| bytes >= unit && bytes.is_multiple_of(unit))
        .map_or_else(|| format!("{bytes} bytes"), |(unit, name)| format!("{} {name}", bytes / unit))
}

/// A length of time as people write it: "2s", "500 ms", "1,5 seconds", "1m 30s".
pub fn duration(written: &str) -> Option<std::time::Duration> {
    let signed: jiff::SignedDuration = written.trim().to_lowercase().parse().ok()?;
    signed.try_into().ok()
}
