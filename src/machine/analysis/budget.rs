//! What an evaluation has left to spend.

use std::cell::Cell;

use super::Analysis;
use crate::effect::{Halt, Unreadable};
use crate::syntax::MAX_COMMAND_BYTES;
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

pub(super) struct Budget {
    steps_left: Cell<usize>,
    depth_left: Cell<usize>,
    shells: Cell<usize>,
}

impl Budget {
    pub fn new(limits: &Limits) -> Self {
        Self {
            steps_left: Cell::new(limits.steps),
            depth_left: Cell::new(limits.depth),
            shells: Cell::new(0),
        }
    }
}

impl Analysis<'_> {
    /// `false` once the evaluation has halted.
    pub fn spend(&self, steps: usize) -> bool {
        const STEPS_PER_CLOCK_CHECK: usize = 1 << 14;
        let before = self.budget.steps_left.get();
        let left = before.saturating_sub(steps);
        self.budget.steps_left.set(left);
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
        self.budget.steps_left.get() == 0
    }

    pub fn halt(&self, why: Unreadable) {
        self.stop(if self.world.is_some() { Halt::Unreadable(why) } else { Halt::NeedsLook });
    }

    pub(super) fn stop(&self, halt: Halt) {
        self.budget.steps_left.set(0);
        self.findings.borrow_mut().halt.get_or_insert(halt);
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
