//! Takes an action: notes it in the journal, and records what it destroys.

use super::invocation::{Invocation, Obstacle, Place};
use super::model::{Model, Outcome};
use super::references::References;
use crate::effect::{Cause, EffectKind, Exit, GitRecord, Reach, Status};
use crate::machine::journal::action::{Action, HEAD};
use crate::machine::journal::{History, Step, WorkTree};
use crate::world::mark::UnknownId;

/// Replaying a step visits every tracked file, but that is bounded by the clock instead.
const STEPS_PER_REPLAYED_ACTION: usize = 64;

impl Invocation<'_> {
    /// For an action that destroys nothing. It reads no more than where the repository is.
    pub fn note(&mut self, action: impl FnOnce(&Self, &Place) -> Result<Action, Obstacle>) -> Exit {
        if let Ok(place) = self.place()
            && let Ok(action) = action(self, &place)
        {
            self.journal(place.tree, action);
        }
        Status::Either.into()
    }

    /// For an everyday action, in which git takes care of uncommitted work and loses only ignored files.
    /// Not being able to judge it is no reason to stop it.
    pub fn attempt(&mut self, action: impl FnOnce(&Self, &Place) -> Result<Action, Obstacle>) -> Exit {
        self.process.analysis.needed_world();
        let outcome = self.place().and_then(|place| {
            let action = action(self, &place)?;
            self.perform_in(place.tree, action, false).map(drop)
        });
        self.finish_quietly(outcome)
    }

    /// Ends an everyday command. If it could not be judged, a checkpoint is taken first.
    pub fn finish_quietly(&mut self, outcome: Result<(), Obstacle>) -> Exit {
        if let Err(Obstacle::Unknown(_) | Obstacle::Unreadable) = outcome {
            self.process.may_lose_unseen();
        }
        self.process.unknown_output("git", &[])
    }

    /// For an action that may destroy work.
    pub fn perform(
        &mut self,
        in_submodules: bool,
        action: impl FnOnce(&Self, &Place) -> Result<Action, Obstacle>,
    ) -> Exit {
        self.process.analysis.needed_world();
        let outcome = self.place().and_then(|place| {
            let action = action(self, &place)?;
            self.perform_in(place.tree, action, in_submodules).map(drop)
        });
        self.finish(outcome)
    }

    /// Ends a command that may destroy work, with what kept us from judging it.
    pub fn finish(&mut self, outcome: Result<(), Obstacle>) -> Exit {
        let process = &self.process;
        match outcome {
            Ok(()) | Err(Obstacle::Refused) => {}
            Err(Obstacle::Unknown(id)) => process.record(EffectKind::Unresolved(id)),
            Err(Obstacle::Remote) => {
                process.record(EffectKind::DeleteRemote(process.context.directory.to_string()))
            }
            Err(Obstacle::Unreadable) => {
                process.record(EffectKind::Unresolved(process.unknown(Cause::Repository)))
            }
        }
        self.process.unknown_output("git", &[])
    }

    /// False if git would refuse.
    pub fn perform_in(
        &mut self,
        tree: WorkTree,
        action: Action,
        in_submodules: bool,
    ) -> Result<bool, Obstacle> {
        let scope = action.scope();
        let outcomes = self.consult(&tree, scope, |model| model.perform(&action))?;
        let unknown = action.paths().and_then(|paths| paths.unknown);
        let inner = match &action {
            Action::Wipe { .. } => Some(action.clone()),
            Action::Remove(_) => Some(Action::Wipe { force: true }),
            _ => in_submodules.then(|| Action::hard_reset(HEAD)),
        };
        // What these do is all in the overlay.
        if !matches!(action, Action::Clean(_) | Action::Wipe { .. } | Action::Narrow { .. }) {
            self.journal(tree.clone(), action);
        }
        let (in_doubt, may_run) = (outcomes.len() > 1, outcomes.iter().any(|outcome| !outcome.is_refused));
        for outcome in outcomes {
            for root in &outcome.submodules {
                if let Some((submodule, action)) = self.tree_at(root)?.zip(inner.clone()) {
                    self.perform_in(submodule, action, in_submodules)?;
                }
            }
            self.report(&tree, outcome, unknown, in_doubt);
        }
        Ok(may_run)
    }

    /// Asks the repository as the steps so far have left it: once for each way that they may have gone.
    /// Only files at or below `scope` may be asked about.
    pub fn consult<R>(
        &self,
        tree: &WorkTree,
        scope: &str,
        mut ask: impl FnMut(&mut Model) -> Result<R, Obstacle>,
    ) -> Result<Vec<R>, Obstacle> {
        let view = self.view()?;
        let answer = |history: History| {
            if !self.process.analysis.spend(STEPS_PER_REPLAYED_ACTION * (1 + history.len())) {
                return Err(Obstacle::Refused);
            }
            // Earlier steps may have brought files in from outside the scope.
            let scope = if history.is_empty() && view.overlay.is_empty() { scope } else { "" };
            let mut model = Model::load(view.world, tree, scope)?;
            for step in history {
                model.replay(&step)?;
            }
            model.look_at(&tree.root, view.overlay);
            ask(&mut model)
        };
        self.process
            .changes
            .git
            .histories_of(tree)
            .ok_or(Obstacle::Unreadable)?
            .into_iter()
            .map(answer)
            .collect()
    }

    /// Like `consult`, for a question about branches and tags alone.
    pub fn consult_references<R>(
        &self,
        tree: &WorkTree,
        mut ask: impl FnMut(&mut References) -> Result<R, Obstacle>,
    ) -> Result<Vec<R>, Obstacle> {
        let answer = |history: History| {
            if !self.process.analysis.spend(1 + history.len()) {
                return Err(Obstacle::Refused);
            }
            let mut references = References::new(tree.facts.clone());
            for step in history {
                references.apply(&step.action)?;
            }
            ask(&mut references)
        };
        // Where the steps are too many to follow, the references as they are stored are still worth naming.
        let histories = self.process.changes.git.histories_of(tree);
        histories.unwrap_or_else(|| vec![History::new()]).into_iter().map(answer).collect()
    }

    /// Git still has the commits, so not being able to tell is no reason to stop the command.
    fn report_references(&self, tree: &WorkTree, action: &Action) {
        let records = self.consult_references(tree, |references| {
            references.apply(action).map(|replaced| references.records(replaced))
        });
        records.into_iter().flatten().flatten().for_each(|record| self.drop_from_git(tree, record));
    }

    pub fn drop_from_git(&self, tree: &WorkTree, record: GitRecord) {
        self.process.record(EffectKind::DropFromGit { root: tree.root_on_disk().clone(), record });
    }

    pub fn journal(&mut self, tree: WorkTree, action: Action) {
        if matches!(action, Action::Repoint(_) | Action::Reset { .. } | Action::Switch { .. }) {
            self.report_references(&tree, &action);
        }
        let changes = &mut *self.process.changes;
        let files = changes.files.clone();
        // These bring back files that the overlay does not show.
        changes.files.disturbed |= matches!(
            action,
            Action::Reset { .. }
                | Action::Switch { .. }
                | Action::Restore(_)
                | Action::Combine { .. }
                | Action::Abandon { .. }
                | Action::Stash(_)
                | Action::ApplyStash { .. }
        );
        if action.paths().is_none_or(|paths| paths.unknown.is_none()) {
            changes.git.note(Step { tree, action, files });
        } else {
            // `git add "$f"` may stage any file, and a hard reset then takes it.
            let step = Step { tree, action: action.on_all_paths(), files };
            self.process.maybe(|process| process.changes.git.note(step));
        }
    }

    fn report(&mut self, tree: &WorkTree, outcome: Outcome, unknown: Option<UnknownId>, in_doubt: bool) {
        let Outcome { reverted, edited, replaced, deleted, dropped, unstaged, removed, is_unsure, .. } =
            outcome;
        for record in unstaged {
            self.process.record(EffectKind::Unstage { root: tree.root_on_disk().clone(), record });
        }
        if is_unsure {
            self.process.may_lose_unseen();
        }
        edited.iter().for_each(|entry| self.process.record_loss(entry, Reach::Files, EffectKind::Edit));
        if let Some(id) = unknown {
            // `git checkout -- "$f"` was replayed on every path. If even that loses nothing, the unknown stops nothing.
            if !(reverted.is_empty() && deleted.is_empty() && dropped.is_empty()) {
                self.process.record(EffectKind::Unresolved(id));
            }
            return;
        }
        dropped.into_iter().for_each(|record| self.drop_from_git(tree, record));
        self.process.maybe_if(in_doubt, |process| {
            reverted.iter().for_each(|entry| process.record_loss(entry, Reach::Files, EffectKind::Revert));
            replaced.iter().for_each(|entry| process.record_loss(entry, Reach::Files, EffectKind::Replace));
            for entry in &deleted {
                process.delete_entry(entry, Reach::Tree);
            }
            removed.iter().for_each(|path| process.vacate(path, false));
        });
    }
}
