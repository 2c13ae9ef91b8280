//! The machine's environment, folders and code page.

use std::ffi::OsString;
use std::os::windows::ffi::{OsStrExt, OsStringExt};
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::ptr::null_mut;
use std::{env, fs, io};

use windows_sys::Win32::Globalization::{CP_ACP, MultiByteToWideChar};
use windows_sys::Win32::Storage::FileSystem::{GetDiskFreeSpaceExW, GetShortPathNameW};
use windows_sys::Win32::System::Threading::CREATE_NO_WINDOW;

use crate::sandbox::system::error::check;

const MAX_PATH_UNITS: u32 = 1 << 15;

/// Many programs cannot start without the first five. rustc finds Microsoft's linker by the rest.
const INHERITED_VARIABLES: [&str; 8] = [
    "SystemRoot",
    "SystemDrive",
    "windir",
    "PATHEXT",
    "ComSpec",
    "ProgramData",
    "ProgramFiles",
    "ProgramFiles(x86)",
];

pub fn inherited_environment() -> Vec<(&'static str, OsString)> {
    INHERITED_VARIABLES.into_iter().filter_map(|name| Some((name, env::var_os(name)?))).collect()
}

pub fn search_path() -> Vec<PathBuf> {
    env::var_os("SystemRoot").map(|root| Path::new(&root).join("System32")).into_iter().collect()
}

/// A hidden console of its own keeps the terminal's Ctrl-C from a helper, which must clean up.
pub fn detach(command: &mut Command) {
    command.creation_flags(CREATE_NO_WINDOW);
}

pub fn on_interrupt(handler: fn()) -> io::Result<()> {
    ctrlc::set_handler(handler).map_err(io::Error::other)
}

pub fn private_folder() -> io::Result<tempfile::TempDir> {
    tempfile::Builder::new().prefix("whymark-").tempdir_in(ascii_path(&env::temp_dir()))
}

/// Every mode that is asked for lets the owner write.
#[expect(clippy::permissions_set_readonly_false, reason = "it warns of what this does on Unix")]
pub fn set_mode(path: &Path, _: u32) -> io::Result<()> {
    let metadata = fs::symlink_metadata(path)?;
    let mut permissions = metadata.permissions();
    if !permissions.readonly() || metadata.is_symlink() {
        return Ok(());
    }
    permissions.set_readonly(false);
    fs::set_permissions(path, permissions)
}

pub fn free_bytes(folder: &Path) -> io::Result<u64> {
    let (name, mut bytes) = (wide(folder), 0);
    // SAFETY: the name ends in a zero, and the only other pointer is to a live number.
    check(unsafe { GetDiskFreeSpaceExW(name.as_ptr(), &mut bytes, null_mut(), null_mut()) })?;
    Ok(bytes)
}

/// The same file by the 8.3 names of the folders that are not ASCII, if the disk keeps such names.
/// Java and gcc read their paths in the code page, which lacks most of the world's letters.
pub fn ascii_path(path: &Path) -> PathBuf {
    let mut ascii = PathBuf::new();
    for part in path.components() {
        ascii.push(part);
        if !part.as_os_str().is_ascii() {
            ascii = short_path(&ascii).unwrap_or(ascii);
        }
    }
    ascii
}

fn short_path(path: &Path) -> Option<PathBuf> {
    let (name, mut short) = (wide(path), vec![0; MAX_PATH_UNITS as usize]);
    // SAFETY: the name ends in a zero, and the other pointer and the size are those of one buffer.
    let length = unsafe { GetShortPathNameW(name.as_ptr(), short.as_mut_ptr(), MAX_PATH_UNITS) };
    let short = short.get(..length as usize).filter(|short| !short.is_empty())?;
    Some(OsString::from_wide(short).into())
}

fn wide(path: &Path) -> Vec<u16> {
    path.as_os_str().encode_wide().chain([0]).collect()
}

/// Text in the system's code page.
pub fn decode_legacy(bytes: &[u8]) -> String {
    let size = i32::try_from(bytes.len()).unwrap_or(i32::MAX);
    // No code page makes more than one unit of a byte.
    let mut units = vec![0; bytes.len()];
    // SAFETY: each pointer is to a live buffer of at least `size` items.
    let length =
        unsafe { MultiByteToWideChar(CP_ACP, 0, bytes.as_ptr(), size, units.as_mut_ptr(), size) };
    units.truncate(length as usize);
    String::from_utf16_lossy(&units)
}
