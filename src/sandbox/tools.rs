//! Paths and text as the system's compilers and interpreters take and give them.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

#[cfg(windows)]
use super::system::{ascii_path, decode_legacy};
use crate::text;
#[cfg(not(windows))]
use crate::text::output as decode_legacy;

/// A spelling of the path that any tool can take.
pub fn tool_path(path: &Path) -> PathBuf {
    #[cfg(windows)]
    return ascii_path(path);
    #[cfg(not(windows))]
    path.to_owned()
}

/// What a tool printed, with `\n` line ends. Tools are asked for UTF-8 where they can be. On
/// Windows the others use the code page, while the lines of source that they quote stay as saved.
pub fn tool_text(bytes: &[u8]) -> String {
    let decode = |line| str::from_utf8(line).map_or_else(|_| decode_legacy(line).into(), Cow::from);
    text::unify_line_ends(bytes.split_inclusive(|&byte| byte == b'\n').map(decode).collect())
}
