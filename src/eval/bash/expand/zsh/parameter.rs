//! zsh's parameter expansion, in the order of the rules in its manual.

use std::rc::Rc;

use super::flags::{self, Regrouped};
use super::subscript::has_unknown;
use crate::effect::{Cause, Status};
use crate::eval::bash::assign::{Expanded, Value, is_name};
use crate::eval::bash::expand::operation::{Change, trim};
use crate::eval::bash::expand::parameter::{Subject, is_parameter};
use crate::eval::bash::expand::split::{Field, Piece, Quoting};
use crate::eval::bash::expand::{Expansion as Pieces, Tildes};
use crate::eval::bash::options::Opt;
use crate::eval::bash::state::State;
use crate::eval::bash::variable::{Array, Attributes, Key};
use crate::eval::bash::{Abort, Interpreter};
use crate::syntax::Span;
use crate::syntax::bash::ast::{self, End, Fallback, Part, PartKind, Word};
use crate::syntax::bash::zsh::ast::{self as zsh, Expansion, Operation};
use crate::world::mark::Marked;

/// One `${ }` and where it stands.
#[derive(Clone, Copy)]
struct Place<'e> {
    expansion: &'e Expansion,
    is_quoted: bool,
    span: Span,
}

impl Interpreter<'_> {
    pub(in crate::eval::bash::expand) fn zsh_expansion(
        &mut self,
        expansion: &Expansion,
        quoting: Quoting,
        span: Span,
        state: &mut State,
        into: &mut Pieces,
    ) -> Result<(), Abort> {
        let is_quoted = quoting == Quoting::Quoted;
        let place = Place { expansion, is_quoted, span };
        let mut is_on =
            |switch: Option<bool>, option| switch.unwrap_or_else(|| state.pick_option(self.analysis, option));
        let splits = !is_quoted && !into.is_joined && is_on(expansion.splits, Opt::ShWordSplit);
        let globs = !is_quoted && is_on(expansion.globs, Opt::GlobSubst);
        let distributes = is_on(expansion.distributes, Opt::RcExpand);
        let subject = self.selected(place, state, into)?;
        let is_plain = expansion.flags.is_empty() && !expansion.counts && !distributes;
        let subject = match &expansion.operation {
            // The word takes the parameter's place as it is, so its wildcards still count.
            Some(Operation::AsInBash(ast::Operation::Fallback { kind, colon, word }))
                if is_plain && *kind != Fallback::Assign && (!is_quoted || expansion.splits.is_none()) =>
            {
                if self.falls_back(&subject, *kind, *colon, state) {
                    return self.fallback(
                        *kind,
                        word,
                        if splits { Quoting::Result } else { quoting },
                        state,
                        into,
                    );
                }
                if *kind == Fallback::Alternative { Subject::One(None) } else { subject }
            }
            _ => self.operated(place, subject, state, into)?,
        };
        // Splitting at blanks is left to the word, where `x${=list}` may have a blank to split at after the `x`.
        let is_split_later = splits && is_plain;
        let result = if into.is_joined { Regrouped::OneWord } else { Regrouped::Words };
        let subject = match subject {
            _ if is_split_later => subject,
            // In `v=${u:-$a}`, the empty items are dropped before the rest are joined.
            Subject::Many { array, is_joined }
                if into.is_joined && into.is_in_fallback && !is_quoted && expansion.flags.is_empty() =>
            {
                let array = filtered(&array, |item| !item.is_empty());
                self.regrouped(expansion, Subject::Many { array, is_joined }, result, span, state, into)
            }
            _ => self.regrouped(expansion, subject, result, span, state, into),
        };
        let quoting = match (splits && !distributes, globs) {
            (true, true) => Quoting::Result,
            (true, false) => Quoting::Words,
            (false, true) => Quoting::Bare,
            (false, false) => Quoting::Quoted,
        };
        // An empty item is dropped, unless it is quoted and was not split off in the middle.
        let keeps_empty =
            is_quoted && (expansion.has('@') || !"sf0".chars().any(|letter| expansion.has(letter)));
        match self.finished(expansion, subject, span) {
            // Whether `x${^a[0]}` leaves a word depends on what the subscript missed.
            Subject::One(text)
                if distributes && is_selected(expansion) && text.as_deref().is_none_or(str::is_empty) =>
            {
                into.push(self.unknown(span, Cause::Expression), Quoting::Quoted);
            }
            Subject::One(text) => {
                let text = text.unwrap_or_default();
                if is_quoted || !text.is_empty() {
                    into.push(&*text, quoting);
                }
            }
            Subject::Many { array, .. } if distributes => {
                let piece = |item: &str| {
                    Piece::Text(
                        item.into(),
                        if item.is_empty() && !is_quoted { Quoting::Bare } else { quoting },
                    )
                };
                let items = self.items_in_some_order(&array, into).into_iter().map(piece).collect();
                into.pieces.push(Piece::Each(items));
            }
            Subject::Many { array, .. } => {
                for (index, item) in self.items_in_some_order(&array, into).into_iter().enumerate() {
                    into.pieces.extend((index > 0).then_some(Piece::Break));
                    let is_edge = index == 0 || index + 1 == array.items.len();
                    if keeps_empty || is_quoted && is_edge || !item.is_empty() {
                        into.push(item, quoting);
                    }
                }
            }
        }
        Ok(())
    }

    pub(super) fn unfollowed(&self, span: Span) -> Subject {
        Subject::One(Some(self.unknown(span, Cause::Expression).into()))
    }

    /// The value up to its operation: the name or inner expansion, its subscripts, and the joining that quotes cause.
    fn selected(&mut self, place: Place, state: &mut State, into: &mut Pieces) -> Result<Subject, Abort> {
        let Place { expansion, is_quoted, span } = place;
        let is_table =
            |name: &str, state: &State| state.variable(name).attributes.has(Attributes::ASSOCIATIVE);
        let (mut subject, mut in_table) = match &expansion.subject {
            zsh::Subject::Nothing => (Subject::One(Some(Rc::default())), false),
            zsh::Subject::Name(name) => {
                (self.named(if name == "ARGC" { "#" } else { name }, span, state), is_table(name, state))
            }
            zsh::Subject::Nested(word) => match self.inner(word, is_quoted, state, into) {
                // zsh loses sight of some errors in here, as in `${${name,,}:2}`.
                Err(Abort::Line) => {
                    self.may_err(state);
                    (self.unfollowed(span), false)
                }
                subject => (subject?, false),
            },
        };
        if !flags::are_modelled(expansion) {
            let code = if expansion.has('e') { text_of(&subject) } else { String::new() };
            subject = Subject::One(Some(self.unfollowed_code(&code, span, state).into()));
            self.may_have_erred = true;
        }
        let wants_keys = expansion.has('k');
        let is_whole = |word: &Word| matches!(word.as_literal().as_deref(), Some("@" | "*"));
        // `k` and `v` change what a subscript gives, and a slice disregards all subscripts but the first.
        if (wants_keys || expansion.has('v')) && !expansion.subscripts.iter().all(is_whole)
            || is_slice(expansion) && expansion.subscripts.len() > 1
        {
            subject = self.unfollowed(span);
        }
        if expansion.operation.is_some() && !is_fallback(expansion)
            || "ULC".chars().any(|letter| expansion.has(letter))
        {
            subject = self.in_known_locale(subject, span, state);
        }
        if wants_keys && in_table {
            subject = if expansion.has('v') { self.pairs(subject, span) } else { self.keys(subject, span) };
        }
        for word in &expansion.subscripts {
            subject = self.subscripted(subject, std::mem::take(&mut in_table), word, state)?;
        }
        if expansion.has('P') {
            let name = text_of(&subject);
            subject = if is_parameter(&name) && !is_table(&name, state) {
                self.named(&name, span, state)
            } else {
                self.unfollowed(span)
            };
        }
        if expansion.tests {
            let is_set = match &subject {
                Subject::One(Some(text)) if text.unknown().is_some() => None,
                subject => Some(i64::from(!matches!(subject, Subject::One(None)))),
            };
            return Ok(Subject::One(Some(self.show_number(is_set, span).into())));
        }
        Ok(match subject {
            Subject::Many { array, is_joined: true }
                if is_quoted && !expansion.has('@') && !expansion.counts && !is_slice(expansion) =>
            {
                let joiner = flags::joiner(expansion).unwrap_or_else(|| self.separators(span, state).first());
                Subject::One(Some(self.joined(&array, &joiner, span, into).into()))
            }
            subject => subject,
        })
    }

    /// Each key and its value, in no known order.
    fn pairs(&self, subject: Subject, span: Span) -> Subject {
        match subject {
            Subject::Many { array, is_joined } if !array.is_partial => {
                let pair = |(key, value): (&Key, &Rc<str>)| {
                    let name = if let Key::Name(name) = key { Rc::clone(name) } else { Rc::default() };
                    [
                        (Key::Name(format!("{name}\0k").into()), Rc::clone(&name)),
                        (Key::Name(format!("{name}\0v").into()), Rc::clone(value)),
                    ]
                };
                Subject::Many {
                    array: Array { items: array.items.iter().flat_map(pair).collect(), ..array },
                    is_joined,
                }
            }
            _ => self.unfollowed(span),
        }
    }

    /// The value of a word that stands within an expansion.
    fn inner(
        &mut self,
        word: &Word,
        is_quoted: bool,
        state: &mut State,
        into: &mut Pieces,
    ) -> Result<Subject, Abort> {
        let subject = match word.parts.as_slice() {
            [Part { kind: PartKind::Zsh(expansion), span }]
                if expansion.globs.is_none() && expansion.distributes.is_none() =>
            {
                let (analysis, place) = (self.analysis, Place { expansion, is_quoted, span: *span });
                let mut value = |shell: &mut Self| {
                    let subject = shell.selected(place, state, into)?;
                    let subject = shell.operated(place, subject, state, into)?;
                    let subject = shell.regrouped(expansion, subject, Regrouped::Nested, *span, state, into);
                    Ok(shell.finished(expansion, subject, *span))
                };
                let mut subject = analysis.deeper(|| value(self)).unwrap_or(Err(Abort::Command))?;
                let keeps_empty =
                    is_quoted && (expansion.has('@') || !"sf0".chars().any(|letter| expansion.has(letter)));
                if let Subject::Many { array, .. } = &mut subject
                    && !keeps_empty
                {
                    *array = filtered(array, |item| !item.is_empty());
                }
                subject
            }
            _ => self.inner_words(word, is_quoted, state, into)?,
        };
        Ok(match subject {
            // It may be any number of items.
            Subject::Many { array, .. } if has_unknown(&array) => self.unfollowed(word.span),
            _ if !is_quoted && state.options.get(Opt::ShWordSplit).may_succeed() => {
                self.unfollowed(word.span)
            }
            Subject::Many { array, .. } => Subject::Many { array, is_joined: true },
            Subject::One(text) => Subject::One(text.or_else(|| Some(Rc::default()))),
        })
    }

    fn inner_words(
        &mut self,
        word: &Word,
        is_quoted: bool,
        state: &mut State,
        into: &mut Pieces,
    ) -> Result<Subject, Abort> {
        let mut inner = Pieces::default();
        if is_quoted {
            word.parts.iter().try_for_each(|part| self.part(part, Quoting::Quoted, state, &mut inner))?;
        } else {
            self.word_into(word, Tildes::AtStart, Quoting::Bare, state, &mut inner)?;
        }
        into.in_doubt |= inner.in_doubt;

        let fields = self.split(inner.pieces, word.span, state);
        if inner.is_unordered
            || fields.iter().any(|field| field.has_unquoted(&['*', '?', '[', '(', '{', '<', '^', '#', '~']))
        {
            return Ok(self.unfollowed(word.span));
        }
        let is_list =
            !is_quoted && matches!(word.parts.as_slice(), [Part { kind: PartKind::Command(_), .. }]);
        let texts: Vec<String> = fields.into_iter().map(Field::into_text).collect();
        Ok(match is_list || texts.len() > 1 {
            true => Subject::Many {
                array: Array { is_partial: inner.has_partial_array, ..Array::of(texts) },
                is_joined: true,
            },
            false => Subject::One(Some(texts.concat().into())),
        })
    }

    /// The operation, and then `#`.
    fn operated(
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
                    Some(other.items.values().any(|known| **known == *item) == *keeps_shared)
                })
            }
            Some(Operation::Modifiers(modifiers)) => match subject {
                Subject::One(text) => {
                    let text = text.as_deref().unwrap_or_default().to_owned();
                    Subject::One(Some(self.modified(text, modifiers, span, state).into()))
                }
                Subject::Many { array, is_joined } => {
                    let modify = |(key, item): (&Key, &Rc<str>)| {
                        (
                            key.clone(),
                            Rc::<str>::from(self.modified(item.to_string(), modifiers, span, state)),
                        )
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
        if is_selected(expansion)
            && matches!(&subject, Subject::One(text) if text.as_deref().is_none_or(str::is_empty))
        {
            return Ok(Subject::One(Some(self.show_number(None, span).into())));
        }
        Ok(Subject::One(Some(self.length(&self.in_known_locale(subject, span, state), span).into())))
    }

    /// The items that `keeps`, which gives `None` if it cannot tell.
    fn kept(&self, subject: Subject, span: Span, keeps: impl Fn(&str) -> Option<bool>) -> Subject {
        match subject {
            Subject::One(text) => match keeps(text.as_deref().unwrap_or_default()) {
                Some(is_kept) => Subject::One(if is_kept { text } else { Some(Rc::default()) }),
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

/// Is the value picked by a subscript, or made by another expansion?
fn is_selected(expansion: &Expansion) -> bool {
    !expansion.subscripts.is_empty() || matches!(expansion.subject, zsh::Subject::Nested(_))
}

fn is_fallback(expansion: &Expansion) -> bool {
    matches!(
        expansion.operation,
        Some(Operation::Assign(_) | Operation::AsInBash(ast::Operation::Fallback { .. }))
    )
}

fn is_slice(expansion: &Expansion) -> bool {
    matches!(expansion.operation, Some(Operation::AsInBash(ast::Operation::Slice { .. })))
}

fn text_of(subject: &Subject) -> String {
    match subject {
        Subject::One(text) => text.as_deref().unwrap_or_default().to_owned(),
        Subject::Many { array, .. } => array.items.values().map(|item| &**item).collect::<Vec<_>>().join(" "),
    }
}

/// Numbered afresh, unless it has no order.
fn filtered(array: &Array, mut keeps: impl FnMut(&str) -> bool) -> Array {
    let kept = array.items.iter().filter(|(_, item)| keeps(item));
    let items = match array.is_unordered() {
        true => kept.map(|(key, item)| (key.clone(), Rc::clone(item))).collect(),
        false => Array::of(kept.map(|(_, item)| item)).items,
    };
    Array { items, is_partial: array.is_partial }
}
