//! Each of PowerShell's joins is an upper bound.

use super::*;
use crate::test_support::joins::{Abstract, NAMES, check_upper_bound, covers_each, pick};

impl Abstract for List {
    fn step(&mut self, roll: u8) {
        let (name, roll) = pick(&NAMES, roll);
        match roll % 8 {
            0 => *self = Self::default(),
            1 => *self = self.clone().shuffled_if(true),
            certainty => self.push(Value::text(name), certainty > 2),
        }
    }

    fn covers(&self, other: &Self) -> bool {
        let is_certain_in = |list: &Self, value: &Value| {
            list.iter().any(|element| element.certain && element.value == *value)
        };
        other.values().all(|theirs| self.values().any(|ours| ours == theirs))
            && self
                .iter()
                .filter(|element| element.certain)
                .all(|element| is_certain_in(other, &element.value))
            && self.least() <= other.least()
            && self.most() >= other.most()
            && self.is_shuffled() >= other.is_shuffled()
    }
}

impl Abstract for Slot {
    fn step(&mut self, roll: u8) {
        let mut list = match self.0.only() {
            Some(Some(Value::List(list))) => List::clone(list),
            _ => List::default(),
        };
        list.step(roll);
        *self = match roll % 5 {
            0 => Self(OneOf::just(None)),
            1 => Self::holding(Value::text(pick(&NAMES, roll / 5).0)),
            _ => Self::holding(list.into()),
        };
    }

    fn covers(&self, other: &Self) -> bool {
        match (self.0.only(), other.0.only()) {
            (Some(Some(Value::List(ours))), Some(Some(Value::List(theirs)))) => ours.covers(theirs),
            _ => covers_each(&self.0, &other.0),
        }
    }
}

fn slot(state: &State, name: &str) -> Slot {
    state.scopes[0].get(name).cloned().unwrap_or(Slot(OneOf::just(None)))
}

impl Abstract for State {
    fn step(&mut self, roll: u8) {
        let name = pick(&NAMES, roll / 7).0;
        match roll % 7 {
            0 => self.changes.step(roll),
            1 => self.environment.step(roll),
            2 => self.location = OneOf::just(Location { directory: name.into(), elsewhere: roll > 128 }),
            3 => self.status.step(roll),
            4 => self.output.0.step(roll),
            _ => {
                let mut changed = slot(self, name);
                changed.step(roll);
                self.scopes[0].insert(name.into(), changed);
            }
        }
    }

    fn covers(&self, other: &Self) -> bool {
        self.changes.covers(&other.changes)
            && self.environment.covers(&other.environment)
            && covers_each(&self.location, &other.location)
            && self.status.covers(&other.status)
            && self.output.0.covers(&other.output.0)
            && NAMES.iter().all(|name| slot(self, name).covers(&slot(other, name)))
    }
}

#[test]
fn each_join_is_an_upper_bound() {
    check_upper_bound(&List::default());
    check_upper_bound(&Slot(OneOf::just(None)));
    check_upper_bound(&State {
        changes: Changes::default(),
        scopes: vec![Scope::new()],
        environment: Variables::default(),
        location: OneOf::just(Location { directory: "/p".into(), elsewhere: false }),
        process_directory: OneOf::just("/p".into()),
        status: Status::Success,
        output: Output::default(),
    });
}
