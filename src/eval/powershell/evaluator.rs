//! The evaluator, and the few moves that every construct is made of.
//!
//! `self.state` is the way that is being followed. A step returns `None` if no way goes on after it:
//! it has left by a jump, or the analysis has halted.

use std::collections::HashMap;
use std::rc::Rc;

use super::list::List;
use super::state::{Location, Output, Scope, State};
use super::value::Value;
use crate::effect::{Cause, Join, OneOf, Site, Source, Status};
use crate::eval::flow::{Flow, cost_of_waiting, join_exits};
use crate::machine::code::Launcher;
use crate::machine::{Analysis, Context, Process};
use crate::syntax::Span;
use crate::world::path::Flavor;
use crate::world::text::Text;

pub struct Evaluator<'a> {
    pub analysis: &'a Analysis<'a>,
    launcher: &'a dyn Launcher,
    /// What the shell itself was started with.
    pub context: Context,
    pub state: State,
    /// The piece of code that is being evaluated.
    pub site: Site,
    /// Ways that have left the usual order, and wait for the construct that catches them.
    pub jumps: Vec<(Jump, State)>,
    /// It was started as `pwsh`, so it is not Windows PowerShell 5.1.
    pub is_seven: bool,
    /// Something reads what is printed here.
    pub wanted: bool,
    /// Inside a `try`, and inside a block with a `trap`.
    pub guarded: bool,
    pub trapped: bool,
    /// Inside `Invoke-Expression`, where an error may leave `$?` true.
    pub evaluating: bool,
    /// The index of the scope that `$script:` names.
    pub script_scope: usize,
    /// The first step that ran code which cannot be followed, or made a drive.
    pub unfollowed: Option<Site>,
    /// A file object was made, so an unknown value may be one.
    pub saw_items: bool,
    pub regexes: HashMap<(Text, bool), Option<Rc<regex_lite::Regex>>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Jump {
    Break(Option<String>),
    Continue(Option<String>),
    Return,
    Throw,
    Exit,
}

impl<'a> Evaluator<'a> {
    pub fn new(process: &Process<'a>, source: &Rc<Source>) -> Self {
        let context = process.context.clone();
        let directory = Rc::clone(&context.directory);
        let state = State {
            changes: process.changes.clone(),
            scopes: vec![Scope::default()],
            environment: context.variables.clone(),
            location: OneOf::just(Location { directory: Rc::clone(&directory), elsewhere: false }),
            process_directory: OneOf::just(directory),
            status: Status::Success,
            output: Output::default(),
        };
        Self {
            analysis: process.analysis,
            launcher: process.launcher,
            is_seven: false,
            wanted: context.output_wanted,
            context,
            state,
            site: Site::whole(source),
            jumps: Vec::new(),
            guarded: false,
            trapped: false,
            evaluating: false,
            script_scope: 0,
            unfollowed: None,
            saw_items: false,
            regexes: HashMap::new(),
        }
    }

    pub fn on_windows(&self) -> bool {
        self.analysis.environment.flavor == Flavor::Windows
    }

    pub fn at<R>(&mut self, span: Span, step: impl FnOnce(&mut Self) -> R) -> R {
        let outer = std::mem::replace(&mut self.site.span, span);
        let result = step(self);
        self.site.span = outer;
        result
    }

    pub fn unknown(&self, cause: Cause) -> Value {
        Value::unknown(self.analysis.unknown(&self.site, cause))
    }

    /// A boolean, or an unknown if it can go either way.
    pub fn boolean(&self, status: Status) -> Value {
        match status {
            Status::Either => self.unknown(Cause::Expression),
            status => Value::Bool(status == Status::Success),
        }
    }

    pub fn location(&mut self) -> Location {
        let location = self.analysis.pick(&self.state.location);
        if self.state.location.only().is_none() {
            self.state.location = OneOf::just(location.clone());
        }
        location
    }

    /// Acts on the file system from the current location.
    pub fn process<R>(&mut self, act: impl FnOnce(&mut Process) -> R) -> R {
        let directory = self.location().directory;
        self.process_in(directory, act)
    }

    pub fn process_in<R>(&mut self, directory: Rc<str>, act: impl FnOnce(&mut Process) -> R) -> R {
        let context = Context {
            site: self.site.clone(),
            directory,
            variables: self.state.environment.clone(),
            input: None,
            output_wanted: self.wanted,
            ..self.context.clone()
        };
        let (analysis, launcher) = (self.analysis, self.launcher);
        act(&mut Process { analysis, launcher, changes: &mut self.state.changes, context })
    }

    pub fn emit(&mut self, value: Value) {
        if self.wanted {
            self.emit_all(List::enumerating(value));
        }
    }

    pub fn emit_all(&mut self, list: List) {
        if self.wanted && self.analysis.spend(list.len()) {
            self.state.output.0.append(list);
        }
    }

    /// Runs a step once for each combination of the values that it picks.
    pub fn ways(&mut self, mut step: impl FnMut(&mut Self) -> Option<Status>) -> Flow<State> {
        self.flows(|this| step(this).map_or(Flow::NONE, |status| this.ending(status)))
    }

    pub fn flows(&mut self, mut step: impl FnMut(&mut Self) -> Flow<State>) -> Flow<State> {
        let (analysis, start) = (self.analysis, self.state.clone());
        Flow::each_way(analysis, &start, |state| step(self.from(state)))
    }

    /// Like `ways`, going on from all of them at once.
    pub fn each_way(&mut self, step: impl FnMut(&mut Self) -> Option<Status>) -> Option<Status> {
        let flow = self.ways(step);
        self.resume(flow)
    }

    pub fn ending(&self, status: Status) -> Flow<State> {
        Flow::new(self.state.clone(), status)
    }

    pub fn from(&mut self, state: State) -> &mut Self {
        self.state = state;
        self
    }

    pub fn resume(&mut self, flow: Flow<State>) -> Option<Status> {
        let (state, status) = flow.merged()?;
        self.state = State { status, ..state };
        Some(status)
    }

    /// Runs a step that may or may not happen, so a way always goes on.
    pub fn maybe<R>(&mut self, step: impl FnOnce(&mut Self) -> Option<R>) -> Option<R> {
        let before = self.state.clone();
        let result = step(self);
        self.state = if result.is_some() { before.join(self.state.clone()) } else { before };
        result
    }

    /// Runs a step as surely as `happens` says.
    pub fn when(
        &mut self,
        happens: Status,
        step: impl FnOnce(&mut Self) -> Option<Status>,
    ) -> Option<Status> {
        match happens {
            Status::Success => step(self),
            Status::Failure => Some(Status::Success),
            Status::Either => {
                Some(self.maybe(step).map_or(Status::Success, |status| status.or(Status::Either)))
            }
        }
    }

    /// What a step prints, kept apart from the output so far.
    pub fn captured<R>(
        &mut self,
        wanted: bool,
        step: impl FnOnce(&mut Self) -> Option<R>,
    ) -> Option<(List, R)> {
        let outer = std::mem::take(&mut self.state.output);
        let was_wanted = std::mem::replace(&mut self.wanted, wanted);
        let mark = self.jumps.len();
        let result = step(self);
        self.wanted = was_wanted;
        self.jumps.iter_mut().skip(mark).for_each(|(_, state)| state.output = outer.clone());
        let printed = std::mem::replace(&mut self.state.output, outer);
        Some((printed.0, result?))
    }

    /// Sends the current way off to whatever catches this jump.
    pub fn jump(&mut self, jump: Jump) {
        self.analysis.spend(cost_of_waiting(self.jumps.len()));
        self.jumps.push((jump, self.state.clone()));
    }

    /// Joins the ways that have jumped since `mark` and land here.
    pub fn land(&mut self, mark: usize, lands: impl Fn(&Jump) -> bool) -> Option<State> {
        let landed = self.jumps.extract_if(mark.min(self.jumps.len()).., |(jump, _)| lands(jump));
        join_exits(self.analysis, landed.map(|(_, state)| state).collect())
    }

    /// Notes code that cannot be followed. Only the full pass can tell whether the command also deletes.
    pub fn note_unfollowable(&mut self) {
        self.note_unknown();
        self.analysis.needed_world();
        self.unfollowed.get_or_insert_with(|| self.site.clone());
    }
}
