//! What an ask says: what would go, the hardest to replace first, and then whether it can be undone.

use super::{MAX_NAMED, Phrase, Wording, piece, printable, say};
use crate::guard::{Action, Class, Ground, Survey, Target, Verdict};
use crate::keep::NoCopy;

/// Secrets and databases are named even past the usual few, up to here.
const MAX_PRECIOUS_NAMED: usize = 8;

impl Wording<'_> {
    pub(super) fn ask(&self, verdict: &Verdict, command: &str, has_checkpoint: bool) -> String {
        let mut lines: Vec<String> = by_verb(verdict.stopping_targets(), verb)
            .iter()
            .map(|(verb, targets)| self.losses(*verb, targets))
            .collect();
        lines.extend(verdict.unresolved.first().map(|part| self.say(say::MAY_DELETE, &[&self.part(part)])));
        lines.extend(
            (verdict.unreadable)
                .map(|why| self.say(say::UNREADABLE, &[&self.unreadable(why), why.code(), &piece(command)])),
        );
        lines.extend(verdict.stopping_targets().find_map(|target| match &target.ground {
            Ground::BrokenSettings(fault) => Some(self.say(say::BROKEN_SETTINGS, &[&printable(fault)])),
            _ => None,
        }));
        // Where nobody is there to answer, the agent reads this text as the call's result.
        lines.push(self.say(say::NOTHING_RAN, &[]));
        lines.extend(self.way_back(verdict, has_checkpoint));
        lines.join("\n")
    }

    /// One sentence for targets that share a verb.
    fn losses(&self, verb: Phrase, targets: &[&Target]) -> String {
        let surveys = || targets.iter().filter_map(|target| target.survey.as_ref());
        let precious = surveys().filter(|survey| !survey.precious.is_empty()).count();
        let described = targets.iter().map(|target| self.described(target));
        let sentence =
            self.say(verb, &[&self.list(described, precious.clamp(MAX_NAMED, MAX_PRECIOUS_NAMED))]);
        let total = surveys().fold(Survey::default(), Survey::add);
        let total = Survey { is_partial: total.is_partial || surveys().count() < targets.len(), ..total };
        match self.git_summary(&total).filter(|_| verb != say::WOULD_REVERT) {
            Some(summary) => format!("{sentence}: {summary}"),
            None => sentence,
        }
    }

    fn way_back(&self, verdict: &Verdict, has_checkpoint: bool) -> Option<String> {
        let lacking: Vec<(&Target, Phrase)> =
            verdict.stopping_targets().filter_map(|target| Some((target, why_no_copy(target)?))).collect();
        let is_any_kept = verdict.stopping_targets().any(Target::is_kept);
        Some(match lacking.first().map(|(_, why)| self.say(*why, &[])) {
            Some(why) if is_any_kept => {
                let names = self.list(lacking.iter().map(|(target, _)| self.name(target)), MAX_NAMED);
                self.say(say::NO_COPY_OF, &[&names, &why])
            }
            Some(why) => self.say(say::NO_COPY, &[&why]),
            None if verdict.has_unknown_targets() && has_checkpoint => self.say(say::ONLY_CHECKPOINT, &[]),
            None if verdict.has_unknown_targets() => {
                self.say(say::NO_COPY, &[&self.say(say::NOT_KNOWN_WHAT, &[])])
            }
            None => return is_any_kept.then(|| self.say(say::COPY_KEPT, &[])),
        })
    }
}

/// Groups targets, in the order of each group's first.
pub(super) fn by_verb<'t>(
    targets: impl Iterator<Item = &'t Target>,
    verb_of: fn(&Action) -> Phrase,
) -> Vec<(Phrase, Vec<&'t Target>)> {
    let mut groups: Vec<(Phrase, Vec<&Target>)> = Vec::new();
    for target in targets {
        let verb = verb_of(&target.action);
        match groups.iter_mut().find(|(known, _)| *known == verb) {
            Some((_, group)) => group.push(target),
            None => groups.push((verb, vec![target])),
        }
    }
    groups
}

fn verb(action: &Action) -> Phrase {
    match action {
        Action::Delete | Action::Empty | Action::Shred => say::WOULD_DELETE,
        Action::Overwrite => say::WOULD_OVERWRITE,
        Action::Edit => say::WOULD_EDIT,
        Action::Move => say::WOULD_MOVE,
        Action::Revert => say::WOULD_REVERT,
        Action::Drop(_) => say::WOULD_DROP,
        Action::Destroy(_) => say::WOULD_DESTROY,
        Action::Reconfigure => say::WOULD_RECONFIGURE,
    }
}

fn why_no_copy(target: &Target) -> Option<Phrase> {
    if matches!(target.class, Class::Resource | Class::Remote) {
        return Some(say::NOT_ON_THIS_DISK);
    }
    Some(match target.missing_copy()? {
        NoCopy::TooLarge => say::TOO_LARGE,
        NoCopy::OutOfTime => say::NO_TIME_TO_COPY,
        NoCopy::NoRoom => say::NO_ROOM,
        NoCopy::Excluded => say::EXCLUDED,
        NoCopy::SwitchedOff => say::KEEPING_IS_OFF,
        NoCopy::Unreadable => say::CANNOT_BE_READ,
        NoCopy::Shredded => say::IS_SHREDDED,
        NoCopy::HoldsTheStore => say::HOLDS_THE_STORE,
    })
}
