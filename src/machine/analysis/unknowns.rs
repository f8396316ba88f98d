//! Hands out the marks for what is not known, and judges code that cannot be seen.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use super::Analysis;
use crate::effect::{Cause, Conduct, EffectKind, Provenance, Site, Unknown, Unreadable};
use crate::syntax::Span;
use crate::world::mark::{Hole, Mark, Marked, UnknownId};

type Place = (Span, Span);

#[derive(Default)]
pub(super) struct Marks {
    unknown_ids: RefCell<HashMap<(Place, Cause, bool, Provenance), UnknownId>>,
    /// What each unknown was made from.
    provenances: RefCell<HashMap<UnknownId, Provenance>>,
    /// Each with its directory, the latest first.
    runs: RefCell<Vec<(Rc<str>, Vec<String>)>>,
    hole_serials: RefCell<HashMap<(Place, usize), u16>>,
    fresh_names: Cell<u16>,
}

impl Analysis<'_> {
    pub fn unknown(&self, site: &Site, cause: Cause) -> UnknownId {
        let named_like_a_delete = matches!(&cause, Cause::Variable(name) if (self.has_delete_word)(name));
        self.register(site, cause, named_like_a_delete, Provenance::default())
    }

    /// Stands for the text that an editor such as `sed -i` may have added to a file.
    pub fn unknown_edit(&self, site: &Site) -> UnknownId {
        self.register(site, Cause::Output("the editor".into()), false, Provenance::default())
    }

    /// An unknown that is computed from these texts.
    pub fn unknown_from<T: AsRef<str>>(
        &self,
        site: &Site,
        cause: Cause,
        feed: impl IntoIterator<Item = T>,
    ) -> UnknownId {
        self.unknown_made_from(site, cause, feed, Provenance::default())
    }

    /// Like `unknown_from`, for one that is also made from files.
    pub fn unknown_made_from<T: AsRef<str>>(
        &self,
        site: &Site,
        cause: Cause,
        feed: impl IntoIterator<Item = T>,
        made_from: Provenance,
    ) -> UnknownId {
        let text = feed.into_iter().fold(String::new(), |text, piece| text + piece.as_ref() + " ");
        // `tool 'some text' > f` does not write the agent's own text, although the agent typed the arguments.
        let is_typed = made_from.is_typed;
        let mut made_from = Provenance::from_iter([made_from, self.provenance(&text)]);
        made_from.is_typed = is_typed;
        self.register(site, cause, self.hints_at_delete(&text), made_from)
    }

    /// What a text was made from. Its unknown parts carry that, so it gets through pipes, variables and files.
    pub fn provenance(&self, text: &str) -> Provenance {
        if self.world().is_none() {
            return Provenance::default();
        }
        let provenances = self.marks.provenances.borrow();
        let is_typed =
            text.chars().any(|c| !c.is_whitespace() && !matches!(Mark::of(c), Some(Mark::Unknown(_))));
        let parts = text.unknowns().filter_map(|id| provenances.get(&id));
        let parts = parts.take_while(|part| self.spend(part.file_count() / 8)).cloned();
        parts.chain(is_typed.then_some(Provenance::TYPED)).collect()
    }

    /// The unknown that was made from the most files. Of several such, the first.
    pub fn best_sourced(&self, ids: impl Iterator<Item = UnknownId>) -> Option<UnknownId> {
        let provenances = self.marks.provenances.borrow();
        ids.min_by_key(|id| std::cmp::Reverse(provenances.get(id).map_or(0, Provenance::file_count)))
    }

    /// Notes a run of a program that is not modelled, in case a file that it names turns out to have been made.
    pub fn note_run(&self, directory: &Rc<str>, arguments: &[String]) {
        const MAX_RUNS: usize = 8;
        const MAX_ARGUMENTS: usize = 64;
        if self.world().is_some() && (2..=MAX_ARGUMENTS).contains(&arguments.len()) {
            let mut runs = self.marks.runs.borrow_mut();
            runs.truncate(MAX_RUNS - 1);
            runs.insert(0, (Rc::clone(directory), arguments.to_vec()));
        }
    }

    /// The arguments of the latest such run that names `path`.
    pub fn run_that_names(&self, directory: &str, path: &str) -> Option<Vec<String>> {
        let names = |word: &String| {
            word.strip_suffix(path).is_some_and(|rest| rest.is_empty() || rest.ends_with('='))
        };
        let runs = self.marks.runs.borrow();
        runs.iter()
            .find(|(place, words)| **place == *directory && words.iter().any(names))
            .map(|(_, words)| words.clone())
    }

    /// The same unknown at the same site always gets the same id. With a new one on each turn, `while read x; do ...;
    /// done` would never reach a fixed point.
    fn register(
        &self,
        site: &Site,
        cause: Cause,
        fed_by_delete_word: bool,
        mut made_from: Provenance,
    ) -> UnknownId {
        // `echo "$VERSION" > f` writes the agent's own text as much as `echo 1.2 > f` does.
        let is_spelled_out =
            matches!(cause, Cause::Variable(_) | Cause::Expression | Cause::TooMany | Cause::InlineCode);
        made_from.is_typed |= is_spelled_out && made_from.file_count() == 0;
        let mut ids = self.marks.unknown_ids.borrow_mut();
        *ids.entry((site.identity(), cause.clone(), fed_by_delete_word, made_from.clone())).or_insert_with(
            || {
                let unknowns = &mut self.findings.borrow_mut().unknowns;
                unknowns.push(Unknown { cause, site: Some(site.clone()), fed_by_delete_word });
                let id = UnknownId::new(unknowns.len() - 1);
                if let Some(shared) = unknowns.get_mut(id.index()) {
                    shared.fed_by_delete_word |= fed_by_delete_word;
                }
                // Once the ids run out, all further unknowns share the last, so it cannot say which files it was made
                // from.
                if self.world().is_some() && id.index() + 1 < UnknownId::COUNT {
                    self.marks.provenances.borrow_mut().insert(id, made_from);
                }
                id
            },
        )
    }

    pub fn cause(&self, id: UnknownId) -> Cause {
        self.findings.borrow().unknown(id).cause
    }

    /// Does this text hold a delete word, or something unknown that was computed from one?
    pub fn hints_at_delete(&self, text: &str) -> bool {
        self.spend_on_text(text.len());
        let findings = self.findings.borrow();
        (self.has_delete_word)(text) || text.unknowns().any(|id| findings.unknown(id).fed_by_delete_word)
    }

    /// Code that cannot be seen passes, unless what feeds it hints at a delete.
    pub fn unseen_code(&self, site: &Site, id: UnknownId, feed: &str) {
        self.note(site, Conduct::Unknown);
        if self.needed_world().is_some() && self.hints_at_delete(feed) {
            self.record(site, EffectKind::Unresolved(id));
        }
    }

    /// Code that cannot be read asks, if it hints at a delete.
    pub fn unreadable_code(&self, site: &Site, why: Unreadable, text: &str) {
        self.note(site, Conduct::Unknown);
        // A part that the glance has not looked up, such as `*rm`, may turn out to hold a delete word.
        if text.unknown().is_some() {
            self.needed_world();
        }
        if self.hints_at_delete(text) {
            self.record(site, EffectKind::Unreadable(why));
        }
    }

    /// The `nth` hole that this place produces. Serials under 16 are never given out, so shells may give them a meaning.
    pub fn hole(&self, site: &Site, kind: Hole, nth: usize) -> char {
        let mut serials = self.marks.hole_serials.borrow_mut();
        let next = (serials.len() % 8000) as u16 + 16;
        Mark::Hole(kind, *serials.entry((site.identity(), nth)).or_insert(next)).to_char()
    }

    /// The random part of a name that nothing has yet.
    pub fn fresh_hole(&self) -> char {
        self.marks.fresh_names.set(self.marks.fresh_names.get().wrapping_add(1));
        Mark::Hole(Hole::Fresh, self.marks.fresh_names.get()).to_char()
    }
}
