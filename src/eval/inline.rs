//! Python, Node and Perl: follows paths and commands to the calls that delete, write or run them.
//!
//! A condition is decided where its values are known, and otherwise both branches are evaluated. A function that
//! nothing is seen to call is evaluated too. Perl's conditions are never decided.

mod actions;
mod calls;
mod command_line;
mod doubt;
mod flow;
mod library;
mod listing;
mod lists;
mod matching;
mod members;
mod paths;
mod scope;
mod tables;
#[cfg(test)]
mod tests;
mod text;
mod truth;
mod value;
mod writes;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use self::calls::{Called, Closure, History, Results};
use self::doubt::Listings;
use self::flow::Flow;
use self::scope::Scope;
use self::value::{Atom, Heap, Value};
use crate::effect::{Exit, Join, Site, Source};
use crate::machine::code::{self, Code};
use crate::machine::{Blindness, Process};
use crate::syntax::inline::ast::{Function, Jump, Kind, LinkKind, Node};
use crate::syntax::inline::{self, Language};

/// The working directory is kept as a variable, under a name that no code can spell.
const DIRECTORY: &str = " directory";

pub fn run(process: &mut Process, code: &Code, source: &Rc<Source>) -> Exit {
    let language = match code.language {
        code::Language::Node => Language::JavaScript,
        code::Language::Perl => Language::Perl,
        _ => Language::Python,
    };
    let tree = match inline::parse(&source.text, language) {
        Ok(tree) => tree,
        Err(error) => return super::reject(process, source, error.into()),
    };
    // Whatever else the code does may make files, and any line of it may throw.
    process.changes.files.disturbed = true;
    let called = Called::default();
    let run = |process: Process, lists| {
        Interpreter::new(process, code, source, language, lists).run(&tree, &called)
    };
    process.maybe(|process| process.listing_only_if_needed(run));
    // What it prints may be made from a file that it is given, or that one of its strings names.
    let strings =
        source.text.split(['"', '\'']).filter(|piece| piece.len() < 256 && !piece.contains(['(', '\n']));
    let words = [&*source.text].into_iter().chain(strings.take(32)).map(str::to_owned);
    process.opaque("the inline code", &words.chain(code.arguments.iter().cloned()).collect::<Vec<_>>())
}

struct Interpreter<'a> {
    process: Process<'a>,
    code: &'a Code,
    source: &'a Rc<Source>,
    language: Language,
    scope: Scope<'a>,
    flow: Flow,
    heap: Heap,
    closures: Vec<Closure<'a>>,
    histories: HashMap<*const Function, History>,
    /// Of the running function.
    results: Results,
    /// The modules of `from module import *`.
    open_modules: Vec<&'a str>,
    /// Counts the steps that acted or kept a path, to tell the functions that matter from those that do not.
    consequences: usize,
    files_read: HashSet<String>,
    /// The file that was last opened for writing.
    last_output: Option<Atom>,
    /// It has written or moved something to a path that is not known.
    wrote_blindly: bool,
    listings: Listings,
    /// Each pattern, with whether it is global, is compiled once.
    expressions: HashMap<(String, bool), Atom>,
}

impl<'a> Interpreter<'a> {
    fn new(
        process: Process<'a>,
        code: &'a Code,
        source: &'a Rc<Source>,
        language: Language,
        lists: bool,
    ) -> Self {
        let mut scope = Scope::default();
        scope.declare(DIRECTORY, Atom::Text(Rc::clone(&process.context.directory).into()).into());
        Self {
            process,
            code,
            source,
            language,
            scope,
            flow: Flow::default(),
            heap: Heap::default(),
            closures: Vec::new(),
            histories: HashMap::new(),
            results: Results::default(),
            open_modules: Vec::new(),
            consequences: 0,
            files_read: HashSet::new(),
            last_output: None,
            wrote_blindly: false,
            listings: Listings::new(lists),
            expressions: HashMap::new(),
        }
    }

    fn run(mut self, tree: &'a Node, called: &Called) -> Blindness {
        self.declare_arguments();
        self.evaluate(tree);
        self.flow.jump = None;
        self.call_the_uncalled(called);
        self.judge_unwritten_outputs();
        Blindness { wanted_listing: self.listings.were_wanted, wrote_blindly: self.wrote_blindly }
    }

    fn evaluate(&mut self, node: &'a Node) -> Value {
        let analysis = self.process.analysis;
        let value = self.flow.jump.is_none().then(|| analysis.deeper(|| self.value_of(node)));
        value.flatten().unwrap_or_else(|| Atom::Unknown.into())
    }

    fn value_of(&mut self, node: &'a Node) -> Value {
        match &node.kind {
            Kind::Text(text) => {
                self.process.analysis.spend_on_text(text.len());
                Atom::text(text).into()
            }
            Kind::Number(number) => Atom::Number(*number).into(),
            Kind::Name(name) => self.scope.get(name).unwrap_or_else(|| self.global(name)),
            Kind::Import(name) => self.library(name),
            Kind::ImportAll(module) => {
                self.open_modules.push(module);
                Atom::Nothing.into()
            }
            Kind::Template(pieces) => {
                let pieces: Vec<Value> = pieces.iter().map(|piece| self.evaluate(piece)).collect();
                self.at(node);
                self.each_way(|this| this.joined(&pieces, "").into())
            }
            Kind::Regex(pattern, flags) => self.expression(pattern, flags),
            Kind::List(items) => self.list_of(items),
            Kind::Record(fields) => {
                let fields = self.fields_of(fields);
                self.record(fields)
            }
            Kind::Class { is_derived, members } => self.class(*is_derived, members),
            Kind::Chain(first, links) => self.chain(first, links),
            Kind::Operation(first, rest) => {
                let first = self.evaluate(first);
                rest.iter().fold(first, |left, (operator, right)| {
                    let right = self.evaluate(right);
                    self.at(node);
                    self.each_way(|this| this.operate(&left, *operator, &right))
                })
            }
            Kind::Either(options) => {
                let values = options.iter().map(|option| self.guess(|this| this.evaluate(option)));
                values.reduce(Join::join).unwrap_or_else(|| Atom::Nothing.into())
            }
            Kind::Assign { target, value, declares } => {
                let value = self.evaluate(value);
                self.bind(target, value.clone(), *declares);
                value
            }
            Kind::Function(function) => self.closure(function).into(),
            Kind::Return(value) => {
                let value = self.evaluate(value);
                if self.flow.jump.is_none() {
                    self.results.returned = self.results.returned.take().join(Some(value));
                }
                self.jump(Jump::Return)
            }
            Kind::Yield(yielded) => {
                let value = self.evaluate(yielded);
                self.note_collected(&value);
                let items = self.spread(yielded, value);
                self.results.yielded.get_or_insert_default().extend(items);
                Atom::Unknown.into()
            }
            Kind::Jump(jump) => self.jump(*jump),
            Kind::Sequence(steps) => self.sequence(steps),
            Kind::Block(body) => {
                let outer = self.scope.frame;
                self.scope.frame = self.scope.new_frame(outer);
                let value = self.evaluate(body);
                self.scope.frame = outer;
                value
            }
            Kind::Attempt(body) => self.maybe(|this| this.evaluate(body)).0,
            Kind::If(arms) => self.branches(arms),
            Kind::Switch(subject, arms) => self.switch(subject, arms),
            Kind::Logic(logic, operands) => self.logic(*logic, operands),
            Kind::Not(test) => (!self.test(test)).into(),
            Kind::Compare(left, comparison, right) => {
                let (left, right) = (self.evaluate(left), self.evaluate(right));
                self.compare(&left, *comparison, &right).into()
            }
            Kind::Loop { each, filter, body } => self.repeat(each.as_deref(), filter.as_deref(), body),
            Kind::Spread(inner) | Kind::Keyword(_, inner) | Kind::Hoisted(inner) => self.evaluate(inner),
            Kind::Opaque(parts) => {
                let parts: Vec<Value> = parts.iter().map(|part| self.evaluate(part)).collect();
                self.derived_from(&parts).into()
            }
        }
    }

    /// Blames what follows on this piece of code.
    fn at(&mut self, node: &Node) {
        self.process.context.site = Site::new(self.source, node.span);
    }

    fn jump(&mut self, jump: Jump) -> Value {
        self.flow.jump.get_or_insert(jump);
        Atom::Nothing.into()
    }

    fn bind(&mut self, target: &'a Node, value: Value, declares: bool) {
        match &target.kind {
            Kind::Name(name) => {
                let value = if name.starts_with('@') { self.list(self.flattened(&value)) } else { value };
                if declares {
                    self.scope.declare(name, value);
                } else {
                    self.note_kept(&value);
                    self.scope.assign(name, value);
                }
            }
            Kind::List(targets) => {
                for (position, target) in targets.iter().enumerate() {
                    let item = match targets.iter().take(position + 1).any(takes_the_rest) {
                        true if takes_the_rest(target) => self.slice(&value, position as i64, None),
                        true => Atom::Unknown.into(),
                        false => self.index(&value, &Atom::Number(position as i64).into()),
                    };
                    self.process.analysis.spend(position);
                    self.bind(target, item, declares);
                }
            }
            Kind::Record(fields) => {
                for (key, target) in fields {
                    let field = key.as_ref().map_or(Atom::Unknown.into(), |key| self.member(&value, key));
                    self.bind(target, field, declares);
                }
            }
            Kind::Spread(target) => self.bind(target, value, declares),
            Kind::Hoisted(target) => {
                let block = std::mem::replace(&mut self.scope.frame, self.scope.function_frame);
                self.bind(target, value, declares);
                self.scope.frame = block;
            }
            // A target with a default.
            Kind::Assign { target, value: default, .. } => {
                let value = self.or_default(&value, default);
                self.bind(target, value, declares);
            }
            Kind::Chain(first, links) => {
                let Some((last, links)) = links.split_last() else { return };
                let owner = self.chain(first, links);
                let key = match &last.kind {
                    LinkKind::Member(name) => Atom::text(name).into(),
                    LinkKind::Index(key) => self.evaluate(key),
                    LinkKind::Slice(0, None)
                        if owner.only().is_some_and(|list| self.refill(list, &value).is_some()) =>
                    {
                        return;
                    }
                    LinkKind::Slice(..) => Atom::Unknown.into(),
                    LinkKind::Call(arguments) => {
                        self.list_of(arguments);
                        Atom::Unknown.into()
                    }
                };
                self.store(&owner, &key, &value);
            }
            _ => drop(self.evaluate(target)),
        }
    }

    /// JavaScript puts a default in the place of `undefined`.
    fn or_default(&mut self, value: &Value, default: &'a Node) -> Value {
        let given = value.possibilities().iter().filter(|atom| **atom != Atom::Nothing);
        let may_be_missing =
            value.possibilities().iter().any(|atom| self.equal(atom, &Atom::Nothing).may_succeed());
        let default = may_be_missing.then(|| self.evaluate(default));
        members::any_of(given.cloned().map(Value::from).chain(default))
    }

    /// Runs a step, which evaluates no code, once for each combination of the values that it picks.
    fn each_way(&mut self, mut step: impl FnMut(&mut Self) -> Value) -> Value {
        let mut value = None;
        let analysis = self.process.analysis;
        analysis.each_way(|| value = value.take().join(Some(step(self))));
        value.unwrap_or_else(|| Atom::Unknown.into())
    }

    fn pick(&self, value: &Value) -> Atom {
        self.process.analysis.pick(value)
    }

    fn note_kept(&mut self, value: &Value) {
        self.note_written(value);
        let is_plain = |atom: &Atom| matches!(atom, Atom::Unknown | Atom::Nothing | Atom::Number(_));
        self.consequences += usize::from(!value.possibilities().iter().all(is_plain));
    }
}

/// `*rest`, `...rest` or `@rest`
fn takes_the_rest(target: &Node) -> bool {
    matches!(target.kind, Kind::Spread(_)) || target.as_name().is_some_and(|name| name.starts_with('@'))
}
