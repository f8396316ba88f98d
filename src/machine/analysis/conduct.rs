//! A program says what it does. One that says nothing is unknown.

use std::cell::{Cell, RefCell};

use super::Analysis;
use crate::effect::{Conduct, EffectKind, Site};
use crate::syntax::Span;
use crate::world::mark::UnknownId;

#[derive(Default)]
pub(super) struct Statements {
    /// How often anything has been recorded, looking included.
    count: Cell<usize>,
    /// The gravest thing that the running program has said of itself.
    own: Cell<Option<Conduct>>,
    /// The test run that is taken to fail.
    failing_test: Option<(Span, Span)>,
    /// How the paths that a glance has not followed were last spelled.
    spellings: RefCell<Vec<(UnknownId, String)>>,
}

impl Statements {
    pub fn count_one(&self) {
        self.count.set(self.count.get() + 1);
    }
}

impl Analysis<'_> {
    /// Takes the tests that run at `site` to fail, to learn whether the command would then fail too.
    pub fn with_failing_test(mut self, site: &Site) -> Self {
        self.statements.failing_test = Some(site.identity());
        self
    }

    pub fn has_modified_since(&self, position: usize) -> bool {
        let findings = self.findings.borrow();
        findings
            .effects
            .get(position..)
            .unwrap_or_default()
            .iter()
            .any(|effect| matches!(effect.kind, EffectKind::Modify(_)))
    }

    pub fn is_failing_test(&self, site: &Site) -> bool {
        self.statements.failing_test == Some(site.identity())
    }

    /// Records what a builtin or an expression does. A program uses `Process::does`.
    pub fn note(&self, site: &Site, conduct: Conduct) {
        self.record(site, EffectKind::Does(conduct));
    }

    pub(in crate::machine) fn note_own(&self, site: &Site, conduct: Conduct) {
        self.statements.own.set(self.statements.own.get().max(Some(conduct)));
        self.note(site, conduct);
    }

    /// Something runs that is not modelled. It is unknown, unless the program has said what it does.
    pub(in crate::machine) fn note_opaque(&self, site: &Site) {
        if self.statements.own.get().is_none() {
            self.note(site, Conduct::Unknown);
        }
    }

    pub(in crate::machine) fn note_spelling(&self, id: UnknownId, pattern: String) {
        const MAX_BYTES: usize = 512;
        let mut spellings = self.statements.spellings.borrow_mut();
        spellings.retain(|(known, _)| *known != id);
        spellings.extend((pattern.len() <= MAX_BYTES).then_some((id, pattern)));
    }

    pub(in crate::machine) fn spelling(&self, id: UnknownId) -> Option<String> {
        let spellings = self.statements.spellings.borrow();
        spellings.iter().find(|(known, _)| *known == id).map(|(_, pattern)| pattern.clone())
    }

    /// Runs a program, and also gives what it said of itself. What the programs that it starts say is theirs.
    pub fn in_program<R>(&self, site: &Site, run: impl FnOnce() -> R) -> (R, Option<Conduct>) {
        let Statements { count, own, .. } = &self.statements;
        let (count_before, outer) = (count.get(), own.take());
        let result = run();
        if count.get() == count_before {
            self.note(site, Conduct::Unknown);
        }
        (result, own.replace(outer))
    }
}
