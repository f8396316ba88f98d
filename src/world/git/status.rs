//! Whether git could give a file back.

use std::rc::Rc;
use std::time::Instant;

use gix_hash::ObjectId;
use gix_object::tree::EntryKind;

use super::attributes::{Attributes, Conversion};
use super::ignore::IgnoreRules;
use super::index::{Entry, Index};
use super::layout::{Layout, folders_above, is_within, overlap};
use super::listing::{Listing, ListingBuilder};
use super::objects::Version;
use super::scan::{Look, Scan};
use super::{Repository, Result, contents};
use crate::world::disk::{Kind, Meta};
use crate::world::mark;
use crate::world::path::AbsPath;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileState {
    /// Certainly the same as in `HEAD`.
    Committed,
    /// In `HEAD`, but different on disk or in the index. Or it cannot be told.
    Changed,
    /// Not in `HEAD`, whether staged or not, and not ignored.
    New,
    /// Covered by the ignore rules, and in neither `HEAD` nor the index.
    Ignored,
}

/// A file that is in the index, in `HEAD`, or in both.
pub struct Tracked {
    /// Relative to the root.
    pub name: String,
    pub entry: Option<Entry>,
    pub committed: Option<Version>,
}

/// The index and `HEAD`, as far as they concern one file or folder.
pub struct Status {
    layout: Rc<Layout>,
    ignore_rules: Rc<IgnoreRules>,
    attributes: Rc<Attributes>,
    scope: Vec<u8>,
    index: Rc<Index>,
    /// What `HEAD` holds. A folder is listed, in place of its files, where the index is known to hold the same.
    head: Listing<Version>,
}

impl Status {
    pub(super) fn new(repository: &Repository, scope: &[u8]) -> Result<Self> {
        let index = repository.index(scope)?;
        let mut head = ListingBuilder::new(repository.layout.case()?);
        if let Some(tree) = repository.head_tree()? {
            let known_trees = index.known_trees(scope);
            repository.objects.walk(tree, scope, |name, version| {
                let must_enter =
                    version.kind == EntryKind::Tree && known_trees.get(name) != Some(&version.id);
                if !must_enter {
                    head.push(name, version);
                }
                must_enter
            })?;
        }
        Ok(Self {
            layout: repository.layout.clone(),
            ignore_rules: repository.ignore_rules.clone(),
            attributes: repository.attributes.clone(),
            scope: scope.to_vec(),
            index,
            head: head.finish(),
        })
    }

    /// The state of a file or link at or below the path that this was prepared for.
    pub fn of(&self, file: &AbsPath, meta: &Meta) -> FileState {
        self.state(file, meta).unwrap_or(FileState::Changed)
    }

    /// The files at or below a name. A conflicted one comes once for each side.
    pub fn tracked(&self, scope: &[u8]) -> impl Iterator<Item = Tracked> + use<'_> {
        let staged = self.index.entries.within(scope).map(|(name, entry)| self.describe(name, Some(entry)));
        staged.chain(self.removed(scope))
    }

    /// The file with exactly this name, if it is in the index.
    pub fn staged(&self, name: &[u8]) -> Option<Tracked> {
        self.index.entries.get(name).map(|entry| self.describe(name, Some(entry)))
    }

    /// Is the name at, inside or above the path that this was prepared for?
    pub fn concerns(&self, name: &[u8]) -> bool {
        overlap(name, &self.scope, self.layout.case().unwrap_or_default())
    }

    /// Is a folder of the index known to hold nothing else, at any depth? Finding out reads every such folder.
    pub fn has_no_strangers(&self, folder: &[u8], deadline: Instant) -> bool {
        if !self.index.covers(folder) || self.index.entries.positions_inside(folder).is_empty() {
            return false;
        }
        let scan = self.scan(Look::AtNames, deadline);
        scan.is_complete && scan.strangers.within(folder).next().is_none()
    }

    pub fn has_entry(&self, name: &[u8]) -> bool {
        self.index.entries.get(name).is_some()
    }

    /// All but the plain files that the index has as `HEAD` does and, given a scan, that are intact on the disk.
    pub fn unusual<'s>(&'s self, scan: Option<&'s Scan>) -> impl Iterator<Item = Tracked> {
        let case = self.layout.case().unwrap_or_default();
        // Nearly every file is in the same unchanged folder as the one before it.
        let mut unchanged_folder = None;
        let mut is_as_committed = move |name: &'s [u8], entry: &Entry| {
            if !unchanged_folder.is_some_and(|folder| is_within(name, folder, case)) {
                unchanged_folder = self.unchanged_folder_of(name);
            }
            unchanged_folder.is_some() || self.head.get(name) == Some(&entry.version)
        };
        let unusual = self.index.entries.iter().enumerate().filter(move |&(position, (name, entry))| {
            let is_usual = entry.is_plain() && scan.is_none_or(|scan| scan.is_intact(position));
            is_within(name, &self.scope, case) && !(is_usual && is_as_committed(name, entry))
        });
        unusual.map(|(_, (name, entry))| self.describe(name, Some(entry))).chain(self.removed(&self.scope))
    }

    pub fn scan(&self, look: Look, deadline: Instant) -> &Scan {
        self.index.scan(&self.layout, look, deadline)
    }

    /// How many entries of the index are at or below a name.
    pub fn count_within(&self, name: &[u8]) -> usize {
        self.index.entries.positions_inside(name).len() + usize::from(self.has_entry(name))
    }

    /// The files that are in `HEAD` and not in the index.
    fn removed(&self, scope: &[u8]) -> impl Iterator<Item = Tracked> + use<'_> {
        let removed = self.head.within(scope).filter(|(name, version)| {
            version.kind != EntryKind::Tree && !self.has_entry(name) && !self.index.hides(name)
        });
        removed.map(|(name, _)| self.describe(name, None))
    }

    fn describe(&self, name: &[u8], entry: Option<&Entry>) -> Tracked {
        Tracked {
            name: mark::from_bytes(name),
            entry: entry.copied(),
            committed: self.committed(name, entry),
        }
    }

    /// A folder above the name whose entries in the index add up to what `HEAD` has.
    fn unchanged_folder_of<'n>(&self, name: &'n [u8]) -> Option<&'n [u8]> {
        folders_above(name).find(|folder| self.head.get(folder).is_some_and(|it| it.kind == EntryKind::Tree))
    }

    /// Would git take the file to hold this blob? Unlike `of`, it believes the index about a filtered file.
    pub fn holds(&self, file: &AbsPath, meta: &Meta, blob: ObjectId) -> bool {
        let Ok(name) = self.layout.name_of(file) else { return false };
        let entry = self.index.entries.get(&name);
        match entry.filter(|entry| self.index.vouches_for(entry, meta)) {
            Some(entry) => entry.version.id == blob,
            None => self.attributes.conversion(&name).is_ok_and(|conversion| {
                let is_other_size =
                    entry.is_some_and(|entry| entry.version.id == blob && entry.differs_in_size(meta));
                !(is_other_size && conversion == Conversion::None)
                    && contents::are_blob(&*self.layout.disk, file, meta, conversion, blob)
            }),
        }
    }

    fn state(&self, file: &AbsPath, meta: &Meta) -> Result<FileState> {
        let name = self.layout.name_of(file)?;
        if !is_within(&name, &self.scope, self.layout.case()?) {
            return Ok(FileState::Changed);
        }
        let entry = self.index.entries.get(&name);
        Ok(match (entry, self.committed(&name, entry)) {
            (Some(entry), Some(committed))
                if entry.version == committed && self.is_intact(file, &name, meta, entry)? =>
            {
                FileState::Committed
            }
            (_, Some(_)) => FileState::Changed,
            (None, None) if self.index.hides(&name) => FileState::Changed,
            (None, None)
                if !is_gits_own(&name) && self.ignore_rules.covers(&*self.layout, &name, false)? =>
            {
                FileState::Ignored
            }
            (_, None) => FileState::New,
        })
    }

    /// The version in `HEAD` of a file with this entry in the index.
    fn committed(&self, name: &[u8], entry: Option<&Entry>) -> Option<Version> {
        let is_folder = |version: &Version| version.kind == EntryKind::Tree;
        let listed = self.head.get(name).filter(|version| !is_folder(version)).copied();
        listed.or_else(|| {
            let entry = entry.filter(|entry| !entry.is_placeholder() && !entry.is_conflicted())?;
            self.unchanged_folder_of(name).map(|_| entry.version)
        })
    }

    /// Is the file certainly what its entry in the index says?
    fn is_intact(&self, file: &AbsPath, name: &[u8], meta: &Meta, entry: &Entry) -> Result<bool> {
        if entry.is_conflicted() || entry.is_placeholder() || !self.is_of_kind(meta, entry.version.kind)? {
            return Ok(false);
        }
        let conversion =
            if meta.kind == Kind::Link { Conversion::None } else { self.attributes.conversion(name)? };
        if conversion == Conversion::Opaque || (conversion == Conversion::None && entry.differs_in_size(meta))
        {
            return Ok(false);
        }
        Ok(self.index.vouches_for(entry, meta)
            || contents::are_blob(&*self.layout.disk, file, meta, conversion, entry.version.id))
    }

    fn is_of_kind(&self, meta: &Meta, kind: EntryKind) -> Result<bool> {
        let config = self.layout.config()?;
        let volume_lacks = |setting| config.flag(setting) == Some(false);
        Ok(match (meta.kind, kind) {
            (Kind::Link, EntryKind::Link) => true,
            (Kind::File, EntryKind::Link) => volume_lacks("core.symlinks"),
            (Kind::File, EntryKind::Blob | EntryKind::BlobExecutable) => {
                meta.executable == (kind == EntryKind::BlobExecutable) || volume_lacks("core.filemode")
            }
            _ => false,
        })
    }
}

/// No rule makes a repository's own files expendable.
fn is_gits_own(name: &[u8]) -> bool {
    name.split(|&byte| byte == b'/').any(|part| part.eq_ignore_ascii_case(b".git"))
}
