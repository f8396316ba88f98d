//! A file system, read-only. Links are never followed in a path's last name, except by `read` and `list`.

#[cfg(any(test, feature = "unstable"))]
pub mod memory;
pub mod real;

use std::io;
use std::time::SystemTime;

use super::mark;
use super::path::AbsPath;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    File,
    Folder,
    /// A symbolic link or a junction.
    Link,
    /// A device, FIFO or socket.
    Special,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Meta {
    pub kind: Kind,
    pub size: u64,
    pub modified: SystemTime,
    pub accessed: SystemTime,
    /// When the inode last changed. Windows has no such time, and gives the creation time.
    pub changed: SystemTime,
    /// Not every file system records it.
    pub created: Option<SystemTime>,
    /// Tells volumes apart. Zero where the system does not say.
    pub device: u64,
    pub inode: u64,
    pub executable: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Child {
    pub name: String,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Enter,
    Write,
}

pub type Children<'a> = Box<dyn Iterator<Item = io::Result<Child>> + 'a>;

/// Is given a child's name as bytes, its kind, and a way to look at it.
pub type ChildVisitor<'a> = dyn FnMut(&[u8], Kind, &dyn Fn() -> io::Result<Meta>) + 'a;

pub trait Disk {
    fn stat(&self, path: &AbsPath) -> io::Result<Meta>;

    /// In no particular order, and lazily: a folder may hold millions.
    fn list(&self, folder: &AbsPath) -> io::Result<Children<'_>>;

    fn link_target(&self, link: &AbsPath) -> io::Result<String>;

    /// Opens a regular file. Anything else is an error, so a FIFO never blocks.
    fn open(&self, file: &AbsPath) -> io::Result<Box<dyn io::Read + '_>>;

    /// The name that the volume has for an existing path's last name, where that differs: in case, or as a short name.
    fn true_name(&self, path: &AbsPath, meta: &Meta) -> Option<String>;

    fn permits(&self, folder: &AbsPath, access: Access) -> bool;

    /// Where other volumes are attached, as far as the system says.
    fn mount_points(&self) -> Vec<AbsPath>;

    /// Like `list`, for a walk that looks at most of what it finds. A real disk does that without resolving each path.
    fn visit_children(&self, folder: &AbsPath, visit: &mut ChildVisitor) -> io::Result<()> {
        for child in self.list(folder)? {
            let Child { name, kind } = child?;
            visit(&mark::to_bytes(&name), kind, &|| self.stat(&folder.join(&name)));
        }
        Ok(())
    }

    /// The same disk, if a long walk may share it between threads.
    fn for_another_thread(&self) -> Option<Box<dyn Disk + Send>> {
        None
    }

    /// A whole regular file, or `FileTooLarge`.
    fn read(&self, file: &AbsPath, max_bytes: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(4096);
        io::Read::read_to_end(
            &mut io::Read::take(self.open(file)?, max_bytes.saturating_add(1)),
            &mut bytes,
        )?;
        if bytes.len() as u64 > max_bytes { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(bytes) }
    }
}

/// Does the error say that nothing is there, rather than that we could not look?
pub fn is_absence(error: &io::Error) -> bool {
    use io::ErrorKind::{InvalidFilename, InvalidInput, NotADirectory, NotFound};
    matches!(error.kind(), NotFound | NotADirectory | InvalidFilename | InvalidInput)
}
