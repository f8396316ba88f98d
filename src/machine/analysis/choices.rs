//! Runs a step once for each combination of the values that it reads.
//!
//! The step is written as if every value were single. Where it meets several, it asks for one; it is
//! then run again from the start, with the next answer, until all combinations have been seen.

use super::Analysis;
use crate::effect::{OneOf, Status, TooMany, Unreadable};

/// The most times that one step is run.
const MAX_WAYS: usize = 4096;

impl Analysis<'_> {
    /// Runs `step` once for each combination of the choices that it makes. It must start from the same state each time.
    pub fn each_way(&self, mut step: impl FnMut()) {
        let outer = self.choices.take();
        while self.spend(2) {
            step();
            if !self.choices.borrow_mut().advance() {
                break;
            }
        }
        self.choices.replace(outer);
    }

    /// One of `0..count`; the enclosing `each_way` comes back for the others. `None` if there are too many ways.
    pub fn choose(&self, count: usize) -> Option<usize> {
        if count <= 1 { count.checked_sub(1) } else { self.choices.borrow_mut().choose(count) }
    }

    /// Takes both sides of a doubt, one in each run of the enclosing `each_way`.
    pub fn either(&self) -> bool {
        self.choose(2).map_or_else(
            || {
                self.halt(Unreadable::TooManySteps);
                true
            },
            |side| side == 0,
        )
    }

    /// Whether a test holds. In doubt it picks, and the enclosing `each_way` comes back for the other answer.
    pub fn decide(&self, test: Status) -> bool {
        test.may_succeed() && (!test.may_fail() || self.either())
    }

    pub fn pick<T: TooMany>(&self, value: &OneOf<T>) -> T {
        let possibilities = value.possibilities();
        // Picking one of several costs extra, since the ways are joined again afterwards.
        self.spend(if possibilities.len() > 1 { 6 + possibilities.len() / 16 } else { 0 });
        self.choose(possibilities.len())
            .and_then(|index| possibilities.get(index))
            .cloned()
            .unwrap_or_else(T::too_many)
    }
}

#[derive(Default)]
pub(super) struct Choices {
    /// Each choice of this run: the answer, and how many there are.
    made: Vec<(usize, usize)>,
    asked: usize,
}

impl Choices {
    /// `None` if following one more choice would take too many runs.
    fn choose(&mut self, count: usize) -> Option<usize> {
        if self.asked == self.made.len() {
            let ways = self.made.iter().fold(count, |ways, (_, count)| ways.saturating_mul(*count));
            if ways > MAX_WAYS {
                return None;
            }
            self.made.push((0, count));
        }
        let (answer, expected) = *self.made.get(self.asked)?;
        // A choice that had too many answers on the first run was not recorded, so the record here is of another. Its
        // count differs, and this choice is refused again.
        (expected == count).then(|| {
            self.asked += 1;
            answer
        })
    }

    /// Moves on to the next combination, if there is one.
    fn advance(&mut self) -> bool {
        self.asked = 0;
        while let Some((answer, count)) = self.made.pop() {
            if answer + 1 < count {
                self.made.push((answer + 1, count));
                return true;
            }
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_combination_is_visited_once() {
        let mut choices = Choices::default();
        let mut seen = Vec::new();
        loop {
            let first = choices.choose(2).unwrap();
            assert_eq!(choices.choose(MAX_WAYS), None);
            seen.push((first, if first == 0 { choices.choose(3) } else { None }));
            if !choices.advance() {
                break;
            }
        }
        assert_eq!(seen, [(0, Some(0)), (0, Some(1)), (0, Some(2)), (1, None)]);
    }
}
