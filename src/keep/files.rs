//! What is known of a file apart from its bytes, and the calls that differ between platforms.

use std::fs::{self, File, Metadata};
use std::io;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use crate::world::disk::Kind;
use crate::world::disk::real::native;
use crate::world::mark;
use crate::world::path::AbsPath;

/// File times tick coarsely, so a file that changed this shortly before a look may change again and look the same.
pub const TICK: Duration = Duration::from_millis(20);

/// Nanoseconds since 1970.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Time(pub i64);

impl Time {
    pub fn now() -> Self {
        SystemTime::now().into()
    }

    pub fn plus(self, span: Duration) -> Self {
        Self(self.0.saturating_add(nanoseconds(span)))
    }

    /// Zero if `earlier` is later.
    pub fn since(self, earlier: Self) -> Duration {
        Duration::from_nanos(self.0.saturating_sub(earlier.0).try_into().unwrap_or_default())
    }

    fn to_system(self) -> SystemTime {
        let (epoch, span) = (SystemTime::UNIX_EPOCH, Duration::from_nanos(self.0.unsigned_abs()));
        if self.0 < 0 { epoch.checked_sub(span) } else { epoch.checked_add(span) }.unwrap_or(epoch)
    }

    pub fn timestamp(self) -> jiff::Timestamp {
        self.to_system().try_into().unwrap_or_default()
    }
}

impl From<SystemTime> for Time {
    fn from(time: SystemTime) -> Self {
        Self(
            time.duration_since(SystemTime::UNIX_EPOCH)
                .map_or_else(|early| -nanoseconds(early.duration()), nanoseconds),
        )
    }
}

fn nanoseconds(span: Duration) -> i64 {
    span.as_nanos().try_into().unwrap_or(i64::MAX)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stat {
    pub size: u64,
    /// Unix permission bits. Windows has only "read-only", which clears the write bits.
    pub mode: u32,
    /// The user and the group. Zero on Windows.
    pub owner: (u32, u32),
    pub modified: Time,
    /// The last change of any kind, a rename or a `chmod` too where the system records that.
    pub changed: Time,
    pub born: Option<Time>,
    /// Zero on Windows.
    pub inode: u64,
}

impl Stat {
    /// Whether both show one file, whatever it holds. Inode numbers are soon reused, so the birth counts too.
    pub fn is_same_file(&self, other: &Self) -> bool {
        self.identity().is_some() && self.identity() == other.identity()
    }

    pub fn identity(&self) -> Option<(u64, Option<Time>)> {
        (self.inode != 0 || self.born.is_some()).then_some((self.inode, self.born))
    }
}

impl From<&Metadata> for Stat {
    #[cfg(unix)]
    fn from(metadata: &Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;
        let time = |seconds: i64, rest: i64| Time(seconds.saturating_mul(1_000_000_000).saturating_add(rest));
        Self {
            size: metadata.len(),
            mode: metadata.mode() & 0o7777,
            owner: (metadata.uid(), metadata.gid()),
            modified: time(metadata.mtime(), metadata.mtime_nsec()),
            changed: time(metadata.ctime(), metadata.ctime_nsec()),
            born: metadata.created().ok().map(Time::from),
            inode: metadata.ino(),
        }
    }

    #[cfg(not(unix))]
    fn from(metadata: &Metadata) -> Self {
        let modified = metadata.modified().map(Time::from).unwrap_or_default();
        let born = metadata.created().ok().map(Time::from);
        Self {
            size: metadata.len(),
            mode: if metadata.permissions().readonly() { 0o444 } else { 0o666 },
            owner: (0, 0),
            modified,
            changed: modified.max(born.unwrap_or_default()),
            born,
            inode: 0,
        }
    }
}

/// What is at a path, without following a link in its last name.
pub fn look(path: &AbsPath) -> io::Result<(Kind, Stat)> {
    fs::symlink_metadata(native(path)).map(|metadata| described(&metadata))
}

pub fn is_missing(path: &AbsPath) -> bool {
    look(path).is_err_and(|error| crate::world::disk::is_absence(&error))
}

/// All that is in a folder. What vanishes meanwhile is left out.
pub fn children(folder: &AbsPath) -> io::Result<impl Iterator<Item = io::Result<(AbsPath, Kind, Stat)>>> {
    let child = |entry: io::Result<fs::DirEntry>| {
        let entry = entry?;
        let (kind, stat) = described(&entry.metadata()?);
        Ok((folder.join(&mark::from_bytes(entry.file_name().as_encoded_bytes())), kind, stat))
    };
    let has_vanished = |error: &io::Error| error.kind() == io::ErrorKind::NotFound;
    Ok(fs::read_dir(native(folder))?.map(child).filter(move |child| !child.as_ref().is_err_and(has_vanished)))
}

fn described(metadata: &Metadata) -> (Kind, Stat) {
    (crate::world::disk::real::kind(metadata.file_type()), metadata.into())
}

/// Opens what was a regular file a moment ago. If it is now a link or a FIFO, that is not followed and does not block.
pub fn open(file: &AbsPath) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    {
        use rustix::fs::OFlags;
        let flags = (OFlags::NOFOLLOW | OFlags::NONBLOCK).bits().cast_signed();
        std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, flags);
    }
    options.read(true).open(native(file))
}

/// A link's target, and whether it is a link to a folder, which Windows needs to know to make one.
pub fn read_link(link: &AbsPath) -> io::Result<(String, bool)> {
    let target = fs::read_link(native(link))?;
    #[cfg(windows)]
    let to_folder =
        std::os::windows::fs::FileTypeExt::is_symlink_dir(&fs::symlink_metadata(native(link))?.file_type());
    #[cfg(not(windows))]
    let to_folder = false;
    Ok((mark::from_bytes(target.as_os_str().as_encoded_bytes()), to_folder))
}

#[cfg(unix)]
pub fn make_link(target: &str, _to_folder: bool, at: &std::path::Path) -> io::Result<()> {
    use std::os::unix::ffi::OsStrExt;
    std::os::unix::fs::symlink(std::ffi::OsStr::from_bytes(&mark::to_bytes(target)), at)
}

#[cfg(windows)]
pub fn make_link(target: &str, to_folder: bool, at: &std::path::Path) -> io::Result<()> {
    use std::os::windows::fs::{symlink_dir, symlink_file};
    if to_folder { symlink_dir(target, at) } else { symlink_file(target, at) }
}

/// Gives an open file or folder the owner, time and mode that were recorded.
#[cfg(unix)]
pub fn apply(file: &File, stat: &Stat) -> io::Result<()> {
    use std::os::unix::fs::{PermissionsExt, fchown};
    const SET_USER: u32 = 0o4000;
    const GROUP_RIGHTS: u32 = 0o2070;
    let (user, group) = stat.owner;
    // Rights that were meant for another user or group must not pass to ours.
    let mut mode = stat.mode;
    if fchown(file, Some(user), None).is_err() {
        mode &= !SET_USER;
    }
    if fchown(file, None, Some(group)).is_err() {
        mode &= !GROUP_RIGHTS | (mode & 0o7) << 3;
    }
    file.set_modified(stat.modified.to_system())?;
    match file.set_permissions(fs::Permissions::from_mode(mode)) {
        // FAT and some network volumes have no modes, and the bytes matter more.
        Err(error)
            if matches!(error.kind(), io::ErrorKind::PermissionDenied | io::ErrorKind::Unsupported) =>
        {
            Ok(())
        }
        result => result,
    }
}

#[cfg(windows)]
pub fn apply(file: &File, stat: &Stat) -> io::Result<()> {
    file.set_modified(stat.modified.to_system())?;
    let mut permissions = file.metadata()?.permissions();
    permissions.set_readonly(stat.mode & 0o200 == 0);
    file.set_permissions(permissions)
}

pub fn apply_to_folder(folder: &AbsPath, stat: &Stat) -> io::Result<()> {
    #[cfg(windows)]
    let opened = {
        use std::os::windows::fs::OpenOptionsExt;
        const READ_AND_WRITE_ATTRIBUTES: u32 = 0x180;
        const BACKUP_SEMANTICS: u32 = 0x0200_0000;
        File::options()
            .access_mode(READ_AND_WRITE_ATTRIBUTES)
            .custom_flags(BACKUP_SEMANTICS)
            .open(native(folder))
    };
    #[cfg(not(windows))]
    let opened = open(folder);
    apply(&opened?, stat)
}

/// Waits until the disk has a folder's names. Windows offers no way to ask for that.
pub fn sync_folder(folder: &std::path::Path) {
    if cfg!(unix) {
        drop(File::open(folder).and_then(|folder| folder.sync_all()));
    }
}
