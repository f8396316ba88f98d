//! A verdict in words. An ask is for a person to decide at a glance; a deny is for the agent to act on.

mod ask;
mod catalogue;
mod notice;
mod show;
mod target;

pub use catalogue::Phrase;
pub use show::{count, one_line, piece, printable, short_path, size, without_marks};

use catalogue as say;

use super::{Class, Decision, Ground, Unresolved, Verdict};
use crate::effect::{Cause, Unreadable};
use crate::store::Lang;
use crate::syntax::Shell;
use crate::world::World;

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

    pub fn reason(&self, verdict: &Verdict, command: &str, has_checkpoint: bool) -> String {
        match verdict.decision {
            Decision::Pass => String::new(),
            Decision::Ask => self.ask(verdict, command, has_checkpoint),
            Decision::Deny => self.deny(verdict),
        }
    }

    fn deny(&self, verdict: &Verdict) -> String {
        if let Some(vital) = verdict.targets.iter().find(|target| target.class == Class::Vital) {
            return self.say(say::VITAL, &[&self.name(vital), rewrite(self.shell)]);
        }
        if let Some(input) = verdict.targets.iter().find(|target| target.ground == Ground::EmptiesItsInput) {
            return self
                .say(say::EMPTIES_ITS_INPUT, &[&self.name(input), rewrite_through_a_new_file(self.shell)]);
        }
        let parts = verdict.unresolved.iter().filter(|part| part.decision == Decision::Deny);
        let hint = parts.clone().next().map(|part| part.hint.clone());
        let sentences = parts.take(MAX_NAMED).map(|part| self.part(part)).chain(hint);
        sentences.fold(self.say(say::REFUSED, &[]), |text, sentence| text + " " + &sentence)
    }

    /// `a, b and c`, or `a, b, c and 4 more`.
    fn list(&self, items: impl ExactSizeIterator<Item = String>, most: usize) -> String {
        let more = items.len().saturating_sub(most);
        let named: Vec<String> = items.take(most).collect();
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
        Shell::Bash | Shell::Zsh => "rm -r -- path/to/one path/to/two",
        Shell::PowerShell => "Remove-Item -Recurse -LiteralPath 'path/to/one', 'path/to/two'",
        Shell::Cmd => r#"del "path\to\file" & rd /s /q "path\to\folder""#,
    }
}

fn rewrite_through_a_new_file(shell: Shell) -> &'static str {
    match shell {
        Shell::Bash | Shell::Zsh => {
            "sort path/to/file > path/to/file.new && mv path/to/file.new path/to/file"
        }
        Shell::PowerShell => {
            "Get-Content path/to/file | Sort-Object > path/to/file.new; Move-Item -Force path/to/file.new path/to/file"
        }
        Shell::Cmd => r"sort path\to\file > path\to\file.new && move /y path\to\file.new path\to\file",
    }
}
