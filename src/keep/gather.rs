//! Works out what copying a path would take, without reading or writing any contents.

use std::collections::{HashMap, HashSet};
use std::time::Instant;

use super::blobs::SMALL;
use super::entry::{Body, Node, Why};
use super::repository::committed_blob;
use super::{Keeper, NoCopy, files};
use crate::world::disk::{self, Kind};
use crate::world::git::FileState;
use crate::world::path::AbsPath;

/// Below this, committed files are copied like any other: that is quicker than asking git, and outlives the repository.
const WORTH_ASKING_GIT: u64 = 16 << 20;
/// No more could be copied in a call's time, and the list must not fill the memory.
const MAX_NODES: usize = 200_000;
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
                // Of other folders, git may hold enough to make the rest fit.
                if why == Why::Generated && bytes > self.call_bytes() || gathered.nodes.len() > MAX_NODES {
                    return Err(NoCopy::TooLarge);
                }
                pending.extend((kind == Kind::Folder).then(|| node.path.clone()));
                gathered.nodes.push(node);
            }
        }
        Ok(())
    }

    /// A folder of work must not go without a copy because of the logs and caches in it.
    pub(super) fn shed_generated(&self, gathered: &mut Gathered, deadline: Instant) {
        // Such a folder is here because it is protected, or is itself what may go.
        let is_all_output = |top: &Node| self.is_tools_output(&top.path, Kind::Folder);
        if gathered.bytes() <= self.call_bytes() || gathered.nodes.first().is_none_or(is_all_output) {
            return;
        }
        let mut shed = HashSet::new();
        for node in gathered.nodes.iter().skip(1).take_while(|_| Instant::now() < deadline) {
            let kind = if node.body == Body::Folder { Kind::Folder } else { Kind::File };
            let is_worth_a_look = (kind == Kind::Folder || node.stat.size > SMALL)
                && !node.path.names().any(|name| name == ".git");
            if shed.contains(&node.path.join(".."))
                || is_worth_a_look && self.is_tools_output(&node.path, kind)
            {
                shed.insert(node.path.clone());
            }
        }
        gathered.nodes.retain(|node| !shed.contains(&node.path));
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
        let mut statuses = HashMap::new();
        let mut repositories = HashMap::new();
        let Gathered { nodes, left_out, .. } = gathered;
        let wanted = nodes.iter_mut().filter(|node| Gathered::is_wanted(left_out, node));
        for node in wanted.take_while(|_| Instant::now() < deadline) {
            let lasting = |folder: &AbsPath| {
                let repository = self.world.git.repository_at(folder).ok()??;
                (!is_doomed(&repository.common_dir().join("objects"))).then_some(repository)
            };
            let Some(repository) = repositories.entry(node.path.join("..")).or_insert_with_key(lasting)
            else {
                continue;
            };
            let root = repository.root();
            let status = || repository.status(if root.is_within(&top) { root } else { &top }).ok();
            if let Some(status) = statuses.entry(root.clone()).or_insert_with(status)
                && let Some(blob) = committed_blob(root, status, &node.path)
                && self
                    .world
                    .disk
                    .stat(&node.path)
                    .is_ok_and(|meta| status.of(&node.path, &meta) == FileState::Committed)
            {
                node.body = Body::Committed {
                    root: root.clone(),
                    git_dir: repository.common_dir().clone(),
                    blob: blob.to_string(),
                };
            }
        }
    }
}
