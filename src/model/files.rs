//! File contents held in memory, so that nothing later can touch the originals.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use derive_more::{AsRef, Deref, From};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// Files by relative path. Paths use `/` and have no empty, `.` or `..` part.
pub type Files = BTreeMap<String, Bytes>;

/// Bytes that are cheap to clone, and written as base64 in text formats.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Deref, AsRef, From)]
#[deref(forward)]
#[as_ref([u8])]
#[from(Vec<u8>, &[u8])]
pub struct Bytes(Arc<[u8]>);

impl From<String> for Bytes {
    fn from(text: String) -> Bytes {
        text.into_bytes().into()
    }
}

impl From<&str> for Bytes {
    fn from(text: &str) -> Bytes {
        text.as_bytes().into()
    }
}

impl fmt::Debug for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{}\"", self.0.escape_ascii())
    }
}

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !serializer.is_human_readable() {
            return serializer.serialize_bytes(&self.0);
        }
        serializer.serialize_str(&STANDARD.encode(&self.0))
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Bytes, D::Error> {
        if !deserializer.is_human_readable() {
            return serde_bytes::deserialize::<Vec<u8>, _>(deserializer).map(Bytes::from);
        }
        let encoded = String::deserialize(deserializer)?;
        STANDARD.decode(encoded).map(Bytes::from).map_err(de::Error::custom)
    }
}
