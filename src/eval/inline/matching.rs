//! Regular expressions and wildcards, where both the pattern and the text are known.

use std::cell::OnceCell;
use std::rc::Rc;

use regex_lite::{Regex, RegexBuilder};

use super::Interpreter;
use super::calls::Arguments;
use super::value::{Atom, Object, Value, exact};
use crate::effect::Status;
use crate::syntax::inline::Language;
use crate::world::pattern::{Dialect, Pattern};

const MAX_COMPILED_BYTES: usize = 64 << 10;

pub struct Expression {
    pattern: String,
    /// JavaScript's `g`.
    is_global: bool,
    /// As it is, and then bound to the start, and to both ends. Each is `None` if it uses what `regex_lite` lacks.
    compiled: [OnceCell<Option<Regex>>; 3],
}

impl Expression {
    fn regex(&self, method: &str) -> Option<&Regex> {
        let [free, at_start, whole] = &self.compiled;
        let (cell, before, after) = match method {
            "match" => (at_start, r"\A(?:", ")"),
            "fullmatch" => (whole, r"\A(?:", r")\z"),
            _ => (free, "", ""),
        };
        let build = || {
            RegexBuilder::new(&[before, &self.pattern, after].concat()).size_limit(MAX_COMPILED_BYTES).build()
        };
        cell.get_or_init(|| build().ok()).as_ref()
    }
}

impl<'a> Interpreter<'a> {
    pub(super) fn expression(&mut self, pattern: &str, flags: &str) -> Value {
        if flags.contains(|flag| !matches!(flag, 'g' | 'i' | 'm' | 's' | 'u')) {
            return Atom::Unknown.into();
        }
        let modes: String = flags.chars().filter(|flag| matches!(flag, 'i' | 'm' | 's')).collect();
        let pattern = if modes.is_empty() { pattern.to_owned() } else { format!("(?{modes}){pattern}") };
        let key = (pattern.replace(r"\Z", r"\z"), flags.contains('g'));
        let (heap, analysis) = (&mut self.heap, self.process.analysis);
        let made = self.expressions.entry(key).or_insert_with_key(|(pattern, is_global)| {
            analysis.spend(64 + pattern.len());
            let (pattern, compiled) = (pattern.clone(), Default::default());
            heap.object(Object::Expression(Rc::new(Expression { pattern, is_global: *is_global, compiled })))
        });
        made.clone().into()
    }

    /// `re.compile`, `new RegExp`, or with a method's name, `re.search` and its kind.
    pub(super) fn compile(&mut self, method: Option<&str>, arguments: &Arguments<'a>) -> Value {
        let own = match method {
            None => 1,
            Some("sub") => 3,
            Some(_) => 2,
        };
        let flags = match arguments.positional.get(own).or(arguments.keyword("flags")).map(Value::only) {
            None => Some(""),
            Some(Some(Atom::Library(flag))) if matches!(&**flag, "re.I" | "re.IGNORECASE") => Some("i"),
            Some(flags) => flags.and_then(Atom::exact_text),
        };
        let expression = match (exact(&arguments.first()), flags) {
            (Some(pattern), Some(flags)) => self.expression(pattern, flags),
            _ if matches!(arguments.first().only(), Some(Atom::Object(_))) => arguments.first(),
            _ => Atom::Unknown.into(),
        };
        let Some(method) = method else { return expression };
        let mut rest = Arguments::of(arguments.positional.iter().take(own).skip(1).cloned());
        rest.keywords.extend(arguments.keywords.iter().filter(|(name, _)| *name != "flags").cloned());
        self.for_any(&expression, |this, expression| this.method(expression, method, &rest))
    }

    pub(super) fn expression_method(
        &mut self,
        expression: &Expression,
        name: &str,
        arguments: &Arguments<'a>,
    ) -> Option<Value> {
        match (name, arguments.positional.as_slice()) {
            _ if !arguments.keywords.is_empty() => None,
            ("sub", [replacement, text]) => self.replaced(expression, exact(text)?, exact(replacement)?),
            ("test" | "exec" | "match" | "fullmatch" | "search", [text]) => {
                let text = self.matchable(expression, exact(text)?)?;
                let Some(found) = expression.regex(name)?.captures(text) else {
                    return Some(Atom::Nothing.into());
                };
                let groups =
                    found.iter().map(|group| group.map_or(Atom::Nothing, |group| Atom::text(group.as_str())));
                let groups = self.list(groups.map(Value::from).collect());
                Some(if self.language == Language::Python {
                    self.heap.object(Object::Match(groups)).into()
                } else {
                    groups
                })
            }
            _ => None,
        }
    }

    /// `regex_lite` knows only ASCII's classes and cases.
    fn matchable<'t>(&self, expression: &Expression, text: &'t str) -> Option<&'t str> {
        let needs_unicode = [r"\w", r"\W", r"\b", r"\B", r"\s", r"\S", "(?i"]
            .iter()
            .any(|part| expression.pattern.contains(part));
        let is_paid = self.process.analysis.spend(4 + text.len() * expression.pattern.len() / 32);
        (is_paid && (text.is_ascii() || !needs_unicode)).then_some(text)
    }

    /// JavaScript's methods of a string that take an expression.
    pub(super) fn text_with_expression(
        &mut self,
        text: &str,
        name: &str,
        arguments: &Arguments<'a>,
    ) -> Option<Value> {
        let Object::Expression(expression) =
            self.heap.as_object(arguments.positional.first()?.only()?)?.clone()
        else {
            return None;
        };
        match (name, arguments.after_first()) {
            ("match", []) if !expression.is_global => {
                self.expression_method(&expression, "exec", &Arguments::of([Atom::text(text).into()]))
            }
            ("replace" | "replaceAll", [replacement]) => {
                self.replaced(&expression, text, exact(replacement)?)
            }
            _ => None,
        }
    }

    fn replaced(&self, expression: &Expression, text: &str, replacement: &str) -> Option<Value> {
        let is_python = self.language == Language::Python;
        let (mut template, mut chars) = (String::new(), replacement.chars());
        while let Some(c) = chars.next() {
            match c {
                _ if c == if is_python { '\\' } else { '$' } => {
                    template.extend([
                        '$',
                        '{',
                        chars.next().filter(|group| matches!(group, '1'..='9'))?,
                        '}',
                    ]);
                }
                '$' => template.push_str("$$"),
                _ => template.push(c),
            }
        }
        let text = self.matchable(expression, text)?;
        self.process.analysis.spend(text.len() * template.len() / 64).then_some(())?;
        let limit = usize::from(!is_python && !expression.is_global);
        Some(Atom::text(expression.regex("")?.replacen(text, limit, template)).into())
    }

    /// `fnmatch.fnmatch`
    pub(super) fn fits(&self, name: &Value, pattern: &Value) -> Status {
        let ignore_case = self.separators().len() > 1;
        let fits = |(name, pattern): (&str, &str)| {
            self.process.analysis.spend(4 + pattern.len() * name.len() / 32);
            Pattern::new(pattern, Dialect { escape: None, ignore_case, ..Dialect::POSIX }).matches(name)
        };
        exact(name).zip(exact(pattern)).map(fits).into()
    }

    /// `fnmatch.filter`
    pub(super) fn fitting(&mut self, names: &Value, pattern: &Value) -> Value {
        let mut items = self.elements(names);
        items.retain(|name| self.fits(name, pattern).may_succeed());
        let list = self.list_with(items, self.knowledge(names));
        if exact(pattern).is_some() { list } else { self.some_of(&list) }
    }
}
