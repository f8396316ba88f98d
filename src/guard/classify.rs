//! The target table: which class a loss belongs to.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::ops::ControlFlow;

use super::protection::Protection;
use super::survey::{Surveyor, walk};
use super::{Action, Class, Decision, Place, Target};
use crate::effect::{Loss, Reach};
use crate::store::RmConfig;
use crate::world::World;
use crate::world::disk::Kind;
use crate::world::path::AbsPath;
use crate::world::rules::Rules;

/// Where one agent framework keeps its working notes.
const SCRATCH_FOLDER: &str = ".superpowers";

pub struct Classifier<'a> {
    world: &'a World,
    protection: Protection<'a>,
    disposable: Rules<'a>,
    worktrees: OnceCell<Vec<AbsPath>>,
    /// `find -delete` can give thousands of targets in one folder.
    build_folders: RefCell<HashMap<AbsPath, bool>>,
}

impl<'a> Classifier<'a> {
    pub fn new(world: &'a World, config: &RmConfig) -> Self {
        Self {
            world,
            protection: Protection::new(world, config),
            disposable: Rules::new(world, &config.disposable),
            worktrees: OnceCell::new(),
            build_folders: RefCell::default(),
        }
    }

    /// `None` if the step fails on it, and so loses nothing.
    pub fn target(&self, action: Action, loss: &Loss) -> Option<Target> {
        let path = loss.origin.as_ref().unwrap_or(&loss.path);
        let class = match &action {
            Action::Delete if loss.kind == Kind::Folder && loss.reach != Reach::Tree => {
                self.shallow_class(path, loss)?
            }
            Action::Overwrite if !self.is_private_settings(path) && !self.protection.of(loss).is_some() => {
                // An edit like any other, which is not worth a look at git.
                let class = if loss.origin.is_some() { Class::Real } else { Class::Fresh };
                let target = Target::new(Place::Local(path.clone()), loss.kind, action, class);
                return Some(Target { decision: Decision::Pass, ..target });
            }
            _ => self.class(path, loss, &action),
        };
        Some(Target::new(Place::Local(path.clone()), loss.kind, action, class))
    }

    /// For a folder under a delete that removes it only if it is empty, or not at all.
    fn shallow_class(&self, path: &AbsPath, loss: &Loss) -> Option<Class> {
        match loss.reach {
            Reach::Files | Reach::FilesAndEmptyFolders if self.world.is_vital(path) => Some(Class::Vital),
            Reach::Files => None,
            _ if loss.origin.is_none() => Some(Class::Fresh),
            _ => self.is_empty(path, loss).then_some(Class::Empty),
        }
    }

    fn class(&self, path: &AbsPath, loss: &Loss, action: &Action) -> Class {
        type Test<'t> = &'t dyn Fn() -> bool;
        let is_empty = || *action != Action::Revert && self.is_empty(path, loss);
        // A large folder is hardly ever empty, so that is tried last for one.
        let is_costly_to_list =
            || loss.kind == Kind::Folder && self.world.meta(path).is_some_and(|meta| meta.size > 4096);
        let rows: [(Class, Test); 9] = [
            (Class::Vital, &|| self.world.is_vital(path)),
            (Class::Protected, &|| self.protection.of(loss).is_some()),
            (Class::Fresh, &|| loss.origin.is_none()),
            // With no time left to tell, the target is real.
            (Class::Real, &|| self.world.is_out_of_time()),
            (Class::Empty, &|| !is_costly_to_list() && is_empty()),
            (Class::Temp, &|| self.is_temp(path, loss) && !self.holds_mount(path, loss, AbsPath::is_within)),
            (Class::Disposable, &|| {
                self.is_disposable(path, loss.kind) && !self.holds_mount(path, loss, AbsPath::is_within)
            }),
            // A build folder that is itself a volume is common in containers.
            (Class::Build, &|| {
                self.is_build(path, loss.kind) && !self.holds_mount(path, loss, AbsPath::is_strictly_within)
            }),
            (Class::Empty, &|| is_costly_to_list() && is_empty()),
        ];
        rows.iter().find(|(_, holds)| holds()).map_or(Class::Real, |(class, _)| *class)
    }

    /// A folder of empty folders is empty too.
    fn is_empty(&self, path: &AbsPath, loss: &Loss) -> bool {
        match loss.kind {
            Kind::Folder => {
                let visit = |_: &AbsPath, kind| {
                    if kind == Kind::Folder { ControlFlow::Continue(true) } else { ControlFlow::Break(()) }
                };
                walk(self.world, path, &loss.spared, visit).is_continue()
            }
            Kind::File => self.world.meta(path).is_some_and(|meta| meta.size == 0) && self.is_untracked(path),
            Kind::Link | Kind::Special => false,
        }
    }

    fn is_untracked(&self, path: &AbsPath) -> bool {
        let tracked = || {
            self.world
                .git
                .repository_at(&path.join(".."))?
                .map_or(Ok(false), |repository| repository.tracks(path))
        };
        tracked().is_ok_and(|tracked| !tracked)
    }

    fn is_temp(&self, path: &AbsPath, loss: &Loss) -> bool {
        let overlaps = |folder: &AbsPath| path.is_within(folder) || folder.is_within(path);
        let holds_work = |worktree: &AbsPath| {
            let (part, kind) =
                if path.is_within(worktree) { (path, loss.kind) } else { (worktree, Kind::Folder) };
            Surveyor::new(self.world, true).survey(part, kind, &loss.spared).may_hold_uncommitted_work()
        };
        // One temp folder can lie inside another.
        self.world.is_inside_temp_folder(path)
            && !self.world.temp_folders().iter().any(|folder| folder.is_within(path))
            && !self.world.project().is_some_and(|project| overlaps(project) && !self.world.is_vital(project))
            && !self.worktrees().iter().any(|worktree| overlaps(worktree) && holds_work(worktree))
    }

    /// The work trees of the project's repository, the main one included.
    fn worktrees(&self) -> &[AbsPath] {
        let find = || {
            let repository = self.world.git.repository_at(self.world.project()?).ok()??;
            let main = repository.common_dir().parent().filter(|_| repository.is_linked_worktree());
            let roots = repository.linked_worktrees().ok()?.into_iter().chain(main);
            Some(
                roots
                    .map(|root| self.world.canonical(&root))
                    .filter(|root| self.world.meta(root).is_some())
                    .collect(),
            )
        };
        self.worktrees.get_or_init(|| find().unwrap_or_default())
    }

    fn is_disposable(&self, path: &AbsPath, kind: Kind) -> bool {
        // A project that lies inside such a folder is not itself scratch.
        let is_scratch = |folder: AbsPath| {
            folder.name() == Some(SCRATCH_FOLDER)
                && !self.world.project().is_some_and(|project| project.is_within(&folder))
        };
        path.as_str().contains(SCRATCH_FOLDER) && path.ancestors().any(is_scratch)
            || self.disposable.covers(path, kind)
    }

    fn is_build(&self, path: &AbsPath, kind: Kind) -> bool {
        let in_build_folder = |folder: AbsPath| {
            let mut known = self.build_folders.borrow_mut();
            *known.entry(folder).or_insert_with_key(|folder| self.world.is_build_output(folder, Kind::Folder))
        };
        kind == Kind::File && path.parent().is_some_and(in_build_folder)
            || self.world.is_build_output(path, kind)
    }

    fn holds_mount(&self, path: &AbsPath, loss: &Loss, counts: fn(&AbsPath, &AbsPath) -> bool) -> bool {
        loss.kind == Kind::Folder && self.world.mount_points().iter().any(|mount| counts(mount, path))
    }

    /// A `.env` file that git does not track: the one kind of file that agents overwrite and nothing gives back.
    fn is_private_settings(&self, path: &AbsPath) -> bool {
        let name = path.name().unwrap_or_default().to_ascii_lowercase();
        (name == ".env" || name.starts_with(".env.")) && self.is_untracked(path)
    }
}
