//! Effects to targets, targets to a verdict, and the verdict into words.

mod classify;
mod grounds;
mod losses;
mod places;
mod protection;
mod stakes;
mod survey;
mod target;
mod targets;
#[cfg(test)]
mod tests;
mod verdict;
#[cfg(any(test, feature = "unstable"))]
pub mod without_store;
pub mod wording;

pub use places::OwnPlaces;
pub use survey::Survey;
pub use target::{Action, Class, Ground, Place, Target};
pub use verdict::{Decision, Unresolved, Verdict};
#[cfg(any(test, feature = "unstable"))]
pub use without_store::judge;

use crate::effect::{EffectKind, Findings, Parser, SourceKind, Unreadable};
use crate::eval;
use crate::keep::{Explained, Item, Kept, What};
use crate::machine::Analysis;
use crate::programs::has_delete_word;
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

/// What the command may do, as far as that shows without the disk, git or the config. `None` if it is too long.
pub fn glance(command: Command, environment: &Environment) -> Option<Findings> {
    (command.text.len() <= MAX_GLANCE_BYTES)
        .then(|| eval::evaluate(Analysis::glance(environment, has_delete_word), command.shell, command.text))
}

/// `true` if a glance shows that the command loses nothing.
pub fn is_plainly_harmless(command: Command, environment: &Environment) -> bool {
    glance(command, environment).is_some_and(|findings| findings.is_conclusive())
}

/// Everything that the command may do, in order. It needs `STACK_BYTES`.
pub fn effects(command: Command, world: &World) -> Findings {
    eval::evaluate(Analysis::new(world, has_delete_word), command.shell, command.text)
}

/// What the guard knows apart from the call.
pub struct Guard<'a> {
    pub world: &'a World,
    pub config: &'a RmConfig,
    pub lang: Lang,
    pub places: &'a OwnPlaces,
    /// Did the agent make this, in this session?
    pub is_agents: &'a dyn Fn(&What) -> bool,
}

impl Guard<'_> {
    /// The verdict as it stands if every copy can be kept. It has no words until it is concluded.
    pub fn weigh(&self, command: Command, findings: &Findings) -> Verdict {
        let unreadable = findings.effects.iter().find_map(|effect| match effect.kind {
            EffectKind::Unreadable(why) => Some(why),
            _ => None,
        });
        let mut verdict = Verdict {
            parser: findings.parser,
            targets: self.targets(&findings.effects),
            unresolved: unresolved(findings, self.config, &self.wording(command)),
            unreadable,
            // What lies past a halt was never seen.
            may_lose_unseen: findings.halt.is_some()
                || findings.effects.iter().any(|effect| effect.kind == EffectKind::MayLoseUnseen),
            ..Verdict::pass()
        };
        verdict.explained = explained(findings, &verdict.targets);
        verdict.decide();
        verdict
    }

    /// Has `copier` keep what the verdict needs, and gives the final answer in words.
    pub fn conclude(&self, command: Command, mut verdict: Verdict, copier: &dyn Copier) -> Verdict {
        let mut has_checkpoint = false;
        if verdict.decision != Decision::Deny {
            let wanted = verdict.targets.iter_mut().filter_map(|target| Some((target.item()?, target)));
            let (items, targets): (Vec<Item>, Vec<&mut Target>) = wanted.unzip();
            if !items.is_empty() {
                let kept = copier.keep(&items, verdict.decision == Decision::Ask);
                verdict.entry = kept.id;
                targets.into_iter().zip(kept.answers).for_each(|(target, answer)| target.copy = Some(answer));
                self.fall_back_on_git(&mut verdict.targets);
                targets::sort(&mut verdict.targets);
                verdict.decide();
            }
            if !verdict.explained.is_empty() {
                copier.explain(&verdict.explained);
            }
            has_checkpoint =
                (verdict.may_lose_unseen || verdict.has_unknown_targets()) && copier.checkpoint();
        }
        verdict.reason = self.wording(command).reason(&verdict, command.text, has_checkpoint);
        verdict
    }

    pub fn wording(&self, command: Command) -> Wording<'_> {
        Wording::new(self.lang, command.shell, Some(self.world))
    }
}

/// The store of copies, as the guard uses it.
pub trait Copier {
    /// One answer for each item. `asks` says whether the person is asked about the call in any case.
    fn keep(&self, items: &[Item], asks: bool) -> Kept;

    fn explain(&self, paths: &[Explained]);

    /// Saves the project's uncommitted work, and says whether all of it is saved.
    fn checkpoint(&self) -> bool;
}

/// The verdict on a call whose analysis panicked or did not come back in time.
pub fn unreadable(command: Command, why: Unreadable, may_lose: bool, lang: Lang) -> Verdict {
    let unreadable = (may_lose || has_delete_word(command.text)).then_some(why);
    let mut verdict = Verdict { parser: Parser::None, unreadable, ..Verdict::pass() };
    verdict.decide();
    Verdict {
        reason: Wording::new(lang, command.shell, None).reason(&verdict, command.text, false),
        ..verdict
    }
}

fn explained(findings: &Findings, targets: &[Target]) -> Vec<Explained> {
    let moved = findings.effects.iter().filter_map(|effect| match &effect.kind {
        EffectKind::MoveAway { what, to } => {
            Some(Explained { path: what.origin.clone()?, moved_to: Some(to.clone()) })
        }
        _ => None,
    });
    let is_disposed_of = |target: &&Target| {
        target.class == Class::Disposable || target.ground == Ground::Edit && target.action == Action::Delete
    };
    let disposed = targets.iter().filter(is_disposed_of).filter_map(Target::path);
    moved.chain(disposed.map(|path| Explained { path: path.clone(), moved_to: None })).collect()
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
