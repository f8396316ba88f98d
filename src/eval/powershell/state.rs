//! All that one step hands to the next.

use std::rc::Rc;

use imbl::OrdMap;

use super::list::List;
use super::value::Value;
use crate::effect::{Join, OneOf, Status, TooMany, join_maps};
use crate::eval::flow::Widen;
use crate::eval::unfinished;
use crate::machine::{Changes, Variables};

#[derive(Clone, PartialEq)]
pub struct State {
    pub changes: Changes,
    /// The global one first. Functions, aliases and drives are in them too, as `function:name` and so on.
    pub scopes: Vec<Scope>,
    pub environment: Variables,
    pub location: OneOf<Location>,
    /// Where .NET resolves relative paths. `Set-Location` does not move it.
    pub process_directory: OneOf<Rc<str>>,
    /// `$?`
    pub status: Status,
    pub output: Output,
}

/// By lower-case name.
pub type Scope = OrdMap<Rc<str>, Slot>;

/// What a name holds in one scope. `None` is a way on which this scope does not have it.
#[derive(Clone, Debug, PartialEq)]
pub struct Slot(pub OneOf<Option<Value>>);

#[derive(Clone, Debug, PartialEq)]
pub struct Location {
    /// The latest place in the file system, which is where programs start.
    pub directory: Rc<str>,
    /// The session is on a drive that holds no files.
    pub elsewhere: bool,
}

/// What has been printed so far.
#[derive(Clone, Default)]
pub struct Output(pub List);

/// Printing alone does not keep a loop from coming to rest.
impl PartialEq for Output {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl State {
    /// Forgets whatever a step with this text may have changed. It may call any function, so their text counts too.
    pub fn after_unknown_step(mut self, text: &str) -> Self {
        let values = self.scopes.iter().flat_map(Scope::values).flat_map(|slot| slot.0.possibilities());
        let text = values.fold(text.to_lowercase(), |text, value| match value {
            Some(Value::Block(block)) => {
                text + " " + &block.script.span.slice(&block.source.text).to_lowercase()
            }
            _ => text,
        });
        let assigned = |piece: &'_ str| {
            let name = piece.split_once(':').filter(|(scope, _)| scope.chars().all(char::is_alphabetic));
            unfinished::names(name.map_or(piece, |(_, name)| name)).next().map(Rc::<str>::from)
        };
        for name in text.split('$').skip(1).filter(|piece| !piece.starts_with("env:")).filter_map(assigned) {
            let is_constant = matches!(&*name, "true" | "false" | "null" | "home" | "pwd" | "psscriptroot");
            let innermost = self.scopes.len().saturating_sub(1);
            for (depth, scope) in self.scopes.iter_mut().enumerate() {
                if scope.contains_key(&name) || depth == innermost && !is_constant {
                    scope.insert(Rc::clone(&name), Slot::holding(Value::too_many()));
                }
            }
        }
        if unfinished::may_change_directory(&text) {
            self.location = OneOf::just(Location::too_many());
        }
        self.changes.files.disturbed = true;
        self
    }
}

impl Slot {
    pub fn holding(value: Value) -> Self {
        Self(OneOf::just(Some(value)))
    }
}

impl Join for Slot {
    /// Two lists become one with doubts, or a loop that adds under a condition would double them each turn.
    fn join(self, other: Self) -> Self {
        match (self.0.only(), other.0.only()) {
            (Some(Some(Value::List(ours))), Some(Some(Value::List(theirs)))) => {
                Self::holding(List::clone(ours).join(List::clone(theirs)).into())
            }
            _ => Self(self.0.join(other.0)),
        }
    }
}

impl TooMany for Option<Value> {
    fn too_many() -> Self {
        Some(Value::too_many())
    }

    fn is_too_many(&self) -> bool {
        self.as_ref().is_some_and(Value::is_too_many)
    }
}

impl TooMany for Location {
    fn too_many() -> Self {
        Self { directory: TooMany::too_many(), elsewhere: false }
    }

    fn is_too_many(&self) -> bool {
        self.directory.is_too_many()
    }
}

impl Join for State {
    fn join(self, other: Self) -> Self {
        let absent = || Slot(OneOf::just(None));
        let scopes = self.scopes.into_iter().zip(&other.scopes);
        Self {
            changes: self.changes.join(other.changes),
            scopes: scopes.map(|(ours, theirs)| join_maps(ours, theirs, absent)).collect(),
            environment: self.environment.join(other.environment),
            location: self.location.join(other.location),
            process_directory: self.process_directory.join(other.process_directory),
            status: self.status.join(other.status),
            output: Output(self.output.0.join(other.output.0)),
        }
    }
}

impl Widen for State {
    fn changes(&mut self) -> &mut Changes {
        &mut self.changes
    }

    fn widen(mut self, before: &Self) -> Self {
        for (scope, old) in self.scopes.iter_mut().zip(&before.scopes) {
            let changed = scope.iter().filter(|(name, slot)| old.get(*name).is_some_and(|old| old != *slot));
            let changed: Vec<_> = changed.map(|(name, _)| Rc::clone(name)).collect();
            scope.extend(changed.into_iter().map(|name| (name, Slot::holding(Value::too_many()))));
        }
        for (name, setting) in self.environment.clone().settings() {
            if before.environment.setting(name) != Some(setting) {
                self.environment.put(name, OneOf::just(TooMany::too_many()));
            }
        }
        if self.location != before.location {
            self.location = OneOf::just(Location::too_many());
        }
        if self.process_directory != before.process_directory {
            self.process_directory = OneOf::just(TooMany::too_many());
        }
        self
    }
}

#[cfg(test)]
mod tests;
