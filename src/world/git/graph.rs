//! Which commits reach which.

use std::collections::{BinaryHeap, HashMap};

use gix_hash::ObjectId;

use super::{Repository, Result};

/// A walk reads no more commits than this, apart from those that it starts from.
const MAX_WALKED: usize = 10_000;

/// Clocks differ between machines, so a parent may seem newer than its child. Like git, walk on a little.
const STEPS_PAST_THE_END: usize = 5;

/// The commits that only some tips reach.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Unshared {
    /// Those of them that none of the others reaches, newest first.
    pub tips: Vec<ObjectId>,
    pub count: usize,
    /// All of them, in no order.
    pub commits: Vec<ObjectId>,
    /// The newest of their parents that the other side has too: where the two histories fork.
    pub fork: Option<ObjectId>,
    /// The walk stopped at its limit, so the count is only what was seen.
    pub is_cut_short: bool,
}

struct Node {
    parents: Vec<ObjectId>,
    time: i64,
    is_shared: bool,
    is_waiting: bool,
}

/// Goes back through history, newest first, marking all that the other side reaches.
struct Walk<'r> {
    repository: &'r Repository,
    nodes: HashMap<ObjectId, Node>,
    queue: BinaryHeap<(i64, ObjectId)>,
    unshared_waiting: usize,
}

impl Repository {
    /// As `git rev-list TIPS --not OTHERS`.
    pub fn reached_only_by(&self, tips: &[ObjectId], others: &[ObjectId]) -> Unshared {
        if tips.iter().all(|tip| others.contains(tip)) {
            return Unshared::default();
        }
        let mut walk =
            Walk { repository: self, nodes: HashMap::new(), queue: BinaryHeap::new(), unshared_waiting: 0 };
        others.iter().for_each(|id| walk.reach(*id, true));
        tips.iter().for_each(|id| walk.reach(*id, false));
        let is_cut_short = !walk.run();
        walk.result(is_cut_short)
    }

    /// The commits of branches, tags and `HEAD` that no remote is known to have.
    pub fn unpushed_commits(&self) -> Result<Unshared> {
        let (mut local, mut remote) = (Vec::from_iter(self.reference_target("HEAD")?), Vec::new());
        for (name, id) in self.references()? {
            if name.starts_with("refs/remotes/") {
                remote.push(id);
            } else if name.starts_with("refs/heads/") || name.starts_with("refs/tags/") {
                local.push(id);
            }
        }
        Ok(self.reached_only_by(&local, &remote))
    }
}

impl Walk<'_> {
    fn reach(&mut self, id: ObjectId, is_shared: bool) {
        let id = if self.nodes.contains_key(&id) {
            id
        } else {
            // A shallow clone lacks the oldest parents, and a tag may name a file.
            let Ok(commit) = self.repository.objects.commit(id) else { return };
            self.nodes.entry(commit.id).or_insert_with(|| {
                self.queue.push((commit.time, commit.id));
                self.unshared_waiting += 1;
                Node { parents: commit.parents, time: commit.time, is_shared: false, is_waiting: true }
            });
            commit.id
        };
        if is_shared {
            self.share(id);
        }
    }

    /// Marks a commit, and those of its ancestors that were passed already.
    fn share(&mut self, id: ObjectId) {
        let mut pending = vec![id];
        while let Some(id) = pending.pop() {
            let Some(node) = self.nodes.get_mut(&id).filter(|node| !node.is_shared) else { continue };
            node.is_shared = true;
            if node.is_waiting {
                self.unshared_waiting -= 1;
            } else {
                pending.extend(&node.parents);
            }
        }
    }

    /// False if it stopped at the limit.
    fn run(&mut self) -> bool {
        let (mut oldest_unshared, mut steps_left) = (i64::MAX, STEPS_PAST_THE_END);
        for _ in 0..MAX_WALKED {
            let Some((time, id)) = self.queue.pop() else { return true };
            if self.unshared_waiting == 0 && time < oldest_unshared {
                let Some(left) = steps_left.checked_sub(1) else { return true };
                steps_left = left;
            }
            let Some(node) = self.nodes.get_mut(&id) else { continue };
            node.is_waiting = false;
            let (parents, is_shared) = (node.parents.clone(), node.is_shared);
            if !is_shared {
                self.unshared_waiting -= 1;
                oldest_unshared = oldest_unshared.min(time);
            }
            parents.into_iter().for_each(|parent| self.reach(parent, is_shared));
        }
        self.unshared_waiting == 0
    }

    fn result(mut self, is_cut_short: bool) -> Unshared {
        let parents = self.nodes.values().filter(|node| !node.is_shared).flat_map(|node| &node.parents);
        let shared =
            parents.filter_map(|id| Some((self.nodes.get(id).filter(|node| node.is_shared)?.time, *id)));
        let fork = shared.max().map(|(_, id)| id);
        self.nodes.retain(|_, node| !node.is_shared);
        let mut tips: HashMap<ObjectId, i64> = self.nodes.iter().map(|(id, node)| (*id, node.time)).collect();
        for parent in self.nodes.values().flat_map(|node| &node.parents) {
            tips.remove(parent);
        }
        let mut tips = Vec::from_iter(tips);
        tips.sort_by_key(|&(id, time)| std::cmp::Reverse((time, id)));
        let (tips, commits) =
            (tips.into_iter().map(|(id, _)| id).collect(), Vec::from_iter(self.nodes.into_keys()));
        Unshared { tips, count: commits.len(), commits, fork, is_cut_short }
    }
}

#[cfg(test)]
mod tests {
    use crate::test_support::repository::Scratch;

    fn unpushed(scratch: &Scratch) -> usize {
        let repository = scratch.facts().repository_at(&scratch.project).unwrap().unwrap();
        let ours = repository.unpushed_commits().unwrap().count;
        let real = scratch.git("rev-list --count HEAD --branches --tags --not --remotes");
        assert_eq!(format!("{ours}\n"), real);
        ours
    }

    #[test]
    fn commits_on_no_remote_are_counted_as_git_counts_them() {
        let scratch = Scratch::with_commit(&["a"]);
        (0..8).for_each(|_| scratch.commit());
        assert_eq!(unpushed(&scratch), 9);
        scratch.git("update-ref refs/remotes/origin/main HEAD");
        scratch.git("tag -am old old HEAD~7");
        assert_eq!(unpushed(&scratch), 0);
        scratch.git("checkout -b fix/typo HEAD~3");
        scratch.git("commit --allow-empty -m side");
        scratch.git("pack-refs --all");
        scratch.git("merge main -m merge");
        assert_eq!(unpushed(&scratch), 2);
    }
}
