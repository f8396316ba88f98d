//! The files that git tracks. Only those that differ somewhere are held, so a step costs little in a large repository.

use std::borrow::Cow;
use std::ops::Bound;
use std::rc::Rc;

use gix_glob::pattern::Case;
use gix_hash::ObjectId;

use super::{Body, File, Model};
use crate::machine::journal::pathspec::Pathspec;
use crate::world::git::{Look, Tracked};
use crate::world::mark;
use crate::world::path::AbsPath;

/// So few files are sooner looked at one by one than by reading their folders.
const FEW: usize = 32;

impl Model<'_> {
    /// Is the name, or anything below it, in the index?
    pub fn tracks(&self, name: &str) -> bool {
        self.within(name).any(|file| file.index.is_some())
    }

    /// The names in the index that match, in order.
    pub fn staged(&self, paths: &Pathspec) -> Vec<Rc<str>> {
        let files = self.within(paths.scope()).filter(|file| file.index.is_some() && file.matches(paths));
        let mut names: Vec<_> = files.map(|file| Rc::clone(&file.name)).collect();
        names.sort();
        names
    }

    /// The tracked names that match, and that differ between `HEAD`, the index and the disk.
    pub fn changed(&mut self, paths: &Pathspec) -> Vec<Rc<str>> {
        self.notice_changes(paths.scope());
        self.names(|file| file.matches(paths) && (file.index != file.head || self.is_modified(&file.name)))
    }

    /// The root of each submodule that matches, and the commit that the index has for it.
    pub fn submodules(&self, paths: &Pathspec) -> Vec<(AbsPath, ObjectId)> {
        let submodule = |file: &File| match file.index {
            Some(Body::Submodule(id)) if file.matches(paths) => Some((self.root.join(&file.name), id)),
            _ => None,
        };
        self.files.values().filter_map(submodule).collect()
    }

    pub fn is_missing(&self, name: &str) -> bool {
        self.file(name).is_some_and(|file| file.is_watched()) && self.on_disk(name).is_none()
    }

    /// Does git see the file on the disk as other than in the index?
    pub fn is_modified(&self, name: &str) -> bool {
        self.file(name).is_some_and(|file| file.is_watched() && self.on_disk(name) != file.index)
    }

    /// Takes in each file at or below `scope` that the disk may have otherwise than the index. A step that goes
    /// through `files` and compares them with the disk calls this first.
    pub(super) fn notice_changes(&mut self, scope: &str) {
        let Some((facts, status)) = self.facts.as_ref().zip(self.status.as_ref()) else { return };
        let (flavor, scope) = (self.world.flavor(), mark::to_bytes(scope));
        let has_moved = self.root != *facts.root()
            || self.root.ancestors().any(|folder| self.overlay.slot(&folder, flavor).is_some());
        let doubtful = if has_moved || status.count_within(&scope) <= FEW {
            status.tracked(&scope).collect()
        } else {
            let touched =
                self.overlay.slots_below(&self.root, flavor).filter_map(|slot| slot.path.below(&self.root));
            let touched = touched.flat_map(|name| status.tracked(&mark::to_bytes(name)));
            status.unusual(Some(status.scan(Look::AtFiles, self.world.deadline()))).chain(touched).collect()
        };
        self.take_in(doubtful);
    }

    pub(super) fn take_in(&mut self, files: Vec<Tracked>) {
        let Some(facts) = self.facts.clone() else { return };
        for tracked in files {
            let file = File::new(&facts, tracked);
            self.files.entry(self.shared_key(&file.name)).or_insert(file);
        }
    }

    pub(super) fn key<'n>(&self, name: &'n str) -> Cow<'n, str> {
        if self.case == Case::Fold { name.to_ascii_lowercase().into() } else { name.into() }
    }

    pub(super) fn shared_key(&self, name: &Rc<str>) -> Rc<str> {
        if self.case == Case::Fold { self.key(name).into() } else { Rc::clone(name) }
    }

    /// A file that a step has touched, or that was found to differ.
    pub(super) fn held(&self, name: &str) -> Option<&File> {
        self.files.get(&*self.key(name))
    }

    pub(super) fn file(&self, name: &str) -> Option<Cow<'_, File>> {
        self.held(name).map(Cow::Borrowed).or_else(|| self.as_in_index(name).map(Cow::Owned))
    }

    fn as_in_index(&self, name: &str) -> Option<File> {
        let name = mark::to_bytes(name);
        let status = self.status.as_ref().filter(|status| status.concerns(&name))?;
        Some(File::new(self.facts.as_ref()?, status.staged(&name)?))
    }

    /// Is a file of exactly this name in the index?
    pub(super) fn is_tracked(&self, name: &str) -> bool {
        let name_in_git = mark::to_bytes(name);
        self.held(name).map_or_else(
            || self.status.as_ref().is_some_and(|it| it.concerns(&name_in_git) && it.has_entry(&name_in_git)),
            |file| file.index.is_some(),
        )
    }

    pub(super) fn file_mut(&mut self, name: &Rc<str>) -> &mut File {
        let unheld = if self.held(name).is_none() { self.as_in_index(name) } else { None };
        self.files
            .entry(self.shared_key(name))
            .or_insert_with(|| unheld.unwrap_or_else(|| File { name: Rc::clone(name), ..File::default() }))
    }

    /// Of the files that are held.
    pub(super) fn names(&self, test: impl Fn(&File) -> bool) -> Vec<Rc<str>> {
        self.files.values().filter(|file| test(file)).map(|file| Rc::clone(&file.name)).collect()
    }

    /// The file with this name, or those in this folder.
    pub(super) fn within(&self, name: &str) -> impl Iterator<Item = Cow<'_, File>> {
        let others = self.facts.iter().zip(&self.status).flat_map(move |(facts, status)| {
            let is_other = move |file: &Tracked| {
                self.held(&file.name).is_none() && status.concerns(&mark::to_bytes(&file.name))
            };
            status.tracked(&mark::to_bytes(name)).filter(is_other).map(|file| File::new(facts, file))
        });
        self.held_within(name).map(Cow::Borrowed).chain(others.map(Cow::Owned))
    }

    pub(super) fn held_within(&self, name: &str) -> impl Iterator<Item = &File> {
        let start = if name.is_empty() { String::new() } else { format!("{}/", self.key(name)) };
        let after = self.files.range::<str, _>((Bound::Included(start.as_str()), Bound::Unbounded));
        let inside = after.take_while(move |(key, _)| key.starts_with(&start)).map(|(_, file)| file);
        self.held(name).into_iter().chain(inside)
    }
}
