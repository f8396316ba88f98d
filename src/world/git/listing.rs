//! A sorted list of names, each with something known of it. The names share one allocation.

use std::cmp::Ordering;
use std::ops::Range;

use gix_glob::pattern::Case;

pub struct Listing<T> {
    names: Vec<u8>,
    items: Vec<(Range<usize>, T)>,
    case: Case,
}

pub struct ListingBuilder<T>(Listing<T>);

impl<T> ListingBuilder<T> {
    pub fn new(case: Case) -> Self {
        Self(Listing { names: Vec::new(), items: Vec::new(), case })
    }

    pub fn push(&mut self, name: &[u8], item: T) {
        let start = self.0.names.len();
        self.0.names.extend_from_slice(name);
        self.0.items.push((start..self.0.names.len(), item));
    }

    pub fn finish(mut self) -> Listing<T> {
        let Listing { names, items, case } = &mut self.0;
        let name = |(range, _): &(Range<usize>, T)| names.get(range.clone()).unwrap_or_default();
        // Checked first, because sorting allocates and the index is nearly always in order.
        if !items.is_sorted_by(|one, other| compare(name(one), name(other), *case).is_le()) {
            items.sort_by(|one, other| compare(name(one), name(other), *case));
        }
        self.0
    }
}

impl<T> Listing<T> {
    fn name(&self, range: &Range<usize>) -> &[u8] {
        self.names.get(range.clone()).unwrap_or_default()
    }

    fn at(&self, positions: Range<usize>) -> impl Iterator<Item = (&[u8], &T)> {
        self.items.get(positions).unwrap_or_default().iter().map(|(range, item)| (self.name(range), item))
    }

    fn first_from(&self, name: &[u8]) -> usize {
        self.items.partition_point(|(range, _)| compare(self.name(range), name, self.case).is_lt())
    }

    fn named(&self, name: &[u8]) -> impl Iterator<Item = (&[u8], &T)> + use<'_, T> {
        let start = self.first_from(name);
        let same =
            self.at(start..self.len()).take_while(|(found, _)| compare(found, name, self.case).is_eq());
        self.at(start..start + same.count())
    }

    /// Where case is ignored, the same spelling still wins over another.
    pub fn get(&self, name: &[u8]) -> Option<&T> {
        self.named(name).min_by_key(|(found, _)| *found != name).map(|(_, item)| item)
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&[u8], &T)> {
        self.at(0..self.len())
    }

    /// Where in the list all that is inside a folder lies.
    pub fn positions_inside(&self, folder: &[u8]) -> Range<usize> {
        let before = |last: u8| self.first_from(&[folder, &[last]].concat());
        if folder.is_empty() { 0..self.len() } else { before(b'/')..before(b'/' + 1) }
    }

    pub fn find_among(&self, positions: Range<usize>, name: &[u8]) -> Option<(usize, &T)> {
        let items = self.items.get(positions.clone())?;
        let at = items.binary_search_by(|(range, _)| compare(self.name(range), name, self.case)).ok()?;
        Some((positions.start + at, &items.get(at)?.1))
    }

    /// The name itself, and all that is inside it.
    pub fn within(&self, name: &[u8]) -> impl Iterator<Item = (&[u8], &T)> + use<'_, T> {
        self.named(name).chain(self.at(self.positions_inside(name)))
    }
}

fn compare(one: &[u8], other: &[u8], case: Case) -> Ordering {
    match case {
        Case::Sensitive => one.cmp(other),
        Case::Fold => one.iter().map(u8::to_ascii_lowercase).cmp(other.iter().map(u8::to_ascii_lowercase)),
    }
}
