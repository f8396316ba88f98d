//! One evaluation in progress, and what it has found so far.

mod budget;
mod choices;
mod conduct;
mod survivors;
mod unknowns;

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use self::budget::{Budget, FULL, GLANCE, Limits};
use self::choices::Choices;
use self::conduct::Statements;
use self::survivors::Survivors;
use self::unknowns::Marks;
use super::guest::Guest;
use crate::effect::{Conduct, Effect, EffectKind, Findings, Join, Parser, Site, SourceKind, Status};
use crate::world::World;
use crate::world::environment::Environment;
use crate::world::path::AbsPath;

/// Does a text name a delete? The programs know, and the kernel does not depend on them.
type WordTest = fn(&str) -> bool;

/// Shared by every evaluator and program of one evaluation. Once it halts, they all wind down at once.
pub struct Analysis<'w> {
    pub environment: &'w Environment,
    world: Option<&'w World>,
    has_delete_word: WordTest,
    statements: Statements,
    /// The container or other machine in which the present step runs.
    guest: RefCell<Option<Rc<Guest>>>,
    findings: RefCell<Findings>,
    marks: Marks,
    choices: RefCell<Choices>,
    survivors: RefCell<Survivors>,
    budget: Budget,
}

impl<'w> Analysis<'w> {
    pub fn new(world: &'w World, has_delete_word: WordTest) -> Self {
        Self::with(&world.environment, Some(world), &FULL, has_delete_word)
    }

    /// An evaluation that never touches the disk. Every test of a file goes both ways, so no step is left out.
    pub fn glance(environment: &'w Environment, has_delete_word: WordTest) -> Self {
        Self::with(environment, None, &GLANCE, has_delete_word)
    }

    fn with(
        environment: &'w Environment,
        world: Option<&'w World>,
        limits: &Limits,
        has_delete_word: WordTest,
    ) -> Self {
        Self {
            environment,
            world,
            has_delete_word,
            statements: Statements::default(),
            guest: RefCell::default(),
            findings: RefCell::new(Findings::new()),
            marks: Marks::default(),
            choices: RefCell::default(),
            survivors: RefCell::default(),
            budget: Budget::new(limits),
        }
    }

    pub fn finish(self) -> Findings {
        let mut findings = self.findings.into_inner();
        // What a command that was not followed to its end does to a backup is not known.
        if let (Some(world), None) = (self.world, findings.halt) {
            self.survivors.into_inner().mark(&mut findings.effects, world);
        }
        findings.quieten();
        findings
    }

    /// `None` in a glance. Use it where not looking merely makes a value unknown.
    pub fn world(&self) -> Option<&'w World> {
        self.world
    }

    /// Use it where not looking could hide a loss: a glance then calls for the full pass.
    pub fn needed_world(&self) -> Option<&'w World> {
        if self.world.is_none() {
            self.findings.borrow_mut().needs_disk = true;
        }
        self.world
    }

    pub fn guest(&self) -> Option<Rc<Guest>> {
        self.guest.borrow().clone()
    }

    pub(super) fn with_guest<R>(&self, guest: Rc<Guest>, inside: impl FnOnce() -> R) -> R {
        let outer = self.guest.replace(Some(guest));
        let result = inside();
        self.guest.replace(outer);
        result
    }

    pub fn record(&self, site: &Site, mut kind: EffectKind) {
        if let Some(guest) = self.guest() {
            kind = guest.seen_from_outside(kind);
        }
        self.statements.count_one();
        if kind == EffectKind::Does(Conduct::Looks) || self.is_a_repeat(site, &kind) {
            return;
        }
        if kind.may_lose_something() {
            self.needed_world();
        }
        if site.source.kind != SourceKind::Installed && self.spend(2) {
            self.findings.borrow_mut().effects.push(Effect { kind, site: site.clone() });
        }
    }

    /// A loop that runs `chmod` on each of 10,000 files says so once.
    fn is_a_repeat(&self, site: &Site, kind: &EffectKind) -> bool {
        let is_same = |last: &Effect| last.kind == *kind && last.site.identity() == site.identity();
        matches!(kind, EffectKind::Does(_) | EffectKind::Modify(_))
            && self.findings.borrow().effects.last().is_some_and(is_same)
    }

    /// Changes effects that were recorded before all was known. `None` leaves one as it is.
    pub fn revise(&self, positions: Range<usize>, revised: impl Fn(&EffectKind) -> Option<EffectKind>) {
        for effect in self.findings.borrow_mut().effects.get_mut(positions).unwrap_or_default() {
            if let Some(kind) = revised(&effect.kind) {
                effect.kind = kind;
            }
        }
    }

    /// Notes how one way through the whole command ends.
    pub fn note_status(&self, status: Status) {
        let mut findings = self.findings.borrow_mut();
        findings.status = findings.status.join(Some(status));
    }

    /// The effects so far, for a rule that depends on the command as a whole.
    pub fn any_effect(&self, test: impl FnMut(&Effect) -> bool) -> bool {
        self.findings.borrow().effects.iter().any(test)
    }

    pub fn effect_count(&self) -> usize {
        self.findings.borrow().effects.len()
    }

    /// From where to where things were moved, after the first `count` effects.
    pub fn moves_since(&self, count: usize) -> Vec<(AbsPath, AbsPath)> {
        let ends = |effect: &Effect| match &effect.kind {
            EffectKind::Move { from, to } => Some((from.clone(), to.clone())),
            _ => None,
        };
        self.findings.borrow().effects.iter().skip(count).filter_map(ends).collect()
    }

    pub fn note_parser(&self, parser: Parser) {
        self.findings.borrow_mut().parser = parser;
    }

    /// Notes code that is about to be evaluated, in case a limit is reached before it is through.
    pub fn note_code(&self, text: &str) {
        if !self.findings.borrow().saw_delete_word && (self.has_delete_word)(text) {
            self.findings.borrow_mut().saw_delete_word = true;
        }
    }
}
