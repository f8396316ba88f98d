//! Whether a loss really happened. No host says so, but the disk shows it.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use super::Keeper;
use super::blobs::Hash;
use super::entry::{Body, Entry, Fate, Loss, LossKind, Node, Occasion};
use super::files::{self, TICK, Time};
use super::store::Part;
use crate::world::disk::{self, Kind};
use crate::world::path::AbsPath;

/// Up to so many entries are quicker to try by name than to list.
const MAX_TRIED: u64 = 256;
const TIME_FOR_FATES: Duration = super::limit(100);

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

    /// `kept` is when the node was copied.
    pub fn was_lost(&self, node: &Node, kind: LossKind, kept: Time) -> bool {
        let now = files::look(&node.path).ok().map(|(_, stat)| stat);
        let is_untouched = now == Some(node.stat) && node.stat.changed.plus(TICK) < kept;
        // A delete leaves no file behind, so one that is still there was only edited since.
        let survived = || {
            kind == LossKind::Delete
                && node.stat.born.is_some()
                && node.body != Body::NotCopied
                && now.is_some_and(|stat| stat.is_same_file(&node.stat) && stat.inode != 0)
        };
        !is_untouched
            && !self.0.contains(&(&node.path, node.stat.changed, node.stat.size))
            && !survived()
            && differs(node)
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
        entry
            .losses
            .iter()
            .any(|loss| loss.saved.nodes().iter().any(|node| later.was_lost(node, loss.kind, entry.at)))
            || entry.git_copies().any(|copy| !self.is_in_place(copy))
    }

    /// Records how the session's calls ended, before the person changes anything. Gives the entries from `first` on.
    pub(super) fn record_fates(&self, session: &str, first: u64) -> Vec<Entry> {
        let deadline = Instant::now() + TIME_FOR_FATES;
        let Ok(visit) = self.store.enter(deadline) else {
            return self.entries_since(first);
        };
        let entries = self.entries_since(first);
        let mut later = SeenLater::default();
        for entry in entries.iter().rev().take_while(|_| Instant::now() < deadline) {
            let is_open = entry.fate == Fate::Open && entry.session.as_deref() == Some(session);
            // The host has prompts of its own, so a call that we let pass may be declined too. But it may also still be
            // running in the background, and a delete shows on the disk whenever it happens.
            let may_come_later = |loss: &Loss| matches!(loss.kind, LossKind::Delete | LossKind::Shred);
            let can_tell = matches!(entry.occasion, Occasion::Call { asked, .. } if asked || !entry.losses.iter().any(may_come_later));
            if is_open && can_tell {
                let fate = if self.has_happened(entry, &later) { Fate::Happened } else { Fate::Declined };
                if entry.asked() || fate == Fate::Declined {
                    drop(visit.update(&Entry { fate, ..entry.clone() }));
                }
            }
            later.add(entry);
        }
        entries
    }
}
