//! Immutable shared bytes.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_bytes::ByteBuf;

/// Shared bytes that are hashed at most once, so that they can key a cache. Most pictures are never hashed at all.
#[derive(Clone)]
pub struct Blob(Arc<Contents>);

struct Contents {
    bytes: Vec<u8>,
    digest: OnceLock<blake3::Hash>,
}

impl Blob {
    pub fn new(bytes: impl Into<Vec<u8>>) -> Self {
        Self(Arc::new(Contents { bytes: bytes.into(), digest: OnceLock::new() }))
    }

    pub fn of<T: bytemuck::NoUninit>(values: &[T]) -> Self {
        Self::new(bytemuck::cast_slice::<T, u8>(values))
    }

    fn digest(&self) -> &blake3::Hash {
        self.0.digest.get_or_init(|| blake3::hash(self))
    }

    /// Enough of the digest to name a file.
    pub fn short_digest(&self) -> String {
        self.digest().to_hex()[..16].to_owned()
    }
}

impl std::ops::Deref for Blob {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0.bytes
    }
}

impl PartialEq for Blob {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || **self == **other
    }
}

impl Eq for Blob {}

impl Hash for Blob {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write(&self.digest().as_bytes()[..8]);
    }
}

impl std::fmt::Debug for Blob {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Blob({}, {} bytes)", self.short_digest(), self.len())
    }
}

impl Serialize for Blob {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_bytes(self)
    }
}

impl<'de> Deserialize<'de> for Blob {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Ok(Self::new(ByteBuf::deserialize(from)?.into_vec()))
    }
}
