//! Listing and reading zips, 7z archives and tarballs. Nothing is ever written to disk under a member's name.

use std::io::{self, Read, Seek, SeekFrom};

use bzip2::read::MultiBzDecoder;
use flate2::read::MultiGzDecoder;
use lzma_rust2::XzReader;
use parking_lot::Mutex;
use sevenz_rust2::{ArchiveReader, Password};
use zip::ZipArchive;
use zip::read::Config;
use zip::result::ZipError;
use zip::unstable::read::ZipIterable;

use super::error::is_machine_fault;
use super::limits::{self, Quota};
use crate::text;

/// Unpacked data is held in memory up to this size, and in an unnamed temporary file beyond it.
pub const SPOOL_BYTES: usize = 1 << 20;

/// Enough for the highest of xz's presets, and for 7z's on up to 64 MiB of files.
const DECODER_MEMORY_KIB: u32 = 72 << 10;

pub trait Stream: Read + Seek + Send {}
impl<T: Read + Seek + Send> Stream for T {}

pub enum Archive {
    /// A file's position is its index.
    Zip(Mutex<ZipArchive<Box<dyn Stream>>>),
    /// A tarball, or a 7z archive's unpacked files. A file's position is its offset.
    Flat(Mutex<Box<dyn Stream>>),
}

impl Archive {
    pub fn read(
        &self,
        position: u64,
        size: u64,
        reader: &mut dyn FnMut(&mut dyn Read) -> io::Result<()>,
    ) -> io::Result<()> {
        match self {
            Archive::Zip(zip) => reader(&mut zip.lock().by_index(position as usize)?),
            Archive::Flat(stream) => {
                let mut stream = stream.lock();
                stream.seek(SeekFrom::Start(position))?;
                reader(&mut stream.as_mut().take(size))
            }
        }
    }
}

type OpenResult = Result<(Archive, Vec<Member>), ArchiveError>;

/// Each message continues a sentence that begins with the archive's name.
#[derive(Debug, thiserror::Error)]
pub enum ArchiveError {
    #[error("is a damaged archive ({}); get a new copy", text::excerpt(.0, 120))]
    Damaged(String),
    #[error("unpacks to more than {}; pack only the files that the assignment needs", text::size(.0.bytes))]
    TooLarge(Quota),
    #[error("unpacks to more than {} files; pack only the files that the assignment needs", .0.entries)]
    TooMany(Quota),
    #[error(transparent)]
    Machine(io::Error),
    #[error("needs a password; pack it again without one")]
    Encrypted,
    #[error("is an archive of a kind not known here; repack it as a zip")]
    UnknownFormat,
}

impl From<io::Error> for ArchiveError {
    fn from(error: io::Error) -> ArchiveError {
        if is_machine_fault(&error) {
            Self::Machine(error)
        } else {
            Self::Damaged(error.to_string())
        }
    }
}

impl From<sevenz_rust2::Error> for ArchiveError {
    fn from(error: sevenz_rust2::Error) -> ArchiveError {
        use sevenz_rust2::Error::*;
        match error {
            Io(error, _) => error.into(),
            PasswordRequired | MaybeBadPassword(_) => Self::Encrypted,
            UnsupportedCompressionMethod(method) if method.starts_with("AES") => Self::Encrypted,
            UnsupportedCompressionMethod(_) | MaxMemLimited { .. } => Self::UnknownFormat,
            _ => Self::Damaged("cut short, or changed".to_owned()),
        }
    }
}

impl From<ZipError> for ArchiveError {
    fn from(error: ZipError) -> ArchiveError {
        match error {
            ZipError::Io(error) if is_machine_fault(&error) => Self::Machine(error),
            ZipError::InvalidArchive(_) => {
                Self::Damaged("cut short, or not a zip at all".to_owned())
            }
            other => Self::Damaged(other.to_string()),
        }
    }
}

pub struct Member {
    /// As stored, so it may be absolute or hold `..`.
    pub name: String,
    pub size: u64,
    pub kind: MemberKind,
}

pub enum MemberKind {
    File { position: u64 },
    Folder,
    Link(String),
}

impl ArchiveError {
    /// The error for an archive whose next member does not fit in the `remaining` quota.
    pub fn over_quota(remaining: Quota, limit: Quota) -> Self {
        if remaining.entries == 0 { Self::TooMany(limit) } else { Self::TooLarge(limit) }
    }
}

/// The format is detected from the contents, because suffixes are often wrong.
pub fn open(mut stream: Box<dyn Stream>, limit: Quota) -> OpenResult {
    let mut start = Vec::new();
    stream.rewind()?;
    stream.as_mut().take(512).read_to_end(&mut start)?;
    stream.rewind()?;
    match start.as_slice() {
        _ if start.get(257..262) == Some(b"ustar") => open_tar(stream, limit),
        [0x1F, 0x8B, ..] => open_compressed_tar(MultiGzDecoder::new(stream), limit),
        [b'B', b'Z', b'h', ..] => open_compressed_tar(MultiBzDecoder::new(stream), limit),
        [0xFD, b'7', b'z', ..] => {
            open_compressed_tar(XzReader::new_mem_limit(stream, true, DECODER_MEMORY_KIB), limit)
        }
        [b'7', b'z', 0xBC, ..] => open_7z(stream, limit),
        [b'R', b'a', b'r', b'!', ..] | [0x28, 0xB5, 0x2F, 0xFD, ..] => {
            Err(ArchiveError::UnknownFormat)
        }
        _ => open_zip(stream, limit),
    }
}

fn open_compressed_tar(tar: impl Read, limit: Quota) -> OpenResult {
    let mut spool = tempfile::spooled_tempfile(SPOOL_BYTES);
    if io::copy(&mut tar.take(limit.bytes + 1), &mut spool)? > limit.bytes {
        return Err(ArchiveError::TooLarge(limit));
    }
    spool.rewind()?;
    open_tar(Box::new(spool), limit)
}

/// Its files are compressed as one stream, so all of them are unpacked at once.
fn open_7z(stream: Box<dyn Stream>, limit: Quota) -> OpenResult {
    const FILE_TYPE: u32 = 0o170_000;
    const SYMLINK: u32 = 0o120_000;
    let memory = DECODER_MEMORY_KIB as usize;
    let mut reader = ArchiveReader::new_with_memory_limit(stream, Password::empty(), memory)?;
    reader.set_thread_count(1);
    let mut remaining = limit;
    if !reader.archive().files.iter().all(|file| remaining.try_take(file.size)) {
        return Err(ArchiveError::over_quota(remaining, limit));
    }
    let (mut spool, mut members) = (tempfile::spooled_tempfile(SPOOL_BYTES), Vec::new());
    let mut position = 0;
    reader.for_each_entries(|file, contents| {
        // The upper half of the attributes is the Unix mode, if there is one.
        let kind = if file.is_directory {
            MemberKind::Folder
        } else if (file.windows_attributes >> 16) & FILE_TYPE == SYMLINK {
            read_link(contents)?
        } else {
            let start = position;
            position += io::copy(&mut contents.take(file.size), &mut spool)?;
            if position - start != file.size {
                return Err(sevenz_rust2::Error::ChecksumVerificationFailed);
            }
            MemberKind::File { position: start }
        };
        members.push(Member { name: file.name.clone(), size: file.size, kind });
        Ok(true)
    })?;
    Ok((Archive::Flat(Mutex::new(Box::new(spool))), members))
}

fn read_link(contents: impl Read) -> io::Result<MemberKind> {
    let mut target = Vec::new();
    contents.take(limits::MAX_PATH_BYTES as u64).read_to_end(&mut target)?;
    Ok(MemberKind::Link(String::from_utf8_lossy(&target).into_owned()))
}

fn open_zip(mut stream: Box<dyn Stream>, limit: Quota) -> OpenResult {
    // Counted first, because opening holds the whole list in memory.
    let counted = ZipIterable::try_new(&mut stream, Config::default());
    if counted.is_ok_and(|zip| zip.len() > limit.entries) {
        return Err(ArchiveError::TooMany(limit));
    }
    let mut zip = ZipArchive::new(stream)?;
    let mut members = Vec::new();
    for index in 0..zip.len() {
        let data = zip.by_index_data(index)?;
        if data.encrypted() {
            return Err(ArchiveError::Encrypted);
        }
        // macOS writes UTF-8 names without saying so.
        let name = match std::str::from_utf8(data.name_raw()) {
            Ok(name) => name.to_owned(),
            Err(_) => data.name()?.into_owned(),
        };
        let size = data.size();
        let kind = if name.ends_with(['/', '\\']) {
            MemberKind::Folder
        } else if data.is_symlink() {
            read_link(zip.by_index(index)?)?
        } else {
            MemberKind::File { position: index as u64 }
        };
        members.push(Member { name, size, kind });
    }
    Ok((Archive::Zip(Mutex::new(zip)), members))
}

fn open_tar(mut stream: Box<dyn Stream>, limit: Quota) -> OpenResult {
    check_tar_headers(&mut stream)?;
    stream.rewind()?;
    let mut members = Vec::new();
    for (seen, item) in tar::Archive::new(&mut stream).entries_with_seek()?.enumerate() {
        if seen >= limit.entries {
            return Err(ArchiveError::TooMany(limit));
        }
        let item = item?;
        let name = String::from_utf8_lossy(&item.path_bytes()).into_owned();
        let target = item.link_name_bytes().unwrap_or_default();
        let target = String::from_utf8_lossy(&target).into_owned();
        let kind = match item.header().entry_type() {
            tar::EntryType::Regular | tar::EntryType::Continuous => {
                MemberKind::File { position: item.raw_file_position() }
            }
            tar::EntryType::Directory => MemberKind::Folder,
            // A hard link names its target from the top of the archive.
            tar::EntryType::Link if !target.starts_with('/') => {
                MemberKind::Link("../".repeat(parts(&name).count().saturating_sub(1)) + &target)
            }
            tar::EntryType::Link | tar::EntryType::Symlink => MemberKind::Link(target),
            _ => continue,
        };
        members.push(Member { name, size: item.size(), kind });
    }
    Ok((Archive::Flat(Mutex::new(stream)), members))
}

/// The tar library reads a long name or an extended header whole, however large it claims to be.
fn check_tar_headers(stream: &mut Box<dyn Stream>) -> Result<(), ArchiveError> {
    const HEADER_BYTES: u64 = 64 << 10;
    for item in tar::Archive::new(stream).entries_with_seek()?.raw(true) {
        let item = item?;
        let kind = item.header().entry_type();
        let is_header =
            kind.is_gnu_longname() || kind.is_gnu_longlink() || kind.is_pax_local_extensions();
        if is_header && item.size() > HEADER_BYTES {
            return Err(ArchiveError::Damaged("a header is far too long".to_owned()));
        }
    }
    Ok(())
}

/// Windows tools write `\` between folders.
pub fn parts(name: &str) -> impl Iterator<Item = &str> {
    name.split(['/', '\\']).filter(|part| !matches!(*part, "" | "."))
}
