//! What an evaluation comes to.

use super::{Cause, Effect, EffectKind, SourceKind, Status, Unknown, Unreadable};
use crate::world::mark::UnknownId;

/// Why an evaluation stopped early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    /// A glance reached one of its limits, which are lower than those of the full pass.
    GlanceRanOut,
    Unreadable(Unreadable),
}

/// What read the command.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Parser {
    Builtin,
    /// Real PowerShell, as the fallback.
    PowerShell,
    None,
}

#[derive(Debug)]
pub struct Findings {
    /// In the order of evaluation.
    pub effects: Vec<Effect>,
    pub halt: Option<Halt>,
    /// Code that was handed to a shell or read from a script holds a delete word.
    pub saw_delete_word: bool,
    pub parser: Parser,
    /// A glance came to something that only the disk can decide.
    pub needs_disk: bool,
    /// How the command may end. `None` if no way through it was finished.
    pub status: Option<Status>,
    pub unknowns: Vec<Unknown>,
}

impl Findings {
    pub fn new() -> Self {
        // In the order of `UnknownId`'s constants.
        let unknowns = [Cause::TooMany, Cause::Remote].map(|cause| Unknown {
            cause,
            site: None,
            fed_by_delete_word: false,
        });
        Self {
            effects: Vec::new(),
            halt: None,
            saw_delete_word: false,
            parser: Parser::Builtin,
            needs_disk: false,
            status: None,
            unknowns: unknowns.into(),
        }
    }

    /// Was the whole command followed, with nothing left for a look at the disk?
    pub fn is_conclusive(&self) -> bool {
        self.halt.is_none() && !self.needs_disk
    }

    /// In code that the agent only runs, what cannot be worked out takes a checkpoint and stops nothing.
    pub fn quieten(&mut self) {
        for effect in self.effects.iter_mut().filter(|effect| effect.site.source.kind >= SourceKind::Program)
        {
            if matches!(effect.kind, EffectKind::Unresolved(_) | EffectKind::Unreadable(_)) {
                effect.kind = EffectKind::MayLoseUnseen;
            }
        }
    }

    pub fn unknown(&self, id: UnknownId) -> Unknown {
        // An id that was never handed out is a private-use character that the command itself holds.
        let typed = Unknown { cause: Cause::Expression, site: None, fed_by_delete_word: false };
        self.unknowns.get(id.index()).cloned().unwrap_or(typed)
    }
}
