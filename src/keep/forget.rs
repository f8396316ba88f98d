//! Removes copies for good: when the person says so, and once a `shred` has run.

use std::collections::HashSet;
use std::fs;
use std::io;
use std::time::{Duration, Instant};

use super::Keeper;
use super::entry::{Entry, Fate, GitCopy, LossKind, Node, Saved};
use super::fate::{SeenLater, differs};
use super::prune::Thoroughly;
use super::store::{Part, Visit};
use crate::world::path::AbsPath;

const PATIENCE: Duration = Duration::from_secs(15);

/// How many files, links, folders and records of git's were forgotten.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Forgotten(pub usize);

/// Which copies to forget.
struct Targets<'a> {
    paths: Vec<&'a AbsPath>,
    /// Files that may have been copied under another name.
    files: Vec<&'a Node>,
    /// Versions that were on the disk after this entry are newer work, and stay.
    up_to: u64,
}

impl Targets<'_> {
    fn has_path(&self, path: &AbsPath) -> bool {
        self.paths.iter().any(|target| path.is_within(target))
    }

    fn has_node(&self, node: &Node) -> bool {
        let is_renamed = |file: &&Node| {
            file.stat.inode != 0 && file.stat.born.is_some() && file.stat.is_same_file(&node.stat)
        };
        self.has_path(&node.path) || self.files.iter().any(is_renamed)
    }

    fn has_copy(&self, copy: &GitCopy) -> bool {
        copy.path().is_some_and(|path| self.has_path(path))
    }
}

fn count(entry: &Entry) -> usize {
    entry.nodes().count() + entry.git_copies().count()
}

impl Keeper<'_> {
    /// `None` if there is no such entry.
    pub fn forget_entry(&self, id: u64) -> io::Result<Option<Forgotten>> {
        if !self.store.entry_file(id).exists() {
            return Ok(None);
        }
        let visit = self.store.enter_alone(Instant::now() + PATIENCE)?;
        let entry = self.store.entry(id).ok();
        self.store.remove(&self.store.entry_file(id))?;
        // The turn's checkpoint holds the same versions, and the next would move them to an entry.
        let versions: HashSet<_> =
            entry.iter().flat_map(Entry::nodes).filter_map(|node| Some((&node.path, node.hash()?))).collect();
        for mut listing in self.store.holdings()?.listings {
            let before = listing.files.len();
            listing.files.retain(|file| {
                file.item.hash().is_none_or(|hash| !versions.contains(&(&file.item.path, hash)))
                    || !differs(&file.item)
            });
            if listing.files.len() < before {
                self.store.put_record(&self.store.listing_file(&listing.root), &listing)?;
            }
        }
        self.sweep(visit, Thoroughly::Yes).map(|()| Some(Forgotten(entry.as_ref().map_or(0, count))))
    }

    pub fn forget_paths(&self, paths: &[AbsPath]) -> io::Result<Forgotten> {
        if !self.store.exists() {
            return Ok(Forgotten(0));
        }
        let visit = self.store.enter_alone(Instant::now() + PATIENCE)?;
        self.forget(visit, &Targets { paths: paths.iter().collect(), files: Vec::new(), up_to: u64::MAX })
    }

    /// The copies of every project.
    pub fn forget_all(&self) -> io::Result<()> {
        if !self.store.exists() {
            return Ok(());
        }
        let visit = self.store.enter_alone(Instant::now() + PATIENCE)?;
        for part in [Part::Entries, Part::Projects, Part::Shreds, Part::Blobs, Part::Packs] {
            let files = self.store.list(part)?.into_iter().map(|file| file.path());
            files.filter(|file| file.extension().is_none()).try_for_each(|file| self.store.remove(&file))?;
        }
        visit.close_books(super::files::Time::now())
    }

    fn forget(&self, visit: Visit, targets: &Targets) -> io::Result<Forgotten> {
        let mut forgotten = 0;
        let holdings = self.store.holdings()?;
        for mut entry in holdings.entries.into_iter().filter(|entry| entry.recency().0 <= targets.up_to) {
            let before = count(&entry);
            entry.losses.retain_mut(|loss| match &mut loss.saved {
                // It holds no contents, and tells `undo` why there are none.
                _ if loss.kind == LossKind::Shred && targets.up_to == entry.id => true,
                Saved::Git(copy) => !targets.has_copy(copy),
                Saved::Files(nodes) => {
                    nodes.retain(|node| !targets.has_node(node));
                    !nodes.is_empty()
                }
            });
            forgotten += before - count(&entry);
            if entry.losses.is_empty() {
                self.store.remove(&self.store.entry_file(entry.id))?;
            } else if count(&entry) < before {
                visit.update(&entry)?;
            }
        }
        for mut listing in holdings.listings {
            let before = listing.files.len() + listing.records.len();
            listing.files.retain(|file| !targets.has_node(&file.item));
            listing.records.retain(|record| !targets.has_copy(&record.item));
            let removed = before - listing.files.len() - listing.records.len();
            if removed > 0 {
                self.store.put_record(&self.store.listing_file(&listing.root), &listing)?;
            }
            forgotten += removed;
        }
        self.sweep(visit, Thoroughly::Yes).map(|()| Forgotten(forgotten))
    }

    /// For a `shred` that has run with no hook after it.
    pub fn forget_shredded(&self) {
        self.forget_finished_shreds(Instant::now() + PATIENCE);
    }

    /// Forgets the targets of each `shred` that has run since it was announced. What fails is tried again next time.
    pub(super) fn forget_finished_shreds(&self, deadline: Instant) {
        for id in self.store.ids(Part::Shreds).unwrap_or_default() {
            if self.forget_if_shredded(id, deadline).unwrap_or(false) {
                drop(fs::remove_file(self.store.part(Part::Shreds).join(id.to_string())));
            }
        }
    }

    /// Whether there is nothing more to wait for.
    fn forget_if_shredded(&self, id: u64, deadline: Instant) -> io::Result<bool> {
        let entries = self.entries_since(id);
        let Some((entry, rest)) =
            entries.split_first().filter(|(entry, _)| entry.id == id && entry.fate != Fate::Declined)
        else {
            return Ok(true);
        };
        let mut later = SeenLater::default();
        rest.iter().for_each(|entry| later.add(entry));
        let shreds = entry.losses.iter().filter(|loss| loss.kind == LossKind::Shred);
        let (done, waiting): (Vec<&Node>, Vec<&Node>) = shreds
            .flat_map(|loss| loss.saved.nodes())
            .partition(|node| later.was_lost(node, LossKind::Shred, entry.at));
        if !done.is_empty() {
            let targets =
                Targets { paths: done.iter().map(|node| &node.path).collect(), files: done, up_to: id };
            self.forget(self.store.enter_alone(deadline)?, &targets)?;
        }
        Ok(waiting.is_empty() || entry.fate != Fate::Open)
    }
}
