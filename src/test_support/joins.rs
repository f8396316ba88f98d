//! Property tests for joins. A join merges the states of two branches, as after an `if`, and must allow
//! everything that either branch allows. Each type that has one is checked here, or beside its evaluator.

use std::rc::Rc;

use proptest::prelude::*;
use proptest::test_runner::TestRunner;

use crate::effect::{Exit, Extent, Join, OneOf, Site, Source, Status, Stream, TooMany};
use crate::machine::code::{Code, Launcher};
use crate::machine::{Analysis, Changes, Context, Process, Setting, Variables};
use crate::programs::has_delete_word;
use crate::world::disk::Kind;
use crate::world::environment::Environment;
use crate::world::overlay::{Backup, Content, Node, Overlay, Possibility};
use crate::world::path::{AbsPath, Flavor};
use crate::world::text::Text;

pub const NAMES: [&str; 3] = ["a", "b", "c"];

pub trait Abstract: Join + Clone {
    /// Makes one change to the state, chosen by the random number `roll`.
    fn step(&mut self, roll: u8);

    /// Whether this state allows everything that `other` allows.
    fn covers(&self, other: &Self) -> bool;
}

/// Takes random steps from `start`, splits into two branches that take more, and checks that their join
/// covers both. Some of the steps are themselves joins with earlier states.
pub fn check_upper_bound<T: Abstract>(start: &T) {
    let walk = |from: &T, rolls: &[(u8, u8)]| {
        let mut past = vec![from.clone()];
        for &(kind, roll) in rolls {
            let mut next = past.last().unwrap().clone();
            match kind {
                0 => next = next.join(past[usize::from(roll) % past.len()].clone()),
                _ => next.step(roll),
            }
            past.push(next);
        }
        past.pop().unwrap()
    };
    let stretch = || prop::collection::vec((0..4_u8, any::<u8>()), 0..8);
    let mut runner =
        TestRunner::new(ProptestConfig { failure_persistence: None, ..ProptestConfig::default() });
    let outcome = runner.run(&[stretch(), stretch(), stretch()], |[shared, left, right]| {
        let parting = walk(start, &shared);
        let (left, right) = (walk(&parting, &left), walk(&parting, &right));
        let joined = left.clone().join(right.clone());
        prop_assert!(joined.covers(&left) && joined.covers(&right));
        Ok(())
    });
    outcome.unwrap();
}

/// Picks one of `choices` by `roll`, and returns the unused part of `roll` for the next pick.
pub fn pick<T: Clone>(choices: &[T], roll: u8) -> (T, u8) {
    (choices[usize::from(roll) % choices.len()].clone(), roll / choices.len() as u8)
}

pub fn covers_each<T: TooMany>(ours: &OneOf<T>, theirs: &OneOf<T>) -> bool {
    let ours = ours.possibilities();
    ours.iter().any(T::is_too_many) || theirs.possibilities().iter().all(|value| ours.contains(value))
}

/// A process at the start of a command, with no disk.
pub fn with_process<R>(work: impl FnOnce(&Process) -> R) -> R {
    struct NoShell;
    impl Launcher for NoShell {
        fn launch(&self, _: &mut Process, _: &Code, _: &Rc<Source>) -> Exit {
            Status::Either.into()
        }
    }
    let environment = Environment::new(Flavor::Posix, Some("/p".into()), |_| None);
    let context = Context::first(Site::whole(&Source::command("".into())), "/p".into());
    let analysis = Analysis::glance(&environment, has_delete_word);
    work(&Process { analysis: &analysis, launcher: &NoShell, changes: &mut Changes::default(), context })
}

impl Abstract for Status {
    fn step(&mut self, roll: u8) {
        *self = pick(&[Self::Success, Self::Failure, Self::Either], roll).0;
    }

    fn covers(&self, other: &Self) -> bool {
        self.may_succeed() >= other.may_succeed() && self.may_fail() >= other.may_fail()
    }
}

impl<T: Abstract> Abstract for Option<T> {
    fn step(&mut self, roll: u8) {
        match self {
            Some(value) if roll > 16 => value.step(roll),
            _ => *self = None,
        }
    }

    fn covers(&self, other: &Self) -> bool {
        other.as_ref().is_none_or(|theirs| self.as_ref().is_some_and(|ours| ours.covers(theirs)))
    }
}

impl<T: TooMany + From<String> + std::fmt::Debug> Abstract for OneOf<T> {
    fn step(&mut self, roll: u8) {
        *self = Self::just(if roll == 0 { TooMany::too_many() } else { (roll % 8).to_string().into() });
    }

    fn covers(&self, other: &Self) -> bool {
        covers_each(self, other)
    }
}

impl Abstract for Stream {
    fn step(&mut self, roll: u8) {
        let (text, roll) = pick(&["", "a", "a\n", "b\n", "a\nc\n"], roll);
        *self = Self::whole(text)
            .with_extent(pick(&[Extent::Whole, Extent::ANY_PART, Extent::REORDERED], roll).0);
    }

    fn covers(&self, other: &Self) -> bool {
        let may_be_empty = |stream: &Self| stream.text.is_empty() || stream.extent.may_be_empty();
        self == other
            || !self.is_whole()
                && other.text.lines().all(|line| self.text.lines().any(|ours| ours == line))
                && may_be_empty(self) >= may_be_empty(other)
                && self.may_have_several_records() >= other.may_have_several_records()
    }
}

impl Abstract for Exit {
    fn step(&mut self, roll: u8) {
        self.status.step(roll / 16);
        self.output.step(roll);
    }

    fn covers(&self, other: &Self) -> bool {
        self.status.covers(&other.status) && self.output.covers(&other.output)
    }
}

impl Abstract for Variables {
    fn step(&mut self, roll: u8) {
        match pick(&NAMES, roll) {
            (name, ..16) => self.unset(name),
            (name, value) => self.set(name, &(value % 4).to_string()),
        }
    }

    fn covers(&self, other: &Self) -> bool {
        let value = |variables: &Self, name| {
            variables.setting(name).cloned().unwrap_or(OneOf::just(Setting::Inherited))
        };
        NAMES.iter().all(|name| covers_each(&value(self, name), &value(other, name)))
    }
}

/// The record of git commands in `Changes` is left out here, because it has its own test.
impl Abstract for Changes {
    fn step(&mut self, roll: u8) {
        let (name, roll) = pick(&NAMES, roll);
        let (path, files) = (AbsPath::posix_root().join(name), &mut self.files);
        let file = Possibility::Is(Node::made(Kind::File, Content::Text((roll / 8 % 3).to_string().into())));
        match roll % 8 {
            0 => files.disturbed = true,
            1 => drop(files.hard_linked.insert(path)),
            2 => drop(files.backups.insert(
                path.clone(),
                Backup { holder: path.join("copy"), origin: path, since: roll.into() },
            )),
            3 => files.allow(&path, Flavor::Posix, &[file]),
            4 => files.replace(&path, Flavor::Posix, vec![Possibility::Absent]),
            _ => files.set(&path, Flavor::Posix, vec![file]),
        }
    }

    fn covers(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.files, &other.files);
        let at = |files: &Overlay, name| {
            let slot = files.slot(&AbsPath::posix_root().join(name), Flavor::Posix);
            slot.map_or(vec![Possibility::Inherited], |slot| slot.possibilities.clone())
        };
        NAMES.iter().all(|name| at(theirs, name).iter().all(|possibility| at(ours, name).contains(possibility)))
            && ours.disturbed >= theirs.disturbed
            && theirs.hard_linked.is_subset(&ours.hard_linked)
            // A backup is recorded only if it is certain to exist, so the state with fewer backups allows
            // more.
            && ours.backups.keys().all(|path| theirs.backups.contains_key(path))
    }
}

#[test]
fn the_joins_of_the_vocabulary_and_the_kernel_are_upper_bounds() {
    check_upper_bound(&Status::Success);
    check_upper_bound(&Some(Status::Success));
    check_upper_bound(&OneOf::<Text>::just("".into()));
    check_upper_bound(&Stream::default());
    check_upper_bound(&Exit::from(Status::Success));
    check_upper_bound(&Variables::default());
    check_upper_bound(&Changes::default());
}
