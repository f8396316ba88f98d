//! Writing variables.

use std::rc::Rc;

use super::expand::Fields;
use super::options::Opt;
use super::state::{GETOPTS_POSITION, ShellState, State};
use super::variable::{Array, Attributes, Held, Key, Variable};
use super::{Abort, Interpreter};
use crate::effect::{Cause, Join, OneOf, Status};
use crate::syntax::Span;
use crate::syntax::bash::ast::{Assigned, Assignment, Element, Word};
use crate::syntax::bash::lexer::name_length;
use crate::world::mark::Marked;
use crate::world::text::Text;

impl ShellState {
    pub(super) fn add_attributes(&mut self, name: &str, attributes: Attributes) {
        let variable = self.variable(name);
        self.put(name, Variable { attributes: variable.attributes.with(attributes), ..variable });
    }
}

/// An assignment whose words are expanded.
pub struct Expanded<'a> {
    pub name: &'a str,
    pub subscript: Option<String>,
    pub append: bool,
    pub value: Value,
    pub span: Span,
}

pub enum Value {
    Scalar(String),
    /// With whether some may be missing.
    Items(Vec<Item>, bool),
}

pub struct Item {
    pub subscript: Option<String>,
    pub append: bool,
    pub text: String,
}

impl Value {
    pub fn list(texts: impl IntoIterator<Item = String>, in_doubt: bool) -> Self {
        Self::Items(
            texts.into_iter().map(|text| Item { subscript: None, append: false, text }).collect(),
            in_doubt,
        )
    }
}

pub fn is_name(text: &str) -> bool {
    !text.is_empty() && name_length(text) == text.len()
}

/// `a[1]` as a builtin is given it: the name, and the subscript as it is written.
pub fn split_subscript(word: &str) -> (&str, Option<&str>) {
    let parts = word.strip_suffix(']').and_then(|word| word.split_once('['));
    parts.map_or((word, None), |(name, subscript)| (name, Some(subscript)))
}

impl Interpreter<'_> {
    pub(super) fn assign_all(&mut self, assignments: &[Assignment], state: &mut State) -> Result<(), Abort> {
        assignments.iter().try_for_each(|assignment| {
            let expanded = self.expand_assignment(assignment, state)?;
            // To a plain `sh`, `v+=x` is a command that it does not find.
            if assignment.append && self.is_plain_sh(state) {
                self.may_have_erred = true;
                return Ok(());
            }
            self.assign(expanded, state)
        })
    }

    pub(super) fn expand_assignment<'w>(
        &mut self,
        assignment: &'w Assignment,
        state: &mut State,
    ) -> Result<Expanded<'w>, Abort> {
        let index = assignment.index.as_ref();
        let subscript = index.map(|index| self.subscript_text(&assignment.name, index, state)).transpose()?;
        let value = match &assignment.value {
            Assigned::Scalar(word) => Value::Scalar(self.assigned_text(word, state)?),
            Assigned::Array(elements) => self.expand_elements(elements, state)?,
        };
        Ok(Expanded {
            name: &assignment.name,
            subscript,
            append: assignment.append,
            value,
            span: assignment.span,
        })
    }

    fn expand_elements(&mut self, elements: &[Element], state: &mut State) -> Result<Value, Abort> {
        let mut items = Vec::new();
        let mut fields = Fields::of_array();
        for (index, Element { key, append, value }) in elements.iter().enumerate() {
            match key {
                Some(_) if self.splits_at_braces(value, state) => {
                    fields.texts.push(self.unknown(value.span, Cause::Expression))
                }
                Some(key) => items.push(Item {
                    subscript: Some(self.text(key, state)?),
                    append: *append,
                    text: self.assigned_text(value, state)?,
                }),
                None => self.expand_word(value, true, state, &mut fields)?,
            }
            let ends_early = fields.doubt_positions(index + 1 < elements.len(), self.analysis);
            items.extend(fields.texts.drain(..).map(|text| Item { subscript: None, append: false, text }));
            if ends_early {
                break;
            }
        }
        Ok(Value::Items(items, fields.in_doubt))
    }

    pub(super) fn set_text(
        &mut self,
        name: &str,
        text: String,
        span: Span,
        state: &mut State,
    ) -> Result<(), Abort> {
        self.assign(
            Expanded { name, subscript: None, append: false, value: Value::Scalar(text), span },
            state,
        )
    }

    /// A reference is pointed at each word in turn.
    pub(super) fn set_loop_variable(
        &mut self,
        name: &str,
        text: &str,
        span: Span,
        state: &mut State,
    ) -> Result<(), Abort> {
        if state.variable(name).attributes.has(Attributes::REFERENCE) {
            state.hold(name, Held::text(text));
            return Ok(());
        }
        self.set_text(name, text.to_owned(), span, state)
    }

    pub(super) fn assign(&mut self, assignment: Expanded, state: &mut State) -> Result<(), Abort> {
        let Expanded { name, subscript, append, value, span } = assignment;
        // `read 'a[0]'`, and `declare -n first='a[0]'`
        let target = self.referent(name, state);
        let (name, written) = split_subscript(&target);
        let subscript = written.map(|written| self.written_subscript(written, span, state)).or(subscript);
        let name = self.referent(name, state);
        let assignment = Expanded { name: &name, subscript, append, value, span };
        let is_refused = if state.options.is_zsh() {
            matches!(&*name, "status" | "ARGC" | "PPID" | "LINENO")
                || !is_name(&name) && !name.starts_with(['@', '1', '2', '3', '4', '5', '6', '7', '8', '9'])
        } else {
            matches!(&*name, "UID" | "EUID" | "PPID") || !is_name(&name)
        };
        let mut before = state.variable(&name);
        if is_refused && name.is_exact() || before.attributes.has(Attributes::READONLY) {
            self.may_err(state);
        }
        if state.options.is_zsh() && !before.attributes.has(Attributes::ASSOCIATIVE) {
            return self.assign_in_zsh(assignment, state);
        }
        self.note_special(&assignment, state);
        let is_unkeyed = assignment
            .subscript
            .as_ref()
            .map_or(matches!(assignment.value, Value::Scalar(_)), |key| key.starts_with('('));
        let held = match state.options.is_zsh() && is_unkeyed {
            true => {
                self.may_err(state);
                before.attributes = before.attributes.with(Attributes::UNMODELLED);
                Held::text(&self.unknown(span, Cause::Expression))
            }
            false => self.assigned(assignment, &before, state)?,
        };
        self.commit(&name, before, held, state);
        Ok(())
    }

    /// Assigning to some of bash's variables does more than that.
    fn note_special(&self, assignment: &Expanded, state: &mut State) {
        match (assignment.name, &assignment.value) {
            ("OPTIND", _) => drop(state.variables.remove(GETOPTS_POSITION)),
            ("BASH_ALIASES" | "BASH_CMDS" | "BASH_ARGV0" | "BASH_COMPAT", _) => {
                self.unfollowed_code(self.site(assignment.span).text(), assignment.span, state);
                state.options.set(Opt::Unmodelled, Status::Success);
            }
            ("POSIXLY_CORRECT", _) if state.is_temporary(assignment.name).may_fail() => {
                state.options.set(Opt::Unmodelled, Status::Success)
            }
            // It is expanded before each command under `set -x`.
            ("PS4", Value::Scalar(text)) => self.may_run(text, assignment.span, state),
            _ => {}
        }
    }

    fn assigned(
        &mut self,
        assignment: Expanded,
        before: &Variable,
        state: &mut State,
    ) -> Result<Held, Abort> {
        let Expanded { name, subscript, append, value, span } = assignment;
        let attributes = before.attributes;
        let is_array = before.held.possibilities().iter().any(|held| matches!(held, Held::Array(_)));
        let (items, keeps, in_doubt) = match value {
            Value::Scalar(text) if subscript.is_none() && !is_array => {
                let old = if append { self.lookup_text(name, span, state) } else { None };
                return Ok(Held::Text(self.converted(old, text, attributes, span, state)?));
            }
            Value::Scalar(text) => (
                vec![Item { subscript: subscript.or_else(|| Some("0".to_owned())), append, text }],
                true,
                false,
            ),
            Value::Items(..) if subscript.is_some() => return Err(Abort::Line),
            Value::Items(items, in_doubt) if attributes.has(Attributes::ASSOCIATIVE) => {
                if state.options.is_zsh()
                    && items.iter().filter(|item| item.subscript.is_none()).count() % 2 == 1
                {
                    self.may_err(state);
                }
                let (pairs, is_regular) = paired(items);
                (pairs, append, in_doubt || !is_regular)
            }
            Value::Items(items, in_doubt) => (items, append, in_doubt),
        };
        let mut array = if keeps { self.lookup_array(name, state) } else { Array::default() };
        // Here bash reads the new items in `a=([0]=1 [a[0]]=x)`, and the old ones in `m=([k]+=x)`.
        let reads_itself = |item: &Item| {
            item.append && attributes.has(Attributes::ASSOCIATIVE) && !keeps
                || item.subscript.as_ref().is_some_and(|key| key.contains(&format!("{name}[")))
        };
        if items.len() > usize::from(keeps) && items.iter().any(reads_itself) {
            return Ok(Held::text(&self.unknown(span, Cause::Expression)));
        }
        array.is_partial |= in_doubt;
        let mut next = array.next_index();
        for Item { subscript, append, text } in items {
            let key = subscript.map_or(Ok(Some(Key::Index(next))), |subscript| {
                self.key(&subscript, attributes, span, state)
            })?;
            let key = match key.map(|key| array.absolute(key)) {
                Some(None) => {
                    self.may_err(state);
                    continue;
                }
                key => key.flatten(),
            };
            if key == Some(Key::Name("".into())) {
                self.may_err(state);
            }
            if let Some(Key::Index(index)) = key {
                next = index.saturating_add(1);
            }
            let old = if append { self.element(&array, key.clone(), span) } else { None };
            store(&mut array, key, self.converted(old, text, attributes, span, state)?);
        }
        Ok(Held::Array(array))
    }

    /// A subscript that reaches a builtin or arithmetic as text, and is expanded there.
    pub(super) fn written_subscript(&self, written: &str, span: Span, state: &mut State) -> String {
        let unquoted = |quote: char| {
            written.strip_prefix(quote)?.strip_suffix(quote).filter(|_| !state.options.is_zsh())
        };
        if let Some(text) = unquoted('\'').filter(|text| !text.contains('\'')) {
            return text.to_owned();
        }
        let text = unquoted('"').unwrap_or(written);
        match text.strip_prefix('$').map(|name| name.trim_matches(['{', '}'])) {
            Some(name) if is_name(name) => {
                self.lookup_text(name, span, state).unwrap_or_default().to_string()
            }
            _ if text.contains("$(") || text.contains('`') => self.unfollowed_code(text, span, state),
            _ if text.contains(['$', '\\']) || text.contains(['\'', '"']) && !state.options.is_zsh() => {
                self.unknown(span, Cause::Expression)
            }
            _ => text.to_owned(),
        }
    }

    pub(super) fn commit(&self, name: &str, before: Variable, held: Held, state: &mut State) {
        // What the hook shares with the command came from the environment, so it is exported already.
        let is_shared = self.analysis.environment.shared_name(name).is_some();
        let exported = before.attributes.with(Attributes::EXPORTED);
        let attributes = match state.options.get(Opt::AllExport).or(is_shared.into()) {
            Status::Success => exported,
            Status::Failure => before.attributes,
            Status::Either => exported.join(before.attributes),
        };
        let after = Variable { held: OneOf::just(held), attributes };
        // It may be read-only along some ways only.
        state.put(name, if attributes.has(Attributes::READONLY) { before.join(after) } else { after });
    }

    /// An array that the environment would have to supply starts empty: arrays cannot be exported.
    pub(super) fn lookup_array(&self, name: &str, state: &mut State) -> Array {
        state.pick(self.analysis, name).into_array()
    }

    pub(super) fn converted(
        &mut self,
        old: Option<Text>,
        text: String,
        attributes: Attributes,
        span: Span,
        state: &mut State,
    ) -> Result<Text, Abort> {
        let old = old.unwrap_or_default();
        if !self.analysis.spend_on_text(old.size() + text.len()) {
            return Err(Abort::Command);
        }
        let text = if attributes.has(Attributes::INTEGER) {
            let sum = if old.is_empty() || text.is_empty() {
                old.to_string() + &text
            } else {
                format!("{old}+({text})")
            };
            self.arithmetic_text(&sum, span, state)?
        } else if old.is_empty() {
            text
        } else {
            [old.marked(), &text].concat()
        };
        Ok(match (attributes.has(Attributes::LOWER), attributes.has(Attributes::UPPER)) {
            (true, _) => text.to_lowercase().into(),
            (_, true) => text.to_uppercase().into(),
            _ => text.into(),
        })
    }

    /// `None` if the subscript is not known.
    pub(super) fn key(
        &mut self,
        subscript: &str,
        attributes: Attributes,
        span: Span,
        state: &mut State,
    ) -> Result<Option<Key>, Abort> {
        if attributes.has(Attributes::ASSOCIATIVE) {
            return Ok(subscript.is_exact().then(|| Key::Name(subscript.into())));
        }
        Ok(self.calculate(subscript, span, state)?.map(|index| match index {
            // zsh counts from 1, and has nothing at 0.
            0 if state.options.is_zsh() => Key::Name(Rc::default()),
            1.. if state.options.is_zsh() => Key::Index(index - 1),
            _ => Key::Index(index),
        }))
    }

    pub(super) fn subscript(
        &mut self,
        name: &str,
        word: &Word,
        state: &mut State,
    ) -> Result<Option<Key>, Abort> {
        let (text, name) = (self.subscript_text(name, word, state)?, self.referent(name, state));
        self.key(&text, state.variable(&name).attributes, word.span, state)
    }

    /// Whether the quotes of `a['1']` are an error depends on the version of bash.
    fn subscript_text(&mut self, name: &str, word: &Word, state: &mut State) -> Result<String, Abort> {
        let name = self.referent(name, state);
        let is_table = state.variable(&name).attributes.has(Attributes::ASSOCIATIVE);
        if !is_table && self.site(word.span).text().contains(['\'', '\\']) {
            self.may_err(state);
        }
        self.text(word, state)
    }
}

/// Under a key that is not known, the item joins the others, and none is in a certain place any more.
pub fn store(array: &mut Array, key: Option<Key>, item: Text) {
    match key.filter(|_| !array.is_partial) {
        Some(key) => drop(array.items.insert(key, item)),
        None => {
            array.is_partial = true;
            let free =
                (array.items.len() as i64..).map(Key::Index).find(|key| !array.items.contains_key(key));
            array.items.extend(free.map(|key| (key, item)));
        }
    }
}

/// `(key value key value)` as items with subscripts, and whether each word is certain of its place.
fn paired(items: Vec<Item>) -> (Vec<Item>, bool) {
    let is_mixed = items.iter().any(|item| item.subscript.is_some());
    if is_mixed || items.iter().step_by(2).any(|item| item.text.unknown().is_some()) {
        let is_regular = items.iter().all(|item| item.subscript.is_some());
        return (items, is_regular);
    }
    let mut texts = items.into_iter().map(|item| item.text);
    let pair = || {
        Some(Item { subscript: Some(texts.next()?), append: false, text: texts.next().unwrap_or_default() })
    };
    (std::iter::from_fn(pair).collect(), true)
}
