//! Lists a project's uncommitted work: changed, staged, untracked, and ignored but not build output; and its stashes.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::rc::Rc;
use std::time::Instant;

use super::entry::{Body, Listed, Node, Why, key};
use super::repository::committed_blob;
use super::{Keeper, files};
use crate::effect::GitRecord;
use crate::world::disk::Kind;
use crate::world::git::{FileState, Repository};
use crate::world::path::AbsPath;

/// Writing a longer listing would take too much of a checkpoint's time.
const MAX_FILES: usize = 30_000;
/// A folder with more names than this is data, and waits for the others.
const CROWD: usize = 1000;
/// A cache with millions of files must not slow down every turn.
const MAX_GENERATED_FILES: usize = 1000;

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

    pub fn sort(&mut self) {
        self.files.sort_by(|one, other| one.item.path.cmp(&other.item.path));
        self.files.dedup_by(|one, other| one.item.path == other.item.path);
    }

    fn add(&mut self, path: AbsPath, why: Why, committed: Option<u64>) {
        let node = files::look(&path).ok().and_then(|(kind, stat)| Node::of(path, kind, stat));
        self.files.extend(node.map(|item| Listed { item, why, committed }));
    }

    fn add_folders_above(&mut self, root: &AbsPath) {
        let mut folders = BTreeSet::new();
        for file in &self.files {
            for folder in file.item.path.ancestors().skip(1) {
                if !folder.is_strictly_within(root) || !folders.insert(folder) {
                    break;
                }
            }
        }
        folders.into_iter().for_each(|folder| self.add(folder, Why::Persons, None));
    }
}

/// A huge folder of data must not use up the time before a small one of drafts is seen.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Untracked,
    Ignored,
    Crowded,
    /// Logs, caches and the like.
    Generated,
}

struct Walk<'a> {
    keeper: &'a Keeper<'a>,
    own_folder: Option<AbsPath>,
    deadline: Instant,
    scan: Scan,
    /// Folders of which git has nothing: the next stage's first, and in each the nearest first.
    pending: BTreeMap<Stage, VecDeque<AbsPath>>,
}

impl Keeper<'_> {
    pub(super) fn scan(&self, root: &AbsPath, deadline: Instant) -> Scan {
        let (scan, pending) = Default::default();
        let mut walk = Walk { keeper: self, own_folder: self.own_folder(), deadline, scan, pending };
        // A project may lie in a repository that knows nothing of it, such as one of dotfiles.
        let holds_it =
            |repository: &Rc<Repository>| repository.root() == root || repository.tracks(root) == Ok(true);
        match self.world.git.repository_at(root).ok().flatten().filter(holds_it) {
            Some(repository) => {
                walk.scan.head = repository.head_tree().ok().flatten().map(|tree| key(tree.as_bytes()));
                walk.list_repository(&repository, root);
            }
            None => walk.push(Stage::Untracked, root.clone()),
        }
        walk.run();
        let mut scan = walk.scan;
        scan.add_folders_above(root);
        scan.sort();
        scan
    }
}

impl Walk<'_> {
    fn push(&mut self, stage: Stage, folder: AbsPath) {
        self.pending.entry(stage).or_default().push_back(folder);
    }

    fn run(&mut self) {
        let mut generated_limit = None;
        while let Some((stage, folder)) =
            self.pending.iter_mut().find_map(|(stage, folders)| Some((*stage, folders.pop_front()?)))
        {
            let listed = self.scan.files.len();
            let limit = if stage == Stage::Generated {
                *generated_limit.get_or_insert(listed + MAX_GENERATED_FILES)
            } else {
                MAX_FILES
            };
            let is_spent = listed >= limit || Instant::now() >= self.deadline;
            if is_spent || self.list_folder(stage, &folder, limit - listed).is_none() {
                self.scan.is_partial |= stage != Stage::Generated;
            }
        }
    }

    /// A repository that cannot be read is a plain folder: all in it is listed.
    fn list_repository(&mut self, repository: &Repository, top: &AbsPath) {
        let root = repository.root();
        let (Ok(found), Ok(status)) = (repository.uncommitted(self.deadline), repository.status(top)) else {
            return self.push(Stage::Untracked, top.clone());
        };
        self.scan.lacks_tracked |= !found.is_complete;
        self.scan.is_partial |= !found.is_complete;
        for stash in repository.stashes().unwrap_or_default() {
            let record = GitRecord::Stash { commit: stash.id.to_string(), message: stash.message };
            self.scan.records.push((root.clone(), record));
        }
        for (path, version) in found.staged.into_iter().filter(|(path, _)| path.is_within(top)) {
            if !self.keeper.world.disk.stat(&path).is_ok_and(|meta| status.holds(&path, &meta, version.id)) {
                let record = GitRecord::Staged { path, blob: version.id.to_string(), mode: version.mode() };
                self.scan.records.push((root.clone(), record));
            }
        }
        for (path, kind, state) in found.paths.into_iter().filter(|(path, ..)| path.is_strictly_within(top)) {
            if kind == Kind::Folder {
                self.queue(if state == FileState::Ignored { Stage::Ignored } else { Stage::Untracked }, path);
            } else if state == FileState::Ignored && self.keeper.is_tools_output(&path, kind) {
                self.scan.add(path, Why::Generated, None);
            } else {
                let blob = committed_blob(root, &status, &path);
                self.scan.add(path, Why::Persons, blob.map(|blob| key(blob.as_bytes())));
            }
        }
    }

    fn queue(&mut self, stage: Stage, folder: AbsPath) {
        let world = self.keeper.world;
        if Instant::now() > self.deadline {
            self.scan.is_partial = true;
            self.scan.lacks_tracked |= !files::is_missing(&folder.join(".git"));
        } else if Some(&folder) == self.own_folder.as_ref() || world.is_build_output(&folder, Kind::Folder) {
            // Neither is anybody's work.
        } else if let Some(repository) = self.keeper.repository(&folder) {
            self.list_repository(&repository, &folder);
        } else if world.is_generated(&folder, Kind::Folder) {
            self.push(Stage::Generated, folder);
        } else {
            self.push(stage, folder);
        }
    }

    /// `None` if it cannot be read, time runs out, or it holds more than there is `room` for.
    fn list_folder(&mut self, stage: Stage, folder: &AbsPath, room: usize) -> Option<()> {
        let most = if stage < Stage::Crowded { CROWD } else { room };
        let children = files::children(folder).ok()?.take_while(|_| Instant::now() < self.deadline);
        let children: Vec<_> = children.take(most + 1).collect();
        if children.len() > most && stage < Stage::Crowded {
            self.push(Stage::Crowded, folder.clone());
            return Some(());
        }
        let is_whole =
            children.len() <= most && children.iter().all(Result::is_ok) && Instant::now() < self.deadline;
        let why = if stage == Stage::Generated { Why::Generated } else { Why::Persons };
        if children.is_empty() {
            self.scan.add(folder.clone(), why, None);
        }
        for (path, kind, stat) in children.into_iter().flatten() {
            match kind {
                _ if path.name() == Some(".git") || Some(&path) == self.own_folder.as_ref() => {}
                Kind::Folder if stage == Stage::Generated => self.push(stage, path),
                Kind::Folder => self.queue(stage, path),
                _ => self.scan.files.extend(Node::of(path, kind, stat).map(|item| Listed {
                    item,
                    why,
                    committed: None,
                })),
            }
        }
        is_whole.then_some(())
    }
}

impl Listed<Node> {
    pub(super) fn is_folder(&self) -> bool {
        self.item.body == Body::Folder
    }
}
