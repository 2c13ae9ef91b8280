//! Reading and writing the user's files, with errors that name them.

use std::fs;
use std::io::{Read, Write};
use std::path::Path;

use crate::model::{AuthorError, Fault, Files};
use crate::text;

/// The largest spec, fixture or table that is read.
pub const MAX_FILE_BYTES: u64 = 64 << 20;

/// A file that the user named.
pub fn read(path: &Path) -> Result<Vec<u8>, AuthorError> {
    read_up_to(path, MAX_FILE_BYTES)
}

pub fn read_up_to(path: &Path, max_bytes: u64) -> Result<Vec<u8>, AuthorError> {
    let mut bytes = Vec::new();
    fs::File::open(path)
        .and_then(|file| file.take(max_bytes + 1).read_to_end(&mut bytes))
        .map_err(|error| {
            AuthorError::new(format!("could not read {}: {error}", path.display()))
                .help("check the name, and that it is a file you may read")
        })?;
    if bytes.len() as u64 > max_bytes {
        let message = format!("the file is larger than {}", text::size(max_bytes));
        return Err(AuthorError::new(message).in_file(path.display()).help("use a smaller one"));
    }
    Ok(bytes)
}

/// Replaces a file in one step, so that an interruption leaves the old contents or the new.
pub fn replace(path: &Path, contents: &[u8]) -> Result<(), Fault> {
    replace_with(path, |mut file| file.write_all(contents))
}

/// The same, with contents that `fill` writes.
pub fn replace_with(
    path: &Path,
    fill: impl FnOnce(&fs::File) -> std::io::Result<()>,
) -> Result<(), Fault> {
    let attempt = || -> std::io::Result<()> {
        // A device or a link, such as /dev/stdout, must be written to, not replaced.
        if fs::symlink_metadata(path).is_ok_and(|existing| !existing.is_file()) {
            return fill(&fs::File::create(path)?);
        }
        let folder = path.parent().filter(|p| !p.as_os_str().is_empty()).unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        let draft = tempfile::Builder::new()
            .prefix(".draft-")
            .make_in(folder, |name| fs::File::create_new(name))?;
        fill(draft.as_file())?;
        draft.persist(path)?;
        Ok(())
    };
    attempt().map_err(|error| Fault::could_not(format_args!("write {}", path.display()), error))
}

/// Writes `files` beneath `folder`.
pub fn write_all(folder: &Path, files: &Files) -> Result<(), Fault> {
    files.iter().try_for_each(|(name, contents)| replace(&folder.join(name), contents))
}
