//! Effects to targets, targets to a verdict, and the verdict into words.

mod classify;
#[cfg(test)]
pub mod corpus;
mod protection;
mod survey;
mod targets;
#[cfg(test)]
mod tests;
mod verdict;
pub mod wording;

pub use survey::Survey;
pub use verdict::{Action, Class, Decision, Place, Target, Unresolved, Verdict};

use crate::effect::{EffectKind, Findings, Halt, Parser, SourceKind, Unreadable, delete_word};
use crate::eval;
use crate::machine::Analysis;
use crate::store::{Lang, OnUnresolved, RmConfig};
use crate::syntax::Shell;
use crate::world::World;
use crate::world::environment::Environment;
use wording::Wording;

/// A longer command goes straight to the full analysis, which has a deadline.
const MAX_GLANCE_BYTES: usize = 64 << 10;

/// The stack that the full analysis needs, at its limits and unoptimised. Only the part that is used takes memory.
pub const STACK_BYTES: usize = 64 << 20;

#[derive(Clone, Copy)]
pub struct Command<'a> {
    pub shell: Shell,
    pub text: &'a str,
}

/// `true` if the command can be seen to lose nothing, without the disk, git or the config.
pub fn is_plainly_harmless(command: Command, environment: &Environment) -> bool {
    command.text.len() <= MAX_GLANCE_BYTES
        && eval::evaluate(Analysis::glance(environment), command.shell, command.text).is_conclusive()
}

/// Everything that the command may do, in order. It needs `STACK_BYTES`.
pub fn effects(command: Command, world: &World) -> Findings {
    eval::evaluate(Analysis::new(world), command.shell, command.text)
}

pub fn judge(command: Command, world: &World, config: &RmConfig, lang: Lang) -> Verdict {
    let findings = effects(command, world);
    let wording = Wording::new(lang, command.shell, Some(world));
    let mut verdict = Verdict {
        parser: findings.parser,
        targets: targets::of(&findings.effects, world, config),
        unresolved: unresolved(&findings, config, &wording),
        ..Verdict::pass()
    };
    let recorded = findings.effects.iter().find_map(|effect| match effect.kind {
        EffectKind::Unreadable(why) => Some(why),
        _ => None,
    });
    verdict.unreadable = recorded.or(match findings.halt {
        Some(Halt::Unreadable(why)) if findings.saw_delete_word || delete_word::occurs_in(command.text) => {
            Some(why)
        }
        _ => None,
    });
    verdict.concluded(command, &wording)
}

/// The verdict on a command whose analysis panicked or did not come back in time.
pub fn unreadable(command: Command, why: Unreadable, lang: Lang) -> Verdict {
    let unreadable = delete_word::occurs_in(command.text).then_some(why);
    Verdict { parser: Parser::None, unreadable, ..Verdict::pass() }
        .concluded(command, &Wording::new(lang, command.shell, None))
}

fn unresolved(findings: &Findings, config: &RmConfig, wording: &Wording) -> Vec<Unresolved> {
    const MAX_LISTED: usize = 64;
    let mut parts: Vec<Unresolved> = Vec::new();
    for effect in &findings.effects {
        let EffectKind::Unresolved(id) = effect.kind else { continue };
        let unknown = findings.unknown(id);
        let site = unknown.site.as_ref().unwrap_or(&effect.site);
        let denies = unknown.cause.yields_to_rewrite()
            && effect.site.source.kind == SourceKind::Command
            && config.unresolved == OnUnresolved::Deny;
        let decision = if denies { Decision::Deny } else { Decision::Ask };
        let (code, span) = (unknown.cause.code(), site.span_in_command());
        let is_repeat = |part: &Unresolved| {
            part.decision >= decision && (parts.len() >= MAX_LISTED || (part.code, part.span) == (code, span))
        };
        if !parts.iter().any(is_repeat) {
            let piece = wording::piece(site.text());
            let (why, hint) = (wording.cause(&unknown.cause), wording.hint(&unknown.cause));
            parts.push(Unresolved { code, span, piece, why, hint, decision });
        }
    }
    parts
}

impl Verdict {
    fn concluded(mut self, command: Command, wording: &Wording) -> Self {
        let targets = self.targets.iter().map(|target| target.decision);
        let parts = self.unresolved.iter().map(|part| part.decision);
        self.decision = targets
            .chain(parts)
            .chain(self.unreadable.map(|_| Decision::Ask))
            .max()
            .unwrap_or(Decision::Pass);
        self.reason = wording.reason(&self, command.text);
        self
    }
}
