//! Leaving out what is not the student's work, and re-encoding sources for compilers.

use crate::languages::paths::{extension, file_name};
use crate::languages::{self, BuildOptions, Ranking};
use crate::model::{Bytes, Files};
use crate::syntax::{notebook, without_txt};
use crate::text::{self, Encoding};

const IGNORED_FOLDERS: [&str; 7] =
    ["__MACOSX", ".git", ".whymark", "__pycache__", ".venv", "site-packages", "CMakeFiles"];
/// Stale build products, and documents that no program reads.
const IGNORED_EXTENSIONS: [&str; 12] =
    ["class", "pyc", "o", "obj", "gch", "rlib", "doc", "docx", "pdf", "pptx", "mp4", "mov"];
/// How executables and libraries begin on Linux, macOS and Windows.
const EXECUTABLE_MAGIC: [&[u8]; 5] =
    [b"\x7FELF", b"\xCF\xFA\xED\xFE", b"\xCA\xFE\xBA\xBE", b"MZ\x90\0", b"MZx\0"];

/// The files that can be built, and the order in which rivals among them are tried.
pub struct Cleaned {
    pub files: Files,
    pub ranking: Ranking,
}

impl Cleaned {
    pub fn new(submitted: &Files, options: &BuildOptions) -> Cleaned {
        let files = clean(submitted);
        let saved_as_text = files.keys().filter(|path| !submitted.contains_key(*path));
        let tried_last = saved_as_text.chain(&options.tried_last).cloned().collect();
        let ranking =
            Ranking::new(&options.assignment, options.choice.preferred.clone(), tried_last);
        Cleaned { files, ranking }
    }
}

pub fn clean(submitted: &Files) -> Files {
    // Only what is built from source is run, so a copy of whymark in a submission goes nowhere.
    let is_kept = |(path, bytes): &(&String, &Bytes)| {
        !path.split('/').any(|part| IGNORED_FOLDERS.contains(&part))
            && !file_name(path).starts_with("._")
            && !IGNORED_EXTENSIONS.contains(&extension(path).as_str())
            && !EXECUTABLE_MAGIC.iter().any(|start| bytes.starts_with(start))
            && path.split('/').all(|part| part.len() <= 255 && !part.contains('\0'))
    };
    let kept = submitted.iter().filter(is_kept);
    let mut files: Files =
        kept.map(|(path, bytes)| (path.clone(), reencode(path, bytes))).collect();
    let without_suffix = |(path, bytes): (&String, &Bytes)| {
        let path = without_txt(path).filter(|path| !files.contains_key(*path))?;
        Some((path.to_owned(), reencode(path, bytes)))
    };
    files.extend(files.iter().filter_map(without_suffix).collect::<Files>());
    // An archive can hold both a file `a` and a file `a/b`. A disk cannot.
    let folders: Vec<String> = files
        .keys()
        .flat_map(|path| path.match_indices('/').map(|(at, _)| path[..at].to_owned()))
        .collect();
    for folder in folders {
        files.remove(&folder);
    }
    notebook::with_scripts(files)
}

pub fn reencode(path: &str, bytes: &Bytes) -> Bytes {
    let Some(language) = languages::definitions().find(|l| l.is_source(path) || l.is_header(path))
    else {
        return bytes.clone();
    };
    let first_lines = || bytes.split(|&byte| byte == b'\n').take(2).map(String::from_utf8_lossy);
    let names_encoding = || {
        first_lines().any(|line| {
            declared_encoding(&line).is_some_and(|name| !name.to_lowercase().starts_with("utf"))
        })
    };
    match Encoding::of(bytes) {
        Encoding::Utf8 { mark: false } if !bytes.contains(&b'\r') => bytes.clone(),
        Encoding::Windows1252 | Encoding::Other(_) if !language.needs_utf8 || names_encoding() => {
            bytes.clone()
        }
        _ => text::decode(bytes).into(),
    }
}

/// The name in a comment such as `# -*- coding: cp1250 -*-`, as Python reads it.
fn declared_encoding(line: &str) -> Option<&str> {
    let mut rests = line.trim_start().strip_prefix('#')?.split("coding").skip(1);
    let rest = rests.find_map(|rest| rest.strip_prefix([':', '=']))?.trim_start();
    let name = rest.split(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c)).next();
    name.filter(|name| !name.is_empty())
}
