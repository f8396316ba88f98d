//! Values that depend on which way the command went.

use std::rc::Rc;

use imbl::OrdMap;
use imbl::ordmap::DiffItem;

use crate::world::mark::{Marked, UnknownId};
use crate::world::text::Text;

/// The most possibilities that are kept for one value.
const MAX_POSSIBILITIES: usize = 128;

/// Merges what two ways through the command lead to.
pub trait Join {
    /// A value that allows all that either allows.
    #[must_use]
    fn join(self, other: Self) -> Self;
}

impl<T: Join> Join for Option<T> {
    /// `None` is a way that is never taken.
    fn join(self, other: Self) -> Self {
        match (self, other) {
            (Some(ours), Some(theirs)) => Some(ours.join(theirs)),
            (ours, theirs) => ours.or(theirs),
        }
    }
}

/// A type with a value that stands for all others.
pub trait TooMany: Clone + PartialEq {
    fn too_many() -> Self;

    /// Is it that value, or built from it?
    fn is_too_many(&self) -> bool;
}

impl TooMany for Text {
    fn too_many() -> Self {
        UnknownId::TOO_MANY.into()
    }

    fn is_too_many(&self) -> bool {
        self.unknowns().any(|id| id == UnknownId::TOO_MANY)
    }
}

/// A working directory.
impl TooMany for Rc<str> {
    fn too_many() -> Self {
        UnknownId::TOO_MANY.text().into()
    }

    fn is_too_many(&self) -> bool {
        self.unknowns().any(|id| id == UnknownId::TOO_MANY)
    }
}

/// One of a few values; never none. `Analysis::pick` reads it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OneOf<T>(Rc<[T]>);

impl<T> OneOf<T> {
    pub fn just(value: T) -> Self {
        Self(Rc::new([value]))
    }

    pub fn possibilities(&self) -> &[T] {
        &self.0
    }

    /// The value, if there is only one.
    pub fn only(&self) -> Option<&T> {
        match &*self.0 {
            [only] => Some(only),
            _ => None,
        }
    }
}

impl<T: TooMany> OneOf<T> {
    pub fn map<U: TooMany>(&self, convert: impl FnMut(&T) -> U) -> OneOf<U> {
        OneOf(self.0.iter().map(convert).collect())
    }
}

impl<T: TooMany> Join for OneOf<T> {
    fn join(self, other: Self) -> Self {
        if Rc::ptr_eq(&self.0, &other.0) {
            return self;
        }
        let new: Vec<&T> = other.0.iter().filter(|value| !self.0.contains(value)).collect();
        if new.is_empty() {
            return self;
        }
        let all = || self.0.iter().chain(new.iter().copied());
        if self.0.len() + new.len() > MAX_POSSIBILITIES || all().any(T::is_too_many) {
            return Self::just(T::too_many());
        }
        Self(all().cloned().collect())
    }
}

/// Joins two maps key by key, in time that follows their difference. A missing key means `missing()`.
pub fn join_maps<K: Ord + Clone, V: Join + Clone + PartialEq>(
    mut ours: OrdMap<K, V>,
    theirs: &OrdMap<K, V>,
    missing: impl Fn() -> V,
) -> OrdMap<K, V> {
    if ours.ptr_eq(theirs) {
        return ours;
    }
    let joined: Vec<(K, V)> = (ours.diff(theirs))
        .map(|difference| match difference {
            DiffItem::Add(key, value) => (key.clone(), missing().join(value.clone())),
            DiffItem::Remove(key, value) => (key.clone(), value.clone().join(missing())),
            DiffItem::Update { old: (key, old), new: (_, new) } => {
                (key.clone(), old.clone().join(new.clone()))
            }
        })
        .collect();
    ours.extend(joined);
    ours
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(value: impl ToString) -> OneOf<Text> {
        OneOf::just(value.to_string().into())
    }

    #[test]
    fn too_many_possibilities_become_unknown_and_stay_so() {
        let joined = (1..MAX_POSSIBILITIES).map(text).fold(text(0), Join::join);
        assert_eq!(joined.possibilities().len(), MAX_POSSIBILITIES);
        let overflowed = joined.join(text("one more")).join(text("another"));
        assert!(overflowed.only().unwrap().is_too_many());
    }

    proptest::proptest! {
        #[test]
        fn joined_maps_allow_both_sides(shared: Vec<u8>, ours: Vec<u8>, theirs: Vec<u8>) {
            let base: OrdMap<u8, _> = shared.into_iter().map(|key| (key, text("shared"))).collect();
            let side = |keys: Vec<u8>, value| keys.into_iter().fold(base.clone(), |map, key| map.update(key, text(value)));
            let sides = [side(ours, "ours"), side(theirs, "theirs")];
            let joined = join_maps(sides[0].clone(), &sides[1], || text("missing"));
            for (key, value) in &joined {
                for side in &sides {
                    let wanted = side.get(key).cloned().unwrap_or_else(|| text("missing"));
                    proptest::prop_assert!(value.possibilities().contains(wanted.only().unwrap()));
                }
            }
            proptest::prop_assert!(sides.iter().flat_map(OrdMap::keys).all(|key| joined.contains_key(key)));
        }
    }
}
