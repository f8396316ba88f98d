//! Python, Node and Perl: follows literal paths and commands to the calls that delete or run them.
//!
//! No condition is ever decided. Every branch is evaluated, and so is every function, called or not.

mod actions;
mod calls;
mod library;
mod members;
mod paths;
mod scope;
#[cfg(test)]
mod tests;
mod text;
mod value;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use self::calls::{Closure, History};
use self::scope::Scope;
use self::value::{Atom, Heap, Value};
use crate::effect::{Exit, Join, Site, Source};
use crate::machine::Process;
use crate::machine::code::{self, Code};
use crate::syntax::inline::ast::{Function, Kind, LinkKind, Node};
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
    process.maybe(|process| Interpreter::new(process.child(), code, source, language).run(&tree));
    process.opaque("the inline code", &[source.text.to_string()])
}

struct Interpreter<'a> {
    process: Process<'a>,
    code: &'a Code,
    source: &'a Rc<Source>,
    language: Language,
    scope: Scope<'a>,
    heap: Heap,
    closures: Vec<Closure<'a>>,
    histories: HashMap<*const Function, History>,
    /// What the running function may return.
    returned: Option<Value>,
    /// The modules of `from module import *`.
    open_modules: Vec<&'a str>,
    /// Counts the steps that acted or kept a path, to tell the functions that matter from those that do not.
    consequences: usize,
    files_read: HashSet<String>,
}

impl<'a> Interpreter<'a> {
    fn new(process: Process<'a>, code: &'a Code, source: &'a Rc<Source>, language: Language) -> Self {
        let mut scope = Scope::default();
        scope.declare(DIRECTORY, Atom::Text(Rc::clone(&process.context.directory)).into());
        let (heap, closures, histories, returned, open_modules, consequences, files_read) =
            Default::default();
        Self {
            process,
            code,
            source,
            language,
            scope,
            heap,
            closures,
            histories,
            returned,
            open_modules,
            consequences,
            files_read,
        }
    }

    fn run(mut self, tree: &'a Node) {
        self.declare_arguments();
        self.evaluate(tree);
        self.call_the_uncalled();
    }

    fn evaluate(&mut self, node: &'a Node) -> Value {
        let analysis = self.process.analysis;
        analysis.deeper(|| self.value_of(node)).unwrap_or_else(|| Atom::Unknown.into())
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
            Kind::List(items) => {
                let items = self.items(items);
                self.list(items)
            }
            Kind::Record(fields) => {
                let fields =
                    fields.iter().map(|(key, value)| (key.as_deref().map(Rc::from), self.evaluate(value)));
                let fields = fields.collect();
                self.heap.record(fields).into()
            }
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
                let values = options.iter().map(|option| self.maybe(|this| this.evaluate(option)).0);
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
                self.returned = self.returned.take().join(Some(value));
                Atom::Nothing.into()
            }
            Kind::Sequence(steps) => steps.iter().fold(Atom::Nothing.into(), |_, step| self.evaluate(step)),
            Kind::Loop { each, body } => self.repeat(each.as_deref(), body),
            Kind::Spread(inner) | Kind::Keyword(_, inner) => self.evaluate(inner),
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

    /// The values in a list. Perl flattens every list in a list.
    fn items(&mut self, nodes: &'a [Node]) -> Vec<Value> {
        let mut items = Vec::new();
        for node in nodes {
            let value = self.evaluate(node);
            items.extend(self.spread(node, value));
        }
        items
    }

    fn spread(&self, node: &Node, value: Value) -> Vec<Value> {
        match &node.kind {
            Kind::Spread(_) => self.elements(&value),
            _ if self.language == Language::Perl => self.flattened(&value),
            _ => vec![value],
        }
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
                        true if takes_the_rest(target) => self.tail(&value, position),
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
            // A target with a default.
            Kind::Assign { target, value: default, .. } => {
                let default = self.evaluate(default);
                self.bind(target, value.join(default), declares);
            }
            Kind::Chain(first, links) => {
                let Some((last, links)) = links.split_last() else { return };
                let owner = self.chain(first, links);
                let key = match &last.kind {
                    LinkKind::Member(name) => Atom::text(name).into(),
                    LinkKind::Index(key) => self.evaluate(key),
                    LinkKind::Tail(_) => Atom::Unknown.into(),
                    LinkKind::Call(arguments) => {
                        self.items(arguments);
                        Atom::Unknown.into()
                    }
                };
                self.store(&owner, &key, &value);
            }
            _ => drop(self.evaluate(target)),
        }
    }

    fn repeat(&mut self, each: Option<&'a (Node, Node)>, body: &'a Node) -> Value {
        let source = each.map_or(Atom::Unknown.into(), |(_, source)| self.evaluate(source));
        let mut values = Vec::new();
        self.for_each(&source, |this, item| {
            if let Some((target, _)) = each {
                this.bind(target, item, true);
            }
            let value = this.evaluate(body);
            values.extend(this.spread(last_step(body), value));
        });
        self.unordered_list(values)
    }

    /// Runs `turn` for each item. An item that is not known stands for any number of turns.
    fn for_each(&mut self, source: &Value, mut turn: impl FnMut(&mut Self, Value)) {
        let unknown = Value::from(Atom::Unknown);
        let items = self.elements(source);
        let mut last_open = None;
        for item in &items {
            let is_open = item.possibilities().iter().any(Atom::is_open);
            if is_open && last_open.replace(item) == Some(item) {
                continue;
            }
            // After `a = b; b = c`, a change to `c` takes two more turns to reach `a`.
            let mut widened = std::collections::BTreeSet::new();
            loop {
                let ((), mut changed) = self.maybe(|this| turn(this, item.clone()));
                changed.retain(|variable| is_open && widened.insert(*variable));
                if changed.is_empty() {
                    break;
                }
                changed.into_iter().for_each(|variable| self.scope.widen(variable));
            }
        }
        // Something that we do not follow may have filled the list, or the loop itself has added to it.
        if items.is_empty() || self.elements(source).len() > items.len() {
            self.maybe(|this| turn(this, unknown));
        }
    }

    /// Runs code that may be skipped, or left halfway. Also gives the older variables that it changed.
    fn maybe<R>(&mut self, step: impl FnOnce(&mut Self) -> R) -> (R, Vec<scope::Variable<'a>>) {
        let region = self.scope.enter_region();
        let output = step(self);
        (output, self.scope.leave_region(region))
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
        let is_plain = |atom: &Atom| matches!(atom, Atom::Unknown | Atom::Nothing | Atom::Number(_));
        self.consequences += usize::from(!value.possibilities().iter().all(is_plain));
    }
}

/// `*rest`, `...rest` or `@rest`
fn takes_the_rest(target: &Node) -> bool {
    matches!(target.kind, Kind::Spread(_)) || target.as_name().is_some_and(|name| name.starts_with('@'))
}

fn last_step(node: &Node) -> &Node {
    match &node.kind {
        Kind::Sequence(steps) => steps.last().unwrap_or(node),
        _ => node,
    }
}
