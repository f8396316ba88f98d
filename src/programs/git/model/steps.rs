//! What each action does to `HEAD`, the index and the disk.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::rc::Rc;

use gix_hash::ObjectId;

use super::{Body, File, Flag, Model, Outcome, Result, Written};
use crate::machine::journal::action::{Action, Depth, HEAD, Remove, Restore, Untracked};
use crate::machine::journal::pathspec::Pathspec;
use crate::programs::git::references::Tip;
use crate::world::git::boolean;
use crate::world::mark;

/// How a commit differs from the one that was checked out before the command, by `key`.
struct Tree(BTreeMap<Rc<str>, Option<Body>>);

impl Tree {
    fn version_of(&self, key: &str, file: &File) -> Option<Body> {
        self.0.get(key).unwrap_or(&file.first_head).clone()
    }
}

/// Names, each with the contents that it is to have.
pub(super) type Wanted = Vec<(Rc<str>, Option<Body>)>;

impl Model<'_> {
    pub(super) fn apply(&mut self, action: &Action) -> Result<()> {
        self.in_time()?;
        let is_taken = match action {
            Action::Switch { target, force: false, .. } => self.switch(target)?,
            Action::Reset { target, depth: Depth::Keep } => {
                self.switch(target)? && self.reset(HEAD, Depth::Mixed).map(|()| true)?
            }
            _ => self.move_files(action).map(|()| true)?,
        };
        if is_taken { self.references.apply(action).map(drop) } else { Ok(()) }
    }

    fn move_files(&mut self, action: &Action) -> Result<()> {
        match action {
            Action::Repoint(_) | Action::Fetch => Ok(()),
            Action::Combine { operation, revision } => self.combine(*operation, revision),
            Action::Abandon { operation, wholly } => self.abandon(*operation, *wholly),
            Action::Narrow { cones } => self.narrow(cones),
            Action::Add { paths, untracked, only_names } => self.add(paths, *untracked, *only_names),
            Action::Commit { only, .. } => self.commit(only.as_ref()),
            Action::Rename { from, to } => self.rename(from, to),
            Action::Reset { target, depth } => self.reset(target, *depth),
            Action::Switch { target, .. } => self.reset(target, Depth::Hard),
            Action::Restore(restore) => self.restore(restore),
            Action::Remove(remove) => self.remove(remove),
            Action::Clean(clean) => self.clean(clean),
            Action::Wipe { force } => self.wipe(*force),
            Action::Stash(stash) => self.stash(stash),
            Action::ApplyStash { number, with_index, then_drop } => {
                self.apply_stash(*number, *with_index, *then_drop)
            }
            Action::DropStash { number } => self.drop_stashes(*number),
        }
    }

    fn add(&mut self, paths: &Pathspec, untracked: Option<Untracked>, only_names: bool) -> Result<()> {
        let Some(names) = self.files_to_save(paths, untracked)? else { return Ok(()) };
        for name in names {
            self.in_time()?;
            if !only_names {
                self.stage(&name, self.on_disk(&name));
            } else if !self.tracks(&name) {
                self.stage(&name, Some(Body::Made));
                self.file_mut(&name).flag = Flag::Placeholder;
            }
        }
        Ok(())
    }

    /// `None` if git would refuse, because a path matches nothing.
    pub(super) fn files_to_save(
        &mut self,
        paths: &Pathspec,
        untracked: Option<Untracked>,
    ) -> Result<Option<Vec<Rc<str>>>> {
        self.notice_changes(paths.scope());
        let mut names = self.names(|file| file.index.is_some() && file.matches(paths));
        if let Some(which) = untracked {
            let found = self.untracked(paths, &self.rules(true, [], true), which)?;
            names.extend(found.into_iter().filter(|name| !name.ends_with('/')).map(Rc::from));
        }
        let is_accepted = untracked.is_some() && self.overlay.disturbed
            || paths.finds_all(&names)
            || paths.finds_all(&[self.staged(paths).as_slice(), &names].concat());
        names.retain(|name| self.held(name).is_none_or(File::is_watched));
        Ok(is_accepted.then_some(names))
    }

    fn commit(&mut self, only: Option<&Pathspec>) -> Result<()> {
        only.into_iter().for_each(|paths| self.notice_changes(paths.scope()));
        let is_named = |file: &File| {
            (file.head.is_some() || file.index.is_some()) && only.is_some_and(|paths| file.matches(paths))
        };
        for name in self.names(|file| is_named(file) && file.is_watched()) {
            self.stage(&name, self.on_disk(&name));
        }
        for file in self.files.values_mut().filter(|file| only.is_none_or(|paths| file.matches(paths))) {
            if file.flag != Flag::Placeholder {
                file.head.clone_from(&file.index);
                self.committed.extend(file.index.clone().filter(|body| body.is_work()));
            }
        }
        self.head_has_moved = true;
        Ok(())
    }

    /// The files themselves are moved in the overlay.
    fn rename(&mut self, from: &str, to: &str) -> Result<()> {
        let moved: Vec<File> =
            self.within(from).filter(|file| file.index.is_some()).map(Cow::into_owned).collect();
        for File { name, index, .. } in moved {
            self.stage(&name, None);
            self.stage(&format!("{to}{}", name.get(from.len()..).unwrap_or_default()).into(), index);
        }
        Ok(())
    }

    pub(super) fn reset(&mut self, target: &str, depth: Depth) -> Result<()> {
        if depth == Depth::Hard {
            self.notice_changes("");
        }
        if let Some(tree) = self.other_tree(target)? {
            self.move_head(&tree);
        }
        let is_affected = |file: &&File| file.index != file.head || depth == Depth::Hard;
        let affected = self.files.values().filter(is_affected);
        let mut wanted: Wanted = affected.map(|file| (Rc::clone(&file.name), file.head.clone())).collect();
        if depth == Depth::Merge {
            // `git reset --merge` refuses to touch a file with unstaged work, and then changes nothing. git may not see
            // the work that we see, so only those files are left out and the others still count.
            let is_in_conflict =
                |name: &str| self.held(name).is_some_and(|file| file.flag == Flag::Conflicted);
            let has_unstaged_work =
                |name: &str| self.is_modified(name) && !self.is_missing(name) && self.has_unsaved_work(name);
            wanted.retain(|(name, _)| is_in_conflict(name) || !has_unstaged_work(name));
            self.overwrite_ignored(&wanted)?;
            let outcome = std::mem::take(&mut self.outcome);
            return self.put(wanted, true, true).map(|()| self.outcome = outcome);
        }
        self.put(wanted, depth != Depth::Soft, depth == Depth::Hard)
    }

    /// False if git would refuse.
    fn switch(&mut self, target: &str) -> Result<bool> {
        let Some(tree) = self.other_tree(target)? else { return Ok(true) };
        let versions = self.files.iter().map(|(key, file)| (file, tree.version_of(key, file)));
        let changed = versions.filter(|(file, body)| file.head != *body);
        let wanted: Wanted = changed.map(|(file, body)| (Rc::clone(&file.name), body)).collect();
        let is_blocked = self.overwrite_ignored(&wanted)?;
        if is_blocked || wanted.iter().any(|(name, _)| self.is_tracked(name) && self.has_unsaved_work(name)) {
            return Ok(false);
        }
        let outcome = std::mem::take(&mut self.outcome);
        self.move_head(&tree);
        self.put(wanted, true, true)?;
        // git refuses the step if it would lose anything else, so whatever `put` noted as lost is taken back.
        (self.outcome, self.displaced) = (outcome, Vec::new());
        Ok(true)
    }

    pub(super) fn has_unsaved_work(&self, name: &str) -> bool {
        let bodies = [self.on_disk(name), self.file(name).and_then(|file| file.index.clone())];
        bodies.iter().flatten().any(|body| body.is_work() && !self.committed.contains(body))
    }

    fn restore(&mut self, restore: &Restore) -> Result<()> {
        let tree = restore.source.as_deref().map(|source| self.other_tree(source)).transpose()?;
        if restore.files {
            self.notice_changes(restore.paths.scope());
        }
        let source = |key: &str, file: &File| match &tree {
            None => file.index.clone(),
            Some(None) => file.head.clone(),
            Some(Some(tree)) => tree.version_of(key, file),
        };
        let matching = self.files.iter().filter(|(_, file)| file.matches(&restore.paths));
        let wanted = matching.map(|(key, file)| (Rc::clone(&file.name), source(key, file)));
        self.put(
            wanted.filter(|(_, body)| body.is_some() || restore.removes).collect(),
            restore.index,
            restore.files,
        )
    }

    fn remove(&mut self, remove: &Remove) -> Result<()> {
        let mut names = self.staged(&remove.paths);
        let is_accepted = remove.paths.finds_all(&names);
        if !remove.recursive && remove.paths.unknown.is_none() {
            names.retain(|name| remove.paths.names(name) || self.held(name).is_some_and(File::is_submodule));
        }
        let is_checked = !remove.force && !remove.keeps_files;
        if is_checked
            && names
                .iter()
                .any(|name| self.has_unsaved_work(name) || self.held(name).is_some_and(File::is_submodule))
        {
            return Ok(());
        }
        self.put(names.iter().map(|name| (Rc::clone(name), None)).collect(), true, !remove.keeps_files)?;
        if is_accepted && !remove.keeps_files {
            self.outcome.removed = self.with_emptied_folders(&names)?;
        }
        Ok(())
    }

    fn wipe(&mut self, force: bool) -> Result<()> {
        self.notice_changes("");
        for entry in self.roots() {
            for child in self.children(&entry)? {
                self.sweep(&child, true)?;
            }
        }
        if !force && self.status_lists_something()? {
            self.outcome = Outcome { is_refused: true, ..Outcome::default() };
            return Ok(());
        }
        self.files
            .values_mut()
            .filter(|file| file.flag == Flag::Skipped)
            .for_each(|file| file.flag = Flag::None);
        self.put(self.files.values().map(|file| (Rc::clone(&file.name), None)).collect(), true, true)
    }

    /// Call it once the untracked files have been swept into the outcome.
    fn status_lists_something(&self) -> Result<bool> {
        let setting =
            self.facts.as_ref().map(|facts| facts.setting("status.showuntrackedfiles")).transpose()?;
        let hides_untracked = setting.flatten().and_then(boolean) == Some(false);
        Ok(self
            .files
            .values()
            .any(|file| file.is_watched() && file.index.is_some() && self.has_unsaved_work(&file.name))
            || !hides_untracked
                && !self.are_all_ignored(&self.outcome.deleted, &self.rules(true, [], true))?)
    }

    /// The stored commit that a revision names.
    pub(super) fn stored_commit(&mut self, revision: &str) -> Result<Option<ObjectId>> {
        let tip = match self.references.resolve(revision)? {
            // A branch that only the remote has is made on demand.
            None => self.references.resolve(&format!("origin/{revision}"))?,
            found => found,
        };
        self.outcome.is_unsure |=
            self.facts.is_some() && (tip.is_none() || self.references.may_be_stale(revision));
        Ok(if let Some(Tip::Stored(id)) = tip { Some(id) } else { None })
    }

    /// `None` if its files are `HEAD`'s, which also stands in for a revision that is not known.
    fn other_tree(&mut self, revision: &str) -> Result<Option<Tree>> {
        let commit = if revision == HEAD { None } else { self.stored_commit(revision)? };
        let Some((facts, commit)) = self.facts.clone().zip(commit) else { return Ok(None) };
        let mut tree = BTreeMap::new();
        for (name, version) in facts.changes(facts.head_tree()?, facts.commit_by_id(commit)?.tree)? {
            if self.status.as_ref().is_some_and(|status| status.concerns(&mark::to_bytes(&name))) {
                let name = Rc::from(name);
                self.file_mut(&name);
                // Where case is ignored, a file may leave under one spelling and come under another.
                let body: &mut Option<Body> = tree.entry(self.shared_key(&name)).or_default();
                *body = version.map(Body::from).or(body.take());
            }
        }
        Ok((self.head_has_moved || !tree.is_empty()).then_some(Tree(tree)))
    }

    fn move_head(&mut self, tree: &Tree) {
        self.files.iter_mut().for_each(|(key, file)| file.head = tree.version_of(key, file));
        self.head_has_moved = true;
    }

    /// Gives names these contents, on the disk and in the index. The disk comes first, since it goes by the old index.
    pub(super) fn put(&mut self, wanted: Wanted, in_index: bool, on_disk: bool) -> Result<()> {
        for (name, body) in wanted.iter().filter(|_| on_disk) {
            self.in_time()?;
            self.check_out(name, body.as_ref())?;
        }
        wanted.into_iter().filter(|_| in_index).for_each(|(name, body)| self.stage(&name, body));
        Ok(())
    }

    pub(super) fn stage(&mut self, name: &Rc<str>, body: Option<Body>) {
        if body.is_some() && !self.is_tracked(name) {
            self.rivals_of(name).iter().for_each(|rival| self.stage(rival, None));
        }
        let file = self.file_mut(name);
        if matches!(file.flag, Flag::Conflicted | Flag::Placeholder) {
            file.flag = Flag::None;
        }
        if file.index != body {
            let old = std::mem::replace(&mut file.index, body);
            self.displaced.extend(old.map(|old| (Rc::clone(name), old)));
        }
    }

    fn check_out(&mut self, name: &Rc<str>, wanted: Option<&Body>) -> Result<()> {
        let file = self.file_mut(name);
        let (is_tracked, is_submodule) = (file.index.is_some(), file.is_submodule());
        if file.flag == Flag::Skipped || !is_tracked && wanted.is_none() {
            return Ok(());
        }
        if is_submodule || matches!(wanted, Some(Body::Submodule(_))) {
            self.outcome.submodules.push(self.root.join(name));
            return Ok(());
        }
        match self.on_disk(name) {
            Some(now) if wanted.is_some_and(|wanted| self.are_same(&now, wanted)) => return Ok(()),
            Some(now) if is_tracked => self.displaced.push((Rc::clone(name), now)),
            _ if wanted.is_some() => self.clear_the_way(name)?,
            _ => {}
        }
        self.write(name, wanted.cloned());
        Ok(())
    }

    pub(super) fn write(&mut self, name: &Rc<str>, body: Option<Body>) {
        let over = self.nodes(name);
        self.file_mut(name).written = Some(Rc::new(Written { over, body }));
    }
}
