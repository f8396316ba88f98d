//! The form of every file in the store that is not contents: a header, a checksum, and a value in postcard's encoding.

use std::fs;
use std::io;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::world::path::{AbsPath, Flavor};

const HEADER: &[u8] = b"forestall copies 1\n";

pub fn encode(value: &impl Serialize) -> io::Result<Vec<u8>> {
    let body = postcard::to_stdvec(value).map_err(io::Error::other)?;
    Ok([HEADER, blake3::hash(&body).as_bytes(), &body].concat())
}

/// Damage is `InvalidData`.
pub fn read<T: DeserializeOwned>(file: &Path) -> io::Result<T> {
    let decode = |bytes: &[u8]| {
        let (checksum, body) = bytes.strip_prefix(HEADER)?.split_first_chunk()?;
        (blake3::hash(body).as_bytes() == checksum).then(|| postcard::from_bytes(body).ok())?
    };
    decode(&fs::read(file)?).ok_or_else(|| io::ErrorKind::InvalidData.into())
}

impl Serialize for AbsPath {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for AbsPath {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = <&str>::deserialize(deserializer)?;
        let flavor = if text.starts_with('/') { Flavor::Posix } else { Flavor::Windows };
        Self::parse(text, flavor).ok_or_else(|| serde::de::Error::custom("not an absolute path"))
    }
}
