//! What the steps so far have done to the file system, kept as a layer over the real one.

use std::rc::Rc;

use imbl::OrdMap;
use imbl::ordmap::DiffItem;

use super::disk::Kind;
use super::mark::UnknownId;
use super::path::{AbsPath, Flavor, folded_name};
use super::text::Text;

/// Where something came from, which decides what deleting it would cost.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// It is on the disk now, at this path. A move does not change that.
    Disk(AbsPath),
    /// The command copied it from this path on the disk.
    Copy(AbsPath),
    /// The command made it.
    Made,
    /// It was moved here, or is reached, by way of a path that is not known.
    Unknown(UnknownId),
}

impl Origin {
    pub fn is_known(&self) -> bool {
        !matches!(self, Self::Unknown(_))
    }

    /// Where on the disk its contents can be read.
    pub fn backing(&self) -> Option<&AbsPath> {
        match self {
            Self::Disk(path) | Self::Copy(path) => Some(path),
            Self::Made | Self::Unknown(_) => None,
        }
    }

    /// The same kind of origin, for another path on the disk.
    pub fn at(&self, path: AbsPath) -> Self {
        match self {
            Self::Disk(_) => Self::Disk(path),
            Self::Copy(_) => Self::Copy(path),
            Self::Made | Self::Unknown(_) => self.clone(),
        }
    }
}

/// A file's text, or a link's target.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Content {
    /// As its origin has it.
    Original,
    Text(Text),
    /// As its origin has it, and then this.
    Appended(Text),
    /// Written with something that was not followed.
    Opaque,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Node {
    pub kind: Kind,
    pub origin: Origin,
    pub content: Content,
}

impl Node {
    pub fn made(kind: Kind, content: Content) -> Self {
        Self { kind, origin: Origin::Made, content }
    }

    pub fn unchanged(kind: Kind, origin: Origin) -> Self {
        Self { kind, origin, content: Content::Original }
    }

    /// It counts as a folder, so that paths through it stay unknown instead of missing.
    pub fn unknown(id: UnknownId) -> Self {
        Self::unchanged(Kind::Folder, Origin::Unknown(id))
    }
}

/// One thing that may be at a path. There are several after steps that may or may not have run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Possibility {
    /// Whatever the folder above has under this name.
    Inherited,
    Absent,
    Is(Node),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Slot {
    pub path: AbsPath,
    pub possibilities: Vec<Possibility>,
}

/// Where a folder was moved to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Departure {
    pub to: AbsPath,
    /// A process of the command may have stood in it.
    pub was_occupied: bool,
}

/// A whole copy that the command has made of something on the disk.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Backup {
    pub origin: AbsPath,
    /// The copy, or the archive that holds it.
    pub holder: AbsPath,
    /// How many effects came before it was made.
    pub since: usize,
}

/// Cheap to clone. Its paths hold no links.
#[derive(Clone, Debug, Default)]
pub struct Overlay {
    /// By folded path.
    slots: OrdMap<AbsPath, Rc<Slot>>,
    /// The slots whose last name changes when it is folded, by their path with that name folded.
    spellings: OrdMap<AbsPath, AbsPath>,
    /// A program that is not modelled has run, so what seems absent may be there by now.
    pub disturbed: bool,
    /// Where folders went, so that a shell standing in one can go along.
    moved_folders: OrdMap<AbsPath, Departure>,
    /// Folders that a child shell has left. The one that started it may still be there.
    pub left_behind: imbl::OrdSet<AbsPath>,
    /// Paths on the disk whose "copies" may be hard links.
    pub hard_linked: imbl::OrdSet<AbsPath>,
    /// By where the original is. Unlike all else here, each holds on every way that the command may have gone.
    pub backups: OrdMap<AbsPath, Backup>,
}

impl PartialEq for Overlay {
    fn eq(&self, other: &Self) -> bool {
        self.disturbed == other.disturbed && self.slots.diff(&other.slots).next().is_none()
    }
}

impl Overlay {
    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    pub fn slot(&self, path: &AbsPath, flavor: Flavor) -> Option<&Slot> {
        if self.slots.is_empty() { None } else { self.slots.get(&path.folded(flavor)).map(Rc::as_ref) }
    }

    /// A slot in the same folder whose name differs only in case, or in how its letters are composed.
    pub fn other_spelling(&self, path: &AbsPath) -> Option<&Slot> {
        if self.slots.is_empty() {
            return None;
        }
        let folded = with_folded_name(path);
        let spelled =
            self.spellings.get(folded.as_ref().unwrap_or(path)).and_then(|other| self.slots.get(other));
        spelled.or_else(|| self.slots.get(folded.as_ref()?)).map(Rc::as_ref)
    }

    /// Every slot strictly inside a folder, each folder before its contents.
    pub fn slots_below(&self, folder: &AbsPath, flavor: Flavor) -> impl Iterator<Item = &Slot> {
        let key = folder.folded(flavor);
        let after = (std::ops::Bound::Excluded(key.clone()), std::ops::Bound::Unbounded);
        self.slots.range(after).take_while(move |(path, _)| path.is_within(&key)).map(|(_, slot)| &**slot)
    }

    /// Says what is at a path, and leaves what is recorded below it.
    pub fn set(&mut self, path: &AbsPath, flavor: Flavor, possibilities: Vec<Possibility>) {
        if let Some(folded) = with_folded_name(path).filter(|_| flavor == Flavor::Posix) {
            self.spellings.insert(folded, path.clone());
        }
        self.slots.insert(path.folded(flavor), Rc::new(Slot { path: path.clone(), possibilities }));
    }

    /// Says what is at a path, and forgets what was below it.
    pub fn replace(&mut self, path: &AbsPath, flavor: Flavor, possibilities: Vec<Possibility>) {
        let stale: Vec<AbsPath> =
            self.slots_below(path, flavor).map(|slot| slot.path.folded(flavor)).collect();
        for key in &stale {
            self.slots.remove(key);
        }
        self.set(path, flavor, possibilities);
    }

    /// Adds to what may be at a path.
    pub fn allow(&mut self, path: &AbsPath, flavor: Flavor, more: &[Possibility]) {
        let before =
            self.slot(path, flavor).map_or(&[Possibility::Inherited][..], |slot| &slot.possibilities);
        self.set(path, flavor, union(before, more));
    }

    pub fn note_moved_folder(&mut self, from: &AbsPath, departure: Departure) {
        // A process is still in the folder that left first, whatever has had its name since.
        if !self.moved_folders.get(from).is_some_and(|earlier| earlier.was_occupied) {
            self.moved_folders.insert(from.clone(), departure);
        }
    }

    /// Where a path went, with each move of it or of a folder above it.
    pub fn departures(&self, path: &AbsPath) -> Vec<Departure> {
        if self.moved_folders.is_empty() {
            return Vec::new();
        }
        let along = |folder: AbsPath| {
            let departure = self.moved_folders.get(&folder)?;
            Some(Departure { to: departure.to.join(path.below(&folder)?), ..*departure })
        };
        path.ancestors().filter_map(along).collect()
    }

    /// An overlay that allows all that either does. The cost follows their difference, not their size.
    pub fn join(mut self, other: &Self) -> Self {
        let inherited = [Possibility::Inherited];
        let merged = |key: &AbsPath, slot: &Slot, rest: &[Possibility]| {
            (key.clone(), Slot { path: slot.path.clone(), possibilities: union(&slot.possibilities, rest) })
        };
        let changes: Vec<(AbsPath, Slot)> = (self.slots.diff(&other.slots))
            .map(|difference| match difference {
                DiffItem::Add(key, slot) | DiffItem::Remove(key, slot) => merged(key, slot, &inherited),
                DiffItem::Update { old: (key, ours), new: (_, theirs) } => {
                    merged(key, ours, &theirs.possibilities)
                }
            })
            .collect();
        for (key, slot) in changes {
            self.spellings.extend(with_folded_name(&slot.path).map(|folded| (folded, slot.path.clone())));
            self.slots.insert(key, Rc::new(slot));
        }
        if !self.moved_folders.ptr_eq(&other.moved_folders) {
            self.moved_folders = self.moved_folders.union(other.moved_folders.clone());
        }
        for (ours, theirs) in
            [(&mut self.hard_linked, &other.hard_linked), (&mut self.left_behind, &other.left_behind)]
        {
            if !ours.ptr_eq(theirs) {
                ours.extend(theirs.iter().cloned());
            }
        }
        self.keep_backups_shared_with(other);
        self.disturbed |= other.disturbed;
        self
    }

    fn keep_backups_shared_with(&mut self, other: &Self) {
        let ours = self.backups.clone();
        for difference in ours.diff(&other.backups) {
            match difference {
                DiffItem::Add(..) => {}
                DiffItem::Update { old: (path, old), new: (_, new) }
                    if (&old.origin, &old.holder) == (&new.origin, &new.holder) =>
                {
                    self.backups
                        .insert(path.clone(), Backup { since: old.since.min(new.since), ..old.clone() });
                }
                DiffItem::Remove(path, _) | DiffItem::Update { old: (path, _), .. } => {
                    self.backups.remove(path);
                }
            }
        }
    }
}

/// `None` if that changes nothing.
fn with_folded_name(path: &AbsPath) -> Option<AbsPath> {
    let name =
        path.name().filter(|name| name.bytes().any(|byte| byte.is_ascii_uppercase() || !byte.is_ascii()))?;
    let folded = Some(folded_name(name)).filter(|folded| folded != name)?;
    Some(path.parent()?.join(&folded))
}

/// Past a few versions of one file, its text is given up, so that a loop that appends comes to rest.
fn union(ours: &[Possibility], theirs: &[Possibility]) -> Vec<Possibility> {
    const MAX_VERSIONS: usize = 16;
    let mut all = ours.to_vec();
    for possibility in theirs {
        let possibility = match possibility {
            Possibility::Is(node)
                if all.len() >= MAX_VERSIONS && node.kind == Kind::File && !all.contains(possibility) =>
            {
                Possibility::Is(Node { content: Content::Opaque, ..node.clone() })
            }
            other => other.clone(),
        };
        if !all.contains(&possibility) {
            all.push(possibility);
        }
    }
    all
}
