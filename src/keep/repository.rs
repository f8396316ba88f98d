//! Reads from a repository what a stash, a branch or a staged version needs in order to come back.

use std::collections::HashSet;
use std::rc::Rc;
use std::time::Instant;

use gix_hash::ObjectId;
use gix_object::Kind;

use super::blobs::Writer;
use super::call::{Item, What};
use super::entry::{GitCopy, Object, Record};
use super::{Keeper, NoCopy};
use crate::effect::GitRecord;
use crate::world::git::{GitError, Repository, Status, Tracked};
use crate::world::mark;
use crate::world::path::AbsPath;

impl From<GitError> for NoCopy {
    fn from(_: GitError) -> Self {
        Self::Unreadable
    }
}

/// All that one call destroys. None of it can be counted on to hold the rest.
pub struct Doomed<'a>(&'a [Item]);

impl<'a> Doomed<'a> {
    pub fn by(items: &'a [Item]) -> Self {
        Self(items)
    }

    /// Is the folder destroyed, or a part of it?
    pub fn has_path(&self, folder: &AbsPath) -> bool {
        self.0.iter().any(|item| {
            matches!(&item.what, What::Path { path, .. } if folder.is_within(path) || path.is_within(folder))
        })
    }

    fn has_reference(&self, name: &str, target: ObjectId) -> bool {
        self.0.iter().any(|item| match &item.what {
            What::Git { record: GitRecord::Reference { name: doomed, .. }, .. } => doomed == name,
            What::Git { record: GitRecord::Commits { tips, .. }, .. } => {
                tips.iter().any(|tip| id(tip) == Some(target))
            }
            _ => false,
        })
    }
}

/// The objects to copy, each with its size.
#[derive(Default)]
pub struct Reach {
    repository: Option<Rc<Repository>>,
    objects: Vec<(ObjectId, u64)>,
}

impl Reach {
    pub fn count(&self) -> usize {
        self.objects.len()
    }

    pub fn bytes(&self) -> u64 {
        self.objects.iter().map(|(_, size)| size).sum()
    }

    pub fn copy(&self, writer: &mut Writer) -> Result<Vec<Object>, NoCopy> {
        let Some(repository) = &self.repository else { return Ok(Vec::new()) };
        let copy = |&(id, size)| {
            let (kind, data) = repository.object(id)?;
            Ok(Object { kind: kind.to_string(), size, contents: writer.add_bytes(&data)? })
        };
        self.objects.iter().map(copy).collect()
    }
}

impl Keeper<'_> {
    pub(super) fn repository(&self, root: &AbsPath) -> Option<Rc<Repository>> {
        self.world.git.repository_rooted_at(root).ok().flatten()
    }

    pub(super) fn git_copy(&self, root: &AbsPath, record: &GitRecord, objects: Vec<Object>) -> GitCopy {
        let git_dir =
            self.repository(root).map_or_else(|| root.join(".git"), |found| found.common_dir().clone());
        GitCopy { root: root.clone(), git_dir, record: record.into(), objects, is_whole: true }
    }

    /// What only this record reaches. With no `doomed`, a stash's base is taken to last, which spares a walk through history.
    pub(super) fn reach(
        &self,
        root: &AbsPath,
        record: &GitRecord,
        doomed: Option<&Doomed>,
        deadline: Instant,
    ) -> Result<Reach, NoCopy> {
        let repository = self.repository(root).ok_or(NoCopy::Unreadable)?;
        let (mut ids, mut tips, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        for name in Record::from(record).object_names() {
            let (tags, kind, id) = repository.peel(id(name).ok_or(NoCopy::Unreadable)?)?;
            ids.extend(tags);
            match kind {
                Kind::Commit => tips.push(id),
                Kind::Tree => ids.extend(repository.objects_added_to(Vec::new(), id, &mut seen)?),
                Kind::Blob | Kind::Tag => ids.push(id),
            }
        }
        let mut commits = unshared_commits(&repository, record, &tips, doomed)?.into_iter();
        let (mut objects, mut bytes) = (Vec::new(), 0);
        loop {
            for id in ids {
                let size = repository.object(id)?.1.len() as u64;
                objects.push((id, size));
                bytes += size;
                if bytes > self.call_bytes() {
                    return Err(NoCopy::TooLarge);
                } else if Instant::now() > deadline {
                    return Err(NoCopy::OutOfTime);
                }
            }
            let Some(commit) = commits.next() else {
                return Ok(Reach { repository: Some(repository), objects });
            };
            ids = repository.objects_added_by(commit, &mut seen)?;
            ids.push(commit);
        }
    }

    /// Zero for the newest stash, and for what is no stash.
    pub(super) fn age_of_stash(&self, copy: &GitCopy) -> usize {
        let Record::Stash { commit, .. } = &copy.record else { return 0 };
        let stashes =
            self.repository(&copy.root).and_then(|repository| repository.stashes().ok()).unwrap_or_default();
        stashes.iter().position(|stash| Some(stash.id) == id(commit)).unwrap_or(0)
    }

    /// Does the repository have this, where it was?
    pub(super) fn is_in_place(&self, copy: &GitCopy) -> bool {
        let Some(repository) = self.repository(&copy.root) else { return false };
        let is_there = || {
            Ok::<_, GitError>(match &copy.record {
                Record::Stash { commit, .. } => {
                    repository.stashes()?.iter().any(|stash| Some(stash.id) == id(commit))
                }
                // A branch that has only moved on has lost nothing.
                Record::Reference { name, target } => {
                    match repository.reference_target(name)?.zip(id(target)) {
                        Some((now, then)) if now != then && name.starts_with("refs/heads/") => {
                            repository.object(then).is_ok()
                                && repository.reached_only_by(&[then], &[now]).count == 0
                        }
                        Some((now, then)) => now == then,
                        None => false,
                    }
                }
                Record::Staged { path, blob, .. } => tracked(&copy.root, &repository.status(path)?, path)
                    .and_then(|tracked| tracked.entry)
                    .is_some_and(|entry| Some(entry.version.id) == id(blob)),
                Record::Commits { tips } => {
                    let tips: Vec<_> = tips.iter().filter_map(|tip| id(tip)).collect();
                    let mut others: Vec<_> = repository.references()?.into_values().collect();
                    others.extend(repository.remembered_by_head()?);
                    tips.iter().all(|tip| repository.object(*tip).is_ok())
                        && repository.reached_only_by(&tips, &others).count == 0
                }
            })
        };
        is_there().unwrap_or(false)
    }
}

fn unshared_commits(
    repository: &Repository,
    record: &GitRecord,
    tips: &[ObjectId],
    doomed: Option<&Doomed>,
) -> Result<Vec<ObjectId>, NoCopy> {
    let Some(first) = tips.first() else { return Ok(Vec::new()) };
    let stash_alone = || {
        let parents = repository.commit(&first.to_string())?.map(|commit| commit.parents).unwrap_or_default();
        Ok([*first].into_iter().chain(parents.into_iter().skip(1)).collect())
    };
    let Some(doomed) = doomed else { return stash_alone() };
    let mut references = repository.references()?;
    references.retain(|name, target| name != "refs/stash" && !doomed.has_reference(name, *target));
    let mut unshared = repository.reached_only_by(tips, &Vec::from_iter(references.into_values()));
    // Fewer than the call loses: it rewrites the other references too.
    if matches!(record, GitRecord::Commits { count, .. } if unshared.count < *count) {
        unshared = repository.reached_only_by(tips, &[]);
    }
    match record {
        _ if !unshared.is_cut_short => Ok(unshared.commits),
        GitRecord::Stash { .. } => stash_alone(),
        _ => Err(NoCopy::TooLarge),
    }
}

impl Record {
    /// The ids of the objects that it points to.
    pub(super) fn object_names(&self) -> &[String] {
        match self {
            Self::Stash { commit: name, .. }
            | Self::Reference { target: name, .. }
            | Self::Staged { blob: name, .. } => std::slice::from_ref(name),
            Self::Commits { tips } => tips,
        }
    }
}

pub fn id(hex: &str) -> Option<ObjectId> {
    ObjectId::from_hex(hex.as_bytes()).ok()
}

pub fn tracked(root: &AbsPath, status: &Status, file: &AbsPath) -> Option<Tracked> {
    let name = file.below(root)?;
    status.tracked(&mark::to_bytes(name)).next().filter(|tracked| tracked.name.len() == name.len())
}

pub fn committed_blob(root: &AbsPath, status: &Status, file: &AbsPath) -> Option<ObjectId> {
    Some(tracked(root, status, file)?.committed?.id)
}

/// The files that a stash changes or adds, each with its blob unless the stash deletes it.
pub fn stashed_files(repository: &Repository, stash: &str) -> Option<Vec<(AbsPath, Option<ObjectId>)>> {
    let tree = |revision: &str| Some(repository.commit(&format!("{stash}{revision}")).ok()??.tree);
    let base = tree("^1")?;
    let mut files = repository.changes(base, tree("")?).ok()?;
    files.extend(repository.changes(base, tree("^2")?).ok()?);
    if let Some(untracked) = tree("^3") {
        files.extend(
            repository.files_in(untracked, "").ok()?.into_iter().map(|(name, version)| (name, Some(version))),
        );
    }
    Some(
        files
            .into_iter()
            .map(|(name, version)| (repository.root().join(&name), version.map(|version| version.id)))
            .collect(),
    )
}
