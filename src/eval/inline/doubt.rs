//! Which losses count in a Python or Node file. A program is run again and again while it is being written, so a loss
//! that is only a guess takes a checkpoint and stops nothing. In inline code, every loss counts.

use std::collections::HashMap;
use std::rc::Rc;

use super::Interpreter;
use super::value::{Atom, Object, Value};
use crate::effect::{EffectKind, Loss, SourceKind};

/// What is known of the code's use of the disk.
#[derive(Default)]
pub struct Listings {
    /// Folders are really listed. If not, every listing is unknown.
    are_read: bool,
    pub were_wanted: bool,
    pub count: usize,
    /// The names that listings gave, each with how many doubts there were at the time. `None` once the code has
    /// picked it out by a test that could not be decided, such as a file's age.
    names: HashMap<Rc<str>, Option<usize>>,
    are_guesses: bool,
}

impl Listings {
    pub fn new(are_read: bool) -> Self {
        Self { are_read, ..Self::default() }
    }
}

impl Interpreter<'_> {
    pub(super) fn is_file(&self) -> bool {
        self.source.kind >= SourceKind::Program
    }

    /// In a function of a file that nothing is seen to call: a handler of requests, a command, a test.
    pub(super) fn is_dormant(&self) -> bool {
        self.flow.is_blind && self.is_file()
    }

    pub(super) fn may_list(&mut self) -> bool {
        self.listings.were_wanted |= !self.is_dormant();
        self.listings.count += usize::from(self.listings.are_read);
        self.listings.are_read && !self.is_dormant()
    }

    /// Most paths that a program computes for writing are its own. A new program that renames files, or writes where
    /// it has listed, is likely at work on somebody's.
    pub(super) fn note_blind_write(&mut self, is_move: bool) {
        self.wrote_blindly = true;
        if self.source.kind == SourceKind::Program && (is_move || self.listings.were_wanted) {
            self.process.record(EffectKind::MayLoseUnseen);
        }
    }

    pub(super) fn note_listed(&mut self, path: &str) {
        let doubts = Some(self.flow.doubts).filter(|_| !self.listings.are_guesses);
        self.listings.names.insert(self.split_path(path).1.into(), doubts);
    }

    pub(super) fn is_listed(&self, path: &str) -> bool {
        self.listings.names.contains_key(self.split_path(path).1)
    }

    pub(super) fn was_guessed(&self, name: &str) -> bool {
        self.listings
            .names
            .get(name)
            .is_some_and(|doubts| doubts.is_none_or(|doubts| self.flow.doubts > doubts))
    }

    /// Runs a step in which all that is listed is only a guess.
    pub(super) fn picking_blindly(&mut self, step: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.listings.are_guesses, true);
        step(self);
        self.listings.are_guesses = outer;
    }

    /// The item may or may not be in the list that it goes into.
    pub(super) fn note_guessed_item(&mut self, item: &Value) {
        for name in self.listed_names_in(item) {
            self.listings.names.insert(name, None);
        }
    }

    /// The item goes into a list, which will outlast the doubts that there are now.
    pub(super) fn note_collected(&mut self, item: &Value) {
        for name in self.listed_names_in(item) {
            if self.was_guessed(&name) {
                self.listings.names.insert(name, None);
            }
        }
    }

    /// A path is often kept in a pair or a record, beside its size or its age.
    fn listed_names_in(&self, item: &Value) -> Vec<Rc<str>> {
        const MAX_PARTS: usize = 8;
        if self.listings.names.is_empty() {
            return Vec::new();
        }
        let parts = item.possibilities().iter().flat_map(|atom| {
            let items = self.heap.as_list(atom).into_iter().flat_map(|list| &list.items);
            let fields = self.heap.as_record(atom).into_iter().flat_map(|record| &record.fields);
            items.chain(fields.map(|(_, value)| value)).take(MAX_PARTS)
        });
        let path = |atom: &Atom| match self.heap.as_object(atom) {
            Some(Object::Entry { path, .. }) => Some(path.clone()),
            _ => atom.as_text().cloned(),
        };
        let paths = parts.chain([item]).flat_map(Value::possibilities).filter_map(path);
        paths
            .filter_map(|path| {
                Some(Rc::clone(self.listings.names.get_key_value(self.split_path(path.marked()).1)?.0))
            })
            .collect()
    }

    /// Goes over the effects of one call, which start at `first`.
    pub(super) fn set_guesses_aside(&self, first: usize) {
        let analysis = self.process.analysis;
        let Some(world) = analysis.world().filter(|_| self.is_file()) else { return };
        let is_guess = |loss: &Loss| {
            self.source.kind == SourceKind::Tooling && self.flow.guesses > 0
                || loss.path.name().is_some_and(|name| self.was_guessed(name))
        };
        // A checkpoint holds nothing from outside the project, and a home folder gets none.
        let project = world.project().or(world.start()).filter(|project| !world.is_vital(project));
        let is_covered = |loss: &Loss| {
            loss.origin
                .as_ref()
                .zip(project)
                .is_some_and(|(origin, project)| origin.is_strictly_within(project))
        };
        analysis.revise(first..analysis.effect_count(), |effect| match effect {
            EffectKind::Delete(loss) | EffectKind::Replace(loss) | EffectKind::Revert(loss) => {
                let is_set_aside = is_guess(loss) && is_covered(loss);
                let is_junk =
                    || loss.origin.as_ref().is_some_and(|origin| world.is_build_output(origin, loss.kind));
                (is_set_aside && !is_junk()).then_some(EffectKind::MayLoseUnseen)
            }
            _ => None,
        });
    }
}
