//! Lists what a folder holds, up to a limit.

use std::collections::VecDeque;

use crate::world::World;
use crate::world::disk::Kind;
use crate::world::path::AbsPath;

const MAX_ENTRIES: usize = 10_000;
const SAMPLE_NAMES: usize = 10;

pub struct Contents {
    /// Files and folders, the shallowest first.
    pub entries: Vec<AbsPath>,
    pub files: usize,
    /// The first few files, relative to the folder.
    pub sample: Vec<String>,
    /// `false` if there was too much to look at.
    pub is_whole: bool,
}

impl Contents {
    /// `None` if the folder holds a repository or another volume, or cannot be read.
    pub fn of(world: &World, root: &AbsPath) -> Option<Self> {
        if world.mount_points().iter().any(|mount| mount.is_within(root)) {
            return None;
        }
        let mut contents = Self { entries: Vec::new(), files: 0, sample: Vec::new(), is_whole: true };
        let mut folders = VecDeque::from([root.clone()]);
        while let Some(folder) = folders.pop_front() {
            if world.is_out_of_time() || world.meta(&folder.join(".git")).is_some() {
                return None;
            }
            // Past the limit, the folders that were already seen are still checked for a repository.
            for child in world.disk.list(&folder).ok()? {
                if contents.entries.len() == MAX_ENTRIES {
                    contents.is_whole = false;
                    break;
                }
                let child = child.ok()?;
                let path = folder.join(&child.name);
                if child.kind == Kind::Folder {
                    folders.push_back(path.clone());
                } else {
                    contents.files += 1;
                    if contents.sample.len() < SAMPLE_NAMES {
                        contents.sample.extend(path.below(root).map(Into::into));
                    }
                }
                contents.entries.push(path);
            }
        }
        Some(contents)
    }
}
