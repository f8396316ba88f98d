//! Picks the losses of files out of a call's effects, and tells an edit from the graver kinds.

use std::collections::{HashMap, HashSet};

use super::{Action, Guard};
use crate::effect::{Effect, EffectKind, Loss};
use crate::world::disk::Kind;
use crate::world::path::AbsPath;
use crate::world::precious::Precious;

pub struct FileLoss {
    pub effect: usize,
    pub action: Action,
    pub loss: Loss,
    pub severity: Severity,
}

/// From mildest to gravest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// A move that loses nothing. It matters only for what must stay in its place.
    Move,
    /// The bytes live on, in the new contents or in another file.
    Edit,
    Loss,
}

impl FileLoss {
    /// Where it is now, if it is on the disk.
    pub fn path(&self) -> &AbsPath {
        self.loss.origin.as_ref().unwrap_or(&self.loss.path)
    }
}

impl Guard<'_> {
    /// A loss that several steps or ways share counts once, with only what all of them spare.
    pub(super) fn file_losses(&self, effects: &[Effect]) -> Vec<FileLoss> {
        let mut losses: Vec<FileLoss> = Vec::new();
        let mut positions = HashMap::new();
        for (index, effect) in effects.iter().enumerate() {
            let Some((action, loss, severity)) = self.weigh_effect(&effect.kind) else { continue };
            let reach = (loss.kind == Kind::Folder).then_some(loss.reach);
            let key = (action.clone(), loss.origin.as_ref().ok_or(&loss.path), reach);
            let position = *positions.entry(key).or_insert(losses.len());
            let Some(first) = losses.get_mut(position) else {
                losses.push(FileLoss { effect: index, action, loss: loss.clone(), severity });
                continue;
            };
            first.severity = first.severity.max(severity);
            if first.loss.spared != loss.spared {
                let also_spared: HashSet<&AbsPath> = loss.spared.iter().collect();
                first.loss.spared.retain(|path| also_spared.contains(path));
            }
        }
        without_the_milder(losses)
    }

    fn weigh_effect<'e>(&self, effect: &'e EffectKind) -> Option<(Action, &'e Loss, Severity)> {
        let edit_if = |holds: bool| if holds { Severity::Edit } else { Severity::Loss };
        let lives_on = |loss: &Loss| loss.survives && self.config.recoverable;
        Some(match effect {
            EffectKind::Delete(loss) => (Action::Delete, loss, edit_if(lives_on(loss))),
            EffectKind::Shred(loss) => (Action::Shred, loss, Severity::Loss),
            EffectKind::Revert(loss) => (Action::Revert, loss, edit_if(lives_on(loss))),
            // Pointing a link elsewhere, as `ln -sfn` does, loses no contents.
            EffectKind::Replace(loss) => {
                (Action::Overwrite, loss, edit_if(loss.survives || loss.kind == Kind::Link))
            }
            EffectKind::WriteText(loss) => {
                (Action::Overwrite, loss, edit_if(loss.survives || self.is_for_editing(loss)))
            }
            EffectKind::Edit(loss) => (Action::Edit, loss, Severity::Edit),
            EffectKind::MoveAway { what, to } if self.is_left_to_be_cleaned_up(to) => {
                (Action::Move, what, Severity::Edit)
            }
            EffectKind::MoveAway { what, .. } => (Action::Move, what, Severity::Move),
            _ => return None,
        })
    }

    /// Writing new text over a file is the agent's job in the project, unless the file holds secrets.
    fn is_for_editing(&self, loss: &Loss) -> bool {
        let path = loss.origin.as_ref().unwrap_or(&loss.path);
        path.name().and_then(Precious::of) != Some(Precious::Secrets)
            && (self.is_in_project(path) || self.places.is_agents_note(path))
    }

    fn is_left_to_be_cleaned_up(&self, path: &AbsPath) -> bool {
        self.world.is_inside_temp_folder(path) && !self.is_in_project(path)
    }

    /// Where the host names no project, the folder that the call starts in is one. The work tree around either counts
    /// too: an agent that started in a subfolder, or has entered a linked work tree, edits all of it.
    fn is_in_project(&self, path: &AbsPath) -> bool {
        let world = self.world;
        let holds = |folder: &AbsPath| path.is_within(folder) && !world.is_vital(folder);
        let repository_at = |folder: &AbsPath| world.git.repository_at(folder).ok().flatten();
        let Some(project) = world.project().or(world.start()) else { return false };
        let is_same_repository = || {
            let (ours, its) = (repository_at(project)?, repository_at(&path.parent()?)?);
            Some(holds(its.root()) && world.canonical(ours.common_dir()) == world.canonical(its.common_dir()))
        };
        holds(project) || is_same_repository() == Some(true)
    }
}

/// A file that is edited and then deleted is judged as deleted.
fn without_the_milder(mut losses: Vec<FileLoss>) -> Vec<FileLoss> {
    if losses.iter().any(|each| each.severity != Severity::Loss) {
        let is_lost_whole =
            |each: &&FileLoss| each.severity == Severity::Loss && each.loss.kind != Kind::Folder;
        let lost: HashSet<AbsPath> =
            losses.iter().filter(is_lost_whole).map(|each| each.path().clone()).collect();
        losses.retain(|each| each.severity == Severity::Loss || !lost.contains(each.path()));
    }
    losses
}
