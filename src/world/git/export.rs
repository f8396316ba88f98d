//! The objects that something would take with it, so that they can be copied out.

use std::collections::{HashMap, HashSet};

use gix_hash::ObjectId;
use gix_object::tree::EntryKind;
use gix_object::{Kind, TagRefIter, TreeRefIter};

use super::{Repository, Result, refs};

impl Repository {
    pub fn object(&self, id: ObjectId) -> Result<(Kind, Vec<u8>)> {
        self.objects.find(id)
    }

    /// Is there a blob with these bytes, whether or not anything reaches it?
    pub fn has_blob_of(&self, bytes: &[u8]) -> bool {
        let id = self
            .layout
            .hash_kind()
            .ok()
            .and_then(|kind| gix_object::compute_hash(kind, Kind::Blob, bytes).ok());
        id.is_some_and(|id| self.objects.find(id).is_ok())
    }

    /// What `HEAD` points to, and all that its reflog remembers.
    pub fn remembered_by_head(&self) -> Result<Vec<ObjectId>> {
        let earlier = refs::log(&self.layout, "HEAD")?.into_iter().map(|(id, _)| id);
        Ok(earlier.chain(refs::resolve(&self.layout, "HEAD")?).collect())
    }

    /// The tags that lead from `id` to something else, and what that is.
    pub fn peel(&self, mut id: ObjectId) -> Result<(Vec<ObjectId>, Kind, ObjectId)> {
        let mut tags = Vec::new();
        loop {
            let (kind, data) = self.objects.find(id)?;
            let target =
                (kind == Kind::Tag).then(|| TagRefIter::from_bytes(&data, id.kind()).target_id().ok());
            match target.flatten().filter(|_| !tags.contains(&id)) {
                Some(target) => tags.push(std::mem::replace(&mut id, target)),
                None => return Ok((tags, kind, id)),
            }
        }
    }

    /// The trees and blobs of a commit that none of its parents has under the same name, and that are not in `seen`.
    pub fn objects_added_by(&self, commit: ObjectId, seen: &mut HashSet<ObjectId>) -> Result<Vec<ObjectId>> {
        let commit = self.objects.commit(commit)?;
        // A shallow clone lacks its oldest parents.
        let parents =
            commit.parents.iter().filter_map(|parent| Some(self.objects.commit(*parent).ok()?.tree));
        self.objects_added_to(parents.collect(), commit.tree, seen)
    }

    pub fn objects_added_to(
        &self,
        older: Vec<ObjectId>,
        tree: ObjectId,
        seen: &mut HashSet<ObjectId>,
    ) -> Result<Vec<ObjectId>> {
        let mut added = Vec::new();
        let mut pending = vec![(EntryKind::Tree, tree, older)];
        while let Some((kind, id, older)) = pending.pop() {
            // Git knows the empty tree without storing it.
            if kind == EntryKind::Commit || id.is_empty_tree() || older.contains(&id) || !seen.insert(id) {
                continue;
            }
            added.push(id);
            if kind == EntryKind::Tree {
                let older: Vec<_> = older.into_iter().filter_map(|tree| self.entries_of(tree).ok()).collect();
                for (name, (kind, id)) in self.entries_of(id)? {
                    let alike = older.iter().filter_map(|tree| tree.get(&name));
                    let alike =
                        alike.filter(|(other, _)| (*other == EntryKind::Tree) == (kind == EntryKind::Tree));
                    pending.push((kind, id, alike.map(|(_, id)| *id).collect()));
                }
            }
        }
        Ok(added)
    }

    fn entries_of(&self, tree: ObjectId) -> Result<HashMap<Vec<u8>, (EntryKind, ObjectId)>> {
        let (_, data) = self.objects.find(tree)?;
        let entries = TreeRefIter::from_bytes(&data, tree.kind()).map_while(|entry| entry.ok());
        Ok(entries
            .map(|entry| (entry.filename.to_vec(), (entry.mode.kind(), entry.oid.to_owned())))
            .collect())
    }
}
