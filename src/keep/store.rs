//! The store's folder, its lock, and the ledger that numbers entries and counts bytes without a scan.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::Serialize;
use tempfile::NamedTempFile;

use super::entry::{Entry, key};
use super::files::{self, Time};
use super::record;
use crate::store::file::{create_private_folder, private_options};
use crate::world::path::AbsPath;

/// Each format has a folder of its own, so that no version prunes what it cannot read.
const FORMAT: &str = "v1";
pub(super) const DRAFT_PREFIX: &str = ".draft-";
/// The store leaves this much of the disk free.
const DISK_RESERVE: u64 = 1 << 30;

#[derive(Clone, Debug)]
pub struct Store {
    folder: PathBuf,
    pub(super) disk_reserve: u64,
    #[cfg(test)]
    pub(super) faults: std::sync::Arc<super::tests::Faults>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Part {
    Entries,
    Blobs,
    Packs,
    Projects,
    Sessions,
    /// The ids of entries whose `shred` may not have run yet.
    Shreds,
}

/// Whether to wait for the disk. A hook does not: that would cost more than all else that it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Flush {
    Later,
    Now,
}

impl Store {
    /// Under `FORESTALL_HOME`, else in the platform's state folder. Touches no file.
    pub fn from_env() -> Option<Self> {
        let variable = |name| std::env::var_os(name).map(PathBuf::from);
        let named = |name| variable(name).filter(|folder| folder.is_absolute());
        let usual = || match std::env::consts::OS {
            "windows" => named("LOCALAPPDATA")
                .or_else(|| Some(crate::world::name_service::home_folder()?.join("AppData\\Local"))),
            "macos" => Some(crate::world::name_service::home_folder()?.join("Library/Application Support")),
            _ => Some(crate::world::name_service::home_folder()?.join(".local/state")),
        };
        let chosen = variable("FORESTALL_HOME").and_then(|folder| std::path::absolute(folder).ok());
        let home = chosen.or_else(|| Some(named("XDG_STATE_HOME").or_else(usual)?.join("forestall")))?;
        Some(Self::at(home.join("copies")))
    }

    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self {
            folder: folder.into(),
            disk_reserve: DISK_RESERVE,
            #[cfg(test)]
            faults: Default::default(),
        }
    }

    /// It need not exist yet.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// In bytes. It looks at every file.
    pub fn size(&self) -> u64 {
        let parts = [Part::Entries, Part::Blobs, Part::Packs, Part::Projects, Part::Sessions];
        let files = parts.into_iter().flat_map(|part| self.list(part).unwrap_or_default());
        files.filter_map(|file| file.metadata().ok()).map(|metadata| metadata.len()).sum()
    }

    pub(super) fn exists(&self) -> bool {
        self.top().exists()
    }

    fn top(&self) -> PathBuf {
        self.folder.join(FORMAT)
    }

    pub(super) fn part(&self, part: Part) -> PathBuf {
        self.top().join(match part {
            Part::Entries => "entries",
            Part::Blobs => "blobs",
            Part::Packs => "packs",
            Part::Projects => "projects",
            Part::Sessions => "sessions",
            Part::Shreds => "shreds",
        })
    }

    pub(super) fn list(&self, part: Part) -> io::Result<Vec<fs::DirEntry>> {
        match fs::read_dir(self.part(part)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
            files => files?.collect(),
        }
    }

    /// The files of a part that are named by an id, oldest first.
    pub(super) fn ids(&self, part: Part) -> io::Result<Vec<u64>> {
        let id = |file: &fs::DirEntry| file.file_name().to_str()?.parse().ok();
        let mut ids: Vec<u64> = self.list(part)?.iter().filter_map(id).collect();
        ids.sort_unstable();
        Ok(ids)
    }

    pub(super) fn entry_file(&self, id: u64) -> PathBuf {
        self.part(Part::Entries).join(id.to_string())
    }

    pub(super) fn entry(&self, id: u64) -> io::Result<Entry> {
        record::read(&self.entry_file(id))
    }

    pub(super) fn listing_file(&self, root: &AbsPath) -> PathBuf {
        self.part(Part::Projects).join(format!("{:016x}", key(root.as_str())))
    }

    /// A new file, for the user alone, that is removed unless it is given a name.
    pub(super) fn draft(&self, folder: &Path) -> io::Result<NamedTempFile> {
        self.step()?;
        in_folder(folder, || tempfile::Builder::new().prefix(DRAFT_PREFIX).tempfile_in(folder))
    }

    fn draft_of(&self, file: &Path, bytes: &[u8], flush: Flush) -> io::Result<NamedTempFile> {
        let mut draft = self.draft(file.parent().unwrap_or(file))?;
        draft.as_file_mut().write_all(bytes)?;
        self.finish(&draft, flush)?;
        Ok(draft)
    }

    pub(super) fn finish(&self, draft: &NamedTempFile, flush: Flush) -> io::Result<()> {
        self.step()?;
        if flush == Flush::Now { draft.as_file().sync_all() } else { Ok(()) }
    }

    /// Puts a file in place, whole or not at all.
    pub(super) fn put(&self, file: &Path, bytes: &[u8], flush: Flush) -> io::Result<()> {
        Ok(self.draft_of(file, bytes, flush)?.persist(file).map(drop)?)
    }

    pub(super) fn put_record(&self, file: &Path, value: &impl Serialize) -> io::Result<()> {
        self.put(file, &record::encode(value)?, Flush::Later)
    }

    pub(super) fn remove(&self, file: &Path) -> io::Result<()> {
        self.step()?;
        crate::store::file::remove(file)
    }

    /// Comes before each change to the disk. Tests make it fail, as a full disk or a kill would.
    pub(super) fn step(&self) -> io::Result<()> {
        #[cfg(test)]
        self.faults.step(self)?;
        Ok(())
    }

    /// How much the disk can spare. A volume that does not say is left to refuse the write.
    pub(super) fn spare_disk(&self) -> u64 {
        let free = self.folder.ancestors().find_map(|folder| fs4::available_space(folder).ok());
        free.map_or(u64::MAX, |free| free.saturating_sub(self.disk_reserve))
    }

    /// Holds off pruning, so that contents can be added and then named.
    pub(super) fn enter(&self, deadline: Instant) -> io::Result<Visit<'_>> {
        self.visit(deadline, File::try_lock_shared)
    }

    /// Holds off everyone else, so that contents can be removed.
    pub(super) fn enter_alone(&self, deadline: Instant) -> io::Result<Visit<'_>> {
        self.visit(deadline, File::try_lock)
    }

    fn visit(&self, deadline: Instant, attempt: LockAttempt) -> io::Result<Visit<'_>> {
        let lock = lock(&self.top().join("lock"), deadline, attempt)?;
        let (ledger, tally) = self.open_ledger().or_else(|error| {
            self.start_ledger(error.kind() == io::ErrorKind::InvalidData)?;
            self.open_ledger()
        })?;
        Ok(Visit { store: self, lock, ledger, tally })
    }

    fn ledger_file(&self) -> PathBuf {
        self.top().join("ledger")
    }

    fn open_ledger(&self) -> io::Result<(File, Tally)> {
        let mut ledger = File::options().read(true).append(true).open(self.ledger_file())?;
        let mut bytes = Vec::with_capacity(Tally::USUAL_MAX_BYTES);
        Read::take(&mut ledger, u64::MAX).read_to_end(&mut bytes)?;
        Ok((ledger, Tally::decode(&bytes).ok_or(io::ErrorKind::InvalidData)?))
    }

    /// What the ledger says, without a lock and without making one.
    pub(super) fn tally(&self) -> Option<Tally> {
        Tally::decode(&fs::read(self.ledger_file()).ok()?)
    }

    fn start_ledger(&self, is_damaged: bool) -> io::Result<()> {
        // `FORESTALL_HOME` may lie in a repository of dotfiles, and copies hold secrets.
        private_options().create(true).write(true).open(self.folder.join(".gitignore"))?.write_all(b"*\n")?;
        let first_id = self.ids(Part::Entries)?.last().map_or(1, |id| id.saturating_add(1));
        let header = Tally::header(first_id, self.size(), Time::now());
        let draft = self.draft_of(&self.ledger_file(), &header, Flush::Later)?;
        // Where several start at once the first one's stands, and opening it shows any real failure.
        drop(if is_damaged {
            draft.persist(self.ledger_file())
        } else {
            draft.persist_noclobber(self.ledger_file())
        });
        Ok(())
    }
}

type LockAttempt = fn(&File) -> Result<(), TryLockError>;

/// Waits for a lock, which ends when the file is dropped. `None` on a volume that has no locks.
pub(super) fn lock(file: &Path, deadline: Instant, attempt: LockAttempt) -> io::Result<Option<File>> {
    let lock = in_folder(file.parent().unwrap_or(file), || {
        private_options().create(true).read(true).write(true).open(file)
    })?;
    loop {
        match attempt(&lock) {
            Ok(()) => return Ok(Some(lock)),
            Err(TryLockError::Error(_)) => return Ok(None),
            Err(TryLockError::WouldBlock) if Instant::now() >= deadline => {
                return Err(io::Error::new(io::ErrorKind::TimedOut, "another process is using the store"));
            }
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(2)),
        }
    }
}

/// Makes a file, and its folder only if that turns out to be missing.
pub(super) fn in_folder<T>(folder: &Path, make: impl Fn() -> io::Result<T>) -> io::Result<T> {
    match make() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            create_private_folder(folder).and_then(|()| make())
        }
        made => made,
    }
}

/// The ledger is a header that pruning writes, and then one number for each entry since: the bytes that it may add.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tally {
    first_id: u64,
    pub entries_since: u64,
    bytes_then: u64,
    pub bytes_since: u64,
    pub pruned: Time,
}

impl Tally {
    const WORD: u64 = 8;
    const HEADER_WORDS: u64 = 4;
    const USUAL_MAX_BYTES: usize = 20 << 10;

    fn header(first_id: u64, bytes: u64, pruned: Time) -> Vec<u8> {
        let fields = [first_id, bytes, pruned.0.cast_unsigned()].map(u64::to_le_bytes).concat();
        [&fields, key(&fields).to_le_bytes().as_slice()].concat()
    }

    fn decode(bytes: &[u8]) -> Option<Self> {
        let mut words = bytes.as_chunks().0.iter().copied().map(u64::from_le_bytes);
        let (first_id, bytes_then, pruned) =
            (words.next()?, words.next()?, Time(words.next()?.cast_signed()));
        words.next()?;
        let (entries_since, bytes_since) = (words.len() as u64, words.fold(0, u64::saturating_add));
        let tally = Self { first_id, entries_since, bytes_then, bytes_since, pruned };
        bytes.starts_with(&Self::header(first_id, bytes_then, pruned)).then_some(tally)
    }

    pub fn next_id(&self) -> u64 {
        self.first_id.saturating_add(self.entries_since)
    }

    /// An upper bound, since contents that were held already are counted again.
    pub fn bytes(&self) -> u64 {
        self.bytes_then.saturating_add(self.bytes_since)
    }
}

/// The store, for as long as its lock is held.
pub(super) struct Visit<'a> {
    pub store: &'a Store,
    lock: Option<File>,
    ledger: File,
    pub tally: Tally,
}

impl Visit<'_> {
    pub fn has_lock(&self) -> bool {
        self.lock.is_some()
    }

    /// Announces bytes before they are written, so that others count them, and gives an id.
    pub fn reserve(&mut self, bytes: u64) -> io::Result<u64> {
        self.store.step()?;
        // An append is atomic, so where it ended is a number that nobody else gets.
        self.ledger.write_all(&bytes.to_le_bytes())?;
        self.tally.entries_since =
            (self.ledger.stream_position()? / Tally::WORD).saturating_sub(Tally::HEADER_WORDS);
        self.tally.bytes_since = self.tally.bytes_since.saturating_add(bytes);
        Ok(self.tally.next_id().saturating_sub(1))
    }

    /// Adds an entry under its id. If a lost ledger gave out one that is taken, it gets the next.
    pub fn add(&mut self, entry: &mut Entry, flush: Flush) -> io::Result<()> {
        loop {
            let file = self.store.entry_file(entry.id);
            match self.store.draft_of(&file, &record::encode(entry)?, flush)?.persist_noclobber(&file) {
                Ok(_) => break,
                Err(failed) if failed.error.kind() == io::ErrorKind::AlreadyExists => {
                    entry.id = self.reserve(0)?
                }
                Err(failed) => return Err(failed.error),
            }
        }
        if flush == Flush::Now {
            for part in [Part::Blobs, Part::Packs, Part::Entries] {
                files::sync_folder(&self.store.part(part));
            }
        }
        Ok(())
    }

    /// Writes an entry again. It is flushed by the rename on the usual file systems.
    pub fn update(&self, entry: &Entry) -> io::Result<()> {
        self.store.put_record(&self.store.entry_file(entry.id), entry)
    }

    /// Starts the ledger afresh. Only for one who is alone in the store.
    pub fn close_books(self, now: Time) -> io::Result<()> {
        let Self { store, lock: _held, ledger, tally } = self;
        drop(ledger);
        store.put(&store.ledger_file(), &Tally::header(tally.next_id(), store.size(), now), Flush::Later)
    }
}
