//! What a cmd process carries from one command to the next.

use std::rc::Rc;

use super::words::words;
use crate::effect::{Join, OneOf, Site, Status, TooMany};
use crate::eval::flow::Widen;
use crate::eval::sink::Printed;
use crate::eval::unfinished;
use crate::machine::{Analysis, Changes, Process, Setting, Variables};
use crate::world::text::Text;

#[derive(Clone, PartialEq)]
pub struct State {
    pub scope: Scope,
    /// What each `setlocal` of this call has put aside, the first one first.
    pub saved: Vec<Scope>,
    /// The folders that `popd` goes back to, the next one first.
    pub pushed: OneOf<List>,
    /// `%0`, `%1` and so on.
    pub arguments: OneOf<List>,
    /// Known only after a change of directory, where checking it decides what a later delete hits.
    pub error_level: Option<u8>,
    pub changes: Changes,
    pub printed: Printed,
}

/// What `endlocal` restores.
#[derive(Clone, PartialEq)]
pub struct Scope {
    pub variables: Variables,
    pub directory: OneOf<Rc<str>>,
    pub delayed_expansion: Status,
}

#[derive(Clone, Default, PartialEq)]
pub struct List(Rc<[Text]>);

impl State {
    pub fn new(process: &Process, arguments: &List, delayed_expansion: bool) -> Self {
        Self {
            scope: Scope {
                variables: process.context.variables.clone(),
                directory: OneOf::just(Rc::clone(&process.context.directory)),
                delayed_expansion: delayed_expansion.into(),
            },
            saved: Vec::new(),
            pushed: OneOf::just(List::default()),
            arguments: OneOf::just(arguments.clone()),
            error_level: None,
            changes: process.changes.clone(),
            printed: Printed::default(),
        }
    }

    pub fn directory(&mut self, analysis: &Analysis) -> Rc<str> {
        pick_for_good(analysis, &mut self.scope.directory)
    }

    pub fn arguments(&mut self, analysis: &Analysis) -> List {
        pick_for_good(analysis, &mut self.arguments)
    }

    /// Forgets whatever a step with this text may have changed.
    pub fn after_unknown_step(mut self, analysis: &Analysis, text: &str) -> Self {
        let unknown: Rc<str> = TooMany::too_many();
        let names: Vec<&str> = unfinished::names(text).collect();
        let follows_set = |name: &&str| ["set", "a", "p"].iter().any(|word| word.eq_ignore_ascii_case(name));
        for (_, name) in names.iter().zip(names.iter().skip(1)).filter(|(before, _)| follows_set(before)) {
            self.set(analysis, name, &unknown);
        }
        if unfinished::may_change_directory(text) {
            self.scope.directory = OneOf::just(unknown);
            self.pushed = OneOf::just(List::too_many());
        }
        self.changes.files.disturbed = true;
        Self { error_level: None, ..self }
    }

    pub fn has_set(&self, name: &str) -> bool {
        let variables = &self.scope.variables;
        variables.setting(variables.name_ignoring_case(name)).is_some()
    }

    /// `None` if it is unset. Names ignore case on every platform.
    pub fn variable(&mut self, analysis: &Analysis, site: &Site, name: &str) -> Option<Text> {
        let name = self.stored_name(analysis, name);
        let variables = &mut self.scope.variables;
        if let Some(setting) = variables.setting(&name).filter(|setting| setting.only().is_none()) {
            variables.put(&name, OneOf::just(analysis.pick(setting)));
        }
        variables.get(analysis, site, &name)
    }

    /// cmd has no empty variables: that unsets one.
    pub fn set(&mut self, analysis: &Analysis, name: &str, value: &str) {
        let name = self.stored_name(analysis, name);
        match value {
            "" => self.scope.variables.unset(&name),
            _ => self.scope.variables.set(&name, value),
        }
    }

    fn stored_name(&self, analysis: &Analysis, name: &str) -> String {
        let variables = &self.scope.variables;
        analysis.spend(variables.settings().count() / 8);
        let stored = variables.name_ignoring_case(name);
        let shared = || analysis.environment.shared_name(&name.to_ascii_uppercase());
        variables.setting(stored).map_or_else(shared, |_| None).unwrap_or(stored).to_owned()
    }
}

/// Picks a value and keeps to it, so that two reads agree.
fn pick_for_good<T: TooMany>(analysis: &Analysis, value: &mut OneOf<T>) -> T {
    let picked = analysis.pick(value);
    if value.only().is_none() {
        *value = OneOf::just(picked.clone());
    }
    picked
}

impl Join for State {
    fn join(mut self, mut other: Self) -> Self {
        // A way that skipped a `setlocal` keeps what it has when the other ends it.
        let depth = self.saved.len().max(other.saved.len());
        self.saved.resize(depth, self.scope.clone());
        other.saved.resize(depth, other.scope.clone());
        Self {
            scope: self.scope.join(other.scope),
            saved: self.saved.into_iter().zip(other.saved).map(|(ours, theirs)| ours.join(theirs)).collect(),
            pushed: self.pushed.join(other.pushed),
            arguments: self.arguments.join(other.arguments),
            error_level: self.error_level.filter(|_| self.error_level == other.error_level),
            changes: self.changes.join(other.changes),
            printed: self.printed.join(other.printed),
        }
    }
}

impl Join for Scope {
    fn join(self, other: Self) -> Self {
        Self {
            variables: self.variables.join(other.variables),
            directory: self.directory.join(other.directory),
            delayed_expansion: self.delayed_expansion.join(other.delayed_expansion),
        }
    }
}

impl Widen for State {
    fn changes(&mut self) -> &mut Changes {
        &mut self.changes
    }

    fn widen(mut self, before: &Self) -> Self {
        fn give_up<T: TooMany>(value: &mut OneOf<T>, before: &OneOf<T>) {
            if value != before {
                *value = OneOf::just(T::too_many());
            }
        }
        for (name, setting) in self.scope.variables.clone().settings() {
            if before.scope.variables.setting(name) != Some(setting) {
                self.scope.variables.put(name, OneOf::just(Setting::too_many()));
            }
        }
        give_up(&mut self.scope.directory, &before.scope.directory);
        give_up(&mut self.pushed, &before.pushed);
        give_up(&mut self.arguments, &before.arguments);
        self
    }
}

impl List {
    /// A batch file's parameters keep their quotes.
    pub fn arguments(file: &str, tail: &str) -> Self {
        Self([file].into_iter().chain(words(tail)).map(Text::from).collect())
    }

    pub fn items(&self) -> &[Text] {
        &self.0
    }

    pub fn get(&self, index: usize) -> Option<&Text> {
        self.0.get(if self.is_too_many() { 0 } else { index })
    }

    pub fn with_first(&self, item: Text) -> Self {
        if self.is_too_many() {
            self.clone()
        } else {
            Self([item].into_iter().chain(self.0.to_vec()).collect())
        }
    }

    pub fn without(&self, index: usize) -> Self {
        let kept = self.0.iter().enumerate().filter(|(at, _)| *at != index || self.is_too_many());
        Self(kept.map(|(_, item)| item.clone()).collect())
    }
}

impl TooMany for List {
    fn too_many() -> Self {
        Self([TooMany::too_many()].into())
    }

    fn is_too_many(&self) -> bool {
        matches!(&*self.0, [only] if only.is_too_many())
    }
}

#[cfg(test)]
mod tests;
