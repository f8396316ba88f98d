//! The target table: which class a loss belongs to.

use std::cell::{LazyCell, OnceCell, RefCell};
use std::collections::HashMap;
use std::ops::ControlFlow;

use super::losses::{FileLoss, Severity};
use super::protection::{Protected, Protection};
use super::survey::{Surveyor, walk};
use super::{Action, Class, Ground, OwnPlaces, Place, Target};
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
    places: &'a OwnPlaces,
    lets_generated_go: bool,
    protection: Protection<'a>,
    disposable: Rules<'a>,
    worktrees: OnceCell<Vec<AbsPath>>,
    /// `find -delete` can give thousands of targets in one folder.
    build_folders: RefCell<HashMap<AbsPath, bool>>,
}

impl<'a> Classifier<'a> {
    pub fn new(world: &'a World, config: &RmConfig, places: &'a OwnPlaces) -> Self {
        Self {
            world,
            places,
            lets_generated_go: config.recoverable,
            protection: Protection::new(world, config),
            disposable: Rules::new(world, &config.disposable),
            worktrees: OnceCell::new(),
            build_folders: RefCell::default(),
        }
    }

    /// A real file starts out as an edit or as the person's work. `None` if the step loses nothing of it.
    pub fn target(&self, lost: &FileLoss) -> Option<Target> {
        let (path, loss) = (lost.path(), &lost.loss);
        let protected = LazyCell::new(|| self.protected(lost));
        let is_shallow =
            lost.action == Action::Delete && loss.kind == Kind::Folder && loss.reach != Reach::Tree;
        let class = match is_shallow {
            true => self.shallow_class(path, loss)?,
            false => self.class(lost, &|| protected.is_some())?,
        };
        let ground = match class {
            // What the command itself made has no bytes to keep.
            _ if loss.origin.is_none() => Ground::Class,
            Class::Protected if let Some(Protected::ByBrokenFile(fault)) = &*protected => {
                Ground::BrokenSettings(fault.to_string())
            }
            Class::Protected | Class::Guard => Ground::Protected,
            Class::Generated => Ground::Generated,
            Class::Real if lost.severity == Severity::Edit => Ground::Edit,
            Class::Real => Ground::PersonsWork,
            _ => Ground::Class,
        };
        let target =
            Target::new(lost.effect, Place::Local(path.clone()), loss.kind, lost.action.clone(), class);
        Some(Target { ground, spared: loss.spared.clone(), ..target })
    }

    /// Settings that cannot be read stop no edit and no move: an edit may be what mends them.
    fn protected(&self, lost: &FileLoss) -> Option<Protected> {
        if lost.loss.origin.is_none() && !lost.action.is_delete() {
            return None;
        }
        let protected = self.protection.of(&lost.loss)?;
        (protected == Protected::ByPattern || lost.severity == Severity::Loss).then_some(protected)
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

    fn class(&self, lost: &FileLoss, is_protected: &dyn Fn() -> bool) -> Option<Class> {
        type Row<'t> = (Class, &'t dyn Fn() -> bool);
        let (path, loss) = (lost.path(), &lost.loss);
        let first = |rows: &[Row]| rows.iter().find(|(_, holds)| holds()).map(|(class, _)| *class);
        let is_empty = || lost.action != Action::Revert && self.is_empty(path, loss);
        // A large folder is hardly ever empty, so that is tried last for one.
        let is_costly_to_list =
            || loss.kind == Kind::Folder && self.world.meta(path).is_some_and(|meta| meta.size > 4096);
        // A build folder that is itself a volume is common in containers.
        let holds_no_other_volume = || !self.holds_mount(path, loss, AbsPath::is_strictly_within);
        let must_stay = first(&[
            (Class::Vital, &|| self.world.is_vital(path)),
            (Class::Guard, &|| loss.origin.is_some() && self.places.is_or_holds_guarded(self.world, path)),
            (Class::Protected, is_protected),
        ]);
        if must_stay.is_some() || lost.severity == Severity::Move {
            return must_stay;
        }
        first(&[
            (Class::Fresh, &|| loss.origin.is_none()),
            // With no time left to tell, the target is real.
            (Class::Real, &|| self.world.is_out_of_time()),
            (Class::Empty, &|| !is_costly_to_list() && is_empty()),
            (Class::Temp, &|| self.is_temp(path, loss) && !self.holds_mount(path, loss, AbsPath::is_within)),
            (Class::Disposable, &|| {
                self.is_disposable(path, loss.kind) && !self.holds_mount(path, loss, AbsPath::is_within)
            }),
            (Class::Build, &|| self.is_build(path, loss.kind) && holds_no_other_volume()),
            (Class::Empty, &|| is_costly_to_list() && is_empty()),
            (Class::Generated, &|| {
                self.lets_generated_go && self.world.is_generated(path, loss.kind) && holds_no_other_volume()
            }),
            (Class::Real, &|| true),
        ])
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
}
