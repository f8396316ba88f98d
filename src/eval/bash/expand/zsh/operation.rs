//! What the operation in one of zsh's `${ }` does to the value.

use super::flags;
use super::parameter::{Place, filtered, is_empty, is_fallback, is_selected};
use super::subscript::has_unknown;
use crate::effect::Status;
use crate::eval::bash::assign::{Expanded, Value, is_name};
use crate::eval::bash::expand::Expansion as Pieces;
use crate::eval::bash::expand::operation::{Change, trim};
use crate::eval::bash::expand::parameter::Subject;
use crate::eval::bash::state::State;
use crate::eval::bash::variable::{Array, Key};
use crate::eval::bash::{Abort, Interpreter};
use crate::syntax::Span;
use crate::syntax::bash::ast::{self, End, Fallback, Word};
use crate::syntax::bash::zsh::ast::{self as zsh, Operation};
use crate::world::mark::Marked;
use crate::world::text::Text;

impl Interpreter<'_> {
    /// The operation, and then `#`.
    pub(super) fn operated(
        &mut self,
        place: Place,
        subject: Subject,
        state: &mut State,
        into: &mut Pieces,
    ) -> Result<Subject, Abort> {
        let Place { expansion, is_quoted, span } = place;
        if !is_fallback(expansion) {
            self.require_set(&subject, state)?;
        }
        let subject = match &expansion.operation {
            None => subject,
            Some(Operation::Rejected) => return Err(Abort::Line),
            Some(Operation::Assign(word)) => self.assign_within(place, word, state)?,
            Some(Operation::AsInBash(ast::Operation::Fallback { kind, colon, word })) => {
                match (self.falls_back(&subject, *kind, *colon, state), kind) {
                    (true, Fallback::Fail) => return Err(Abort::Shell),
                    (true, Fallback::Assign) => self.assign_within(place, word, state)?,
                    // What is quoted in the word is not split.
                    (true, _) if expansion.splits == Some(true) => self.unfollowed(span),
                    (true, _) => self.inner_words(word, is_quoted, state, into)?,
                    (false, Fallback::Alternative) => Subject::One(None),
                    (false, _) => subject,
                }
            }
            Some(Operation::AsInBash(ast::Operation::Trim { end, longest, pattern }))
                if expansion.has('M') =>
            {
                let pattern = self.exact_pattern(pattern, false, state)?;
                let matched: Change = Box::new(|text, fuel| {
                    let rest = trim(text, pattern.as_ref()?, *end, *longest, fuel)?;
                    if *end == End::Front { text.strip_suffix(&rest) } else { text.strip_prefix(&rest) }
                        .map(String::from)
                });
                self.change_each(subject, span, &matched)
            }
            Some(Operation::AsInBash(operation)) => {
                let has_name = matches!(&expansion.subject, zsh::Subject::Name(name) if matches!(name.as_str(), "@" | "*" | "argv"));
                match self.operate(operation, subject, has_name, span, state)? {
                    // A slice comes before the joining.
                    Subject::Many { array, is_joined: true }
                        if is_quoted && !expansion.has('@') && !expansion.counts =>
                    {
                        let joiner =
                            flags::joiner(expansion).unwrap_or_else(|| self.separators(span, state).first());
                        Subject::One(Some(self.joined(&array, &joiner, span, into).into()))
                    }
                    subject => subject,
                }
            }
            Some(Operation::ReplaceWhole { pattern, replacement }) => {
                let (pattern, replacement) =
                    (self.exact_pattern(pattern, false, state)?, self.text(replacement, state)?);
                let replaced: Change = Box::new(|text, fuel| {
                    *fuel = fuel.checked_sub(replacement.len())?;
                    Some(
                        if pattern.as_ref()?.matches_within(text, fuel)? { &replacement } else { text }
                            .to_owned(),
                    )
                });
                self.change_each(subject, span, &replaced)
            }
            Some(Operation::Filter(pattern)) => {
                let pattern = self.exact_pattern(pattern, false, state)?;
                self.kept(subject, span, |item| {
                    let pattern = pattern.as_ref().filter(|_| item.is_exact())?;
                    Some(self.with_fuel(|fuel| pattern.matches_within(item, fuel))? == expansion.has('M'))
                })
            }
            Some(Operation::Compare { keeps_shared, array }) => {
                let other = match self.named(array, span, state) {
                    Subject::Many { array, .. } => {
                        Some(array).filter(|array| !array.is_partial && !has_unknown(array))
                    }
                    Subject::One(_) => None,
                };
                self.kept(subject, span, |item| {
                    let other = other
                        .as_ref()
                        .filter(|other| item.is_exact() && self.analysis.spend(other.items.len() / 8))?;
                    Some(other.items.values().any(|known| *known == *item) == *keeps_shared)
                })
            }
            Some(Operation::Modifiers(modifiers)) => match subject {
                Subject::One(None) if is_selected(expansion) => self.unfollowed(span),
                Subject::One(text) => {
                    let text = text.unwrap_or_default().to_string();
                    Subject::One(Some(self.modified(text, modifiers, span, state).into()))
                }
                Subject::Many { array, is_joined } => {
                    let modify = |(key, item): (&Key, &Text)| {
                        (key.clone(), Text::from(self.modified(item.to_string(), modifiers, span, state)))
                    };
                    Subject::Many {
                        array: Array { items: array.items.iter().map(modify).collect(), ..array },
                        is_joined,
                    }
                }
            },
        };
        if !expansion.counts {
            return Ok(subject);
        }
        // `${#a[0]}` is 1 for an empty array.
        if is_selected(expansion) && is_empty(&subject) {
            return Ok(Subject::One(Some(self.show_number(None, span).into())));
        }
        Ok(Subject::One(Some(self.length(&self.in_known_locale(subject, span, state), span).into())))
    }

    /// The items that `keeps`, which gives `None` if it cannot tell.
    fn kept(&self, subject: Subject, span: Span, keeps: impl Fn(&str) -> Option<bool>) -> Subject {
        match subject {
            Subject::One(text) => match keeps(text.as_ref().map_or("", Text::marked)) {
                Some(is_kept) => Subject::One(if is_kept { text } else { Some(Text::default()) }),
                None => self.unfollowed(span),
            },
            Subject::Many { array, is_joined } => {
                let mut in_doubt = false;
                let mut array = filtered(&array, |item| {
                    let status = Status::from(keeps(item));
                    in_doubt |= status == Status::Either;
                    status.may_succeed()
                });
                array.is_partial |= in_doubt;
                Subject::Many { array, is_joined }
            }
        }
    }

    /// `${name:=word}` and `${name::=word}`
    fn assign_within(&mut self, place: Place, word: &Word, state: &mut State) -> Result<Subject, Abort> {
        let Place { expansion, span, .. } = place;
        let text = self.text(word, state)?;
        match &expansion.subject {
            zsh::Subject::Name(name)
                if is_name(name)
                    && name != "argv"
                    && expansion.flags.is_empty()
                    && expansion.subscripts.is_empty() =>
            {
                self.assign(
                    Expanded { name, subscript: None, append: false, value: Value::Scalar(text), span },
                    state,
                )?;
                Ok(self.named(name, span, state))
            }
            subject => {
                let referent = if let zsh::Subject::Name(name) = subject {
                    self.lookup_text(name, span, state)
                } else {
                    None
                };
                self.forget_named(
                    &format!("{} {}", self.site(span).text(), referent.unwrap_or_default()),
                    span,
                    state,
                );
                self.may_err(state);
                if matches!(subject, zsh::Subject::Name(name) if !is_name(name)) {
                    self.forget_named("argv", span, state);
                }
                Ok(self.unfollowed(span))
            }
        }
    }
}
