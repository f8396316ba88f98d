//! Notes what each step does. Outside an audit, none of this does anything.

use std::cell::Cell;

use super::Analysis;
use crate::effect::{Conduct, Site, Step};
use crate::syntax::Span;

pub(super) struct Audit {
    /// The test run that is taken to fail.
    failing: Option<(Span, Span)>,
    /// The tables have spoken for the program that is running, so it need not be modelled to be known.
    is_explained: Cell<bool>,
}

impl Audit {
    pub fn new(failing: Option<&Site>) -> Self {
        Self { failing: failing.map(Site::identity), is_explained: Cell::new(false) }
    }
}

impl Analysis<'_> {
    pub fn is_audit(&self) -> bool {
        self.audit.is_some()
    }

    /// Notes what a step does, if this is an audit.
    pub fn note(&self, site: &Site, conduct: Conduct) {
        self.note_files(site, conduct, Vec::new());
    }

    pub fn note_files(&self, site: &Site, conduct: Conduct, files: Vec<String>) {
        if self.is_audit() && self.spend(2 + files.len()) {
            self.findings.borrow_mut().steps.push(Step { conduct, site: site.clone(), files });
        }
    }

    /// Notes that something runs which is not modelled.
    pub fn note_opaque(&self, site: &Site) {
        if self.audit.as_ref().is_some_and(|audit| !audit.is_explained.get()) {
            self.note(site, Conduct::Unknown);
        }
    }

    /// Runs a program's model. Unless the program `is_explained` already, the model has to say what it does.
    pub fn in_program<R>(&self, site: &Site, is_explained: bool, model: impl FnOnce() -> R) -> R {
        let Some(audit) = &self.audit else { return model() };
        let count = || self.findings.borrow().steps.len();
        let (before, outer) = (count(), audit.is_explained.replace(is_explained));
        let result = model();
        if count() == before {
            self.note_opaque(site);
        }
        audit.is_explained.set(outer);
        result
    }

    pub fn is_taken_to_fail(&self, site: &Site) -> bool {
        self.audit.as_ref().is_some_and(|audit| audit.failing == Some(site.identity()))
    }
}
