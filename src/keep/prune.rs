//! Keeps the store within its days and its size, and removes what nothing names.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::blobs::{Blobs, Hash};
use super::entry::{Body, Entry, Fate, Listing, LossKind, Occasion, Why};
use super::files::Time;
use super::pack::{self, PackWriter};
use super::store::{DRAFT_PREFIX, Flush, Part, Store, Tally, Visit};
use super::{Keeper, record};
use crate::world::path::AbsPath;

/// From this size on, each version of a changing file has an entry of its own, so that they can be thinned out.
pub const BULKY: u64 = 1 << 20;

const HOUR: Duration = Duration::from_secs(60 * 60);
const DAY: Duration = Duration::from_secs(24 * 60 * 60);
const PRUNE_EVERY: Duration = Duration::from_secs(6 * 60 * 60);
const PRUNE_AFTER_ENTRIES: u64 = 2000;
/// A clock that is this far past the last pruning may simply be wrong. It is believed if it still says so at the next.
const SUSPECT_JUMP: Duration = Duration::from_secs(90 * 24 * 60 * 60);
/// Sessions can be resumed for about this long.
const SESSION_LIFE: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// What goes first when the store is full.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// It was never lost, is back, can be made again, or is one of many versions of a bulky file.
    Spare,
    AgentsEdit,
    PersonsEdit,
    AgentsLoss,
    Listing,
    PersonsLoss,
}

impl Rank {
    pub fn of(kind: LossKind, why: Why) -> Self {
        match (why, kind) {
            (Why::InGit | Why::Generated, _) => Self::Spare,
            (Why::Agents, LossKind::Edit) => Self::AgentsEdit,
            (Why::Persons, LossKind::Edit) => Self::PersonsEdit,
            (Why::Agents, _) => Self::AgentsLoss,
            (Why::Persons, _) => Self::PersonsLoss,
        }
    }

    fn of_entry(entry: &Entry) -> Self {
        let ranks = entry.losses.iter().map(|loss| Self::of(loss.kind, loss.why));
        ranks.max().filter(|_| !matches!(entry.fate, Fate::Declined | Fate::Undone)).unwrap_or(Self::Spare)
    }
}

/// Room that is wanted, and for what.
#[derive(Clone, Copy, Debug)]
pub struct Need {
    pub bytes: u64,
    pub rank: Rank,
}

/// Whether a pack is rewritten for a single dead byte.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Thoroughly {
    Yes,
    No,
}

/// All that names contents.
#[derive(Default)]
pub struct Holdings {
    /// Oldest first.
    pub entries: Vec<Entry>,
    pub listings: Vec<Listing>,
    pub damaged: Vec<PathBuf>,
}

impl Store {
    /// Fails if a file cannot be read for now, since its contents must not be taken for abandoned.
    pub(super) fn holdings(&self) -> io::Result<Holdings> {
        fn read<T: serde::de::DeserializeOwned>(
            file: PathBuf,
            into: &mut Vec<T>,
            damaged: &mut Vec<PathBuf>,
        ) -> io::Result<()> {
            match record::read(&file) {
                Ok(value) => into.push(value),
                Err(error) if error.kind() == io::ErrorKind::InvalidData => damaged.push(file),
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(error) => {
                    return Err(io::Error::new(error.kind(), format!("{}: {error}", file.display())));
                }
            }
            Ok(())
        }
        let mut all = Holdings::default();
        for id in self.ids(Part::Entries)? {
            read(self.entry_file(id), &mut all.entries, &mut all.damaged)?;
        }
        for file in self.list(Part::Projects)?.iter().map(fs::DirEntry::path) {
            if file.extension().is_none() && !is_draft(&file) {
                read(file, &mut all.listings, &mut all.damaged)?;
            }
        }
        Ok(all)
    }

    /// The files of sessions, and the locks of listings that are gone.
    fn leftovers(&self) -> io::Result<impl Iterator<Item = PathBuf>> {
        let is_spent_lock = |file: &PathBuf| file.extension().is_some() && !file.with_extension("").exists();
        let locks = self.list(Part::Projects)?.into_iter().map(|file| file.path()).filter(is_spent_lock);
        Ok(self.list(Part::Sessions)?.into_iter().map(|file| file.path()).chain(locks))
    }

    /// A power cut can leave a copy empty. A checkpoint trusts the copy of an unchanged file, so it must be told.
    fn heal(&self, listing: &mut Listing) -> io::Result<()> {
        let blobs = Blobs::new(self);
        let mut is_sound = true;
        for node in listing.files.iter_mut().map(|file| &mut file.item) {
            if node.hash().is_some_and(|hash| !blobs.seems_to_hold(hash, node.stat.size)) {
                (node.body, is_sound) = (Body::NotCopied, false);
            }
        }
        if is_sound { Ok(()) } else { self.put_record(&self.listing_file(&listing.root), listing) }
    }
}

/// An entry or a listing, as pruning sees it.
struct Holder {
    file: PathBuf,
    rank: Rank,
    order: u64,
    contents: Vec<(Hash, u64)>,
}

impl Keeper<'_> {
    /// Gives the store, and how many bytes may be added to it.
    pub(super) fn enter_with_room(&self, need: Need, deadline: Instant) -> io::Result<(Visit<'_>, u64)> {
        let room = |tally: &Tally| self.total_bytes().saturating_sub(tally.bytes());
        let mut visit = self.store.enter(deadline)?;
        if room(&visit.tally) < need.bytes {
            drop(visit);
            let patience = deadline.saturating_duration_since(Instant::now()) / 2;
            if let Ok(alone) = self.store.enter_alone(Instant::now() + patience)
                && room(&alone.tally) < need.bytes
            {
                drop(self.prune(alone, Some(need), Time::now()));
            }
            visit = self.store.enter(deadline)?;
        }
        let room = room(&visit.tally).min(self.store.spare_disk());
        Ok((visit, room))
    }

    /// Room is made before contents are added. The little that their records add must not push out the entry just made.
    fn is_overfull(&self, bytes: u64) -> bool {
        bytes.saturating_sub(self.total_bytes()) > self.total_bytes() / 32
    }

    /// Prunes now and then, if nobody else is in the store.
    pub(super) fn leave(&self, visit: Visit) {
        let (tally, now) = (visit.tally, Time::now());
        drop(visit);
        let is_due = tally.entries_since > PRUNE_AFTER_ENTRIES
            || tally.bytes_since > self.total_bytes() / 8
            || self.is_overfull(tally.bytes())
            || now.since(tally.pruned).max(tally.pruned.since(now)) > PRUNE_EVERY;
        if is_due && let Ok(alone) = self.store.enter_alone(Instant::now()) {
            drop(self.prune(alone, None, now));
        }
    }

    pub(super) fn prune(&self, visit: Visit, need: Option<Need>, now: Time) -> io::Result<()> {
        let Holdings { mut entries, mut listings, damaged } = self.store.holdings()?;
        let mut doomed = Vec::new();
        if now.since(visit.tally.pruned) < SUSPECT_JUMP {
            let life = DAY.saturating_mul(self.config.days.try_into().unwrap_or(u32::MAX));
            let expired = count_expired(entries.iter().map(|entry| entry.at), now, life);
            doomed.extend(entries.drain(..expired).map(|entry| self.store.entry_file(entry.id)));
            let stale = listings.extract_if(.., |listing| now.since(listing.at) > life);
            doomed.extend(stale.map(|listing| self.store.listing_file(&listing.root)));
            doomed.extend(damaged.into_iter().filter(|file| age(file, now) > life));
            doomed.extend(self.store.leftovers()?.filter(|file| age(file, now) > SESSION_LIFE));
        }
        listings.iter_mut().try_for_each(|listing| self.store.heal(listing))?;
        let mut holders = self.thin_out(&entries, &mut doomed);
        holders.extend(listings.iter().map(|listing| Holder {
            file: self.store.listing_file(&listing.root),
            rank: Rank::Listing,
            order: listing.as_of,
            contents: listing.contents().collect(),
        }));
        self.evict(&mut holders, need, &mut doomed);
        // Names go before contents, so that a kill in between leaves nothing that points to nothing.
        doomed.iter().try_for_each(|file| self.store.remove(file))?;
        let live = holders.iter().flat_map(|holder| &holder.contents).map(|(hash, _)| *hash).collect();
        self.remove_all_but(&live, &visit, if need.is_some() { Thoroughly::Yes } else { Thoroughly::No })?;
        visit.close_books(now)
    }

    /// Of a bulky file that keeps changing, checkpoints keep the first version, and as many of the last as fit its share.
    fn thin_out(&self, entries: &[Entry], doomed: &mut Vec<PathBuf>) -> Vec<Holder> {
        fn bulky_file(entry: &Entry) -> Option<&AbsPath> {
            let mut nodes = entry.nodes();
            let only = nodes.next().filter(|node| node.stat.size >= BULKY && nodes.next().is_none())?;
            (matches!(entry.occasion, Occasion::Checkpoint { .. }) && entry.losses.len() == 1)
                .then_some(&only.path)
        }
        let first: HashMap<_, _> =
            entries.iter().rev().filter_map(|entry| Some((bulky_file(entry)?, entry.id))).collect();
        let mut held = HashMap::<_, u64>::new();
        let mut holders = Vec::new();
        for entry in entries.iter().rev() {
            let file = self.store.entry_file(entry.id);
            let mut rank = Rank::of_entry(entry);
            if let Some(path) = bulky_file(entry).filter(|path| first.get(path) != Some(&entry.id)) {
                let newer = held.entry(path).or_default();
                if *newer > self.total_bytes() / 32 {
                    doomed.push(file);
                    continue;
                }
                *newer += entry.bytes();
                rank = Rank::Spare;
            }

            holders.push(Holder { file, rank, order: entry.id, contents: entry.contents().collect() });
        }
        holders
    }

    /// Takes out the least valuable, oldest first, until there is room. If there cannot be, it takes out nothing for that.
    fn evict(&self, holders: &mut Vec<Holder>, need: Option<Need>, doomed: &mut Vec<PathBuf>) {
        let total = self.total_bytes();
        holders.sort_by_key(|holder| (holder.rank, holder.order));
        // What would be used if all before each position were gone.
        let mut seen = HashSet::new();
        let sessions = self.store.list(Part::Sessions).unwrap_or_default();
        let mut used_from = vec![sessions.iter().map(|file| length(&file.path())).sum::<u64>()];
        for holder in holders.iter().rev() {
            let contents = holder
                .contents
                .iter()
                .filter(|(hash, _)| seen.insert(*hash))
                .map(|(_, size)| size + pack::ROW_BYTES as u64)
                .sum::<u64>();
            used_from.push(used_from.last().unwrap_or(&0) + length(&holder.file) + contents);
        }
        used_from.reverse();
        let to_free = |bytes: u64| {
            used_from.partition_point(|used| used.saturating_add(bytes) > total).min(holders.len())
        };
        let mut count =
            if self.is_overfull(used_from.first().copied().unwrap_or(0)) { to_free(0) } else { 0 };
        if let Some(Need { bytes, rank }) = need {
            let no_better = holders.partition_point(|holder| holder.rank <= rank);
            // A store that is full of better things must not make every small edit ask.
            let is_slight = bytes <= total / 16;
            if to_free(bytes) <= no_better || is_slight {
                // Some room to spare saves pruning again at the very next call.
                count = to_free(bytes).max(to_free(bytes + total / 32).min(no_better));
            }
        }
        doomed.extend(holders.drain(..count).map(|holder| holder.file));
    }

    /// Removes the contents that nothing names. Only for one who is alone in the store.
    pub(super) fn sweep(&self, visit: Visit, thoroughly: Thoroughly) -> io::Result<()> {
        let Holdings { entries, listings, .. } = self.store.holdings()?;
        let contents =
            entries.iter().flat_map(Entry::contents).chain(listings.iter().flat_map(Listing::contents));
        self.remove_all_but(&contents.map(|(hash, _)| hash).collect(), &visit, thoroughly)?;
        let pruned = visit.tally.pruned;
        visit.close_books(pruned)
    }

    fn remove_all_but(&self, live: &HashSet<Hash>, visit: &Visit, thoroughly: Thoroughly) -> io::Result<()> {
        let now = Time::now();
        // Without a lock, what is recent may belong to a call that is being kept right now.
        let is_abandoned = |file: &Path| visit.has_lock() || age(file, now) > HOUR;
        for part in [Part::Blobs, Part::Packs, Part::Entries, Part::Projects, Part::Sessions, Part::Shreds] {
            for listed in self.store.list(part)? {
                let file = listed.path();
                let is_dead = match part {
                    // A session is saved without the lock.
                    Part::Sessions => is_draft(&file) && age(&file, now) > HOUR,
                    Part::Blobs => Hash::from_name(&listed.file_name())
                        .map_or(is_draft(&file), |hash| !live.contains(&hash)),
                    Part::Packs if !is_draft(&file) => {
                        is_abandoned(&file) && self.repack(&file, live, thoroughly)?
                    }
                    _ => is_draft(&file),
                };
                if is_dead && is_abandoned(&file) {
                    self.store.remove(&file)?;
                }
            }
        }
        Ok(())
    }

    /// Moves what is alive in a pack to a new one, where that is worth it. Says whether the old one can go.
    fn repack(&self, file: &Path, live: &HashSet<Hash>, thoroughly: Thoroughly) -> io::Result<bool> {
        let rows = match pack::rows(file) {
            Err(error) if error.kind() == io::ErrorKind::InvalidData => return Ok(true),
            rows => rows?,
        };
        let (alive, dead): (Vec<_>, Vec<_>) = rows.into_iter().partition(|row| live.contains(&row.hash));
        let bytes = |rows: &[pack::Row]| rows.iter().map(|row| u64::from(row.length)).sum::<u64>();
        if alive.is_empty() || dead.is_empty() || thoroughly == Thoroughly::No && bytes(&dead) < bytes(&alive)
        {
            return Ok(alive.is_empty());
        }
        let (old, mut new) = (File::open(file)?, PackWriter::new(self.store)?);
        for row in alive {
            match row.read(&old) {
                Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {}
                bytes => new.add(row.hash, &bytes?)?,
            }
        }
        new.finish(Flush::Now)?;
        super::files::sync_folder(&self.store.part(Part::Packs));
        Ok(true)
    }
}

/// How many of the oldest entries are past their days. One that a slow clock dated too early is as young as those before it.
fn count_expired(times: impl Iterator<Item = Time>, now: Time, life: Duration) -> usize {
    let believable = times.enumerate().filter(|(_, at)| *at <= now.plus(DAY));
    believable.take_while(|(_, at)| now.since(*at) > life).last().map_or(0, |(position, _)| position + 1)
}

fn is_draft(file: &Path) -> bool {
    file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(DRAFT_PREFIX.as_bytes()))
}

fn length(file: &Path) -> u64 {
    fs::metadata(file).map_or(0, |metadata| metadata.len())
}

fn age(file: &Path, now: Time) -> Duration {
    fs::metadata(file)
        .and_then(|metadata| metadata.modified())
        .map_or(Duration::ZERO, |modified| now.since(modified.into()))
}
