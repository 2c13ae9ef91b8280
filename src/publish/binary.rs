//! The Linux binary that a bundle carries, and whether it will run on the target system.

use std::io::Write;
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;
use lzma_rust2::{FilterType, XzOptions, XzWriter};
use object::read::elf::{ElfFile64, FileHeader};
use object::{Architecture, Endianness, Object};

use crate::model::{AuthorError, Bytes, Fault};

const MAX_BYTES: u64 = 512 << 20;
/// The C library of Ubuntu 22.04, which is the oldest of the platforms' default systems.
const OLDEST_GLIBC: (u32, u32) = (2, 35);
const HELP: &str =
    "give a static x86-64 Linux build with --binary FILE; docs/install.md says how to make one";

pub struct Binary {
    pub bytes: Bytes,
    /// The oldest C library that it starts with. `None` when it is linked statically.
    pub needs_glibc: Option<(u32, u32)>,
}

impl Binary {
    pub fn read(path: &Path) -> Result<Binary, AuthorError> {
        let error = |why: String| AuthorError::new(why).in_file(path.display()).help(HELP);
        let bytes = crate::disk::read_up_to(path, MAX_BYTES)?;
        let elf = ElfFile64::<Endianness>::parse(&bytes[..]).ok().filter(|elf| {
            // 0 is System V and 3 is GNU; Linux programs carry either.
            elf.architecture() == Architecture::X86_64 && matches!(bytes.get(7), Some(0 | 3))
        });
        let elf = elf.ok_or_else(|| error("this is not a program for x86-64 Linux".to_owned()))?;
        let needs_glibc = newest_glibc(&elf);
        if let Some((major, minor)) = needs_glibc.filter(|needed| *needed > OLDEST_GLIBC) {
            let (has_major, has_minor) = OLDEST_GLIBC;
            return Err(error(format!(
                "this program needs glibc {major}.{minor}, but Ubuntu 22.04 has {has_major}.{has_minor}"
            )));
        }
        Ok(Binary { bytes: bytes.into(), needs_glibc })
    }

    /// Whether it is this release, and so sure to grade as this one does.
    pub fn is_this_release(&self) -> bool {
        let mark = concat!("whymark ", env!("CARGO_PKG_VERSION"), " release mark");
        regex::bytes::Regex::new(&regex::escape(mark)).is_ok_and(|mark| mark.is_match(&self.bytes))
    }
}

pub fn gzip(bytes: &[u8], level: Compression) -> Result<Vec<u8>, Fault> {
    let mut encoder = GzEncoder::new(Vec::new(), level);
    let compressed = encoder.write_all(bytes).and_then(|()| encoder.finish());
    compressed.map_err(|error| Fault::could_not("compress the bundle", error))
}

/// For a platform that limits a bundle's size. A quicker preset leaves the release binary over 10 MiB.
pub fn xz(bytes: &[u8]) -> Result<Vec<u8>, Fault> {
    let compress = || {
        let mut options = XzOptions::with_preset(6);
        options.prepend_pre_filter(FilterType::BcjX86, 0);
        let mut writer = XzWriter::new(Vec::new(), options)?;
        writer.write_all(bytes)?;
        writer.finish()
    };
    compress().map_err(|error| Fault::could_not("compress the bundle", error))
}

fn newest_glibc(elf: &ElfFile64<'_, Endianness>) -> Option<(u32, u32)> {
    let (endian, data) = (elf.endian(), elf.data());
    let sections = elf.elf_header().sections(endian, data).ok()?;
    let (mut libraries, link) = sections.gnu_verneed(endian, data).ok()??;
    let strings = sections.strings(endian, data, link).ok()?;
    let mut newest = None;
    while let Ok(Some((_, mut versions))) = libraries.next() {
        while let Ok(Some(version)) = versions.next() {
            let name = String::from_utf8_lossy(version.name(endian, strings).unwrap_or_default());
            let numbers = name.strip_prefix("GLIBC_").unwrap_or_default().split('.');
            let mut numbers = numbers.map_while(|number| number.parse().ok());
            newest = newest.max(numbers.next().zip(numbers.next()));
        }
    }
    newest
}
