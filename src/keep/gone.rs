//! Finds listed work that is gone, with no call to account for it.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::time::{Duration, Instant};

use super::blobs::{Blobs, Hash, SMALL};
use super::checkpoint::is_precious;
use super::entry::{Body, Entry, Fate, Listed, Listing, Loss, LossKind, Node, Occasion, Record, Saved, Why};
use super::repository::stashed_files;
use super::scan::Scan;
use super::session::{Mark, Note};
use super::{Keeper, files};
use crate::world::disk::Kind;
use crate::world::path::AbsPath;

/// A larger file is not read to see whether it lives on elsewhere.
pub const MAX_COMPARED_BYTES: u64 = 8 << 20;
/// No more files than this are read for that.
const MAX_COMPARED_FILES: usize = 200;
/// A file that changes this soon after an edit was announced was changed by that edit.
const TIME_OF_AN_EDIT: Duration = Duration::from_secs(2);

/// Files that editors, databases and servers make and remove by themselves.
const FLEETING: &[&str] = &["-wal", "-shm", "-journal", ".swp", ".swo", "~", ".pid", ".tmp", ".lck"];

/// The person's work that went during a turn, and can be brought back.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gone {
    /// The entry that holds it, unless there are several.
    pub id: Option<u64>,
    pub paths: Vec<AbsPath>,
    pub stashes: usize,
}

/// What is known of the turn in which something may have gone.
pub struct Turn<'a> {
    pub notes: &'a [Note],
    /// The id of its first entry.
    pub first_id: u64,
    /// Which files, and which stashes, are worth reporting.
    pub counts: &'a dyn Fn(&Listed<Node>) -> bool,
    pub stash_counts: &'a dyn Fn(&str) -> bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Harm {
    /// Missing, emptied, or back at its committed version.
    Taken,
    WrittenOver,
}

#[derive(Default)]
pub struct Vanished {
    paths: BTreeSet<AbsPath>,
    records: Vec<Record>,
}

impl Vanished {
    pub fn has(&self, path: &AbsPath) -> bool {
        self.paths.contains(path)
    }

    pub fn has_record(&self, record: &Record) -> bool {
        self.records.contains(record)
    }

    /// The copies that a listing has of it, with the folders that it was in.
    pub fn losses(&self, listing: &Listing) -> Vec<Loss> {
        let holds_any =
            |folder: &AbsPath| self.paths.range(folder..).next().is_some_and(|path| path.is_within(folder));
        let nodes: Vec<_> = listing
            .files
            .iter()
            .map(|file| &file.item)
            .filter(|node| holds_any(&node.path))
            .cloned()
            .collect();
        let copies =
            listing.records.iter().map(|listed| &listed.item).filter(|copy| self.has_record(&copy.record));
        let saved = (!nodes.is_empty())
            .then_some(Saved::Files(nodes))
            .into_iter()
            .chain(copies.cloned().map(Saved::Git));
        saved.map(|saved| Loss { kind: LossKind::Replace, why: Why::Persons, saved }).collect()
    }
}

impl Keeper<'_> {
    /// What `old` has a copy of, and is now missing, emptied, written over, or back at its committed version.
    pub(super) fn vanished(&self, old: &Listing, scan: &Scan, turn: &Turn) -> Vanished {
        let blobs = Blobs::new(self.store);
        let has_changed = |file: &&Listed<Node>| {
            let has_copy =
                file.item.stat.size > 0 && !matches!(file.item.body, Body::Folder | Body::NotCopied);
            has_copy
                && file.why != Why::Generated
                && scan.file(&file.item.path).is_none_or(|now| now.item.stat != file.item.stat)
        };
        let changed = old
            .files
            .iter()
            .filter(has_changed)
            .filter(|file| (turn.counts)(file) && !self.is_fleeting(&file.item.path));
        let candidates: Vec<_> =
            changed.filter_map(|file| Some((&file.item, self.harm_to(&file.item, scan, &blobs)?))).collect();
        let mut records = self.dropped_stashes(old, scan, turn.stash_counts);
        if candidates.is_empty() && records.is_empty() {
            return Vanished::default();
        }
        let entries = self.entries_since(turn.first_id.min(old.as_of));
        let accounts = Accounts::of(&entries, turn.notes);
        let calls = || entries.iter().filter(|entry| matches!(entry.occasion, Occasion::Call { .. }));
        // A file that was renamed and then deleted is in that call's entry, under its new name.
        let files = || {
            let deleted = calls()
                .flat_map(|entry| &entry.losses)
                .filter(|loss| loss.kind == LossKind::Delete)
                .flat_map(|loss| loss.saved.nodes());
            scan.files.iter().map(|file| &file.item).chain(deleted).filter(|node| node.body != Body::Folder)
        };
        let moved: HashMap<u64, &AbsPath> = files()
            .filter(|node| old.file(&node.path).is_none_or(|before| before.item.stat != node.stat))
            .flat_map(|node| Mark::of(&node.path, &node.stat).keys().map(|key| (key, &node.path)))
            .collect();
        let mut paths = BTreeSet::new();
        for (position, (node, harm)) in candidates.into_iter().enumerate() {
            let was_renamed = || {
                Mark::of(&node.path, &node.stat)
                    .keys()
                    .any(|key| moved.get(&key).is_some_and(|to| **to != node.path))
            };
            let is_twin = |other: &Node| {
                other.stat.size == node.stat.size
                    && other.hash().or_else(|| Hash::of_file(&other.path).ok()) == node.hash()
            };
            // After a stash, a commit or a switch of branch, the first few show where the rest went.
            let lives_on = || match position < MAX_COMPARED_FILES && node.stat.size <= MAX_COMPARED_BYTES {
                true => self.is_in_git(node, &blobs) || node.hash().is_some() && files().any(is_twin),
                false => paths.is_empty() && position >= MAX_COMPARED_FILES && scan.head != old.head,
            };
            if !accounts.cover(&node.path, harm) && !was_renamed() && !lives_on() {
                paths.insert(node.path.clone());
            }
        }
        let staged = old
            .records
            .iter()
            .map(|listed| &listed.item)
            .filter(|copy| copy.path().is_some_and(|path| paths.contains(path)));
        records.extend(staged.filter(|copy| !self.is_in_place(copy)).map(|copy| copy.record.clone()));
        records.retain(|record| !calls().flat_map(Entry::git_copies).any(|copy| copy.record == *record));
        Vanished { paths, records }
    }

    fn is_fleeting(&self, file: &AbsPath) -> bool {
        file.name().is_some_and(|name| FLEETING.iter().any(|ending| name.ends_with(ending)))
            || self.is_tools_output(file, Kind::File)
    }

    fn harm_to(&self, node: &Node, scan: &Scan, blobs: &Blobs) -> Option<Harm> {
        let Some(Listed { item: now, .. }) = scan.file(&node.path) else {
            return super::fate::differs(node).then_some(Harm::Taken);
        };
        if now.stat.size == 0 || now.body == Body::Folder {
            return Some(Harm::Taken);
        }
        // Programs rewrite their state in ignored files all the time.
        let is_state = || {
            let repository = self.world.git.repository_at(&node.path.join("..")).ok().flatten();
            !is_precious(&node.path)
                && repository.is_some_and(|repository| repository.is_ignored(&node.path, false) == Ok(true))
        };
        let hash = node.hash().filter(|_| node.stat.size <= SMALL && !is_state())?;
        shares_next_to_nothing(&blobs.read(hash).ok()?, &self.world.disk.read(&now.path, SMALL).ok()?)
            .then_some(Harm::WrittenOver)
    }

    /// It was committed or stashed. Git may have stored it with other line endings.
    fn is_in_git(&self, node: &Node, blobs: &Blobs) -> bool {
        let Ok(Some(repository)) = self.world.git.repository_at(&node.path.join("..")) else { return false };
        let bytes = match &node.body {
            Body::Link { target, .. } => crate::world::mark::to_bytes(target).into_owned(),
            _ => node.hash().and_then(|hash| blobs.read(hash).ok()).unwrap_or_default(),
        };
        repository.has_blob_of(&bytes)
            || repository.has_blob_of(&bstr::ByteSlice::replace(&*bytes, "\r\n", "\n"))
    }

    /// A stash that was popped leaves its files changed, or is in a new commit.
    fn dropped_stashes(&self, old: &Listing, scan: &Scan, counts: &dyn Fn(&str) -> bool) -> Vec<Record> {
        let was_dropped = |copy: &&super::entry::GitCopy| {
            let Record::Stash { commit, .. } = &copy.record else { return false };
            let is_listed = scan.records.iter().any(|(_, record)| Record::from(record) == copy.record);
            let was_popped = || {
                let files =
                    self.repository(&copy.root).and_then(|repository| stashed_files(&repository, commit));
                let is_changed = |path: &AbsPath| {
                    scan.file(path).map(|file| file.item.stat) != old.file(path).map(|file| file.item.stat)
                };
                files
                    .into_iter()
                    .flatten()
                    .any(|(path, blob)| is_changed(&path) || blob.is_none() && files::is_missing(&path))
            };
            !is_listed && scan.head == old.head && counts(commit) && !self.is_in_place(copy) && !was_popped()
        };
        old.records
            .iter()
            .map(|listed| &listed.item)
            .filter(was_dropped)
            .map(|copy| copy.record.clone())
            .collect()
    }

    /// What the checkpoints of a turn found gone, and has not come back. It ends up in one entry, for one `undo`.
    pub(super) fn still_gone(&self, session: &str, entries: &[Entry]) -> Option<Gone> {
        let is_unseen = |entry: &&Entry| {
            matches!(entry.occasion, Occasion::Unseen { .. })
                && entry.fate == Fate::Open
                && entry.session.as_deref() == Some(session)
        };
        let unseen: Vec<_> = entries.iter().filter(is_unseen).collect();
        let nodes = unseen.iter().flat_map(|entry| entry.nodes());
        let nodes = nodes.filter(|node| node.body != Body::Folder && super::fate::differs(node));
        let paths: BTreeSet<_> = nodes.map(|node| node.path.clone()).collect();
        let copies = unseen.iter().flat_map(|entry| entry.git_copies());
        let stashes = copies.filter(|copy| copy.path().is_none() && !self.is_in_place(copy)).count();
        (stashes > 0 || !paths.is_empty()).then(|| Gone {
            id: self.join(&unseen),
            paths: paths.into_iter().collect(),
            stashes,
        })
    }

    /// Moves the losses of the earlier entries into the last.
    fn join(&self, entries: &[&Entry]) -> Option<u64> {
        let (last, earlier) = entries.split_last()?;
        if !earlier.is_empty() {
            let visit = self.store.enter(Instant::now()).ok()?;
            // Read again under the lock, since they may have been forgotten meanwhile.
            let entries: Vec<_> =
                entries.iter().map(|entry| self.store.entry(entry.id).ok()).collect::<Option<_>>()?;
            let losses = entries.into_iter().flat_map(|entry| entry.losses).collect();
            visit.update(&Entry { losses, ..(*last).clone() }).ok()?;
            earlier.iter().for_each(|entry| drop(self.store.remove(&self.store.entry_file(entry.id))));
        }
        Some(last.id)
    }
}

/// What the calls of a turn said they would do.
#[derive(Default)]
struct Accounts {
    /// Destroyed or moved, with all in them.
    taken: HashSet<AbsPath>,
    edited: HashSet<AbsPath>,
}

impl Accounts {
    fn of(entries: &[Entry], notes: &[Note]) -> Self {
        let was_done =
            |note: &&Note| note.explains && note.moved_to().is_none_or(|to| !files::is_missing(&to));
        let mut accounts =
            Self { taken: notes.iter().filter(was_done).filter_map(Note::path).collect(), ..Self::default() };
        for entry in
            entries.iter().filter(|entry| matches!(entry.occasion, Occasion::Call { .. } | Occasion::Undo))
        {
            for loss in &entry.losses {
                let Some(node) = loss.saved.nodes().first() else { continue };
                let changed_at_once = || {
                    files::look(&node.path)
                        .is_ok_and(|(_, stat)| stat.changed.since(entry.at) < TIME_OF_AN_EDIT)
                };
                let takes = loss.kind != LossKind::Edit || changed_at_once();
                if takes { &mut accounts.taken } else { &mut accounts.edited }.insert(node.path.clone());
            }
        }
        accounts
    }

    fn cover(&self, path: &AbsPath, harm: Harm) -> bool {
        path.ancestors().any(|path| {
            self.taken.contains(&path) || harm == Harm::WrittenOver && self.edited.contains(&path)
        })
    }
}

/// A formatter or an edit keeps most of a text's words.
fn shares_next_to_nothing(old: &[u8], new: &[u8]) -> bool {
    fn words(text: &[u8]) -> HashSet<&[u8]> {
        text.split(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric())
            .filter(|word| !word.is_empty())
            .collect()
    }
    let (before, after) = (words(old), words(new));
    !old.contains(&0) && before.intersection(&after).count() * 10 < before.len()
}
