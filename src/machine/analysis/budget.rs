//! What an evaluation has left to spend, and what happens when it runs out.
//!
//! A limit halts the evaluation, and every evaluator winds down. `Analysis::step` then finds the step that was to
//! blame, makes it unknown, and lets the rest go on. If no one step was, the whole command asks.

use std::cell::{Cell, RefCell};

use super::Analysis;
use crate::effect::{Effect, EffectKind, Halt, Site, Unreadable};
use crate::syntax::{MAX_COMMAND_BYTES, Span};
use crate::world::World;

pub(super) struct Limits {
    /// A step is about a quarter of a microsecond of work.
    steps: usize,
    /// Compound commands, calls and shells inside each other.
    depth: usize,
}

/// A glance runs on the main thread with no deadline, so it gives up early.
pub(super) const GLANCE: Limits = Limits { steps: 40_000, depth: 24 };
pub(super) const FULL: Limits = Limits { steps: 2_500_000, depth: 400 };

const MAX_SHELLS: usize = 8;
const BYTES_PER_STEP: usize = 64;

/// The most steps of one command that become unknown.
const MAX_ABANDONED: usize = 32;

pub(super) struct Budget {
    /// What was granted last. Each grant is half the one before, so all of them come to twice the first.
    grant: Cell<usize>,
    steps_left: Cell<usize>,
    steps_spent: Cell<usize>,
    is_halted: Cell<bool>,
    depth_left: Cell<usize>,
    shells: Cell<usize>,
    /// The steps that are running, the outermost first.
    running: RefCell<Vec<Site>>,
    abandoned: RefCell<Vec<(Span, Span)>>,
}

impl Budget {
    pub fn new(limits: &Limits) -> Self {
        Self {
            grant: Cell::new(limits.steps),
            steps_left: Cell::new(limits.steps),
            steps_spent: Cell::new(0),
            is_halted: Cell::new(false),
            depth_left: Cell::new(limits.depth),
            shells: Cell::new(0),
            running: RefCell::default(),
            abandoned: RefCell::default(),
        }
    }

    /// Is the step at `site`, which has just ended after spending `spent`, the one to give up on?
    fn blames(&self, site: &Site, spent: usize) -> bool {
        let (running, abandoned) = (self.running.borrow(), self.abandoned.borrow());
        let is_recursive = running.iter().any(|outer| outer.identity() == site.identity());
        // A step that runs out on a second turn would on every turn, so the loop around it is given up on.
        let is_repeated = !running.is_empty() && abandoned.contains(&site.identity());
        let is_bystander = self.steps_left.get() == 0 && spent < self.grant.get() / 2;
        !(is_recursive || is_repeated || is_bystander) && abandoned.len() < MAX_ABANDONED
    }

    fn resume_after(&self, site: &Site) {
        self.abandoned.borrow_mut().push(site.identity());
        if self.steps_left.get() == 0 {
            self.grant.set(self.grant.get() / 2);
            self.steps_left.set(self.grant.get());
        }
        self.is_halted.set(false);
    }
}

impl Analysis<'_> {
    /// `false` once the evaluation has halted.
    pub fn spend(&self, steps: usize) -> bool {
        const STEPS_PER_CLOCK_CHECK: usize = 1 << 14;
        if self.is_halted() {
            return false;
        }
        let before = self.budget.steps_left.get();
        let left = before.saturating_sub(steps);
        self.budget.steps_left.set(left);
        self.budget.steps_spent.set(self.budget.steps_spent.get() + (before - left));
        if left == 0 {
            self.halt(Unreadable::TooManySteps);
        } else if left / STEPS_PER_CLOCK_CHECK != before / STEPS_PER_CLOCK_CHECK
            && self.world.is_some_and(World::is_far_out_of_time)
        {
            self.halt(Unreadable::OutOfTime);
        }
        !self.is_halted()
    }

    /// Pays for building or scanning a text. One longer than a command may be halts the evaluation.
    pub fn spend_on_text(&self, bytes: usize) -> bool {
        if bytes > 2 * MAX_COMMAND_BYTES {
            self.halt(Unreadable::TooLong);
        }
        self.spend(bytes / BYTES_PER_STEP)
    }

    pub fn is_halted(&self) -> bool {
        self.budget.is_halted.get()
    }

    pub fn halt(&self, why: Unreadable) {
        self.stop(if self.world.is_some() { Halt::Unreadable(why) } else { Halt::GlanceRanOut });
    }

    pub(super) fn stop(&self, halt: Halt) {
        self.budget.is_halted.set(true);
        self.findings.borrow_mut().halt.get_or_insert(halt);
    }

    /// Runs one step of a script. `None` if it ran out and is now unknown: the caller forgets whatever the step
    /// may have set, and goes on with the next.
    pub fn step<R>(&self, site: &Site, inside: impl FnOnce() -> R) -> Option<R> {
        if self.world.is_none() || self.is_halted() {
            return Some(inside());
        }
        let (spent_before, effects_before) = (self.budget.steps_spent.get(), self.effect_count());
        self.budget.running.borrow_mut().push(site.clone());
        let result = inside();
        self.budget.running.borrow_mut().pop();
        let halt = self.findings.borrow().halt;
        match halt {
            Some(Halt::Unreadable(why))
                if why != Unreadable::OutOfTime
                    && self.budget.blames(site, self.budget.steps_spent.get() - spent_before) =>
            {
                self.findings.borrow_mut().halt = None;
                self.budget.resume_after(site);
                // If the step moved files before it ran out, we do not know where they are now, and could not judge a
                // later delete of them. So it asks.
                let asks = !self.moves_since(effects_before).is_empty() || self.may_reach_a_delete(site);
                self.record_unpaid(
                    site,
                    if asks { EffectKind::Unreadable(why) } else { EffectKind::MayLoseUnseen },
                );
                None
            }
            _ => Some(result),
        }
    }

    /// Runs something on a share of the budget. `None` if it ran out, or met another limit, which then ends there.
    pub fn on_allowance<R>(&self, steps: usize, inside: impl FnOnce() -> R) -> Option<R> {
        if self.is_halted() {
            return None;
        }
        let budget = &self.budget;
        let share = steps.min(budget.steps_left.get() - budget.steps_left.get() / 4);
        let (left, grant) = (budget.steps_left.replace(share), budget.grant.replace(share));
        let (spent_before, abandoned) = (budget.steps_spent.get(), budget.abandoned.take());
        let result = inside();
        // Each step that runs out is followed by a new grant, so `inside` may have spent more than its share. An eighth
        // is always left for the rest of the command.
        budget.steps_left.set(left - (budget.steps_spent.get() - spent_before).min(left - left / 8));
        budget.grant.set(grant);
        budget.abandoned.replace(abandoned);
        let is_finished = !self.is_halted();
        if !self.world.is_some_and(World::is_far_out_of_time) {
            self.findings.borrow_mut().halt = None;
            budget.is_halted.set(false);
        }
        is_finished.then_some(result)
    }

    /// In `f() { rm x; }; for ...; do f; done` the loop holds no delete word but calls one. So all the text up to the
    /// end of the step is searched.
    fn may_reach_a_delete(&self, site: &Site) -> bool {
        let running = self.budget.running.borrow();
        let mut ends: Vec<&Site> = running.iter().chain([site]).collect();
        ends.sort_by_key(|site| (std::rc::Rc::as_ptr(&site.source), std::cmp::Reverse(site.span.end)));
        ends.dedup_by_key(|site| std::rc::Rc::as_ptr(&site.source));
        self.findings.borrow().saw_delete_word
            || ends
                .iter()
                .any(|site| (self.has_delete_word)(Span::new(0, site.span.end).slice(&site.source.text)))
    }

    /// Call this once the whole command has been evaluated. If steps were left unjudged, it asks.
    pub fn fail_closed(&self, command: &Site) {
        let halt = self.findings.borrow().halt;
        if let Some(Halt::Unreadable(why)) = halt {
            self.record_unpaid(command, EffectKind::Unreadable(why));
        }
    }

    fn record_unpaid(&self, site: &Site, kind: EffectKind) {
        self.findings.borrow_mut().effects.push(Effect { kind, site: site.clone() });
    }

    /// Wrap every recursion in this. `None` if it is too deep, or the evaluation has halted.
    pub fn deeper<R>(&self, inside: impl FnOnce() -> R) -> Option<R> {
        let depth = self.budget.depth_left.get();
        if depth == 0 {
            self.halt(Unreadable::TooDeep);
        }
        self.spend(1).then(|| {
            self.budget.depth_left.set(depth.saturating_sub(1));
            let result = inside();
            self.budget.depth_left.set(depth);
            result
        })
    }

    /// Like `deeper`, for code that is parsed afresh: a nested shell, `eval`, a script.
    pub fn in_nested_shell<R>(&self, inside: impl FnOnce() -> R) -> Option<R> {
        let shells = self.budget.shells.get();
        if shells == MAX_SHELLS {
            self.halt(Unreadable::TooDeep);
        }
        self.budget.shells.set(shells + 1);
        let result = self.deeper(inside);
        self.budget.shells.set(shells);
        result
    }
}
