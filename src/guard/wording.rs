//! A verdict in words. An ask is for a person to decide at a glance; a deny is for the agent to act on.

mod catalogue;
mod show;

pub use catalogue::Phrase;
pub use show::{one_line, piece, printable, short_path, without_marks};

use catalogue as say;

use super::{Action, Class, Decision, Place, Survey, Target, Unresolved, Verdict};
use crate::effect::{Cause, Unreadable};
use crate::store::Lang;
use crate::syntax::Shell;
use crate::world::World;
use crate::world::disk::Kind;

const MAX_NAMED: usize = 3;

pub struct Wording<'a> {
    lang: Lang,
    shell: Shell,
    /// Without it, paths are given in full.
    world: Option<&'a World>,
}

impl<'a> Wording<'a> {
    pub fn new(lang: Lang, shell: Shell, world: Option<&'a World>) -> Self {
        Self { lang, shell, world }
    }

    fn say(&self, phrase: Phrase, values: &[&str]) -> String {
        phrase.fill(self.lang, values)
    }

    pub fn reason(&self, verdict: &Verdict, command: &str) -> String {
        match verdict.decision {
            Decision::Pass => String::new(),
            Decision::Ask => self.ask(verdict, command),
            Decision::Deny => self.deny(verdict),
        }
    }

    fn deny(&self, verdict: &Verdict) -> String {
        if let Some(vital) = verdict.targets.iter().find(|target| target.class == Class::Vital) {
            return self.say(say::VITAL, &[&self.name(vital), rewrite(self.shell)]);
        }
        let parts = verdict.unresolved.iter().filter(|part| part.decision == Decision::Deny);
        let hint = parts.clone().next().map(|part| part.hint.clone());
        let sentences = parts.take(MAX_NAMED).map(|part| self.part(part)).chain(hint);
        sentences.fold(self.say(say::REFUSED, &[]), |text, sentence| text + " " + &sentence)
    }

    fn ask(&self, verdict: &Verdict, command: &str) -> String {
        let mut groups: Vec<Vec<&Target>> = Vec::new();
        for target in verdict.stopping_targets() {
            match groups
                .iter_mut()
                .find(|group| group.first().is_some_and(|first| first.action.name() == target.action.name()))
            {
                Some(group) => group.push(target),
                None => groups.push(vec![target]),
            }
        }
        let unresolved =
            verdict.unresolved.first().map(|part| self.say(say::MAY_DELETE, &[&self.part(part)]));
        let unreadable = verdict
            .unreadable
            .map(|why| self.say(say::UNREADABLE, &[&self.unreadable(why), why.code(), &piece(command)]));
        groups
            .iter()
            .map(|group| self.losses(group))
            .chain(unresolved)
            .chain(unreadable)
            .collect::<Vec<_>>()
            .join("\n")
    }

    /// One sentence for targets that share an action.
    fn losses(&self, targets: &[&Target]) -> String {
        let described = || self.list(targets.iter().map(|target| self.described(target)));
        let phrase = match targets.first().map(|first| &first.action) {
            Some(Action::DropStashes(_)) => return self.stashes(targets),
            Some(Action::Revert) => {
                return self.say(say::REVERTS, &[&self.list(targets.iter().map(|target| self.name(target)))]);
            }
            Some(Action::Overwrite) => say::OVERWRITES,
            _ => say::DELETES,
        };
        let total =
            targets.iter().filter_map(|target| target.survey.as_ref()).fold(Survey::default(), Survey::add);
        let is_all_counted = targets.iter().all(|target| target.survey.is_some());
        let sentence = self.say(phrase, &[&described()]);
        self.git_summary(&Survey { is_partial: total.is_partial || !is_all_counted, ..total })
            .map_or_else(|| sentence.clone(), |summary| format!("{sentence}: {summary}"))
    }

    fn stashes(&self, targets: &[&Target]) -> String {
        let names = targets.iter().flat_map(|target| match &target.action {
            Action::DropStashes(names) => names.as_slice(),
            _ => &[],
        });
        let names: Vec<String> = names.map(|name| piece(name)).collect();
        match names.as_slice() {
            [only] => self.say(say::DROPS_STASH, &[only]),
            _ => self.say(say::DROPS_STASHES, &[&names.len().to_string(), &self.list(names.iter().cloned())]),
        }
    }

    /// `a, b and c`, or `a, b, c and 4 more`.
    fn list(&self, items: impl ExactSizeIterator<Item = String>) -> String {
        let more = items.len().saturating_sub(MAX_NAMED);
        let named: Vec<String> = items.take(MAX_NAMED).collect();
        match more {
            0 => self.and(&named),
            _ => self.say(say::AND_MORE, &[&named.join(", "), &show::count(more as u64)]),
        }
    }

    fn and(&self, items: &[String]) -> String {
        match items.split_last() {
            Some((last, others)) if !others.is_empty() => self.say(say::AND, &[&others.join(", "), last]),
            _ => items.concat(),
        }
    }

    pub fn name(&self, target: &Target) -> String {
        let mut name = match (&target.place, self.world) {
            (Place::Local(path), Some(world)) if target.class != Class::Vital => short_path(path, world),
            (Place::Local(path), _) => printable(path.as_str()),
            (Place::Remote(text), _) => piece(text),
        };
        if target.kind == Kind::Folder && !name.ends_with('/') {
            name.push('/');
        }
        if target.action == Action::Empty { self.say(say::EVERYTHING_IN, &[&name]) } else { name }
    }

    fn described(&self, target: &Target) -> String {
        let tag = match target.class {
            Class::Protected => Some(self.say(say::TAG_PROTECTED, &[])),
            Class::Remote => Some(self.say(say::TAG_REMOTE, &[])),
            _ => None,
        };
        let details: Vec<String> = tag
            .into_iter()
            .chain(target.survey.as_ref().map(|survey| self.extent(target.kind, survey)))
            .collect();
        if details.is_empty() {
            self.name(target)
        } else {
            format!("{} ({})", self.name(target), details.join(", "))
        }
    }

    fn extent(&self, kind: Kind, survey: &Survey) -> String {
        let (files, size) = (show::count(survey.files), show::size(survey.bytes));
        match kind {
            Kind::Link => self.say(say::A_LINK, &[]),
            Kind::Special => self.say(say::A_DEVICE, &[]),
            _ if survey.files == 0 => self.say(say::NOT_COUNTED, &[]),
            Kind::File => size,
            Kind::Folder if survey.is_partial => self.say(say::MORE_THAN_FILES, &[&files, &size]),
            Kind::Folder if survey.files == 1 => self.say(say::ONE_FILE, &[&size]),
            Kind::Folder => self.say(say::FILES, &[&files, &size]),
        }
    }

    /// What git could not give back.
    fn git_summary(&self, survey: &Survey) -> Option<String> {
        let counts = [
            (survey.changed, say::CHANGED),
            (survey.new, say::NEW),
            (survey.ignored, say::IGNORED),
            (survey.outside_git, say::OUTSIDE),
        ];
        let counts: Vec<(u64, Phrase)> = counts.into_iter().filter(|(count, _)| *count > 0).collect();
        let missing = counts.last().map(|(last, _)| {
            if survey.outside_git == survey.files {
                return self.say(say::NO_REPOSITORY, &[]);
            }
            let listed = self.and(
                &counts
                    .iter()
                    .map(|(count, phrase)| self.say(*phrase, &[&show::count(*count)]))
                    .collect::<Vec<_>>(),
            );
            let listed = if survey.is_partial { self.say(say::AT_LEAST, &[&listed]) } else { listed };
            let phrase = match (last, counts.len()) {
                (1, 1) => say::ONE_IS_NOT_IN_GIT,
                (1, _) => say::LAST_ONE_ARE_NOT_IN_GIT,
                _ => say::ARE_NOT_IN_GIT,
            };
            self.say(phrase, &[&listed])
        });
        let notes = [
            (survey.holds_history, say::HISTORY),
            (survey.unchecked > 0, say::GIT_UNREADABLE),
            (survey.is_all_in_git(), say::ALL_IN_GIT),
        ];
        let notes = notes.into_iter().filter(|(holds, _)| *holds).map(|(_, phrase)| self.say(phrase, &[]));
        missing.into_iter().chain(notes).reduce(|text, note| text + "; " + &note)
    }

    /// Why one target has its class.
    pub fn explain(&self, target: &Target) -> String {
        let phrase = match target.class {
            Class::Real if target.action == Action::Revert => say::ONLY_REVERTED,
            Class::Real if matches!(target.action, Action::DropStashes(_)) => {
                return self.losses(&[target]);
            }
            Class::Real if target.action == Action::Overwrite && target.decision == Decision::Pass => {
                say::ONLY_OVERWRITTEN
            }
            Class::Real if let Some(survey) = &target.survey => {
                let summary = self.git_summary(survey).unwrap_or_else(|| self.say(say::CLASS_REAL, &[]));
                return format!("{}: {summary}", self.extent(target.kind, survey));
            }
            Class::Real => say::CLASS_REAL,
            Class::Remote => say::CLASS_REMOTE,
            Class::Vital => say::CLASS_VITAL,
            Class::Missing => say::CLASS_MISSING,
            Class::Protected => say::CLASS_PROTECTED,
            Class::Fresh => say::CLASS_FRESH,
            Class::Empty => say::CLASS_EMPTY,
            Class::Temp => say::CLASS_TEMP,
            Class::Disposable => say::CLASS_DISPOSABLE,
            Class::Build => say::CLASS_BUILD,
        };
        self.say(phrase, &[])
    }

    fn part(&self, part: &Unresolved) -> String {
        self.say(say::PART, &[&part.piece, &part.why, part.code])
    }

    pub fn cause(&self, cause: &Cause) -> String {
        let (phrase, subject) = match cause {
            Cause::Variable(name) => (say::WHY_VARIABLE, &**name),
            Cause::Output(program) => (say::WHY_OUTPUT, &**program),
            Cause::Contents(file) => (say::WHY_CONTENTS, &**file),
            Cause::Drive(drive) => (say::WHY_DRIVE, &**drive),
            Cause::Input => (say::WHY_INPUT, ""),
            Cause::Expression => (say::WHY_EXPRESSION, ""),
            Cause::TooMany => (say::WHY_TOO_MANY, ""),
            Cause::Directory => (say::WHY_DIRECTORY, ""),
            Cause::InlineCode => (say::WHY_INLINE_CODE, ""),
            Cause::Unlisted | Cause::NotLookedUp => (say::WHY_UNLISTED, ""),
            Cause::Repository => (say::GIT_UNREADABLE, ""),
            Cause::Remote => (say::WHY_REMOTE, ""),
        };
        self.say(phrase, &[&piece(subject)])
    }

    pub fn hint(&self, cause: &Cause) -> String {
        let phrase = match cause {
            Cause::Variable(_) => say::HINT_VARIABLE,
            Cause::Directory | Cause::Drive(_) => say::HINT_ABSOLUTE,
            _ => say::HINT_LIST,
        };
        self.say(phrase, &[rewrite(self.shell)])
    }

    fn unreadable(&self, why: Unreadable) -> String {
        let phrase = match why {
            Unreadable::Syntax => say::SYNTAX,
            Unreadable::TooLong => say::TOO_LONG,
            Unreadable::TooDeep => say::TOO_DEEP,
            Unreadable::TooManyPaths => say::TOO_MANY_PATHS,
            Unreadable::TooManySteps => say::TOO_MANY_STEPS,
            Unreadable::OutOfTime => say::OUT_OF_TIME,
            Unreadable::Unfollowable => say::UNFOLLOWABLE,
            Unreadable::Panic => say::PANIC,
        };
        self.say(phrase, &[])
    }
}

/// The example that ends a hint. Its paths are plainly made up, so copying it deletes nothing.
pub fn rewrite(shell: Shell) -> &'static str {
    match shell {
        Shell::Bash => "rm -r -- path/to/one path/to/two",
        Shell::PowerShell => "Remove-Item -Recurse -LiteralPath 'path/to/one', 'path/to/two'",
        Shell::Cmd => r#"del "path\to\file" & rd /s /q "path\to\folder""#,
    }
}
