//! Content digests that stay the same on every system and in every release.

use itertools::Itertools;
use sha2::{Digest as _, Sha256};

#[derive(Clone, Default)]
pub struct Digest(Sha256);

impl Digest {
    /// Each part is preceded by its length, so that no two sequences of parts run together.
    pub fn add(&mut self, part: impl AsRef<[u8]>) -> &mut Digest {
        let part = part.as_ref();
        self.0.update((part.len() as u64).to_le_bytes());
        self.0.update(part);
        self
    }

    pub fn add_json(&mut self, value: &impl serde::Serialize) -> &mut Digest {
        self.add(serde_json::to_vec(value).unwrap_or_default())
    }

    pub fn bytes(&self) -> [u8; 32] {
        self.0.clone().finalize().into()
    }

    pub fn hex(&self) -> String {
        format!("{:02x}", self.bytes().iter().format(""))
    }
}
