//! Gathers a command's effects into targets, each judged once.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::classify::Classifier;
use super::survey::Surveyor;
use super::{Action, Class, Decision, Place, Target};
use crate::effect::{Effect, EffectKind, GitRecord, Loss, Reach};
use crate::store::RmConfig;
use crate::world::World;
use crate::world::disk::Kind;
use crate::world::path::AbsPath;

/// The worst first.
pub fn of(effects: &[Effect], world: &World, config: &RmConfig) -> Vec<Target> {
    let classifier = Classifier::new(world, config);
    let mut surveyor = Surveyor::new(world, config.recoverable);
    let mut targets = sweeps(effects, world, &mut surveyor);
    for (action, loss) in distinct_losses(effects) {
        let Some(mut target) = classifier.target(action, &loss) else { continue };
        if let (Decision::Ask, Some(origin)) = (target.decision, &loss.origin) {
            let survey = surveyor.survey(origin, loss.kind, &loss.spared);
            if config.recoverable
                && target.class == Class::Real
                && target.action == Action::Delete
                && survey.is_all_in_git()
            {
                target.decision = Decision::Pass;
            }
            target.survey = Some(survey);
        }
        targets.push(target);
    }
    let mut seen: HashSet<(Place, Action)> =
        targets.iter().map(|target| (target.place.clone(), target.action.clone())).collect();
    let others = effects.iter().filter_map(|effect| without_a_loss(&effect.kind, world));
    targets.extend(others.filter(|target| seen.insert((target.place.clone(), target.action.clone()))));
    targets.sort_by_cached_key(|target| {
        let stakes = target.survey.as_ref().map(|survey| {
            (survey.holds_history && target.kind == Kind::Folder, survey.not_in_git(), survey.bytes)
        });
        (
            Reverse(target.decision),
            target.class == Class::Real,
            target.action != Action::Empty,
            Reverse(stakes),
        )
    });
    targets
}

/// A loss that several steps or ways share counts once, with only what all of them spare.
fn distinct_losses(effects: &[Effect]) -> Vec<(Action, Loss)> {
    let mut losses: Vec<(Action, Loss)> = Vec::new();
    let mut positions = HashMap::new();
    for effect in effects {
        let (action, loss) = match &effect.kind {
            EffectKind::Delete(loss) => (Action::Delete, loss),
            EffectKind::Replace(loss) => (Action::Overwrite, loss),
            EffectKind::Revert(loss) => (Action::Revert, loss),
            _ => continue,
        };
        let reach = (loss.kind == Kind::Folder).then_some(loss.reach);
        let key = (action.clone(), loss.origin.as_ref().ok_or(&loss.path), reach);
        let position = *positions.entry(key).or_insert(losses.len());
        match losses.get_mut(position) {
            Some((_, first)) if first.spared != loss.spared => {
                let also_spared: HashSet<&AbsPath> = loss.spared.iter().collect();
                first.spared.retain(|path| also_spared.contains(path));
            }
            Some(_) => {}
            None => losses.push((action, loss.clone())),
        }
    }
    losses
}

/// Taking everything in a vital or a temp folder is judged like taking the folder.
fn sweeps(effects: &[Effect], world: &World, surveyor: &mut Surveyor) -> Vec<Target> {
    let mut deleted = None;
    let mut targets: Vec<Target> = Vec::new();
    for effect in effects {
        let EffectKind::Sweep { folder, taken } = &effect.kind else { continue };
        let deleted = deleted.get_or_insert_with(|| deleted_paths(effects));
        let is_swept = taken.iter().all(|path| deleted.contains_key(path))
            && taken.iter().any(|path| deleted.get(path) == Some(&true));
        if is_swept && !targets.iter().any(|target| target.path() == Some(folder)) {
            let class = if world.is_vital(folder) { Class::Vital } else { Class::Real };
            let survey = (class == Class::Real).then(|| surveyor.survey(folder, Kind::Folder, &[]));
            targets.push(Target {
                survey,
                ..Target::new(Place::Local(folder.clone()), Kind::Folder, Action::Empty, class)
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

fn without_a_loss(effect: &EffectKind, world: &World) -> Option<Target> {
    let (place, action, class) = match effect {
        EffectKind::DeleteRemote(text) => (Place::Remote(text.clone()), Action::Delete, Class::Remote),
        EffectKind::DeleteMissing(path) => (
            Place::Local(path.clone()),
            Action::Delete,
            if world.is_vital(path) { Class::Vital } else { Class::Missing },
        ),
        EffectKind::DropStashes { root, stashes } => {
            (Place::Local(root.clone()), Action::DropStashes(stashes.clone()), Class::Real)
        }
        EffectKind::DropFromGit { root, record: GitRecord::Stash { message, .. } } => {
            (Place::Local(root.clone()), Action::DropStashes(vec![message.clone()]), Class::Real)
        }
        EffectKind::DropFromGit { record: GitRecord::Staged { path, .. }, .. } => {
            (Place::Local(path.clone()), Action::Revert, Class::Real)
        }
        _ => return None,
    };
    Some(Target::new(place, Kind::File, action, class))
}
