//! What a checkpoint between turns tells the session about whose work is whose.

use std::collections::{HashMap, HashSet};

use super::{Moment, TIME_FOR_COPYING, Taking};
use crate::keep::entry::{Listed, Listing, Node, Why, key};
use crate::keep::files;
use crate::keep::repository::{committed_blob, stashed_files};
use crate::keep::scan::Scan;
use crate::keep::session::{Mark, Session, Stash, path_key};
use crate::world::path::AbsPath;

impl Taking<'_> {
    /// Notes which of the listed work is the person's.
    pub(super) fn learn(&self, root: &AbsPath, old: Option<&Listing>, scan: &Scan, next: &mut Session) {
        if self.moment == Moment::MidTurn {
            return;
        }
        next.lacks_untracked |= scan.is_partial;
        if !scan.lacks_tracked && !next.listed.contains(root) {
            next.listed.push(root.clone());
        }
        let agents =
            scan.files.iter().filter(|file| file.why == Why::Agents).map(|file| path_key(&file.item.path));
        let released: HashSet<u64> =
            agents.chain(old.into_iter().flat_map(|old| self.committed_since(old, scan))).collect();
        next.marks.retain(|mark| !released.contains(&mark.path));
        let mark = |Listed { item: node, committed, .. }: &Listed<Node>| Mark {
            contents: node.hash().map(|hash| key(hash.0)),
            committed: *committed,
            ..Mark::of(&node.path, &node.stat)
        };
        let persons = scan.files.iter().filter(|file| file.why == Why::Persons && !file.is_folder());
        add_marks(next, persons.map(mark), true);
        self.learn_records(root, scan, next);
    }

    /// The files that were uncommitted, and of which `HEAD` now has another version that the disk agrees with.
    fn committed_since(&self, old: &Listing, scan: &Scan) -> Vec<u64> {
        let is_committed = |file: &&Listed<Node>| {
            let path = &file.item.path;
            let blob = || {
                let repository = self.keeper.world.git.repository_at(&path.join("..")).ok()??;
                committed_blob(repository.root(), &repository.status(path).ok()?, path)
            };
            !file.is_folder()
                && scan.file(path).is_none()
                && self.started.elapsed() < TIME_FOR_COPYING
                && blob().is_some_and(|blob| Some(key(blob.as_bytes())) != file.committed)
        };
        let files = old.files.iter().filter(|_| !scan.lacks_tracked);
        files.filter(is_committed).map(|file| path_key(&file.item.path)).collect()
    }

    fn learn_records(&self, root: &AbsPath, scan: &Scan, next: &mut Session) {
        use crate::effect::GitRecord::{Staged, Stash as StashRecord};
        let is_present = |wanted: &str| {
            scan.records
                .iter()
                .any(|(_, record)| matches!(record, StashRecord { commit, .. } if commit == wanted))
        };
        let is_here = |stash: &Stash| stash.root.is_within(root) || root.is_within(&stash.root);
        next.persons_stashes.retain(|stash| !is_here(stash) || scan.is_partial || is_present(&stash.commit));
        for (root, record) in &scan.records {
            let is_agents = self.whose.owns_record(root, record);
            match record {
                StashRecord { commit, .. } if is_agents && !next.agents_stashes.contains(commit) => {
                    next.agents_stashes.push(commit.clone())
                }
                StashRecord { commit, .. }
                    if !is_agents && next.persons_stashes.iter().all(|stash| stash.commit != *commit) =>
                {
                    let files = self
                        .keeper
                        .repository(root)
                        .and_then(|repository| stashed_files(&repository, commit));
                    let paths = files.into_iter().flatten().map(|(path, _)| path_key(&path)).collect();
                    next.persons_stashes.push(Stash { root: root.clone(), commit: commit.clone(), paths });
                }
                Staged { path, .. } if !is_agents => {
                    add_marks(next, [Mark::of(path, &files::Stat::default())].into_iter(), false)
                }
                _ => {}
            }
        }
    }
}

pub fn add_marks(session: &mut Session, marks: impl Iterator<Item = Mark>, replaces: bool) {
    let mut marks: HashMap<u64, Mark> = marks.map(|mark| (mark.path, mark)).collect();
    if marks.is_empty() {
        return;
    }
    for known in &mut session.marks {
        if let Some(mark) = marks.remove(&known.path).filter(|_| replaces) {
            *known = mark;
        }
    }
    session.marks.extend(marks.into_values());
}
