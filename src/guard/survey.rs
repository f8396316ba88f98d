//! Counts what a target holds, and how much of it git could give back.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow;
use std::rc::Rc;
use std::time::{Duration, Instant, SystemTime};

use crate::world::World;
use crate::world::disk::{self, Kind};
use crate::world::git::{FileState, GitError, Status};
use crate::world::path::AbsPath;
use crate::world::precious::Precious;

/// For all of a command's targets together. The person is waiting, and "more than" says enough.
const TIME_FOR_COUNTING: Duration = Duration::from_millis(250);

/// With more targets than this, a repository's whole index is read once, in place of a part for each.
const MAX_TARGETS_READ_APART: usize = 16;

const MAX_PRECIOUS: usize = 3;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Survey {
    pub files: u64,
    pub bytes: u64,
    pub committed: u64,
    pub changed: u64,
    pub new: u64,
    /// Not counting build output, which is made again.
    pub ignored: u64,
    /// Logs and their kind, where the settings let those go. If not, they count as ignored.
    pub generated: u64,
    pub outside_git: u64,
    /// Files of a repository that could not be read.
    pub unchecked: u64,
    /// It holds a `.git`, or is where one keeps its commits.
    pub holds_history: bool,
    /// The counting stopped early, so every count is a lower bound.
    pub is_partial: bool,
    /// The few files that git lacks and that are hardest to replace, the hardest first.
    pub precious: Vec<(Precious, AbsPath)>,
    /// When the newest file was last written.
    pub modified: Option<SystemTime>,
}

impl Survey {
    pub fn not_in_git(&self) -> u64 {
        self.changed + self.new + self.ignored + self.outside_git + self.unchecked
    }

    pub fn is_all_in_git(&self) -> bool {
        self.committed > 0 && self.not_in_git() == 0 && !self.holds_history && !self.is_partial
    }

    pub fn is_all_generated(&self) -> bool {
        self.generated > 0
            && self.committed + self.not_in_git() == 0
            && !self.holds_history
            && !self.is_partial
    }

    pub fn may_hold_uncommitted_work(&self) -> bool {
        self.changed + self.new + self.unchecked > 0 || self.is_partial
    }

    pub fn add(mut self, other: &Self) -> Self {
        self.files += other.files;
        self.bytes = self.bytes.saturating_add(other.bytes);
        self.committed += other.committed;
        self.changed += other.changed;
        self.new += other.new;
        self.ignored += other.ignored;
        self.generated += other.generated;
        self.outside_git += other.outside_git;
        self.unchecked += other.unchecked;
        self.holds_history |= other.holds_history;
        self.is_partial |= other.is_partial;
        self
    }

    fn note_if_precious(&mut self, file: &AbsPath) {
        let Some(precious) = file.name().and_then(Precious::of) else { return };
        let position = self.precious.partition_point(|(other, _)| *other >= precious);
        self.precious.insert(position, (precious, file.clone()));
        self.precious.truncate(MAX_PRECIOUS);
    }
}

/// What git knows of the files in one folder.
enum Facts {
    Known(Rc<Status>),
    NoRepository,
    Unreadable,
}

pub struct Surveyor<'a> {
    world: &'a World,
    /// `None` where the verdict depends on the count, so that it may take all the time that facts may.
    deadline: Option<Instant>,
    decides: bool,
    build_folders: HashMap<AbsPath, bool>,
    /// By root. `None` while each target reads only its own part.
    whole_repositories: Option<HashMap<AbsPath, Rc<Status>>>,
}

impl<'a> Surveyor<'a> {
    pub fn new(world: &'a World, decides: bool) -> Self {
        Self {
            world,
            deadline: (!decides).then(|| Instant::now() + TIME_FOR_COUNTING),
            decides,
            build_folders: HashMap::new(),
            whole_repositories: None,
        }
    }

    pub fn for_targets(self, count: usize) -> Self {
        Self { whole_repositories: (count > MAX_TARGETS_READ_APART).then(HashMap::new), ..self }
    }

    /// The changed and new files at or below a path, as far as there is time to find them.
    pub fn uncommitted_files(&mut self, path: &AbsPath, kind: Kind, spared: &[AbsPath]) -> Vec<AbsPath> {
        let mut files = Vec::new();
        self.visit(path, kind, spared, &mut |file| files.push(file.clone()));
        files
    }

    pub fn survey(&mut self, path: &AbsPath, kind: Kind, spared: &[AbsPath]) -> Survey {
        self.visit(path, kind, spared, &mut |_| {})
    }

    fn visit(
        &mut self,
        path: &AbsPath,
        kind: Kind,
        spared: &[AbsPath],
        uncommitted: &mut dyn FnMut(&AbsPath),
    ) -> Survey {
        let mut survey = Survey { holds_history: is_history(path), ..Survey::default() };
        if self.is_out_of_time() {
            return Survey { is_partial: true, ..survey };
        }
        if kind != Kind::Folder {
            let facts = self.facts(&path.join(".."), path);
            self.count(path, &facts, &mut survey, uncommitted);
            return survey;
        }
        // Repositories found on the way, innermost last.
        let mut facts = vec![(path.clone(), self.facts(path, path))];
        let mut enough_by = None;
        let walked = walk(self.world, path, spared, |inside, kind| {
            survey.holds_history |= inside.name() == Some(".git");
            if kind == Kind::Folder {
                if self.world.git.repository_rooted_at(inside).is_ok_and(|found| found.is_some()) {
                    facts.push((inside.clone(), self.facts(inside, inside)));
                }
            } else if let Some((_, facts)) = facts.iter().rev().find(|(root, _)| inside.is_within(root)) {
                self.count(inside, facts, &mut survey, uncommitted);
            }
            // Being sure is no use once it is clear that git cannot give all of it back.
            if enough_by.is_none() && (survey.not_in_git() > 0 || survey.holds_history) {
                enough_by = Some(Instant::now() + TIME_FOR_COUNTING);
            }
            if self.is_out_of_time() || enough_by.is_some_and(|deadline| Instant::now() > deadline) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(true)
            }
        });
        Survey { is_partial: walked.is_break(), ..survey }
    }

    fn is_out_of_time(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() > deadline) || self.world.is_out_of_time()
    }

    fn facts(&mut self, folder: &AbsPath, scope: &AbsPath) -> Facts {
        let mut read = || {
            let Some(repository) = self.world.git.repository_at(folder)? else {
                return Ok(Facts::NoRepository);
            };
            let Some(known) = &mut self.whole_repositories else {
                return Ok(Facts::Known(Rc::new(repository.status(scope)?)));
            };
            Ok::<_, GitError>(Facts::Known(Rc::clone(match known.entry(repository.root().clone()) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => entry.insert(Rc::new(repository.status(repository.root())?)),
            })))
        };
        read().unwrap_or(Facts::Unreadable)
    }

    fn count(
        &mut self,
        file: &AbsPath,
        facts: &Facts,
        survey: &mut Survey,
        uncommitted: &mut dyn FnMut(&AbsPath),
    ) {
        let meta = self.world.disk.stat(file).ok();
        survey.files += 1;
        survey.bytes = survey.bytes.saturating_add(meta.map_or(0, |meta| meta.size));
        survey.modified = survey.modified.max(meta.map(|meta| meta.modified));
        if file.names().any(|name| name == ".git") {
            return;
        }
        let state = match (facts, meta) {
            (Facts::Known(status), Some(meta)) => Some(status.of(file, &meta)),
            _ => None,
        };
        match state {
            Some(FileState::Committed) => return survey.committed += 1,
            Some(FileState::Ignored) if self.is_in_build_folder(file) => return,
            Some(FileState::Ignored) if self.decides && self.world.is_generated(file, Kind::File) => {
                return survey.generated += 1;
            }
            Some(FileState::Ignored) => survey.ignored += 1,
            Some(FileState::Changed) => survey.changed += 1,
            Some(FileState::New) => survey.new += 1,
            None if matches!(facts, Facts::NoRepository) => survey.outside_git += 1,
            None => survey.unchecked += 1,
        }
        survey.note_if_precious(file);
        if matches!(state, Some(FileState::Changed | FileState::New)) {
            uncommitted(file);
        }
    }

    fn is_in_build_folder(&mut self, file: &AbsPath) -> bool {
        let folder = file.join("..");
        folder.ancestors().any(|above| self.build_folders.get(&above) == Some(&true))
            || *self
                .build_folders
                .entry(folder)
                .or_insert_with_key(|folder| self.world.is_build_output(folder, Kind::Folder))
    }
}

/// A `.git` or a part of its history, as opposed to its index, locks, hooks and settings.
fn is_history(path: &AbsPath) -> bool {
    const STORES: [&str; 7] = ["logs", "modules", "objects", "packed-refs", "refs", "reftable", "worktrees"];
    let mut names = path.names().skip_while(|name| *name != ".git");
    names.next().is_some()
        && names.next().is_none_or(|name| STORES.contains(&name))
        && !path.as_str().ends_with(".lock")
}

/// Visits all that is in a folder on the disk, following no link. `visit` says whether to enter a folder, or stops the walk.
/// It also stops where it cannot go on: out of time, or at a folder that cannot be listed.
pub fn walk(
    world: &World,
    folder: &AbsPath,
    spared: &[AbsPath],
    mut visit: impl FnMut(&AbsPath, Kind) -> ControlFlow<(), bool>,
) -> ControlFlow<()> {
    let spared: HashSet<&AbsPath> = spared.iter().collect();
    let mut pending = vec![folder.clone()];
    while let Some(folder) = pending.pop() {
        let children = match world.list(&folder) {
            Ok(children) => children,
            Err(error) if disk::is_absence(&error) => continue,
            Err(_) => return ControlFlow::Break(()),
        };
        for child in children {
            let Some(child) = child.ok().filter(|_| !world.is_out_of_time()) else {
                return ControlFlow::Break(());
            };
            let path = folder.join(&child.name);
            if !spared.contains(&path) && visit(&path, child.kind)? && child.kind == Kind::Folder {
                pending.push(path);
            }
        }
    }
    ControlFlow::Continue(())
}
