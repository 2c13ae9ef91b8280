//! What cases are called.

use std::collections::{HashMap, HashSet};

/// How far a case's name may change to set it apart from another's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Naming {
    Fixed,
    /// It may take in the folders of this path.
    AfterFile(String),
    Free,
}

/// The file's stem after so many of its folders; the whole path when it has too few.
pub fn of_file(path: &str, folders: usize) -> String {
    let parts: Vec<&str> = path.split('/').collect();
    let Some(first) = parts.len().checked_sub(folders + 1) else { return path.to_owned() };
    let name = parts[first..].join("/");
    match name.rsplit_once('.') {
        Some((stem, extension)) if !extension.contains('/') && !stem.is_empty() => stem.to_owned(),
        _ => name,
    }
}

/// `bad-input-2`, for the second case of the criterion "Bad input".
pub fn of_inline(criterion: &str, index: usize) -> String {
    let words = criterion.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_lowercase).chain([(index + 1).to_string()]).collect::<Vec<_>>().join("-")
}

/// Fixtures that share a name are told apart by as many folders as that takes, and the rest by numbers.
pub fn make_unique(mut names: Vec<(&mut String, &Naming)>) {
    for folders in 1.. {
        let mut paths: HashMap<String, HashSet<&String>> = HashMap::new();
        for (name, naming) in &names {
            if let Naming::AfterFile(path) = *naming {
                paths.entry((**name).clone()).or_default().insert(path);
            }
        }
        let mut renamed = false;
        for (name, naming) in &mut names {
            if let (Naming::AfterFile(path), Some(2..)) =
                (*naming, paths.get(*name).map(HashSet::len))
            {
                let longer = of_file(path, folders);
                renamed |= longer != **name;
                **name = longer;
            }
        }
        if !renamed {
            break;
        }
    }
    names.sort_by_key(|(_, naming)| **naming != Naming::Fixed);
    let mut taken = HashSet::new();
    for (name, _) in names {
        let (stem, mut number) = (name.clone(), 1);
        while !taken.insert(name.clone()) {
            number += 1;
            *name = format!("{stem}-{number}");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_grow_only_as_far_as_they_must() {
        let file = |path: &str| (of_file(path, 0), Naming::AfterFile(path.to_owned()));
        let mut cases = [
            file("f/a/1.in"),
            file("f/b/1.in"),
            file("f/2.in"),
            file("f/2.in"),
            file("x.in"),
            ("x".into(), Naming::Fixed),
        ];
        make_unique(cases.iter_mut().map(|(name, naming)| (name, &*naming)).collect());
        assert_eq!(cases.map(|(name, _)| name), ["a/1", "b/1", "2", "2-2", "x-2", "x"]);
    }
}
