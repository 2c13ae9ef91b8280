//! Leaving out what is not the student's work, and saving sources as compilers want them.

use super::{extension, file_name};
use crate::languages::builtin::LANGUAGES;
use crate::model::{Bytes, Files};
use crate::syntax::{is_source, without_txt};
use crate::text::{self, Encoding};

const LITTER_FOLDERS: [&str; 7] =
    ["__MACOSX", ".git", ".whymark", "__pycache__", ".venv", "site-packages", "CMakeFiles"];
/// Stale build products, and documents that no program reads.
const LITTER_EXTENSIONS: [&str; 12] =
    ["class", "pyc", "o", "obj", "gch", "rlib", "doc", "docx", "pdf", "pptx", "mp4", "mov"];
/// How executables and libraries begin on Linux, macOS and Windows.
const MACHINE_CODE: [&[u8]; 5] =
    [b"\x7FELF", b"\xCF\xFA\xED\xFE", b"\xCA\xFE\xBA\xBE", b"MZ\x90\0", b"MZx\0"];

/// Code that a program may load, but that is not where it starts.
pub fn is_foreign(path: &str) -> bool {
    let is_foreign = |part: &str| {
        part.starts_with('.') || ["node_modules", "vendor", "venv", "target"].contains(&part)
    };
    path.split('/').any(is_foreign)
}

pub fn clean(submitted: &Files, overlay: &Files) -> Files {
    // Only what is built from source is run, so a copy of whymark in a submission goes nowhere.
    let is_kept = |(path, bytes): &(&String, &Bytes)| {
        !path.split('/').any(|part| LITTER_FOLDERS.contains(&part))
            && !file_name(path).starts_with("._")
            && !LITTER_EXTENSIONS.contains(&extension(path).as_str())
            && !MACHINE_CODE.iter().any(|start| bytes.starts_with(start))
            && path.split('/').all(|part| part.len() <= 255 && !part.contains('\0'))
    };
    let kept = submitted.iter().filter(is_kept).chain(overlay);
    let mut files: Files = kept.map(|(path, bytes)| (path.clone(), resave(path, bytes))).collect();
    if !files.keys().any(|path| is_source(path)) {
        let named_rightly = |(path, bytes): (&String, &Bytes)| {
            let path = without_txt(path)?;
            Some((path.to_owned(), resave(path, bytes)))
        };
        files.extend(files.iter().filter_map(named_rightly).collect::<Files>());
    }
    // An archive can hold both a file `a` and a file `a/b`. A disk cannot.
    let folders: Vec<String> = files
        .keys()
        .flat_map(|path| path.match_indices('/').map(|(at, _)| path[..at].to_owned()))
        .collect();
    for folder in folders {
        files.remove(&folder);
    }
    files
}

fn resave(path: &str, bytes: &Bytes) -> Bytes {
    let extension = extension(path);
    let has = |list: &[&str]| list.contains(&extension.as_str());
    let Some(language) = LANGUAGES.iter().find(|l| has(l.extensions) || has(l.headers)) else {
        return bytes.clone();
    };
    let first_lines = || bytes.split(|&byte| byte == b'\n').take(2).map(String::from_utf8_lossy);
    let names_encoding = || {
        first_lines().any(|line| {
            line.starts_with('#') && line.contains("coding") && !line.to_lowercase().contains("utf")
        })
    };
    match Encoding::of(bytes) {
        Encoding::Utf8 { mark: false } if !bytes.contains(&b'\r') => bytes.clone(),
        Encoding::Windows1252 if !language.needs_utf8 || names_encoding() => bytes.clone(),
        _ => text::decode(bytes).into(),
    }
}
