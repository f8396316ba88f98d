//! zsh's subscripts: `[2]`, `[2,-1]`, `[key]` and `[(r)pattern]`, on arrays and on texts.

use std::ops::Range;

use crate::effect::Cause;
use crate::eval::bash::expand::parameter::Subject;
use crate::eval::bash::expand::split::Field;
use crate::eval::bash::options::Opt;
use crate::eval::bash::state::State;
use crate::eval::bash::variable::{Array, Key};
use crate::eval::bash::{Abort, Interpreter};
use crate::syntax::Span;
use crate::syntax::bash::ast::{PartKind, Word};
use crate::world::mark::Marked;
use crate::world::text::Text;

/// The positions of `[first,last]` among `count`. Both count from 1, or back from -1.
pub fn range(count: usize, first: i64, last: i64) -> Range<usize> {
    let position = |number: i64| if number < 0 { (count as i64).saturating_add(number + 1) } else { number };
    let clamped = |number: i64| number.clamp(0, count as i64) as usize;
    let start = clamped(position(first).saturating_sub(1));
    start..clamped(position(last)).max(start)
}

/// A range that starts outside the array has one empty item, unless it ends before it starts.
fn items_between(array: &Array, first: i64, last: i64) -> Array {
    let count = array.items.len() as i64;
    let start = if first < 0 { count.saturating_add(first) } else { (first - 1).max(0) };
    let end = if last < 0 { count.saturating_add(last + 1) } else { last };
    if start < end && !(0..count).contains(&start) {
        return Array::of([""]);
    }
    let range = if start < 0 { 0..0 } else { range(array.items.len(), first, last) };
    Array::of(array.items.values().take(range.end).skip(range.start))
}

impl Interpreter<'_> {
    /// `is_table` is for an associative array.
    pub(super) fn subscripted(
        &mut self,
        subject: Subject,
        is_table: bool,
        word: &Word,
        state: &mut State,
    ) -> Result<Subject, Abort> {
        let (text, span) = (self.text(word, state)?, word.span);
        let typed = match word.parts.first().map(|part| &part.kind) {
            Some(PartKind::Quoted(typed)) => typed.as_str(),
            _ => "",
        };
        let unknown = |shell: &Self| Subject::One(Some(shell.unknown(span, Cause::Expression).into()));
        Ok(match self.in_known_locale(subject, span, state) {
            Subject::Many { array, is_joined } if typed == text && (text == "@" || text == "*") => {
                Subject::Many { array, is_joined: is_joined && text == "*" }
            }
            subject if typed == text && (text == "@" || text == "*") => subject,
            Subject::One(Some(whole)) if whole.unknown().is_some() => {
                // Unless it is a table's key, it is arithmetic, which may fail.
                if text.parse::<i64>().is_err() {
                    self.may_die(state);
                }
                Subject::One(Some(whole))
            }
            // Flags may make a search of it.
            subject if typed.starts_with('(') && typed.chars().nth(1).is_some_and(char::is_alphabetic) => {
                match subject {
                    Subject::Many { array, .. } if !is_table => {
                        self.searched(&array, &text, word, state).unwrap_or_else(|| unknown(self))
                    }
                    _ => unknown(self),
                }
            }
            Subject::One(None) => {
                self.subscript_ends(&text, span, state)?;
                Subject::One(None)
            }
            Subject::Many { .. } if is_table && typed.contains('\\') => unknown(self),
            Subject::Many { array, .. } if is_table => {
                let key = text.is_exact().then(|| Key::Name(text.into()));
                Subject::One(self.element(&array, key, span))
            }
            subject => self.numbered(subject, &text, span, state)?.unwrap_or_else(|| unknown(self)),
        })
    }

    /// The two ends of a subscript, and whether it is a range. `None` if they are not known.
    pub(in crate::eval::bash) fn subscript_ends(
        &mut self,
        text: &str,
        span: Span,
        state: &mut State,
    ) -> Result<(Option<(i64, i64)>, bool), Abort> {
        let mut depth = 0_i32;
        let comma = text.split_once(|c| {
            depth += i32::from(matches!(c, '(' | '[')) - i32::from(matches!(c, ')' | ']'));
            c == ',' && depth == 0
        });
        if text.trim().is_empty() {
            self.may_err(state);
        }
        let first = self.calculate(comma.map_or(text, |(first, _)| first), span, state)?;
        let last = comma.map_or(Ok(first), |(_, last)| self.calculate(last, span, state))?;
        Ok((first.zip(last), comma.is_some()))
    }

    fn numbered(
        &mut self,
        subject: Subject,
        text: &str,
        span: Span,
        state: &mut State,
    ) -> Result<Option<Subject>, Abort> {
        let (ends, is_range) = self.subscript_ends(text, span, state)?;
        Ok(match (subject, ends) {
            (Subject::Many { .. }, Some((0, _))) if !is_range => Some(Subject::One(None)),
            (Subject::One(Some(ref whole)), Some((first, last)))
                if let Some(whole) = whole.exact()
                    && self.analysis.spend_on_text(8 * whole.len()) =>
            {
                let range = range(whole.chars().count(), first, last);
                Some(Subject::One(Some(
                    whole.chars().take(range.end).skip(range.start).collect::<String>().into(),
                )))
            }
            (Subject::One(_), _) => None,
            (Subject::Many { mut array, is_joined }, ends) => {
                array.is_partial |= array.is_unordered();
                Some(match ends {
                    _ if !is_range => {
                        let key =
                            ends.map(|(index, _)| Key::Index(if index > 0 { index - 1 } else { index }));
                        Subject::One(self.element(&array, key, span))
                    }
                    Some((first, last))
                        if !array.is_partial
                            && !has_unknown(&array)
                            && self.analysis.spend(array.items.len()) =>
                    {
                        Subject::Many { array: items_between(&array, first, last), is_joined }
                    }
                    _ => {
                        if ends.is_some_and(|(first, _)| first < 0) {
                            array.push(Text::default());
                        }
                        Subject::Many { array: Array { is_partial: true, ..array }, is_joined }
                    }
                })
            }
        })
    }

    /// `(r)` and `(R)` give the first and the last item that matches, `(i)` and `(I)` its index. `(e)` means no wildcards.
    fn searched(&mut self, array: &Array, text: &str, word: &Word, state: &mut State) -> Option<Subject> {
        let (flags, sought) = text.strip_prefix('(')?.split_once(')')?;
        let is_certain =
            !array.is_partial && !array.is_unordered() && !has_unknown(array) && sought.is_exact();
        let field = match flags.contains('e') {
            _ if !is_certain || sought.contains([',', '\\', '"', '\'']) => return None,
            true => Field::quoted(sought.to_owned()),
            false => Field::bare(sought.to_owned()),
        };
        let pattern =
            super::pattern::for_text(&field, state.pick_option(self.analysis, Opt::ExtendedGlob))?.compiled();
        let matching = self.with_fuel(|fuel| {
            let tested = array.items.values().enumerate().map(|(index, item)| {
                Some(pattern.matches_within(item.marked(), fuel)?.then_some((index + 1, item)))
            });
            tested.collect::<Option<Vec<_>>>()
        })?;
        let mut matching = matching.into_iter().flatten();
        let number = |number: usize| Some(Text::from(self.show_number(Some(number as i64), word.span)));
        Some(Subject::One(match flags.replace('e', "").as_str() {
            "r" => matching.next().map(|(_, item)| item.clone()),
            "R" => matching.next_back().map(|(_, item)| item.clone()),
            "i" if !array.items.is_empty() => {
                number(matching.next().map_or(array.items.len() + 1, |(index, _)| index))
            }
            "I" => number(matching.next_back().map_or(0, |(index, _)| index)),
            _ => return None,
        }))
    }
}

pub fn has_unknown(array: &Array) -> bool {
    array.items.values().any(|item| item.unknown().is_some())
}
