//! Deleting: what is lost, and what is left.

use super::{Changes, Located, Process};
use crate::effect::{EffectKind, Join, Loss, Reach, Status};
use crate::world::disk::Kind;
use crate::world::overlay::{Node, Origin, Possibility};
use crate::world::path::AbsPath;
use crate::world::view::{Entry, Follow, Found};

impl Process<'_> {
    /// Deletes what a path names. A link is removed, not followed. `None` if nothing is there.
    pub fn delete(&mut self, path: &str, reach: Reach) -> Option<Status> {
        self.delete_in_guest(path, reach);
        // `rmdir "$x"` removes only an empty folder, so it loses nothing even if its path is not known.
        let Some(found) = self.aim(path, Follow::Never, reach != Reach::EmptyFolders) else {
            return Some(Status::Either);
        };
        let in_doubt = !found.is_one_place();
        let statuses: Vec<Status> = found.entries.iter().map(|entry| self.lose(entry, reach)).collect();
        let all_go = statuses.iter().all(|status| *status == Status::Success);
        for (entry, _) in found.entries.iter().zip(&statuses).filter(|(_, status)| status.may_succeed()) {
            let may_be_emptied = self.leads_through(path, entry);
            for child in may_be_emptied.then(|| self.children(entry).ok()).flatten().unwrap_or_default() {
                self.vacate(&child.path, true);
            }
            self.vacate(&entry.path, in_doubt || !all_go || may_be_emptied);
        }
        statuses
            .into_iter()
            .reduce(Join::join)
            .map(|status| if found.may_be_absent() { Status::Either } else { status })
    }

    /// `rm -r a/b/../../a` and `rm -r link/` empty the folder, but may then fail to remove it. Is this such a path?
    fn leads_through(&self, path: &str, folder: &Entry) -> bool {
        if !folder.is_folder() || !self.is_roundabout(path, folder) {
            return false;
        }
        if self.is_link(path.trim_end_matches('/')).may_succeed() {
            return true;
        }
        let mut on_the_way = path
            .trim_end_matches(['/', '\\'])
            .match_indices(['/', '\\'])
            .filter_map(|(end, _)| path.get(..end));
        on_the_way.any(|above| {
            self.test_path(above, Follow::Never, |entry| entry.path.is_strictly_within(&folder.path).into())
                == Status::Success
        })
    }

    /// In `rm link link/file` from a wildcard or a `find`, the order is not known, and `link/file` may come first. So a
    /// path that is missing now is also looked up as things were in `before`.
    pub fn delete_as_if_first(&mut self, before: &mut Changes, path: &str, reach: Reach) {
        let earlier = Process { changes: before, ..self.child() };
        let Located::Found(found) = earlier.locate(path, Follow::Never) else { return };
        for entry in &found.entries {
            if self.view().is_some_and(|view| !view.find(&entry.path, Follow::Never).entries.is_empty()) {
                self.maybe(|process| process.delete_entry(entry, reach));
            }
        }
    }

    /// Deletes something that a listing gave.
    pub fn delete_entry(&mut self, entry: &Entry, reach: Reach) -> Status {
        let status = self.lose(entry, reach);
        if status.may_succeed() {
            let is_certain = self.view().is_some_and(|view| view.is_certain(entry));
            self.vacate(&entry.path, status.may_fail() || !is_certain);
        }
        status
    }

    /// What writing into a file really changes.
    pub fn through_hard_link(&self, entry: &Entry) -> Entry {
        match &entry.node.origin {
            Origin::Copy(source)
                if source.ancestors().any(|path| self.changes.files.hard_linked.contains(&path)) =>
            {
                Entry {
                    path: entry.path.clone(),
                    node: Node::unchanged(entry.node.kind, Origin::Disk(source.clone())),
                }
            }
            _ => entry.clone(),
        }
    }

    /// Finds a delete's target, and records what there is to say if it is not simply there.
    pub(super) fn aim(&self, path: &str, follow: Follow, may_lose: bool) -> Option<Found> {
        self.note_write(path);
        // Even a delete of empty folders needs a look: cmd's also takes a link to a folder.
        self.analysis.needed_world();
        let effect = match self.locate(path, follow) {
            Located::Found(found) if found.entries.is_empty() => {
                let places = if found.vacancies.is_empty() {
                    Vec::from_iter(self.spell(path).lexical())
                } else {
                    found.vacancies.clone()
                };
                places.into_iter().for_each(|place| self.record(EffectKind::DeleteMissing(place)));
                return Some(found);
            }
            Located::Found(found) => return Some(found),
            Located::Device => return None,
            Located::Remote => EffectKind::DeleteRemote(self.absolute(path)),
            Located::Unknown(id) => EffectKind::Unresolved(id),
        };
        if may_lose {
            self.record(effect);
        }
        None
    }

    fn lose(&self, entry: &Entry, reach: Reach) -> Status {
        let status = match (entry.node.kind, reach) {
            _ if !entry.node.origin.is_known() => Status::Either,
            (Kind::Folder, Reach::Files) => Status::Failure,
            (Kind::Folder, Reach::EmptyFolders | Reach::FilesAndEmptyFolders) => self.is_empty(entry),
            (Kind::Folder, Reach::Tree) => Status::Success,
            (_, reach) => (reach != Reach::EmptyFolders).into(),
        };
        if reach != Reach::EmptyFolders || entry.is_folder() && entry.node.origin.is_known() {
            self.record_loss(
                entry,
                reach,
                if self.has_successor(entry) { EffectKind::Edit } else { EffectKind::Delete },
            );
        }
        if reach == Reach::Tree && entry.is_folder() {
            self.moved_into(entry)
                .iter()
                .for_each(|moved| self.record_loss(moved, reach, EffectKind::Delete));
        }
        status
    }

    pub fn is_empty(&self, folder: &Entry) -> Status {
        match (self.children(folder), self.view()) {
            (Ok(children), Some(view)) if children.iter().any(|child| view.is_certain(child)) => {
                Status::Failure
            }
            (Ok(children), _) if children.is_empty() && !self.changes.files.disturbed => Status::Success,
            _ => Status::Either,
        }
    }

    /// Records the loss of one entry as the given kind of effect.
    pub fn record_loss(&self, entry: &Entry, reach: Reach, effect: impl FnOnce(Loss) -> EffectKind) {
        let origin = match &entry.node.origin {
            Origin::Unknown(id) => return self.record(EffectKind::Unresolved(*id)),
            Origin::Disk(origin) => Some(origin.clone()),
            Origin::Copy(_) | Origin::Made => None,
        };
        let spared = if entry.is_folder() { self.moved_out_of(entry) } else { Vec::new() };
        let backup = origin.as_ref().and_then(|origin| self.backup_of(&entry.path, origin));
        let position = self.analysis.effect_count();
        self.record(effect(Loss {
            path: entry.path.clone(),
            origin,
            kind: entry.node.kind,
            reach,
            spared,
            survives: false,
        }));
        if let Some(backup) = backup.filter(|_| self.analysis.effect_count() > position) {
            self.analysis.note_backed_up(position, backup);
        }
    }

    /// What earlier steps have brought into a folder from elsewhere.
    fn moved_into(&self, folder: &Entry) -> Vec<Entry> {
        let mut moved = Vec::new();
        for slot in self.changes.files.slots_below(&folder.path, self.analysis.environment.flavor) {
            self.analysis.spend(1);
            for possibility in &slot.possibilities {
                if let Possibility::Is(node @ Node { origin: Origin::Disk(_) | Origin::Unknown(_), .. }) =
                    possibility
                    && !is_native(node, folder, &slot.path)
                {
                    moved.push(Entry { path: slot.path.clone(), node: node.clone() });
                }
            }
        }
        moved
    }

    /// The paths on the disk that have certainly left a folder.
    fn moved_out_of(&self, folder: &Entry) -> Vec<AbsPath> {
        let slots = self.changes.files.slots_below(&folder.path, self.analysis.environment.flavor);
        let gone = slots.filter(|slot| {
            self.analysis.spend(1);
            slot.possibilities.iter().all(|possibility| match possibility {
                Possibility::Inherited => false,
                Possibility::Absent => true,
                Possibility::Is(node) => !is_native(node, folder, &slot.path),
            })
        });
        gone.filter_map(|slot| native_origin(folder, &slot.path)).collect()
    }

    pub fn vacate(&mut self, path: &AbsPath, in_doubt: bool) {
        let flavor = self.analysis.environment.flavor;
        if in_doubt {
            self.changes.files.allow(path, flavor, &[Possibility::Absent]);
        } else {
            self.changes.files.replace(path, flavor, vec![Possibility::Absent]);
        }
    }
}

/// Where on the disk a path inside `folder` comes from, if nothing was moved there.
fn native_origin(folder: &Entry, path: &AbsPath) -> Option<AbsPath> {
    match &folder.node.origin {
        Origin::Disk(origin) => Some(origin.join(path.below(&folder.path)?)),
        _ => None,
    }
}

fn is_native(node: &Node, folder: &Entry, path: &AbsPath) -> bool {
    native_origin(folder, path).is_some_and(|native| node.origin == Origin::Disk(native))
}
