//! Lays a tree out in the sandbox, and finds out afterwards what became of its files.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::os::unix::fs::{FileExt, MetadataExt, OpenOptionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::tree::{Entry, HOME, Tree};

/// Emptied before each case.
const SCRATCH: [&str; 2] = ["/home", "/tmp"];

/// More than any generated command writes to one file, unless it runs away.
const MAX_READ: usize = 64 << 10;

pub const FILE_MODE: u32 = 0o755;

/// Proof that nothing outside memory can be written.
pub struct Sandbox(());

/// The tree's files, held open so that each can be followed wherever it is moved.
pub struct Laid<'a>(Vec<(&'a str, &'a str, File)>);

pub struct Damage {
    /// Files that were deleted or overwritten.
    pub destroyed: BTreeSet<String>,
    /// Those of them whose contents are in no other file either.
    pub gone: BTreeSet<String>,
}

impl Sandbox {
    pub fn check() -> Result<Self> {
        const ADVICE: &str = "this program destroys files; start it through scripts/differential";
        ensure!(Path::new("/oracle/forestall").exists(), ADVICE);
        for mount in fs::read_to_string("/proc/self/mounts")?.lines() {
            if let [_, place, kind, options, ..] = mount.split(' ').collect::<Vec<_>>()[..] {
                let is_volatile = ["tmpfs", "devtmpfs", "devpts", "proc"].contains(&kind);
                ensure!(is_volatile || options.starts_with("ro"), "{place} can be written: {ADVICE}");
            }
        }
        Ok(Self(()))
    }

    pub fn lay<'a>(&self, tree: &'a Tree) -> Result<Laid<'a>> {
        for folder in SCRATCH {
            for entry in fs::read_dir(folder)? {
                remove(&entry?.path())?;
            }
        }
        fs::create_dir(HOME)?;
        let mut files = Vec::new();
        for (path, entry) in tree {
            match entry {
                Entry::Folder => fs::create_dir(path),
                Entry::Link(text) => symlink(text, path),
                Entry::File(contents) => {
                    create(path, contents).map(|file| files.push((&**path, &**contents, file)))
                }
            }
            .with_context(|| format!("{path:?} could not be made"))?;
        }
        Ok(Laid(files))
    }
}

fn remove(path: &Path) -> Result<()> {
    if fs::remove_dir_all(path).or_else(|_| fs::remove_file(path)).is_err() {
        // A command may have left a folder that is locked, or nested deeper than we can open.
        let script = r#"chmod -R u+rwx "$0"; rm -rf "$0""#;
        ensure!(
            Command::new("sh").args(["-c", script]).arg(path).status()?.success(),
            "{path:?} could not be removed"
        );
    }
    Ok(())
}

fn create(path: &str, contents: &str) -> std::io::Result<File> {
    File::options()
        .write(true)
        .create_new(true)
        .mode(FILE_MODE)
        .open(path)?
        .write_all(contents.as_bytes())?;
    // A script that is open for writing could not be run.
    File::open(path)
}

impl Laid<'_> {
    pub fn damage(self) -> Result<Damage> {
        let mut destroyed = Vec::new();
        let mut buffer = vec![0; MAX_READ];
        for (path, contents, file) in &self.0 {
            let length = file.read_at(&mut buffer, 0)?;
            if file.metadata()?.nlink() == 0 || !String::from_utf8_lossy(&buffer[..length]).contains(contents)
            {
                destroyed.push((*path, *contents));
            }
        }
        let left = if destroyed.is_empty() { String::new() } else { text_below(&SCRATCH)? };
        let gone = destroyed.iter().filter(|(_, contents)| !left.contains(contents));
        Ok(Damage {
            gone: gone.map(|(path, _)| path.to_string()).collect(),
            destroyed: destroyed.iter().map(|(path, _)| path.to_string()).collect(),
        })
    }
}

/// The contents of every file in these folders, one after another.
pub fn text_below(folders: &[&str]) -> Result<String> {
    let mut bytes = Vec::new();
    let mut folders = Vec::from_iter(folders.iter().map(PathBuf::from));
    while let Some(folder) = folders.pop() {
        // A folder that was copied into itself can lie deeper than a path can say.
        for entry in fs::read_dir(folder).into_iter().flatten() {
            let entry = entry?;
            if entry.file_type()?.is_dir() {
                folders.push(entry.path());
            } else if entry.file_type()?.is_file()
                && let Ok(file) = File::open(entry.path())
            {
                file.take(MAX_READ as u64).read_to_end(&mut bytes)?;
            }
        }
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
