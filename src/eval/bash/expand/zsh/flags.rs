//! The flags of zsh's `${(flags)name}` that act on the finished value: joining, splitting, case and order.

use std::collections::HashSet;

use super::modifiers::needs_no_quotes;
use super::subscript::has_unknown;
use crate::eval::bash::Interpreter;
use crate::eval::bash::expand::Expansion as Pieces;
use crate::eval::bash::expand::operation::{Change, recase};
use crate::eval::bash::expand::parameter::Subject;
use crate::eval::bash::state::State;
use crate::eval::bash::variable::{Array, Key};
use crate::programs::escapes::{self, Escapes};
use crate::syntax::Span;
use crate::syntax::bash::ast::Case;
use crate::syntax::bash::zsh::ast::Expansion;
use crate::world::text::Text;

pub fn are_modelled(expansion: &Expansion) -> bool {
    let has_escapes = expansion.has('p');
    expansion.flags.iter().all(|flag| {
        "@0CFLMOPQUafijknopqsuv".contains(flag.letter)
            && flag.argument.as_ref().is_none_or(|text| {
                !text.contains(['\'', '"'])
                    && if has_escapes { !text.contains('$') } else { !text.contains('\\') }
            })
    }) && expansion.flags.iter().filter(|flag| flag.letter == 'q').count() < 2
}

/// The text of the last of the flag `general` and its `shorthands`.
fn separator(expansion: &Expansion, general: char, shorthands: &[(char, &str)]) -> Option<String> {
    expansion.flags.iter().rev().find_map(|flag| match &flag.argument {
        Some(text) if flag.letter == general && expansion.has('p') => {
            Some(escapes::decode(text, Escapes::Print).0)
        }
        Some(text) if flag.letter == general => Some(text.clone()),
        _ => shorthands.iter().find(|(letter, _)| *letter == flag.letter).map(|(_, text)| (*text).to_owned()),
    })
}

pub fn joiner(expansion: &Expansion) -> Option<String> {
    separator(expansion, 'j', &[('F', "\n")])
}

/// What the result of an expansion is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Regrouped {
    /// Nothing is split, as in an assignment.
    OneWord,
    /// A separator at either end leaves an empty item there, which parts the words of `x${=list}y`.
    Words,
    /// Another expansion.
    Nested,
}

impl Interpreter<'_> {
    /// Joins and splits.
    pub(super) fn regrouped(
        &mut self,
        expansion: &Expansion,
        subject: Subject,
        result: Regrouped,
        span: Span,
        state: &mut State,
        into: &mut Pieces,
    ) -> Subject {
        let (one_word, keeps_edges) = (result == Regrouped::OneWord, result == Regrouped::Words);
        let splitter = separator(expansion, 's', &[('f', "\n"), ('0', "\0")]);
        let splits = !one_word && (splitter.is_some() || expansion.splits == Some(true));
        let joiner = joiner(expansion);
        let text: Text = match subject {
            Subject::Many { array, .. } if joiner.is_some() || splits || one_word => {
                // With `@`, each item is split by itself.
                let joiner = joiner.or_else(|| splitter.clone().filter(|_| expansion.has('@') && splits));
                let joiner = joiner.unwrap_or_else(|| self.separators(span, state).first());
                self.joined(&array, &joiner, span, into).into()
            }
            Subject::One(Some(text)) if splits => text,
            subject => return subject,
        };
        let Some(text) = text.known().filter(|text| splits && self.analysis.spend(text.len() / 2)) else {
            return Subject::One(Some(text));
        };
        let items: Vec<String> = match splitter.as_deref() {
            Some("") => text.chars().map(String::from).collect(),
            Some(splitter) => text.split(splitter).map(String::from).collect(),
            None => {
                let separators = self.separators(span, state);
                let first = text.starts_with(|c| separators.has_blank(c) && keeps_edges).then(String::new);
                let last = text.ends_with(|c| separators.has(c) && keeps_edges).then(String::new);
                first.into_iter().chain(separators.split(text)).chain(last).collect()
            }
        };
        match items.as_slice() {
            [] | [_] => Subject::One(Some(items.concat().into())),
            _ => Subject::Many { array: Array::of(items), is_joined: false },
        }
    }

    /// Case, quoting, duplicates and order.
    pub(super) fn finished(&self, expansion: &Expansion, mut subject: Subject, span: Span) -> Subject {
        // A flag that is not modelled also acts on the word of a fallback, and `q` makes `''` of no items.
        let is_empty = matches!(&subject, Subject::Many { array, .. } if array.items.is_empty());
        if !are_modelled(expansion) || is_empty && expansion.has('q') {
            return self.unfollowed(span);
        }
        let case = expansion.flags.iter().rfind(|flag| "ULC".contains(flag.letter)).map(|flag| flag.letter);
        let quotes = expansion.has('q') || expansion.has('Q');
        if case.is_some() || quotes {
            let change: Change = Box::new(|text, _| {
                let word =
                    |word: &str| recase(&recase(word, Case::Lower, true, None), Case::Upper, false, None);
                Some(match case {
                    _ if quotes && !needs_no_quotes(text) => return None,
                    Some('U') => recase(text, Case::Upper, true, None),
                    Some('L') => recase(text, Case::Lower, true, None),
                    Some(_) => text.split_inclusive(|c: char| !c.is_alphanumeric()).map(word).collect(),
                    None => text.to_owned(),
                })
            });
            subject = self.change_each(subject, span, &change);
        }
        let sorts = "oOin".chars().any(|letter| expansion.has(letter));
        let (array, is_joined) = match subject {
            Subject::Many { array, is_joined } if sorts || expansion.has('u') => (array, is_joined),
            subject => return subject,
        };
        self.analysis.spend(4 * array.items.len());
        let mut seen = HashSet::new();
        let mut items: Vec<&Text> =
            array.items.values().filter(|item| seen.insert(*item) || !expansion.has('u')).collect();
        // Even in quotes, zsh may drop it.
        if matches!(items.as_slice(), [only] if only.is_empty()) {
            return self.unfollowed(span);
        }
        let is_sorted = sorts && !expansion.has('a');
        // The order of anything else depends on the locale.
        let is_plain = |item: &&Text| {
            item.marked()
                .bytes()
                .all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() && !expansion.has('n'))
        };
        if has_unknown(&array)
            || is_sorted && !items.iter().all(is_plain)
            || !is_sorted && array.is_unordered()
        {
            let unordered = items
                .into_iter()
                .enumerate()
                .map(|(index, item)| (Key::Name(index.to_string().into()), item.clone()));
            return Subject::Many {
                array: Array { items: unordered.collect(), is_partial: array.is_partial },
                is_joined,
            };
        }
        if is_sorted {
            items.sort();
        }
        if expansion.has('O') {
            items.reverse();
        }
        Subject::Many { array: Array { is_partial: array.is_partial, ..Array::of(items) }, is_joined }
    }
}
