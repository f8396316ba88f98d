//! All that one step hands to the next.

use std::rc::Rc;

use imbl::OrdMap;

use super::list::List;
use super::value::Value;
use crate::effect::{Join, OneOf, Status, TooMany, join_maps};
use crate::eval::flow::Widen;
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
