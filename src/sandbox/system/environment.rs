//! What every graded program is given: its environment and its folders.

use std::path::Path;
use std::{fs, io};

use super::set_mode;
use crate::sandbox::protocol::{Config, Place};

const LOCALE: &str = if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" };
/// Set for every graded program.
const CONFINED_VARIABLE: &str = "WHYMARK_CONFINED";

pub const FIXED_ENVIRONMENT: [(&str, &str); 7] = [
    ("LANG", LOCALE),
    ("LC_ALL", LOCALE),
    ("TZ", "UTC"),
    ("TERM", "dumb"),
    // The order of a set must not change from run to run, whichever command starts the interpreter.
    ("PYTHONHASHSEED", "0"),
    ("PERL_HASH_SEED", "0"),
    (CONFINED_VARIABLE, "1"),
];

/// Whether this process was started by a graded program.
pub fn is_confined() -> bool {
    #[cfg(unix)]
    if super::unix::has_fixed_limits() {
        return true;
    }
    std::env::var_os(CONFINED_VARIABLE).is_some()
}

pub fn create_folders(base: &Path) -> io::Result<()> {
    Place::ALL.into_iter().try_for_each(|place| {
        let folder = base.join(place.name());
        fs::create_dir(&folder)?;
        set_mode(&folder, place.mode())
    })
}

/// Makes the folders of a sandbox that shares the machine's file system.
pub fn create_shared_folders(config: &Config) -> io::Result<()> {
    create_folders(&config.base)?;
    for file in &config.access.shared_files {
        let name = file.file_name().unwrap_or_default();
        let copy = config.base.join(Place::Shared.name()).join(name);
        // Shared files only save time, so one that cannot be had is no error.
        let _ = fs::hard_link(file, &copy).or_else(|_| fs::copy(file, &copy).map(drop));
    }
    Ok(())
}
