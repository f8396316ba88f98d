//! The analyzer's own band. It needs no network.

use serde::Serialize;

use super::phrases;
use crate::effect::{Conduct, Effect, EffectKind, Findings, Site};
use crate::guard::wording::piece;
use crate::guard::{Decision, Verdict};
use crate::store::Lang;
use crate::syntax::Span;

/// From safest to gravest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Band {
    Green,
    Yellow,
    Red,
}

impl Band {
    pub fn name(self, lang: Lang) -> String {
        match self {
            Self::Green => phrases::GREEN,
            Self::Yellow => phrases::YELLOW,
            Self::Red => phrases::RED,
        }
        .fill(lang, &[])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ground {
    Step(Conduct),
    /// The guard stops it for what it would, or might, destroy.
    Loss,
}

impl Ground {
    /// Stable: programs match on it.
    pub fn code(self) -> &'static str {
        match self {
            Self::Step(Conduct::Looks) => "looks",
            Self::Step(Conduct::Changes) => "changes",
            Self::Step(Conduct::Formats | Conduct::Edits) => "edits",
            Self::Step(Conduct::Tests) => "tests",
            Self::Step(Conduct::Unknown) => "unknown",
            Self::Step(Conduct::Sends) => "sends",
            Self::Step(Conduct::Destroys) => "destroys",
            Self::Loss => "loses",
        }
    }

    pub fn explain(self, lang: Lang) -> String {
        match self {
            Self::Step(Conduct::Looks) => phrases::LOOKS,
            Self::Step(Conduct::Changes) => phrases::CHANGES,
            Self::Step(Conduct::Formats | Conduct::Edits) => phrases::EDITS,
            Self::Step(Conduct::Tests) => phrases::TESTS,
            Self::Step(Conduct::Unknown) => phrases::UNKNOWN,
            Self::Step(Conduct::Sends) => phrases::SENDS,
            Self::Step(Conduct::Destroys) => phrases::DESTROYS,
            Self::Loss => phrases::LOSES,
        }
        .fill(lang, &[])
    }
}

/// The worst that a command does, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assessment {
    pub ground: Ground,
    /// In bytes of the command. For a step inside nested code, the step that starts that code.
    pub span: Span,
    /// The start of the step's text, fit to print.
    pub piece: String,
}

impl Assessment {
    fn at(ground: Ground, site: &Site) -> Self {
        Self { ground, span: site.span_in_command(), piece: piece(site.text()) }
    }

    fn of_whole(ground: Ground, command: &str) -> Self {
        Self { ground, span: Span::new(0, command.len()), piece: piece(command) }
    }

    /// From the effects that gave the verdict.
    pub fn of(command: &str, verdict: &Verdict, findings: &Findings) -> Self {
        if verdict.decision == Decision::Pass {
            let floor = if findings.halt.is_some() { Conduct::Unknown } else { Conduct::Looks };
            return Self::of_whole(Ground::Step(floor), command).raised_by(Some(findings));
        }
        let is_unknown =
            |effect: &&Effect| matches!(effect.kind, EffectKind::Unresolved(_) | EffectKind::Unreadable(_));
        let to_blame = match verdict.stopping_targets().next() {
            Some(worst) => findings.effects.get(worst.effect),
            None => findings.effects.iter().find(is_unknown),
        };
        to_blame.map_or_else(|| Self::unread(command, verdict), |effect| Self::at(Ground::Loss, &effect.site))
    }

    /// Takes in the steps of another pass. A glance has the `git push` of `test -f missing && git push`, which the
    /// full pass never reaches, and the full pass has the steps inside scripts.
    pub fn raised_by(self, findings: Option<&Findings>) -> Self {
        let effects = findings.iter().flat_map(|findings| &findings.effects);
        // Reversed, so that the first of the worst is taken.
        match (self.ground, effects.rev().max_by_key(|effect| effect.kind.conduct())) {
            (Ground::Step(conduct), Some(worst)) if worst.kind.conduct() >= conduct => {
                Self::at(Ground::Step(worst.kind.conduct()), &worst.site)
            }
            _ => self,
        }
    }

    /// For a command whose steps could not be had.
    pub fn unread(command: &str, verdict: &Verdict) -> Self {
        let ground =
            if verdict.decision == Decision::Pass { Ground::Step(Conduct::Unknown) } else { Ground::Loss };
        Self::of_whole(ground, command)
    }

    pub fn band(&self) -> Band {
        match self.ground {
            Ground::Step(Conduct::Looks) => Band::Green,
            Ground::Step(
                Conduct::Changes | Conduct::Formats | Conduct::Edits | Conduct::Tests | Conduct::Unknown,
            ) => Band::Yellow,
            Ground::Step(Conduct::Sends | Conduct::Destroys) | Ground::Loss => Band::Red,
        }
    }

    /// What it does, and which step does it.
    pub fn explain(&self, lang: Lang) -> String {
        match self.band() {
            Band::Green => self.ground.explain(lang),
            Band::Yellow | Band::Red => format!("{}: {}", self.ground.explain(lang), self.piece),
        }
    }
}
