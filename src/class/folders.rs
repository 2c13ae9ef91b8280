//! A folder name for each student that is safe, and unlike every other, on every file system.

use std::collections::HashSet;

use unicode_normalization::UnicodeNormalization;

use crate::digest::Digest;
use crate::text;

/// Leaves room for a tag and a suffix within the usual 255 bytes.
const MAX_BYTES: usize = 200;

/// The id itself wherever that will do. Otherwise a likeness of it, with a tag that the id decides.
pub fn name_each<'a>(ids: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let mut taken = HashSet::new();
    let name = |id: &str| {
        let safe = likeness(id);
        let (mut name, mut digest) = (safe.clone(), Digest::default());
        let mut is_fit = safe == id && !id.is_empty() && !is_device(id);
        while !is_fit
            || !taken.insert(name.nfkc().collect::<String>().to_uppercase().to_lowercase())
        {
            let stem = if is_device(&safe) { safe.replace('.', "_") } else { safe.clone() };
            (name, is_fit) = (format!("{stem}~{}", &digest.add(id).hex()[..8]), true);
        }
        name
    };
    ids.into_iter().map(name).collect()
}

/// Whether a name from stored results can be joined to a folder without leaving it.
pub fn is_safe(name: &str) -> bool {
    !name.is_empty() && !name.starts_with('.') && !name.contains(['/', '\\', ':'])
}

fn likeness(id: &str) -> String {
    let id = &id[..id.floor_char_boundary(MAX_BYTES)];
    let safe = |(at, c): (usize, char)| {
        let is_at_edge = at == 0 || at + c.len_utf8() == id.len();
        let is_unsafe = c.is_control()
            || "/\\:*?\"<>|".contains(c)
            || (is_at_edge && matches!(c, '.' | ' '))
            || text::visible(c.encode_utf8(&mut [0; 4])).len() != c.len_utf8();
        if is_unsafe { '_' } else { c }
    };
    id.char_indices().map(safe).collect()
}

/// Windows keeps these names for devices, whatever follows a dot.
fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end().to_ascii_lowercase();
    matches!(
        stem.as_bytes(),
        b"con"
            | b"prn"
            | b"aux"
            | b"nul"
            | [b'c', b'o', b'm', b'0'..=b'9']
            | [b'l', b'p', b't', b'0'..=b'9']
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    #[test]
    fn an_ordinary_id_is_its_own_folder() {
        let ids = ["doejo", "4021", "jo@example.edu", "王伟", "Jo O'Doe", "jo.py"];
        assert_eq!(name_each(ids), ids);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
        })]

        #[test]
        fn no_folder_escapes_or_collides(
            ids in prop::collection::btree_set("([aA./\\\\ _:\0]|nul|é|e\u{301}){0,3}", 0..30),
        ) {
            let names = name_each(ids.iter().map(String::as_str));
            let folded: HashSet<String> = names.iter().map(|n| n.to_lowercase().nfd().collect()).collect();
            prop_assert_eq!(folded.len(), ids.len());
            for name in names {
                prop_assert!(is_safe(&name) && !is_device(&name) && !name.ends_with(['.', ' ']), "{}", name);
            }
        }
    }
}
