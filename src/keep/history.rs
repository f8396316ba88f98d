//! Chooses which copies `undo` brings back.

use std::collections::BTreeMap;
use std::io;
use std::time::{Duration, Instant};

use super::entry::{Body, Entry, Fate, GitCopy, Listing, Loss, LossKind, Node, Occasion, Saved};
use super::fate::{SeenLater, differs};
use super::files::Time;
use super::gone::Turn;
use super::prune::Holdings;
use super::{Keeper, files};
use crate::world::path::AbsPath;

const PATIENCE: Duration = Duration::from_secs(15);

/// All that the store holds.
pub struct History<'a> {
    keeper: &'a Keeper<'a>,
    /// Newest first.
    pub entries: Vec<Entry>,
    listings: Vec<Listing>,
    /// Entries that cannot be read.
    pub damaged: Vec<u64>,
}

/// Copies to bring back.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// The entry that is undone by this, if it is a whole one.
    pub entry: Option<u64>,
    /// In this order a folder comes before what is in it.
    pub(super) nodes: BTreeMap<AbsPath, Node>,
    pub(super) records: Vec<GitCopy>,
}

impl Selection {
    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        self.nodes.values()
    }

    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty() && self.records.is_empty()
    }

    /// What was selected first stays, unless it has no copy.
    fn add(&mut self, node: &Node) {
        let known = self.nodes.entry(node.path.clone()).or_insert_with(|| node.clone());
        if known.body == Body::NotCopied {
            *known = node.clone();
        }
    }

    fn add_record(&mut self, copy: &GitCopy) {
        if !self.records.iter().any(|known| known.record == copy.record) {
            self.records.push(copy.clone());
        }
    }

    pub fn merge(&mut self, other: &Self) {
        other.nodes().for_each(|node| self.add(node));
        other.records.iter().for_each(|copy| self.add_record(copy));
    }
}

impl Keeper<'_> {
    /// It writes nothing.
    pub fn history(&self) -> io::Result<History<'_>> {
        let Holdings { mut entries, listings, damaged } = self.store.holdings()?;
        entries.reverse();
        let is_entry =
            |file: &&std::path::PathBuf| file.starts_with(self.store.part(super::store::Part::Entries));
        let damaged = damaged
            .iter()
            .filter(is_entry)
            .filter_map(|file| file.file_name()?.to_str()?.parse().ok())
            .collect();
        Ok(History { keeper: self, entries, listings, damaged })
    }
}

impl History<'_> {
    /// It was made here, or an agent that worked elsewhere took something from here.
    pub fn concerns_this_project(&self, entry: &Entry) -> bool {
        let ours = self.keeper.world.project().filter(|project| !self.keeper.world.is_vital(project));
        let lay_here = |loss: &Loss| {
            loss.saved.nodes().first().zip(ours).is_some_and(|(node, ours)| node.path.is_within(ours))
        };
        self.is_here(entry.project.as_ref()) || entry.losses.iter().any(lay_here)
    }

    /// A terminal does not say which folder the agent took for the project, so one above or below this one counts too.
    fn is_here(&self, project: Option<&AbsPath>) -> bool {
        let world = self.keeper.world;
        let (Some(theirs), Some(ours)) = (project, self.keeper.project()) else { return project.is_none() };
        let is_project = |folder| !world.is_vital(folder) && !world.temp_folders().contains(folder);
        theirs == ours
            || ours.is_within(theirs) && is_project(theirs)
            || theirs.is_within(ours) && world.project().is_some_and(is_project)
    }

    pub fn entry(&self, id: u64) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.id == id)
    }

    /// How each entry ended, in the order of `entries`. For one that is still open, that is what the disk shows now.
    pub fn fates(&self, is_wanted: impl Fn(&Entry) -> bool) -> Vec<(&Entry, Fate)> {
        let mut later = SeenLater::default();
        let mut fates = Vec::new();
        for entry in &self.entries {
            if is_wanted(entry) {
                let shows = entry.fate == Fate::Open && self.keeper.has_happened(entry, &later);
                fates.push((entry, if shows { Fate::Happened } else { entry.fate }));
            }
            later.add(entry);
        }
        fates
    }

    pub fn whole(&self, entry: &Entry) -> Selection {
        let mut selection = Selection { entry: Some(entry.id), ..Selection::default() };
        entry.nodes().for_each(|node| selection.add(node));
        entry.git_copies().for_each(|copy| selection.add_record(copy));
        selection
    }

    /// The latest loss in this project that really happened, and has not been undone.
    pub fn latest(&self) -> Option<Selection> {
        let mut later = SeenLater::default();
        let mut in_turn = self
            .listings
            .iter()
            .filter(|listing| listing.in_turn_of.is_some() && self.is_here(Some(&listing.root)));
        let mut running = in_turn.next();
        for entry in &self.entries {
            if let Some(found) = running
                .take_if(|listing| entry.id < listing.as_of)
                .and_then(|listing| self.lost_since(listing))
            {
                return Some(found);
            }
            let is_loss = matches!(entry.occasion, Occasion::Call { .. } | Occasion::Unseen { .. });
            if is_loss
                && matches!(entry.fate, Fate::Open | Fate::Happened)
                && self.concerns_this_project(entry)
            {
                let selection = self.lost_of(&entry.losses, entry.at, &later);
                if !selection.is_empty() {
                    return Some(Selection { entry: Some(entry.id), ..selection });
                }
            }
            later.add(entry);
        }
        running.and_then(|listing| self.lost_since(listing))
    }

    fn lost_of(&self, losses: &[Loss], kept: Time, later: &SeenLater) -> Selection {
        let mut selection = Selection::default();
        for Loss { kind, saved, .. } in losses {
            saved
                .nodes()
                .iter()
                .filter(|node| later.was_lost(node, *kind, kept))
                .for_each(|node| selection.add(node));
            saved
                .git()
                .into_iter()
                .filter(|copy| !self.keeper.is_in_place(copy))
                .for_each(|copy| selection.add_record(copy));
        }
        selection
    }

    /// What went in a turn that has not ended, so that no checkpoint has noticed yet.
    fn lost_since(&self, listing: &Listing) -> Option<Selection> {
        let scan = self.keeper.scan(&listing.root, Instant::now() + PATIENCE);
        let session = listing.in_turn_of.as_deref()?;
        let notes = self.keeper.store.notes(session);
        let first_id =
            self.keeper.store.session(session).map_or(listing.as_of, |session| session.turn_first_id);
        let vanished = self.keeper.vanished(
            listing,
            &scan,
            &Turn { notes: &notes, first_id, counts: &|_| true, stash_counts: &|_| true },
        );
        Some(self.lost_of(&vanished.losses(listing), listing.at, &SeenLater::default()))
            .filter(|found| !found.is_empty())
    }

    /// The latest checkpoints, in the form of entries with no id.
    pub fn checkpoints(&self) -> Vec<Entry> {
        let entry = |listing: &Listing| {
            let files = Saved::Files(listing.files.iter().map(|file| file.item.clone()).collect());
            let losses = vec![Loss { kind: LossKind::Edit, why: super::Why::Persons, saved: files }];
            let (at, project, occasion) =
                (listing.at, Some(listing.root.clone()), Occasion::Checkpoint { as_of: listing.as_of });
            Entry { id: Entry::LISTING, at, project, session: None, occasion, fate: Fate::Open, losses }
        };
        self.listings.iter().map(entry).collect()
    }

    /// The newest copy of a path that differs from the disk. `None` if there is no copy at all.
    ///
    /// For a folder that is the newest state in which something differs, and what else that session deleted there.
    /// The newest differing copy of each file would also take back every edit of the last weeks.
    pub fn newest_of(&self, path: &AbsPath, wants_difference: bool) -> Option<Selection> {
        let checkpoints = self.checkpoints();
        let mut sources: Vec<_> = self
            .entries
            .iter()
            .chain(&checkpoints)
            .filter(|entry| entry.occasion != Occasion::Undo)
            .collect();
        sources.sort_by_key(|entry| std::cmp::Reverse(entry.recency()));
        let differs_here = |entry: &&Entry| {
            copies_within(entry, path).any(differs) || self.lost_staged(entry, path).next().is_some()
        };
        let mut selection = Selection::default();
        let Some(position) = sources.iter().position(differs_here) else {
            let newest = sources.iter().find(|entry| copies_within(entry, path).next().is_some())?;
            copies_within(newest, path).filter(|_| !wants_difference).for_each(|node| selection.add(node));
            return Some(selection);
        };
        let chosen = sources.get(position)?;
        // One checkpoint's versions may be spread over several entries.
        let moment = |entry: &Entry| (entry.recency().0, entry.recency().1);
        for entry in sources.iter().filter(|entry| moment(entry) == moment(chosen)) {
            // Also the note of a file that had no copy, which must be reported.
            let nodes = entry.nodes().filter(|node| node.path.is_within(path));
            nodes
                .filter(|node| node.body != Body::NotCopied || differs(node))
                .for_each(|node| selection.add(node));
            self.lost_staged(entry, path).for_each(|copy| selection.add_record(copy));
        }
        let is_related = |entry: &&&Entry| match entry.occasion {
            Occasion::Checkpoint { .. } => entry.id == Entry::LISTING,
            _ => entry.fate != Fate::Undone && (chosen.session.is_none() || entry.session == chosen.session),
        };
        for entry in sources.iter().skip(position).filter(is_related) {
            copies_within(entry, path)
                .filter(|node| files::is_missing(&node.path))
                .for_each(|node| selection.add(node));
        }
        Some(selection)
    }

    /// A version that was staged at some checkpoint has usually just been committed, so those do not count.
    fn lost_staged<'e>(&self, entry: &'e Entry, path: &AbsPath) -> impl Iterator<Item = &'e GitCopy> {
        let copies = entry.git_copies().filter(|_| !matches!(entry.occasion, Occasion::Checkpoint { .. }));
        copies.filter(|copy| {
            copy.path().is_some_and(|file| file.is_within(path)) && !self.keeper.is_in_place(copy)
        })
    }
}

fn copies_within<'e>(entry: &'e Entry, path: &AbsPath) -> impl Iterator<Item = &'e Node> {
    entry.nodes().filter(|node| node.path.is_within(path) && node.body != Body::NotCopied)
}
