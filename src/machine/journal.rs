//! What git has been told so far in this command. It is replayed only if a later step may destroy work.

pub mod action;
pub mod pathspec;

use std::rc::Rc;

use super::Setting;
use super::journal::action::Action;
use crate::effect::{Join, OneOf, join_maps};
use crate::world::git::Repository;
use crate::world::overlay::Overlay;
use crate::world::path::AbsPath;

/// With more histories than this, a work tree's past is unknown, so that a loop reaches a fixed point. Three git steps
/// joined by `&&` already have four, since each may fail.
const MAX_HISTORIES: usize = 12;

#[derive(Clone)]
pub struct WorkTree {
    /// Where it is when the step runs.
    pub root: AbsPath,
    /// The repository on the disk. `None` for one that the command itself made.
    pub facts: Option<Rc<Repository>>,
}

impl WorkTree {
    /// Where it is before the command.
    pub fn root_on_disk(&self) -> &AbsPath {
        self.facts.as_ref().map_or(&self.root, |facts| facts.root())
    }

    /// What tells it from others. One that is on the disk stays the same one when it is moved.
    fn key(&self) -> (AbsPath, Option<AbsPath>) {
        (self.root_on_disk().clone(), self.facts.as_ref().map(|facts| facts.git_dir().clone()))
    }
}

impl PartialEq for WorkTree {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

#[derive(PartialEq)]
pub struct Step {
    pub tree: WorkTree,
    pub action: Action,
    /// The files as the step found them.
    pub files: Overlay,
}

pub type History = imbl::Vector<Rc<Step>>;

/// The steps that one work tree has been through.
#[derive(Clone, PartialEq)]
enum Past {
    /// One history for each way that the command may have gone.
    OneOf(Vec<History>),
    Unknown,
}

impl Past {
    fn untouched() -> Self {
        Self::OneOf(vec![History::new()])
    }
}

impl Join for Past {
    fn join(self, other: Self) -> Self {
        let (Self::OneOf(mut ours), Self::OneOf(theirs)) = (self, other) else { return Self::Unknown };
        ours.extend(theirs);
        let mut all = distinct(ours);
        // Widening. `find -exec git checkout -- {} +` has a history for each set of files that it may find. Steps that
        // cannot make a later one lose more are dropped, which makes those histories equal.
        if all.len() > MAX_HISTORIES {
            all = distinct(all.into_iter().map(exposing_steps));
        }
        if all.len() > MAX_HISTORIES { Self::Unknown } else { Self::OneOf(all) }
    }
}

fn exposing_steps(history: History) -> History {
    history.into_iter().filter(|step| step.action.may_expose_work()).collect()
}

fn distinct(histories: impl IntoIterator<Item = History>) -> Vec<History> {
    let mut distinct = Vec::new();
    for history in histories {
        if !distinct.contains(&history) {
            distinct.push(history);
        }
    }
    distinct
}

#[derive(Clone, Default, PartialEq)]
pub struct Journal {
    /// By `WorkTree::key`.
    pasts: imbl::OrdMap<(AbsPath, Option<AbsPath>), Past>,
    /// From `git config`.
    settings: imbl::OrdMap<String, OneOf<Setting>>,
}

impl Journal {
    pub fn note(&mut self, step: Step) {
        let step = Rc::new(step);
        let Past::OneOf(histories) = self.pasts.entry(step.tree.key()).or_insert_with(Past::untouched) else {
            return;
        };
        // Without this, the journal of `while read f; do git add "$f"; done` would grow on every turn of the loop.
        let is_repeat = |history: &History| step.action.is_idempotent() && history.back() == Some(&step);
        for history in histories.iter_mut().filter(|history| !is_repeat(history)) {
            history.push_back(Rc::clone(&step));
        }
        *histories = distinct(std::mem::take(histories));
    }

    /// Each sequence of steps that a work tree may have been through: at least one. `None` if they are too many.
    pub fn histories_of(&self, tree: &WorkTree) -> Option<Vec<History>> {
        match self.pasts.get(&tree.key()).cloned().unwrap_or_else(Past::untouched) {
            Past::OneOf(histories) => Some(histories),
            Past::Unknown => None,
        }
    }

    pub fn set(&mut self, key: String, value: Setting) {
        self.settings.insert(key, OneOf::just(value));
    }

    pub fn setting(&self, key: &str) -> Option<&OneOf<Setting>> {
        self.settings.get(key)
    }
}

impl Join for Journal {
    fn join(self, other: Self) -> Self {
        Self {
            pasts: join_maps(self.pasts, &other.pasts, Past::untouched),
            settings: join_maps(self.settings, &other.settings, || OneOf::just(Setting::Inherited)),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn tree(number: u8) -> WorkTree {
        WorkTree { root: AbsPath::posix_root().join(&(number % 2).to_string()), facts: None }
    }

    /// Each number is a step, a setting, or a join with the journal of some steps before.
    fn journal(moves: &[u8]) -> Journal {
        let mut earlier = vec![Journal::default()];
        for &number in moves {
            let mut journal = earlier.last().unwrap().clone();
            let action = Some(usize::from(number % 3))
                .filter(|number| *number > 0)
                .map_or(Action::Fetch, |number| Action::DropStash { number: Some(number) });
            match number % 5 {
                0 => journal.set((number % 2).to_string(), Setting::Text(number.to_string().into())),
                1 | 2 => journal.note(Step { tree: tree(number), action, files: Overlay::default() }),
                _ => journal = journal.join(earlier[usize::from(number) % earlier.len()].clone()),
            }
            earlier.push(journal);
        }
        earlier.pop().unwrap()
    }

    fn values(journal: &Journal, key: &str) -> Vec<Setting> {
        journal.setting(key).map_or(vec![Setting::Inherited], |values| values.possibilities().to_vec())
    }

    proptest! {
        #[test]
        fn a_join_allows_all_that_either_side_does(moves in [prop::collection::vec(any::<u8>(), 0..30), prop::collection::vec(any::<u8>(), 0..30)]) {
            let sides = moves.map(|moves| journal(&moves));
            let joined = sides[0].clone().join(sides[1].clone());
            for (side, number) in sides.iter().flat_map(|side| [(side, 0), (side, 1)]) {
                if let Some(allowed) = joined.histories_of(&tree(number)) {
                    let own = side.histories_of(&tree(number));
                    prop_assert!(own.is_some_and(|own| own.into_iter().all(|history| allowed.contains(&history) || allowed.contains(&exposing_steps(history)))));
                }
                let key = number.to_string();
                prop_assert!(values(side, &key).iter().all(|value| values(&joined, &key).contains(value)));
            }
        }
    }
}
