//! A file system held in memory, for tests, benchmarks and fuzzing.

use std::collections::BTreeMap;
use std::io;
use std::time::SystemTime;

use super::{Access, Child, Children, Disk, Kind, Meta};
use crate::world::path::{AbsPath, Flavor};

#[derive(Clone)]
enum Node {
    File(Vec<u8>),
    Folder,
    Link(String),
}

/// On the Windows flavour it ignores case, as NTFS does.
#[derive(Clone)]
pub struct MemoryDisk {
    flavor: Flavor,
    /// By folded path, with each node's own name.
    nodes: BTreeMap<AbsPath, (String, Node)>,
    mounts: Vec<AbsPath>,
    /// Every file's time.
    made: SystemTime,
}

impl MemoryDisk {
    pub fn new(flavor: Flavor) -> Self {
        Self { flavor, nodes: BTreeMap::new(), mounts: Vec::new(), made: SystemTime::now() }
    }

    pub fn add_file(&mut self, path: &AbsPath, bytes: impl Into<Vec<u8>>) {
        self.add(path, Node::File(bytes.into()));
    }

    #[cfg(test)]
    pub fn add_folder(&mut self, path: &AbsPath) {
        self.add(path, Node::Folder);
    }

    pub fn add_link(&mut self, path: &AbsPath, target: &str) {
        self.add(path, Node::Link(target.to_owned()));
    }

    /// The same files on a volume like a Mac's.
    #[cfg(test)]
    pub fn ignoring_case(self) -> Self {
        let flavor = Flavor::Windows;
        Self {
            flavor,
            nodes: self.nodes.into_iter().map(|(path, node)| (path.folded(flavor), node)).collect(),
            ..self
        }
    }

    /// Makes a folder the root of another volume.
    #[cfg(test)]
    pub fn add_mount(&mut self, path: &AbsPath) {
        self.add_folder(path);
        self.mounts.push(path.clone());
    }

    fn add(&mut self, path: &AbsPath, node: Node) {
        let name = |path: &AbsPath| path.name().unwrap_or_default().to_owned();
        for folder in path.ancestors().skip(1) {
            self.nodes.entry(self.key(&folder)).or_insert_with(|| (name(&folder), Node::Folder));
        }
        self.nodes.insert(self.key(path), (name(path), node));
    }

    fn key(&self, path: &AbsPath) -> AbsPath {
        path.folded(self.flavor)
    }

    fn get(&self, path: &AbsPath) -> io::Result<&(String, Node)> {
        self.nodes.get(&self.key(path)).ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}

impl Node {
    fn kind(&self) -> Kind {
        match self {
            Self::File(_) => Kind::File,
            Self::Folder => Kind::Folder,
            Self::Link(_) => Kind::Link,
        }
    }
}

impl Disk for MemoryDisk {
    fn stat(&self, path: &AbsPath) -> io::Result<Meta> {
        let (_, node) = self.get(path)?;
        let time = self.made;
        Ok(Meta {
            kind: node.kind(),
            size: if let Node::File(bytes) = node { bytes.len() as u64 } else { 0 },
            modified: time,
            accessed: time,
            changed: time,
            created: Some(time),
            device: self.mounts.iter().filter(|mount| self.key(path).is_within(&self.key(mount))).count()
                as u64,
            inode: 0,
            executable: false,
        })
    }

    fn list(&self, folder: &AbsPath) -> io::Result<Children<'_>> {
        if !matches!(self.get(folder)?, (_, Node::Folder)) {
            return Err(io::ErrorKind::NotADirectory.into());
        }
        let key = self.key(folder);
        let inside = self.nodes.range(key.clone()..).skip(1).map_while(move |(path, named)| {
            path.below(&key).map(|rest| (!rest.contains('/')).then_some(named))
        });
        Ok(Box::new(inside.flatten().map(|(name, node)| Ok(Child { name: name.clone(), kind: node.kind() }))))
    }

    fn link_target(&self, link: &AbsPath) -> io::Result<String> {
        match self.get(link)? {
            (_, Node::Link(target)) => Ok(target.clone()),
            _ => Err(io::ErrorKind::InvalidInput.into()),
        }
    }

    fn open(&self, file: &AbsPath) -> io::Result<Box<dyn io::Read + '_>> {
        match self.get(file)? {
            (_, Node::File(bytes)) => Ok(Box::new(bytes.as_slice())),
            _ => Err(io::Error::other("not a regular file")),
        }
    }

    fn true_name(&self, path: &AbsPath, _: &Meta) -> Option<String> {
        let (name, _) = self.get(path).ok()?;
        (path.name()? != name).then(|| name.clone())
    }

    fn mount_points(&self) -> Vec<AbsPath> {
        self.mounts.clone()
    }

    fn permits(&self, _: &AbsPath, _: Access) -> bool {
        true
    }
}
