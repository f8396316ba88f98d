//! Chooses which copies `undo` brings back.

use std::collections::BTreeMap;
use std::io;
use std::time::{Duration, Instant};

use super::entry::{Body, Entry, Fate, GitCopy, Listing, Loss, LossKind, Node, Occasion, Saved};
use super::fate::{SeenLater, differs};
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
    pub fn history(&self) -> io::Result<History<'_>> {
        self.settle_shreds(Instant::now() + PATIENCE);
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
    /// A terminal does not say which folder the agent took for the project, so one above or below this one counts too.
    pub fn is_here(&self, project: Option<&AbsPath>) -> bool {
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
                && self.is_here(entry.project.as_ref())
            {
                let selection = self.lost_of(&entry.losses, &later);
                if !selection.is_empty() {
                    return Some(Selection { entry: Some(entry.id), ..selection });
                }
            }
            later.add(entry);
        }
        running.and_then(|listing| self.lost_since(listing))
    }

    fn lost_of(&self, losses: &[Loss], later: &SeenLater) -> Selection {
        let mut selection = Selection::default();
        for Loss { kind, saved, .. } in losses {
            saved
                .nodes()
                .iter()
                .filter(|node| later.was_lost(node, *kind))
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
        let notes = self.keeper.store.notes(listing.in_turn_of.as_deref()?);
        let vanished = self.keeper.vanished(listing, &scan, &notes, &|_| true, &|_| true);
        Some(self.lost_of(&vanished.losses(listing), &SeenLater::default())).filter(|found| !found.is_empty())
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
        let copies = |entry: &'_ Entry| -> Vec<Node> {
            entry
                .nodes()
                .filter(|node| node.path.is_within(path) && node.body != Body::NotCopied)
                .cloned()
                .collect()
        };
        let (mut selection, mut newest, mut chosen) = (Selection::default(), None, None::<&Entry>);
        for entry in sources {
            let nodes = copies(entry);
            let is_loss = !matches!(entry.occasion, Occasion::Checkpoint { .. });
            let is_staged_here =
                |copy: &&GitCopy| is_loss && copy.path().is_some_and(|file| file.is_within(path));
            let staged: Vec<_> = entry
                .git_copies()
                .filter(is_staged_here)
                .filter(|copy| !self.keeper.is_in_place(copy))
                .collect();
            match chosen {
                None if nodes.iter().any(differs) || !staged.is_empty() => {
                    nodes.iter().for_each(|node| selection.add(node));
                    staged.into_iter().for_each(|copy| selection.add_record(copy));
                    // The note of a file that was too large belongs to the loss, and must be reported.
                    entry
                        .nodes()
                        .filter(|node| node.path.is_within(path) && differs(node))
                        .for_each(|node| selection.add(node));
                    chosen = Some(entry);
                }
                None if !nodes.is_empty() => drop(newest.get_or_insert(nodes)),
                Some(chosen)
                    if is_loss
                        && entry.fate != Fate::Undone
                        && chosen.session.as_ref().is_none_or(|_| entry.session == chosen.session)
                        || entry.id == Entry::LISTING =>
                {
                    nodes
                        .iter()
                        .filter(|node| files::is_missing(&node.path))
                        .for_each(|node| selection.add(node));
                }
                _ => {}
            }
        }
        if chosen.is_none() {
            newest?.iter().filter(|_| !wants_difference).for_each(|node| selection.add(node));
        }
        Some(selection)
    }
}
