//! One work tree. Nothing is read until it is asked for.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use gix_hash::ObjectId;
use gix_object::tree::EntryKind;

use super::attributes::Attributes;
use super::ignore::{IgnoreRules, RuleSource};
use super::index::Index;
use super::layout::{Layout, locate};
use super::objects::Objects;
use super::status::Status;
use super::{Result, once, optional, read, refs};
use crate::world::environment::Environment;
use crate::world::mark;
use crate::world::path::AbsPath;

/// After so many passes over a large index for single paths, one more reads it whole.
const MAX_PARTIAL_READS: usize = 4;

pub struct Repository {
    pub(super) layout: Rc<Layout>,
    pub(super) ignore_rules: Rc<IgnoreRules>,
    pub(super) attributes: Rc<Attributes>,
    pub(super) objects: Objects,
    /// The parts of the index that were read, or why it could not be.
    index_parts: RefCell<Vec<Result<Rc<Index>>>>,
    head_tree: OnceCell<Result<Option<ObjectId>>>,
}

impl Repository {
    pub(super) fn new(layout: Layout) -> Self {
        let layout = Rc::new(layout);
        Self {
            ignore_rules: Rc::default(),
            attributes: Rc::new(Attributes::new(layout.clone())),
            objects: Objects::new(layout.clone()),
            layout,
            index_parts: RefCell::default(),
            head_tree: OnceCell::new(),
        }
    }

    /// The same work tree, as git sees it with other variables and settings.
    pub fn in_environment(&self, environment: Environment) -> Self {
        Self::new(self.layout.in_environment(environment))
    }

    pub fn root(&self) -> &AbsPath {
        &self.layout.root
    }

    pub fn is_linked_worktree(&self) -> bool {
        self.layout.is_linked_worktree()
    }

    pub fn git_dir(&self) -> &AbsPath {
        &self.layout.git_dir
    }

    /// The git folder that all of the repository's work trees share.
    pub fn common_dir(&self) -> &AbsPath {
        &self.layout.common_dir
    }

    /// Do the rules cover the path, itself or through a folder above it? It may be tracked all the same.
    pub fn is_ignored(&self, path: &AbsPath, is_folder: bool) -> Result<bool> {
        self.ignore_rules.covers(&*self.layout, &self.layout.name_of(path)?, is_folder)
    }

    /// Is the path, or anything below it, in the index?
    pub fn tracks(&self, path: &AbsPath) -> Result<bool> {
        let name = self.layout.name_of(path)?;
        let index = self.index(&name)?;
        Ok(index.entries.within(&name).next().is_some() || index.hides(&name))
    }

    /// Prepares to tell the state of one file, or of any file in one folder.
    pub fn status(&self, path: &AbsPath) -> Result<Status> {
        Status::new(self, &self.layout.name_of(path)?)
    }

    /// A file's bytes as `HEAD` has them.
    pub fn committed_bytes(&self, file: &AbsPath) -> Result<Option<Vec<u8>>> {
        let name = mark::from_bytes(&self.layout.name_of(file)?);
        let Some(tree) = self.head_tree()? else { return Ok(None) };
        let mut files = self.files_in(tree, &name)?.into_iter();
        let found =
            files.find(|(found, version)| found.len() == name.len() && version.kind != EntryKind::Commit);
        found.map(|(_, version)| self.blob(version.id)).transpose()
    }

    /// The rules as they are on disk.
    pub fn rule_source(&self) -> &dyn RuleSource {
        &*self.layout
    }

    /// The key's section and last name must be in lower case.
    pub fn setting(&self, key: &str) -> Result<Option<&str>> {
        Ok(self.layout.config()?.text(key))
    }

    /// The roots of the repository's linked worktrees.
    pub fn linked_worktrees(&self) -> Result<Vec<AbsPath>> {
        let Layout { disk, environment, common_dir, .. } = &*self.layout;
        let folder = common_dir.join("worktrees");
        let mut roots = Vec::new();
        for child in optional(&folder, disk.list(&folder))?.into_iter().flatten().flatten() {
            let git_dir = folder.join(&child.name);
            if let Some(pointer) = read(&**disk, &git_dir.join("gitdir"))? {
                let dot_git = mark::from_bytes(pointer.trim_ascii_end());
                roots.extend(locate(&git_dir, &dot_git, environment.flavor).parent());
            }
        }
        Ok(roots)
    }

    pub(super) fn index(&self, scope: &[u8]) -> Result<Rc<Index>> {
        let mut parts = self.index_parts.borrow_mut();
        if let Some(part) = parts.iter().find(|part| part.as_ref().map_or(true, |index| index.covers(scope)))
        {
            return part.clone();
        }
        let scope = if parts.len() < MAX_PARTIAL_READS { scope } else { b"" };
        let part = Index::read(&self.layout, scope).map(Rc::new);
        parts.push(part.clone());
        part
    }

    /// `None` before the first commit.
    pub fn head_tree(&self) -> Result<Option<ObjectId>> {
        let tree =
            || refs::resolve(&self.layout, "HEAD")?.map(|id| Ok(self.objects.commit(id)?.tree)).transpose();
        once(&self.head_tree, tree).copied()
    }
}
