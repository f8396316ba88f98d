//! Lists a project's uncommitted work: changed, staged, untracked, and ignored but not build output; and its stashes.

use std::collections::{BTreeSet, VecDeque};
use std::rc::Rc;
use std::time::Instant;

use super::entry::{Body, Listed, Node, Why, key};
use super::repository::committed_blob;
use super::{Keeper, files};
use crate::effect::GitRecord;
use crate::world::disk::Kind;
use crate::world::git::{FileState, Repository, Status};
use crate::world::path::AbsPath;

#[derive(Default)]
pub struct Scan {
    /// Sorted by path, with no copies yet. Folders are those that are empty or hold a listed file.
    pub files: Vec<Listed<Node>>,
    /// Each with the root of its repository.
    pub records: Vec<(AbsPath, GitRecord)>,
    /// The tree of `HEAD`, as a key.
    pub head: Option<u64>,
    /// Some file that git tracks may have been missed.
    pub lacks_tracked: bool,
    /// Some file of any kind may have been missed.
    pub is_partial: bool,
}

impl Scan {
    pub fn file(&self, path: &AbsPath) -> Option<&Listed<Node>> {
        self.files.get(self.files.binary_search_by(|listed| listed.item.path.cmp(path)).ok()?)
    }

    fn add(&mut self, path: AbsPath, committed: Option<u64>) {
        let node = files::look(&path).ok().and_then(|(kind, stat)| Node::of(path, kind, stat));
        self.files.extend(node.map(|item| Listed { item, why: Why::Persons, committed }));
    }
}

struct Tree {
    repository: Rc<Repository>,
    status: Status,
}

struct Walk<'a> {
    keeper: &'a Keeper<'a>,
    own_folder: Option<AbsPath>,
    deadline: Instant,
    scan: Scan,
    tracked: Vec<(AbsPath, Rc<Tree>)>,
    /// Folders of which git has nothing. They come last, and nearest first, since one may be huge.
    untracked: VecDeque<AbsPath>,
}

impl Keeper<'_> {
    pub(super) fn scan(&self, root: &AbsPath, deadline: Instant) -> Scan {
        let (scan, tracked, untracked) = Default::default();
        let mut walk =
            Walk { keeper: self, own_folder: self.own_folder(), deadline, scan, tracked, untracked };
        match self.world.git.repository_at(root) {
            Ok(Some(repository)) => {
                walk.scan.head = repository.head_tree().ok().flatten().map(|tree| key(tree.as_bytes()));
                walk.enter_repository(repository, root);
            }
            _ => walk.untracked.push_back(root.clone()),
        }
        walk.run();
        let mut scan = walk.scan;
        let mut folders = BTreeSet::new();
        for file in &scan.files {
            for folder in file.item.path.ancestors().skip(1) {
                if !folder.is_strictly_within(root) || !folders.insert(folder) {
                    break;
                }
            }
        }
        folders.into_iter().for_each(|folder| scan.add(folder, None));
        scan.files.sort_by(|one, other| one.item.path.cmp(&other.item.path));
        scan.files.dedup_by(|one, other| one.item.path == other.item.path);
        scan
    }
}

impl Walk<'_> {
    fn run(&mut self) {
        while Instant::now() < self.deadline {
            if let Some((folder, tree)) = self.tracked.pop() {
                if self.list_tracked(&folder, &tree).is_none() {
                    (self.scan.lacks_tracked, self.scan.is_partial) = (true, true);
                }
            } else if let Some(folder) = self.untracked.pop_front() {
                self.scan.is_partial |= self.list_untracked(&folder).is_none();
            } else {
                return;
            }
        }
        self.scan.lacks_tracked |= !self.tracked.is_empty();
        self.scan.is_partial |= self.scan.lacks_tracked || !self.untracked.is_empty();
    }

    /// A repository that cannot be read is a plain folder: all in it is listed.
    fn enter_repository(&mut self, repository: Rc<Repository>, top: &AbsPath) {
        let Ok(status) = repository.status(top) else { return self.untracked.push_back(top.clone()) };
        let root = repository.root();
        for stash in repository.stashes().unwrap_or_default() {
            let record = GitRecord::Stash { commit: stash.id.to_string(), message: stash.message };
            self.scan.records.push((root.clone(), record));
        }
        for tracked in status.tracked(&crate::world::mark::to_bytes(top.below(root).unwrap_or_default())) {
            let is_staged = |entry: &_| Some(*entry) != tracked.committed;
            let plain = tracked
                .entry
                .filter(|entry| !entry.is_folder() && !entry.is_placeholder() && !entry.is_conflicted());
            let Some(version) = plain.map(|entry| entry.version).filter(is_staged) else { continue };
            let path = root.join(&tracked.name);
            if !self.keeper.world.disk.stat(&path).is_ok_and(|meta| status.holds(&path, &meta, version.id)) {
                let record = GitRecord::Staged { path, blob: version.id.to_string(), mode: version.mode() };
                self.scan.records.push((root.clone(), record));
            }
        }
        self.tracked.push((top.clone(), Rc::new(Tree { repository, status })));
    }

    fn list_tracked(&mut self, folder: &AbsPath, tree: &Rc<Tree>) -> Option<()> {
        let world = self.keeper.world;
        for child in world.disk.list(folder).ok()? {
            let child = child.ok()?;
            let path = folder.join(&child.name);
            if child.name == ".git" {
                continue;
            } else if child.kind == Kind::Folder {
                if tree.repository.tracks(&path).ok()? && self.keeper.repository(&path).is_none() {
                    self.tracked.push((path, Rc::clone(tree)));
                } else {
                    self.queue(path);
                }
            } else if world
                .disk
                .stat(&path)
                .is_ok_and(|meta| tree.status.of(&path, &meta) != FileState::Committed)
            {
                let blob = committed_blob(tree.repository.root(), &tree.status, &path);
                self.scan.add(path, blob.map(|blob| key(blob.as_bytes())));
            }
        }
        Some(())
    }

    fn queue(&mut self, folder: AbsPath) {
        if Some(&folder) == self.own_folder.as_ref()
            || self.keeper.world.is_build_output(&folder, Kind::Folder)
        {
            return;
        }
        match self.keeper.repository(&folder) {
            Some(repository) => self.enter_repository(repository, &folder),
            None => self.untracked.push_back(folder),
        }
    }

    fn list_untracked(&mut self, folder: &AbsPath) -> Option<()> {
        let mut is_empty = true;
        for child in files::children(folder).ok()? {
            let (path, kind, stat) = child.ok().filter(|_| Instant::now() < self.deadline)?;
            is_empty = false;
            if path.name() == Some(".git") {
                continue;
            } else if kind == Kind::Folder {
                self.queue(path);
            } else {
                let listed = |item| Listed { item, why: Why::Persons, committed: None };
                self.scan.files.extend(Node::of(path, kind, stat).map(listed));
            }
        }
        if is_empty {
            self.scan.add(folder.clone(), None);
        }
        Some(())
    }
}

impl Listed<Node> {
    pub(super) fn is_folder(&self) -> bool {
        self.item.body == Body::Folder
    }
}
