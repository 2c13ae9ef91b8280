//! Filling, measuring and clearing a sandbox's folders. A program may have left anything in them,
//! so links are never followed.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use crate::model::{Bytes, Files};
use crate::sandbox::protocol::{Collect, Place};
use crate::sandbox::system;

/// Every file and folder counts as at least this, so that the disk limit also bounds their number.
const BLOCK_BYTES: u64 = 4096;
/// Folders nested deeper than this count as a full disk.
const MAX_DEPTH: usize = 200;

pub struct Folders {
    base: PathBuf,
}

impl Folders {
    pub fn new(base: &Path) -> Folders {
        Folders { base: base.to_owned() }
    }

    pub fn path(&self, place: Place) -> PathBuf {
        self.base.join(place.name())
    }

    pub fn reset(&self, folders: &[String]) -> io::Result<()> {
        for place in [Place::Work, Place::Temp, Place::Input] {
            let folder = self.path(place);
            system::set_mode(&folder, place.mode())?;
            empty(&folder)?;
        }
        folders.iter().try_for_each(|name| self.make_folder(Place::Work, relative_path(name)?))
    }

    pub fn put(&self, place: Place, files: &Files) -> io::Result<()> {
        files.iter().try_for_each(|(name, contents)| {
            let name = relative_path(name)?;
            name.parent().map_or(Ok(()), |parent| self.make_folder(place, parent))?;
            let path = self.path(place).join(name);
            let mut file = fs::File::create_new(&path).or_else(|_| {
                remove(&path)?;
                fs::File::create_new(&path)
            })?;
            file.write_all(contents)?;
            system::set_mode(&path, place.mode())
        })
    }

    fn make_folder(&self, place: Place, name: &Path) -> io::Result<()> {
        let mut path = self.path(place);
        for part in name {
            path.push(part);
            match fs::symlink_metadata(&path) {
                Ok(existing) if existing.is_dir() => continue,
                Ok(_) => fs::remove_file(&path)?,
                Err(_) => {}
            }
            fs::create_dir(&path)?;
            system::set_mode(&path, place.mode())?;
        }
        Ok(())
    }

    pub fn collect(&self, collect: &Collect) -> io::Result<Files> {
        match collect {
            Collect::Nothing => Ok(Files::new()),
            Collect::Everything => self.read_all(),
            Collect::Named(names) => {
                let read = |name: &String| Some((name.clone(), self.read(name)?));
                Ok(names.iter().filter_map(read).collect())
            }
        }
    }

    fn read_all(&self) -> io::Result<Files> {
        let names = self.names()?.into_iter();
        Ok(names.filter_map(|name| Some((name.clone(), self.read(&name)?))).collect())
    }

    /// Of everything in the current folder that is not a folder.
    fn names(&self) -> io::Result<Vec<String>> {
        let (mut names, mut folders) = (Vec::new(), vec![String::new()]);
        while let Some(folder) = folders.pop() {
            for entry in list(&self.path(Place::Work).join(&folder))? {
                let entry = entry?;
                let name = format!("{folder}{}", entry.file_name().to_string_lossy());
                if entry.file_type()?.is_dir() {
                    folders.push(name + "/");
                } else {
                    names.push(name);
                }
            }
        }
        Ok(names)
    }

    /// The files in the current folder that were read after they were written. `None` on a file
    /// system that keeps no times of access, which a file of our own shows.
    pub fn accessed(&self) -> Option<BTreeSet<String>> {
        let was_read = |path: &Path| {
            let metadata = fs::symlink_metadata(path).ok()?;
            Some(metadata.accessed().ok()? > metadata.modified().ok()?)
        };
        let probe = self.path(Place::Input).join("access-probe");
        let mut file = fs::File::create(&probe).ok()?;
        file.write_all(b"probe").ok()?;
        let past = UNIX_EPOCH + Duration::from_secs(1 << 30);
        file.set_times(fs::FileTimes::new().set_accessed(past).set_modified(past)).ok()?;
        drop(file);
        fs::read(&probe).ok()?;
        was_read(&probe)?.then_some(())?;
        let is_read = |name: &String| was_read(&self.path(Place::Work).join(name)) == Some(true);
        Some(self.names().ok()?.into_iter().filter(is_read).collect())
    }

    /// A plain file that really lies in the folder.
    fn read(&self, name: &str) -> Option<Bytes> {
        let top = self.path(Place::Work).canonicalize().ok()?;
        let path = top.join(relative_path(name).ok()?).canonicalize().ok()?;
        let metadata =
            fs::metadata(&path).ok().filter(|m| m.is_file() && path.starts_with(&top))?;
        let mut contents = Vec::new();
        fs::File::open(path).ok()?.take(metadata.len()).read_to_end(&mut contents).ok()?;
        Some(contents.into())
    }

    /// The bytes in the folders that a program can write to.
    pub fn measure(&self) -> u64 {
        let size = |place| measure(&self.path(place), 0);
        size(Place::Work).saturating_add(size(Place::Temp))
    }
}

impl Drop for Folders {
    fn drop(&mut self) {
        let _ = empty(&self.base);
        let _ = fs::remove_dir(&self.base);
    }
}

/// Whether the files are sure to fit in the slack above the file system's size limit.
pub fn fit_in_slack(files: &Files) -> bool {
    let size = |(name, contents): (&String, &Bytes)| {
        contents.len() as u64 + BLOCK_BYTES * name.split('/').count() as u64
    };
    files.iter().map(size).sum::<u64>() <= 32 * BLOCK_BYTES
}

fn relative_path(name: &str) -> io::Result<&Path> {
    let path = Path::new(name);
    if path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
        return Ok(path);
    }
    Err(io::Error::other(format!("{name} is not a path inside the folder")))
}

/// Lists a folder even if the program took away the right to.
fn list(folder: &Path) -> io::Result<fs::ReadDir> {
    fs::read_dir(folder).or_else(|_| {
        system::set_mode(folder, 0o777)?;
        fs::read_dir(folder)
    })
}

fn measure(folder: &Path, depth: usize) -> u64 {
    if depth > MAX_DEPTH {
        return u64::MAX;
    }
    let size = |entry: fs::DirEntry| match entry.metadata() {
        Ok(metadata) if metadata.is_dir() => {
            measure(&entry.path(), depth + 1).saturating_add(BLOCK_BYTES)
        }
        Ok(metadata) => metadata.len().max(1).next_multiple_of(BLOCK_BYTES),
        Err(_) => 0,
    };
    match list(folder) {
        Ok(entries) => entries.flatten().map(size).fold(0, u64::saturating_add),
        Err(error) if error.kind() == io::ErrorKind::InvalidFilename => u64::MAX,
        Err(_) => 0,
    }
}

fn remove(path: &Path) -> io::Result<()> {
    if !fs::symlink_metadata(path)?.is_dir() {
        return fs::remove_file(path);
    }
    empty(path)?;
    fs::remove_dir(path)
}

/// Empties a folder of any depth, by moving each inner folder to the top before opening it.
fn empty(top: &Path) -> io::Result<()> {
    let mut moved = 0u64;
    let mut folders = vec![top.to_owned()];
    while let Some(folder) = folders.pop() {
        for entry in list(&folder)?.collect::<io::Result<Vec<_>>>()? {
            let mut path = entry.path();
            if !entry.file_type()?.is_dir() {
                // Windows may refuse to delete a file that is read-only.
                #[cfg(windows)]
                let _ = system::set_mode(&path, 0o777);
                fs::remove_file(path)?;
                continue;
            }
            system::set_mode(&path, 0o777)?;
            if folder != top {
                let mut targets = (moved..).map(|number| (number, top.join(format!(".{number}"))));
                let free = targets.find(|(_, target)| fs::symlink_metadata(target).is_err());
                let (number, target) = free.ok_or(io::ErrorKind::StorageFull)?;
                // The first version of Landlock refuses the move; the folder then stays in place.
                match fs::rename(&path, &target) {
                    Ok(()) => (path, moved) = (target, number + 1),
                    Err(_) => {
                        fs::remove_dir_all(path)?;
                        continue;
                    }
                }
            }
            folders.push(path);
        }
        if folder != top {
            fs::remove_dir(folder)?;
        }
    }
    Ok(())
}
