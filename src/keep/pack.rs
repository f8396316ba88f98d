//! Many small contents in one file, since making a file costs more than filling it.
//!
//! A pack is the contents, then a row for each (hash, offset, length), then the number of rows.
//! Each content is checked against its hash, so a damaged row loses only that one.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use super::blobs::Hash;
use super::store::{Flush, Part, Store};

pub const ROW_BYTES: usize = 44;
const BUFFER_BYTES: usize = 256 << 10;

#[derive(Clone, Copy, Debug)]
pub struct Row {
    pub hash: Hash,
    offset: u64,
    pub length: u32,
}

impl Row {
    fn decode(bytes: &[u8; ROW_BYTES]) -> Option<Self> {
        let (hash, rest) = bytes.split_first_chunk()?;
        let (offset, length) = (rest.first_chunk()?, rest.last_chunk()?);
        Some(Self {
            hash: Hash(*hash),
            offset: u64::from_le_bytes(*offset),
            length: u32::from_le_bytes(*length),
        })
    }

    /// The bytes, not yet checked.
    pub fn read(&self, mut pack: &File) -> io::Result<Vec<u8>> {
        let length = u64::from(self.length).min(super::blobs::SMALL);
        let mut bytes = vec![0; length as usize];
        pack.seek(SeekFrom::Start(self.offset))?;
        pack.read_exact(&mut bytes)?;
        Ok(bytes)
    }
}

/// Damage is `InvalidData`.
pub fn rows(pack: &Path) -> io::Result<Vec<Row>> {
    let mut file = File::open(pack)?;
    let end = file.metadata()?.len().checked_sub(8).ok_or(io::ErrorKind::InvalidData)?;
    let mut count = [0; 8];
    file.seek(SeekFrom::Start(end))?;
    file.read_exact(&mut count)?;
    let length = u64::from_le_bytes(count).saturating_mul(ROW_BYTES as u64);
    file.seek(SeekFrom::Start(end.checked_sub(length).ok_or(io::ErrorKind::InvalidData)?))?;
    let mut table = Vec::with_capacity(usize::try_from(length).unwrap_or_default());
    file.take(length).read_to_end(&mut table)?;
    Ok(table.as_chunks().0.iter().filter_map(Row::decode).collect())
}

pub struct PackWriter<'a> {
    store: &'a Store,
    draft: BufWriter<NamedTempFile>,
    table: Vec<u8>,
    length: u64,
}

impl<'a> PackWriter<'a> {
    pub fn new(store: &'a Store) -> io::Result<Self> {
        let draft = BufWriter::with_capacity(BUFFER_BYTES, store.draft(&store.part(Part::Packs))?);
        Ok(Self { store, draft, table: Vec::new(), length: 0 })
    }

    /// After a failure the pack must be dropped.
    pub fn add(&mut self, hash: Hash, bytes: &[u8]) -> io::Result<()> {
        let length = u32::try_from(bytes.len()).map_err(io::Error::other)?;
        self.store.step()?;
        self.draft.write_all(bytes)?;
        self.table.extend(hash.0.into_iter().chain(self.length.to_le_bytes()).chain(length.to_le_bytes()));
        self.length += u64::from(length);
        Ok(())
    }

    pub fn finish(mut self, flush: Flush) -> io::Result<()> {
        self.draft.write_all(&self.table)?;
        self.draft.write_all(&((self.table.len() / ROW_BYTES) as u64).to_le_bytes())?;
        let draft = self.draft.into_inner().map_err(io::IntoInnerError::into_error)?;
        self.store.finish(&draft, flush)?;
        Ok(draft.persist(self.store.part(Part::Packs).join(Hash::of(&self.table).name())).map(drop)?)
    }
}
