//! Parameter expansion: what a name gives, and the fallbacks for when it gives nothing.

use std::rc::Rc;

use super::split::{Piece, Quoting};
use super::{Expansion, Tildes};
use crate::effect::{Cause, Status};
use crate::eval::bash::options::Opt;
use crate::eval::bash::state::{ARGUMENTS, State};
use crate::eval::bash::variable::{Array, Held, Key};
use crate::eval::bash::{Abort, Interpreter, zsh};
use crate::programs::coreutils::condition;
use crate::syntax::Span;
use crate::syntax::bash::ast::{Fallback, Index, Operation, Parameter, Word};
use crate::world::mark::Marked;

pub(super) enum Subject {
    /// `None` if it is unset.
    One(Option<Rc<str>>),
    /// `$@` and `${a[@]}`, or with `is_joined`, `$*` and `${a[*]}`.
    Many { array: Array, is_joined: bool },
}

impl Interpreter<'_> {
    pub(super) fn parameter(
        &mut self,
        parameter: &Parameter,
        quoting: Quoting,
        span: Span,
        state: &mut State,
        into: &mut Expansion,
    ) -> Result<(), Abort> {
        if state.options.is_zsh() && zsh::rejects(parameter) {
            return Err(Abort::Shell);
        }
        let mut subject = self.subject(parameter, span, state)?;
        match &parameter.operation {
            Some(Operation::Fallback { kind, colon, word }) => {
                if self.falls_back(&subject, *kind, *colon) {
                    return self.fallback(&parameter.name, *kind, word, quoting, state, into);
                }
                if *kind == Fallback::Alternative {
                    subject = Subject::One(None);
                }
            }
            _ if matches!(subject, Subject::One(None))
                && state.options.get(Opt::NoUnset) == Status::Success =>
            {
                return Err(Abort::Shell);
            }
            Some(operation) => subject = self.operate(parameter, operation, subject, span, state)?,
            None => {}
        }
        // zsh keeps a value in one piece, though it drops an empty one.
        let is_kept_whole =
            quoting == Quoting::Words && state.options.get(Opt::ShWordSplit) == Status::Failure;
        let push = |into: &mut Expansion, text: &str| {
            into.push(text, if is_kept_whole && !text.is_empty() { Quoting::Quoted } else { quoting })
        };
        match subject {
            Subject::One(text) => push(into, text.as_deref().unwrap_or_default()),
            Subject::Many { array, is_joined: true } if quoting == Quoting::Quoted => {
                let items = self.items_in_some_order(&array, into);
                into.push(items.join(&self.separators(span, state).first()), quoting);
            }
            Subject::Many { array, .. } => {
                for (index, item) in self.items_in_some_order(&array, into).into_iter().enumerate() {
                    into.pieces.extend((index > 0).then_some(Piece::Break));
                    push(into, item);
                }
            }
        }
        Ok(())
    }

    /// If they are run as code, an item with a `;` in it cuts off those after it, so both orders are tried.
    fn items_in_some_order<'a>(&self, array: &'a Array, into: &mut Expansion) -> Vec<&'a str> {
        let mut items: Vec<&str> = array.items.values().map(|item| &**item).collect();
        into.has_partial_array |= array.is_partial;
        if array.is_partial || array.is_unordered() {
            into.in_doubt = true;
            if items.len() > 1
                && items.iter().any(|item| item.contains([';', '&', '|', '#', '\n']))
                && self.analysis.either()
            {
                items.reverse();
            }
        }
        items
    }

    fn subject(&mut self, parameter: &Parameter, span: Span, state: &mut State) -> Result<Subject, Abort> {
        let is_joined = parameter.index == Some(Index::Joined);
        if parameter.operation == Some(Operation::Names) {
            return Ok(Subject::Many {
                array: Array::of(state.names().filter(|name| name.starts_with(&parameter.name))),
                is_joined,
            });
        }
        let direct = match &parameter.index {
            None => self.named(&parameter.name, span, state),
            Some(Index::Each)
                if state.options.is_zsh() && self.lookup(&parameter.name, span, state) == Held::Unset =>
            {
                Subject::One(None)
            }
            Some(Index::Each | Index::Joined) => {
                Subject::Many { array: self.lookup(&parameter.name, span, state).into_array(), is_joined }
            }
            Some(Index::One(subscript)) => {
                let key = self.subscript(&parameter.name, subscript, state)?;
                Subject::One(self.element(&self.lookup(&parameter.name, span, state).into_array(), key, span))
            }
        };
        Ok(match direct {
            Subject::One(Some(name)) if parameter.indirect && name.is_exact() && !name.contains('[') => {
                self.named(&name, span, state)
            }
            _ if parameter.indirect => Subject::One(Some(self.unknown(span, Cause::Expression).into())),
            direct => direct,
        })
    }

    fn named(&mut self, name: &str, span: Span, state: &mut State) -> Subject {
        match (name, name.parse::<i64>()) {
            ("@" | "*", _) | (_, Ok(1..))
                if self.is_outermost && state.variable(ARGUMENTS).held.only() == Some(&Held::Inherited) =>
            {
                Subject::One(Some(self.unknown(span, Cause::Variable(format!("${name}").into())).into()))
            }
            ("@" | "*", _) => Subject::Many { array: state.arguments(self.analysis), is_joined: name == "*" },
            ("#", _) => Subject::One(Some(self.count(&state.arguments(self.analysis), span).into())),
            (_, Ok(position @ 1..)) => Subject::One(self.element(
                &state.arguments(self.analysis),
                Some(Key::Index(position - 1)),
                span,
            )),
            _ if state.options.is_zsh()
                && let Held::Array(array) = self.lookup(name, span, state) =>
            {
                Subject::Many { array, is_joined: true }
            }
            _ => Subject::One(self.lookup_text(name, span, state)),
        }
    }

    /// An unknown at the end may have been split into any number of items.
    pub(super) fn count(&self, array: &Array, span: Span) -> String {
        let is_open = array
            .items
            .get_max()
            .is_some_and(|(_, last)| last.unknown().is_some() && last.chars().count() == 1);
        self.show_number((!array.is_partial && !is_open).then_some(array.items.len() as i64), span)
    }

    /// Is the fallback's word used? In doubt it picks.
    fn falls_back(&self, subject: &Subject, kind: Fallback, colon: bool) -> bool {
        let has_value = |text: &str| {
            if colon || text.unknown().is_some() { condition::is_filled(text) } else { Status::Success }
        };
        let is_set = match subject {
            Subject::One(text) => text.as_deref().map_or(Status::Failure, has_value),
            Subject::Many { array, .. } if array.is_partial => Status::Either,
            Subject::Many { array, .. } if array.items.len() > 1 => Status::Success,
            Subject::Many { array, .. } => {
                array.items.values().next().map_or(Status::Failure, |only| has_value(only))
            }
        };
        let is_set = match is_set {
            // Going on with the unknown covers the way on which the shell stops.
            Status::Either if kind == Fallback::Fail => true,
            Status::Either => self.analysis.either(),
            known => known == Status::Success,
        };
        is_set == (kind == Fallback::Alternative)
    }

    fn fallback(
        &mut self,
        name: &str,
        kind: Fallback,
        word: &Word,
        quoting: Quoting,
        state: &mut State,
        into: &mut Expansion,
    ) -> Result<(), Abort> {
        match kind {
            Fallback::Fail => self.text(word, state).and(Err(Abort::Shell)),
            Fallback::Assign => {
                let text = self.text(word, state)?;
                into.push(text.as_str(), quoting);
                self.set_text(name, text, word.span, state)
            }
            Fallback::Default | Fallback::Alternative if quoting == Quoting::Quoted => {
                into.push("", quoting);
                word.parts.iter().try_for_each(|part| self.part(part, quoting, state, into))
            }
            Fallback::Default | Fallback::Alternative => {
                let bare = if quoting == Quoting::Words { Quoting::Bare } else { quoting };
                self.word_into(word, Tildes::AtStart, bare, state, into)
            }
        }
    }
}
