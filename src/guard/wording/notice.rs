//! The one line that tells the person of a loss that was not asked about.

use super::ask::by_verb;
use super::{MAX_NAMED, Phrase, Wording, say, show};
use crate::guard::{Action, Decision, Ground, Target, Verdict};
use crate::keep::Gone;

impl Wording<'_> {
    /// For a call that passes.
    pub fn notice(&self, verdict: &Verdict) -> Option<String> {
        let entry = verdict.entry;
        let let_go = || {
            verdict.targets.iter().filter(|target| verdict.decision == Decision::Pass && target.is_let_go())
        };
        let sentence = |(verb, targets): (Phrase, Vec<&Target>)| {
            self.say(verb, &[&self.list(targets.iter().map(|target| self.tagged(target)), MAX_NAMED)])
        };
        let losses =
            by_verb(let_go(), verb).into_iter().map(sentence).reduce(|all, more| all + ". " + &more)?;
        Some(match entry.filter(|_| let_go().any(Target::is_kept)).map(|entry| entry.to_string()) {
            Some(entry) if let_go().all(Target::is_kept) => self.say(say::UNDO_WITH, &[&losses, &entry]),
            Some(entry) => self.say(say::UNDO_PART_WITH, &[&losses, &entry]),
            None => self.say(say::NOT_KEPT, &[&losses]),
        })
    }

    /// Ends a notice with the way back.
    pub fn with_undo(&self, notice: &str, entry: u64) -> String {
        self.say(say::UNDO_WITH, &[notice, &entry.to_string()])
    }

    /// For the end of a turn in which work of the person's went with no call to account for it.
    pub fn gone(&self, gone: &Gone) -> String {
        let stashes = match gone.stashes {
            0 => None,
            1 => Some(self.say(say::A_STASH, &[])),
            count => Some(self.say(say::STASHES, &[&show::count(count as u64)])),
        };
        let names: Vec<String> =
            stashes.into_iter().chain(gone.paths.iter().map(|path| self.path(path))).collect();
        let sentence = self.say(say::GONE_UNSEEN, &[&self.list(names.into_iter(), MAX_NAMED)]);
        match gone.id {
            Some(entry) => self.say(say::GONE_UNDO, &[&sentence, &entry.to_string()]),
            None => sentence,
        }
    }

    fn tagged(&self, target: &Target) -> String {
        let tag = match target.ground {
            _ if matches!(target.action, Action::Drop(_)) => return self.name(target),
            Ground::Generated => say::TAG_GENERATED,
            Ground::InGit => say::TAG_IN_GIT,
            _ => say::TAG_AGENTS,
        };
        format!("{} ({})", self.name(target), self.say(tag, &[]))
    }
}

fn verb(action: &Action) -> Phrase {
    match action {
        Action::Overwrite => say::OVERWRITES,
        Action::Revert => say::REVERTS,
        Action::Drop(_) => say::DROPS,
        _ => say::DELETES,
    }
}
