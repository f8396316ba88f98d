//! The stash: those that are stored, and those that the command makes.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::{Body, File, Flag, Model, Obstacle, Result};
use crate::machine::journal::action;
use crate::world::git::{Repository, StoredStash, Version};

/// Only the newest few are searched for a copy of what a step discards.
const MAX_SEARCHED: usize = 4;

/// Newest first. The list is read when it is first needed, and so is each stash.
#[derive(Default)]
pub struct Stashes(OnceCell<Vec<Rc<Stash>>>);

struct Stash {
    /// `None` for one that the command made.
    stored: Option<Rc<StoredStash>>,
    files: OnceCell<Files>,
    /// All the work that the command saved in it, with the name that each had then.
    bodies: BTreeMap<Body, Rc<str>>,
}

type Files = BTreeMap<Rc<str>, Saved>;

#[derive(Clone, Default)]
struct Saved {
    /// `None` where it was not staged.
    index: Option<Body>,
    /// `None` where the file was deleted.
    on_disk: Option<Body>,
    is_tracked: bool,
}

impl Saved {
    fn bodies(&self) -> impl Iterator<Item = &Body> {
        self.index.iter().chain(&self.on_disk)
    }
}

impl Model<'_> {
    pub(super) fn stash(&mut self, options: &action::Stash) -> Result<()> {
        let has_head = self.head_has_moved
            || self.facts.as_ref().map(|facts| facts.head_tree()).transpose()?.flatten().is_some();
        let is_refused = !has_head
            || self.files.values().any(|file| matches!(file.flag, Flag::Conflicted | Flag::Placeholder));
        let Some(mut names) = self.files_to_save(&options.paths, options.untracked)?.filter(|_| !is_refused)
        else {
            return Ok(());
        };
        names.extend(
            self.names(|file| file.index.is_none() && file.head.is_some() && file.matches(&options.paths)),
        );

        let mut files = Files::new();
        for name in names.into_iter().collect::<BTreeSet<_>>() {
            self.in_time()?;
            let File { head, index, .. } = self.file(&name).unwrap_or_default().into_owned();
            let on_disk = self.on_disk(&name);
            let is_staged = index != head;
            let is_taken = if options.only_staged {
                is_staged && on_disk == index
            } else {
                is_staged || on_disk != index
            };
            if is_taken {
                let is_tracked = head.is_some() || index.is_some();
                let left = if options.keeps_index { index.clone() } else { head };
                self.write(&name, left.clone());
                self.stage(&name, left);
                files.insert(name, Saved { index: index.filter(|_| is_staged), on_disk, is_tracked });
            }
        }
        if !files.is_empty() {
            // The whole index is saved, even where only some paths are put away.
            let staged =
                self.files.values().flat_map(|file| file.index.iter().map(|body| (body, &file.name)));
            let taken = files.iter().flat_map(|(name, saved)| saved.bodies().map(move |body| (body, name)));
            let work = staged.chain(taken).filter(|(body, _)| body.is_work());
            let bodies = work.map(|(body, name)| (body.clone(), Rc::clone(name))).collect();
            self.stashes_mut()?.insert(0, Rc::new(Stash { stored: None, files: files.into(), bodies }));
        }
        Ok(())
    }

    pub(super) fn apply_stash(&mut self, number: usize, with_index: bool, then_drop: bool) -> Result<()> {
        let Some(stash) = self.stashes()?.get(number).cloned() else { return Ok(()) };
        let files = self.files_of(&stash)?;
        // Git refuses to overwrite unstaged work, and then keeps the stash.
        if files.keys().any(|name| self.has_unsaved_work(name) && self.is_modified(name)) {
            return Ok(());
        }
        for (name, saved) in files {
            self.write(name, saved.on_disk.clone());
            if with_index && saved.index.is_some() {
                self.stage(name, saved.index.clone());
            } else if saved.is_tracked && !self.tracks(name) {
                self.stage(name, saved.on_disk.clone());
            }
        }
        if then_drop {
            self.stashes_mut()?.remove(number);
        }
        Ok(())
    }

    pub(super) fn drop_stashes(&mut self, number: Option<usize>) -> Result<()> {
        let stashes = self.stashes_mut()?;
        let dropped = match number {
            Some(number) => Vec::from_iter((number < stashes.len()).then(|| stashes.remove(number))),
            None => std::mem::take(stashes),
        };
        for stash in dropped {
            self.in_time()?;
            self.displaced.extend(stash.bodies.iter().map(|(body, name)| (Rc::clone(name), body.clone())));
            let is_lost = |(name, saved): (&Rc<str>, &Saved)| {
                saved.bodies().any(|body| !self.is_kept(name, body).unwrap_or(false))
            };
            if let Some(stored) = &stash.stored
                && self.files_of(&stash)?.iter().any(is_lost)
            {
                self.lose_stash(stored);
            }
        }
        Ok(())
    }

    pub(super) fn is_stashed(&self, name: &str, body: &Body) -> Result<bool> {
        for stash in self.stashes()?.iter().take(MAX_SEARCHED) {
            let saved = self.files_of(stash)?.get(name);
            if stash.bodies.contains_key(body)
                || saved.is_some_and(|saved| saved.bodies().any(|copy| self.are_same(body, copy)))
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn stashes(&self) -> Result<&Vec<Rc<Stash>>> {
        if let Some(stashes) = self.stashes.0.get() {
            return Ok(stashes);
        }
        let stored = self.facts.as_ref().map(|facts| facts.stashes()).transpose()?.into_iter().flatten();
        let stashes = stored.map(|stored| {
            Rc::new(Stash { stored: Some(Rc::new(stored)), files: OnceCell::new(), bodies: BTreeMap::new() })
        });
        Ok(self.stashes.0.get_or_init(|| stashes.collect()))
    }

    fn stashes_mut(&mut self) -> Result<&mut Vec<Rc<Stash>>> {
        self.stashes()?;
        self.stashes.0.get_mut().ok_or(Obstacle::Unreadable)
    }

    fn files_of<'s>(&self, stash: &'s Stash) -> Result<&'s Files> {
        let files = match (stash.files.get(), &self.facts, &stash.stored) {
            (None, Some(facts), Some(stored)) => read(facts, stored)?,
            _ => Files::new(),
        };
        Ok(stash.files.get_or_init(|| files))
    }
}

/// A stash is a commit of the files on disk. Its parents are `HEAD`, the index, and perhaps the untracked files.
fn read(facts: &Repository, stored: &Rc<StoredStash>) -> Result<Files> {
    let tree = |parent: usize| {
        Ok::<_, Obstacle>(facts.commit(&format!("{}^{parent}", stored.id))?.map(|commit| commit.tree))
    };
    let (Some(on_disk), Some(base), Some(index)) = (tree(0)?, tree(1)?, tree(2)?) else {
        return Err(Obstacle::Unreadable);
    };
    let body = |version: Version| Body::Stashed(version.id, Rc::clone(stored));
    let mut files = Files::new();
    for (name, version) in facts.changes(base, on_disk)? {
        let on_disk = version.map(body);
        files.insert(name.into(), Saved { index: None, on_disk, is_tracked: true });
    }
    for (name, version) in facts.changes(base, index)? {
        let index = version.map(body);
        files.entry(name.into()).or_default().index = index;
    }
    for (name, version) in tree(3)?.map(|tree| facts.files_in(tree, "")).transpose()?.into_iter().flatten() {
        let on_disk = Some(body(version));
        files.insert(name.into(), Saved { on_disk, ..Saved::default() });
    }
    Ok(files)
}
