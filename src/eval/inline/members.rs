//! Members, items and methods.

use std::rc::Rc;

use super::calls::Arguments;
use super::value::{Atom, List, Value};
use super::{Interpreter, library};
use crate::effect::Join;
use crate::syntax::inline::Language;

const ENVIRONMENTS: &[&str] = &["os.environ", "process.env", "%ENV"];

fn any_of(values: impl IntoIterator<Item = Value>) -> Value {
    values.into_iter().reduce(Join::join).unwrap_or_else(|| Atom::Unknown.into())
}

impl<'a> Interpreter<'a> {
    pub(super) fn list(&mut self, items: Vec<Value>) -> Value {
        self.process.analysis.spend(items.len());
        self.heap.list(List { items, ordered: true, region: self.scope.region }).into()
    }

    pub(super) fn unordered_list(&mut self, items: Vec<Value>) -> Value {
        self.process.analysis.spend(items.len());
        self.heap.list(List { items, ordered: false, region: self.scope.region }).into()
    }

    /// All that a loop over the value may meet.
    pub(super) fn elements(&self, value: &Value) -> Vec<Value> {
        self.unpacked(value, |_| Atom::Unknown)
    }

    /// As `elements`, but what is no list stands for itself.
    pub(super) fn flattened(&self, value: &Value) -> Vec<Value> {
        self.unpacked(value, Atom::clone)
    }

    fn unpacked(&self, value: &Value, other: fn(&Atom) -> Atom) -> Vec<Value> {
        let (mut items, mut others) = (Vec::new(), None);
        for atom in value.possibilities() {
            match self.heap.as_list(atom) {
                Some(list) if self.process.analysis.spend(list.items.len()) => {
                    items.extend_from_slice(&list.items)
                }
                _ if *atom == Atom::Nothing && value.only().is_none() => {}
                _ => others = others.join(Some(Value::from(other(atom)))),
            }
        }
        items.extend(others);
        items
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
            Atom::Record(id) => this.field(*id, name).unwrap_or_else(|| Atom::Unknown.into()),
            Atom::Path(path) => this.path_member(path, name),
            // Temporary files and UUIDs are kept as plain text, and these members give that text.
            Atom::Text(_) if matches!(name, "name" | "filename" | "dirname" | "hex") => owner.clone().into(),
            _ if library::find(this.language, name).is_some_and(library::Behaviour::deletes) => {
                this.library(name)
            }
            _ => Atom::Unknown.into(),
        })
    }

    pub(super) fn field(&self, record: usize, name: &str) -> Option<Value> {
        let fields = self.heap.records.get(record)?;
        self.process.analysis.spend(fields.len() / 16);
        let matching = fields.iter().filter_map(|(key, value)| match key {
            Some(key) => (**key == *name).then(|| value.clone()),
            None => Some(Atom::Unknown.into()),
        });
        matching.reduce(Join::join)
    }

    pub(super) fn index(&mut self, owner: &Value, key: &Value) -> Value {
        self.for_any(owner, |this, atom| match (this.heap.as_list(atom), key.only()) {
            (Some(list), Some(Atom::Number(position))) if list.ordered => {
                any_of(usize::try_from(*position).ok().and_then(|position| list.items.get(position)).cloned())
            }
            (None, Some(Atom::Text(name))) => this.member(&atom.clone().into(), name),
            _ => any_of(this.elements(&atom.clone().into())),
        })
    }

    /// The items from a position on.
    pub(super) fn tail(&mut self, owner: &Value, from: usize) -> Value {
        self.for_any(owner, |this, atom| match this.heap.as_list(atom) {
            Some(list) if list.ordered => this.list(list.items.iter().skip(from).cloned().collect()),
            Some(list) => this.unordered_list(list.items.clone()),
            None => Atom::Unknown.into(),
        })
    }

    pub(super) fn store(&mut self, owner: &Value, key: &Value, value: &Value) {
        self.note_kept(value);
        let key = key.only().and_then(Atom::as_text).map(Rc::from);
        for owner in owner.possibilities() {
            let items = self.flattened(value);
            if let Some(list) = self.heap.as_list_mut(owner) {
                list.ordered = false;
                list.items.extend(items);
            } else if let Atom::Record(id) = owner
                && let Some(fields) = self.heap.records.get_mut(*id)
            {
                fields.push((key.clone(), value.clone()));
            }
        }
    }

    pub(super) fn method(&mut self, receiver: &Atom, name: &str, arguments: &Arguments<'a>) -> Value {
        let own = match receiver {
            Atom::List(_) => self.list_method(receiver, name, arguments),
            Atom::Text(text) => self.text_method(text, name, arguments),
            Atom::Record(id) if name == "get" => {
                let found = self.index(&Atom::Record(*id).into(), &arguments.first());
                Some(any_of(arguments.after_first().iter().cloned().chain([found])))
            }
            Atom::Record(id) => self.field(*id, name).map(|field| self.call(&field, arguments)),
            Atom::Library(module) => {
                let behaviour = library::find(self.language, &format!("{module}.{name}"));
                behaviour.map(|behaviour| self.perform(behaviour, arguments))
            }
            _ => None,
        };
        own.or_else(|| self.path_method(receiver, name, arguments)).unwrap_or_else(|| {
            match (name, library::find(self.language, &format!(".{name}"))) {
                ("then", _) => self.call(&arguments.first(), &Arguments::of([receiver.clone().into()])),
                (_, Some(behaviour)) if self.language != Language::Perl => self.perform(behaviour, arguments),
                _ => {
                    // It may change its receiver in ways that we do not follow.
                    if !matches!(
                        name,
                        "keys" | "values" | "items" | "length" | "includes" | "index" | "count"
                    ) {
                        self.store(&receiver.clone().into(), &Atom::Unknown.into(), &Atom::Unknown.into());
                    }
                    self.call_unknown(arguments);
                    self.derived_from([&receiver.clone().into()]).into()
                }
            }
        })
    }

    pub(super) fn list_method(
        &mut self,
        list: &Atom,
        name: &str,
        arguments: &Arguments<'a>,
    ) -> Option<Value> {
        let whole = Value::from(list.clone());
        let first = arguments.first();
        Some(match name {
            "append" | "push" | "add" => self.append(list, arguments.positional.clone()),
            "extend" | "update" => self.append(list, self.elements(&first)),
            "insert" | "unshift" => {
                self.heap.as_list_mut(list)?.ordered = false;
                self.append(
                    list,
                    arguments.positional.iter().skip(usize::from(name == "insert")).cloned().collect(),
                )
            }
            "shift" => {
                let region = self.scope.region;
                match self.heap.as_list_mut(list)? {
                    list if list.ordered && list.region == region && !list.items.is_empty() => {
                        list.items.remove(0)
                    }
                    _ => return self.list_method(list, "pop", arguments),
                }
            }
            "pop" | "remove" | "discard" | "delete" | "clear" => {
                self.heap.as_list_mut(list)?.ordered = false;
                any_of(self.elements(&whole))
            }
            "sort" | "reverse" => {
                self.heap.as_list_mut(list)?.ordered = false;
                whole
            }
            "slice" | "copy" => match (first.only(), arguments.positional.len()) {
                (_, 0) => self.tail(&whole, 0),
                (Some(&Atom::Number(from)), 1) => self.tail(&whole, usize::try_from(from).ok()?),
                _ => self.unordered_list(self.elements(&whole)),
            },
            "concat" => {
                let lists = std::iter::once(&whole).chain(&arguments.positional);
                self.list(lists.flat_map(|list| self.flattened(list)).collect())
            }
            "forEach" | "map" => self.map(&whole, &first),
            "filter" => {
                self.map(&whole, &first);
                self.unordered_list(self.elements(&whole))
            }
            "join" => self.each_way(|this| this.joined(&this.elements(&whole), &this.text(&first)).into()),
            _ => return None,
        })
    }

    pub(super) fn append(&mut self, list: &Atom, items: Vec<Value>) -> Value {
        items.iter().for_each(|item| self.note_kept(item));
        let region = self.scope.region;
        if let Some(list) = self.heap.as_list_mut(list) {
            let is_certain = list.region == region;
            list.ordered &= is_certain;
            // A flag that may be left out, such as a dry run's, must not count as given.
            list.items.extend(items.into_iter().map(|item| match item.only().and_then(Atom::as_text) {
                Some(flag) if !is_certain && flag.starts_with('-') => item.join(Atom::Nothing.into()),
                _ => item,
            }));
        }
        Atom::Unknown.into()
    }

    pub(super) fn map(&mut self, list: &Value, function: &Value) -> Value {
        let mut values = Vec::new();
        self.for_each(list, |this, item| values.push(this.call(function, &Arguments::of([item]))));
        self.unordered_list(values)
    }
}
