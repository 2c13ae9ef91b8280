//! Listing a folder on disk without following links out of it.

use std::path::Path;
use std::{fs, io};

use walkdir::{DirEntry, WalkDir};

use super::entry::{Content, Entry};
use super::error::LoadError;
use super::{limits, names};

/// The files beneath `root`, which must be canonical, with paths that start at `prefix`.
pub fn list(root: &Path, prefix: &str) -> Result<Vec<Entry>, LoadError> {
    let relative = |path: &Path| {
        let parts = path.strip_prefix(root).unwrap_or(path).iter();
        let parts: Vec<_> = parts.map(|part| part.to_string_lossy()).collect();
        names::nfc(&parts.join("/"))
    };
    let wanted = |item: &DirEntry| !names::is_ignored(&relative(item.path())) && !is_in_venv(item);
    let mut entries = Vec::new();
    for (seen, item) in WalkDir::new(root).min_depth(1).into_iter().filter_entry(wanted).enumerate()
    {
        if seen >= limits::UNPACKED.entries {
            return Err(LoadError::new(format!(
                "the folder holds more than {} files; name the one that holds just this assignment",
                limits::UNPACKED.entries
            )));
        }
        let item = item.map_err(|error| {
            let folder = error.path().map(relative).filter(|path| !path.is_empty());
            LoadError::io(folder.as_deref().unwrap_or("the folder"), &io_error(error))
        })?;
        let path = names::join(prefix, &relative(item.path()));
        let real = if item.path_is_symlink() {
            fs::canonicalize(item.path()).ok().filter(|real| real.starts_with(root))
        } else {
            Some(item.into_path())
        };
        let Some(real) = real else {
            entries.push(Entry { path, size: 0, content: Content::ExternalLink });
            continue;
        };
        // Pipes and devices are skipped: reading one might never end.
        let metadata = fs::metadata(&real).map_err(|error| LoadError::io(&path, &error))?;
        if metadata.is_file() {
            entries.push(Entry { path, size: metadata.len(), content: Content::File(real) });
        }
    }
    Ok(entries)
}

fn io_error(error: walkdir::Error) -> io::Error {
    error.into_io_error().unwrap_or_else(|| io::Error::other("its links form a loop"))
}

fn is_in_venv(item: &DirEntry) -> bool {
    names::is_venv_entry(&item.file_name().to_string_lossy())
        && item.path().with_file_name(names::VENV_CONFIG).exists()
}
