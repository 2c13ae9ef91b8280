//! Listing and reading zips and tarballs. Nothing is ever written under a name that they give.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex, PoisonError};

use bzip2::read::MultiBzDecoder;
use flate2::read::MultiGzDecoder;
use lzma_rust2::XzReader;
use zip::ZipArchive;
use zip::read::Config;
use zip::result::ZipError;
use zip::unstable::read::ZipIterable;

use super::entry::{Content, Entry};
use super::limits::{self, Allowance};
use super::{Refusal, names};
use crate::text;

/// An archive within another is held in memory up to this size, and in a nameless file beyond it.
const SPOOL_BYTES: usize = 1 << 20;

/// Enough for the highest of xz's presets.
const XZ_MEMORY_KIB: u32 = 72 << 10;

pub trait Stream: Read + Seek + Send {}
impl<T: Read + Seek + Send> Stream for T {}

pub enum Archive {
    /// A file's place is its index.
    Zip(Mutex<ZipArchive<Box<dyn Stream>>>),
    /// A file's place is its offset.
    Tar(Mutex<Box<dyn Stream>>),
}

impl Archive {
    pub fn read(
        &self,
        place: u64,
        size: u64,
        reader: &mut dyn FnMut(&mut dyn Read) -> io::Result<()>,
    ) -> io::Result<()> {
        match self {
            Archive::Zip(zip) => {
                let mut zip = zip.lock().unwrap_or_else(PoisonError::into_inner);
                reader(&mut zip.by_index(place as usize)?)
            }
            Archive::Tar(stream) => {
                let mut stream = stream.lock().unwrap_or_else(PoisonError::into_inner);
                stream.seek(SeekFrom::Start(place))?;
                reader(&mut stream.as_mut().take(size))
            }
        }
    }
}

type Opened = Result<(Archive, Vec<Listed>), Problem>;

enum Problem {
    Damaged(String),
    TooLarge,
    TooMany,
    Encrypted,
    OtherKind,
}

impl From<io::Error> for Problem {
    fn from(error: io::Error) -> Problem {
        Problem::Damaged(error.to_string())
    }
}

impl From<ZipError> for Problem {
    fn from(error: ZipError) -> Problem {
        Problem::Damaged(match error {
            ZipError::InvalidArchive(_) => "cut short, or not a zip at all".to_owned(),
            other => other.to_string(),
        })
    }
}

/// An entry as the archive names it.
struct Listed {
    name: String,
    size: u64,
    kind: Kind,
}

enum Kind {
    File { place: u64 },
    Folder,
    Link(String),
}

/// Everything in the archive. Its contents tell what kind it is, whatever its suffix says.
pub fn list(archive: &Entry, limit: Allowance) -> Result<Vec<Entry>, Refusal> {
    let refuse = |problem| explain(&archive.path, problem, limit);
    if archive.size > limit.bytes {
        return Err(refuse(Problem::TooLarge));
    }
    let stream: Box<dyn Stream> = if let Content::File(path) = &archive.content {
        let file = File::open(path).map_err(|error| Refusal::unreadable(&archive.path, &error))?;
        Box::new(BufReader::new(file))
    } else {
        let mut spool = tempfile::spooled_tempfile(SPOOL_BYTES);
        archive.copy_to(&mut spool)?;
        Box::new(spool)
    };
    let (opened, listed) = open(stream, limit).map_err(refuse)?;
    let opened = Arc::new(opened);
    Ok(listed.into_iter().filter_map(|listed| entry(listed, &opened)).collect())
}

/// The refusal for an archive that does not fit in what is `left` of the `limit`.
pub fn overspent(path: &str, left: Allowance, limit: Allowance) -> Refusal {
    explain(path, if left.entries == 0 { Problem::TooMany } else { Problem::TooLarge }, limit)
}

fn explain(path: &str, problem: Problem, limit: Allowance) -> Refusal {
    let beyond = |amount: &dyn Display| {
        format!("unpacks to more than {amount}; pack only the files that the assignment needs")
    };
    let complaint = match problem {
        Problem::Damaged(error) => {
            format!("is a damaged archive ({}); get a new copy", text::excerpt(&error, 120))
        }
        Problem::TooLarge => beyond(&text::size(limit.bytes)),
        Problem::TooMany => beyond(&format_args!("{} files", limit.entries)),
        Problem::Encrypted => "needs a password; pack it again without one".to_owned(),
        Problem::OtherKind => {
            "is neither a zip nor a tarball known here; repack it as a zip".to_owned()
        }
    };
    Refusal::of(path, complaint)
}

fn open(mut stream: Box<dyn Stream>, limit: Allowance) -> Opened {
    let mut start = Vec::new();
    stream.rewind()?;
    stream.as_mut().take(512).read_to_end(&mut start)?;
    stream.rewind()?;
    match start.as_slice() {
        _ if start.get(257..262) == Some(b"ustar") => open_tar(stream, limit),
        [0x1F, 0x8B, ..] => open_compressed_tar(MultiGzDecoder::new(stream), limit),
        [b'B', b'Z', b'h', ..] => open_compressed_tar(MultiBzDecoder::new(stream), limit),
        [0xFD, b'7', b'z', ..] => {
            open_compressed_tar(XzReader::new_mem_limit(stream, true, XZ_MEMORY_KIB), limit)
        }
        [b'R', b'a', b'r', b'!', ..] | [b'7', b'z', 0xBC, ..] | [0x28, 0xB5, 0x2F, 0xFD, ..] => {
            Err(Problem::OtherKind)
        }
        _ => open_zip(stream, limit),
    }
}

fn open_compressed_tar(tar: impl Read, limit: Allowance) -> Opened {
    let mut spool = tempfile::spooled_tempfile(SPOOL_BYTES);
    if io::copy(&mut tar.take(limit.bytes + 1), &mut spool)? > limit.bytes {
        return Err(Problem::TooLarge);
    }
    spool.rewind()?;
    open_tar(Box::new(spool), limit)
}

fn open_zip(mut stream: Box<dyn Stream>, limit: Allowance) -> Opened {
    // Counted first, because opening holds the whole list in memory.
    let counted = ZipIterable::try_new(&mut stream, Config::default());
    if counted.is_ok_and(|zip| zip.len() > limit.entries) {
        return Err(Problem::TooMany);
    }
    let mut zip = ZipArchive::new(stream)?;
    let mut listed = Vec::new();
    for index in 0..zip.len() {
        let data = zip.by_index_data(index)?;
        if data.encrypted() {
            return Err(Problem::Encrypted);
        }
        // macOS writes UTF-8 names without saying so.
        let name = match std::str::from_utf8(data.name_raw()) {
            Ok(name) => name.to_owned(),
            Err(_) => data.name()?.into_owned(),
        };
        let size = data.size();
        let kind = if name.ends_with(['/', '\\']) {
            Kind::Folder
        } else if data.is_symlink() {
            let mut target = Vec::new();
            zip.by_index(index)?.take(limits::PATH_BYTES as u64).read_to_end(&mut target)?;
            Kind::Link(String::from_utf8_lossy(&target).into_owned())
        } else {
            Kind::File { place: index as u64 }
        };
        listed.push(Listed { name, size, kind });
    }
    Ok((Archive::Zip(Mutex::new(zip)), listed))
}

fn open_tar(mut stream: Box<dyn Stream>, limit: Allowance) -> Opened {
    check_tar_headers(&mut stream)?;
    stream.rewind()?;
    let mut listed = Vec::new();
    for (seen, item) in tar::Archive::new(&mut stream).entries_with_seek()?.enumerate() {
        if seen >= limit.entries {
            return Err(Problem::TooMany);
        }
        let item = item?;
        let name = String::from_utf8_lossy(&item.path_bytes()).into_owned();
        let target = item.link_name_bytes().unwrap_or_default();
        let target = String::from_utf8_lossy(&target).into_owned();
        let kind = match item.header().entry_type() {
            tar::EntryType::Regular | tar::EntryType::Continuous => {
                Kind::File { place: item.raw_file_position() }
            }
            tar::EntryType::Directory => Kind::Folder,
            // A hard link names its target from the top of the archive.
            tar::EntryType::Link if !target.starts_with('/') => {
                Kind::Link("../".repeat(parts(&name).count().saturating_sub(1)) + &target)
            }
            tar::EntryType::Link | tar::EntryType::Symlink => Kind::Link(target),
            _ => continue,
        };
        listed.push(Listed { name, size: item.size(), kind });
    }
    Ok((Archive::Tar(Mutex::new(stream)), listed))
}

/// The tar library reads a long name or an extended header whole, however large it claims to be.
fn check_tar_headers(stream: &mut Box<dyn Stream>) -> Result<(), Problem> {
    const HEADER_BYTES: u64 = 64 << 10;
    for item in tar::Archive::new(stream).entries_with_seek()?.raw(true) {
        let item = item?;
        let kind = item.header().entry_type();
        let is_header =
            kind.is_gnu_longname() || kind.is_gnu_longlink() || kind.is_pax_local_extensions();
        if is_header && item.size() > HEADER_BYTES {
            return Err(Problem::Damaged("a header is far too long".to_owned()));
        }
    }
    Ok(())
}

/// Windows tools write `\` between folders.
fn parts(name: &str) -> impl Iterator<Item = &str> {
    name.split(['/', '\\']).filter(|part| !matches!(*part, "" | "."))
}

fn entry(listed: Listed, archive: &Arc<Archive>) -> Option<Entry> {
    let path = names::composed(&parts(&listed.name).collect::<Vec<_>>().join("/"));
    let has_drive = matches!(listed.name.as_bytes(), [_, b':', b'/' | b'\\', ..]);
    let escapes = has_drive
        || listed.name.starts_with(['/', '\\'])
        || parts(&listed.name).any(|part| part == "..");
    let content = match listed.kind {
        _ if escapes => Content::Escaping,
        Kind::File { place } => Content::Packed(Arc::clone(archive), place),
        Kind::Folder => Content::PackedFolder,
        Kind::Link(target) => Content::PackedLink(names::composed(&target)),
    };
    (!path.is_empty()).then_some(Entry { path, size: listed.size, content })
}
