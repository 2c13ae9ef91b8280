//! How much of a submission or a download is read. docs/reference/downloads.md states the same figures.

/// A larger file is left out.
pub const MAX_FILE_BYTES: u64 = 4 << 20;
/// A notebook may be larger, because its outputs hold pictures.
pub const MAX_NOTEBOOK_BYTES: u64 = 32 << 20;
/// What is kept of one submission. Source files come first, then the smallest of the rest.
pub const KEPT: Quota = Quota { bytes: 16 << 20, entries: 2_000 };
/// What all the archives in one submission may unpack to.
pub const UNPACKED: Quota = Quota { bytes: 256 << 20, entries: 50_000 };
/// What a whole class's download may unpack to.
pub const DOWNLOAD: Quota = Quota { bytes: 64 << 30, entries: 500_000 };
/// Archives in one submission.
pub const MAX_ARCHIVES: usize = 32;
/// Archives within archives, the outermost included.
pub const MAX_NESTING: usize = 4;
/// The longest name that common file systems take.
pub const MAX_NAME_BYTES: usize = 255;
/// Leaves room for the scratch folder's own path on every system.
pub const MAX_PATH_BYTES: usize = 768;

#[derive(Clone, Copy, Debug, Default)]
pub struct Quota {
    pub bytes: u64,
    pub entries: usize,
}

impl Quota {
    /// Takes one entry of this size out of the quota, if it fits.
    pub fn try_take(&mut self, bytes: u64) -> bool {
        let fits = self.entries > 0 && bytes <= self.bytes;
        if fits {
            self.entries -= 1;
            self.bytes -= bytes;
        }
        fits
    }
}
