//! The index, or the part of it that concerns one path. The file is streamed, since it may hold millions of names.

mod split;
mod stream;

use std::collections::BTreeMap;
use std::sync::OnceLock;
use std::time::{Instant, SystemTime};

use bstr::ByteSlice;
use gix_glob::pattern::Case;
use gix_hash::ObjectId;
use gix_object::tree::EntryKind;

use super::layout::{Layout, child, folders_above, is_within, overlap};
use super::listing::{Listing, ListingBuilder};
use super::objects::{self, Version};
use super::scan::{Look, Scan};
use super::{GitError, Result, optional, stat};
use crate::world::disk::Meta;
use crate::world::path::AbsPath;
use split::Link;
use stream::Stream;

/// An index with no more entries than this is kept whole, which is cheaper than reading it twice.
const SMALL: u32 = 2048;

/// An entry starts with ten 32-bit fields: two times of two fields each, then these.
const STAT_FIELDS: usize = 10;
const INODE_FIELD: usize = 5;
const MODE_FIELD: usize = 6;
const SIZE_FIELD: usize = 9;

const ASSUME_UNCHANGED: u32 = 0x8000;
const EXTENDED: u32 = 0x4000;
const STAGE: u32 = 0x3000;
const NAME_LENGTH: u32 = 0x0FFF;
/// These are in the second word of flags, kept here in the upper half.
const SKIP_WORKTREE: u32 = 0x4000 << 16;
const INTENT_TO_ADD: u32 = 0x2000 << 16;

pub struct Index {
    /// The entries that are here: those at, inside and above this name.
    scope: Vec<u8>,
    case: Case,
    hash_kind: gix_hash::Kind,
    written: Stamp,
    pub entries: Listing<Entry>,
    cache_tree: Vec<u8>,
    scan_of_names: OnceLock<Scan>,
    scan_of_files: OnceLock<Scan>,
}

/// Seconds and nanoseconds, cut to the width that the index has for them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Stamp(u32, u32);

impl From<SystemTime> for Stamp {
    fn from(time: SystemTime) -> Self {
        let since_epoch = time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        Self(since_epoch.as_secs() as u32, since_epoch.subsec_nanos())
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub version: Version,
    changed: Stamp,
    modified: Stamp,
    inode: u32,
    size: u32,
    flags: u32,
}

impl Entry {
    pub fn is_conflicted(&self) -> bool {
        self.flags & STAGE != 0
    }

    /// Named by `git add --intent-to-add`: git holds none of its contents.
    pub fn is_placeholder(&self) -> bool {
        self.flags & INTENT_TO_ADD != 0
    }

    pub fn skips_worktree(&self) -> bool {
        self.flags & SKIP_WORKTREE != 0
    }

    /// Git was told not to look at the file, so it does not notice changes to it.
    pub fn is_overlooked(&self) -> bool {
        self.flags & (ASSUME_UNCHANGED | SKIP_WORKTREE) != 0
    }

    /// Stands for a whole folder: a submodule, or one that a sparse index leaves out.
    pub fn is_folder(&self) -> bool {
        matches!(self.version.kind, EntryKind::Commit | EntryKind::Tree)
    }

    /// A file or a link, with no flag that changes how git treats it.
    pub fn is_plain(&self) -> bool {
        !(self.is_conflicted() || self.is_placeholder() || self.is_overlooked() || self.is_folder())
    }

    /// Zero is what git records when it does not know the size.
    pub fn differs_in_size(&self, meta: &Meta) -> bool {
        self.size != 0 && self.size != meta.size as u32
    }
}

impl Index {
    pub fn read(layout: &Layout, scope: &[u8]) -> Result<Self> {
        let file = layout.git_dir.join("index");
        let case = layout.case()?;
        let mut index = Self {
            scope: Vec::new(),
            case,
            hash_kind: layout.hash_kind()?,
            written: Stamp::default(),
            entries: ListingBuilder::new(case).finish(),
            cache_tree: Vec::new(),
            scan_of_names: OnceLock::new(),
            scan_of_files: OnceLock::new(),
        };
        let Some((mut stream, written)) = open(layout, &file)? else { return Ok(index) };
        index.written = written;
        let damaged = |file: &AbsPath| GitError::Corrupt(file.clone());
        let header = Header::read(&mut stream).ok_or_else(|| damaged(&file))?;
        if header.count > SMALL {
            index.scope = scope.to_vec();
        }
        let (mut entries, mut nameless) = (ListingBuilder::new(case), Vec::new());
        let read = index.read_entries(&mut stream, header, |_, name, entry| match name {
            b"" => nameless.push(entry),
            _ => entries.push(name, entry),
        });
        let link = match read.and_then(|()| index.read_extensions(&mut stream, nameless)) {
            Some(Extensions::Understood(link)) => link,
            Some(Extensions::Unsupported) => return Err(GitError::Unsupported("a newer kind of index")),
            None => return Err(damaged(&file)),
        };
        if let Some(link) = link.filter(|link| !link.shared.is_null()) {
            let file = layout.git_dir.join(&format!("sharedindex.{}", link.shared));
            let (mut stream, _) = open(layout, &file)?.ok_or_else(|| damaged(&file))?;
            let header = Header::read(&mut stream).ok_or_else(|| damaged(&file))?;
            let read = index.read_entries(&mut stream, header, |position, name, entry| {
                link.current(position, entry).into_iter().for_each(|entry| entries.push(name, entry));
            });
            read.ok_or_else(|| damaged(&file))?;
        }
        index.entries = entries.finish();
        Ok(index)
    }

    /// How the disk differs from these entries. The disk is looked at only once.
    pub fn scan(&self, layout: &Layout, look: Look, deadline: Instant) -> &Scan {
        let wants_files = look == Look::AtFiles || self.scan_of_files.get().is_some();
        let scan = if wants_files { &self.scan_of_files } else { &self.scan_of_names };
        scan.get_or_init(|| Scan::run(layout, self, look, deadline))
    }

    pub fn covers(&self, name: &[u8]) -> bool {
        is_within(name, &self.scope, self.case)
    }

    /// Is the name inside a submodule, or a folder that a sparse index leaves out?
    pub fn hides(&self, name: &[u8]) -> bool {
        folders_above(name).any(|folder| self.entries.get(folder).is_some_and(Entry::is_folder))
    }

    /// Do the file's times and size prove that it was not written since git recorded it?
    pub fn vouches_for(&self, entry: &Entry, meta: &Meta) -> bool {
        !entry.is_overlooked()
            // A file written in the same instant as the index may have changed again within that instant.
            && entry.modified < self.written
            && entry.modified == meta.modified.into()
            && entry.changed == meta.changed.into()
            && entry.size == meta.size as u32
            && (entry.size != 0 || entry.version.id.is_empty_blob())
            && (meta.inode == 0 || entry.inode == meta.inode as u32)
    }

    /// The tree that each folder's entries add up to, where git has noted it and it still holds.
    pub fn known_trees(&self, scope: &[u8]) -> BTreeMap<Vec<u8>, ObjectId> {
        self.parse_cache_tree(scope).unwrap_or_default()
    }

    fn parse_cache_tree(&self, scope: &[u8]) -> Option<BTreeMap<Vec<u8>, ObjectId>> {
        let mut trees = BTreeMap::new();
        let mut rest = self.cache_tree.as_slice();
        // The folders that we are inside, each with the number of its subfolders still to come.
        // Those beside the scope need no name.
        let mut open: Vec<(Option<Vec<u8>>, usize)> = vec![(Some(Vec::new()), 1)];
        while let Some((above, subfolders_left)) = open.last_mut() {
            let Some(left) = subfolders_left.checked_sub(1) else {
                open.pop();
                continue;
            };
            *subfolders_left = left;
            let (name, after) = rest.split_once_str("\0")?;
            let (counts, after) = after.split_once_str("\n")?;
            let (entries, subfolders) = counts.split_once_str(" ")?;
            let id_len = if entries.starts_with(b"-") { 0 } else { self.hash_kind.len_in_bytes() };
            let (id, after) = after.split_at_checked(id_len)?;
            rest = after;
            let folder = above.as_deref().map(|above| child(above, name));
            let folder = folder.filter(|folder| overlap(folder, scope, self.case));
            if let (Some(folder), Some(id)) = (&folder, objects::id_from(id)) {
                trees.insert(folder.clone(), id);
            }
            open.push((folder, subfolders.to_str().ok()?.parse().ok()?));
        }
        Some(trees)
    }

    /// Gives `receive` each entry that concerns the scope, with its position in the file.
    fn read_entries(
        &self,
        stream: &mut Stream,
        Header { version, count }: Header,
        mut receive: impl FnMut(usize, &[u8], Entry),
    ) -> Option<()> {
        let id_len = self.hash_kind.len_in_bytes();
        let mut previous = Vec::new();
        for position in 0..count as usize {
            let raw = RawEntry::split(stream.window()?, id_len, (version == 4).then_some(&mut previous))?;
            let name = raw.name.strip_suffix(b"/").unwrap_or(raw.name);
            if overlap(name, &self.scope, self.case) {
                receive(position, name, raw.decode()?);
            }
            let len = raw.len;
            stream.skip(len as u64)?;
        }
        Some(())
    }

    fn read_extensions(&mut self, stream: &mut Stream, nameless: Vec<Entry>) -> Option<Extensions> {
        let id_len = self.hash_kind.len_in_bytes();
        let mut link = None;
        // The file ends with a checksum.
        while stream.bytes_left() != id_len as u64 {
            let (signature, len) = (stream.word()?.to_be_bytes(), stream.word()?);
            match &signature {
                b"TREE" => self.cache_tree = stream.take(len.into())?,
                b"link" => link = Some(stream.take(len.into())?),
                // One that starts with a capital may be passed over.
                b"sdir" | [b'A'..=b'Z', ..] => stream.skip(len.into())?,
                [b'a'..=b'z', ..] => return Some(Extensions::Unsupported),
                _ => return None,
            }
        }
        Some(Extensions::Understood(match link {
            Some(bytes) => Some(Link::parse(&bytes, id_len, nameless)?),
            None => None,
        }))
    }
}

/// Also gives when the file was written.
fn open<'a>(layout: &'a Layout, file: &AbsPath) -> Result<Option<(Stream<'a>, Stamp)>> {
    let Some(meta) = stat(&*layout.disk, file)? else { return Ok(None) };
    let reader = optional(file, layout.disk.open(file))?;
    Ok(reader.map(|reader| (Stream::new(reader, meta.size), meta.modified.into())))
}

#[derive(Clone, Copy)]
struct Header {
    version: u32,
    count: u32,
}

impl Header {
    fn read(stream: &mut Stream) -> Option<Self> {
        let (signature, version, count) = (stream.word()?, stream.word()?, stream.word()?);
        (signature.to_be_bytes() == *b"DIRC" && (2..=4).contains(&version)).then_some(Self { version, count })
    }
}

enum Extensions {
    Understood(Option<Link>),
    Unsupported,
}

/// An entry whose bounds are known. Most are never decoded further.
struct RawEntry<'a> {
    stat: &'a [u8],
    id: &'a [u8],
    flags: u32,
    name: &'a [u8],
    /// The bytes that it takes in the file.
    len: usize,
}

impl<'a> RawEntry<'a> {
    /// Version 4 spells each name as a change to the `previous` one, and has no padding.
    fn split(bytes: &'a [u8], id_len: usize, previous: Option<&'a mut Vec<u8>>) -> Option<Self> {
        let (stat, rest) = bytes.split_at_checked(STAT_FIELDS * 4)?;
        let (id, rest) = rest.split_at_checked(id_len)?;
        let (first, mut rest) = rest.split_first_chunk()?;
        let mut flags = u32::from(u16::from_be_bytes(*first));
        if flags & EXTENDED != 0 {
            let (second, after) = rest.split_first_chunk()?;
            flags |= u32::from(u16::from_be_bytes(*second)) << 16;
            rest = after;
        }
        let stated_len = flags & NAME_LENGTH;
        let (name, len): (&[u8], _) = if let Some(name) = previous {
            let dropped = varint(&mut rest)?;
            let (ending, rest) = rest.split_at(memchr::memchr(0, rest)?);
            name.truncate(name.len().checked_sub(dropped)?);
            name.extend_from_slice(ending);
            (name, bytes.len() - rest.len() + 1)
        } else {
            let name_len =
                if stated_len < NAME_LENGTH { stated_len as usize } else { memchr::memchr(0, rest)? };
            let (name, rest) =
                rest.split_at_checked(name_len).filter(|(_, rest)| rest.first() == Some(&0))?;
            (name, (bytes.len() - rest.len() + 1).next_multiple_of(8))
        };
        (name.len().min(NAME_LENGTH as usize) == stated_len as usize).then_some(Self {
            stat,
            id,
            flags,
            name,
            len,
        })
    }

    fn decode(&self) -> Option<Entry> {
        let field = |at: usize| self.stat.as_chunks().0.get(at).copied().map(u32::from_be_bytes);
        let kind = match field(MODE_FIELD)? {
            0o040_000 => EntryKind::Tree,
            0o120_000 => EntryKind::Link,
            0o160_000 => EntryKind::Commit,
            mode @ 0o100_000..=0o100_777 if mode & 0o100 == 0 => EntryKind::Blob,
            0o100_000..=0o100_777 => EntryKind::BlobExecutable,
            _ => return None,
        };
        Some(Entry {
            version: Version { kind, id: objects::id_from(self.id)? },
            changed: Stamp(field(0)?, field(1)?),
            modified: Stamp(field(2)?, field(3)?),
            inode: field(INODE_FIELD)?,
            size: field(SIZE_FIELD)?,
            flags: self.flags,
        })
    }
}

/// Takes one of git's variable-width integers off the front.
pub fn varint(bytes: &mut &[u8]) -> Option<usize> {
    let mut value = 0usize;
    loop {
        let byte = *bytes.split_off_first()?;
        value |= usize::from(byte & 0x7F);
        if byte & 0x80 == 0 {
            return Some(value);
        }
        value = value.checked_add(1)?.checked_mul(0x80)?;
    }
}
