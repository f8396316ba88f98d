//! What a shell variable holds.

use std::collections::HashSet;
use std::rc::Rc;

use imbl::OrdMap;

use crate::effect::{Join, OneOf, TooMany};
use crate::machine::Setting;
use crate::world::mark::{Hole, Mark, Marked, UnknownId};
use crate::world::text::Text;

/// Some number that a loop has counted to.
const COUNTED: Mark = Mark::Hole(Hole::Number, 1);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    Index(i64),
    Name(Rc<str>),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Array {
    pub items: OrdMap<Key, Text>,
    /// Only some of the items may be there, and not under these keys.
    pub is_partial: bool,
}

impl Array {
    pub fn of<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> Self {
        let mut array = Self::default();
        items.into_iter().for_each(|item| array.push(item.as_ref().into()));
        array
    }

    /// bash lists an associative array in the order of its hashes.
    pub fn is_unordered(&self) -> bool {
        self.items.len() > 1 && matches!(self.items.get_max(), Some((Key::Name(_), _)))
    }

    /// A negative index counts from the end. `None` if that leads before the start.
    pub fn absolute(&self, key: Key) -> Option<Key> {
        match key {
            Key::Index(back @ ..0) if !self.is_partial => {
                Some(self.next_index().saturating_add(back)).filter(|index| *index >= 0).map(Key::Index)
            }
            key => Some(key),
        }
    }

    /// The last item, if it has an unknown part. That may have been split into any number of items.
    pub fn open_end(&self) -> Option<&Text> {
        self.items.get_max().map(|(_, last)| last).filter(|last| last.unknown().is_some())
    }

    pub fn next_index(&self) -> i64 {
        match self.items.get_max() {
            Some((Key::Index(last), _)) => last.saturating_add(1),
            _ => 0,
        }
    }

    pub fn push(&mut self, item: Text) {
        self.items.insert(Key::Index(self.next_index()), item);
    }

    /// Keeps every item of both. Listing each combination would not last through a loop that adds items on a condition.
    fn merged(mut self, other: &Self) -> Self {
        let known: HashSet<Text> = self.items.values().cloned().collect();
        other.items.values().filter(|item| !known.contains(*item)).for_each(|item| self.push(item.clone()));
        Self { is_partial: true, ..self }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Held {
    /// Whatever the environment has.
    Inherited,
    Unset,
    Text(Text),
    Array(Array),
}

impl Held {
    pub fn text(text: &str) -> Self {
        Self::Text(text.into())
    }

    pub fn into_array(self) -> Array {
        match self {
            Self::Array(array) => array,
            Self::Text(text) => Array { is_partial: text.is_too_many(), ..Array::of([text]) },
            Self::Inherited | Self::Unset => Array::default(),
        }
    }

    pub fn exported(&self) -> Setting {
        match self {
            Self::Inherited => Setting::Inherited,
            Self::Text(text) => Setting::Text(text.clone()),
            Self::Unset | Self::Array(_) => Setting::Unset,
        }
    }

    fn is_number(&self) -> bool {
        let is_digit = |c: char| {
            c.is_ascii_digit() || c == '-' || matches!(Mark::of(c), Some(Mark::Hole(Hole::Number, _)))
        };
        matches!(self, Self::Text(text) if !text.is_empty() && text.known().is_some_and(|text| text.chars().all(is_digit)))
    }
}

impl From<&Setting> for Held {
    fn from(setting: &Setting) -> Self {
        match setting {
            Setting::Inherited => Self::Inherited,
            Setting::Unset => Self::Unset,
            Setting::Text(text) => Self::Text(text.clone()),
        }
    }
}

impl TooMany for Held {
    fn too_many() -> Self {
        Self::text(&UnknownId::TOO_MANY.text())
    }

    fn is_too_many(&self) -> bool {
        matches!(self, Self::Text(text) if text.is_too_many())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Attributes(u16);

impl Attributes {
    pub const EXPORTED: Self = Self(1);
    pub const READONLY: Self = Self(2);
    pub const INTEGER: Self = Self(4);
    pub const LOWER: Self = Self(8);
    pub const UPPER: Self = Self(16);
    pub const REFERENCE: Self = Self(32);
    pub const ASSOCIATIVE: Self = Self(64);
    /// It has an attribute that is not followed, such as zsh's padding, so its value is never known.
    pub const UNMODELLED: Self = Self(128);
    /// Beside `EXPORTED`, after `test -t 0 && export v`.
    pub const EXPORT_IN_DOUBT: Self = Self(256);

    pub fn has(self, attribute: Self) -> bool {
        self.0 & attribute.0 != 0
    }

    pub fn with(self, attribute: Self) -> Self {
        let settled = if attribute.has(Self::EXPORTED) { self.without(Self::EXPORT_IN_DOUBT) } else { self };
        Self(settled.0 | attribute.0)
    }

    pub fn without(self, attribute: Self) -> Self {
        Self(self.0 & !attribute.0)
    }
}

impl Join for Attributes {
    fn join(self, other: Self) -> Self {
        let differ = self.has(Self::EXPORTED) != other.has(Self::EXPORTED);
        Self(self.0 | other.0 | if differ { Self::EXPORT_IN_DOUBT.0 } else { 0 })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    pub held: OneOf<Held>,
    pub attributes: Attributes,
}

impl Variable {
    pub fn holding(held: Held) -> Self {
        Self { held: OneOf::just(held), attributes: Attributes::default() }
    }

    /// A counter stays a number, which cannot lead out of its folder.
    pub fn widened(self) -> Self {
        let is_counter = self.held.possibilities().iter().all(Held::is_number);
        let held =
            if is_counter { Held::Text(COUNTED.to_char().to_string().into()) } else { Held::too_many() };
        Self { held: OneOf::just(held), ..self }
    }

    fn is_counted(&self) -> bool {
        matches!(self.held.only(), Some(Held::Text(text)) if text.only_marks().is_some_and(|marks| marks == [COUNTED]))
    }
}

impl Join for Variable {
    fn join(self, other: Self) -> Self {
        const MAX_COUNTS: usize = 32;
        let attributes = self.attributes.join(other.attributes);
        if let (Some(Held::Array(ours)), Some(Held::Array(theirs))) = (self.held.only(), other.held.only())
            && ours != theirs
            && !attributes.has(Attributes::ASSOCIATIVE)
        {
            return Self { held: OneOf::just(Held::Array(ours.clone().merged(theirs))), attributes };
        }
        let has_counted_far = self.is_counted() || other.is_counted();
        let joined = Self { held: self.held.join(other.held), attributes };
        let counts = joined.held.possibilities();
        if (has_counted_far || counts.len() > MAX_COUNTS) && counts.iter().all(Held::is_number) {
            joined.widened()
        } else {
            joined
        }
    }
}
