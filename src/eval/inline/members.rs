//! Members, items and methods, and the records and classes that have them.

use std::rc::Rc;

use super::calls::Arguments;
use super::value::{Atom, Fields, Knowledge, Object, Record, Value, exact};
use super::{Interpreter, library};
use crate::effect::Join;
use crate::syntax::inline::Language;
use crate::syntax::inline::ast::Node;

const ENVIRONMENTS: &[&str] = &["os.environ", "process.env", "%ENV"];

/// Whatever they belong to, these change neither it nor their arguments.
const HARMLESS_METHODS: &[&str] = &[
    "count",
    "debug",
    "dump",
    "dumps",
    "error",
    "format",
    "includes",
    "index",
    "info",
    "join",
    "keys",
    "length",
    "log",
    "stringify",
    "table",
    "values",
    "warn",
    "warning",
    "write",
];

pub fn any_of(values: impl IntoIterator<Item = Value>) -> Value {
    values.into_iter().reduce(Join::join).unwrap_or_else(|| Atom::Unknown.into())
}

impl<'a> Interpreter<'a> {
    pub(super) fn record(&mut self, fields: Fields) -> Value {
        Atom::Record(self.allocate(fields)).into()
    }

    fn allocate(&mut self, fields: Fields) -> usize {
        self.process.analysis.spend(fields.len());
        self.heap.records.push(Record {
            fields,
            region: self.scope.region,
            has_escaped: false,
            has_certain_keys: true,
        });
        self.heap.records.len() - 1
    }

    pub(super) fn fields_of(&mut self, nodes: &'a [(Option<String>, Node)]) -> Fields {
        nodes.iter().map(|(key, value)| (key.as_deref().map(Rc::from), self.evaluate(value))).collect()
    }

    pub(super) fn class(&mut self, is_derived: bool, members: &'a [(Option<String>, Node)]) -> Value {
        let mut fields = self.fields_of(members);
        fields.retain(|(key, _)| key.is_some());
        let id = self.allocate(fields);
        self.heap.records.iter_mut().skip(id).for_each(|record| record.has_escaped = is_derived);
        Atom::Class(id).into()
    }

    pub(super) fn instantiate(&mut self, class: &Atom, arguments: &Arguments<'a>) -> Value {
        let Some(members) = self.heap.as_record(class) else { return Atom::Unknown.into() };
        let (fields, is_derived) = (members.fields.clone(), members.has_escaped);
        let instance = Atom::Record(self.allocate(fields));
        let name = if self.language == Language::Python { "__init__" } else { "constructor" };
        let is_built = self.own_method(&instance, name, arguments).is_some();
        if let Some(record) = self.heap.as_record_mut(&instance) {
            record.has_certain_keys = false;
            record.has_escaped |= is_derived;
            // A dataclass puts its arguments in the place of the defaults.
            record.fields.extend((!is_built && !arguments.is_empty()).then(|| (None, Atom::Unknown.into())));
        }
        if !is_built {
            self.call_unknown(arguments);
        }
        instance.into()
    }

    fn own_method(&mut self, receiver: &Atom, name: &str, arguments: &Arguments<'a>) -> Option<Value> {
        let fields = &self.heap.as_record(receiver)?.fields;
        let method = fields
            .iter()
            .any(|(key, _)| key.as_deref() == Some(name))
            .then(|| self.field(receiver, name))??;
        Some(self.call(&method, &Arguments { receiver: Some(receiver.clone().into()), ..arguments.clone() }))
    }

    pub(super) fn member(&mut self, owner: &Value, name: &str) -> Value {
        self.for_any(owner, |this, owner| match owner {
            Atom::Library(module) if ENVIRONMENTS.contains(&&**module) => {
                this.variable(&Atom::text(name).into(), None)
            }
            // Perl calls a method that has no arguments without parentheses.
            Atom::Library(_) | Atom::Path(_) if this.language == Language::Perl && name != "parent" => {
                this.method(owner, name, &Arguments::default())
            }
            Atom::Library(module) => this.library(&format!("{module}.{name}")),
            Atom::Record(_) | Atom::Class(_) => {
                this.field(owner, name).unwrap_or_else(|| this.missing_field(owner))
            }
            Atom::Path(path) => this.path_member(path.marked(), name),
            Atom::Object(_) => this.object_member(owner, name),
            Atom::List(_) | Atom::Text(_) if matches!(name, "length" | "size") => this.length_value(owner),
            // Temporary files and UUIDs are kept as plain text, and these members give that text.
            Atom::Text(_) if matches!(name, "name" | "filename" | "dirname" | "hex" | "href") => {
                owner.clone().into()
            }
            _ if library::find(this.language, name).is_some_and(library::Behaviour::deletes) => {
                this.library(name)
            }
            _ => Atom::Unknown.into(),
        })
    }

    pub(super) fn length_value(&self, atom: &Atom) -> Value {
        self.length(atom).and_then(|length| length.try_into().ok()).map_or(Atom::Unknown, Atom::Number).into()
    }

    fn missing_field(&self, owner: &Atom) -> Value {
        let is_known = self.heap.as_record(owner).is_some_and(Record::is_wholly_known);
        if is_known && self.language == Language::JavaScript { Atom::Nothing } else { Atom::Unknown }.into()
    }

    pub(super) fn field(&self, owner: &Atom, name: &str) -> Option<Value> {
        let record = self.heap.as_record(owner)?;
        self.process.analysis.spend(record.fields.len() / 16);
        let matching = record.fields.iter().filter_map(|(key, value)| match key {
            Some(key) => (**key == *name).then(|| value.clone()),
            None => Some(Atom::Unknown.into()),
        });
        let value = matching.reduce(Join::join)?;
        // Code that is not followed may set a switch, but hardly aims the program at another path.
        let is_switch = |atom: &Atom| matches!(atom, Atom::Nothing | Atom::Bool(_) | Atom::Number(_));
        let may_be_set = record.has_escaped && value.possibilities().iter().any(is_switch);
        Some(if may_be_set { value.join(Atom::Unknown.into()) } else { value })
    }

    pub(super) fn index(&mut self, owner: &Value, key: &Value) -> Value {
        self.for_any(owner, |this, atom| match (this.heap.as_list(atom), key.only()) {
            (Some(list), Some(Atom::Number(position))) if list.is_ordered() => this.item_at(list, *position),
            (None, Some(&Atom::Number(position))) if matches!(atom, Atom::Text(_)) => {
                this.slice(&atom.clone().into(), position, position.checked_add(1).filter(|end| *end != 0))
            }
            (None, _) if let Some(Object::Match(groups)) = this.heap.as_object(atom) => {
                this.index(&groups.clone(), key)
            }
            (None, Some(Atom::Text(name))) if exact(key).is_some() => {
                this.member(&atom.clone().into(), name.marked())
            }
            _ => {
                this.some_of(&atom.clone().into());
                any_of(this.elements(&atom.clone().into()))
            }
        })
    }

    pub(super) fn store(&mut self, owner: &Value, key: &Value, value: &Value) {
        self.note_kept(value);
        self.note_collected(value);
        let (key, region) = (exact(key).map(Rc::from), self.scope.region);
        let is_the_owner = owner.only().is_some();
        for owner in owner.possibilities() {
            let items = self.flattened(value);
            if let Some(list) = self.heap.as_list_mut(owner) {
                list.know_at_most(Knowledge::Candidates);
                list.items.extend(items);
            } else if let Some(record) = self.heap.as_record_mut(owner) {
                let is_new = record.fields.iter().all(|(other, _)| *other != key);
                if key.is_some() && is_the_owner && record.region == region {
                    record.fields.retain(|(other, _)| *other != key);
                } else if is_new && key.is_some() && self.language != Language::Perl {
                    record.has_certain_keys = false;
                    record.fields.push((key.clone(), Atom::Nothing.into()));
                }
                record.fields.push((key.clone(), value.clone()));
                self.process.analysis.spend(record.fields.len() / 16);
            }
        }
    }

    /// Code that is not followed has the value now.
    pub(super) fn escape(&mut self, value: &Value) {
        for atom in value.possibilities() {
            self.heap.as_list_mut(atom).into_iter().for_each(|list| list.has_escaped = true);
            self.heap.as_record_mut(atom).into_iter().for_each(|record| record.has_escaped = true);
        }
    }

    /// A list of a record's keys, its values, or pairs of both.
    pub(super) fn entries(&mut self, owner: &Atom, view: &str) -> Option<Value> {
        let record = self.heap.as_record(owner)?;
        let knowledge = if record.is_wholly_known() { Knowledge::Order } else { Knowledge::Candidates };
        let more = record.has_escaped.then(|| (None, Atom::Unknown.into()));
        let fields: Fields = record.fields.iter().cloned().chain(more).collect();
        let item =
            |(key, value): (Option<Rc<str>>, Value)| match (view, key.map_or(Atom::Unknown, Atom::text)) {
                (_, Atom::Unknown) => Atom::Unknown.into(),
                ("keys", key) => key.into(),
                ("values", _) => value,
                (_, key) => self.list(vec![key.into(), value]),
            };
        let items = fields.into_iter().map(item).collect();
        Some(self.list_with(items, knowledge))
    }

    pub(super) fn method(&mut self, receiver: &Atom, name: &str, arguments: &Arguments<'a>) -> Value {
        let own = match receiver {
            Atom::List(_) => self.list_method(receiver, name, arguments),
            Atom::Text(text) => self.text_method(text.marked(), name, arguments),
            Atom::Object(_) => self.object_method(receiver, name, arguments),
            Atom::Record(_) | Atom::Class(_) => self
                .own_method(receiver, name, arguments)
                .or_else(|| self.record_method(receiver, name, arguments)),
            Atom::Library(module) => {
                let behaviour = library::find(self.language, &format!("{module}.{name}"));
                behaviour.map(|behaviour| self.perform(behaviour, arguments))
            }
            _ => None,
        };
        own.or_else(|| self.path_method(receiver, name, arguments))
            .unwrap_or_else(|| self.foreign_method(&receiver.clone().into(), name, arguments))
    }

    fn record_method(&mut self, receiver: &Atom, name: &str, arguments: &Arguments) -> Option<Value> {
        match name {
            "get" => {
                let default =
                    arguments.after_first().first().cloned().unwrap_or_else(|| Atom::Nothing.into());
                let key = arguments.first();
                let has = self.contains(receiver, key.only()?);
                let found = has.may_succeed().then(|| self.index(&receiver.clone().into(), &key));
                found.join(has.may_fail().then_some(default))
            }
            "keys" | "values" | "items" => self.entries(receiver, name),
            _ => None,
        }
    }

    /// A method that is known by its name alone, if at all.
    fn foreign_method(&mut self, receiver: &Value, name: &str, arguments: &Arguments<'a>) -> Value {
        let is_perl = self.language == Language::Perl;
        match (name, library::find(self.language, &format!(".{name}"))) {
            ("then" | "finally", _) => {
                let value = self.call_back(&arguments.first(), &Arguments::of([receiver.clone()]));
                self.call_unknown(&Arguments::of(arguments.after_first().to_vec()));
                return value;
            }
            (_, Some(behaviour)) if !is_perl => return self.perform(behaviour, arguments),
            _ if HARMLESS_METHODS.contains(&name) => return self.pass_to_unknown(arguments, receiver),
            // It may change its receiver in ways that we do not follow.
            _ => self.store(receiver, &Atom::Unknown.into(), &Atom::Unknown.into()),
        }
        self.call_unknown(arguments);
        self.derived_from([receiver]).into()
    }

    fn object_member(&mut self, object: &Atom, name: &str) -> Value {
        match self.heap.as_object(object) {
            Some(Object::Entry { path, .. }) => self.entry_member(&path.clone(), name),
            Some(Object::Output(output)) if name == "name" => output.path.clone(),
            _ => Atom::Unknown.into(),
        }
    }

    fn object_method(&mut self, object: &Atom, name: &str, arguments: &Arguments<'a>) -> Option<Value> {
        match self.heap.as_object(object)? {
            Object::Entry { path, follows_links } => {
                self.entry_method(&path.clone(), *follows_links, name, arguments)
            }
            Object::Output(_) => Some(self.output_method(object, name, arguments)),
            Object::Archive(path) => self.archive_method(&path.clone(), name, arguments),
            Object::Expression(expression) => self.expression_method(&Rc::clone(expression), name, arguments),
            Object::Match(groups) if name == "group" && arguments.positional.len() <= 1 => {
                let position =
                    arguments.positional.first().cloned().unwrap_or_else(|| Atom::Number(0).into());
                Some(self.index(&groups.clone(), &position))
            }
            Object::Match(groups) if name == "groups" => Some(self.slice(&groups.clone(), 1, None)),
            Object::Parser(_) => self.parser_method(object, name, arguments),
            Object::Match(_) | Object::Walk(_) => None,
        }
    }
}
