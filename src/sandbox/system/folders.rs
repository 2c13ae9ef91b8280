//! Creating the folders of a sandbox.

use std::path::Path;
use std::{fs, io};

use super::set_mode;
use crate::sandbox::protocol::{Config, Place};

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
    for file in &config.lent {
        let name = file.file_name().unwrap_or_default();
        let copy = config.base.join(Place::Lent.name()).join(name);
        // Lent files only save time, so one that cannot be had is no error.
        let _ = fs::hard_link(file, &copy).or_else(|_| fs::copy(file, &copy).map(drop));
    }
    Ok(())
}
