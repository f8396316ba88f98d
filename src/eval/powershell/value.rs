//! The values that PowerShell passes around.

use std::rc::Rc;

use imbl::OrdMap;

use super::list::List;
use crate::effect::{Source, Status, TooMany};
use crate::syntax::powershell::ast::Script;
use crate::world::mark::{Mark, Marked, UnknownId};
use crate::world::text::Text;
use crate::world::view::Entry;

/// A container weighs twice what it holds, so this caps both its size and its depth.
const MAX_WEIGHT: usize = 1 << 22;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Null,
    /// What a command gives that prints nothing. It is `$null`, except that piping it runs nothing.
    Nothing,
    Bool(bool),
    /// Always finite.
    Number(f64),
    /// One unknown mark alone stands for a value of any type.
    Text(Text),
    /// Seconds since 1970.
    Date(f64),
    List(Rc<List>),
    Table(Rc<Table>),
    Item(Rc<Item>),
    /// What `Get-Location` and `Resolve-Path` give.
    Location(Text),
    Block(Closure),
    /// In lower case, without `System.`.
    Type(Rc<str>),
}

impl Eq for Value {}

/// A hashtable, or an object with properties.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Table {
    /// By lower-case key: the key as it was written, and its value.
    entries: OrdMap<String, (Rc<str>, Value)>,
    weight: usize,
}

/// A file or folder as an object.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Item {
    /// Absolute, with no link followed. It may hold marks.
    pub path: Text,
    /// What was there when the object was made.
    pub entry: Option<Entry>,
    pub is_folder: Status,
    /// Windows PowerShell 5.1 would turn it into its bare name.
    pub may_be_bare_name: bool,
}

#[derive(Clone, Debug)]
pub struct Closure {
    pub script: Rc<Script>,
    pub source: Rc<Source>,
}

impl PartialEq for Closure {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.script, &other.script)
    }
}

impl Closure {
    /// Its code, without the braces.
    pub fn text(&self) -> &str {
        let text = self.script.span.slice(&self.source.text);
        text.strip_prefix('{').and_then(|text| text.strip_suffix('}')).unwrap_or(text)
    }
}

impl Value {
    pub fn text(text: impl AsRef<str>) -> Self {
        Self::Text(text.as_ref().into())
    }

    pub fn unknown(id: UnknownId) -> Self {
        Self::text(id.text())
    }

    pub fn count(count: usize) -> Self {
        Self::Number(count as f64)
    }

    pub fn type_named(name: &str) -> Self {
        Self::Type(type_key(name).into())
    }

    pub fn record<'k>(entries: impl IntoIterator<Item = (&'k str, Value)>) -> Self {
        entries.into_iter().fold(Table::default(), |table, (key, value)| table.with(key, value)).into()
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null | Self::Nothing)
    }

    /// Nothing is known of it, not even its type.
    pub fn is_unknown(&self) -> bool {
        matches!(self, Self::Text(text) if matches!(text.only_marks().as_deref(), Some([Mark::Unknown(_)])))
    }

    /// The text that it is or stands for, where that takes no conversion.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::Text(text) | Self::Location(text) => Some(text.marked()),
            Self::Item(item) => Some(item.path.marked()),
            Self::Block(closure) => Some(closure.text()),
            _ => None,
        }
    }

    pub fn truth(&self) -> Status {
        match self {
            Self::Null | Self::Nothing => Status::Failure,
            Self::Bool(value) => (*value).into(),
            Self::Number(number) => (*number != 0.0).into(),
            Self::Text(text) if text.is_empty() => Status::Failure,
            Self::Text(text) if text.only_marks().is_some() => Status::Either,
            Self::List(list) => list.truth(),
            _ => Status::Success,
        }
    }

    pub fn weight(&self) -> usize {
        match self {
            Self::List(list) => 1 + 2 * list.weight(),
            Self::Table(table) => 1 + 2 * table.weight,
            _ => 1,
        }
    }

    /// Are they one object, so that changing one changes the other?
    pub fn is_same_object(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::List(ours), Self::List(theirs)) => Rc::ptr_eq(ours, theirs),
            (Self::Table(ours), Self::Table(theirs)) => Rc::ptr_eq(ours, theirs),
            (Self::Item(ours), Self::Item(theirs)) => Rc::ptr_eq(ours, theirs),
            _ => false,
        }
    }

    fn capped(self) -> Self {
        if self.weight() > MAX_WEIGHT { Self::too_many() } else { self }
    }
}

/// One spelling for a type's name.
pub fn type_key(name: &str) -> String {
    let name = name.to_ascii_lowercase();
    match name.strip_prefix("system.").unwrap_or(&name) {
        // As `using namespace System.IO` allows.
        short @ ("file" | "directory" | "path" | "fileinfo" | "directoryinfo" | "searchoption"
        | "filemode" | "fileaccess") => {
            format!("io.{short}")
        }
        name => name.to_owned(),
    }
}

impl TooMany for Value {
    fn too_many() -> Self {
        Self::Text(TooMany::too_many())
    }

    fn is_too_many(&self) -> bool {
        matches!(self, Self::Text(text) if text.unknowns().any(|id| id == UnknownId::TOO_MANY))
    }
}

impl From<List> for Value {
    fn from(list: List) -> Self {
        Self::List(Rc::new(list)).capped()
    }
}

impl From<Table> for Value {
    fn from(table: Table) -> Self {
        Self::Table(Rc::new(table)).capped()
    }
}

impl From<Item> for Value {
    fn from(item: Item) -> Self {
        Self::Item(Rc::new(item))
    }
}

impl Table {
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.entries.get(&key.to_lowercase()).map(|(_, value)| value)
    }

    pub fn with(self, key: &str, value: Value) -> Self {
        let mut table = self.without(key);
        table.weight += value.weight();
        table.entries.insert(key.to_lowercase(), (key.into(), value));
        table
    }

    pub fn without(mut self, key: &str) -> Self {
        self.weight -= self.entries.remove(&key.to_lowercase()).map_or(0, |(_, value)| value.weight());
        self
    }

    pub fn entries(&self) -> impl Iterator<Item = (&Rc<str>, &Value)> {
        self.entries.values().map(|(key, value)| (key, value))
    }
}
