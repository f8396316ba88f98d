//! Local variables. A shell's scope is dynamic: a variable holds its innermost value, and each scope keeps what it hides.

use std::rc::Rc;

use imbl::{OrdMap, OrdSet};

use super::state::{Saved, ShellState, State};
use crate::effect::{Join, OneOf, Status};
use crate::machine::Setting;

#[derive(Clone, PartialEq)]
pub struct Scope {
    /// If not, it holds the assignments in front of a command.
    is_function: bool,
    hidden: OrdMap<Rc<str>, Saved>,
    /// Those that were made local along some ways only.
    in_doubt: OrdSet<Rc<str>>,
}

impl ShellState {
    /// Gives what `leave_scopes` needs to come back here.
    pub fn enter_scope(&mut self, is_function: bool) -> usize {
        self.scopes.push(Scope { is_function, hidden: OrdMap::new(), in_doubt: OrdSet::new() });
        self.scopes.len() - 1
    }

    pub fn leave_scopes(&mut self, depth: usize) {
        for scope in self.scopes.split_off(depth.min(self.scopes.len())).iter().rev() {
            for (name, saved) in &scope.hidden {
                let kept = scope.in_doubt.contains(name).then(|| self.save(name));
                self.restore(name, &kept.into_iter().fold(saved.clone(), Join::join));
            }
        }
    }

    /// Makes a variable local to the innermost scope of this kind. `false` if it was already.
    pub fn hide(&mut self, name: &str, in_function: bool) -> bool {
        let saved = self.save(name);
        let scope = self.scopes.iter_mut().rfind(|scope| scope.is_function == in_function);
        scope.filter(|scope| !scope.hidden.contains_key(name)).is_some_and(|scope| {
            scope.hidden.insert(name.into(), saved);
            true
        })
    }

    /// bash keeps the value of `x=1 export x`, and that of `x=1 f` if `f` makes it read-only.
    pub fn may_outlast_command(&mut self, name: &str) {
        let holds = |scope: &Scope| scope.hidden.contains_key(name);
        let Some(front) = self.scopes.iter().rposition(|scope| !scope.is_function && holds(scope)) else {
            return;
        };
        for scope in self.scopes.iter_mut().skip(front).filter(|scope| holds(scope)) {
            scope.in_doubt.insert(name.into());
        }
    }

    /// In bash, unsetting a caller's local brings back the variable that it hid. `false` if `name` is no such local.
    pub fn reveal(&mut self, name: &str) -> bool {
        let own = self.scopes.iter().rposition(|scope| scope.is_function);
        let holder = self.scopes.iter().rposition(|scope| scope.hidden.contains_key(name));
        let Some(depth) = holder.filter(|depth| Some(*depth) != own) else { return false };
        // In `x=1 f`, a local `x` of `f` takes the place of the one in front, so both go.
        let is_function = |depth| self.scopes.get(depth).is_some_and(|scope: &Scope| scope.is_function);
        let front = depth.checked_sub(1).filter(|front| is_function(depth) && !is_function(*front));
        for depth in [depth].into_iter().chain(front) {
            if let Some(saved) = self.scopes.get_mut(depth).and_then(|scope| scope.hidden.remove(name)) {
                self.restore(name, &saved);
            }
        }
        true
    }

    /// Once a local of bash's is unset, programs get the exported variable that it hides.
    pub fn unexport(&mut self, name: &str) {
        let hidden = self.scopes.iter().rev().find_map(|scope| scope.hidden.get(name)?.exported.clone());
        let unset = OneOf::just(Setting::Unset);
        self.exported
            .put(name, hidden.filter(|_| !self.options.is_zsh()).into_iter().fold(unset, Join::join));
    }

    /// Does the variable have its value from an assignment in front of a command?
    pub fn is_temporary(&self, name: &str) -> Status {
        let holders = self.scopes.iter().filter(|scope| scope.hidden.contains_key(name));
        holders.fold(Status::Failure, |outer, scope| match scope.is_function {
            true if scope.in_doubt.contains(name) => outer.and(Status::Either),
            is_function => (!is_function).into(),
        })
    }

    /// Runs `change` on the global variable of this name, whatever hides it.
    pub fn with_global<R>(self: &mut State, name: &str, change: impl FnOnce(&mut State) -> R) -> R {
        let outermost = self
            .scopes
            .iter()
            .enumerate()
            .find_map(|(depth, scope)| Some((depth, scope.hidden.get(name)?.clone())));
        let Some((depth, global)) = outermost else { return change(self) };
        let local = self.save(name);
        self.restore(name, &global);
        let result = change(self);
        let global = self.save(name);
        if let Some(scope) = self.scopes.get_mut(depth) {
            scope.hidden.insert(name.into(), global);
        }
        self.restore(name, &local);
        result
    }
}

/// A way on which a variable was not made local keeps the value that it has.
pub fn joined(ours: &State, theirs: &State) -> Vec<Scope> {
    let join = |(left, right): (&Scope, &Scope)| {
        let mut joined = left.clone();
        if left != right {
            let side = |state: &State, scope: &Scope, name: &str| {
                scope.hidden.get(name).cloned().unwrap_or_else(|| state.save(name))
            };
            for name in left.hidden.keys().chain(right.hidden.keys()) {
                let is_certain = [left, right]
                    .iter()
                    .all(|scope| scope.hidden.contains_key(name) && !scope.in_doubt.contains(name));
                joined.in_doubt.extend((!is_certain).then(|| Rc::clone(name)));
                joined.hidden.insert(Rc::clone(name), side(ours, left, name).join(side(theirs, right, name)));
            }
        }
        joined
    };
    ours.scopes.iter().zip(&theirs.scopes).map(join).collect()
}
