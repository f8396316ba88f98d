//! Contents, found by their hash: each in a file of its own, or in a pack.

use std::cell::{OnceCell, RefCell};
use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::NoCopy;
use super::entry::{Body, Node};
use super::files;
use super::pack::{self, PackWriter, Row};
use super::store::{DRAFT_PREFIX, Flush, Part, Store};
use crate::world::path::AbsPath;

/// Up to this size a file is read whole, and may go in a pack. A larger one passes through a buffer of this size.
pub const SMALL: u64 = 256 << 10;
/// More files than this at once go in a pack.
const FEW: usize = 8;

/// A thread of its own pays off from so many files on.
const FILES_PER_THREAD: usize = 500;
const MAX_THREADS: usize = 4;

/// BLAKE3.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Hash(pub [u8; 32]);

impl Hash {
    pub fn of(bytes: &[u8]) -> Self {
        Self(blake3::hash(bytes).into())
    }

    pub fn of_file(file: &AbsPath) -> io::Result<Self> {
        pour(files::open(file)?, io::sink())
    }

    pub fn name(&self) -> String {
        blake3::Hash::from(self.0).to_string()
    }

    pub fn from_name(name: &std::ffi::OsStr) -> Option<Self> {
        Some(Self(blake3::Hash::from_hex(name.as_encoded_bytes()).ok()?.into()))
    }
}

/// Copies a stream, and gives its hash.
fn pour(from: impl Read, mut to: impl Write) -> io::Result<Hash> {
    let mut from = io::BufReader::with_capacity(SMALL as usize, from);
    let mut hasher = blake3::Hasher::new();
    loop {
        let piece = io::BufRead::fill_buf(&mut from)?;
        let length = piece.len();
        if length == 0 {
            return Ok(Hash(hasher.finalize().into()));
        }
        hasher.update(piece);
        to.write_all(piece)?;
        io::BufRead::consume(&mut from, length);
    }
}

/// Reads contents. Nothing is handed out, or counted as held, unless it matches its hash.
pub struct Blobs<'a> {
    store: &'a Store,
    packs: OnceCell<Packs>,
    last_pack: RefCell<Option<(usize, File)>>,
}

struct Packs {
    files: Vec<PathBuf>,
    /// Sorted by hash, each with the number of its file.
    rows: Vec<(Row, usize)>,
}

impl<'a> Blobs<'a> {
    pub fn new(store: &'a Store) -> Self {
        Self { store, packs: OnceCell::new(), last_pack: RefCell::default() }
    }

    fn file(&self, hash: Hash) -> PathBuf {
        self.store.part(Part::Blobs).join(hash.name())
    }

    /// Damaged or missing contents are `InvalidData`, and `to` may then hold a part.
    pub fn copy(&self, hash: Hash, mut to: impl Write) -> io::Result<()> {
        let loose = File::open(self.file(hash));
        // A small one may also be in a pack, so its damage must show before anything is written.
        if let Ok(file) = &loose
            && file.metadata()?.len() > SMALL
        {
            return if pour(file, to)? == hash { Ok(()) } else { Err(io::ErrorKind::InvalidData.into()) };
        }
        let whole = |mut file: File| {
            let mut bytes = Vec::new();
            file.read_to_end(&mut bytes).ok().map(|_| bytes)
        };
        let bytes = loose.ok().and_then(whole).filter(|bytes| Hash::of(bytes) == hash);
        let bytes = bytes.or_else(|| self.packed(hash).find(|bytes| Hash::of(bytes) == hash));
        to.write_all(&bytes.ok_or(io::ErrorKind::InvalidData)?)
    }

    pub fn read(&self, hash: Hash) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.copy(hash, &mut bytes).map(|()| bytes)
    }

    /// Without reading it.
    pub fn seems_to_hold(&self, hash: Hash, size: u64) -> bool {
        let rows = &self.packs.get_or_init(|| Packs::read(self.store)).rows;
        rows.binary_search_by_key(&hash, |(row, _)| row.hash).is_ok()
            || fs::metadata(self.file(hash)).is_ok_and(|held| held.len() == size)
    }

    /// What the packs give for a hash, not yet checked.
    fn packed(&self, hash: Hash) -> impl Iterator<Item = Vec<u8>> {
        let Packs { files, rows } = self.packs.get_or_init(|| Packs::read(self.store));
        let from_first = rows.iter().skip(rows.partition_point(|(row, _)| row.hash < hash));
        from_first.take_while(move |(row, _)| row.hash == hash).filter_map(|(row, number)| {
            let mut last = self.last_pack.borrow_mut();
            if last.as_ref().is_none_or(|(open, _)| open != number) {
                *last = Some((*number, File::open(files.get(*number)?).ok()?));
            }
            row.read(&last.as_ref()?.1).ok()
        })
    }
}

impl Packs {
    fn read(store: &Store) -> Self {
        let listed = store.list(Part::Packs).unwrap_or_default().into_iter();
        let is_pack = |file: &fs::DirEntry| !file.file_name().to_string_lossy().starts_with(DRAFT_PREFIX);
        let files: Vec<_> = listed.filter(is_pack).map(|file| file.path()).collect();
        let mut rows = Vec::new();
        for (number, file) in files.iter().enumerate() {
            rows.extend(pack::rows(file).unwrap_or_default().into_iter().map(|row| (row, number)));
        }
        rows.sort_unstable_by_key(|(row, _)| row.hash);
        Self { files, rows }
    }
}

/// Two hooks may add the same contents at once, and Windows will not replace a file that the other has open.
fn put_unless_held(is_held: impl Fn() -> bool, put: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
    if is_held() { Ok(()) } else { put().or_else(|error| if is_held() { Ok(()) } else { Err(error) }) }
}

/// Adds contents. They may be named in an entry only after `finish`.
pub struct Writer<'a> {
    held: Blobs<'a>,
    flush: Flush,
    deadline: Instant,
    packs_small_ones: bool,
    pack: Option<PackWriter<'a>>,
    in_pack: HashSet<Hash>,
    /// What was in a pack that could not be written.
    lost: HashSet<Hash>,
    buffer: Vec<u8>,
}

impl<'a> Writer<'a> {
    pub fn new(store: &'a Store, count: usize, flush: Flush, deadline: Instant) -> Self {
        let (pack, in_pack, lost, buffer) = Default::default();
        Self {
            held: Blobs::new(store),
            flush,
            deadline,
            packs_small_ones: count > FEW,
            pack,
            in_pack,
            lost,
            buffer,
        }
    }

    /// Copies files, on several cores if they are many. Gives a reason if any that still exists has no copy.
    pub fn add_files(&mut self, nodes: &mut [&mut Node]) -> Result<(), NoCopy> {
        let threads = match nodes.len() / FILES_PER_THREAD {
            0 | 1 => return self.add_each(nodes),
            useful => {
                std::thread::available_parallelism().map_or(1, usize::from).min(useful).min(MAX_THREADS)
            }
        };
        let (store, flush, deadline) = (self.held.store, self.flush, self.deadline);
        let batches = Mutex::new(nodes.chunks_mut(FILES_PER_THREAD / 4));
        let work = |writer: &mut Writer| {
            let batches = std::iter::from_fn(|| batches.lock().ok()?.next());
            batches.map(|batch| writer.add_each(batch)).reduce(Result::and).unwrap_or(Ok(()))
        };
        // Each fills a pack of its own, so that none waits for another.
        let help = || {
            let mut writer = Writer::new(store, usize::MAX, flush, deadline);
            (work(&mut writer), writer.finish())
        };
        std::thread::scope(|scope| {
            let helpers: Vec<_> = (1..threads)
                .filter_map(|_| std::thread::Builder::new().spawn_scoped(scope, help).ok())
                .collect();
            let mut result = work(self);
            for helper in helpers {
                let (theirs, lost) = helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                result = result.and(theirs);
                self.lost.extend(lost);
            }
            result
        })
    }

    /// One that fails does not stop the others.
    fn add_each(&mut self, nodes: &mut [&mut Node]) -> Result<(), NoCopy> {
        let mut result = Ok(());
        for node in nodes {
            match self.add_file(node) {
                Err(NoCopy::Unreadable) if files::is_missing(&node.path) => {}
                added => result = result.and(added),
            }
        }
        result
    }

    /// Copies a file, and notes in the node what was copied.
    pub fn add_file(&mut self, node: &mut Node) -> Result<(), NoCopy> {
        self.check_time()?;
        let mut file = files::open(&node.path).map_err(|_| NoCopy::Unreadable)?;
        let small = if node.stat.size <= SMALL { self.read_small(&mut file, node.stat.size)? } else { None };
        let hash = match small {
            Some(hash) => hash,
            None => self.add_large(&mut file, node)?,
        };
        node.body = Body::File(hash);
        Ok(())
    }

    fn check_time(&self) -> Result<(), NoCopy> {
        if Instant::now() > self.deadline { Err(NoCopy::OutOfTime) } else { Ok(()) }
    }

    /// `None` if the file no longer has that size. Asking for a byte more shows the end without a second read.
    fn read_small(&mut self, file: &mut File, size: u64) -> Result<Option<Hash>, NoCopy> {
        let mut buffer = std::mem::take(&mut self.buffer);
        buffer.resize(size as usize + 1, 0);
        let length = file.read(&mut buffer).map_err(|_| NoCopy::Unreadable)?;
        buffer.truncate(length);
        let added = (length as u64 == size).then(|| self.add_bytes(&buffer)).transpose();
        self.buffer = buffer;
        added
    }

    pub fn add_bytes(&mut self, bytes: &[u8]) -> Result<Hash, NoCopy> {
        self.check_time()?;
        let hash = Hash::of(bytes);
        let added = if self.packs_small_ones && bytes.len() as u64 <= SMALL {
            self.add_to_pack(hash, bytes)
        } else {
            let file = self.held.file(hash);
            let is_held = || fs::read(&file).is_ok_and(|held| held == bytes);
            put_unless_held(is_held, || self.held.store.put(&file, bytes, self.flush))
        };
        added.map(|()| hash).map_err(|_| NoCopy::NoRoom)
    }

    fn add_to_pack(&mut self, hash: Hash, bytes: &[u8]) -> io::Result<()> {
        if self.in_pack.contains(&hash) || self.held.packed(hash).any(|held| held == bytes) {
            return Ok(());
        }
        let mut pack = self.pack.take().map_or_else(|| PackWriter::new(self.held.store), Ok)?;
        pack.add(hash, bytes).inspect_err(|_| self.lost.extend(self.in_pack.drain()))?;
        self.in_pack.insert(hash);
        self.pack = Some(pack);
        Ok(())
    }

    /// A file that is written to meanwhile, like a live database, is copied once more in the hope of a quiet moment.
    fn add_large(&mut self, file: &mut File, node: &mut Node) -> Result<Hash, NoCopy> {
        let stat = |file: &File| {
            let metadata = file.metadata().ok().filter(fs::Metadata::is_file).ok_or(NoCopy::Unreadable)?;
            Ok::<_, NoCopy>(files::Stat::from(&metadata))
        };
        // Room was made for the size that was seen. A log may grow a little, but not without end.
        let limit = node.stat.size.saturating_add(node.stat.size / 8).saturating_add(SMALL);
        let mut is_last_try = false;
        loop {
            let before = stat(file)?;
            if before.size > limit {
                return Err(NoCopy::TooLarge);
            }
            let (draft, hash, size) = self.stream(file, before.size)?;
            if is_last_try || stat(file)? == before {
                node.stat = files::Stat { size, ..before };
                return self.place(draft, hash).map(|()| hash).map_err(|_| NoCopy::NoRoom);
            }
            is_last_try = true;
        }
    }

    fn stream(&self, file: &mut File, size: u64) -> Result<(tempfile::NamedTempFile, Hash, u64), NoCopy> {
        let store = self.held.store;
        let mut draft = store.draft(&store.part(Part::Blobs)).map_err(|_| NoCopy::NoRoom)?;
        io::Seek::rewind(file).map_err(|_| NoCopy::Unreadable)?;
        let (mut file, mut hasher, mut buffer) =
            (file.take(size), blake3::Hasher::new(), vec![0; SMALL as usize]);
        loop {
            self.check_time()?;
            let length = file.read(&mut buffer).map_err(|_| NoCopy::Unreadable)?;
            let Some(piece) = buffer.get(..length).filter(|piece| !piece.is_empty()) else {
                return Ok((draft, Hash(hasher.finalize().into()), hasher.count()));
            };
            hasher.update(piece);
            store.step().and_then(|()| draft.as_file_mut().write_all(piece)).map_err(|_| NoCopy::NoRoom)?;
        }
    }

    /// A sound copy that is there already stays: it has had time to reach the disk.
    fn place(&self, draft: tempfile::NamedTempFile, hash: Hash) -> io::Result<()> {
        let file = self.held.file(hash);
        let is_held =
            || File::open(&file).and_then(|held| pour(held, io::sink())).is_ok_and(|held| held == hash);
        put_unless_held(is_held, || {
            self.held.store.finish(&draft, self.flush)?;
            Ok(draft.persist(&file).map(drop)?)
        })
    }

    /// Gives the contents that were reported as added, and could not be written after all.
    pub fn finish(mut self) -> HashSet<Hash> {
        if self.pack.is_some_and(|pack| pack.finish(self.flush).is_err()) {
            self.lost.extend(self.in_pack);
        }
        self.lost
    }
}
