//! Each of bash's joins is an upper bound.

use super::*;
use crate::eval::flow::Flow;
use crate::machine::code::Language;
use crate::test_support::joins::{Abstract, NAMES, check_upper_bound, covers_each, pick, with_process};
use crate::world::mark::Marked;

const OPTIONS: [Opt; 3] = [Opt::ErrExit, Opt::NullGlob, Opt::PipeFail];

impl Abstract for Options {
    fn step(&mut self, roll: u8) {
        let (option, roll) = pick(&OPTIONS, roll);
        self.set(option, (roll % 2 == 0).into());
    }

    fn covers(&self, other: &Self) -> bool {
        OPTIONS.iter().all(|option| self.get(*option).covers(&other.get(*option)))
    }
}

impl Abstract for Variable {
    fn step(&mut self, roll: u8) {
        let arrays = [&["x"][..], &["x", "y"], &["z"]].map(|items| Held::Array(Array::of(items)));
        match roll % 6 {
            0 => self.held = OneOf::just(Held::Unset),
            1 => self.attributes = self.attributes.with(Attributes::EXPORTED),
            2 => *self = self.clone().widened(),
            3 => self.held = OneOf::just(pick(&arrays, roll / 6).0),
            _ => self.held = OneOf::just(Held::text(pick(&["1", "2", "x"], roll / 6).0)),
        }
    }

    fn covers(&self, other: &Self) -> bool {
        let stands_for = |ours: &Held, theirs: &Held| match (ours, theirs) {
            _ if ours == theirs || ours.is_too_many() => true,
            (Held::Text(counter), Held::Text(number)) => {
                counter.has_hole() && number.marked().parse::<u8>().is_ok()
            }
            (Held::Array(ours), Held::Array(theirs)) => {
                ours.is_partial
                    && theirs.items.values().all(|item| ours.items.values().any(|own| own == item))
            }
            _ => false,
        };
        let is_exported = |variable: &Self| variable.attributes.has(Attributes::EXPORTED);
        let may_be_private =
            |variable: &Self| !is_exported(variable) || variable.attributes.has(Attributes::EXPORT_IN_DOUBT);
        other
            .held
            .possibilities()
            .iter()
            .all(|theirs| self.held.possibilities().iter().any(|ours| stands_for(ours, theirs)))
            && is_exported(self) >= is_exported(other)
            && may_be_private(self) >= may_be_private(other)
    }
}

impl Saved {
    fn variable(&self) -> Variable {
        self.variable.clone().unwrap_or(Variable::holding(Held::Inherited))
    }
}

impl Abstract for Saved {
    fn step(&mut self, roll: u8) {
        let mut variable = self.variable();
        variable.step(roll);
        self.variable = (roll > 64).then_some(variable);
    }

    fn covers(&self, other: &Self) -> bool {
        self.variable().covers(&other.variable())
    }
}

impl Abstract for Input {
    fn step(&mut self, roll: u8) {
        self.stream.step(roll);
        self.position = usize::from(roll / 16) % (self.stream.text.size() + 1);
    }

    fn covers(&self, other: &Self) -> bool {
        self.remaining().covers(&other.remaining())
    }
}

impl Abstract for State {
    fn step(&mut self, roll: u8) {
        let (part, roll) = (roll % 7, roll.wrapping_mul(37));
        let name = pick(&NAMES, roll / 8).0;
        match part {
            0 => self.changes.step(roll),
            1 => self.directory = Directory::at(name.into()),
            2 => self.options.step(roll),
            3 => self.status.step(roll),
            4 => drop(self.functions.insert(name.into(), OneOf::just(Definition::TooMany))),
            _ => {
                let mut variable = self.variable(name);
                variable.step(roll);
                self.put(name, variable);
            }
        }
    }

    fn covers(&self, other: &Self) -> bool {
        let function = |state: &Self, name| {
            state.functions.get(name).cloned().unwrap_or(OneOf::just(Definition::Undefined))
        };
        self.changes.covers(&other.changes)
            && covers_each(&self.directory, &other.directory)
            && self.options.covers(&other.options)
            && self.status.covers(&other.status)
            && self.exported.covers(&other.exported)
            && NAMES.into_iter().all(|name| {
                self.variable(name).covers(&other.variable(name))
                    && covers_each(&function(self, name), &function(other, name))
            })
    }
}

impl Abstract for Flow<State> {
    fn step(&mut self, roll: u8) {
        if roll.is_multiple_of(2) { self.succeeded.step(roll) } else { self.failed.step(roll) }
    }

    fn covers(&self, other: &Self) -> bool {
        self.succeeded.covers(&other.succeeded) && self.failed.covers(&other.failed)
    }
}

/// A state inside `a=1 f`, which has called another function.
#[derive(Clone)]
struct InScopes(State);

const SCOPES: [bool; 3] = [false, true, true];

impl Join for InScopes {
    fn join(self, other: Self) -> Self {
        Self(self.0.join(other.0))
    }
}

impl Abstract for InScopes {
    fn step(&mut self, roll: u8) {
        let (name, roll) = pick(&NAMES[..2], roll);
        match roll % 8 {
            0 | 1 => drop(self.0.hide(name, true)),
            2 => drop(self.0.reveal(name)),
            3 => self.0.may_outlast_command(name),
            _ => {
                let mut variable = self.0.variable(name);
                variable.step(roll / 8 + roll % 8 * 16);
                self.0.put(name, variable);
            }
        }
    }

    /// What a scope hides shows once it is left, and an assignment before that shows whether a variable was local.
    fn covers(&self, other: &Self) -> bool {
        let left = |Self(state): &Self, depth, assigned: &[&str]| {
            let mut state = state.clone();
            assigned.iter().for_each(|name| state.hold(name, Held::text("later")));
            state.leave_scopes(depth);
            state
        };
        (0..=SCOPES.len()).all(|depth| {
            let (ours, theirs) = (left(self, depth, &NAMES), left(other, depth, &NAMES));
            left(self, depth, &[]).covers(&left(other, depth, &[]))
                && NAMES.into_iter().all(|name| ours.variable(name).covers(&theirs.variable(name)))
        })
    }
}

fn new_state() -> State {
    with_process(|process| ShellState::new(process, &Code::inline(Language::Bash, ""), Options::default()))
}

#[test]
fn the_join_of_scopes_is_an_upper_bound() {
    let mut state = new_state();
    for is_function in SCOPES {
        state.enter_scope(is_function);
        state.hide(if is_function { "b" } else { "a" }, is_function);
        state.hold("a", Held::text("1"));
    }
    check_upper_bound(&InScopes(state));
}

#[test]
fn each_join_is_an_upper_bound() {
    let state = new_state();
    check_upper_bound(&Options::default());
    check_upper_bound(&state.variable("a"));
    check_upper_bound(&state.save("a"));
    check_upper_bound(&Input::new(Stream::default()));
    check_upper_bound(&state);
    check_upper_bound(&Flow::new(state, Status::Either));
}
