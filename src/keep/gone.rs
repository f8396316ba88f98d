//! Finds listed work that is gone, with no call to account for it.

use std::collections::{BTreeSet, HashSet};
use std::time::Duration;

use super::blobs::{Blobs, Hash};
use super::entry::{Body, Entry, Fate, Listed, Listing, Loss, LossKind, Node, Occasion, Record, Saved, Why};
use super::repository::stashed_files;
use super::scan::Scan;
use super::session::{Mark, Note};
use super::{Keeper, files};
use crate::world::path::AbsPath;

/// A larger file is not read to see whether it lives on elsewhere.
const MAX_COMPARED_BYTES: u64 = 8 << 20;
/// After so many files that are surely gone, the rest are taken to be gone too, without reading them.
const MAX_COMPARED_FILES: usize = 200;
/// A file that changes this soon after an edit was announced was changed by that edit.
const TIME_OF_AN_EDIT: Duration = Duration::from_secs(2);

/// The person's work that went during a turn, and can be brought back.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gone {
    /// The entry that holds it, unless there are several.
    pub id: Option<u64>,
    pub paths: Vec<AbsPath>,
    pub stashes: usize,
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
    /// What `old` has a copy of, and is now missing, emptied, or back at its committed version.
    pub(super) fn vanished(
        &self,
        old: &Listing,
        scan: &Scan,
        notes: &[Note],
        counts: &dyn Fn(&Listed<Node>) -> bool,
        stash_counts: &dyn Fn(&str) -> bool,
    ) -> Vanished {
        let has_copy = |file: &&Listed<Node>| {
            file.item.stat.size > 0 && !matches!(file.item.body, Body::Folder | Body::NotCopied)
        };
        let looks_gone = |file: &&Listed<Node>| match scan.file(&file.item.path) {
            Some(now) => now.item.stat.size == 0 || now.is_folder(),
            None => super::fate::differs(&file.item),
        };
        let candidates: Vec<_> =
            old.files.iter().filter(has_copy).filter(looks_gone).filter(|file| counts(file)).collect();
        let mut stashes = self.dropped_stashes(old, scan, stash_counts);
        if candidates.is_empty() && stashes.is_empty() {
            return Vanished::default();
        }
        let entries = self.entries_since(old.as_of);
        stashes
            .retain(|record| !entries.iter().flat_map(Entry::git_copies).any(|copy| copy.record == *record));
        let explained = explained(&entries, notes);
        let files = || {
            scan.files
                .iter()
                .filter(|file| !file.is_folder() && file.item.stat.size > 0)
                .map(|file| &file.item)
        };
        let moved: HashSet<u64> = files()
            .filter(|node| old.file(&node.path).is_none_or(|before| before.item.stat != node.stat))
            .flat_map(|node| Mark::of(&node.path, &node.stat).keys().skip(1))
            .collect();
        let blobs = Blobs::new(self.store);
        let mut paths = BTreeSet::new();
        for Listed { item: node, .. } in candidates {
            let lives_on = || {
                let is_twin = |other: &Node| {
                    other.stat.size == node.stat.size
                        && other.hash().or_else(|| Hash::of_file(&other.path).ok()) == node.hash()
                };
                node.stat.size <= MAX_COMPARED_BYTES
                    && (self.is_in_git(node, &blobs)
                        || files().take_while(|_| node.hash().is_some()).any(is_twin))
            };
            let is_accounted_for = node.path.ancestors().any(|path| explained.contains(&path))
                || Mark::of(&node.path, &node.stat).keys().any(|key| moved.contains(&key))
                || paths.len() < MAX_COMPARED_FILES && lives_on();
            if !is_accounted_for {
                paths.insert(node.path.clone());
            }
        }
        Vanished { paths, records: stashes }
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

    /// What the checkpoints of a turn found gone, and has not come back.
    pub(super) fn still_gone(&self, session: &str, entries: &[Entry]) -> Option<Gone> {
        let is_unseen = |entry: &&Entry| {
            matches!(entry.occasion, Occasion::Unseen { .. })
                && entry.fate != Fate::Undone
                && entry.session.as_deref() == Some(session)
        };
        let (mut ids, mut paths, mut stashes) = (Vec::new(), BTreeSet::new(), 0);
        for entry in entries.iter().filter(is_unseen) {
            let before = paths.len() + stashes;
            let nodes = entry.nodes().filter(|node| node.body != Body::Folder && super::fate::differs(node));
            paths.extend(nodes.map(|node| node.path.clone()));
            stashes += entry.git_copies().filter(|copy| !self.is_in_place(copy)).count();
            ids.extend((paths.len() + stashes > before).then_some(entry.id));
        }
        let id = ids.first().copied().filter(|_| ids.len() == 1);
        (!ids.is_empty()).then(|| Gone { id, paths: paths.into_iter().collect(), stashes })
    }
}

/// The paths that some call said it would destroy or move.
fn explained(entries: &[Entry], notes: &[Note]) -> HashSet<AbsPath> {
    let was_done = |note: &&Note| note.explains && note.moved_to().is_none_or(|to| !files::is_missing(&to));
    let mut paths: HashSet<_> = notes.iter().filter(was_done).filter_map(Note::path).collect();
    for entry in
        entries.iter().filter(|entry| matches!(entry.occasion, Occasion::Call { .. } | Occasion::Undo))
    {
        for loss in &entry.losses {
            let Some(node) = loss.saved.nodes().first() else { continue };
            let changed_at_once = || {
                files::look(&node.path).is_ok_and(|(_, stat)| stat.changed.since(entry.at) < TIME_OF_AN_EDIT)
            };
            if loss.kind != LossKind::Edit || changed_at_once() {
                paths.insert(node.path.clone());
            }
        }
    }
    paths
}
