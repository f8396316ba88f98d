//! Assigning to zsh's texts and arrays. An array has no gaps, and a subscript may name a range to replace.

use crate::effect::{Cause, Status};
use crate::eval::bash::assign::{Expanded, Value, store};
use crate::eval::bash::options::Opt;
use crate::eval::bash::state::{ARGUMENTS, DIRECTORY_STACK, State};
use crate::eval::bash::variable::{Array, Attributes, Held, Variable};
use crate::eval::bash::{Abort, Interpreter};
use crate::syntax::Span;
use crate::world::text::Text;

/// The most empty items that an assignment past the end adds.
const MAX_PADDING: i64 = 4096;

/// Assigning to one of a pair changes the other.
const TIED: [(&str, &str); 5] = [
    ("path", "PATH"),
    ("cdpath", "CDPATH"),
    ("fpath", "FPATH"),
    ("manpath", "MANPATH"),
    ("dirstack", DIRECTORY_STACK),
];

/// Assigning to these defines or writes something.
const ACTIVE: [&str; 9] = [
    "aliases",
    "commands",
    "functions",
    "galiases",
    "mapfile",
    "NULLCMD",
    "options",
    "READNULLCMD",
    "saliases",
];

impl Interpreter<'_> {
    pub(in crate::eval::bash) fn assign_in_zsh(
        &mut self,
        mut assignment: Expanded,
        state: &mut State,
    ) -> Result<(), Abort> {
        let (name, span) = (assignment.name, assignment.span);
        if name.starts_with(|c: char| matches!(c, '1'..='9')) {
            let subscript = Some(name.to_owned());
            return self.assign_in_zsh(Expanded { name: ARGUMENTS, subscript, ..assignment }, state);
        }
        // `options=(-v)` is refused, and the script goes on to use it as its own.
        if ACTIVE.contains(&name) && (assignment.subscript.is_some() || name.ends_with("CMD")) {
            self.unfollowed_code(self.site(span).text(), span, state);
            state.options.set(Opt::Unmodelled, Status::Success);
        }
        for (one, other) in TIED.into_iter().flat_map(|(array, text)| [(array, text), (text, array)]) {
            if one == name {
                state.hold(other, Held::text(&self.unknown(span, Cause::Variable(other.into()))));
            }
        }
        let before = state.variable(name);
        let old = match (assignment.append || assignment.subscript.is_some())
            .then(|| state.pick(self.analysis, name))
        {
            Some(Held::Inherited)
                if assignment.subscript.is_none() && matches!(assignment.value, Value::Scalar(_)) =>
            {
                self.lookup(name, span, state)
            }
            old => old.unwrap_or(Held::Unset),
        };
        let attributes = before.attributes;
        let held = match (assignment.subscript.take(), old, assignment.value) {
            (None, Held::Array(mut array), Value::Scalar(text)) => {
                array.push(text.into());
                Some(Held::Array(array))
            }
            (None, old, Value::Scalar(text)) if name != ARGUMENTS => {
                let old = if let Held::Text(old) = old { Some(old) } else { None };
                Some(Held::Text(self.converted(old, text, attributes, span, state)?))
            }
            (None, old, value) => items_of(value).map(|(items, in_doubt)| {
                let mut array = old.into_array();
                items.into_iter().for_each(|item| array.push(item));
                Held::Array(Array { is_partial: array.is_partial || in_doubt, ..array })
            }),
            (Some(_), Held::Text(_), _) => None,
            (Some(subscript), old, value) => self
                .spliced(old.into_array(), &subscript, assignment.append, value, span, state)?
                .map(Held::Array),
        };
        let held = held.unwrap_or_else(|| {
            self.may_have_erred = true;
            Held::text(&self.unknown(span, Cause::Expression))
        });
        // An array is no number, whatever the variable was.
        let attributes =
            if matches!(held, Held::Array(_)) { attributes.without(Attributes::INTEGER) } else { attributes };
        self.commit(name, Variable { attributes, ..before }, held, state);
        Ok(())
    }

    /// `None` if the result is not known.
    fn spliced(
        &mut self,
        mut array: Array,
        subscript: &str,
        append: bool,
        value: Value,
        span: Span,
        state: &mut State,
    ) -> Result<Option<Array>, Abort> {
        if subscript.starts_with('(') || matches!(subscript, "@" | "*") {
            return Ok(None);
        }
        let (ends, is_range) = self.subscript_ends(subscript, span, state)?;
        let is_scalar = matches!(value, Value::Scalar(_));
        let Some((mut new, in_doubt)) = items_of(value) else { return Ok(None) };
        let count = array.items.len() as i64;
        let position = |number: i64| if number < 0 { count.saturating_add(number + 1) } else { number };
        let ends = ends.map(|(first, last)| (position(first), position(last)));
        let is_open = array.is_partial || in_doubt || array.items.values().any(Text::is_wholly_unknown);
        let (first, last) = match ends {
            _ if subscript == "0" => return Err(Abort::Line),
            Some((first, last))
                if !is_open
                    && (1..count + MAX_PADDING).contains(&first)
                    && last >= first - 1
                    && !(append && is_range) =>
            {
                (first as usize, last as usize)
            }
            None | Some((1.., _)) if !append && !is_range => {
                new.into_iter().for_each(|item| store(&mut array, None, item));
                return Ok(Some(Array { is_partial: true, ..array }));
            }
            _ => return Ok(None),
        };
        self.analysis.spend(array.items.len() + first);
        let mut items: Vec<Text> = array.items.values().cloned().collect();
        items.resize(items.len().max(first - 1 + usize::from(append)), Text::default());
        if append {
            let old = items.get(first - 1).cloned().unwrap_or_default();
            match is_scalar {
                true => {
                    new = vec![self.converted(
                        Some(old),
                        Text::joined(&new, ""),
                        Attributes::default(),
                        span,
                        state,
                    )?]
                }
                false => new.insert(0, old),
            }
        }
        items.splice(first - 1..last.min(items.len()), new);
        Ok(Some(Array::of(items)))
    }
}

/// With whether some may be missing. `None` for the `([2]=a)` form.
fn items_of(value: Value) -> Option<(Vec<Text>, bool)> {
    match value {
        Value::Scalar(text) => Some((vec![text.into()], false)),
        Value::Items(items, in_doubt) => {
            let texts = items.into_iter().map(|item| item.subscript.is_none().then(|| item.text.into()));
            texts.collect::<Option<_>>().map(|texts| (texts, in_doubt))
        }
    }
}
