//! The files that git does not track: finding them, and what deleting them costs.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::rules::Rules;
use super::{File, Model, Obstacle, Result};
use crate::machine::journal::action::Untracked;
use crate::machine::journal::pathspec::Pathspec;
use crate::world::disk::Kind;
use crate::world::mark;
use crate::world::overlay::Origin;
use crate::world::path::AbsPath;
use crate::world::view::{Entry, Follow, Unlisted};

/// How many tracked files make a repository large.
const LARGE: usize = 500;

/// What is lost of a file or folder.
enum Swept {
    /// The whole folder goes, and is either all ignored or all untracked, so it is reported as one loss.
    Whole,
    Parts(Vec<Entry>),
}

/// What is not known is not looked into.
pub fn is_folder(entry: &Entry) -> bool {
    entry.is_folder() && entry.node.origin.is_known()
}

fn folders_above(name: &str) -> impl Iterator<Item = &str> {
    name.match_indices('/').filter_map(|(end, _)| name.get(..end))
}

impl Model<'_> {
    pub(super) fn roots(&self) -> Vec<Entry> {
        self.view().find(&self.root, Follow::Always).entries
    }

    pub(super) fn name_of<'e>(&self, entry: &'e Entry) -> &'e str {
        entry.path.below(&self.root).unwrap_or_default()
    }

    /// In a large repository, one scan on several cores spares the walk nearly every folder.
    fn holds_only_tracked_files(&self, folder: &Entry) -> bool {
        let Some((facts, status)) = self.facts.as_ref().zip(self.status.as_ref()) else { return false };
        let name = self.name_of(folder);
        status.count_within(b"") > LARGE
            && folder.node.origin == Origin::Disk(facts.root().join(name))
            && self.overlay.slots_below(&folder.path, self.world.flavor()).next().is_none()
            && self.held_within(name).all(|file| file.index.is_some())
            && status.has_no_strangers(&mark::to_bytes(name), self.world.deadline())
    }

    /// What git sees in a folder. Tracked files may be left out.
    pub(super) fn children(&self, folder: &Entry) -> Result<Vec<Entry>> {
        if self.holds_only_tracked_files(folder) {
            return Ok(Vec::new());
        }
        let mut children = match self.view().children(folder) {
            Ok(children) => children,
            Err(Unlisted::Denied) => Vec::new(),
            Err(Unlisted::OutOfTime) => return Err(Obstacle::Unreadable),
        };
        children.retain(|child| {
            let was_removed = !child.is_folder() && self.written(self.name_of(child)) == Some(&None);
            child.name() != ".git" && child.node.kind != Kind::Special && !was_removed
        });
        Ok(children)
    }

    /// Is it a tracked file, or a submodule?
    pub(super) fn is_in_index(&self, entry: &Entry) -> bool {
        let name = self.name_of(entry);
        if is_folder(entry) { self.held(name).is_some_and(File::is_submodule) } else { self.is_tracked(name) }
    }

    pub(super) fn is_repository(&self, folder: &Entry) -> bool {
        let is_real =
            |origin: &AbsPath| matches!(self.world.git.repository_rooted_at(&origin.join("..")), Ok(Some(_)));
        let found = self.view().find_in(folder, ".git", Follow::Never);
        !found.may_be_absent()
            && found.entries.iter().all(|entry| entry.node.origin.backing().is_none_or(is_real))
    }

    /// In order. A nested repository is listed as its folder, with a slash.
    pub fn untracked(&self, paths: &Pathspec, rules: &Rules, which: Untracked) -> Result<Vec<String>> {
        let is_wanted = |name: &str, is_folder| match which {
            Untracked::All => Ok::<_, Obstacle>(true),
            _ => Ok(rules.cover(name, is_folder)? == (which == Untracked::Ignored)),
        };
        let mut names = BTreeSet::new();
        let mut pending = self.roots();
        while let Some(folder) = pending.pop() {
            for child in self.children(&folder)?.into_iter().filter(|child| !self.is_in_index(child)) {
                let name = self.name_of(&child);
                if !is_folder(&child) {
                    names.extend((paths.matches(name) && is_wanted(name, false)?).then(|| name.to_owned()));
                } else if !paths.resembles(name) {
                } else if !self.tracks(name) && self.is_repository(&child) {
                    let shown = format!("{name}/");
                    names.extend((paths.matches(&shown) && is_wanted(name, true)?).then_some(shown));
                } else if which == Untracked::Ignored || is_wanted(name, true)? {
                    pending.push(child);
                }
            }
        }
        Ok(names.into_iter().collect())
    }

    /// The tracked files that could not stay beside a file of this name: one named like a folder above it, or those below it.
    pub(super) fn rivals_of(&self, name: &str) -> Vec<Rc<str>> {
        let above = folders_above(name).filter_map(|folder| self.file(folder));
        let rivals = above
            .chain(self.within(name))
            .filter(|file| file.index.is_some() && file.name.len() != name.len());
        rivals.map(|file| Rc::clone(&file.name)).collect()
    }

    /// To write a file, git deletes whatever has its name, and any file with the name of a folder above it.
    pub(super) fn clear_the_way(&mut self, name: &str) -> Result<()> {
        for rival in self.rivals_of(name) {
            self.displaced.extend(self.on_disk(&rival).map(|body| (Rc::clone(&rival), body)));
            self.write(&rival, None);
        }
        for entry in self.in_the_way_of(name) {
            if !self.outcome.deleted.contains(&entry) {
                self.sweep(&entry, true)?;
            }
        }
        Ok(())
    }

    pub(super) fn in_the_way_of(&self, name: &str) -> Vec<Entry> {
        let above = folders_above(name).flat_map(|folder| self.entries(folder));
        above.filter(|entry| !is_folder(entry)).chain(self.entries(name)).collect()
    }

    pub(super) fn sweep(&mut self, entry: &Entry, with_repositories: bool) -> Result<()> {
        let lost = self.lost_of(entry, &self.rules(true, [], false), with_repositories)?;
        self.outcome.deleted.extend(lost);
        Ok(())
    }

    /// What is lost when git deletes the untracked files at or below an entry. Ignored things are named
    /// apart from the folder that they are in, so that each is judged for what it is.
    pub(super) fn lost_of(
        &self,
        entry: &Entry,
        rules: &Rules,
        with_repositories: bool,
    ) -> Result<Vec<Entry>> {
        Ok(match self.swept(entry, rules, with_repositories)? {
            Swept::Whole => vec![entry.clone()],
            Swept::Parts(parts) => parts,
        })
    }

    fn swept(&self, entry: &Entry, rules: &Rules, with_repositories: bool) -> Result<Swept> {
        self.in_time()?;
        let nothing = Swept::Parts(Vec::new());
        let name = self.name_of(entry);
        if self.is_in_index(entry) {
            return Ok(nothing);
        }
        if !is_folder(entry) {
            let is_lost =
                self.on_disk(name).map_or(Ok(false), |body| self.is_in_git(name, &body).map(|kept| !kept))?;
            return Ok(if is_lost { Swept::Whole } else { nothing });
        }
        if !self.tracks(name) && self.is_repository(entry) {
            return Ok(if with_repositories { Swept::Whole } else { nothing });
        }
        let is_ignored = rules.cover(name, true)?;
        if is_ignored && self.within(name).next().is_none() {
            return Ok(Swept::Whole);
        }
        let (mut parts, mut is_whole) = (Vec::new(), true);
        for child in self.children(entry)? {
            match self.swept(&child, rules, with_repositories)? {
                Swept::Whole => {
                    is_whole &= rules.cover(self.name_of(&child), is_folder(&child))? == is_ignored;
                    parts.push(child);
                }
                Swept::Parts(inner) => {
                    is_whole = false;
                    parts.extend(inner);
                }
            }
        }
        Ok(if is_whole && !parts.is_empty() && !self.tracks(name) {
            Swept::Whole
        } else {
            Swept::Parts(parts)
        })
    }

    /// The paths of files that git has removed, and of the folders that this has left empty.
    pub(super) fn with_emptied_folders(&self, names: &[Rc<str>]) -> Result<Vec<AbsPath>> {
        let mut gone: BTreeSet<AbsPath> = names.iter().map(|name| self.root.join(name)).collect();
        let above = gone
            .iter()
            .flat_map(|file| file.ancestors().skip(1))
            .filter(|folder| folder.is_strictly_within(&self.root));
        // A folder sorts before its contents, so this goes from the inside out.
        for folder in above.collect::<BTreeSet<_>>().into_iter().rev() {
            let found = self.view().find(&folder, Follow::Never).entries;
            let is_empty = |entry| {
                self.view()
                    .children(entry)
                    .is_ok_and(|children| children.iter().all(|child| gone.contains(&child.path)))
            };
            if found.iter().all(is_empty) {
                gone.insert(folder);
            }
        }
        self.in_time().map(|()| gone.into_iter().rev().collect())
    }
}
