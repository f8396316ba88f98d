//! All of a work tree that is in no commit, as `git status --ignored` would list it.

use std::time::Instant;

use super::scan::Look;
use super::{FileState, Repository, Result, Version};
use crate::world::disk::Kind;
use crate::world::path::AbsPath;

#[derive(Debug, Default)]
pub struct Uncommitted {
    /// What is on the disk and is not `Committed`. A folder here holds no tracked file and was not entered: it is
    /// untracked, ignored, or another repository. Every submodule that is checked out is listed, as `Changed`.
    pub paths: Vec<(AbsPath, Kind, FileState)>,
    /// The versions in the index that `HEAD` lacks.
    pub staged: Vec<(AbsPath, Version)>,
    /// False if time ran out, or a folder could not be read.
    pub is_complete: bool,
}

impl Repository {
    /// Like git, it takes a file whose times and size are as the index recorded them to be unchanged.
    pub fn uncommitted(&self, deadline: Instant) -> Result<Uncommitted> {
        let status = self.status(self.root())?;
        let scan = status.scan(Look::AtFiles, deadline);
        let mut found = Uncommitted { is_complete: scan.is_complete, ..Uncommitted::default() };
        for tracked in status.unusual(Some(scan)) {
            let Some(entry) = tracked.entry else { continue };
            let path = self.root().join(&tracked.name);
            let is_plain = !(entry.is_folder() || entry.is_conflicted() || entry.is_placeholder());
            if is_plain && tracked.committed != Some(entry.version) {
                found.staged.push((path.clone(), entry.version));
            }
            if Instant::now() > deadline {
                found.is_complete = false;
                break;
            }
            let Ok(meta) = self.layout.disk.stat(&path) else { continue };
            let state = if meta.kind == Kind::Folder { FileState::Changed } else { status.of(&path, &meta) };
            // A folder that has taken a file's place is among the strangers.
            if state != FileState::Committed && entry.is_folder() == (meta.kind == Kind::Folder) {
                found.paths.push((path, meta.kind, state));
            }
        }
        // A conflicted file comes once for each side.
        found.paths.dedup();
        for (name, kind) in scan.strangers.iter() {
            let is_ignored = self.ignore_rules.covers(&*self.layout, name, *kind == Kind::Folder)?;
            let state = if is_ignored { FileState::Ignored } else { FileState::New };
            found.paths.push((self.layout.path_of(name), *kind, state));
        }
        Ok(found)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::test_support::repository::Scratch;

    #[test]
    fn it_lists_what_git_status_lists() {
        let many: Vec<String> = (0..2100).map(|number| format!("many/{}/{number}", number % 7)).collect();
        let scratch = Scratch::with_commit(&["same", "d/e/edited", "d/staged", "gone", "becomes-a-folder"]);
        many.iter().for_each(|name| scratch.write(name, ""));
        scratch.write(".gitignore", "*.log\nout/\n");
        scratch.commit();
        ["gone", "becomes-a-folder"]
            .iter()
            .for_each(|name| std::fs::remove_file(scratch.native(name)).unwrap());
        scratch.write("d/staged", "work");
        scratch.git("add d");
        for name in ["d/e/edited", "many/3/3", "d/new", "d/a.log", "out/x/y", "fresh/a", "becomes-a-folder/a"]
        {
            scratch.write(name, "work");
        }
        let repository = scratch.facts().repository_at(&scratch.project).unwrap().unwrap();
        let found = repository.uncommitted(Instant::now() + Duration::from_secs(600)).unwrap();
        let name = |path: &AbsPath| path.below(&scratch.project).unwrap().to_owned();
        let paths =
            found.paths.iter().map(|(path, kind, state)| format!("{} {kind:?} {state:?}", name(path)));
        let expected = [
            "d/e/edited File Changed",
            "d/staged File Changed",
            "many/3/3 File Changed",
            "becomes-a-folder Folder New",
            "d/a.log File Ignored",
            "d/new File New",
            "fresh Folder New",
            "out Folder Ignored",
        ];
        assert_eq!(Vec::from_iter(paths), expected);
        assert_eq!(Vec::from_iter(found.staged.iter().map(|(path, _)| name(path))), ["d/staged"]);
        assert!(found.is_complete);

        let repository = scratch.facts().repository_at(&scratch.project).unwrap().unwrap();
        assert!(!repository.uncommitted(Instant::now()).unwrap().is_complete);
    }
}
