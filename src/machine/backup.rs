//! Copies that the command makes itself, and which turn the loss of the original into an edit.

use super::{Located, Process};
use crate::world::overlay::{Backup, Content, Origin, Possibility};
use crate::world::path::AbsPath;
use crate::world::view::{Entry, Follow};

impl Process<'_> {
    /// On this way through the command, the file or folder at `holder` certainly has all the bytes of `source`.
    pub fn note_backup(&mut self, source: &str, holder: &str) {
        let place = |path, follow| match self.locate(path, follow) {
            Located::Found(found) if found.is_one_place() && !found.may_be_absent() => found.entries,
            _ => Vec::new(),
        };
        if let ([source], [holder, ..]) = (&*place(source, Follow::Never), &*place(holder, Follow::Always)) {
            self.note_backup_of(source, &holder.path);
        }
    }

    pub(super) fn note_backup_of(&mut self, source: &Entry, holder: &AbsPath) {
        let (Origin::Disk(origin), Content::Original | Content::Appended(_)) =
            (&source.node.origin, &source.node.content)
        else {
            return;
        };
        // A hard link keeps nothing from a write.
        if !self.changes.files.hard_linked.contains(origin) {
            let backup = Backup {
                origin: origin.clone(),
                holder: holder.clone(),
                since: self.analysis.effect_count(),
            };
            self.changes.files.backups.insert(source.path.clone(), backup);
        }
    }

    /// The backup that holds what is at `path` now, if that is the disk's `origin`.
    pub(super) fn backup_of(&self, path: &AbsPath, origin: &AbsPath) -> Option<&Backup> {
        let backups = Some(&self.changes.files.backups).filter(|backups| !backups.is_empty())?;
        path.ancestors().find_map(|above| {
            let rest = path.below(&above)?;
            backups.get(&above).filter(|backup| backup.origin.join(rest) == *origin)
        })
    }

    /// Was the file moved aside, and is its old place now taken by something made from it? Deleting it then only
    /// completes an edit: `mv f f.old && sed ... f.old > f && rm f.old`.
    pub(super) fn has_successor(&self, entry: &Entry) -> bool {
        let (Origin::Disk(origin), Some(view)) = (&entry.node.origin, self.view()) else { return false };
        let is_successor =
            |new: &Entry| new.node.origin == Origin::Made && self.provenance_of(&new.node).includes(origin);
        *origin != entry.path && {
            let found = view.find(origin, Follow::Never);
            !found.may_be_absent() && found.entries.iter().all(is_successor)
        }
    }

    /// At the end of a way through the command: what was put back must still be there.
    pub fn check_what_was_put_back(&self) {
        self.analysis.retain_put_back(|path| self.is_as_on_disk(path));
    }

    fn is_as_on_disk(&self, path: &AbsPath) -> bool {
        let Some(view) = self.view() else { return false };
        let is_own = |path: &AbsPath, node: &crate::world::overlay::Node| {
            node.origin.backing() == Some(path) && node.content == Content::Original
        };
        let found = view.find(path, Follow::Never);
        !found.may_be_absent()
            && found.entries.iter().all(|entry| is_own(path, &entry.node))
            && view.overlay.slots_below(path, view.world.flavor()).all(|slot| {
                slot.possibilities.iter().all(|possibility| match possibility {
                    Possibility::Inherited => true,
                    Possibility::Is(node) if is_own(&slot.path, node) => true,
                    _ => view.world.meta(&slot.path).is_none(),
                })
            })
    }
}
