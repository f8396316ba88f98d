//! Whether a loss really happened. No host says so, but the disk shows it.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use super::Keeper;
use super::blobs::Hash;
use super::entry::{Body, Entry, Fate, LossKind, Node, Occasion};
use super::files::{self, Time};
use super::store::Part;
use crate::world::disk::{self, Kind};
use crate::world::path::AbsPath;

/// Up to so many entries are quicker to try by name than to list.
const MAX_TRIED: u64 = 256;
const TIME_FOR_SETTLING: Duration = Duration::from_millis(100);

/// Is something else at the node's path now, or nothing?
pub fn differs(node: &Node) -> bool {
    differs_at(node, &node.path)
}

pub fn differs_at(node: &Node, path: &AbsPath) -> bool {
    let (kind, stat) = match files::look(path) {
        Ok(found) => found,
        Err(error) => return disk::is_absence(&error),
    };
    match &node.body {
        Body::Folder => kind != Kind::Folder,
        Body::Link { target, .. } => !files::read_link(path).is_ok_and(|(now, _)| now == *target),
        Body::File(hash) => {
            kind != Kind::File || stat.size != node.stat.size || Hash::of_file(path).ok() != Some(*hash)
        }
        Body::Committed { .. } | Body::NotCopied => {
            (stat.size, stat.modified) != (node.stat.size, node.stat.modified)
        }
    }
}

/// The versions that later calls found on the disk. An earlier call cannot have destroyed those.
#[derive(Default)]
pub struct SeenLater<'a>(HashSet<(&'a AbsPath, Time, u64)>);

impl<'a> SeenLater<'a> {
    pub fn add(&mut self, entry: &'a Entry) {
        if matches!(entry.occasion, Occasion::Call { .. }) {
            self.0.extend(entry.nodes().map(|node| (&node.path, node.stat.changed, node.stat.size)));
        }
    }

    pub fn was_lost(&self, node: &Node, kind: LossKind) -> bool {
        // A delete leaves no file behind, so one that is still there was only edited since.
        let survived = || {
            kind == LossKind::Delete
                && node.stat.born.is_some()
                && node.body != Body::NotCopied
                && files::look(&node.path)
                    .is_ok_and(|(_, stat)| stat.is_same_file(&node.stat) && stat.inode != 0)
        };
        !self.0.contains(&(&node.path, node.stat.changed, node.stat.size)) && !survived() && differs(node)
    }
}

impl Keeper<'_> {
    /// Oldest first. Those that cannot be read are left out.
    pub(super) fn entries_since(&self, first: u64) -> Vec<Entry> {
        let end = self.store.tally().map_or(u64::MAX, |tally| tally.next_id());
        let ids = match end.saturating_sub(first) {
            ..=MAX_TRIED => (first..end).collect(),
            _ => self.store.ids(Part::Entries).unwrap_or_default(),
        };
        ids.into_iter().filter(|id| *id >= first).filter_map(|id| self.store.entry(id).ok()).collect()
    }

    pub(super) fn has_happened(&self, entry: &Entry, later: &SeenLater) -> bool {
        entry.losses.iter().any(|loss| loss.saved.nodes().iter().any(|node| later.was_lost(node, loss.kind)))
            || entry.git_copies().any(|copy| !self.is_in_place(copy))
    }

    /// Records how the session's asks ended, while only the agent has been at work. Gives the entries from `first` on.
    pub(super) fn settle_turn(&self, session: &str, first: u64) -> Vec<Entry> {
        let Ok(visit) = self.store.enter(Instant::now() + TIME_FOR_SETTLING) else {
            return self.entries_since(first);
        };
        let entries = self.entries_since(first);
        let mut later = SeenLater::default();
        for entry in entries.iter().rev() {
            if entry.asked() && entry.fate == Fate::Open && entry.session.as_deref() == Some(session) {
                let fate = if self.has_happened(entry, &later) { Fate::Happened } else { Fate::Declined };
                drop(visit.update(&Entry { fate, ..entry.clone() }));
            }
            later.add(entry);
        }
        entries
    }
}
