//! Values, and the lists, records and objects that they refer to.

use std::rc::Rc;

use super::command_line::Parser;
use super::listing::Walk;
use super::matching::Expression;
use super::scope::Region;
use super::writes::Output;
use crate::effect::{OneOf, Status, TooMany};
use crate::world::mark::Marked;
use crate::world::text::Text;

pub type Value = OneOf<Atom>;

#[derive(Clone, Debug, PartialEq)]
pub enum Atom {
    Unknown,
    /// `None`, `null`, `undefined` and `undef`.
    Nothing,
    Bool(bool),
    Number(i64),
    Text(Text),
    /// A `pathlib.Path`, or another object that stands for a path.
    Path(Text),
    /// A name that the code does not define, or something in a module, by its dotted name.
    Library(Rc<str>),
    List(usize),
    Record(usize),
    /// The record that holds its members.
    Class(usize),
    Function(usize),
    Object(usize),
}

impl Atom {
    pub fn text(text: impl AsRef<str>) -> Self {
        Self::Text(text.as_ref().into())
    }

    pub fn as_text(&self) -> Option<&Text> {
        if let Self::Text(text) | Self::Path(text) = self { Some(text) } else { None }
    }

    pub fn exact_text(&self) -> Option<&str> {
        self.as_text()?.exact()
    }

    /// Could it stand for any number of different values?
    pub fn is_open(&self) -> bool {
        *self == Self::Unknown || self.as_text().is_some_and(|text| text.unknown().is_some())
    }

    /// Not even its type is known.
    pub fn is_wholly_unknown(&self) -> bool {
        match self {
            Self::Text(text) => text.is_wholly_unknown(),
            _ => *self == Self::Unknown,
        }
    }
}

impl TooMany for Atom {
    fn too_many() -> Self {
        Self::Unknown
    }

    /// The literals beside an unknown still count, so it does not swallow them.
    fn is_too_many(&self) -> bool {
        false
    }
}

impl From<Atom> for Value {
    fn from(atom: Atom) -> Self {
        Self::just(atom)
    }
}

/// The text of a value that can only be one text, all of it known.
pub fn exact(value: &Value) -> Option<&str> {
    value.only()?.exact_text()
}

pub fn number(value: &Value) -> Option<i64> {
    if let Some(Atom::Number(number)) = value.only() { Some(*number) } else { None }
}

/// How much is known of a list, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Knowledge {
    /// Any of its items may be missing.
    Candidates,
    /// Each item is there, at a position that is not known.
    Members,
    Order,
}

/// A list holds all that it ever may hold. Items leave it only where that is certain.
pub struct List {
    pub items: Vec<Value>,
    pub knowledge: Knowledge,
    /// Where it was made. A change from anywhere else may or may not happen.
    pub region: Region,
    /// Code that is not followed was given it, and may have added to it.
    pub has_escaped: bool,
}

impl List {
    pub fn is_ordered(&self) -> bool {
        self.knowledge == Knowledge::Order
    }

    pub fn know_at_most(&mut self, knowledge: Knowledge) {
        self.knowledge = self.knowledge.min(knowledge);
    }
}

/// A key may come up more than once, and `None` may be any key.
pub type Fields = Vec<(Option<Rc<str>>, Value)>;

pub struct Record {
    pub fields: Fields,
    /// As in `List`.
    pub region: Region,
    pub has_escaped: bool,
    /// No key was added or removed in a way that may not have happened.
    pub has_certain_keys: bool,
}

impl Record {
    pub fn is_wholly_known(&self) -> bool {
        self.has_certain_keys && !self.has_escaped && self.fields.iter().all(|(key, _)| key.is_some())
    }

    pub fn has(&self, name: &str) -> Status {
        self.is_wholly_known().then(|| self.fields.iter().any(|(key, _)| key.as_deref() == Some(name))).into()
    }
}

/// Something that a library made.
#[derive(Clone)]
pub enum Object {
    /// What `os.scandir`, `fs.statSync` and their kind give.
    Entry {
        path: Text,
        follows_links: bool,
    },
    Walk(Walk),
    Output(Output),
    /// An archive that was opened for reading.
    Archive(Value),
    Expression(Rc<Expression>),
    /// The list of the groups that a Python expression matched.
    Match(Value),
    Parser(Parser),
}

#[derive(Default)]
pub struct Heap {
    pub lists: Vec<List>,
    pub records: Vec<Record>,
    pub objects: Vec<Object>,
    /// Counts the changes to lists and records.
    pub stores: usize,
}

impl Heap {
    pub fn list(&mut self, list: List) -> Atom {
        self.lists.push(list);
        Atom::List(self.lists.len() - 1)
    }

    pub fn object(&mut self, object: Object) -> Atom {
        self.objects.push(object);
        Atom::Object(self.objects.len() - 1)
    }

    pub fn as_list(&self, atom: &Atom) -> Option<&List> {
        if let Atom::List(id) = atom { self.lists.get(*id) } else { None }
    }

    pub fn as_list_mut(&mut self, atom: &Atom) -> Option<&mut List> {
        let Atom::List(id) = atom else { return None };
        self.stores += 1;
        self.lists.get_mut(*id)
    }

    pub fn as_record(&self, atom: &Atom) -> Option<&Record> {
        if let Atom::Record(id) | Atom::Class(id) = atom { self.records.get(*id) } else { None }
    }

    pub fn as_record_mut(&mut self, atom: &Atom) -> Option<&mut Record> {
        let (Atom::Record(id) | Atom::Class(id)) = atom else { return None };
        self.stores += 1;
        self.records.get_mut(*id)
    }

    pub fn as_object(&self, atom: &Atom) -> Option<&Object> {
        if let Atom::Object(id) = atom { self.objects.get(*id) } else { None }
    }

    pub fn as_object_mut(&mut self, atom: &Atom) -> Option<&mut Object> {
        if let Atom::Object(id) = atom { self.objects.get_mut(*id) } else { None }
    }
}
