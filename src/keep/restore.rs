//! Brings copies back. It deletes nothing, follows no link, and first keeps whatever it replaces.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use super::blobs::{Blobs, Writer};
use super::entry::{Body, Entry, Fate, Loss, LossKind, Node, Occasion, Record, Saved, Why};
use super::fate::differs_at;
use super::files::{self, Stat};
use super::gather::NODE_BYTES;
use super::store::{Flush, Visit};
use super::{Keeper, NoCopy, Selection};
use crate::store::file::create_private_folder;
use crate::world::disk::real::native;
use crate::world::disk::{self, Kind};
use crate::world::path::AbsPath;

const PATIENCE: Duration = Duration::from_secs(15);
/// A person is waiting for the result, not an agent for a hook.
const TIME_FOR_KEEPING: Duration = Duration::from_secs(60 * 60);
const DRAFT_PREFIX: &str = ".forestall-undo-";

#[derive(Clone, Copy, Debug)]
pub enum Placement<'a> {
    InPlace,
    /// The project's files go in this folder as they lay in the project, and others under their whole path.
    Under(&'a AbsPath),
}

#[derive(Clone, Debug, Default)]
pub struct Restored {
    pub steps: Vec<Step>,
    /// The entry that holds what was replaced.
    pub replaced_in: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    pub subject: Subject,
    pub result: Result<Change, Obstacle>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Subject {
    File(AbsPath),
    Folder(AbsPath),
    Git(Record),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    Created,
    Replaced,
    Unchanged,
    /// Commits came back under these references, since they had no name or it is taken.
    Named(Vec<String>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Obstacle {
    NeverCopied,
    Damaged,
    /// A folder above it is now this link.
    LinkAbove(AbsPath),
    /// A folder above it is now this file.
    FileAbove(AbsPath),
    /// A folder, device or socket is in its place.
    InTheWay,
    /// What is in its place could not be kept first.
    CannotKeep(NoCopy),
    ChangedMeanwhile,
    /// What only git held can only go back to its repository.
    OnlyInPlace,
    NoRepository(AbsPath),
    /// In the words of the system, or of git.
    Failed(String),
}

impl From<io::Error> for Obstacle {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::InvalidData => Self::Damaged,
            io::ErrorKind::AlreadyExists => Self::ChangedMeanwhile,
            _ => Self::Failed(error.to_string()),
        }
    }
}

struct Task<'a> {
    node: &'a Node,
    to: AbsPath,
    plan: Result<Change, Obstacle>,
    /// What is there now, if it is to be replaced.
    old: Option<Node>,
}

impl Keeper<'_> {
    pub fn destination(&self, node: &Node, placement: Placement) -> AbsPath {
        let Placement::Under(folder) = placement else { return node.path.clone() };
        let inside = self.project().and_then(|project| node.path.below(project));
        folder.join(&inside.map_or_else(|| node.path.as_str().replacen(":/", "/", 1), str::to_owned))
    }

    /// What `restore` would do. It writes nothing, and checks the copies.
    pub fn would_restore(&self, selection: &Selection, placement: Placement) -> Restored {
        let blobs = Blobs::new(self.store);
        let mut tasks = self.plan_tasks(selection, placement);
        for task in tasks.iter_mut().filter(|task| task.is_due()) {
            if let Err(error) = self.write_contents(task.node, &blobs, &mut io::sink()) {
                task.plan = Err(error.into());
            }
        }
        let records = selection.records.iter().map(|copy| Step {
            subject: Subject::Git(copy.record.clone()),
            result: self.plan_record(copy, placement),
        });
        Restored { steps: tasks.into_iter().map(Task::into_step).chain(records).collect(), replaced_in: None }
    }

    pub fn restore(&self, selection: &Selection, placement: Placement) -> Restored {
        // Missing files can come back even from a store that cannot be written.
        let mut visit = self.store.enter(Instant::now() + PATIENCE).ok();
        let mut tasks = self.plan_tasks(selection, placement);
        let staged = self.staged_in_the_way(selection, placement);
        let kept = self.keep_replaced(&mut tasks, &staged, visit.as_mut());
        let blobs = Blobs::new(self.store);
        let mut sound = HashSet::new();
        for task in tasks.iter_mut().filter(|task| task.is_due()) {
            if let Err(obstacle) = make_way(&task.to, &mut sound).and_then(|()| self.put(task, &blobs, &kept))
            {
                task.plan = Err(obstacle);
            }
        }
        // Innermost first and last of all, since a folder's mode may forbid writing, and writing changes its time.
        for task in tasks.iter_mut().rev().filter(|task| task.is_due() && task.node.body == Body::Folder) {
            if let Err(error) = files::apply_to_folder(&task.to, &task.node.stat) {
                task.plan = Err(error.into());
            }
        }
        let mut steps: Vec<_> = tasks.into_iter().map(Task::into_step).collect();
        // Stashes are listed newest first, and each goes back on top.
        for copy in selection.records.iter().rev() {
            let is_in_the_way = |(_, record): &(AbsPath, crate::effect::GitRecord)| matches!(record, crate::effect::GitRecord::Staged { path, .. } if Some(path) == copy.path());
            let result = match &kept {
                Err(why) if staged.iter().any(is_in_the_way) => Err(Obstacle::CannotKeep(*why)),
                _ => self.put_back(copy, placement, &blobs),
            };
            steps.push(Step { subject: Subject::Git(copy.record.clone()), result });
        }
        let can_do_no_more = steps
            .iter()
            .all(|step| matches!(step.result, Ok(_) | Err(Obstacle::NeverCopied | Obstacle::Damaged)));
        if let (Some(id), Some(visit), Placement::InPlace, true) =
            (selection.entry, &visit, placement, can_do_no_more)
        {
            let is_back = steps.iter().all(|step| step.result.is_ok());
            let fate = if is_back { Fate::Undone } else { Fate::Lost };
            drop(self.store.entry(id).and_then(|entry| visit.update(&Entry { fate, ..entry })));
        }
        Restored { steps, replaced_in: kept.ok().flatten() }
    }

    fn plan_tasks<'s>(&self, selection: &'s Selection, placement: Placement) -> Vec<Task<'s>> {
        let (mut sound, mut new_folders) = (HashSet::new(), BTreeSet::<AbsPath>::new());
        let plan = |node: &'s Node| {
            let to = self.destination(node, placement);
            // What the disk shows inside a link that is about to be replaced belongs to another place.
            let is_in_new_folder = to.ancestors().skip(1).any(|folder| new_folders.contains(&folder));
            let found = if is_in_new_folder {
                Ok(None)
            } else {
                check_way(&to, &mut sound).and_then(|()| occupant(&to))
            };
            let (plan, old) = match found {
                Err(obstacle) => (Err(obstacle), None),
                Ok(Some(_)) if !differs_at(node, &to) => (Ok(Change::Unchanged), None),
                Ok(_) if node.body == Body::NotCopied => (Err(Obstacle::NeverCopied), None),
                Ok(None) => (Ok(Change::Created), None),
                Ok(Some((Kind::Folder | Kind::Special, _))) => (Err(Obstacle::InTheWay), None),
                Ok(Some((kind, stat))) => (Ok(Change::Replaced), Node::of(to.clone(), kind, stat)),
            };
            let task = Task { node, to, plan, old };
            if task.is_due() && node.body == Body::Folder {
                new_folders.insert(task.to.clone());
            }
            task
        };
        selection.nodes().map(plan).collect()
    }

    /// Writes one entry with all that is about to be replaced, and waits until the disk has it.
    fn keep_replaced(
        &self,
        tasks: &mut [Task],
        staged: &[(AbsPath, crate::effect::GitRecord)],
        visit: Option<&mut Visit>,
    ) -> Result<Option<u64>, NoCopy> {
        let sizes =
            || tasks.iter().filter_map(|task| Some(task.old.as_ref()?.stat.size.saturating_add(NODE_BYTES)));
        let (count, bytes) = (sizes().count(), sizes().fold(0, u64::saturating_add));
        if count == 0 && staged.is_empty() {
            return Ok(None);
        }
        let visit = visit.filter(|_| bytes <= self.store.spare_disk()).ok_or(NoCopy::NoRoom)?;
        let id = visit.reserve(bytes).map_err(|_| NoCopy::NoRoom)?;
        let deadline = Instant::now() + TIME_FOR_KEEPING;
        let mut writer = Writer::new(self.store, count, Flush::Now, deadline);
        let mut saved = Vec::new();
        for task in tasks.iter_mut() {
            let Some(old) = &mut task.old else { continue };
            let copied = match old.body {
                _ if self.excluded.covers(&old.path, Kind::File) => Err(NoCopy::Excluded),
                Body::NotCopied => writer.add_file(old),
                _ => Ok(()),
            };
            match copied {
                Ok(()) => saved.push(Saved::Files(vec![old.clone()])),
                Err(why) => task.plan = Err(Obstacle::CannotKeep(why)),
            }
        }
        for (root, record) in staged {
            let objects = self.reach(root, record, None, deadline)?.copy(&mut writer)?;
            saved.push(Saved::Git(self.git_copy(root, record, objects)));
        }
        if !writer.finish().is_empty() {
            return Err(NoCopy::NoRoom);
        } else if saved.is_empty() {
            return Ok(None);
        }
        let losses =
            saved.into_iter().map(|saved| Loss { kind: LossKind::Replace, why: Why::Persons, saved });
        let mut entry = self.new_entry(id, None, losses.collect(), Occasion::Undo);
        visit.add(&mut entry, Flush::Now).map(|()| Some(entry.id)).map_err(|_| NoCopy::NoRoom)
    }

    fn put(&self, task: &Task, blobs: &Blobs, kept: &Result<Option<u64>, NoCopy>) -> Result<(), Obstacle> {
        if let (Some(_), Err(why)) = (&task.old, kept) {
            return Err(Obstacle::CannotKeep(*why));
        }
        let (to, folder) = (native(&task.to), native(&task.to.join("..")));
        let mut builder = tempfile::Builder::new();
        builder.prefix(DRAFT_PREFIX);
        self.store.step()?;
        let draft = match &task.node.body {
            Body::Folder => return self.put_folder(task, &to),
            Body::Link { target, to_folder } => {
                builder.make_in(&folder, |at| files::make_link(target, *to_folder, at))?.into_temp_path()
            }
            _ => {
                let mut draft = builder.make_in(&folder, |at| {
                    crate::store::file::private_options().write(true).create_new(true).open(at)
                })?;
                self.write_contents(task.node, blobs, draft.as_file_mut())?;
                files::apply(draft.as_file(), &task.node.stat)?;
                if task.old.is_some() {
                    draft.as_file().sync_all()?;
                }
                draft.into_temp_path()
            }
        };
        self.store.step()?;
        match &task.old {
            None => draft.persist_noclobber(&to),
            Some(old) => still_is(old).map(|()| draft.persist(&to))?,
        }
        .map_err(|failed| failed.error)?;
        // On Windows, giving a draft its name clears its attributes.
        if cfg!(windows) && task.node.stat.mode & 0o200 == 0 && !matches!(task.node.body, Body::Link { .. }) {
            let mut permissions = fs::metadata(&to)?.permissions();
            permissions.set_readonly(true);
            fs::set_permissions(&to, permissions)?;
        }
        Ok(())
    }

    /// It is for the user alone until it is filled and gets its own mode.
    fn put_folder(&self, task: &Task, to: &Path) -> Result<(), Obstacle> {
        if let Some(old) = &task.old {
            still_is(old)?;
            let is_junction = matches!(old.body, Body::Link { to_folder: true, .. });
            if is_junction { fs::remove_dir(to) } else { fs::remove_file(to) }?;
        }
        Ok(create_private_folder(to)?)
    }

    /// A file's bytes, if they are no more than `limit`.
    pub fn contents(&self, node: &Node, limit: u64) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        (node.stat.size <= limit)
            .then(|| self.write_contents(node, &Blobs::new(self.store), &mut bytes).ok())??;
        Some(bytes)
    }

    fn write_contents(&self, node: &Node, blobs: &Blobs, to: &mut dyn Write) -> io::Result<()> {
        match &node.body {
            Body::File(hash) => blobs.copy(*hash, to),
            Body::Committed { root, git_dir, blob } => self.write_committed(node, (root, git_dir), blob, to),
            Body::Folder | Body::Link { .. } | Body::NotCopied => Ok(()),
        }
    }
}

impl Task<'_> {
    fn is_due(&self) -> bool {
        matches!(self.plan, Ok(Change::Created | Change::Replaced))
    }

    fn into_step(self) -> Step {
        let subject =
            if self.node.body == Body::Folder { Subject::Folder(self.to) } else { Subject::File(self.to) };
        Step { subject, result: self.plan }
    }
}

fn occupant(path: &AbsPath) -> Result<Option<(Kind, Stat)>, Obstacle> {
    match files::look(path) {
        Err(error) if disk::is_absence(&error) => Ok(None),
        found => Ok(Some(found?)),
    }
}

/// What was kept is what gets replaced. Replacing another name of a hard-linked file changes only `changed`.
fn still_is(old: &Node) -> Result<(), Obstacle> {
    let is_same = |(_, stat): (Kind, Stat)| Stat { changed: old.stat.changed, ..stat } == old.stat;
    if files::look(&old.path).is_ok_and(is_same) { Ok(()) } else { Err(Obstacle::ChangedMeanwhile) }
}

/// The folders above a path, outermost first, that are not known to be sound.
fn way_to(path: &AbsPath, sound: &HashSet<AbsPath>) -> impl Iterator<Item = AbsPath> + use<> {
    let unknown: Vec<_> =
        path.ancestors().skip(1).take_while(|folder| !folder.is_root() && !sound.contains(folder)).collect();
    unknown.into_iter().rev()
}

/// Whether a real folder is there. Anything else that is there is an obstacle.
fn is_real_folder(folder: &AbsPath) -> Result<bool, Obstacle> {
    match occupant(folder)? {
        None => Ok(false),
        Some((Kind::Folder, _)) => Ok(true),
        Some((Kind::Link, _)) => Err(Obstacle::LinkAbove(folder.clone())),
        Some(_) => Err(Obstacle::FileAbove(folder.clone())),
    }
}

fn check_way(path: &AbsPath, sound: &mut HashSet<AbsPath>) -> Result<(), Obstacle> {
    way_to(path, sound).try_for_each(|folder| is_real_folder(&folder).map(|_| sound.extend([folder])))
}

/// Checks the way again, since time has passed, and makes the folders that are missing.
fn make_way(path: &AbsPath, sound: &mut HashSet<AbsPath>) -> Result<(), Obstacle> {
    for folder in way_to(path, sound) {
        if !is_real_folder(&folder)? {
            // Its mode is not known, and a guess must not open it to others.
            create_private_folder(&native(&folder))?;
        }
        sound.insert(folder);
    }
    Ok(())
}
