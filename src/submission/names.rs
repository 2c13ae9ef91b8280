//! What a file's name says about it.

use unicode_normalization::UnicodeNormalization;

const ARCHIVES: [&str; 9] =
    [".zip", ".jar", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tbz2", ".tar.xz", ".txz"];
/// Archives that are recognised only in order to say that they cannot be opened.
const CLOSED_ARCHIVES: [&str; 4] = [".rar", ".7z", ".tar.zst", ".zipx"];
const DOCUMENTS: [&str; 11] =
    [".pdf", ".doc", ".docx", ".odt", ".pages", ".rtf", ".pptx", ".mp4", ".mov", ".mkv", ".webm"];
const PAPERWORK: [&str; 17] = [
    ".csv", ".tsv", ".xls", ".xlsx", ".ods", ".txt", ".md", ".html", ".htm", ".json", ".yml",
    ".yaml", ".toml", ".xml", ".log", ".png", ".jpg",
];
const CLUTTER: [&str; 7] = [
    "__macosx",
    "__pycache__",
    "node_modules",
    "site-packages",
    "thumbs.db",
    "desktop.ini",
    "cmake-build-debug",
];
/// What Python puts in a virtual environment. Students sometimes keep their own code beside it.
const ENVIRONMENT: [&str; 7] = ["bin", "include", "lib", "lib64", "scripts", "share", "pyvenv.cfg"];
pub const ENVIRONMENT_MARK: &str = "pyvenv.cfg";

/// The name with its accents composed, as everything but macOS writes them.
pub fn composed(name: &str) -> String {
    if name.is_ascii() { name.to_owned() } else { name.nfc().collect() }
}

/// The folder, which may be empty, and the name in it.
pub fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

pub fn join(folder: &str, name: &str) -> String {
    let slash = if folder.is_empty() || name.is_empty() { "" } else { "/" };
    format!("{folder}{slash}{name}")
}

fn without<'a>(name: &'a str, suffixes: &[&str]) -> Option<&'a str> {
    suffixes.iter().find_map(|suffix| {
        let (stem, end) = name.split_at_checked(name.len().checked_sub(suffix.len())?)?;
        (end.eq_ignore_ascii_case(suffix) && !stem.is_empty()).then_some(stem)
    })
}

/// An archive's name without its suffix. `None` for any other file.
pub fn archive_stem(name: &str) -> Option<&str> {
    without(name, &ARCHIVES).or_else(|| without(name, &CLOSED_ARCHIVES))
}

/// A jar is a library when it lies beside source files, and an export of the project otherwise.
pub fn is_jar(name: &str) -> bool {
    without(name, &[".jar"]).is_some()
}

/// A write-up or a recording, which no program needs.
pub fn is_document(name: &str) -> bool {
    without(name, &DOCUMENTS).is_some()
}

/// What an operating system or Git puts in a folder of submissions, unasked.
pub fn is_system_file(name: &str) -> bool {
    let known = ["__MACOSX", ".DS_Store", ".git", "Thumbs.db", "desktop.ini"];
    name.starts_with("._") || known.iter().any(|known| name.eq_ignore_ascii_case(known))
}

/// Whether a file that lies among a class's submissions could be one of them.
pub fn could_be_work(name: &str) -> bool {
    name.contains('.') && !is_document(name) && without(name, &PAPERWORK).is_none()
}

/// Whether the path leads into what systems, editors and package managers leave behind.
pub fn is_clutter(path: &str) -> bool {
    let mut in_sources = false;
    path.split('/').any(|part| {
        in_sources |= part == "src";
        (part.starts_with('.') && part != "..")
            || (part == "target" && !in_sources)
            || CLUTTER.iter().any(|clutter| part.eq_ignore_ascii_case(clutter))
    })
}

/// Whether Python made the entry of this name, given that it lies in a virtual environment.
pub fn belongs_to_environment(name: &str) -> bool {
    ENVIRONMENT.iter().any(|part| name.eq_ignore_ascii_case(part))
}
