//! Variables: scopes, the environment, and the ones that PowerShell sets itself.

use std::rc::Rc;

use super::evaluator::Evaluator;
use super::list::List;
use super::state::Slot;
use super::value::Value;
use crate::effect::{Cause, OneOf, Status};
use crate::world::mark::Hole;

/// Assigning to one is an error that leaves it as it was, and the script goes on.
const READ_ONLY: &[&str] = &[
    "home",
    "pid",
    "pshome",
    "host",
    "true",
    "false",
    "error",
    "executioncontext",
    "shellid",
    "psculture",
    "psuiculture",
    "psedition",
    "psversiontable",
];

/// Where a variable's name says that it lives.
enum Home<'n> {
    Environment(&'n str),
    /// The innermost scope to look in, and the key.
    Scope(usize, String),
}

impl Evaluator<'_> {
    fn home_of<'n>(&self, name: &'n str) -> Home<'n> {
        let local = self.state.scopes.len() - 1;
        let (prefix, rest) = name.split_once(':').unwrap_or(("local", name));
        match prefix.to_ascii_lowercase().as_str() {
            "env" => Home::Environment(rest),
            "global" => Home::Scope(0, rest.to_lowercase()),
            "script" => Home::Scope(self.script_scope.min(local), rest.to_lowercase()),
            "local" | "private" | "using" | "variable" => Home::Scope(local, rest.to_lowercase()),
            _ => Home::Scope(local, name.to_lowercase()),
        }
    }

    /// The value, and the scope that has it. It chooses, and keeps to its choice.
    fn find(&mut self, innermost: usize, key: &str) -> Option<(usize, Value)> {
        let analysis = self.analysis;
        self.state.scopes.iter_mut().enumerate().take(innermost + 1).rev().find_map(|(index, scope)| {
            let slot = scope.get(key)?;
            let value = analysis.pick(&slot.0);
            if slot.0.only().is_none() {
                scope.insert(key.into(), Slot(OneOf::just(value.clone())));
            }
            Some((index, value?))
        })
    }

    /// What the command itself has stored under a lower-case key.
    pub fn lookup(&mut self, key: &str) -> Option<Value> {
        self.find(self.state.scopes.len() - 1, key).map(|(_, value)| value)
    }

    pub fn store(&mut self, scope: usize, key: &str, value: Value) {
        if let Some(scope) = self.state.scopes.get_mut(scope) {
            scope.insert(key.into(), Slot::holding(value));
        }
    }

    pub fn store_here(&mut self, key: &str, value: Value) {
        self.store(self.state.scopes.len() - 1, key, value);
    }

    /// The scope that a name such as `global:x` is set in, and its key.
    pub fn scoped(&self, name: &str) -> (usize, String) {
        match self.home_of(name) {
            Home::Scope(scope, key) => (scope, key),
            Home::Environment(_) => (self.state.scopes.len() - 1, name.to_lowercase()),
        }
    }

    pub fn variable(&mut self, name: &str) -> Value {
        match self.home_of(name) {
            Home::Environment(name) => self.environment_variable(name),
            Home::Scope(scope, key) => (self.find(scope, &key).map(|(_, value)| value))
                .or_else(|| self.automatic(&key))
                .unwrap_or_else(|| self.unknown(Cause::Variable(name.into()))),
        }
    }

    pub fn environment_variable(&self, name: &str) -> Value {
        self.state.environment.get(self.analysis, &self.site, name).map_or(Value::Null, Value::Text)
    }

    fn automatic(&mut self, key: &str) -> Option<Value> {
        Some(match key {
            "null" | "_" => Value::Null,
            "psitem" => self.variable("_"),
            "true" => Value::Bool(true),
            "false" | "whatifpreference" => Value::Bool(false),
            "?" if self.evaluating => self.boolean(self.state.status.or(Status::Either)),
            "?" => self.boolean(self.state.status),
            "home" => Value::text(self.analysis.environment.home()?.spelled()),
            "pwd" => self.current_location(),
            "pid" => Value::text(self.analysis.hole(&self.context.site, Hole::Number, 0).to_string()),
            "erroractionpreference" => Value::text("Continue"),
            "iswindows" if !self.on_windows() => Value::Bool(false),
            "islinux" | "ismacos" if self.on_windows() => Value::Bool(false),
            "pscmdlet" => Value::type_named("PSCmdlet"),
            "args" | "input" => List::default().into(),
            _ => return None,
        })
    }

    pub fn set_variable(&mut self, name: &str, value: Value) -> Status {
        self.note_variable(name);
        match self.home_of(name) {
            Home::Environment(name) => self.set_environment_variable(name, &value),
            Home::Scope(_, key) if key == "null" => {}
            Home::Scope(_, key) if READ_ONLY.contains(&key.as_str()) => return Status::Failure,
            Home::Scope(scope, key) => self.store(scope, &key, value),
        }
        Status::Success
    }

    pub fn set_environment_variable(&mut self, name: &str, value: &Value) {
        let text = self.text(value);
        let environment = &self.state.environment;
        let name = if self.on_windows() { environment.name_ignoring_case(name) } else { name }.to_owned();
        match text.marked() {
            "" => self.state.environment.unset(&name),
            text => self.state.environment.set(&name, text),
        }
    }

    /// Makes a variable unknown again, in the given scope and all around it.
    pub fn forget(&mut self, innermost: usize, key: &str) {
        self.state.scopes.iter_mut().take(innermost + 1).for_each(|scope| _ = scope.remove(key));
    }

    /// Changes a list or table in place: every variable that holds it sees the change.
    pub fn update_object(&mut self, old: &Value, new: &Value) {
        let is_old = |value: &Option<Value>| value.as_ref().is_some_and(|value| value.is_same_object(old));
        for scope in &mut self.state.scopes {
            self.analysis.spend(scope.len() / 8);
            let holders = scope.iter().filter(|(_, slot)| slot.0.possibilities().iter().any(is_old));
            let updated: Vec<(Rc<str>, Slot)> = holders
                .map(|(name, slot)| {
                    let swap =
                        |value: &Option<Value>| if is_old(value) { Some(new.clone()) } else { value.clone() };
                    (Rc::clone(name), Slot(slot.0.map(swap)))
                })
                .collect();
            scope.extend(updated);
        }
    }

    /// Runs a step with `$_` set.
    pub fn with_current<R>(&mut self, value: &Value, step: impl FnOnce(&mut Self) -> R) -> R {
        let outer = self.state.scopes.last().and_then(|scope| scope.get("_")).cloned();
        self.store_here("_", value.clone());
        let result = step(self);
        if let Some(scope) = self.state.scopes.last_mut() {
            match outer {
                Some(outer) => scope.insert("_".into(), outer),
                None => scope.remove("_"),
            };
        }
        result
    }

    /// Sets the variables that tell a script where it is. Outside a script file they are empty.
    pub fn describe_script(&mut self, file: Option<&str>) {
        let path = file.map(|file| self.process(|process| process.absolute(file))).unwrap_or_default();
        let (folder, name) = (self.parent_of(&path), Value::text(super::paths::leaf(&path)));
        let path = Value::text(path);
        let command = Value::record([
            ("Path", path.clone()),
            ("Source", path.clone()),
            ("Definition", path.clone()),
            ("Name", name),
        ]);
        let how = self.unknown(Cause::Variable("MyInvocation".into()));
        self.store_here("myinvocation", Value::record([("MyCommand", command), ("InvocationName", how)]));
        self.store_here("psscriptroot", Value::text(folder));
        self.store_here("pscommandpath", path);
    }
}
