//! The file system as a step of the command would find it: the disk, seen through the overlay.

use std::collections::BTreeMap;

use super::disk::{self, Child, Kind, Meta};
use super::mark::{Hole, Mark, Marked};
use super::overlay::{Content, Node, Origin, Overlay, Possibility};
use super::path::{AbsPath, Flavor};
use super::pattern::Pattern;
use super::spelling::{self, PathStyle, Spelled};
use super::{Sighting, World};

/// Linux gives up after as many links in one path.
const MAX_LINKS: usize = 40;

/// Whether a link in a path's last name is followed. Links before it always are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Follow {
    Never,
    Always,
}

/// Something that may be at a path. The path holds no links, except perhaps as its last name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub path: AbsPath,
    pub node: Node,
}

impl Entry {
    pub fn is_folder(&self) -> bool {
        self.node.kind == Kind::Folder
    }

    pub fn name(&self) -> &str {
        self.path.name().unwrap_or_default()
    }
}

/// All that a path may lead to. With no doubtful step before it, that is one entry or none.
#[derive(Clone, Debug, Default)]
pub struct Found {
    pub entries: Vec<Entry>,
    /// Where nothing may be, in a folder that exists: where the path could be created.
    pub vacancies: Vec<AbsPath>,
    /// A folder on the way may be missing.
    pub may_be_cut_off: bool,
}

impl Found {
    pub fn may_be_absent(&self) -> bool {
        self.may_be_cut_off || !self.vacancies.is_empty()
    }

    /// Does it lead to one place, whatever is there?
    pub fn is_one_place(&self) -> bool {
        let mut places = self.entries.iter().map(|entry| &entry.path).chain(&self.vacancies);
        places.next().is_some_and(|first| places.all(|other| other == first))
    }

    fn add(&mut self, entry: Entry) {
        if !self.entries.contains(&entry) {
            self.entries.push(entry);
        }
    }

    fn add_vacancy(&mut self, path: AbsPath) {
        if !self.vacancies.contains(&path) {
            self.vacancies.push(path);
        }
    }

    pub fn absorb(&mut self, other: Self) {
        other.entries.into_iter().for_each(|entry| self.add(entry));
        other.vacancies.into_iter().for_each(|path| self.add_vacancy(path));
        self.may_be_cut_off |= other.may_be_cut_off;
    }
}

/// Why a folder's contents are not known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unlisted {
    Denied,
    OutOfTime,
}

#[derive(Clone, Copy)]
pub struct View<'a> {
    pub world: &'a World,
    pub overlay: &'a Overlay,
}

impl<'a> View<'a> {
    pub fn new(world: &'a World, overlay: &'a Overlay) -> Self {
        Self { world, overlay }
    }

    pub fn find(&self, path: &AbsPath, follow: Follow) -> Found {
        self.find_from(path, "", follow)
    }

    /// Follows `names` from `base` as the system would: `..` leaves the folder that was really reached.
    pub fn find_from(&self, base: &AbsPath, names: &str, follow: Follow) -> Found {
        self.descend(root(base), base.names().chain(names.split('/')), follow, &mut { MAX_LINKS })
    }

    /// Follows `names` from a folder that was found before.
    pub fn find_in(&self, folder: &Entry, names: &str, follow: Follow) -> Found {
        self.descend(folder.clone(), names.split('/'), follow, &mut { MAX_LINKS })
    }

    fn descend<'n>(
        &self,
        start: Entry,
        names: impl Iterator<Item = &'n str>,
        follow: Follow,
        links: &mut usize,
    ) -> Found {
        let mut found = Found { entries: vec![start], ..Found::default() };
        let mut names = names.filter(|name| !name.is_empty()).peekable();
        while let Some(name) = names.next() {
            let follow = if names.peek().is_some() { Follow::Always } else { follow };
            let mut next = Found { may_be_cut_off: found.may_be_absent(), ..Found::default() };
            for folder in &found.entries {
                self.step(folder, name, follow, links, &mut next);
            }
            found = next;
        }
        found
    }

    fn step(&self, folder: &Entry, name: &str, follow: Follow, links: &mut usize, into: &mut Found) {
        match name {
            _ if !folder.is_folder() => into.may_be_cut_off = true,
            "." => into.add(folder.clone()),
            ".." if matches!(folder.node.origin, Origin::Unknown(_)) => into.add(folder.clone()),
            ".." => into.absorb(self.find(&folder.path.join(".."), Follow::Always)),
            _ => {
                let mut named = self.named(folder, name);
                for entry in std::mem::take(&mut named.entries) {
                    if entry.node.kind == Kind::Link && follow == Follow::Always {
                        into.absorb(self.through(folder, entry, links));
                    } else {
                        into.add(entry);
                    }
                }
                into.absorb(named);
            }
        }
    }

    fn through(&self, folder: &Entry, link: Entry, links: &mut usize) -> Found {
        let nowhere = Found { may_be_cut_off: true, ..Found::default() };
        let (Some(left), Some(target)) = (links.checked_sub(1), self.link_target(&link)) else {
            return nowhere;
        };
        *links = left;
        let stand_in =
            |node| Found { entries: vec![Entry { path: link.path.clone(), node }], ..Found::default() };
        if let Some(id) = target.unknown() {
            return stand_in(Node::unknown(id));
        }
        let style = PathStyle::native(self.world.flavor());
        match spelling::read(&target, folder.path.as_str(), style, &self.world.environment) {
            Spelled::Local { base, names, .. } => {
                self.descend(root(&base), base.names().chain(names.split('/')), Follow::Always, links)
            }
            // What lies behind it is never looked up, so it is taken to be there.
            Spelled::Remote => stand_in(Node::unknown(super::mark::UnknownId::REMOTE)),
            Spelled::Device | Spelled::Nothing | Spelled::Unknown(_) => nowhere,
        }
    }

    pub fn link_target(&self, link: &Entry) -> Option<String> {
        match &link.node.content {
            Content::Text(target) => Some(target.to_string()),
            _ => self.world.link_target(link.node.origin.backing()?).map(|target| target.to_string()),
        }
    }

    /// What one name in a folder may be, with no link followed.
    fn named(&self, folder: &Entry, name: &str) -> Found {
        let path = folder.path.join(name);
        let Some(slot) = self.overlay.slot(&path, self.world.flavor()) else {
            // On a Mac, `mv a Old.txt && rm old.txt` deletes `a`.
            let other = self.overlay.other_spelling(&path).filter(|_| self.world.flavor() == Flavor::Posix);
            return match other
                .and_then(|slot| slot.path.name())
                .filter(|_| self.world.ignores_case(&folder.path))
            {
                Some(other) => self.named(folder, other),
                None => self.inherited(folder, name, path),
            };
        };
        let mut found = Found::default();
        for possibility in &slot.possibilities {
            match possibility {
                Possibility::Inherited => found.absorb(self.inherited(folder, name, path.clone())),
                Possibility::Absent => found.add_vacancy(path.clone()),
                Possibility::Is(node) => found.add(Entry { path: slot.path.clone(), node: node.clone() }),
            }
        }
        found
    }

    fn inherited(&self, folder: &Entry, name: &str, path: AbsPath) -> Found {
        let origin = &folder.node.origin;
        let mut found = Found::default();
        let Some(backing) = origin.backing() else {
            match origin {
                Origin::Unknown(id) => found.add(Entry { path, node: Node::unknown(*id) }),
                _ => found.add_vacancy(path),
            }
            return found;
        };
        if name.has_hole() {
            return self.fillings(folder, name, path);
        }
        let source = if *backing == folder.path { path.clone() } else { backing.join(name) };
        match self.world.look(&source) {
            Sighting::Present(real, meta) => match real.name().filter(|&real_name| real_name != name) {
                // The overlay knows it by the volume's spelling.
                Some(real_name) if self.overlay.slot(&path, self.world.flavor()).is_none() => {
                    return self.named(folder, real_name);
                }
                renamed => {
                    let path = renamed.map_or(path, |real_name| folder.path.join(real_name));
                    found.add(Entry { path, node: Node::unchanged(meta.kind, origin.at(real)) });
                }
            },
            Sighting::Absent => found.add_vacancy(path),
            Sighting::Hidden => {
                for kind in [Kind::File, Kind::Folder] {
                    found.add(Entry {
                        path: path.clone(),
                        node: Node::unchanged(kind, origin.at(source.clone())),
                    });
                }
                found.add_vacancy(path);
            }
        }
        found
    }

    /// A name with a hole is most likely new, but may be any existing name that fits.
    fn fillings(&self, folder: &Entry, name: &str, path: AbsPath) -> Found {
        let mut found = Found { vacancies: vec![path], ..Found::default() };
        if !name.marks().any(|mark| matches!(mark, Mark::Hole(Hole::Fresh, _))) {
            let pattern = Pattern::of_holes(name, self.world.flavor() == Flavor::Windows);
            let fits = |entry: &Entry| entry.name() != name && pattern.matches(entry.name());
            found.entries = self.children(folder).unwrap_or_default().into_iter().filter(fits).collect();
        }
        found
    }

    /// All that may be in a folder, by name. A name appears once for each thing that it may be.
    pub fn children(&self, folder: &Entry) -> Result<Vec<Entry>, Unlisted> {
        let flavor = self.world.flavor();
        let mut entries = Vec::new();
        let mut on_disk = BTreeMap::new();
        if let Some(backing) = folder.node.origin.backing() {
            for child in self.listing(backing)? {
                let path = folder.path.join(&child.name);
                let source = if *backing == folder.path { path.clone() } else { backing.join(&child.name) };
                let entry = Entry { path, node: Node::unchanged(child.kind, folder.node.origin.at(source)) };
                match self.overlay.slot(&entry.path, flavor) {
                    None => entries.push(entry),
                    Some(slot) => drop(on_disk.insert(&slot.path, entry)),
                }
            }
        }
        let depth = folder.path.names().count() + 1;
        for slot in
            self.overlay.slots_below(&folder.path, flavor).filter(|slot| slot.path.names().count() == depth)
        {
            entries.extend(slot.possibilities.iter().filter_map(|possibility| match possibility {
                Possibility::Inherited => on_disk.remove(&slot.path),
                Possibility::Absent => None,
                Possibility::Is(node) => Some(Entry { path: slot.path.clone(), node: node.clone() }),
            }));
        }
        if let Origin::Unknown(id) = folder.node.origin {
            entries.push(Entry { path: folder.path.join(&id.text()), node: Node::unknown(id) });
        }
        entries.sort_by(|a, b| a.path.as_str().cmp(b.path.as_str()));
        Ok(entries)
    }

    fn listing(&self, folder: &AbsPath) -> Result<Vec<Child>, Unlisted> {
        const CHILDREN_PER_CLOCK_CHECK: usize = 1024;
        let children = match self.world.list(folder) {
            Ok(children) => children,
            Err(error) if disk::is_absence(&error) => return Ok(Vec::new()),
            Err(_) => return Err(Unlisted::Denied),
        };
        let in_time = |(count, child): (usize, std::io::Result<Child>)| {
            if count % CHILDREN_PER_CLOCK_CHECK == 0 && self.world.is_out_of_time() {
                return Err(Unlisted::OutOfTime);
            }
            child.map_err(|_| Unlisted::Denied)
        };
        children.enumerate().map(in_time).collect()
    }

    /// Is an entry from `children` there on every way that the command may have gone?
    pub fn is_certain(&self, entry: &Entry) -> bool {
        self.overlay.slot(&entry.path, self.world.flavor()).is_none_or(|slot| slot.possibilities.len() == 1)
    }

    /// Size and times, if the entry still is as the disk has it.
    pub fn meta(&self, entry: &Entry) -> Option<Meta> {
        match (&entry.node.origin, &entry.node.content) {
            (Origin::Disk(path), Content::Original) => self.world.meta(path),
            _ => None,
        }
    }
}

fn root(path: &AbsPath) -> Entry {
    let path = path.root();
    Entry { node: Node::unchanged(Kind::Folder, Origin::Disk(path.clone())), path }
}
