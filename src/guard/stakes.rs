//! Facts that only an ask's words need, and so are looked up only for the few targets that it names.

use similar::{ChangeTag, TextDiff};

use crate::world::World;
use crate::world::path::AbsPath;

/// A longer file is given by its size.
const MAX_COMPARED_BYTES: u64 = 256 << 10;

/// How many lines the file on the disk adds to its committed version, and how many it lacks.
pub fn changed_lines(world: &World, file: &AbsPath) -> Option<(u64, u64)> {
    let now = String::from_utf8(world.disk.read(file, MAX_COMPARED_BYTES).ok()?).ok()?;
    let repository = world.git.repository_at(&file.parent()?).ok()??;
    let before = String::from_utf8(repository.committed_bytes(file).ok()?.unwrap_or_default()).ok()?;
    let [before, now] = [&before, &now].map(|text| text.lines().collect::<Vec<_>>());
    let diff = TextDiff::configure().timeout(std::time::Duration::from_millis(20)).diff_slices(&before, &now);
    let count = |tag| diff.iter_all_changes().filter(|change| change.tag() == tag).count() as u64;
    Some((count(ChangeTag::Insert), count(ChangeTag::Delete)))
}

/// For a work tree or its `.git`: how many of its commits no remote is known to have.
pub fn lone_commits(world: &World, folder: &AbsPath) -> Option<usize> {
    let root = if folder.name() == Some(".git") { folder.parent()? } else { folder.clone() };
    let repository =
        world.git.repository_rooted_at(&root).ok()?.filter(|found| !found.is_linked_worktree())?;
    Some(repository.unpushed_commits().ok()?.count)
}
