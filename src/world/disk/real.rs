//! This machine's file system.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::PathBuf;
use std::time::SystemTime;
use std::{fs, io};

use super::{Access, Child, ChildVisitor, Children, Disk, Kind, Meta};
use crate::world::mark;
use crate::world::path::{AbsPath, Flavor, folded_name};

#[derive(Default)]
pub struct RealDisk {
    /// Volumes that were found to tell names apart by case.
    case_sensitive: RefCell<Vec<u64>>,
    /// The names in each folder, by their folded form. Listing the folder anew for each of its files is quadratic.
    listings: RefCell<HashMap<AbsPath, HashMap<String, Vec<String>>>>,
}

impl Disk for RealDisk {
    fn stat(&self, path: &AbsPath) -> io::Result<Meta> {
        fs::symlink_metadata(native(path)).map(|metadata| meta(&metadata))
    }

    fn list(&self, folder: &AbsPath) -> io::Result<Children<'_>> {
        Ok(Box::new(fs::read_dir(native(folder))?.map(|entry| {
            let entry = entry?;
            Ok(Child {
                name: mark::from_bytes(entry.file_name().as_encoded_bytes()),
                kind: kind(entry.file_type()?),
            })
        })))
    }

    fn visit_children(&self, folder: &AbsPath, visit: &mut ChildVisitor) -> io::Result<()> {
        for entry in fs::read_dir(native(folder))? {
            let entry = entry?;
            let look = || entry.metadata().map(|metadata| meta(&metadata));
            visit(entry.file_name().as_encoded_bytes(), kind(entry.file_type()?), &look);
        }
        Ok(())
    }

    fn for_another_thread(&self) -> Option<Box<dyn Disk + Send>> {
        Some(Box::new(Self::default()))
    }

    fn link_target(&self, link: &AbsPath) -> io::Result<String> {
        fs::read_link(native(link)).map(|target| mark::from_bytes(target.as_os_str().as_encoded_bytes()))
    }

    fn open(&self, file: &AbsPath) -> io::Result<Box<dyn io::Read + '_>> {
        let path = native(file);
        // Checked first, because merely opening a FIFO or a device can block or have effects.
        if !fs::metadata(&path)?.is_file() {
            return Err(io::Error::other("not a regular file"));
        }
        Ok(Box::new(fs::File::open(path)?))
    }

    fn true_name(&self, path: &AbsPath, meta: &Meta) -> Option<String> {
        let name = path.name()?;
        let found = if cfg!(windows) && meta.kind != Kind::Link {
            mark::from_bytes(fs::canonicalize(native(path)).ok()?.file_name()?.as_encoded_bytes())
        } else if cfg!(windows) || self.ignores_case(path, meta) {
            self.listed_name(&path.parent()?, name)?
        } else {
            return None;
        };
        (found != name).then_some(found)
    }

    /// Linux lists them in a file. On Windows they are junctions, which no delete follows.
    fn mount_points(&self) -> Vec<AbsPath> {
        let table = if cfg!(target_os = "linux") {
            self.read(&AbsPath::posix_root().join("proc/self/mounts"), u64::MAX).ok()
        } else {
            None
        };
        mount_table(&mark::from_bytes(&table.unwrap_or_default()))
    }

    #[cfg(unix)]
    fn permits(&self, folder: &AbsPath, access: Access) -> bool {
        let wanted = match access {
            Access::Enter => rustix::fs::Access::EXEC_OK,
            Access::Write => rustix::fs::Access::WRITE_OK,
        };
        rustix::fs::access(native(folder), wanted).is_ok()
    }

    #[cfg(not(unix))]
    fn permits(&self, folder: &AbsPath, _: Access) -> bool {
        fs::read_dir(native(folder)).is_ok()
    }
}

impl RealDisk {
    /// Asks the volume, by looking the same file up in the other case.
    fn ignores_case(&self, path: &AbsPath, meta: &Meta) -> bool {
        let (Some(parent), Some(name)) = (path.parent(), path.name()) else { return false };
        if self.case_sensitive.borrow().contains(&meta.device) {
            return false;
        }
        if self.listings.borrow().contains_key(&parent) {
            return true;
        }
        let Some(other) = [name.to_uppercase(), name.to_lowercase()].into_iter().find(|other| other != name)
        else {
            return false;
        };
        let found = self.stat(&parent.join(&other)).is_ok();
        // A mount point's own name belongs to the volume above it, so it says nothing of its device.
        if !found && self.stat(&parent).is_ok_and(|above| above.device == meta.device) {
            self.case_sensitive.borrow_mut().push(meta.device);
        }
        found
    }

    fn listed_name(&self, folder: &AbsPath, name: &str) -> Option<String> {
        let mut listings = self.listings.borrow_mut();
        let listing = listings.entry(folder.clone()).or_insert_with(|| {
            let mut names: HashMap<String, Vec<String>> = HashMap::new();
            for child in self.list(folder).into_iter().flatten().flatten() {
                names.entry(folded_name(&child.name)).or_default().push(child.name);
            }
            names
        });
        let alike = listing.get(&folded_name(name))?;
        if alike.iter().any(|listed| listed == name) { None } else { alike.first().cloned() }
    }
}

fn mount_table(table: &str) -> Vec<AbsPath> {
    const ESCAPES: [(&str, &str); 4] = [(r"\040", " "), (r"\011", "\t"), (r"\012", "\n"), (r"\134", r"\")];
    let unescape = |field: &str| {
        ESCAPES
            .iter()
            .filter(|_| field.contains('\\'))
            .fold(field.to_owned(), |text, (from, to)| text.replace(from, to))
    };
    table
        .lines()
        .filter_map(|line| AbsPath::parse(&unescape(line.split(' ').nth(1)?), Flavor::Posix))
        .collect()
}

/// The prefix keeps Windows from tidying a name again, so that `nul` and `notes.` are the files of those names.
pub fn native(path: &AbsPath) -> PathBuf {
    if cfg!(windows) { format!(r"\\?\{}", path.to_native().display()).into() } else { path.to_native() }
}

pub fn kind(file_type: fs::FileType) -> Kind {
    if file_type.is_symlink() {
        Kind::Link
    } else if file_type.is_dir() {
        Kind::Folder
    } else if file_type.is_file() {
        Kind::File
    } else {
        Kind::Special
    }
}

fn meta(metadata: &fs::Metadata) -> Meta {
    let created = metadata.created().ok();
    let portable = Meta {
        kind: kind(metadata.file_type()),
        size: metadata.len(),
        modified: metadata.modified().unwrap_or(SystemTime::UNIX_EPOCH),
        accessed: metadata.accessed().unwrap_or(SystemTime::UNIX_EPOCH),
        changed: created.unwrap_or(SystemTime::UNIX_EPOCH),
        created,
        device: 0,
        inode: 0,
        executable: false,
    };
    with_inode(portable, metadata)
}

#[cfg(unix)]
fn with_inode(meta: Meta, metadata: &fs::Metadata) -> Meta {
    use std::os::unix::fs::MetadataExt;
    let since_epoch = std::time::Duration::new(
        metadata.ctime().try_into().unwrap_or_default(),
        metadata.ctime_nsec().try_into().unwrap_or_default(),
    );
    Meta {
        changed: SystemTime::UNIX_EPOCH.checked_add(since_epoch).unwrap_or(SystemTime::UNIX_EPOCH),
        device: metadata.dev(),
        inode: metadata.ino(),
        executable: metadata.mode() & 0o100 != 0,
        ..meta
    }
}

#[cfg(not(unix))]
fn with_inode(meta: Meta, _: &fs::Metadata) -> Meta {
    meta
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_is_listed_once_to_find_how_its_names_are_spelled() {
        let scratch = tempfile::tempdir().unwrap();
        let folder = AbsPath::from_native(scratch.path()).unwrap();
        for name in ["Notes.txt", "Cafe\u{301}"] {
            fs::write(scratch.path().join(name), "").unwrap();
        }
        let disk = RealDisk::default();
        assert_eq!(disk.listed_name(&folder, "Notes.txt"), None);
        scratch.close().unwrap();
        assert_eq!(disk.listed_name(&folder, "notes.TXT").as_deref(), Some("Notes.txt"));
        assert_eq!(disk.listed_name(&folder, "caf\u{e9}").as_deref(), Some("Cafe\u{301}"));
    }
}
