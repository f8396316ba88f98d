//! Parameter expansion: what a name gives, and the fallbacks for when it gives nothing.

use super::fields::{self, MAX_COMBINED};
use super::split::{Piece, Quoting};
use super::{Expansion, Tildes};
use crate::effect::{Cause, Status};
use crate::eval::bash::assign::{Expanded, Value, is_name, split_subscript};
use crate::eval::bash::options::Opt;
use crate::eval::bash::state::State;
use crate::eval::bash::variable::{Array, Attributes, Held, Key};
use crate::eval::bash::{Abort, Interpreter};
use crate::programs::coreutils::condition;
use crate::syntax::Span;
use crate::syntax::bash::ast::{Fallback, Index, Operation, Parameter, Word};
use crate::world::mark::Marked;
use crate::world::text::Text;

pub(super) enum Subject {
    /// `None` if it is unset.
    One(Option<Text>),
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
        let mut subject = self.subject(parameter, span, state)?;
        match &parameter.operation {
            Some(Operation::Fallback { kind, colon, word }) => {
                if self.falls_back(&subject, *kind, *colon, state) {
                    if *kind != Fallback::Assign {
                        return self.fallback(*kind, word, quoting, state, into);
                    }
                    subject = self.assign_default(parameter, word, span, state)?;
                } else if *kind == Fallback::Alternative {
                    subject = match subject {
                        // `"${a[@]+"${a[@]}"}"` makes no word of an empty array.
                        Subject::Many { array, is_joined } if array.is_partial || array.items.is_empty() => {
                            Subject::Many { array: Array::default(), is_joined }
                        }
                        _ => Subject::One(None),
                    };
                }
            }
            operation => {
                self.require_set(&subject, state)?;
                if let Some(operation) = operation {
                    subject = self.operate(operation, subject, parameter.index.is_none(), span, state)?;
                }
            }
        }
        match subject {
            Subject::One(text) => into.push(text.unwrap_or_default().marked(), quoting),
            Subject::Many { array, is_joined: true } if quoting == Quoting::Quoted || into.is_joined => {
                let separator = self.separators(span, state).first();
                // In a heredoc, bash 5 joins with a blank whatever `IFS` says.
                let is_blank = into.is_heredoc && separator != " " && self.analysis.either();
                let text = self.joined(&array, if is_blank { " " } else { &separator }, span, into);
                into.push(text, quoting);
            }
            // bash may join the items of `v="${a[@]/x/y}"` by `IFS` too.
            Subject::Many { array, .. }
                if into.is_joined
                    && parameter.operation.is_some()
                    && state.has_touched("IFS")
                    && self.analysis.either() =>
            {
                let text = self.joined(&array, &self.separators(span, state).first(), span, into);
                into.push(text, quoting);
            }
            Subject::Many { array, .. } if into.is_joined && (array.is_unordered() || array.is_partial) => {
                let text = self.joined(&array, " ", span, into);
                into.push(text, quoting);
            }
            Subject::Many { array, .. } => {
                // An unquoted `$@` is joined and split again, so under `IFS=:` it keeps its empty items.
                let is_split_again =
                    quoting == Quoting::Result && !into.is_joined && state.has_touched("IFS");
                let separator = is_split_again.then(|| self.separators(span, state).first());
                // Under an empty `IFS`, bash 5.2 may leave the items of `${a[@]%x}` joined.
                if separator.as_deref() == Some("")
                    && matches!(parameter.operation, Some(Operation::Trim { .. }))
                {
                    into.push(self.unknown(span, Cause::Expression), Quoting::Quoted);
                }
                let is_certain = !array.is_partial && !array.is_unordered();
                let between = separator
                    .filter(|text| !text.is_empty() && text.is_exact() && is_certain)
                    .map_or(Piece::Break, |text| Piece::Text(text, quoting));
                for (index, item) in self.items_in_some_order(&array, into).into_iter().enumerate() {
                    into.pieces.extend((index > 0).then(|| between.clone()));
                    into.push(item, quoting);
                }
            }
        }
        Ok(())
    }

    /// `set -u`.
    pub(super) fn require_set(&mut self, subject: &Subject, state: &State) -> Result<(), Abort> {
        match (subject, state.options.get(Opt::NoUnset)) {
            (_, Status::Failure) => {}
            (Subject::One(None), Status::Success) => return Err(Abort::Shell),
            (Subject::One(None), Status::Either) => self.may_die(state),
            (Subject::One(Some(text)), _) if self.may_be_unset(text.marked()) => self.may_die(state),
            _ => {}
        }
        Ok(())
    }

    fn may_be_unset(&self, text: &str) -> bool {
        text.chars().count() == 1
            && text.unknown().is_some_and(|id| matches!(self.analysis.cause(id), Cause::Variable(_)))
    }

    /// Of an array that may hold fewer items, each combination is tried.
    pub(super) fn joined(&self, array: &Array, separator: &str, span: Span, into: &mut Expansion) -> String {
        let left_out = match array.items.len() {
            _ if array.is_unordered() => None,
            _ if !array.is_partial => return self.items_in_some_order(array, into).join(separator),
            count @ ..=MAX_COMBINED => self.analysis.choose(1 << count),
            _ => None,
        };
        let Some(left_out) = left_out else {
            return self
                .analysis
                .unknown_from(&self.site(span), Cause::Expression, array.items.values())
                .text();
        };
        fields::without(&self.items_in_some_order(array, into), left_out)
            .copied()
            .collect::<Vec<_>>()
            .join(separator)
    }

    /// If they are run as code, an item with a `;` in it cuts off those after it, so both orders are tried.
    pub(super) fn items_in_some_order<'a>(&self, array: &'a Array, into: &mut Expansion) -> Vec<&'a str> {
        let mut items: Vec<&str> = array.items.values().map(|item| item.marked()).collect();
        into.has_partial_array |= array.is_partial || array.is_unordered();
        into.is_unordered |= array.is_unordered();
        if array.is_partial || array.is_unordered() {
            into.in_doubt = true;
            if items.len() > 1
                && items.iter().any(|item| item.contains([';', '&', '|', '#', '\n']))
                && self.analysis.either()
            {
                items.reverse();
            }
            // Without its one item, `dir/"${a[@]}"` is `dir/`.
            if items.len() == 1 && self.analysis.either() {
                items.clear();
            }
        }
        items
    }

    fn subject(&mut self, parameter: &Parameter, span: Span, state: &mut State) -> Result<Subject, Abort> {
        let is_joined = parameter.index == Some(Index::Joined);
        if parameter.operation == Some(Operation::Names) {
            // The environment may hold more.
            return Ok(Subject::One(Some(self.unknown(span, Cause::Expression).into())));
        }
        if parameter.indirect && state.variable(&parameter.name).attributes.has(Attributes::REFERENCE) {
            return Ok(Subject::One(Some(self.referent(&parameter.name, state).into())));
        }
        let direct = match &parameter.index {
            None => self.named(&parameter.name, span, state),
            Some(Index::Each | Index::Joined) => {
                match self.lookup(&parameter.name, span, state) {
                    // A slice of what is no array cuts its text.
                    Held::Text(text) if matches!(parameter.operation, Some(Operation::Slice { .. })) => {
                        Subject::One(Some(text))
                    }
                    held => {
                        if held == Held::Unset && state.options.get(Opt::NoUnset).may_succeed() {
                            self.may_die(state);
                        }

                        Subject::Many { array: held.into_array(), is_joined }
                    }
                }
            }
            Some(Index::One(subscript)) => {
                let key = self.subscript(&parameter.name, subscript, state)?;
                let array = match self.lookup(&parameter.name, span, state) {
                    // What is no array has no end to count from.
                    Held::Text(text)
                        if matches!(key, Some(Key::Index(..0)))
                            && text.is_exact()
                            && !state.options.is_zsh() =>
                    {
                        Array::default()
                    }
                    held => held.into_array(),
                };
                // An index before the start, or an empty key, gives nothing, but is an error to `${#a[-9]}` and to `set -e`.
                if key
                    .clone()
                    .is_some_and(|key| array.absolute(key).is_none_or(|key| key == Key::Name("".into())))
                {
                    match parameter.operation {
                        Some(Operation::Length) => self.may_err(state),
                        _ => self.may_die(state),
                    }
                }
                Subject::One(self.element(&array, key, span))
            }
        };
        Ok(match direct {
            Subject::One(Some(name)) if parameter.indirect && is_parameter(name.marked()) => {
                self.named(name.marked(), span, state)
            }
            direct if parameter.indirect => {
                // It may be an error, or a subscript with code in it.
                self.may_err(state);
                let name = if let Subject::One(Some(name)) = direct { name } else { Text::default() };
                let (_, subscript) = split_subscript(name.marked());
                self.written_subscript(subscript.unwrap_or_default(), span, state);
                Subject::One(Some(self.unknown(span, Cause::Expression).into()))
            }
            direct => direct,
        })
    }

    pub(super) fn named(&mut self, name: &str, span: Span, state: &mut State) -> Subject {
        match (name, name.parse::<i64>()) {
            ("@" | "*", _) | (_, Ok(1..)) if self.has_unknown_arguments(state) => {
                Subject::One(Some(self.unknown(span, Cause::Variable(format!("${name}").into())).into()))
            }
            ("@" | "*", _) => Subject::Many { array: state.arguments(self.analysis), is_joined: name == "*" },
            ("#", _) => Subject::One(Some(self.count(&state.arguments(self.analysis), span).into())),
            (_, Ok(position @ 1..)) => Subject::One(self.element(
                &state.arguments(self.analysis),
                Some(Key::Index(position - 1)),
                span,
            )),
            (_, Ok(0)) => Subject::One(self.lookup_text("0", span, state)),
            _ if state.options.is_zsh()
                && let Held::Array(array) = self.lookup(name, span, state) =>
            {
                Subject::Many { array, is_joined: true }
            }
            _ => Subject::One(self.lookup_text(name, span, state)),
        }
    }

    pub(super) fn count(&self, array: &Array, span: Span) -> String {
        self.show_number((!array.is_partial && !is_open(array)).then_some(array.items.len() as i64), span)
    }

    /// Is the fallback's word used? In doubt it picks.
    pub(super) fn falls_back(
        &mut self,
        subject: &Subject,
        kind: Fallback,
        colon: bool,
        state: &State,
    ) -> bool {
        let has_value = |text: &str| {
            if colon || text.unknown().is_some() { condition::is_filled(text) } else { Status::Success }
        };
        let is_set = match subject {
            Subject::One(text) => text.as_ref().map(Text::marked).map_or(Status::Failure, has_value),
            Subject::Many { .. } if state.options.is_zsh() && !colon => Status::Success,
            Subject::Many { array, .. } if array.is_partial => Status::Either,
            // To zsh, one empty item is a value.
            Subject::Many { array, .. } if state.options.is_zsh() && !is_open(array) => {
                (!array.items.is_empty()).into()
            }
            // With an empty `IFS`, empty items may join to nothing.
            Subject::Many { array, is_joined } if array.items.len() > 1 => {
                let may_be_empty = colon && *is_joined && array.items.values().all(|item| item.is_empty());
                if may_be_empty { Status::Either } else { Status::Success }
            }
            Subject::Many { array, .. } => {
                array.items.values().next().map_or(Status::Failure, |only| has_value(only.marked()))
            }
        };
        let is_set = match is_set {
            Status::Either if kind == Fallback::Fail => {
                self.may_die(state);
                true
            }
            Status::Either => self.analysis.either(),
            known => known == Status::Success,
        };
        is_set == (kind == Fallback::Alternative)
    }

    /// `${name:=word}`
    fn assign_default(
        &mut self,
        parameter: &Parameter,
        word: &Word,
        span: Span,
        state: &mut State,
    ) -> Result<Subject, Abort> {
        let subscript = match &parameter.index {
            Some(Index::One(subscript)) => Some(self.text(subscript, state)?),
            // It is an error, unless the array is associative: then `@` is a key.
            Some(_) => {
                self.may_err(state);
                self.forget_named(&parameter.name, span, state);
                return Ok(Subject::One(Some(self.unknown(span, Cause::Expression).into())));
            }
            None => None,
        };
        let name = match parameter.indirect {
            true => self.lookup_text(&parameter.name, span, state).unwrap_or_default(),
            false => parameter.name.as_str().into(),
        };
        let value = Value::Scalar(self.text(word, state)?);
        self.assign(Expanded { name: name.marked(), subscript, append: false, value, span }, state)?;
        self.subject(parameter, span, state)
    }

    /// Puts the word of `:-`, `:+` or `:?` in the parameter's place.
    pub(super) fn fallback(
        &mut self,
        kind: Fallback,
        word: &Word,
        quoting: Quoting,
        state: &mut State,
        into: &mut Expansion,
    ) -> Result<(), Abort> {
        match kind {
            Fallback::Fail => self.text(word, state).and(Err(Abort::Shell)),
            _ if quoting == Quoting::Quoted => {
                into.push("", quoting);
                word.parts.iter().try_for_each(|part| self.part(part, quoting, state, into))
            }
            _ => {
                let bare = if quoting == Quoting::Words { Quoting::Bare } else { quoting };
                let outer = std::mem::replace(&mut into.is_in_fallback, true);
                let tildes = if into.is_assigned { Tildes::AsInAssignment } else { Tildes::AtStart };
                let expanded = self.word_into(word, tildes, bare, state, into);
                into.is_in_fallback = outer;
                expanded
            }
        }
    }
}

/// An unknown at the end may have been split into any number of items.
pub(super) fn is_open(array: &Array) -> bool {
    array.open_end().is_some_and(Text::is_wholly_unknown)
}

pub(super) fn is_parameter(text: &str) -> bool {
    is_name(text)
        || matches!(text, "@" | "*" | "#" | "?")
        || !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
