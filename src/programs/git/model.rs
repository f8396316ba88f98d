//! A repository as the command's steps leave it: which contents each name has in `HEAD`, the index and on disk.
//!
//! An action moves contents between those places and the stash. What it displaces is lost if it was
//! never committed and is in none of them afterwards.

mod clean;
mod disk;
mod files;
mod ignored;
mod merge;
mod rules;
mod stash;
mod steps;
mod walk;

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use gix_glob::pattern::Case;
use gix_hash::ObjectId;
use gix_object::tree::EntryKind;

use super::invocation::Obstacle;
use super::references::References;
use crate::effect::GitRecord;
use crate::machine::journal::action::{Action, Operation};
use crate::machine::journal::pathspec::Pathspec;
use crate::machine::journal::{Step, WorkTree};
use crate::world::World;
use crate::world::disk::Kind;
use crate::world::git::{Repository, Status, StoredStash, Tracked, Version};
use crate::world::mark::{self, UnknownId};
use crate::world::overlay::{Node, Origin, Overlay};
use crate::world::path::AbsPath;
use crate::world::view::Entry;
use merge::Merge;
use stash::Stashes;

type Result<T> = std::result::Result<T, Obstacle>;

const REGULAR_FILE: u32 = 0o100_644;

/// A file's contents, known by where they came from. The variants go from the least to the most costly to lose.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Body {
    Committed(ObjectId),
    /// The commit that a submodule is at.
    Submodule(ObjectId),
    /// The command wrote it.
    Made,
    /// Uncommitted work in a stash that was made before the command.
    Stashed(ObjectId, Rc<StoredStash>),
    /// Uncommitted work in the index, and the file on the disk that it belongs to.
    Staged(ObjectId, AbsPath),
    /// Work that is only in this file on the disk.
    OnDisk(AbsPath),
    Unknown(UnknownId),
}

impl Body {
    fn id(&self) -> Option<ObjectId> {
        match self {
            Self::Committed(id) | Self::Stashed(id, _) | Self::Staged(id, _) => Some(*id),
            _ => None,
        }
    }

    /// Is it work from before the command that no commit holds?
    fn is_work(&self) -> bool {
        !matches!(self, Self::Committed(_) | Self::Submodule(_) | Self::Made)
    }
}

impl From<Version> for Body {
    fn from(version: Version) -> Self {
        match version.kind {
            // A folder that a sparse index leaves out is as closed to us as a submodule.
            EntryKind::Commit | EntryKind::Tree => Self::Submodule(version.id),
            _ => Self::Committed(version.id),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Flag {
    #[default]
    None,
    Conflicted,
    /// `--intent-to-add`.
    Placeholder,
    /// Git does not notice changes to it, but does overwrite it.
    AssumedUnchanged,
    /// Git leaves it alone.
    Skipped,
}

#[derive(Clone, Default)]
struct File {
    name: Rc<str>,
    /// What `HEAD` had before the command.
    first_head: Option<Body>,
    head: Option<Body>,
    index: Option<Body>,
    flag: Flag,
    written: Option<Rc<Written>>,
}

/// What git put on the disk. The overlay does not show it, so it holds while the overlay stays as it was.
struct Written {
    over: Vec<Node>,
    body: Option<Body>,
}

/// What one action costs.
#[derive(Debug, Default)]
pub struct Outcome {
    /// Tracked files whose uncommitted work is lost.
    pub reverted: Vec<Entry>,
    /// Files that git's own merge wrote, and that nobody has touched since.
    pub edited: Vec<Entry>,
    /// Ignored files that give way to tracked ones.
    pub replaced: Vec<Entry>,
    /// Untracked files and folders that are lost.
    pub deleted: Vec<Entry>,
    /// Stashes and staged versions that are lost.
    pub dropped: Vec<GitRecord>,
    /// Staged versions that leave the index while their files stay.
    pub unstaged: Vec<GitRecord>,
    /// Paths that are gone afterwards, at a loss or not.
    pub removed: Vec<AbsPath>,
    /// The roots of the submodules that it reaches.
    pub submodules: Vec<AbsPath>,
    /// It checks out a commit that we cannot see, which may have a file where an untracked one is.
    pub is_unsure: bool,
    pub is_refused: bool,
}

pub struct Model<'w> {
    world: &'w World,
    facts: Option<Rc<Repository>>,
    /// The index and `HEAD` before the command.
    status: Option<Status>,
    case: Case,
    root: AbsPath,
    overlay: Overlay,
    /// By `key`. A file that is not here is as the index has it, and the same in `HEAD`.
    files: BTreeMap<Rc<str>, File>,
    head_has_moved: bool,
    /// Work that the command has committed.
    committed: BTreeSet<Body>,
    merge: OnceCell<Result<Merge>>,
    /// An operation that the command has started, and that may have stopped at a conflict.
    started: Option<Operation>,
    stashes: Stashes,
    references: References,
    displaced: Vec<(Rc<str>, Body)>,
    outcome: Outcome,
}

impl<'w> Model<'w> {
    pub fn load(world: &'w World, tree: &WorkTree, scope: &str) -> Result<Self> {
        let facts = tree.facts.as_deref();
        let mut model = Self {
            world,
            facts: tree.facts.clone(),
            status: facts.map(|facts| facts.status(&facts.root().join(scope))).transpose()?,
            case: facts.map(|facts| facts.rule_source().case()).transpose()?.unwrap_or_default(),
            root: tree.root.clone(),
            overlay: Overlay::default(),
            files: BTreeMap::new(),
            head_has_moved: false,
            committed: BTreeSet::new(),
            merge: OnceCell::new(),
            started: None,
            stashes: Stashes::default(),
            references: References::new(tree.facts.clone()),
            displaced: Vec::new(),
            outcome: Outcome::default(),
        };
        let unusual = model.status.iter().flat_map(|status| status.unusual(None)).collect();
        model.take_in(unusual);
        Ok(model)
    }

    /// Says where the work tree is now, and what the shell has done to the files.
    pub fn look_at(&mut self, root: &AbsPath, overlay: &Overlay) {
        (self.root, self.overlay) = (root.clone(), overlay.clone());
    }

    pub fn replay(&mut self, step: &Step) -> Result<()> {
        self.look_at(&step.tree.root, &step.files);
        self.apply(&step.action)?;
        if let Action::Combine { operation, .. } = step.action {
            self.note_start(operation)?;
        }
        (self.displaced, self.outcome) = Default::default();
        Ok(())
    }

    pub fn perform(&mut self, action: &Action) -> Result<Outcome> {
        self.apply(action)?;
        for (name, body) in std::mem::take(&mut self.displaced) {
            // After `git add f; git reset`, `f` itself still has what was staged. Unstaging loses only a version that
            // was staged before the command and is no longer in the file.
            let is_at_stake = match &body {
                Body::Staged(id, path) if action.only_unstages() => !self.file_holds(path, *id),
                _ => body.is_work() && !action.only_unstages(),
            };
            if is_at_stake && !self.is_kept(&name, &body)? {
                self.lose(&name, body)?;
            }
        }
        let mut outcome = std::mem::take(&mut self.outcome);
        if action.only_unstages() {
            outcome.unstaged = std::mem::take(&mut outcome.dropped);
        }
        // The same contents may have left both the index and the disk.
        outcome.reverted.sort_by(|one, other| one.path.cmp(&other.path));
        outcome.reverted.dedup();
        outcome.dropped.dedup();
        Ok(outcome)
    }

    /// Notes the loss by where the contents are before the command, since that is what can be copied.
    fn lose(&mut self, name: &str, body: Body) -> Result<()> {
        let is_merge_result = self.is_merge_result(name, &body)?;
        let origin = match body {
            Body::Committed(_) | Body::Submodule(_) | Body::Made => return Ok(()),
            Body::Stashed(_, stash) => {
                self.lose_stash(&stash);
                return Ok(());
            }
            Body::Staged(id, path) if !self.file_holds(&path, id) => {
                let mode = self.staged_version(&path).map_or(REGULAR_FILE, Version::mode);
                let record = GitRecord::Staged { path, blob: id.to_string(), mode };
                self.outcome.dropped.extend((!is_merge_result).then_some(record));
                return Ok(());
            }
            Body::Staged(_, origin) | Body::OnDisk(origin) => Origin::Disk(origin),
            Body::Unknown(id) => Origin::Unknown(id),
        };
        let kind =
            origin.backing().and_then(|path| self.world.meta(path)).map_or(Kind::File, |meta| meta.kind);
        let losses = if is_merge_result { &mut self.outcome.edited } else { &mut self.outcome.reverted };
        losses.push(Entry { path: self.root.join(name), node: Node::unchanged(kind, origin) });
        Ok(())
    }

    fn lose_stash(&mut self, stash: &StoredStash) {
        let record = GitRecord::Stash { commit: stash.id.to_string(), message: stash.message.clone() };
        if !self.outcome.dropped.contains(&record) {
            self.outcome.dropped.push(record);
        }
    }

    fn staged_version(&self, path: &AbsPath) -> Option<Version> {
        let (facts, status) = self.facts.as_deref().zip(self.status.as_ref())?;
        let name = mark::to_bytes(path.below(facts.root())?);
        Some(status.tracked(&name).next()?.entry?.version)
    }

    /// Can git give these contents of a file back, or are they still on the disk?
    fn is_kept(&self, name: &str, body: &Body) -> Result<bool> {
        Ok(self.on_disk(name).is_some_and(|now| self.are_same(body, &now)) || self.is_in_git(name, body)?)
    }

    fn is_in_git(&self, name: &str, body: &Body) -> Result<bool> {
        let file = self.file(name);
        let mut copies = file.iter().flat_map(|file| [&file.head, &file.index]).flatten();
        Ok(!body.is_work()
            || self.committed.contains(body)
            || copies.any(|copy| self.are_same(body, copy))
            || self.is_incoming(name, body)?
            || self.is_stashed(name, body)?)
    }

    fn in_time(&self) -> Result<()> {
        if self.world.is_out_of_time() { Err(Obstacle::Unreadable) } else { Ok(()) }
    }
}

impl File {
    fn new(facts: &Repository, Tracked { name, entry, committed }: Tracked) -> Self {
        let flag = match entry {
            Some(entry) if entry.is_conflicted() => Flag::Conflicted,
            Some(entry) if entry.is_placeholder() => Flag::Placeholder,
            Some(entry) if entry.skips_worktree() => Flag::Skipped,
            Some(entry) if entry.is_overlooked() => Flag::AssumedUnchanged,
            _ => Flag::None,
        };
        let index = entry.map(|entry| match Body::from(entry.version) {
            _ if matches!(flag, Flag::Conflicted | Flag::Placeholder) => Body::Made,
            Body::Committed(id) if committed.is_none_or(|head| head.id != id) => {
                Body::Staged(id, facts.root().join(&name))
            }
            body => body,
        });
        let head = committed.map(Body::from);
        Self { name: name.into(), first_head: head.clone(), head, index, flag, written: None }
    }

    fn is_submodule(&self) -> bool {
        matches!(self.index, Some(Body::Submodule(_)))
    }

    /// Does git notice changes to it on the disk?
    fn is_watched(&self) -> bool {
        !self.is_submodule() && !matches!(self.flag, Flag::AssumedUnchanged | Flag::Skipped)
    }

    fn matches(&self, paths: &Pathspec) -> bool {
        paths.matches(&self.name) || self.is_submodule() && paths.matches(&format!("{}/", self.name))
    }
}
