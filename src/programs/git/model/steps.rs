//! What each action does to `HEAD`, the index and the disk.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::{Body, File, Flag, Model, Result, Written};
use crate::machine::journal::action::{Action, Depth, HEAD, Remove, Restore, Untracked};
use crate::machine::journal::pathspec::Pathspec;
use crate::programs::git::references::Tip;

/// The files of a commit, by name.
type Tree = BTreeMap<Rc<str>, Body>;

impl Model<'_> {
    pub(super) fn apply(&mut self, action: &Action) -> Result<()> {
        self.in_time()?;
        self.move_files(action)?;
        self.references.apply(action).map(drop)
    }

    fn move_files(&mut self, action: &Action) -> Result<()> {
        match action {
            Action::Repoint(_) => Ok(()),
            Action::Add { paths, untracked, only_names } => self.add(paths, *untracked, *only_names),
            Action::Commit { only } => self.commit(only.as_ref()),
            Action::Rename { from, to } => self.rename(from, to),
            Action::Reset { target, depth: Depth::Keep } | Action::Switch { target, force: false, .. } => {
                self.switch(target)
            }
            Action::Reset { target, depth } => self.reset(target, *depth),
            Action::Switch { target, force: true, .. } => self.reset(target, Depth::Hard),
            Action::Restore(restore) => self.restore(restore),
            Action::Remove(remove) => self.remove(remove),
            Action::Clean(clean) => self.clean(clean),
            Action::Wipe => self.wipe(),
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
        &self,
        paths: &Pathspec,
        untracked: Option<Untracked>,
    ) -> Result<Option<Vec<Rc<str>>>> {
        let mut names = self.staged(paths);
        if let Some(which) = untracked {
            let found = self.untracked(paths, &self.rules(true, [], true), which)?;
            names.extend(found.into_iter().filter(|name| !name.ends_with('/')).map(Rc::from));
        }
        let is_accepted = untracked.is_some() && self.overlay.disturbed || paths.finds_all(&names);
        names.retain(|name| self.file(name).is_none_or(File::is_watched));
        Ok(is_accepted.then_some(names))
    }

    fn commit(&mut self, only: Option<&Pathspec>) -> Result<()> {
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
        let moved: Vec<File> = self.within(from).filter(|file| file.index.is_some()).cloned().collect();
        for File { name, index, .. } in moved {
            self.stage(&name, None);
            self.stage(&format!("{to}{}", name.get(from.len()..).unwrap_or_default()).into(), index);
        }
        Ok(())
    }

    fn reset(&mut self, target: &str, depth: Depth) -> Result<()> {
        if let Some(tree) = self.other_tree(target)? {
            self.move_head(tree);
        }
        let is_affected = |file: &&File| file.index != file.head || depth == Depth::Hard;
        let wanted = self
            .files
            .values()
            .filter(is_affected)
            .map(|file| (Rc::clone(&file.name), file.head.clone()))
            .collect();
        self.put(wanted, depth != Depth::Soft, depth == Depth::Hard)
    }

    fn switch(&mut self, target: &str) -> Result<()> {
        let Some(tree) = self.other_tree(target)? else { return Ok(()) };
        let changed = tree
            .iter()
            .filter(|(name, body)| self.file(name).is_none_or(|file| file.head.as_ref() != Some(body)));
        let gone = self.names(|file| file.head.is_some() && !tree.contains_key(&file.name));
        let changed = changed.map(|(name, body)| (Rc::clone(name), Some(body.clone())));
        let wanted: Vec<_> = changed.chain(gone.into_iter().map(|name| (name, None))).collect();
        if wanted.iter().any(|(name, _)| self.has_unsaved_work(name)) {
            return Ok(());
        }
        self.move_head(tree);
        self.put(wanted, true, true)
    }

    pub(super) fn has_unsaved_work(&self, name: &str) -> bool {
        let bodies = [self.on_disk(name), self.file(name).and_then(|file| file.index.clone())];
        bodies.iter().flatten().any(|body| body.is_work() && !self.committed.contains(body))
    }

    fn restore(&mut self, restore: &Restore) -> Result<()> {
        let tree = restore.source.as_deref().map(|source| self.other_tree(source)).transpose()?;
        for name in tree.iter().flatten().flat_map(Tree::keys) {
            self.file_mut(name);
        }
        let source = |file: &File| match &tree {
            None => file.index.clone(),
            Some(None) => file.head.clone(),
            Some(Some(tree)) => tree.get(&file.name).cloned(),
        };
        let matching = self.files.values().filter(|file| file.matches(&restore.paths));
        let wanted = matching.map(|file| (Rc::clone(&file.name), source(file)));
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
            names.retain(|name| remove.paths.names(name) || self.file(name).is_some_and(File::is_submodule));
        }
        let is_checked = !remove.force && !remove.keeps_files;
        if is_checked
            && names
                .iter()
                .any(|name| self.has_unsaved_work(name) || self.file(name).is_some_and(File::is_submodule))
        {
            return Ok(());
        }
        self.put(names.iter().map(|name| (Rc::clone(name), None)).collect(), true, !remove.keeps_files)?;
        if is_accepted && !remove.keeps_files {
            self.outcome.removed = self.with_emptied_folders(&names)?;
        }
        Ok(())
    }

    fn wipe(&mut self) -> Result<()> {
        for entry in self.roots() {
            for child in self.children(&entry)? {
                self.sweep(&child, true)?;
            }
        }
        self.files
            .values_mut()
            .filter(|file| file.flag == Flag::Skipped)
            .for_each(|file| file.flag = Flag::None);
        self.put(self.files.values().map(|file| (Rc::clone(&file.name), None)).collect(), true, true)
    }

    /// The files of a revision. `None` if they are `HEAD`'s, which also stands in for a revision that is not known.
    fn other_tree(&self, revision: &str) -> Result<Option<Tree>> {
        let tip = match self.references.resolve(revision)? {
            _ if revision == HEAD => None,
            // A branch that only the remote has is made on demand.
            None => self.references.resolve(&format!("origin/{revision}"))?,
            found => found,
        };
        let (Some(facts), Some(Tip::Stored(id))) = (&self.facts, tip) else { return Ok(None) };
        match facts.commit(&id.to_string())? {
            Some(commit) if self.head_has_moved || Some(commit.tree) != facts.head_tree()? => {
                let files = facts.files_in(commit.tree, &self.scope)?.into_iter();
                Ok(Some(files.map(|(name, version)| (name.into(), version.into())).collect()))
            }
            _ => Ok(None),
        }
    }

    fn move_head(&mut self, tree: Tree) {
        self.files.values_mut().for_each(|file| file.head = None);
        for (name, body) in tree {
            self.file_mut(&name).head = Some(body);
        }
        self.head_has_moved = true;
    }

    /// Gives names these contents, on the disk and in the index. The disk comes first, since it goes by the old index.
    pub(super) fn put(
        &mut self,
        wanted: Vec<(Rc<str>, Option<Body>)>,
        in_index: bool,
        on_disk: bool,
    ) -> Result<()> {
        for (name, body) in wanted.iter().filter(|_| on_disk) {
            self.in_time()?;
            self.check_out(name, body.as_ref())?;
        }
        wanted.into_iter().filter(|_| in_index).for_each(|(name, body)| self.stage(&name, body));
        Ok(())
    }

    pub(super) fn stage(&mut self, name: &Rc<str>, body: Option<Body>) {
        if body.is_some() && self.file(name).is_none_or(|file| file.index.is_none()) {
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
