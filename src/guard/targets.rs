//! Gathers a call's effects into targets, each judged once.

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::classify::Classifier;
use super::survey::Surveyor;
use super::{Action, Class, Ground, Guard, Place, Target};
use crate::effect::{Effect, EffectKind, GitRecord, Loss, Reach};
use crate::world::World;
use crate::world::disk::Kind;
use crate::world::path::AbsPath;

impl Guard<'_> {
    /// The worst first.
    pub(super) fn targets(&self, effects: &[Effect]) -> Vec<Target> {
        let classifier = Classifier::new(self.world, self.config, self.places);
        let mut targets = sweeps(effects, self.world);
        targets.extend(self.file_losses(effects).iter().filter_map(|loss| classifier.target(loss)));
        let mut seen: HashSet<(Place, Action, bool)> = targets.iter().map(identity).collect();
        let others =
            effects.iter().enumerate().filter_map(|(index, effect)| self.without_a_loss(index, effect));
        targets.extend(others.filter(|target| seen.insert(identity(target))));
        self.find_grounds(&mut targets);
        targets.extend(work_in_temp(&targets, self.world));
        targets.extend(in_the_way(&targets, effects));
        sort(&mut targets);
        targets
    }

    fn without_a_loss(&self, index: usize, effect: &Effect) -> Option<Target> {
        let file = |path: &AbsPath, action, class| {
            Target::new(index, Place::Local(path.clone()), Kind::File, action, class)
        };
        let elsewhere = |text: &str, action, class| {
            Target::new(index, Place::Elsewhere(text.into()), Kind::File, action, class)
        };
        Some(match &effect.kind {
            EffectKind::DeleteRemote(text) => elsewhere(text, Action::Delete, Class::Remote),
            EffectKind::DeleteMissing(path) if self.world.is_vital(path) => {
                file(path, Action::Delete, Class::Vital)
            }
            EffectKind::DeleteMissing(path) => file(path, Action::Delete, Class::Missing),
            EffectKind::EmptiesItsInput(path) => {
                Target { ground: Ground::EmptiesItsInput, ..file(path, Action::Overwrite, Class::Real) }
            }
            EffectKind::DropFromGit { root, record } => Target {
                ground: Ground::PersonsWork,
                ..file(root, Action::Drop(record.clone()), Class::Real)
            },
            EffectKind::Unstage { root, record } => {
                Target { ground: Ground::Edit, ..file(root, Action::Drop(record.clone()), Class::Real) }
            }
            EffectKind::Destroy(resource)
                if !self.config.resources.iter().any(|kind| kind == resource.kind.name()) =>
            {
                elsewhere(&resource.name, Action::Destroy(resource.clone()), Class::Resource)
            }
            EffectKind::ReconfigureGuard => elsewhere(effect.site.text(), Action::Reconfigure, Class::Guard),
            EffectKind::Create(path) | EffectKind::Append(path) | EffectKind::MoveAway { to: path, .. }
                if self.places.is_guarded(path) =>
            {
                file(path, Action::Edit, Class::Guard)
            }
            _ => return None,
        })
    }
}

fn identity(target: &Target) -> (Place, Action, bool) {
    (target.place.clone(), target.action.clone(), target.ground == Ground::EmptiesItsInput)
}

/// The strictest answer first, and within it the hardest to replace: secrets and databases, history, and then
/// uncommitted work.
pub fn sort(targets: &mut [Target]) {
    targets.sort_by_cached_key(|target| {
        let is_only_in_git =
            matches!(&target.action, Action::Drop(record) if !matches!(record, GitRecord::Reference { .. }));
        let stakes = target.survey.as_ref().map(|survey| {
            let precious = survey.precious.first().map(|(precious, _)| *precious);
            let history = survey.holds_history && target.kind == Kind::Folder;
            (
                precious,
                history,
                survey.changed + survey.new + survey.outside_git,
                survey.not_in_git(),
                survey.bytes,
            )
        });
        (
            Reverse(target.decision()),
            target.class == Class::Real,
            target.action != Action::Empty,
            Reverse(stakes.or(is_only_in_git.then_some((None, true, 0, 0, 0)))),
        )
    });
}

/// After `mv a b`, bringing `b` back alone would leave the bytes of `a` in no file.
fn in_the_way(targets: &[Target], effects: &[Effect]) -> Vec<Target> {
    let copied =
        targets.iter().filter(|target| !matches!(target.action, Action::Drop(_)) && target.item().is_some());
    let mut copied = LazyCell::new(|| copied.filter_map(Target::path).cloned().collect::<HashSet<AbsPath>>());
    let mut found = Vec::new();
    for (index, effect) in effects.iter().enumerate() {
        if let EffectKind::MoveAway { what: Loss { origin: Some(origin), kind, spared, .. }, to } =
            &effect.kind
            && to.ancestors().any(|place| copied.contains(&place))
            && LazyCell::force_mut(&mut copied).insert(origin.clone())
        {
            let target = Target::new(index, Place::Local(origin.clone()), *kind, Action::Move, Class::Real);
            found.push(Target { ground: Ground::InTheWay, spared: spared.clone(), ..target });
        }
    }
    found
}

/// A temp folder may go without a question, but the uncommitted files of a repository in it get a copy.
fn work_in_temp(targets: &[Target], world: &World) -> Vec<Target> {
    let in_temp: Vec<&Target> = targets.iter().filter(|target| target.class == Class::Temp).collect();
    let mut surveyor = Surveyor::new(world, false).for_targets(in_temp.len());
    let mut found = Vec::new();
    for target in in_temp.into_iter().filter(|target| !matches!(target.action, Action::Shred | Action::Move))
    {
        let Some(path) = target.path() else { continue };
        for (part, kind) in parts_in_repositories(world, path, target.kind) {
            found.extend(surveyor.uncommitted_files(&part, kind, &target.spared).into_iter().map(|file| {
                Target {
                    ground: Ground::WorkInTemp,
                    ..Target::new(
                        target.effect,
                        Place::Local(file),
                        Kind::File,
                        target.action.clone(),
                        Class::Temp,
                    )
                }
            }));
        }
    }
    found
}

/// The path itself if a work tree holds it, or else the work trees that a short look finds in it.
fn parts_in_repositories(world: &World, path: &AbsPath, kind: Kind) -> Vec<(AbsPath, Kind)> {
    const MAX_FOLDERS: usize = 200;
    let is_root = |folder: &AbsPath| world.meta(&folder.join(".git")).is_some();
    if path
        .ancestors()
        .skip(1)
        .take_while(|folder| world.is_inside_temp_folder(folder))
        .any(|folder| is_root(&folder))
    {
        return vec![(path.clone(), kind)];
    }
    let mut folders = Vec::from_iter((kind == Kind::Folder).then(|| path.clone()));
    let (mut roots, mut next) = (Vec::new(), 0);
    while let Some(folder) = folders.get(next).filter(|_| next < MAX_FOLDERS).cloned() {
        next += 1;
        if is_root(&folder) {
            roots.push((folder, Kind::Folder));
            continue;
        }
        let children = world.list(&folder).into_iter().flatten().flatten().take(5 * MAX_FOLDERS);
        folders.extend(
            children.filter(|child| child.kind == Kind::Folder).map(|child| folder.join(&child.name)),
        );
    }
    roots
}

/// Taking everything in a vital or a temp folder is judged like taking the folder.
fn sweeps(effects: &[Effect], world: &World) -> Vec<Target> {
    let mut deleted = None;
    let mut targets: Vec<Target> = Vec::new();
    for (index, effect) in effects.iter().enumerate() {
        let EffectKind::Sweep { folder, taken } = &effect.kind else { continue };
        let deleted = deleted.get_or_insert_with(|| deleted_paths(effects));
        let is_swept = taken.iter().all(|path| deleted.contains_key(path))
            && taken.iter().any(|path| deleted.get(path) == Some(&true));
        // The listing may be a step of its own, but it is the delete that is to blame.
        let is_first_delete = |later: &Effect| matches!(&later.kind, EffectKind::Delete(loss) if taken.first() == Some(&loss.path));
        if is_swept && !targets.iter().any(|target| target.path() == Some(folder)) {
            let index = effects.iter().position(is_first_delete).unwrap_or(index);
            let (class, ground) = if world.is_vital(folder) {
                (Class::Vital, Ground::Class)
            } else {
                (Class::Real, Ground::PersonsWork)
            };
            targets.push(Target {
                ground,
                ..Target::new(index, Place::Local(folder.clone()), Kind::Folder, Action::Empty, class)
            });
        }
    }
    targets
}

/// With whether the delete could take anything of worth: `rmdir ~/*` could not.
fn deleted_paths(effects: &[Effect]) -> HashMap<&AbsPath, bool> {
    let mut paths = HashMap::new();
    for effect in effects {
        if let EffectKind::Delete(loss) = &effect.kind {
            // `find ~ -delete` has emptied each folder first.
            *paths.entry(&loss.path).or_default() |=
                loss.reach != Reach::EmptyFolders || !loss.spared.is_empty();
        }
    }
    paths
}
