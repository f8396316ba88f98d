//! Works out what copying a path would take, without reading or writing any contents.

use std::collections::{HashMap, HashSet};
use std::time::Instant;

use super::entry::{Body, Node, Why};
use super::{Keeper, NoCopy, files};
use crate::world::disk::{self, Kind};
use crate::world::git::{FileState, Status};
use crate::world::path::AbsPath;

/// Below this, committed files are copied like any other: that is quicker than asking git, and outlives the repository.
const WORTH_ASKING_GIT: u64 = 4 << 20;
/// What a node adds to the store besides its contents.
pub const NODE_BYTES: u64 = 256;

#[derive(Debug, Default)]
pub struct Gathered {
    /// The first is the path itself. Those that are `NotCopied` are to be copied, but for the `left_out`.
    pub nodes: Vec<Node>,
    pub left_out: HashSet<AbsPath>,
    /// Why the copy will not be whole.
    pub flaw: Option<NoCopy>,
}

impl Gathered {
    pub fn is_wanted(left_out: &HashSet<AbsPath>, node: &Node) -> bool {
        node.body == Body::NotCopied && (left_out.is_empty() || !left_out.contains(&node.path))
    }

    pub fn wanted(&self) -> impl Iterator<Item = &Node> {
        self.nodes.iter().filter(|node| Self::is_wanted(&self.left_out, node))
    }

    pub fn bytes(&self) -> u64 {
        self.wanted().fold(0, |sum, node| sum.saturating_add(node.stat.size))
    }

    /// Leaves only a note that the path was there.
    pub fn give_up(&mut self, why: NoCopy) {
        self.nodes.truncate(1);
        if let Some(node) = self.nodes.pop() {
            self.leave_out(node, why);
        }
        self.flaw = Some(why);
    }

    fn leave_out(&mut self, node: Node, why: NoCopy) {
        self.flaw.get_or_insert(why);
        self.left_out.insert(node.path.clone());
        self.nodes.push(Node { body: Body::NotCopied, ..node });
    }
}

impl Keeper<'_> {
    /// Only the path itself, for a loss that gets no copy.
    pub(super) fn note(&self, path: &AbsPath, why: NoCopy) -> Gathered {
        let node = files::look(path).ok().and_then(|(kind, stat)| Node::of(path.clone(), kind, stat));
        let mut gathered = Gathered { nodes: node.into_iter().collect(), ..Gathered::default() };
        gathered.give_up(why);
        gathered
    }

    pub(super) fn gather(&self, path: &AbsPath, spared: &[AbsPath], why: Why, deadline: Instant) -> Gathered {
        let (kind, stat) = match files::look(path) {
            Ok(found) => found,
            Err(error) if disk::is_absence(&error) => return Gathered::default(),
            Err(_) => return self.note(path, NoCopy::Unreadable),
        };
        if self.excluded.covers(path, kind) {
            return self.note(path, NoCopy::Excluded);
        }
        // The paths that the guard hands over hold no link, so a file needs only the cheap comparison.
        let own_folder =
            if kind == Kind::Folder { self.own_folder() } else { AbsPath::from_native(self.store.folder()) };
        if own_folder.is_some_and(|own| own.is_within(path) || path.is_within(&own)) {
            return self.note(path, NoCopy::HoldsTheStore);
        }
        let mut gathered = Gathered::default();
        gathered.nodes.extend(Node::of(path.clone(), kind, stat));
        if kind == Kind::Folder
            && let Err(why) = self.walk(path, spared, why, deadline, &mut gathered)
        {
            gathered.give_up(why);
        }
        gathered
    }

    fn walk(
        &self,
        top: &AbsPath,
        spared: &[AbsPath],
        why: Why,
        deadline: Instant,
        gathered: &mut Gathered,
    ) -> Result<(), NoCopy> {
        let spared: HashSet<&AbsPath> = spared.iter().collect();
        let skips_build_output = why != Why::Generated && !self.world.is_build_output(top, Kind::Folder);
        let mut bytes = 0u64;
        let mut pending = vec![top.clone()];
        while let Some(folder) = pending.pop() {
            let Ok(children) = files::children(&folder) else {
                gathered.flaw.get_or_insert(NoCopy::Unreadable);
                continue;
            };
            let is_gits_own = folder.names().any(|name| name == ".git");
            for child in children {
                if Instant::now() > deadline {
                    return Err(NoCopy::OutOfTime);
                }
                let Ok((path, kind, stat)) = child else {
                    gathered.flaw.get_or_insert(NoCopy::Unreadable);
                    continue;
                };
                let may_be_built = kind == Kind::Folder && skips_build_output && !is_gits_own;
                if spared.contains(&path) || may_be_built && self.world.is_build_output(&path, kind) {
                    continue;
                }
                let Some(node) = Node::of(path, kind, stat) else { continue };
                if self.excluded.covers(&node.path, kind) {
                    gathered.leave_out(node, NoCopy::Excluded);
                    continue;
                }
                bytes = bytes.saturating_add(stat.size);
                // git holds none of it, so there is no need to see the rest.
                if why == Why::Generated && bytes > self.call_bytes() {
                    return Err(NoCopy::TooLarge);
                }
                pending.extend((kind == Kind::Folder).then(|| node.path.clone()));
                gathered.nodes.push(node);
            }
        }
        Ok(())
    }

    /// Where there is much to copy, notes which blob holds each committed file. `is_doomed` tells what the call destroys.
    pub(super) fn lean_on_git(
        &self,
        gathered: &mut Gathered,
        is_doomed: &dyn Fn(&AbsPath) -> bool,
        deadline: Instant,
    ) {
        let Some(top) = gathered.nodes.first().map(|node| node.path.clone()) else { return };
        if gathered.bytes() <= WORTH_ASKING_GIT.min(self.call_bytes()) {
            return;
        }
        let mut statuses: HashMap<AbsPath, Option<(AbsPath, Status)>> = HashMap::new();
        let mut last_folder: Option<(AbsPath, Option<AbsPath>)> = None;
        let Gathered { nodes, left_out, .. } = gathered;
        for node in nodes.iter_mut().filter(|node| Gathered::is_wanted(left_out, node)) {
            if Instant::now() > deadline {
                return;
            }
            let folder = node.path.join("..");
            if last_folder.as_ref().is_none_or(|(last, _)| *last != folder) {
                let repository = self.world.git.repository_at(&folder).ok().flatten();
                let lasting =
                    repository.filter(|repository| !is_doomed(&repository.common_dir().join("objects")));
                let root = lasting.map(|repository| {
                    let root = repository.root().clone();
                    let scope = if root.is_within(&top) { &root } else { &top };
                    let status = || Some((root.clone(), repository.status(scope).ok()?));
                    statuses.entry(root.clone()).or_insert_with(status);
                    root
                });
                last_folder = Some((folder, root));
            }
            let known = last_folder.as_ref().and_then(|(_, root)| statuses.get(root.as_ref()?)?.as_ref());
            if let Some((root, status)) = known
                && let Some(blob) = super::repository::committed_blob(root, status, &node.path)
                && self
                    .world
                    .disk
                    .stat(&node.path)
                    .is_ok_and(|meta| status.of(&node.path, &meta) == FileState::Committed)
            {
                node.body = Body::Committed { root: root.clone(), blob: blob.to_string() };
            }
        }
    }
}
