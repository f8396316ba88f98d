//! Writing files so that a reader, or a crash, never sees half of one.

use std::fs::{self, DirBuilder, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

const DRAFT_PREFIX: &str = ".forestall-";
const DRAFT_SUFFIX: &str = ".tmp";

/// How much care a write takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A file that a person may have set up: its mode and owner stay, and it is flushed to the disk.
    Document,
    /// For the user alone, whatever was there before, and flushed to the disk.
    Secret,
    /// For the user alone, and not worth the wait for the disk.
    Scratch,
    /// For the user alone to run, and flushed to the disk.
    Program,
}

/// Replaces the file in one step. A symlink stays, and the file that it names is replaced.
pub fn replace(path: &Path, bytes: &[u8], kind: Kind) -> io::Result<()> {
    let path = follow_links(path)?;
    let folder = path.parent().ok_or(io::ErrorKind::IsADirectory)?;
    create_private_folder(folder)?;
    let mut draft = draft_in(folder, bytes)?;
    if kind == Kind::Document
        && let Ok(old) = fs::metadata(&path)
    {
        keep_owner(draft.as_file(), &old);
        draft.as_file().set_permissions(old.permissions())?;
    }
    #[cfg(unix)]
    if kind == Kind::Program {
        draft.as_file().set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
    }
    if kind != Kind::Scratch {
        draft.as_file().sync_all()?;
    }
    // On Windows a reader or a virus scanner holds the old file for a moment.
    for _ in 0..4 {
        match draft.persist(&path) {
            Err(failed) if failed.error.kind() == io::ErrorKind::PermissionDenied => draft = failed.file,
            result => return Ok(result.map(drop)?),
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    Ok(draft.persist(&path).map(drop)?)
}

/// Removes a file that may already be gone.
pub fn remove(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        result => result,
    }
}

/// Removes what killed writers left beside `path`. The caller must hold the lock that writers there take.
pub fn sweep_drafts_beside(path: &Path) {
    let Ok(path) = follow_links(path) else { return };
    for entry in path.parent().and_then(|folder| fs::read_dir(folder).ok()).into_iter().flatten().flatten() {
        let name = entry.file_name();
        if name.to_str().is_some_and(|name| name.starts_with(DRAFT_PREFIX) && name.ends_with(DRAFT_SUFFIX)) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Where a chain of symlinks ends, even if nothing is there yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..40 {
        let Ok(target) = fs::read_link(&path) else { return Ok(path) };
        path.pop();
        path.push(target);
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

pub fn create_private_folder(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// Options under which a new file is for the user alone. On Windows the folder's rights decide.
pub fn private_options() -> OpenOptions {
    #[cfg_attr(not(unix), allow(unused_mut))]
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}

/// Matters under `sudo`, which would otherwise hand the user's file to root.
#[cfg(unix)]
fn keep_owner(draft: &fs::File, old: &fs::Metadata) {
    use std::os::unix::fs::MetadataExt;
    let _ = std::os::unix::fs::fchown(draft, Some(old.uid()), Some(old.gid()));
}

#[cfg(not(unix))]
fn keep_owner(_: &fs::File, _: &fs::Metadata) {}

/// Copies a file, for the user alone, to `wanted`, or to `wanted-2`, `wanted-3` ... if that is taken.
pub fn copy_to_new(from: &Path, wanted: &Path) -> io::Result<PathBuf> {
    let folder = wanted.parent().ok_or(io::ErrorKind::IsADirectory)?;
    create_private_folder(folder)?;
    let mut draft = draft_in(folder, &fs::read(from)?)?;
    draft.as_file().sync_all()?;
    let mut path = wanted.to_owned();
    for number in 2.. {
        match draft.persist_noclobber(&path) {
            Ok(_) => break,
            Err(failed) if failed.error.kind() == io::ErrorKind::AlreadyExists => draft = failed.file,
            Err(failed) => return Err(failed.error),
        }
        path = wanted.to_owned();
        path.as_mut_os_string().push(format!("-{number}"));
    }
    Ok(path)
}

/// A temporary file, for the user alone, that is removed unless it is given a name.
fn draft_in(folder: &Path, bytes: &[u8]) -> io::Result<tempfile::NamedTempFile> {
    let mut draft = tempfile::Builder::new().prefix(DRAFT_PREFIX).suffix(DRAFT_SUFFIX).tempfile_in(folder)?;
    draft.as_file_mut().write_all(bytes)?;
    Ok(draft)
}
