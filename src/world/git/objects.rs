//! Commits and trees, loose or packed.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::io::Read;
use std::rc::Rc;

use bstr::ByteSlice;
use gix_hash::ObjectId;
use gix_object::tree::{EntryKind, EntryRef};
use gix_object::{CommitRefIter, Kind, TagRefIter, TreeRefIter};

use super::layout::{Layout, child, locate, overlap};
use super::{GitError, MAX_FILE_BYTES, Result, once, optional, read};
use crate::world::disk::Disk;
use crate::world::mark;
use crate::world::path::AbsPath;

/// Git's own limit on stores that borrow from each other.
const MAX_ALTERNATE_DEPTH: usize = 5;
/// The most objects of one pack, or loose ones, that are searched for commits.
const MAX_LISTED: usize = 20_000;
const MAX_TAG_DEPTH: usize = 16;
/// No longer name can be on a disk, and a damaged tree that holds itself stops here.
const MAX_NAME_BYTES: usize = 32 << 10;
/// A loose object starts with its kind and size, in no more bytes than this.
const MAX_HEADER_BYTES: usize = 32;

/// One state of a file, as a tree or the index records it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Version {
    pub kind: EntryKind,
    pub id: ObjectId,
}

impl From<EntryRef<'_>> for Version {
    fn from(entry: EntryRef) -> Self {
        Self { kind: entry.mode.kind(), id: entry.oid.to_owned() }
    }
}

impl Version {
    /// As the index spells it: `0o100644`.
    pub fn mode(self) -> u32 {
        (self.kind as u16).into()
    }
}

pub struct Commit {
    pub id: ObjectId,
    pub tree: ObjectId,
    pub parents: Vec<ObjectId>,
    /// When it was committed, in seconds.
    pub time: i64,
}

pub fn id_from(bytes: &[u8]) -> Option<ObjectId> {
    gix_hash::oid::try_from_bytes(bytes).ok().map(ToOwned::to_owned)
}

pub struct Objects {
    layout: Rc<Layout>,
    own: Store,
    borrowed: OnceCell<Result<Vec<Store>>>,
}

impl Objects {
    pub fn new(layout: Rc<Layout>) -> Self {
        Self { own: Store::new(layout.common_dir.join("objects")), layout, borrowed: OnceCell::new() }
    }

    /// The commit with this id, or the one that a tag with this id stands for.
    pub fn commit(&self, mut id: ObjectId) -> Result<Commit> {
        for _ in 0..MAX_TAG_DEPTH {
            match self.find(id)? {
                (Kind::Tag, data) => {
                    id = TagRefIter::from_bytes(&data, id.kind())
                        .target_id()
                        .map_err(|_| self.own.damaged(id))?;
                }
                (Kind::Commit, data) => {
                    let fields = || CommitRefIter::from_bytes(&data, id.kind());
                    let tree = fields().tree_id().map_err(|_| self.own.damaged(id))?;
                    let time = fields().committer().map_or(0, |committer| committer.seconds());
                    return Ok(Commit { id, tree, parents: fields().parent_ids().collect(), time });
                }
                _ => break,
            }
        }
        Err(self.own.damaged(id))
    }

    pub fn blob(&self, id: ObjectId) -> Result<Vec<u8>> {
        Ok(self.find(id)?.1)
    }

    /// The object whose id starts with these digits. Git refuses digits that several start with.
    pub fn complete(&self, digits: &str) -> Result<Option<ObjectId>> {
        let (Ok(prefix), Some((folder, rest))) =
            (gix_hash::Prefix::from_hex(digits), digits.split_at_checked(2))
        else {
            return Ok(None);
        };
        let loose_folder = self.own.folder.join(folder);
        let mut loose =
            optional(&loose_folder, self.layout.disk.list(&loose_folder))?.into_iter().flatten().flatten();
        if let Some(file) = loose.find(|file| file.name.starts_with(rest)) {
            return Ok(ObjectId::from_hex(format!("{folder}{}", file.name).as_bytes()).ok());
        }
        Ok(self.own.packs(&self.layout)?.find_map(|(_, pack)| {
            Some(pack.index.oid_at_index(pack.index.lookup_prefix(prefix, None)?.ok()?).to_owned())
        }))
    }

    /// The commits among the loose objects and in the smaller packs, whether or not anything reaches them.
    pub fn stored_commits(&self) -> Result<Vec<ObjectId>> {
        let disk = &*self.layout.disk;
        let names_in = |folder: &AbsPath| Vec::from_iter(disk.list(folder).into_iter().flatten().flatten());
        let folders = names_in(&self.own.folder).into_iter().filter(|folder| folder.name.len() == 2);
        let loose = folders.flat_map(|folder| {
            let files = names_in(&self.own.folder.join(&folder.name)).into_iter();
            files.filter_map(move |file| {
                ObjectId::from_hex([&*folder.name, &file.name].concat().as_bytes()).ok()
            })
        });
        let is_commit = |id: &ObjectId| loose_kind(disk, &self.own.loose_file(*id)) == Some(Kind::Commit);
        let mut commits: Vec<ObjectId> = loose.take(MAX_LISTED).filter(is_commit).collect();
        let packs = self.own.packs(&self.layout)?.map(|(_, pack)| pack);
        for pack in packs.filter(|pack| pack.index.num_objects() as usize <= MAX_LISTED) {
            let is_commit = |entry: &gix_pack::index::Entry| {
                pack.pack
                    .entry(entry.pack_offset)
                    .is_ok_and(|entry| entry.header.as_kind() == Some(Kind::Commit))
            };
            commits.extend(pack.index.iter().filter(is_commit).map(|entry| entry.oid));
        }
        commits.truncate(MAX_LISTED);
        Ok(commits)
    }

    /// Visits a tree, and all in it that is at, inside or above `scope`. A folder is entered if `visit` says so.
    pub fn walk(
        &self,
        tree: ObjectId,
        scope: &[u8],
        mut visit: impl FnMut(&[u8], Version) -> bool,
    ) -> Result<()> {
        let case = self.layout.case()?;
        let mut pending = Vec::new();
        if visit(b"", Version { kind: EntryKind::Tree, id: tree }) {
            pending.push((Vec::new(), tree));
        }
        while let Some((folder, tree)) = pending.pop() {
            let data = self.tree(&folder, tree)?;
            let mut name = child(&folder, b"");
            let folder_len = name.len();
            for entry in TreeRefIter::from_bytes(&data, tree.kind()) {
                let entry = entry.map_err(|_| self.own.damaged(tree))?;
                name.truncate(folder_len);
                name.extend_from_slice(entry.filename);
                let version = Version::from(entry);
                if overlap(&name, scope, case) && visit(&name, version) && entry.mode.is_tree() {
                    pending.push((name.clone(), version.id));
                }
            }
        }
        Ok(())
    }

    /// The files that differ between two trees, each as the newer has it. Folders that are the same are not read.
    pub fn compare(
        &self,
        older: Option<ObjectId>,
        newer: ObjectId,
    ) -> Result<Vec<(Vec<u8>, Option<Version>)>> {
        let mut changes = Vec::new();
        let mut pending = vec![(Vec::new(), [older, Some(newer)])];
        while let Some((folder, [older, newer])) = pending.pop() {
            let (older, newer) = (self.children(&folder, older)?, self.children(&folder, newer)?);
            for name in newer.keys().chain(older.keys().filter(|name| !newer.contains_key(*name))) {
                let sides = [older.get(name), newer.get(name)];
                let is_tree = |version: &&Version| version.kind == EntryKind::Tree;
                let trees @ [old_tree, new_tree] = sides.map(|side| side.filter(is_tree).map(|tree| tree.id));
                let [old_file, new_file] = sides.map(|side| side.filter(|version| !is_tree(version)));
                if old_tree != new_tree {
                    pending.push((child(&folder, name), trees));
                }
                if old_file != new_file {
                    changes.push((child(&folder, name), new_file.copied()));
                }
            }
        }
        Ok(changes)
    }

    fn children(&self, folder: &[u8], tree: Option<ObjectId>) -> Result<BTreeMap<Vec<u8>, Version>> {
        let Some(tree) = tree else { return Ok(BTreeMap::new()) };
        let data = self.tree(folder, tree)?;
        let entries = TreeRefIter::from_bytes(&data, tree.kind());
        let named = entries.map(|entry| entry.map(|entry| (entry.filename.to_vec(), entry.into())));
        named.map(|entry| entry.map_err(|_| self.own.damaged(tree))).collect()
    }

    fn tree(&self, folder: &[u8], id: ObjectId) -> Result<Vec<u8>> {
        match self.find(id)? {
            (Kind::Tree, data) if folder.len() <= MAX_NAME_BYTES => Ok(data),
            _ => Err(self.own.damaged(id)),
        }
    }

    pub(super) fn find(&self, id: ObjectId) -> Result<(Kind, Vec<u8>)> {
        if let Some(found) = self.own.find(&self.layout, id)? {
            return Ok(found);
        }
        let borrowed = once(&self.borrowed, || self.alternates(&self.own.folder, 0))?;
        let found = borrowed.iter().find_map(|store| store.find(&self.layout, id).transpose());
        found.unwrap_or_else(|| Err(self.own.damaged(id)))
    }

    fn alternates(&self, folder: &AbsPath, depth: usize) -> Result<Vec<Store>> {
        let mut stores = Vec::new();
        let list = read(&*self.layout.disk, &folder.join("info/alternates"))?.unwrap_or_default();
        for line in list.lines().filter(|line| !line.is_empty() && !line.starts_with(b"#")) {
            let other = locate(folder, &mark::from_bytes(line), self.layout.environment.flavor);
            if depth < MAX_ALTERNATE_DEPTH {
                stores.append(&mut self.alternates(&other, depth + 1)?);
            }
            stores.push(Store::new(other));
        }
        Ok(stores)
    }
}

/// One `objects` folder.
struct Store {
    folder: AbsPath,
    packs: OnceCell<Result<Vec<Pack>>>,
    inflate: OnceCell<RefCell<gix_zlib::Inflate>>,
}

struct Pack {
    index_file: AbsPath,
    opened: OnceCell<Option<gix_pack::Bundle>>,
}

impl Store {
    fn new(folder: AbsPath) -> Self {
        Self { folder, packs: OnceCell::new(), inflate: OnceCell::new() }
    }

    fn loose_file(&self, id: ObjectId) -> AbsPath {
        let mut name = id.to_string();
        name.insert(2, '/');
        self.folder.join(&name)
    }

    fn damaged(&self, id: ObjectId) -> GitError {
        GitError::Corrupt(self.loose_file(id))
    }

    fn find(&self, layout: &Layout, id: ObjectId) -> Result<Option<(Kind, Vec<u8>)>> {
        match read(&*layout.disk, &self.loose_file(id))? {
            Some(deflated) => inflate_loose(&deflated).map(Some).ok_or_else(|| self.damaged(id)),
            None => self.find_packed(layout, id),
        }
    }

    fn find_packed(&self, layout: &Layout, id: ObjectId) -> Result<Option<(Kind, Vec<u8>)>> {
        let mut buffer = Vec::new();
        let mut inflate = self.inflate.get_or_init(RefCell::default).borrow_mut();
        for (file, pack) in self.packs(layout)? {
            let found = pack.find(&id, &mut buffer, &mut inflate, &mut gix_pack::cache::Never);
            if let Some((object, _)) = found.map_err(|_| GitError::Corrupt(file.clone()))? {
                return Ok(Some((object.kind, object.data.to_vec())));
            }
        }
        Ok(None)
    }

    /// Opens each pack as it is reached. Like git, it passes over one that cannot be opened.
    fn packs(&self, layout: &Layout) -> Result<impl Iterator<Item = (&AbsPath, &gix_pack::Bundle)>> {
        let hash_kind = layout.hash_kind()?;
        let packs = once(&self.packs, || {
            let folder = self.folder.join("pack");
            let children = optional(&folder, layout.disk.list(&folder))?.into_iter().flatten().flatten();
            let indexes = children.filter(|child| child.name.ends_with(".idx"));
            Ok(indexes
                .map(|child| Pack { index_file: folder.join(&child.name), opened: OnceCell::new() })
                .collect())
        })?;
        Ok(packs.iter().filter_map(move |Pack { index_file, opened }| {
            let open = || gix_pack::Bundle::at(index_file.to_native(), hash_kind).ok();
            Some((index_file, opened.get_or_init(open).as_ref()?))
        }))
    }
}

/// Reads only the start of the file.
fn loose_kind(disk: &dyn Disk, file: &AbsPath) -> Option<Kind> {
    let (mut deflated, mut start) = (Vec::new(), [0; MAX_HEADER_BYTES]);
    disk.open(file).ok()?.take(1024).read_to_end(&mut deflated).ok()?;
    let mut state = gix_zlib::Decompress::new();
    let len = gix_zlib::stream::inflate::read(&mut deflated.as_slice(), &mut state, &mut start).ok()?;
    Some(gix_object::decode::loose_header(start.get(..len)?).ok()?.0)
}

fn inflate_loose(mut deflated: &[u8]) -> Option<(Kind, Vec<u8>)> {
    let mut state = gix_zlib::Decompress::new();
    let mut inflate = |into: &mut [u8]| gix_zlib::stream::inflate::read(&mut deflated, &mut state, into).ok();
    let mut start = [0; MAX_HEADER_BYTES];
    let start_len = inflate(&mut start)?;
    let (kind, size, header_len) = gix_object::decode::loose_header(start.get(..start_len)?).ok()?;
    let mut data = start.get(header_len..start_len)?.to_vec();
    let filled = data.len();
    data.resize(usize::try_from(size).ok().filter(|_| size <= MAX_FILE_BYTES)?, 0);
    let rest = data.get_mut(filled..)?;
    (rest.is_empty() || inflate(rest)? == rest.len()).then_some((kind, data))
}
