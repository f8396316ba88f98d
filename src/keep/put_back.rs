//! Puts stashes, references, commits and staged versions back, by running git. It never moves a reference that exists.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Write};
use std::process::{Command, Stdio};

use super::blobs::Blobs;
use super::entry::{Entry, GitCopy, Node, Object, Record};
use super::repository::{id, tracked};
use super::restore::{Change, Obstacle, Placement};
use super::{Keeper, Selection, files};
use crate::effect::GitRecord;
use crate::world::path::AbsPath;

const SHORT_ID: usize = 10;
const MAX_NAMES_TRIED: usize = 100;

/// Git, in exactly one repository: never in one further up, or one that the environment names.
fn git(git_dir: &AbsPath) -> Command {
    let mut git = Command::new("git");
    for name in ["GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_NAMESPACE"]
    {
        git.env_remove(name);
    }
    git.env("GIT_DIR", git_dir.to_native()).stdin(Stdio::null());
    git
}

fn git_in_work_tree(root: &AbsPath) -> Command {
    let mut git = git(&root.join(".git"));
    git.current_dir(root.to_native());
    git
}

fn run(git: &mut Command) -> Result<String, Obstacle> {
    let output = git.output().map_err(|error| Obstacle::Failed(format!("git: {error}")))?;
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim().to_owned();
    if output.status.success() {
        Ok(text(&output.stdout))
    } else {
        Err(Obstacle::Failed(format!("git: {}", text(&output.stderr))))
    }
}

/// A name from the repository as an argument, with the bytes that it really has.
#[cfg(unix)]
fn argument(text: &str) -> OsString {
    std::os::unix::ffi::OsStringExt::from_vec(crate::world::mark::to_bytes(text).into_owned())
}

#[cfg(not(unix))]
fn argument(text: &str) -> OsString {
    text.into()
}

impl Keeper<'_> {
    pub(super) fn plan_record(&self, copy: &GitCopy, placement: Placement) -> Result<Change, Obstacle> {
        match placement {
            Placement::Under(_) => Err(Obstacle::OnlyInPlace),
            Placement::InPlace if files::is_missing(&copy.git_dir) => {
                Err(Obstacle::NoRepository(copy.root.clone()))
            }
            Placement::InPlace if self.is_in_place(copy) => Ok(Change::Unchanged),
            Placement::InPlace => Ok(Change::Created),
        }
    }

    /// The staged versions that would be replaced, and are in no commit.
    pub(super) fn staged_in_the_way(
        &self,
        selection: &Selection,
        placement: Placement,
    ) -> Vec<(AbsPath, GitRecord)> {
        let staged_now = |copy: &GitCopy| {
            let path = copy.path().filter(|_| self.plan_record(copy, placement) == Ok(Change::Created))?;
            let now = tracked(&copy.root, &self.repository(&copy.root)?.status(path).ok()?, path)?;
            let entry = now.entry.filter(|entry| {
                !entry.is_placeholder() && !entry.is_folder() && Some(entry.version) != now.committed
            })?;
            let record = GitRecord::Staged {
                path: path.clone(),
                blob: entry.version.id.to_string(),
                mode: entry.version.mode(),
            };
            Some((copy.root.clone(), record))
        };
        selection.records.iter().filter_map(staged_now).collect()
    }

    pub(super) fn put_back(
        &self,
        copy: &GitCopy,
        placement: Placement,
        blobs: &Blobs,
    ) -> Result<Change, Obstacle> {
        if self.plan_record(copy, placement)? == Change::Unchanged {
            return Ok(Change::Unchanged);
        }
        self.supply(copy, blobs)?;
        let git = || git(&copy.git_dir);
        match &copy.record {
            Record::Stash { commit, message } => {
                run(git()
                    .args(["update-ref", "--create-reflog", "-m"])
                    .arg(argument(message))
                    .args(["refs/stash", commit]))?;
                Ok(Change::Created)
            }
            Record::Reference { name, target } => {
                let given = create_reference(copy, name, target)?;
                Ok(if given == *name { Change::Created } else { Change::Named(vec![given]) })
            }
            Record::Commits { tips } => {
                let name = |tip: &String| {
                    create_reference(
                        copy,
                        &format!("refs/heads/restored-{}", tip.get(..SHORT_ID).unwrap_or(tip)),
                        tip,
                    )
                };
                Ok(Change::Named(tips.iter().map(name).collect::<Result<_, _>>()?))
            }
            Record::Staged { path, blob, mode } => {
                let entry =
                    argument(&format!("{mode:o},{blob},{}", path.below(&copy.root).unwrap_or_default()));
                run(git_in_work_tree(&copy.root).args(["update-index", "--add", "--cacheinfo"]).arg(entry))?;
                Ok(Change::Created)
            }
        }
    }

    /// Gives git every object that the record needs. Those that another branch reached may since have gone with that one.
    fn supply(&self, copy: &GitCopy, blobs: &Blobs) -> Result<(), Obstacle> {
        let is_whole = || {
            let mut git = git(&copy.git_dir);
            run(git
                .args(["rev-list", "--objects", "--quiet"])
                .args(copy.record.object_names())
                .args(["--not", "--all"]))
            .is_ok()
        };
        let written = write_objects(&copy.git_dir, copy.objects.iter(), blobs);
        if is_whole() {
            return Ok(());
        }
        written?;
        let entries = self.entries_since(0);
        for other in entries.iter().flat_map(Entry::git_copies).filter(|other| other.git_dir == copy.git_dir)
        {
            drop(write_objects(&copy.git_dir, other.objects.iter(), blobs));
        }
        if is_whole() { Ok(()) } else { Err(Obstacle::NeverCopied) }
    }

    /// A file that was not copied because git holds it.
    pub(super) fn write_committed(
        &self,
        node: &Node,
        (root, git_dir): (&AbsPath, &AbsPath),
        blob: &str,
        to: &mut dyn Write,
    ) -> io::Result<()> {
        const MAX_IN_MEMORY: u64 = 8 << 20;
        let in_memory = || {
            self.world
                .git
                .repository_with(git_dir, root)
                .ok()??
                .blob(id(blob)?)
                .ok()
                .filter(|bytes| bytes.len() as u64 == node.stat.size)
        };
        if let Some(bytes) = (node.stat.size <= MAX_IN_MEMORY).then(in_memory).flatten() {
            return to.write_all(&bytes);
        }
        let failed =
            |why| io::Error::other(format!("it was not copied because git held it as {blob}, and {why}"));
        let size =
            run(git(git_dir).args(["cat-file", "-s", blob])).map_err(|_| failed("git no longer does"))?;
        let mut git = git(git_dir);
        // Another size means that git converts its line endings.
        if size == node.stat.size.to_string() {
            git.args(["cat-file", "blob", blob]);
        } else {
            git.env("GIT_WORK_TREE", root.to_native()).current_dir(root.to_native());
            git.args(["cat-file", "--filters", "--path"])
                .arg(argument(node.path.below(root).unwrap_or_default()))
                .arg(blob);
        }
        let mut child = git.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let copied = child.stdout.take().map_or(Ok(0), |mut output| io::copy(&mut output, to));
        if child.wait()?.success() { copied.map(drop) } else { copied.and(Err(failed("git cannot read it"))) }
    }
}

/// Creates the reference under its name, or the first of `NAME-restored`, `NAME-restored-2` ... that is free.
fn create_reference(copy: &GitCopy, name: &str, target: &str) -> Result<String, Obstacle> {
    let mut last_failure = Obstacle::InTheWay;
    for attempt in 0..MAX_NAMES_TRIED {
        let candidate = match attempt {
            0 => name.to_owned(),
            1 => format!("{name}-restored"),
            _ => format!("{name}-restored-{attempt}"),
        };
        let now = run(git(&copy.git_dir)
            .args(["rev-parse", "--quiet", "--verify", "--end-of-options"])
            .arg(argument(&candidate)));
        match now {
            Ok(now) if now == target => return Ok(candidate),
            Ok(_) => continue,
            Err(_) => {}
        }
        // The empty old value makes git refuse if the reference has appeared meanwhile.
        match run(git(&copy.git_dir)
            .args(["update-ref", "-m", "forestall undo", "--"])
            .arg(argument(&candidate))
            .args([target, ""]))
        {
            Ok(_) => return Ok(candidate),
            // A branch `fix/typo` may have taken the name `fix`.
            Err(failure) if attempt == 0 => last_failure = failure,
            Err(failure) => return Err(failure),
        }
    }
    Err(last_failure)
}

/// One run of git for each kind, on files in a folder for the user alone.
fn write_objects<'o>(
    git_dir: &AbsPath,
    objects: impl Iterator<Item = &'o Object>,
    blobs: &Blobs,
) -> Result<(), Obstacle> {
    let parent = tempfile::tempdir()?;
    let folder = parent.path().join("objects");
    crate::store::file::create_private_folder(&folder)?;
    let mut lists = BTreeMap::<&str, String>::new();
    for (number, object) in objects.enumerate() {
        blobs.copy(object.contents, File::create(folder.join(number.to_string()))?)?;
        lists.entry(&object.kind).or_default().push_str(&format!("{number}\n"));
    }
    for (kind, list) in lists {
        let list_file = folder.join("list");
        std::fs::write(&list_file, list)?;
        let mut git = git(git_dir);
        git.current_dir(&folder).env("GIT_WORK_TREE", &folder).stdin(File::open(&list_file)?);
        run(git.args(["hash-object", "-w", "--no-filters", "--stdin-paths", "-t", kind]))?;
    }
    Ok(())
}
