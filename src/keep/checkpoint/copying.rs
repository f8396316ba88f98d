//! What a checkpoint copies, and where the versions go that it displaces.

use std::collections::{BTreeMap, HashMap};
use std::io;

use super::{TIME_FOR_COPYING, Taking, is_precious};
use crate::keep::blobs::Writer;
use crate::keep::entry::{
    Body, Entry, Fate, GitCopy, Listed, Listing, Loss, LossKind, Node, Occasion, Record, Saved, Why,
};
use crate::keep::files::{self, TICK};
use crate::keep::gather::NODE_BYTES;
use crate::keep::gone::Vanished;
use crate::keep::prune::{BULKY, Need, Rank};
use crate::keep::scan::Scan;
use crate::keep::store::{Flush, Visit};
use crate::world::disk::Kind;

/// One project's listing may hold this fraction of the store.
const SHARE_OF_STORE: u64 = 4;

impl Taking<'_> {
    /// The files to copy, by position, the most precious and the smallest first.
    fn wanted(&self, old: Option<&Listing>, scan: &Scan) -> Vec<usize> {
        let keeper = self.keeper;
        let is_wanted = |Listed { item: node, why, .. }: &Listed<Node>| {
            node.body == Body::NotCopied
                && (*why != Why::Generated || node.stat.size < BULKY)
                && !keeper.excluded.covers(&node.path, Kind::File)
        };
        let mut wanted: Vec<_> = scan.files.iter().enumerate().filter(|(_, file)| is_wanted(file)).collect();
        if wanted.is_empty() {
            return Vec::new();
        }
        let urgency = |file: &Listed<Node>| {
            let is_key_work = file.committed.is_some() || is_precious(&file.item.path);
            (
                file.why == Why::Generated,
                file.item.stat.size >= BULKY,
                file.why,
                !is_key_work,
                file.item.stat.size,
            )
        };
        wanted.sort_by_cached_key(|(_, file)| urgency(file));
        let held: u64 =
            scan.files.iter().filter(|file| file.item.hash().is_some()).map(|file| file.item.stat.size).sum();
        let mut share = (keeper.total_bytes() / SHARE_OF_STORE).saturating_sub(held).min(keeper.call_bytes());
        // Where old data has used up the share, fresh work must still get in.
        let mut extra = (keeper.total_bytes() / 256).min(keeper.call_bytes() - share);
        wanted.retain(|(_, Listed { item: node, .. })| {
            let is_fresh = old.is_some_and(|old| node.stat.changed.plus(TICK) >= old.at);
            take(&mut share, node.stat.size) || is_fresh && take(&mut extra, node.stat.size)
        });
        wanted.into_iter().map(|(position, _)| position).collect()
    }

    /// The visit must last until the listing names the copies.
    pub(super) fn copy(
        &self,
        old: Option<&Listing>,
        scan: &mut Scan,
    ) -> io::Result<(Visit<'_>, Vec<Listed<GitCopy>>)> {
        let (keeper, deadline) = (self.keeper, self.started + TIME_FOR_COPYING);
        let wanted = self.wanted(old, scan);
        let bytes = wanted.iter().filter_map(|at| scan.files.get(*at)).map(|file| file.item.stat.size).sum();
        let (mut visit, mut room) = keeper.enter_with_room(Need { bytes, rank: Rank::Listing }, deadline)?;
        if !wanted.is_empty() {
            visit.reserve(bytes.min(room) + NODE_BYTES * wanted.len() as u64)?;
        }
        let mut writer = Writer::new(keeper.store, wanted.len(), Flush::Later, deadline);
        let mut take_room = |bytes| take(&mut room, bytes);
        for position in wanted {
            if let Some(file) = scan.files.get_mut(position).filter(|file| take_room(file.item.stat.size)) {
                // What cannot be copied is still listed.
                let _ = writer.add_file(&mut file.item);
            }
        }
        let mut records = Vec::new();
        for (root, record) in &scan.records {
            let why = if self.whose.owns_record(root, record) { Why::Agents } else { Why::Persons };
            let stored = Record::from(record);
            let mut before = old.into_iter().flat_map(|old| &old.records).map(|listed| &listed.item);
            let copy =
                before.find(|copy| copy.root == *root && copy.record == stored).cloned().or_else(|| {
                    let reach = keeper
                        .reach(root, record, None, deadline)
                        .ok()
                        .filter(|reach| take_room(reach.bytes()))?;
                    visit.reserve(reach.bytes()).ok()?;
                    Some(keeper.git_copy(root, record, reach.copy(&mut writer).ok()?))
                });
            records.extend(copy.map(|item| Listed { item, why, committed: None }));
        }
        let lost = writer.finish();
        for file in
            scan.files.iter_mut().filter(|file| file.item.hash().is_some_and(|hash| lost.contains(&hash)))
        {
            file.item.body = Body::NotCopied;
        }
        records.retain(|record| !record.item.contents().any(|(hash, _)| lost.contains(&hash)));
        Ok((visit, records))
    }

    /// Moves to entries the versions that the new listing no longer holds, and no call has kept.
    pub(super) fn keep_displaced(
        &self,
        old: Listing,
        new: &Listing,
        vanished: &Vanished,
        visit: &mut Visit,
    ) -> io::Result<()> {
        let (as_of, unseen) = (old.as_of, vanished.losses(&old));
        let Listing { mut files, mut records, .. } = old;
        files.retain(|Listed { item: node, why, .. }| match new.file(&node.path) {
            _ if node.body == Body::NotCopied || vanished.has(&node.path) => false,
            Some(now) => now.item.body != node.body && *why != Why::Generated,
            None => node.body != Body::Folder || files::is_missing(&node.path),
        });
        records.retain(|old| {
            !vanished.has_record(&old.item.record) && new.records.iter().all(|now| now.item != old.item)
        });
        if !files.is_empty() || !records.is_empty() {
            let mut calls = self.keeper.entries_since(as_of);
            // A call that was declined is the first to be pruned, so its copy cannot be counted on.
            calls.retain(|entry| {
                matches!(entry.occasion, Occasion::Call { .. }) && entry.fate != Fate::Declined
            });
            let kept: HashMap<_, _> =
                calls.iter().rev().flat_map(Entry::nodes).map(|node| (&node.path, &node.body)).collect();
            files.retain(|file| kept.get(&file.item.path) != Some(&&file.item.body));
            records.retain(|old| {
                !calls
                    .iter()
                    .flat_map(Entry::git_copies)
                    .any(|copy| copy.is_whole && copy.record == old.item.record)
            });
        }
        let loss = |why, saved| Loss { kind: LossKind::Edit, why, saved };
        let is_bulky =
            |file: &mut Listed<Node>| file.item.stat.size >= BULKY && new.file(&file.item.path).is_some();
        let bulky =
            files.extract_if(.., is_bulky).map(|file| vec![loss(file.why, Saved::Files(vec![file.item]))]);
        let mut groups: Vec<Vec<Loss>> = bulky.collect();
        let mut by_owner = BTreeMap::<Why, Vec<Node>>::new();
        files.into_iter().for_each(|file| by_owner.entry(file.why).or_default().push(file.item));
        let others = by_owner.into_iter().map(|(why, nodes)| loss(why, Saved::Files(nodes)));
        groups
            .push(others.chain(records.into_iter().map(|old| loss(old.why, Saved::Git(old.item)))).collect());
        let displaced = groups.into_iter().map(|losses| (losses, Occasion::Checkpoint { as_of }));
        for (losses, occasion) in displaced.chain([(unseen, Occasion::Unseen { as_of })]) {
            if !losses.is_empty() {
                let id = visit.reserve(NODE_BYTES)?;
                visit.add(&mut self.keeper.new_entry(id, self.name, losses, occasion), Flush::Later)?;
            }
        }
        Ok(())
    }
}

/// Takes bytes out of the room that is left, if they fit.
fn take(room: &mut u64, bytes: u64) -> bool {
    room.checked_sub(bytes).map(|left| *room = left).is_some()
}
