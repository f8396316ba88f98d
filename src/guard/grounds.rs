//! The table for real files: which of them may go without a question, given that a copy is kept.

use super::survey::Surveyor;
use super::{Action, Class, Ground, Guard, Survey, Target};
use crate::effect::GitRecord;
use crate::keep::NoCopy;

/// Deleting more committed files than this in one call is more likely a slip than a clean-up.
const MAX_COMMITTED_DELETES: u64 = 25;

/// More edits than this are first looked up in git, which spares their copies.
const MAX_EDITS_COPIED_UNSEEN: usize = 16;

impl Guard<'_> {
    /// Gives each target that starts out as the person's work, or as an edit, the first row that fits it.
    pub(super) fn find_grounds(&self, targets: &mut [Target]) {
        let edits = targets.iter().filter(|target| target.ground == Ground::Edit).count();
        let needs_survey = |target: &Target| match target.ground {
            _ if matches!(target.action, Action::Drop(_)) => false,
            Ground::Edit => edits > MAX_EDITS_COPIED_UNSEEN,
            Ground::Protected | Ground::BrokenSettings(_) | Ground::PersonsWork => true,
            _ => target.action == Action::Empty && target.class == Class::Real,
        };
        self.survey_those(targets, needs_survey);
        let trusts_git = self.trusts_git(targets);
        for target in targets.iter_mut() {
            target.ground = match &target.ground {
                Ground::PersonsWork => self.ground_of_loss(target, trusts_git),
                Ground::Edit if trusts_git && is_all_in_git(target) => Ground::InGit,
                other => other.clone(),
            };
        }
    }

    /// An edit whose copy failed may still be one that git can undo.
    pub(super) fn fall_back_on_git(&self, targets: &mut [Target]) {
        let lacks_copy = |target: &Target| {
            target.ground == Ground::Edit
                && target.missing_copy().is_some_and(|why| why != NoCopy::SwitchedOff)
        };
        self.survey_those(targets, |target| lacks_copy(target) && target.survey.is_none());
        for target in targets.iter_mut().filter(|target| lacks_copy(target) && is_all_in_git(target)) {
            target.ground = Ground::InGit;
        }
    }

    fn survey_those(&self, targets: &mut [Target], is_wanted: impl Fn(&Target) -> bool) {
        let mut wanted: Vec<&mut Target> = targets.iter_mut().filter(|target| is_wanted(target)).collect();
        let mut surveyor = Surveyor::new(self.world, self.config.recoverable).for_targets(wanted.len());
        for target in &mut wanted {
            target.survey = target.path().map(|path| surveyor.survey(path, target.kind, &target.spared));
        }
    }

    /// Not if the call deletes many committed files, or the history that holds them.
    fn trusts_git(&self, targets: &[Target]) -> bool {
        let deleted = || {
            let real =
                targets.iter().filter(|target| target.action.is_delete() && target.class == Class::Real);
            real.filter_map(|target| Some((target, target.survey.as_ref()?)))
        };
        let committed: u64 =
            deleted().filter(|(_, survey)| !survey.holds_history).map(|(_, survey)| survey.committed).sum();
        let takes_history = |(target, survey): (&Target, &Survey)| {
            survey.holds_history && target.path().is_some_and(|path| path.names().any(|name| name == ".git"))
        };
        self.config.recoverable && committed <= MAX_COMMITTED_DELETES && !deleted().any(takes_history)
    }

    fn ground_of_loss(&self, target: &Target, trusts_git: bool) -> Ground {
        let is_agents =
            || self.config.session_made && target.what().is_some_and(|what| (self.is_agents)(&what));
        let Some(survey) = &target.survey else {
            return match target.action {
                Action::Drop(GitRecord::Reference { .. }) => Ground::InGit,
                _ if is_agents() => Ground::AgentsWork,
                _ => Ground::PersonsWork,
            };
        };
        // A clone or a work tree of the agent's takes its committed files along.
        let leans_on_git = survey.committed > 0 && !survey.holds_history;
        match target.action {
            _ if survey.is_all_generated() => Ground::Generated,
            _ if leans_on_git && !trusts_git => Ground::PersonsWork,
            Action::Delete | Action::Shred | Action::Overwrite if survey.is_all_in_git() => Ground::InGit,
            _ if is_agents() => Ground::AgentsWork,
            _ => Ground::PersonsWork,
        }
    }
}

fn is_all_in_git(target: &Target) -> bool {
    target.survey.as_ref().is_some_and(Survey::is_all_in_git)
}
