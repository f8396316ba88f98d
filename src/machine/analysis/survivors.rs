//! Decides, once the whole command has been seen, which losses leave their bytes behind.

use std::collections::BTreeMap;

use super::Analysis;
use crate::effect::{Effect, EffectKind};
use crate::world::World;
use crate::world::disk::Kind;
use crate::world::overlay::Backup;
use crate::world::path::AbsPath;

#[derive(Default)]
pub(super) struct Survivors {
    /// Each loss, by its position among the effects, that had a backup when it happened.
    backed_up: Vec<(usize, Backup)>,
    /// Paths that the command restored from its own backup, as in `cp f.bak f`, each with the number of effects before
    /// that.
    put_back: BTreeMap<AbsPath, usize>,
}

impl Analysis<'_> {
    /// The effect at `position` loses something that `backup` holds.
    pub fn note_backed_up(&self, position: usize, backup: &Backup) {
        self.survivors.borrow_mut().backed_up.push((position, backup.clone()));
    }

    pub fn note_put_back(&self, path: &AbsPath) {
        self.survivors.borrow_mut().put_back.insert(path.clone(), self.effect_count());
    }

    /// Takes back the effects after the first `count`, for code that is about to be evaluated again.
    pub fn forget_effects_since(&self, count: usize) {
        self.findings.borrow_mut().effects.truncate(count);
        let mut survivors = self.survivors.borrow_mut();
        survivors.backed_up.retain(|(position, _)| *position < count);
        survivors.put_back.retain(|_, position| *position <= count);
    }

    pub fn any_effect_since(&self, count: usize, test: impl FnMut(&Effect) -> bool) -> bool {
        self.findings.borrow().effects.iter().skip(count).any(test)
    }

    pub fn retain_put_back(&self, mut is_still_there: impl FnMut(&AbsPath) -> bool) {
        self.survivors.borrow_mut().put_back.retain(|path, _| is_still_there(path));
    }
}

impl Survivors {
    pub(super) fn mark(&self, effects: &mut [Effect], world: &World) {
        if !self.backed_up.is_empty() {
            let history = History::of(effects);
            for (position, backup) in &self.backed_up {
                if let Some(loss) = effects.get_mut(*position).and_then(|effect| effect.kind.loss_mut()) {
                    loss.survives |= history.lasts(&backup.holder, backup.since, world);
                }
            }
        }
        for (position, effect) in effects.iter_mut().enumerate().filter(|_| !self.put_back.is_empty()) {
            if let Some(loss) = effect.kind.loss_mut() {
                let mut places = loss.origin.iter().flat_map(AbsPath::ancestors);
                loss.survives |= places.any(|path| self.put_back.get(&path).is_some_and(|at| *at > position));
            }
        }
    }
}

/// What the command does to each path, with the position of the last effect that does it.
#[derive(Default)]
struct History {
    lost: BTreeMap<AbsPath, usize>,
    moved: BTreeMap<AbsPath, (usize, AbsPath)>,
    /// The last step that deletes something which cannot be named.
    unresolved: Option<usize>,
}

impl History {
    fn of(effects: &[Effect]) -> Self {
        let mut history = Self::default();
        for (position, effect) in effects.iter().enumerate() {
            match &effect.kind {
                EffectKind::Move { from, to } => {
                    drop(history.moved.insert(from.clone(), (position, to.clone())))
                }
                EffectKind::MoveAway { .. } => {}
                EffectKind::Unresolved(_) | EffectKind::Unreadable(_) => history.unresolved = Some(position),
                other => history.lost.extend(other.loss().map(|loss| (loss.path.clone(), position))),
            }
        }
        history
    }

    /// Does what was put at `path` after `since` effects stay whole, in places where files are kept?
    fn lasts(&self, path: &AbsPath, since: usize, world: &World) -> bool {
        let inside = |other: &AbsPath| other.is_within(path);
        let is_touched = self.unresolved.is_some_and(|at| at >= since)
            || path.ancestors().any(|above| self.lost.get(&above).is_some_and(|at| *at >= since))
            || self
                .lost
                .range(path.clone()..)
                .take_while(|(lost, _)| inside(lost))
                .any(|(_, at)| *at >= since)
            || (self.moved.range(path.clone()..).take_while(|(moved, _)| inside(moved)))
                .any(|(moved, (at, _))| moved != path && *at >= since);
        !is_touched
            && is_for_keeping(path, world)
            && path.ancestors().all(|above| match (self.moved.get(&above), path.below(&above)) {
                (Some((at, to)), Some(rest)) if *at >= since => self.lasts(&to.join(rest), at + 1, world),
                _ => true,
            })
    }
}

/// Nobody looks for a backup in a temp folder or among build output, and both are emptied without a question.
fn is_for_keeping(path: &AbsPath, world: &World) -> bool {
    let is_in_project =
        world.project().is_some_and(|project| path.is_within(project) && !world.is_vital(project));
    (is_in_project || !world.is_inside_temp_folder(path))
        && !path.parent().is_some_and(|folder| world.is_build_output(&folder, Kind::Folder))
}
