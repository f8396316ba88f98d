//! References and their logs in the reftable format: a stack of tables, in which a newer one overrides an older.

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use bstr::ByteSlice;
use gix_hash::ObjectId;

use super::index::varint;
use super::layout::Layout;
use super::refs::Target;
use super::{GitError, Result, objects, read};
use crate::world::mark;
use crate::world::path::AbsPath;

/// A block starts with its kind and its length.
const BLOCK_HEADER_BYTES: usize = 4;
/// The footer ends with where the logs and their index start, and a checksum.
const LOG_POSITION_FROM_END: usize = 20;

pub fn reference(layout: &Layout, git_dir: &AbsPath, name: &str) -> Result<Option<Target>> {
    let name = mark::to_bytes(name);
    let mut found = None;
    for_each_table(layout, git_dir, |table| {
        table.references(|key, target| {
            if key == &*name {
                found = target;
            }
        })
    })?;
    Ok(found)
}

/// All that point straight at an object, by full name.
pub fn all(layout: &Layout, git_dir: &AbsPath) -> Result<BTreeMap<String, ObjectId>> {
    let mut all = BTreeMap::new();
    for_each_table(layout, git_dir, |table| {
        table.references(|key, target| match target {
            Some(Target::Object(id)) if key.starts_with(b"refs/") => {
                all.insert(mark::from_bytes(key), id);
            }
            _ => {
                all.remove(&mark::from_bytes(key));
            }
        })
    })?;
    Ok(all)
}

/// What a reference has pointed to, and why. Newest first.
pub fn log(layout: &Layout, git_dir: &AbsPath, name: &str) -> Result<Vec<(ObjectId, String)>> {
    // A key is the name, a NUL, and a number that sorts the newest first.
    let start = [&*mark::to_bytes(name), b"\0"].concat();
    let mut entries = BTreeMap::new();
    for_each_table(layout, git_dir, |table| {
        table.logs(|key, entry| {
            if key.starts_with(&start) {
                entries.insert(key.to_vec(), entry);
            }
        })
    })?;
    Ok(entries.into_values().flatten().filter(|(id, _)| !id.is_null()).collect())
}

/// Oldest first.
fn for_each_table(
    layout: &Layout,
    git_dir: &AbsPath,
    mut visit: impl FnMut(Table) -> Option<()>,
) -> Result<()> {
    let folder = git_dir.join("reftable");
    for name in read(&*layout.disk, &folder.join("tables.list"))?.unwrap_or_default().lines() {
        let file = folder.join(&mark::from_bytes(name));
        let bytes = read(&*layout.disk, &file)?.unwrap_or_default();
        Table::new(&bytes).and_then(&mut visit).ok_or(GitError::Corrupt(file))?;
    }
    Ok(())
}

struct Table<'a> {
    bytes: &'a [u8],
    /// The first block counts the file's header as its own.
    header_len: usize,
    id_len: usize,
}

impl<'a> Table<'a> {
    fn new(bytes: &'a [u8]) -> Option<Self> {
        let (header_len, id_len) = match (bytes.get(..5)?, bytes.get(24..28)?) {
            (b"REFT\x01", _) => (24, 20),
            (b"REFT\x02", b"sha1") => (28, 20),
            (b"REFT\x02", b"s256") => (28, 32),
            _ => return None,
        };
        Some(Self { bytes, header_len, id_len })
    }

    /// The kind of the block at an offset, the length of its body, and the bytes from that body on.
    fn block(&self, offset: usize) -> Option<(u8, usize, &'a [u8])> {
        let start = if offset == 0 { self.header_len } else { offset };
        let (&[kind, high, middle, low], rest) = self.bytes.get(start..)?.split_first_chunk()?;
        let len = u32::from_be_bytes([0, high, middle, low]) as usize;
        Some((kind, len.saturating_sub(start - offset + BLOCK_HEADER_BYTES), rest))
    }

    fn id(&self, rest: &mut &[u8]) -> Option<ObjectId> {
        objects::id_from(rest.split_off(..self.id_len)?)
    }

    /// `None` as a target marks a reference as deleted.
    fn references(&self, mut visit: impl FnMut(&[u8], Option<Target>)) -> Option<()> {
        let mut offset = 0;
        while let (b'r', len, rest) = self.block(offset)? {
            let (body, after) = rest.split_at_checked(len)?;
            records(body, |key, kind, rest| {
                let _update_number = varint(rest)?;
                let target = match kind {
                    0 => None,
                    1 => Some(Target::Object(self.id(rest)?)),
                    // An annotated tag, and then what it stands for.
                    2 => Some(Target::Object(self.id(rest).zip(self.id(rest))?.0)),
                    3 => Some(Target::Reference(mark::from_bytes(counted(rest)?))),
                    _ => return None,
                };
                visit(key, target);
                Some(())
            })?;
            offset = self.bytes.len() - after.trim_start_with(|padding| padding == '\0').len();
        }
        Some(())
    }

    /// `None` as an entry marks it as deleted.
    fn logs(&self, mut visit: impl FnMut(&[u8], Option<(ObjectId, String)>)) -> Option<()> {
        let position =
            self.bytes.get(self.bytes.len().checked_sub(LOG_POSITION_FROM_END)?..)?.first_chunk()?;
        let mut offset = usize::try_from(u64::from_be_bytes(*position)).ok()?;
        while let (b'g', len, deflated) = self.block(offset)? {
            let mut body = vec![0; len];
            let (_, consumed, _) = gix_zlib::Inflate::default().once(deflated, &mut body).ok()?;
            records(&body, |key, kind, rest| {
                visit(key, if kind == 0 { None } else { Some(self.log_entry(rest)?) });
                Some(())
            })?;
            offset = self.bytes.len() - deflated.len() + consumed;
        }
        Some(())
    }

    fn log_entry(&self, rest: &mut &[u8]) -> Option<(ObjectId, String)> {
        let (_older, newer) = (self.id(rest)?, self.id(rest)?);
        let (_name, _email, _time, _zone) =
            (counted(rest)?, counted(rest)?, varint(rest)?, rest.split_off(..2)?);
        Some((newer, mark::from_bytes(counted(rest)?.trim_ascii_end())))
    }
}

/// Gives each record's key and kind to `read_value`, which takes the value off the bytes that follow.
fn records(body: &[u8], mut read_value: impl FnMut(&[u8], usize, &mut &[u8]) -> Option<()>) -> Option<()> {
    // A block ends with three bytes for each place that a search may start from, and their count.
    let (body, count) = body.split_last_chunk()?;
    let mut rest = body.get(..body.len().checked_sub(3 * usize::from(u16::from_be_bytes(*count)))?)?;
    let mut key = Vec::new();
    while !rest.is_empty() {
        key.truncate(varint(&mut rest)?);
        let length_and_kind = varint(&mut rest)?;
        key.extend_from_slice(rest.split_off(..length_and_kind >> 3)?);
        read_value(&key, length_and_kind & 7, &mut rest)?;
    }
    Some(())
}

fn counted<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let len = varint(rest)?;
    rest.split_off(..len)
}
