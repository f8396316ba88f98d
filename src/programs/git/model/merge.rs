//! Merging, rebasing and picking commits, and giving that up.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::time::SystemTime;

use gix_hash::ObjectId;

use super::{Body, File, Flag, Model, Obstacle, Result};
use crate::machine::journal::action::{Depth, HEAD, Operation};
use crate::programs::git::references::Tip;
use crate::world::git::{Repository, Version};
use crate::world::path::AbsPath;

/// While one of these references exists, git is part of the way through bringing in the revision beside it.
const UNFINISHED: [(&str, &str); 4] = [
    ("MERGE_HEAD", "MERGE_HEAD"),
    ("REBASE_HEAD", "REBASE_HEAD"),
    ("CHERRY_PICK_HEAD", "CHERRY_PICK_HEAD"),
    ("REVERT_HEAD", "REVERT_HEAD^"),
];

/// Of a longer series of commits that are applied one by one, only the result is looked at.
const MAX_SERIES: usize = 200;

type Files = Vec<(String, Option<Version>)>;

/// A merge that stopped at a conflict before the command.
#[derive(Default)]
pub struct Merge {
    /// The other side's files, by `key`.
    incoming: BTreeMap<String, ObjectId>,
    /// What git wrote, conflict markers and all, by `key`.
    written: BTreeMap<String, ObjectId>,
    /// Files in conflict that are no newer than the merge. Git before 2.34 keeps no record of what it wrote.
    untouched: BTreeSet<AbsPath>,
}

impl Model<'_> {
    /// Is it the other side's version, which a commit holds?
    pub(super) fn is_incoming(&self, name: &str, body: &Body) -> Result<bool> {
        Ok(self.is_among(&self.merge()?.incoming, name, body))
    }

    /// Is it as git's merge left it? Merging again would bring it back.
    pub(super) fn is_merge_result(&self, name: &str, body: &Body) -> Result<bool> {
        let merge = self.merge()?;
        Ok(self.is_among(&merge.written, name, body)
            || matches!(body, Body::OnDisk(path) if merge.untouched.contains(path)))
    }

    /// The file on the disk, if it was in conflict before the command and nobody had edited it.
    pub fn unedited_conflict(&self, name: &str) -> Result<Option<AbsPath>> {
        let is_in_conflict = self.held(name).is_some_and(|file| file.flag == Flag::Conflicted);
        let Some(facts) = self.facts.as_ref().filter(|_| is_in_conflict) else { return Ok(None) };
        let file = facts.root().join(name);
        Ok(self.is_merge_result(name, &Body::OnDisk(file.clone()))?.then_some(file))
    }

    fn is_among(&self, files: &BTreeMap<String, ObjectId>, name: &str, body: &Body) -> bool {
        files.get(&*self.key(name)).is_some_and(|id| self.are_same(body, &Body::Committed(*id)))
    }

    fn merge(&self) -> Result<&Merge> {
        let read =
            || self.facts.as_ref().map_or_else(|| Ok(Merge::default()), |facts| self.read_merge(facts));
        self.merge.get_or_init(read).as_ref().map_err(|obstacle| *obstacle)
    }

    fn read_merge(&self, facts: &Repository) -> Result<Merge> {
        let unfinished =
            UNFINISHED.iter().find(|(name, _)| matches!(facts.reference_target(name), Ok(Some(_))));
        let tracked = self.status.iter().flat_map(|status| status.unusual(None));
        let conflicts: BTreeSet<String> = tracked
            .filter(|file| file.entry.is_some_and(|it| it.is_conflicted()))
            .map(|file| file.name)
            .collect();
        let mut merge = Merge::default();
        if unfinished.is_none() && conflicts.is_empty() {
            return Ok(merge);
        }
        let files_of = |tree| -> Result<BTreeMap<String, ObjectId>> {
            let changes = facts.changes(facts.head_tree()?, tree)?.into_iter();
            // git leaves its record of a merge's result behind when the merge ends. After that it counts only for files
            // that are still in conflict.
            let current = changes.filter(|(name, _)| unfinished.is_some() || conflicts.contains(name));
            Ok(current
                .filter_map(|(name, version)| Some((self.key(&name).into_owned(), version?.id)))
                .collect())
        };
        if let Some(result) = facts.merge_result()? {
            merge.written = files_of(result)?;
        }
        if let Some((name, revision)) = unfinished {
            merge.incoming =
                facts.commit(revision)?.map(|it| files_of(it.tree)).transpose()?.unwrap_or_default();
            let modified = |path: &AbsPath| self.world.meta(path).map(|meta| meta.modified);
            let stopped = modified(&facts.git_dir().join(name)).unwrap_or(SystemTime::UNIX_EPOCH);
            let files =
                conflicts.iter().filter(|_| merge.written.is_empty()).map(|name| facts.root().join(name));
            merge.untouched =
                files.filter(|file| modified(file).is_some_and(|time| time <= stopped)).collect();
        }
        Ok(merge)
    }

    /// Git refuses to write over uncommitted work here, but it does write over an ignored file.
    pub(super) fn combine(&mut self, operation: Operation, revision: &str) -> Result<()> {
        let (from, revision) =
            revision.split_once("..").map_or((None, revision), |(from, to)| (Some(from), to));
        let theirs = self.stored_commit(if revision.is_empty() { HEAD } else { revision })?;
        let ours = self.references.resolve(HEAD)?.and_then(Tip::base);
        let (Some(facts), Some(theirs)) = (self.facts.clone(), theirs) else { return Ok(()) };
        let ours = Vec::from_iter(ours);
        let picked = match from {
            Some(from) => {
                let from = Vec::from_iter(self.stored_commit(from)?);
                facts.reached_only_by(&[theirs], &from).commits
            }
            None => vec![theirs],
        };
        let arriving = match operation {
            Operation::Merge => {
                let new = facts.reached_only_by(&[theirs], &ours);
                if new.count == 0 { Vec::new() } else { changes_between(&facts, new.fork, Some(theirs))? }
            }
            // It checks the other side out, and then applies our commits to it.
            Operation::Rebase if facts.reached_only_by(&[theirs], &ours).count == 0 => Vec::new(),
            Operation::Rebase => {
                let replayed =
                    self.changes_of(&facts, &facts.reached_only_by(&ours, &[theirs]).commits, false)?;
                [changes_between(&facts, ours.first().copied(), Some(theirs))?, replayed].concat()
            }
            Operation::Pick => self.changes_of(&facts, &picked, false)?,
            Operation::Revert => self.changes_of(&facts, &picked, true)?,
            Operation::Mailbox => Vec::new(),
        };
        let arriving = arriving.into_iter().map(|(name, version)| (Rc::from(name), version.map(Body::from)));
        self.overwrite_ignored(&Vec::from_iter(arriving)).map(drop)
    }

    /// What applying each of the commits writes, or else undoing each.
    fn changes_of(&self, facts: &Repository, commits: &[ObjectId], undoes: bool) -> Result<Files> {
        let mut files = Vec::new();
        for &id in commits.iter().filter(|_| commits.len() <= MAX_SERIES) {
            self.in_time()?;
            let parent = facts.commit_by_id(id)?.parents.first().copied();
            let (older, newer) = if undoes { (Some(id), parent) } else { (parent, Some(id)) };
            files.extend(changes_between(facts, older, newer)?);
        }
        Ok(files)
    }

    /// An operation starts only where giving it up would cost nothing, so `git merge x || git merge --abort` is safe.
    pub(super) fn note_start(&mut self, operation: Operation) -> Result<()> {
        let needs_clean_files = operation == Operation::Rebase;
        if needs_clean_files {
            self.notice_changes("");
        }
        let is_in_the_way =
            |file: &File| file.index != file.head || needs_clean_files && self.is_modified(&file.name);
        if !self.files.values().any(is_in_the_way) {
            self.started = Some(operation);
        }
        self.in_time()
    }

    pub(super) fn abandon(&mut self, operation: Operation, wholly: bool) -> Result<()> {
        let stored = self.facts.as_ref().map(|facts| start_of(facts, operation)).transpose()?.flatten();
        let Some(start) =
            stored.or_else(|| self.started.take().filter(|it| *it == operation).map(|_| HEAD.into()))
        else {
            return Ok(());
        };
        let depth = if operation == Operation::Rebase { Depth::Hard } else { Depth::Merge };
        self.reset(if wholly { &start } else { HEAD }, depth)
    }
}

/// The revision that an unfinished operation started from. `None` if none of its kind is under way.
fn start_of(facts: &Repository, operation: Operation) -> Result<Option<String>> {
    let at_head = |name| Ok::<_, Obstacle>(facts.reference_target(name)?.map(|_| HEAD.to_owned()));
    Ok(match operation {
        Operation::Merge => at_head("MERGE_HEAD")?,
        Operation::Rebase => {
            facts.state_file("rebase-merge/orig-head")?.or(facts.state_file("rebase-apply/orig-head")?)
        }
        // `git cherry-pick --abort` also aborts a revert, and `git revert --abort` a cherry-pick.
        Operation::Pick | Operation::Revert => {
            facts.state_file("sequencer/head")?.or(at_head("CHERRY_PICK_HEAD")?).or(at_head("REVERT_HEAD")?)
        }
        Operation::Mailbox => facts.state_file("rebase-apply/next")?.map(|_| HEAD.to_owned()),
    })
}

fn changes_between(facts: &Repository, older: Option<ObjectId>, newer: Option<ObjectId>) -> Result<Files> {
    let tree = |id: Option<ObjectId>| {
        Ok::<_, Obstacle>(id.map(|id| facts.commit_by_id(id)).transpose()?.map(|commit| commit.tree))
    };
    Ok(match tree(newer)? {
        Some(newer) => facts.changes(tree(older)?, newer)?,
        None => Vec::new(),
    })
}
