//! A split index: a shared file holds most entries, and `index` only how they have changed since.

use std::collections::{BTreeMap, BTreeSet};

use gix_hash::ObjectId;

use super::Entry;
use crate::world::git::objects;

/// The `link` extension. Positions are those of the shared file's entries.
pub struct Link {
    pub shared: ObjectId,
    deleted: BTreeSet<usize>,
    replaced: BTreeMap<usize, Entry>,
}

impl Link {
    /// The entries that replace shared ones have no names, and come in the order of those that they replace.
    pub fn parse(bytes: &[u8], id_len: usize, replacements: Vec<Entry>) -> Option<Self> {
        let (id, mut rest) = bytes.split_at_checked(id_len)?;
        let (deleted, replaced) = (positions(&mut rest)?, positions(&mut rest)?);
        (replaced.len() == replacements.len()).then_some(Self {
            shared: objects::id_from(id)?,
            deleted: deleted.into_iter().collect(),
            replaced: replaced.into_iter().zip(replacements).collect(),
        })
    }

    /// What has become of one of the shared file's entries.
    pub fn current(&self, position: usize, shared: Entry) -> Option<Entry> {
        (!self.deleted.contains(&position)).then(|| self.replaced.get(&position).copied().unwrap_or(shared))
    }
}

/// Takes one EWAH bitmap off the front, and gives its set bits. Git leaves both bitmaps out if they are empty.
fn positions(bytes: &mut &[u8]) -> Option<Vec<usize>> {
    const MAX_BITS: usize = 1 << 25;
    if bytes.is_empty() {
        return Some(Vec::new());
    }
    // The number of bits, the number of words, the words, and a position that only a writer needs.
    let word_count = u32::from_be_bytes(*bytes.split_off(..8)?.last_chunk()?) as usize;
    let words = bytes.split_off(..word_count.checked_mul(8)?)?.as_chunks().0;
    bytes.split_off(..4)?;
    let mut words = words.iter().copied().map(u64::from_be_bytes);
    let (mut positions, mut start) = (Vec::new(), 0usize);
    // A marker holds a bit, how many whole words repeat that bit, and how many plain words follow it.
    while let Some(marker) = words.next() {
        let end = start
            .checked_add(((marker >> 1) as u32 as usize).checked_mul(64)?)
            .filter(|end| *end <= MAX_BITS)?;
        if marker & 1 == 1 {
            positions.extend(start..end);
        }
        start = end;
        for word in words.by_ref().take((marker >> 33) as usize) {
            positions.extend((0..64).filter(|bit| word >> bit & 1 == 1).map(|bit| start + bit));
            start += 64;
        }
    }
    Some(positions)
}
