//! Calls, and the functions that the code defines.

use std::cell::RefCell;
use std::collections::HashSet;

use super::library::{self, Behaviour};
use super::scope::Frame;
use super::value::{Atom, Knowledge, Value};
use super::{Interpreter, takes_the_rest};
use crate::effect::{Join, Site};
use crate::syntax::inline::Language;
use crate::syntax::inline::ast::{Function, Jump, Kind, Link, LinkKind, Node};

/// A function that has had no consequence in this many calls is not followed again.
const MAX_IDLE_CALLS: usize = 8;

/// Calls from code that may never run only decide whether a checkpoint is taken, so few are followed.
const MAX_DORMANT_CALLS: usize = 2;

pub struct Closure<'a> {
    function: &'a Function,
    frame: Frame,
    called: bool,
}

/// The calls of one function's text, through whichever closure.
#[derive(Default)]
pub struct History {
    /// How many are under way.
    running: usize,
    /// One call within itself, with any arguments at all, stands for every other such call.
    has_recursed: bool,
    idle_calls: usize,
    dormant_calls: usize,
    /// How many folders had been listed when the innermost call began.
    listings: usize,
}

/// The functions that an earlier run saw being called. If this run lists a folder and finds it empty, it has no call
/// of them, but that does not make them handlers.
pub type Called = RefCell<HashSet<*const Function>>;

/// What a call may give.
#[derive(Default)]
pub struct Results {
    pub returned: Option<Value>,
    pub yielded: Option<Vec<Value>>,
}

#[derive(Clone, Default)]
pub struct Arguments<'a> {
    pub positional: Vec<Value>,
    pub keywords: Vec<(&'a str, Value)>,
    /// There may be more than these.
    pub open: bool,
    /// The record whose method is called.
    pub receiver: Option<Value>,
}

impl Arguments<'_> {
    pub fn of(positional: impl IntoIterator<Item = Value>) -> Self {
        Self { positional: positional.into_iter().collect(), ..Self::default() }
    }

    pub fn unknown() -> Self {
        Self { open: true, ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.positional.is_empty() && self.keywords.is_empty() && !self.open
    }

    fn values(&self) -> impl Iterator<Item = &Value> {
        self.positional.iter().chain(self.keywords.iter().map(|(_, value)| value))
    }

    pub fn keyword(&self, name: &str) -> Option<&Value> {
        self.keywords.iter().find(|(keyword, _)| *keyword == name).map(|(_, value)| value)
    }

    /// The argument that Python's libraries take first, under whichever name.
    pub fn first(&self) -> Value {
        let named =
            || ["path", "name", "args", "cmd", "command", "src"].iter().find_map(|name| self.keyword(name));
        self.positional.first().or_else(named).cloned().unwrap_or_else(|| Atom::Unknown.into())
    }

    pub fn after_first(&self) -> &[Value] {
        self.positional.get(1..).unwrap_or_default()
    }
}

impl<'a> Interpreter<'a> {
    pub(super) fn chain(&mut self, first: &'a Node, mut links: &'a [Link]) -> Value {
        let mut value = self.evaluate(first);
        while let Some(link) = links.split_off_first().filter(|_| self.flow.jump.is_none()) {
            self.process.analysis.spend(1);
            value = match (&link.kind, links.first()) {
                (LinkKind::Member(name), Some(call @ Link { kind: LinkKind::Call(arguments), .. })) => {
                    links.split_off_first();
                    let arguments = self.arguments(arguments, call, false);
                    self.for_any(&value, |this, receiver| this.method(receiver, name, &arguments))
                }
                (LinkKind::Member(name), _) => self.member(&value, name),
                (LinkKind::Index(key), _) => {
                    let key = self.evaluate(key);
                    self.index(&value, &key)
                }
                (LinkKind::Slice(from, to), _) => self.slice(&value, *from, *to),
                (LinkKind::Call(arguments), _) => {
                    let takes_array = matches!(value.only(), Some(Atom::Library(name))
                        if matches!(library::find(self.language, name), Some(Behaviour::ListMethod(_))));
                    let arguments = self.arguments(arguments, link, takes_array);
                    self.call(&value, &arguments)
                }
            };
        }
        value
    }

    /// With `takes_array`, the first is an array that Perl does not flatten.
    fn arguments(&mut self, nodes: &'a [Node], call: &Link, takes_array: bool) -> Arguments<'a> {
        let mut arguments = Arguments::default();
        for node in nodes {
            let value = self.evaluate(node);
            self.note_written(&value);
            if let Kind::Keyword(name, _) = &node.kind {
                arguments.keywords.push((name, value));
            } else if takes_array && arguments.positional.is_empty() {
                arguments.positional.push(value);
            } else {
                arguments.open |=
                    matches!(node.kind, Kind::Spread(_)) && self.knowledge(&value) != Knowledge::Order;
                arguments.positional.extend(self.spread(node, value));
            }
        }
        self.process.context.site = Site::new(self.source, call.span);
        arguments
    }

    /// Runs a step for each thing that a value may be.
    pub(super) fn for_any(
        &mut self,
        value: &Value,
        mut step: impl FnMut(&mut Self, &Atom) -> Value,
    ) -> Value {
        if self.flow.jump.is_some() {
            return Atom::Unknown.into();
        }
        if let Some(only) = value.only() {
            return step(self, only);
        }
        // Code that has a use for the value has checked that it is there.
        let atoms = value.possibilities().iter().filter(|atom| **atom != Atom::Nothing);
        let values = atoms.map(|atom| self.maybe(|this| step(this, atom)).0);
        values.reduce(Join::join).unwrap_or_else(|| Atom::Unknown.into())
    }

    pub(super) fn call(&mut self, callee: &Value, arguments: &Arguments<'a>) -> Value {
        let analysis = self.process.analysis;
        let call = |this: &mut Self, callee: &Atom| match callee {
            Atom::Function(id) => this.call_closure(*id, arguments),
            Atom::Class(_) => this.instantiate(callee, arguments),
            Atom::Library(name) => match library::find(this.language, name) {
                Some(behaviour) => this.perform(behaviour, arguments),
                None => this.call_unknown(arguments),
            },
            _ => this.call_unknown(arguments),
        };
        analysis.deeper(|| self.for_any(callee, call)).unwrap_or_else(|| Atom::Unknown.into())
    }

    /// Whatever it is, it may change the lists and records that it is handed.
    pub(super) fn call_unknown(&mut self, arguments: &Arguments<'a>) -> Value {
        arguments.values().for_each(|value| self.escape(value));
        self.pass_to_unknown(arguments, &Atom::Nothing.into())
    }

    /// Whatever it is, it may call the functions that it is handed. What it gives is computed from them and `receiver`.
    pub(super) fn pass_to_unknown(&mut self, arguments: &Arguments<'a>, receiver: &Value) -> Value {
        for atom in arguments.values().flat_map(Value::possibilities) {
            let is_callback = match atom {
                Atom::Function(_) => true,
                Atom::Library(name) => library::find(self.language, name).is_some_and(Behaviour::deletes),
                _ => false,
            };
            if is_callback {
                self.call_blindly(atom);
            }
        }
        self.derived_from(arguments.values().chain([receiver])).into()
    }

    fn call_blindly(&mut self, function: &Atom) {
        let was_blind = std::mem::replace(&mut self.flow.is_blind, true);
        self.call_back(&function.clone().into(), &Arguments::unknown());
        self.flow.is_blind = was_blind;
    }

    /// Calls a function that really runs later, after code that we evaluate after it.
    pub(super) fn call_back(&mut self, function: &Value, arguments: &Arguments<'a>) -> Value {
        self.maybe(|this| this.call(function, arguments)).0
    }

    /// Node hands a result to the function that is given last.
    pub(super) fn hand_to_callback(&mut self, arguments: &Arguments, result: &Value) {
        if let Some(callback) =
            arguments.positional.last().filter(|last| matches!(last.only(), Some(Atom::Function(_))))
        {
            self.call_back(callback, &Arguments::of([Atom::Nothing.into(), result.clone()]));
        }
    }

    pub(super) fn closure(&mut self, function: &'a Function) -> Atom {
        self.closures.push(Closure { function, frame: self.scope.frame, called: false });
        Atom::Function(self.closures.len() - 1)
    }

    /// Methods and handlers are called in ways that we do not follow.
    pub(super) fn call_the_uncalled(&mut self, earlier: &Called) {
        let mut earlier = earlier.borrow_mut();
        self.closures
            .iter_mut()
            .for_each(|closure| closure.called |= earlier.contains(&(&raw const *closure.function)));
        earlier.extend(self.histories.keys());
        let mut id = 0;
        while let Some(closure) = self.closures.get(id).filter(|_| self.process.analysis.spend(1)) {
            if !closure.called && (!self.is_file() || self.may_delete(closure.function)) {
                self.call_blindly(&Atom::Function(id));
            }
            id += 1;
        }
    }

    /// Most of a large file is functions that nothing is seen to call, and they matter only if they delete.
    fn may_delete(&self, function: &Function) -> bool {
        let text = function.body.span.slice(&self.source.text);
        self.process.analysis.hints_at_delete(text) || text.contains("remove") || text.contains("emptyDir")
    }

    fn call_closure(&mut self, id: usize, arguments: &Arguments<'a>) -> Value {
        let Some(closure) = self.closures.get_mut(id) else { return Atom::Unknown.into() };
        closure.called = true;
        let (function, frame) = (closure.function, self.scope.new_frame(closure.frame));
        let is_dormant = self.is_dormant();
        let history = self.histories.entry(function).or_default();
        history.dormant_calls += usize::from(is_dormant);
        if is_dormant && history.dormant_calls > MAX_DORMANT_CALLS {
            return Atom::Unknown.into();
        }
        // A function that walks a tree lists a folder before it calls itself, and the tree has an end.
        let recurses = history.running > 0 && history.listings == self.listings.count;
        if history.idle_calls == MAX_IDLE_CALLS || recurses && history.has_recursed {
            return Atom::Unknown.into();
        }
        history.running += 1;
        history.has_recursed |= recurses;
        let listings = std::mem::replace(&mut history.listings, self.listings.count);
        let caller = (self.scope.frame, self.scope.function_frame, std::mem::take(&mut self.results));
        (self.scope.frame, self.scope.function_frame) = (frame, frame);
        let (site, before) = (self.process.context.site.clone(), (self.consequences, self.flow.decisions));
        let result = match recurses {
            true => {
                self.maybe(|this| {
                    this.run_function(
                        function,
                        &Arguments { receiver: arguments.receiver.clone(), ..Arguments::unknown() },
                    )
                })
                .0
            }
            false if self.language == Language::Perl => {
                self.maybe(|this| this.run_function(function, arguments)).0
            }
            false => self.run_function(function, arguments),
        };
        self.note_kept(&result);
        (self.scope.frame, self.scope.function_frame, self.results) = caller;
        self.process.context.site = site;
        // With other arguments, a call that decided a condition may take the other branch.
        let is_idle = !recurses && (self.consequences, self.flow.decisions) == before;
        let history = self.histories.entry(function).or_default();
        history.running -= 1;
        history.listings = listings;
        history.idle_calls += usize::from(is_idle);
        result
    }

    fn run_function(&mut self, function: &'a Function, arguments: &Arguments<'a>) -> Value {
        let parameters = self.bind_receiver(&function.parameters, arguments);
        self.bind_parameters(parameters, arguments);
        let mark = self.flow.mark();
        self.evaluate(&function.body);
        let reaches_its_end = self.flow.jump.is_none();
        // Whatever is thrown may be caught by the caller.
        self.flow.land(mark, &[Jump::Return, Jump::Throw, Jump::Break, Jump::Continue]);
        match std::mem::take(&mut self.results) {
            Results { yielded: Some(items), .. } => self.list_with(items, Knowledge::Candidates),
            Results { returned, .. } => {
                let nothing = reaches_its_end.then(|| Atom::Nothing.into());
                returned.join(nothing).unwrap_or_else(|| Atom::Unknown.into())
            }
        }
    }

    /// Gives the parameters that are left for the arguments.
    fn bind_receiver(&mut self, parameters: &'a [Node], arguments: &Arguments) -> &'a [Node] {
        let Some(receiver) = arguments.receiver.clone() else { return parameters };
        match parameters.split_first() {
            Some((first, rest))
                if self.language == Language::Python && matches!(first.as_name(), Some("self" | "cls")) =>
            {
                self.bind(first, receiver, true);
                rest
            }
            _ => {
                self.scope.declare("this", receiver);
                parameters
            }
        }
    }

    fn bind_parameters(&mut self, parameters: &'a [Node], arguments: &Arguments<'a>) {
        for (position, parameter) in parameters.iter().enumerate() {
            self.process.analysis.spend(1 + arguments.keywords.len() / 8);
            let (target, default) = match &parameter.kind {
                Kind::Assign { target, value, .. } => (&**target, Some(&**value)),
                _ => (parameter, None),
            };
            let named = target.as_name().and_then(|name| arguments.keyword(name));
            let value = match (named.or(arguments.positional.get(position)), default) {
                _ if takes_the_rest(target) => {
                    let more = arguments.open.then(|| Atom::Unknown.into());
                    self.list(arguments.positional.iter().skip(position).cloned().chain(more).collect())
                }
                (Some(value), Some(default))
                    if self.language == Language::JavaScript
                        && value.possibilities().contains(&Atom::Nothing) =>
                {
                    self.or_default(value, default)
                }
                (Some(value), _) => value.clone(),
                (None, Some(default)) if arguments.open => self.evaluate(default).join(Atom::Unknown.into()),
                (None, Some(default)) => self.evaluate(default),
                (None, None) if self.language == Language::JavaScript && !arguments.open => {
                    Atom::Nothing.into()
                }
                (None, None) => Atom::Unknown.into(),
            };
            self.bind(target, value, true);
        }
    }
}
