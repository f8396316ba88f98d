//! All that one way through a script has built up. Cloning is cheap, and joining costs only the difference.

use std::rc::Rc;

use imbl::OrdMap;
use imbl::ordmap::DiffItem;

use super::options::{Opt, Options};
use super::scope::{self, Scope};
use super::variable::{Array, Attributes, Held, Variable};
use crate::effect::{Extent, Join, OneOf, Source, Status, Stream, TooMany, join_maps};
use crate::eval::flow::Widen;
use crate::eval::sink::Printed;
use crate::machine::code::Code;
use crate::machine::{Analysis, Changes, Process, Setting, Variables};
use crate::syntax::bash::ast::Command;

/// State that scripts cannot name is kept among the variables, under names that no variable can have.
pub const ARGUMENTS: &str = "@";
pub const DIRECTORY_STACK: &str = "(pushd)";
/// How far into a word such as `-abc` the last `getopts` got, after the `OPTIND` that it left.
pub const GETOPTS_POSITION: &str = "(getopts)";
/// The signal under which a function's own trap is kept: `RETURN` in bash, and `EXIT` in zsh.
pub const FUNCTION_EXIT: &str = "(return)";

/// States are moved all the time. Unboxed, their copies filled 100 KB of stack, and the hook pays for each new page.
pub type State = Box<ShellState>;

#[derive(Clone, PartialEq)]
pub struct ShellState {
    pub changes: Changes,
    pub directory: OneOf<Directory>,
    /// Go through `variable` and `put`, which keep `exported` in step.
    pub variables: OrdMap<Rc<str>, Variable>,
    pub exported: Variables,
    /// The innermost last.
    pub scopes: Vec<Scope>,
    /// Aliases are here too, under keys that no function can have.
    pub functions: OrdMap<Rc<str>, OneOf<Definition>>,
    /// By signal.
    pub traps: OrdMap<Rc<str>, OneOf<Definition>>,
    pub options: Options,
    /// `$?`
    pub status: Status,
    pub input: Option<Input>,
    pub printed: Printed,
}

#[derive(Clone, PartialEq)]
pub struct Directory {
    /// What paths are looked up from. It stays put when a link that led here is removed.
    pub physical: Rc<str>,
    /// What `pwd` says, and what `cd ..` goes by.
    pub logical: Rc<str>,
}

impl Directory {
    pub fn at(path: Rc<str>) -> OneOf<Self> {
        OneOf::just(Self { physical: Rc::clone(&path), logical: path })
    }
}

impl TooMany for Directory {
    fn too_many() -> Self {
        Self { physical: TooMany::too_many(), logical: TooMany::too_many() }
    }

    fn is_too_many(&self) -> bool {
        self.physical.is_too_many()
    }
}

/// A variable as it was, to be put back later.
#[derive(Clone, PartialEq)]
pub struct Saved {
    variable: Option<Variable>,
    pub exported: Option<OneOf<Setting>>,
}

impl Join for Saved {
    fn join(self, other: Self) -> Self {
        let inherited = || Variable::holding(Held::Inherited);
        let variable = match (self.variable, other.variable) {
            (None, None) => None,
            (ours, theirs) => {
                let (ours, theirs) = (ours.unwrap_or_else(inherited), theirs.unwrap_or_else(inherited));
                // Two arrays stay apart. If they were merged, what a scope gives back would depend on the order of the joins.
                let held = ours.held.clone().join(theirs.held.clone());
                Some(Variable { held, ..ours.join(theirs) })
            }
        };
        let untouched = || OneOf::just(Setting::Inherited);
        let exported = match (self.exported, other.exported) {
            (None, None) => None,
            (ours, theirs) => Some(ours.unwrap_or_else(untouched).join(theirs.unwrap_or_else(untouched))),
        };
        Self { variable, exported }
    }
}

/// A function, an alias, or a trap's action.
#[derive(Clone, Debug)]
pub enum Definition {
    Undefined,
    Parsed(Rc<Command>, Rc<Source>),
    /// Parsed when it runs.
    Text(Rc<str>, crate::effect::Site),
    TooMany,
}

impl PartialEq for Definition {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Parsed(ours, _), Self::Parsed(theirs, _)) => Rc::ptr_eq(ours, theirs) || ours == theirs,
            (Self::Text(ours, _), Self::Text(theirs, _)) => ours == theirs,
            (ours, theirs) => std::mem::discriminant(ours) == std::mem::discriminant(theirs),
        }
    }
}

impl TooMany for Definition {
    fn too_many() -> Self {
        Self::TooMany
    }

    fn is_too_many(&self) -> bool {
        matches!(self, Self::TooMany)
    }
}

/// Standard input, and how far `read` has got in it.
#[derive(Clone, PartialEq)]
pub struct Input {
    pub stream: Stream,
    pub position: usize,
}

impl Input {
    pub fn new(stream: Stream) -> Self {
        Self { stream, position: 0 }
    }

    /// What a program finds, such as the `cat` of `{ read header; cat; }`.
    pub fn for_program(&self) -> Stream {
        const MAX_COPIED_BYTES: usize = 1024;
        match self.stream.text.unread(self.position) {
            rest if self.position > 0 && self.stream.is_whole() && rest.len() <= MAX_COPIED_BYTES => {
                Stream { text: rest.into(), ..self.stream.clone() }
            }
            _ => self.remaining(),
        }
    }

    /// Once some is read, the whole stands in for the rest: copying the rest on each turn of a loop would be quadratic.
    pub fn remaining(&self) -> Stream {
        match self.position {
            0 => self.stream.clone(),
            read if read == self.stream.text.size() => Stream::default(),
            _ => self.stream.clone().with_extent(Extent::ANY_PART),
        }
    }
}

impl Join for Input {
    fn join(self, other: Self) -> Self {
        if self == other { self } else { Self::new(self.remaining().join(other.remaining())) }
    }
}

impl ShellState {
    pub fn new(process: &Process, code: &Code, options: Options) -> State {
        let mut state = Box::new(Self {
            changes: process.changes.clone(),
            directory: Directory::at(Rc::clone(&process.context.directory)),
            variables: OrdMap::new(),
            exported: process.context.variables.clone(),
            scopes: Vec::new(),
            functions: OrdMap::new(),
            traps: OrdMap::new(),
            options,
            status: Status::Success,
            input: process.context.input.clone().map(Input::new),
            printed: Printed::default(),
        });
        let physical = Rc::clone(&process.context.directory);
        let spelled = state.exported.setting("PWD").and_then(|_| process.variable("PWD"));
        match spelled.filter(|logical| process.real_path(logical.marked()) == *physical) {
            Some(logical) => {
                state.directory = OneOf::just(Directory { physical, logical: logical.marked().into() })
            }
            None => state.exported.restore("PWD", None),
        }
        // A shell does not take these from its environment.
        for name in ["IFS", "OPTIND"].into_iter().filter(|name| state.exported.setting(name).is_some()) {
            state.variables.insert(name.into(), Variable::holding(Held::Inherited));
        }
        if !options.is_zsh()
            && ["BASHOPTS", "POSIXLY_CORRECT", "SHELLOPTS"].iter().any(|name| state.may_export(name))
        {
            state.options.set(Opt::Unmodelled, Status::Success);
        }
        if !code.arguments.is_empty() {
            state.set_arguments(Array::of(&code.arguments));
        }
        for (name, value) in
            [("0", code.name.as_ref().or(code.file.as_ref())), ("BASH_SOURCE", code.file.as_ref())]
        {
            state.variables.extend(value.map(|value| (name, Variable::holding(Held::text(value)))));
        }
        state
    }

    pub fn with_status(mut self: State, status: Status) -> State {
        self.status = status;
        self
    }

    pub fn with_input(mut self: State, input: Option<Input>) -> State {
        self.input = input;
        self
    }

    pub fn pick_directory(&mut self, analysis: &Analysis) -> Directory {
        if let Some(only) = self.directory.only() {
            return only.clone();
        }
        let directory = analysis.pick(&self.directory);
        self.directory = OneOf::just(directory.clone());
        directory
    }

    /// Is the option on? In doubt it picks, for good.
    pub fn pick_option(&mut self, analysis: &Analysis, option: Opt) -> bool {
        if self.options.get(option) == Status::Either {
            self.options.set(option, analysis.either().into());
        }
        self.options.get(option) == Status::Success
    }

    /// One that the script has not touched holds what the environment has, and is exported if that is set by the command.
    pub fn variable(&self, name: &str) -> Variable {
        match (self.variables.get(name), self.exported.setting(name)) {
            (Some(variable), _) => variable.clone(),
            (None, Some(setting)) => {
                Variable { held: setting.map(|setting| setting.into()), attributes: Attributes::EXPORTED }
            }
            (None, None) => Variable::holding(Held::Inherited),
        }
    }

    /// Picks one of the things that a variable may hold, for good.
    pub fn pick(&mut self, analysis: &Analysis, name: &str) -> Held {
        let variable = self.variable(name);
        if let Some(only) = variable.held.only() {
            return only.clone();
        }
        let held = analysis.pick(&variable.held);
        self.put(name, Variable { held: OneOf::just(held.clone()), ..variable });
        held
    }

    pub fn put(&mut self, name: &str, variable: Variable) {
        if variable.attributes.has(Attributes::EXPORTED) {
            let mut setting = variable.held.map(Held::exported);
            if variable.attributes.has(Attributes::EXPORT_IN_DOUBT) {
                setting = setting
                    .join(self.exported.setting(name).cloned().unwrap_or(OneOf::just(Setting::Inherited)));
            }
            self.exported.put(name, setting);
        }
        self.variables.insert(name.into(), variable);
    }

    /// Sets a value as it is, and keeps the attributes.
    pub fn hold(&mut self, name: &str, held: Held) {
        self.put(name, Variable { held: OneOf::just(held), ..self.variable(name) });
    }

    /// Has the script itself given the variable a value, or unset it?
    pub fn has_touched(&self, name: &str) -> bool {
        self.variables.contains_key(name) || self.exported.setting(name).is_some()
    }

    /// Has the command itself put the variable into the environment?
    pub fn may_export(&self, name: &str) -> bool {
        self.exported.setting(name).is_some_and(|setting| setting.only() != Some(&Setting::Unset))
    }

    pub fn arguments(&mut self, analysis: &Analysis) -> Array {
        self.pick(analysis, ARGUMENTS).into_array()
    }

    pub fn set_arguments(&mut self, arguments: Array) {
        self.hold(ARGUMENTS, Held::Array(arguments));
    }

    pub fn save(&self, name: &str) -> Saved {
        Saved { variable: self.variables.get(name).cloned(), exported: self.exported.setting(name).cloned() }
    }

    pub fn restore(&mut self, name: &str, saved: &Saved) {
        match &saved.variable {
            Some(variable) => drop(self.variables.insert(name.into(), variable.clone())),
            None => drop(self.variables.remove(name)),
        }
        self.exported.restore(name, saved.exported.clone());
    }
}

impl Join for State {
    fn join(mut self, other: Self) -> Self {
        let undefined = || OneOf::just(Definition::Undefined);
        let mut variables = self.variables.clone();
        for name in differing(&self.variables, &other.variables) {
            let (ours, theirs) = (self.variable(&name), other.variable(&name));
            let joined = match &*name {
                // Their order matters, so they are not merged as other arrays are.
                ARGUMENTS | DIRECTORY_STACK => Variable { held: ours.held.join(theirs.held), ..ours },
                _ => ours.join(theirs),
            };
            variables.insert(name, joined);
        }
        let scopes = scope::joined(&self, &other);
        *self = ShellState {
            changes: self.changes.join(other.changes),
            directory: self.directory.join(other.directory),
            variables,
            exported: self.exported.join(other.exported),
            scopes,
            functions: join_maps(self.functions, &other.functions, undefined),
            traps: join_maps(self.traps, &other.traps, undefined),
            options: self.options.join(other.options),
            status: self.status.join(other.status),
            input: self.input.zip(other.input).map(|(ours, theirs)| ours.join(theirs)),
            printed: self.printed.join(other.printed),
        };
        self
    }
}

impl Widen for State {
    fn changes(&mut self) -> &mut Changes {
        &mut self.changes
    }

    fn widen(mut self, before: &Self) -> Self {
        for name in differing(&self.variables, &before.variables) {
            self.put(&name, self.variable(&name).widened());
        }
        if self.directory != before.directory {
            self.directory = OneOf::just(TooMany::too_many());
        }
        self
    }
}

fn differing(ours: &OrdMap<Rc<str>, Variable>, theirs: &OrdMap<Rc<str>, Variable>) -> Vec<Rc<str>> {
    if ours.ptr_eq(theirs) {
        return Vec::new();
    }
    let name = |difference| match difference {
        DiffItem::Add(name, _) | DiffItem::Remove(name, _) | DiffItem::Update { old: (name, _), .. } => {
            Rc::clone(name)
        }
    };
    ours.diff(theirs).map(name).collect()
}

#[cfg(test)]
mod tests;
