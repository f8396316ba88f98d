//! What git has been told so far in this command. It is replayed only if a later step may destroy work.

pub mod action;
pub mod pathspec;

use std::rc::Rc;

use super::journal::action::Action;
use crate::effect::Join;
use crate::world::git::Repository;
use crate::world::overlay::Overlay;
use crate::world::path::AbsPath;

/// Past this many, the journal is given up, so that a loop comes to rest.
const MAX_HISTORIES: usize = 8;

#[derive(Clone)]
pub struct WorkTree {
    /// Where it is when the step runs.
    pub root: AbsPath,
    /// The repository on the disk. `None` for one that the command itself made.
    pub facts: Option<Rc<Repository>>,
}

impl PartialEq for WorkTree {
    fn eq(&self, other: &Self) -> bool {
        match (&self.facts, &other.facts) {
            (Some(ours), Some(theirs)) => (ours.git_dir(), ours.root()) == (theirs.git_dir(), theirs.root()),
            (None, None) => self.root == other.root,
            _ => false,
        }
    }
}

#[derive(PartialEq)]
pub struct Step {
    pub tree: WorkTree,
    pub action: Action,
    /// The files as the step found them.
    pub files: Overlay,
}

type History = imbl::Vector<Rc<Step>>;

#[derive(Clone, Default, PartialEq)]
pub struct Journal {
    /// The steps taken on each way that the command may have gone. Empty until the first step.
    histories: Vec<History>,
    /// No step counts any more, so nothing is taken to be saved.
    given_up: bool,
    /// From `git config`, by key in lower case.
    settings: imbl::OrdMap<String, String>,
}

impl Journal {
    pub fn note(&mut self, step: Step) {
        if !self.given_up {
            let step = Rc::new(step);
            self.histories = self.ways();
            self.histories.iter_mut().for_each(|history| history.push_back(Rc::clone(&step)));
        }
    }

    fn ways(&self) -> Vec<History> {
        if self.histories.is_empty() { vec![History::new()] } else { self.histories.clone() }
    }

    /// Each sequence of steps that a work tree may have been through. There is at least one.
    pub fn histories_of(&self, tree: &WorkTree) -> Vec<Vec<Rc<Step>>> {
        let own = |history: History| history.into_iter().filter(|step| step.tree == *tree).collect();
        let mut histories: Vec<_> = self.ways().into_iter().map(own).collect();
        histories.dedup();
        histories
    }

    pub fn set(&mut self, key: &str, value: &str) {
        self.settings.insert(key.to_ascii_lowercase(), value.to_owned());
    }

    pub fn setting(&self, key: &str) -> Option<&String> {
        self.settings.get(key)
    }
}

impl Join for Journal {
    fn join(self, other: Self) -> Self {
        if self == other {
            return self;
        }
        let mut histories = self.ways();
        for history in other.ways() {
            if !histories.contains(&history) {
                histories.push(history);
            }
        }
        let given_up = self.given_up || other.given_up || histories.len() > MAX_HISTORIES;
        if given_up {
            histories.clear();
        }
        Self { histories, given_up, settings: self.settings.union(other.settings) }
    }
}
