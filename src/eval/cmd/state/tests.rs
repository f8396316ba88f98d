//! Each of cmd's joins is an upper bound.

use super::*;
use crate::test_support::joins::{Abstract, check_upper_bound, covers_each, with_process};

impl Abstract for Scope {
    fn step(&mut self, roll: u8) {
        match roll % 4 {
            0 => self.directory.step(roll / 4),
            1 => self.delayed_expansion.step(roll / 4),
            _ => self.variables.step(roll),
        }
    }

    fn covers(&self, other: &Self) -> bool {
        self.variables.covers(&other.variables)
            && self.directory.covers(&other.directory)
            && self.delayed_expansion.covers(&other.delayed_expansion)
    }
}

impl Abstract for State {
    fn step(&mut self, roll: u8) {
        match roll % 7 {
            0 => self.changes.step(roll),
            1 => self.saved.push(self.scope.clone()),
            2 => self.error_level = Some(roll % 2),
            3 => self.pushed = OneOf::just(List([(roll % 3).to_string().into()].into())),
            _ => self.scope.step(roll),
        }
    }

    fn covers(&self, other: &Self) -> bool {
        // Where `other` has no `setlocal` to end, it keeps what it has.
        let restores =
            |(depth, ours): (usize, &Scope)| ours.covers(other.saved.get(depth).unwrap_or(&other.scope));
        self.scope.covers(&other.scope)
            && self.changes.covers(&other.changes)
            && covers_each(&self.pushed, &other.pushed)
            && self.error_level.is_none_or(|level| other.error_level == Some(level))
            && self.saved.len() >= other.saved.len()
            && self.saved.iter().enumerate().all(restores)
    }
}

#[test]
fn each_join_is_an_upper_bound() {
    let state = with_process(|process| State::new(process, &List::default(), false));
    check_upper_bound(&state.scope);
    check_upper_bound(&state);
}
