//! Stored JSON objects begin with a checksum of the rest, so that any change to them is noticed.

use crate::digest::Digest;

const KEY: &str = "\"checksum\": \"";

/// Adds the checksum as the first field of `json`, an object with at least one field.
pub fn add(json: &str) -> String {
    let fields = json.strip_prefix('{').unwrap_or(json);
    let indent = &fields[..fields.len() - fields.trim_start().len()];
    format!("{{{indent}{KEY}{}\",{fields}", digest(fields))
}

pub fn is_present(stored: &str) -> bool {
    stored.trim_start_matches('{').trim_start().starts_with(KEY)
}

/// The object without its checksum. `None` if that is missing or wrong.
pub fn verify(stored: &str) -> Option<String> {
    let rest = stored.strip_prefix('{')?.trim_start().strip_prefix(KEY)?;
    let (checksum, fields) = rest.split_once("\",")?;
    (checksum == digest(fields)).then(|| format!("{{{fields}"))
}

/// Git and file transfers may change line ends, which changes no value.
fn digest(fields: &str) -> String {
    Digest::default().add(fields.replace("\r\n", "\n")).hex()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_changed_byte_and_every_cut_is_noticed() {
        let json = r#"{"score":40,"name":"a\",b"}"#;
        let stored = add(json);
        assert_eq!(verify(&stored).as_deref(), Some(json));
        for at in 0..stored.len() {
            assert_eq!(verify(&stored[..at]), None);
            let mut changed = stored.clone().into_bytes();
            changed[at] ^= 1;
            assert_eq!(verify(std::str::from_utf8(&changed).unwrap()), None, "{at}");
        }
    }

    #[test]
    fn line_ends_may_change() {
        assert!(verify(&add("{\n  \"a\": 1\n}\n").replace('\n', "\r\n")).is_some());
    }
}
