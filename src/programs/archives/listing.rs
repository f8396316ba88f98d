//! The names in an archive on the disk. Only zip, tar and gzipped tar are read, and only while that is cheap.

use std::io::{self, BufRead, BufReader, Read};

use gix_hash::ObjectId;

use crate::world::World;
use crate::world::mark;
use crate::world::path::AbsPath;

/// Of the archive as it lies on the disk, and of what a compressed one unpacks to.
const MAX_BYTES: u64 = 32 << 20;
const MAX_MEMBERS: usize = 20_000;
const MAX_ANNOUNCED: usize = 5000;
const ANNOUNCEMENT: &str = "blob ";

pub struct Member {
    pub name: String,
    pub is_folder: bool,
    pub fingerprint: Fingerprint,
}

/// Enough to tell that a file on the disk is the one in the archive.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fingerprint {
    Crc { size: u64, crc: u32 },
    GitBlob(ObjectId),
}

impl Fingerprint {
    pub fn of(bytes: impl Read) -> io::Result<Self> {
        let mut reader = flate2::CrcReader::new(bytes);
        let size = io::copy(&mut reader, &mut io::sink())?;
        Ok(Self::Crc { size, crc: reader.crc().sum() })
    }
}

/// Stands for the start of an archive that the command itself makes, as `git archive` does. Empty if they are too many.
pub fn announce(files: &[(String, ObjectId)]) -> String {
    let files = files.iter().filter(|_| files.len() <= MAX_ANNOUNCED);
    files.map(|(name, blob)| format!("{ANNOUNCEMENT}{blob} {name}\0")).collect()
}

/// Reads what `announce` wrote.
pub fn announced(archive: &str) -> Option<Vec<Member>> {
    let member = |record: &str| {
        let (blob, name) = record.strip_prefix(ANNOUNCEMENT)?.split_once(' ')?;
        let fingerprint = Fingerprint::GitBlob(ObjectId::from_hex(blob.as_bytes()).ok()?);
        Some(Member { name: name.to_owned(), is_folder: false, fingerprint })
    };
    archive.rsplit_once('\0')?.0.split('\0').map(member).collect()
}

/// `None` if it is too large, damaged, or of another format.
pub fn members(world: &World, archive: &AbsPath) -> Option<Vec<Member>> {
    world.meta(archive).filter(|meta| meta.size <= MAX_BYTES)?;
    let mut file = BufReader::new(world.disk.open(archive).ok()?);
    match file.fill_buf().ok()? {
        [b'P', b'K', 3, 4, ..] => of_zip(&world.disk.read(archive, MAX_BYTES).ok()?),
        [0x1f, 0x8b, ..] => of_tar(flate2::bufread::MultiGzDecoder::new(file)),
        _ => of_tar(file),
    }
}

fn of_zip(bytes: &[u8]) -> Option<Vec<Member>> {
    let archive = rawzip::ZipArchive::from_slice(bytes).ok()?;
    let member = |record: Result<rawzip::ZipFileHeaderRecord, _>| {
        let record = record.ok()?;
        // Windows PowerShell writes backslashes, and the tools that unpack read them as separators.
        let name = mark::from_bytes(record.file_path().as_ref()).replace('\\', "/");
        let fingerprint = Fingerprint::Crc { size: record.uncompressed_size_hint(), crc: record.crc32() };
        Some(Member { is_folder: name.ends_with('/'), name, fingerprint })
    };
    let members: Vec<Member> = archive.entries().take(MAX_MEMBERS + 1).map(member).collect::<Option<_>>()?;
    (members.len() <= MAX_MEMBERS).then_some(members)
}

fn of_tar(bytes: impl Read) -> Option<Vec<Member>> {
    let mut archive = tar::Archive::new(bytes.take(MAX_BYTES));
    let member = |entry: io::Result<tar::Entry<_>>| {
        let entry = entry.ok()?;
        let (name, is_folder) = (mark::from_bytes(&entry.path_bytes()), entry.header().entry_type().is_dir());
        Some(Member { name, is_folder, fingerprint: Fingerprint::of(entry).ok()? })
    };
    let members: Vec<Member> =
        archive.entries().ok()?.take(MAX_MEMBERS + 1).map(member).collect::<Option<_>>()?;
    (members.len() <= MAX_MEMBERS && archive.into_inner().limit() > 0).then_some(members)
}
