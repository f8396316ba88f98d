//! What the guard concludes.

use std::collections::HashSet;

use serde::Serialize;

use super::{Place, Target};
use crate::effect::{Parser, Unreadable};
use crate::keep::Explained;
use crate::syntax::Span;

/// From mildest to strictest. There is no "allow": a pass leaves the host's own permissions to apply.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    #[default]
    Pass,
    Ask,
    Deny,
}

impl Decision {
    pub fn name(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Ask => "ask",
            Self::Deny => "deny",
        }
    }
}

/// A part of the command that a delete depends on, and that could not be worked out.
#[derive(Clone, Debug, Serialize)]
pub struct Unresolved {
    pub code: &'static str,
    /// In bytes of the command. For a part inside nested code, the step that starts that code.
    pub span: Span,
    pub piece: String,
    pub why: String,
    pub hint: String,
    pub decision: Decision,
}

#[derive(Clone, Debug)]
pub struct Verdict {
    pub decision: Decision,
    /// Empty for a pass.
    pub reason: String,
    /// The store's entry that holds the copies.
    pub entry: Option<u64>,
    pub parser: Parser,
    /// The worst first.
    pub targets: Vec<Target>,
    pub unresolved: Vec<Unresolved>,
    /// Set if some code that may delete could not be read.
    pub unreadable: Option<Unreadable>,
    /// A project's script may lose files that are not among the targets.
    pub may_lose_unseen: bool,
    /// What the call moves or disposes of, which the end of the turn must not report as gone unseen.
    pub explained: Vec<Explained>,
}

impl Verdict {
    pub fn pass() -> Self {
        Self {
            decision: Decision::Pass,
            reason: String::new(),
            entry: None,
            parser: Parser::Builtin,
            targets: Vec::new(),
            unresolved: Vec::new(),
            unreadable: None,
            may_lose_unseen: false,
            explained: Vec::new(),
        }
    }

    pub fn stopping_targets(&self) -> impl Iterator<Item = &Target> {
        self.targets.iter().filter(|target| target.decision() != Decision::Pass)
    }

    /// Does it stop the call for something that is not among the targets?
    pub fn has_unknown_targets(&self) -> bool {
        !self.unresolved.is_empty() || self.unreadable.is_some()
    }

    pub fn wants_copies(&self) -> bool {
        self.targets.iter().any(|target| target.item().is_some())
    }

    /// Adds what another reading of the same call would lose, so that it gets its copy too.
    pub fn add_targets_of(&mut self, other: Self) {
        let known: HashSet<Place> = self.targets.iter().map(|target| target.place.clone()).collect();
        let is_new = |target: &Target| target.item().is_some() && !known.contains(&target.place);
        self.targets.extend(other.targets.into_iter().filter(is_new));
        self.may_lose_unseen |= other.may_lose_unseen && other.parser != Parser::None;
    }

    /// The strictest answer of its parts.
    pub(super) fn decide(&mut self) {
        let targets = self.targets.iter().map(Target::decision);
        let parts = self.unresolved.iter().map(|part| part.decision);
        let all = targets.chain(parts).chain(self.unreadable.map(|_| Decision::Ask));
        self.decision = all.max().unwrap_or_default();
    }
}
