//! make's variables, and the expansion of references to them.

use super::Make;
use crate::effect::Status;
use crate::syntax::make::{self, Assignment, Operator, Piece};
use crate::world::mark::Marked;
use crate::world::path::Flavor;
use crate::world::text::Text;

/// A later one beats an earlier one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    File,
    CommandLine,
    Override,
}

#[derive(Clone)]
pub struct Variable {
    pub text: Text,
    /// The text is expanded at each use.
    is_deferred: bool,
    pub origin: Origin,
}

const BUILT_IN: &[(&str, &str)] =
    &[("AR", "ar"), ("CC", "cc"), ("CXX", "g++"), ("MAKE", "make"), ("RM", "rm -f"), ("SHELL", "/bin/sh")];

impl Make<'_> {
    pub(super) fn set(&mut self, name: &str, text: impl Into<Text>, origin: Origin) {
        self.variables.insert(name.to_owned(), Variable { text: text.into(), is_deferred: false, origin });
    }

    /// Runs a step, and then gives these variables their old values back.
    pub(super) fn restoring<R>(&mut self, names: &[impl AsRef<str>], step: impl FnOnce(&mut Self) -> R) -> R {
        let old: Vec<Option<Variable>> =
            names.iter().map(|name| self.variables.get(name.as_ref()).cloned()).collect();
        let result = step(self);
        for (name, old) in names.iter().zip(old) {
            match old {
                Some(old) => self.variables.insert(name.as_ref().to_owned(), old),
                None => self.variables.remove(name.as_ref()),
            };
        }
        result
    }

    /// `happens` is `Either` under a condition that is not known.
    pub(super) fn assign(&mut self, assignment: &Assignment, origin: Origin, happens: Status) {
        let name = self.expand(&assignment.name);
        let origin = if assignment.overrides { Origin::Override } else { origin };
        self.exported.extend(assignment.exports.then(|| name.clone()));
        let old = self.lookup(&name);
        if old.as_ref().is_some_and(|old| old.origin > origin || assignment.operator == Operator::Default) {
            return;
        }
        let value = assignment.value.as_str();
        let (text, is_deferred) = match (assignment.operator, &old) {
            (Operator::Append, Some(old)) => {
                let more = if old.is_deferred { value.to_owned() } else { self.expand(value) };
                (
                    [old.text.marked(), if old.text.is_empty() { "" } else { " " }, &more].concat(),
                    old.is_deferred,
                )
            }
            (Operator::Immediate, _) => (self.expand(value), false),
            (Operator::Shell, _) => (self.expand(&format!("$(shell {value})")), false),
            _ => (value.to_owned(), true),
        };
        let may_differ = happens != Status::Success
            && assignment.operator != Operator::Append
            && old.is_none_or(|old| old.text != *text.as_str());
        self.process.analysis.spend_on_text(text.len());
        let text = if may_differ { self.unknown() } else { text };
        self.variables.insert(name, Variable { text: text.into(), is_deferred, origin });
    }

    pub(super) fn set_by_the_command(&self, name: &str) -> Option<Text> {
        self.process.context.variables.setting(name).and_then(|_| self.process.variable(name))
    }

    /// Makefiles leave many variables for the environment to set, such as `CFLAGS` and `V`, and it seldom does. So one
    /// that we cannot see there counts as missing.
    pub(super) fn lookup(&self, name: &str) -> Option<Variable> {
        if let Some(variable) = self.variables.get(name) {
            return Some(variable.clone());
        }
        let environment = self.process.analysis.environment;
        let text = match name {
            "CURDIR" | "PWD" => Text::from(&*self.process.context.directory),
            "OS" if environment.flavor == Flavor::Windows => "Windows_NT".into(),
            _ if environment.shared_name(name).is_some() => self.process.variable(name)?,
            _ => self
                .set_by_the_command(name)
                .or_else(|| Some(BUILT_IN.iter().find(|(known, _)| *known == name)?.1.into()))?,
        };
        Some(Variable { text, is_deferred: false, origin: Origin::File })
    }

    pub(super) fn value(&mut self, name: &str) -> Option<String> {
        let variable = self.lookup(name)?;
        Some(if variable.is_deferred {
            self.expand(variable.text.marked())
        } else {
            variable.text.to_string()
        })
    }

    pub(super) fn expand(&mut self, text: &str) -> String {
        if !text.contains('$') {
            return text.to_owned();
        }
        let analysis = self.process.analysis;
        let (mut expanded, mut pieces) = (String::new(), make::pieces(text).peekable());
        while let Some(piece) =
            pieces.next().filter(|_| analysis.spend(1) && analysis.spend_on_text(expanded.len()))
        {
            match piece {
                Piece::Text(text) => expanded.push_str(text),
                Piece::Reference(reference) => {
                    let value = analysis.deeper(|| self.reference(reference)).flatten();
                    expanded += &value.unwrap_or_else(|| self.missing(reference, pieces.peek()));
                }
            }
        }
        expanded
    }

    /// The value of a variable that nothing sets. `$(OUT)/app` makes sense only if the environment sets `OUT`, so there
    /// it is unknown. In `rm -rf $(OUT)/*` it is empty, since that is the disaster to catch.
    fn missing(&self, name: &str, next: Option<&Piece>) -> String {
        let below = match next {
            Some(Piece::Text(text)) if name != "DESTDIR" => text.strip_prefix('/'),
            _ => None,
        };
        let takes_all = |below: &str| {
            below.strip_prefix('*').is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
        };
        match below {
            Some(below) if !(self.is_complete && takes_all(below)) => self.unknown(),
            _ => String::new(),
        }
    }

    /// `None` for a variable that is not set.
    fn reference(&mut self, reference: &str) -> Option<String> {
        if let Some((function, arguments)) =
            reference.split_once([' ', '\t']).filter(|(name, _)| !name.contains(['$', ':']))
        {
            return Some(self.function(function, arguments.trim_start()));
        }
        let name = self.expand(reference);
        if name.unknown().is_some() {
            return Some(self.unknown());
        }
        let Some((name, (from, to))) =
            name.split_once(':').and_then(|(name, rule)| Some((name, rule.split_once('=')?)))
        else {
            return self.value(&name);
        };
        let start = if from.contains('%') { "" } else { "%" };
        Some(super::functions::substituted(
            &format!("{start}{from}"),
            &format!("{start}{to}"),
            &self.value(name)?,
        ))
    }
}
