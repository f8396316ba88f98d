//! zsh's parameter expansion, in the order of the rules in its manual.

use std::rc::Rc;

use super::flags::{self, Regrouped};
use super::subscript::has_unknown;
use crate::effect::Cause;
use crate::eval::bash::expand::parameter::{Subject, is_parameter};
use crate::eval::bash::expand::split::{Field, Piece, Quoting};
use crate::eval::bash::expand::{Expansion as Pieces, Tildes};
use crate::eval::bash::options::Opt;
use crate::eval::bash::state::State;
use crate::eval::bash::variable::{Array, Attributes, Key};
use crate::eval::bash::{Abort, Interpreter};
use crate::syntax::Span;
use crate::syntax::bash::ast::{self, Fallback, Part, PartKind, Word};
use crate::syntax::bash::zsh::ast::{self as zsh, Expansion, Operation};
use crate::world::mark::Marked;
use crate::world::text::Text;

/// One `${ }` and where it stands.
#[derive(Clone, Copy)]
pub(super) struct Place<'e> {
    pub expansion: &'e Expansion,
    pub is_quoted: bool,
    pub span: Span,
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
            // In an assignment, `$~name` expands a `~`.
            Subject::One(Some(text)) if globs && into.is_joined && text.marked().starts_with('~') => {
                into.push(self.unknown(span, Cause::Expression), Quoting::Quoted);
            }
            // Whether `x${^a[0]}` leaves a word depends on what the subscript missed.
            subject if distributes && is_selected(expansion) && is_empty(&subject) => {
                into.push(self.unknown(span, Cause::Expression), Quoting::Quoted);
            }
            Subject::One(text) => {
                let text = text.unwrap_or_default();
                if is_quoted || !text.is_empty() {
                    into.push(text.marked(), quoting);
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
            zsh::Subject::Nothing => (Subject::One(Some(Text::default())), false),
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
        let is_item = matches!(subject, Subject::Many { .. } | Subject::One(None))
            && expansion.subscripts.len() == 1
            && matches!(&expansion.subject, zsh::Subject::Name(name) if name != "@")
            && expansion.flags.is_empty();
        for word in &expansion.subscripts {
            subject = self.subscripted(subject, std::mem::take(&mut in_table), word, state)?;
        }
        // Where any other subscript misses, what is left may be unset, empty or an empty array.
        let has_missed = !expansion.subscripts.is_empty() && !is_item && is_empty(&subject);
        if has_missed && (depends_on_being_set(expansion) || !expansion.flags.is_empty()) {
            subject = self.unfollowed(span);
        }
        if expansion.has('P') {
            let name = text_of(&subject);
            subject = if is_parameter(&name) && name != "0" && !is_table(&name, state) {
                self.named(&name, span, state)
            } else {
                self.may_die(state);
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
                let pair = |(key, value): (&Key, &Text)| {
                    let name = if let Key::Name(name) = key { Rc::clone(name) } else { Rc::default() };
                    [
                        (Key::Name(format!("{name}\0k").into()), Text::from(&*name)),
                        (Key::Name(format!("{name}\0v").into()), value.clone()),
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
            Subject::One(text) => Subject::One(text.or_else(|| Some(Text::default()))),
        })
    }

    pub(super) fn inner_words(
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
}

/// Is the value picked by a subscript, or made by another expansion?
pub(super) fn is_selected(expansion: &Expansion) -> bool {
    !expansion.subscripts.is_empty() || matches!(expansion.subject, zsh::Subject::Nested(_))
}

pub(super) fn is_empty(subject: &Subject) -> bool {
    matches!(subject, Subject::One(text) if text.as_ref().is_none_or(Text::is_empty))
}

/// `${name:-word}` treats all that is empty alike.
fn depends_on_being_set(expansion: &Expansion) -> bool {
    expansion.tests
        || !matches!(
            expansion.operation,
            None | Some(Operation::AsInBash(ast::Operation::Fallback { colon: true, .. }))
        )
}

pub(super) fn is_fallback(expansion: &Expansion) -> bool {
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
        Subject::One(text) => text.clone().unwrap_or_default().to_string(),
        Subject::Many { array, .. } => {
            array.items.values().map(|item| item.marked()).collect::<Vec<_>>().join(" ")
        }
    }
}

/// Numbered afresh, unless it has no order.
pub(super) fn filtered(array: &Array, mut keeps: impl FnMut(&str) -> bool) -> Array {
    let kept = array.items.iter().filter(|(_, item)| keeps(item.marked()));
    let items = match array.is_unordered() {
        true => kept.map(|(key, item)| (key.clone(), item.clone())).collect(),
        false => Array::of(kept.map(|(_, item)| item)).items,
    };
    Array { items, is_partial: array.is_partial }
}
