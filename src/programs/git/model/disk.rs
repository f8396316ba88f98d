//! What each name holds on the disk, after the shell's steps and git's own.

use gix_hash::ObjectId;

use super::{Body, File, Model};
use crate::world::disk::Kind;
use crate::world::mark;
use crate::world::overlay::{Content, Node, Origin};
use crate::world::path::AbsPath;
use crate::world::view::{Entry, Follow, View};

impl Model<'_> {
    pub(super) fn view(&self) -> View<'_> {
        View::new(self.world, &self.overlay)
    }

    /// What the overlay may have at a name. Git never looks through a link to a folder.
    pub(super) fn entries(&self, name: &str) -> Vec<Entry> {
        let path = self.root.join(name);
        let mut entries = self.view().find(&path, Follow::Never).entries;
        entries.retain(|entry| entry.path.as_str().eq_ignore_ascii_case(path.as_str()));
        entries
    }

    pub(super) fn nodes(&self, name: &str) -> Vec<Node> {
        self.entries(name).into_iter().map(|entry| entry.node).collect()
    }

    /// What git has put at a name, unless the shell has touched it since.
    pub(super) fn written(&self, name: &str) -> Option<&Option<Body>> {
        let written = self.held(name)?.written.as_deref()?;
        (written.over == self.nodes(name)).then_some(&written.body)
    }

    /// What a file holds now. Of several possibilities, the worst to lose.
    pub(super) fn on_disk(&self, name: &str) -> Option<Body> {
        match self.written(name) {
            Some(body) => body.clone(),
            None => self
                .as_staged(name)
                .or_else(|| self.nodes(name).iter().filter_map(|node| self.body_of(node)).max()),
        }
    }

    /// Nearly every file is untouched, and is answered here by one look that nothing has to remember.
    fn as_staged(&self, name: &str) -> Option<Body> {
        let file = self.file(name)?;
        let (status, staged) = self.status.as_ref().zip(file.index.as_ref())?;
        let path = self.root.join(name);
        let is_touched = |path: AbsPath| self.overlay.slot(&path, self.world.flavor()).is_some();
        if !self.overlay.is_empty() && path.ancestors().any(is_touched) {
            return None;
        }
        status.holds(&path, &self.world.disk.stat(&path).ok()?, staged.id()?).then(|| staged.clone())
    }

    fn body_of(&self, node: &Node) -> Option<Body> {
        match &node.origin {
            Origin::Unknown(id) => Some(Body::Unknown(*id)),
            _ if !matches!(node.kind, Kind::File | Kind::Link) => None,
            Origin::Copy(_) | Origin::Made => Some(Body::Made),
            Origin::Disk(origin) => Some(match self.stored_copy_of(origin) {
                Some(body) if node.content == Content::Original => body,
                Some(_) => Body::Made,
                None => Body::OnDisk(origin.clone()),
            }),
        }
    }

    /// The version in the index or `HEAD` that a file on the disk equals.
    fn stored_copy_of(&self, origin: &AbsPath) -> Option<Body> {
        let (facts, status) = self.facts.as_deref().zip(self.status.as_ref())?;
        let tracked = status.tracked(&mark::to_bytes(origin.below(facts.root())?)).collect::<Vec<_>>();
        let mut versions = tracked.into_iter().flat_map(|tracked| {
            let side =
                tracked.entry.filter(|entry| entry.is_conflicted()).map(|entry| Body::from(entry.version));
            let File { index, head, .. } = File::new(facts, tracked);
            [side, index.clone(), head.filter(|head| index.as_ref() != Some(head))]
        });
        versions.find_map(|body| body.filter(|body| body.id().is_some_and(|id| self.file_holds(origin, id))))
    }

    pub(super) fn file_holds(&self, origin: &AbsPath, id: ObjectId) -> bool {
        self.status
            .as_ref()
            .zip(self.world.meta(origin))
            .is_some_and(|(status, meta)| status.holds(origin, &meta, id))
    }

    pub(super) fn are_same(&self, one: &Body, other: &Body) -> bool {
        let holds = |body: &Body, id| match body {
            Body::OnDisk(origin) => self.file_holds(origin, id),
            _ => body.id() == Some(id),
        };
        one == other
            || other.id().is_some_and(|id| holds(one, id))
            || one.id().is_some_and(|id| holds(other, id))
    }
}
