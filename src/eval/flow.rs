//! The states that a step leads to, by how it ends.

use std::collections::BTreeSet;

use crate::effect::{Join, Status, Unreadable};
use crate::machine::{Analysis, Changes};
use crate::world::mark::Marked;

/// `None` is an outcome that cannot happen. Both are `None` after `exit`, or once the analysis has halted.
#[derive(Clone)]
pub struct Flow<S> {
    pub succeeded: Option<S>,
    pub failed: Option<S>,
}

impl<S: Join + Clone> Flow<S> {
    pub const NONE: Self = Self { succeeded: None, failed: None };

    pub fn new(state: S, status: Status) -> Self {
        match status {
            Status::Success => Self { succeeded: Some(state), failed: None },
            Status::Failure => Self { succeeded: None, failed: Some(state) },
            Status::Either => Self { succeeded: Some(state.clone()), failed: Some(state) },
        }
    }

    /// Runs a step once for each combination of the values that it picks, and joins what comes of them.
    pub fn each_way(analysis: &Analysis, state: &S, mut step: impl FnMut(S) -> Self) -> Self {
        let mut flow = Self::NONE;
        analysis.each_way(|| flow.absorb(step(state.clone())));
        flow
    }

    pub fn absorb(&mut self, other: Self) {
        *self = std::mem::replace(self, Self::NONE).join(other);
    }

    pub fn status(&self) -> Option<Status> {
        let succeeded = self.succeeded.as_ref().map(|_| Status::Success);
        succeeded.join(self.failed.as_ref().map(|_| Status::Failure))
    }

    /// The state after the step, however it ended.
    pub fn merged(self) -> Option<(S, Status)> {
        let status = self.status()?;
        Some((self.succeeded.join(self.failed)?, status))
    }

    pub fn negated(self) -> Self {
        Self { succeeded: self.failed, failed: self.succeeded }
    }

    /// `&&`
    pub fn and_then(self, next: impl FnOnce(S) -> Self) -> Self {
        self.succeeded.map_or(Self::NONE, next).join(Self { succeeded: None, failed: self.failed })
    }

    /// `||`
    pub fn or_else(self, next: impl FnOnce(S) -> Self) -> Self {
        self.failed.map_or(Self::NONE, next).join(Self { succeeded: self.succeeded, failed: None })
    }

    pub fn map(self, mut change: impl FnMut(S) -> S) -> Self {
        Self { succeeded: self.succeeded.map(&mut change), failed: self.failed.map(change) }
    }
}

impl<S: Join> Join for Flow<S> {
    fn join(self, other: Self) -> Self {
        Self { succeeded: self.succeeded.join(other.succeeded), failed: self.failed.join(other.failed) }
    }
}

/// Joins neighbours first, since they differ least: joining each to the sum so far would be quadratic.
pub fn join_all<T: Join>(mut items: Vec<T>) -> Option<T> {
    while items.len() > 1 {
        let mut rest = items.into_iter();
        items = std::iter::from_fn(|| rest.next().join(rest.next())).collect();
    }
    items.pop()
}

/// The steps that it costs to set a way aside, with `others` waiting already. Each keeps a state of its own alive.
pub fn cost_of_waiting(others: usize) -> usize {
    others.min(200)
}

/// Like `join_all`, for ways that left early, and so differ by all that was done between them. `None` also once
/// the analysis has halted.
pub fn join_exits<T: Join>(analysis: &Analysis, exits: Vec<T>) -> Option<T> {
    const STEPS_PER_JOIN: usize = 16;
    let rounds = exits.len().checked_ilog2().unwrap_or(0) as usize;
    analysis.spend(exits.len().saturating_sub(2) * rounds * STEPS_PER_JOIN).then(|| join_all(exits)).flatten()
}

/// A state that a loop can bring to rest.
pub trait Widen: Join + Clone + PartialEq {
    /// Gives up on each value that differs from `before`, so that another turn cannot change it again.
    #[must_use]
    fn widen(self, before: &Self) -> Self;

    fn changes(&mut self) -> &mut Changes;
}

/// How sure it was that a loop would take another turn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Turn {
    Certain,
    /// The condition held, but the body may have left the loop.
    MayHaveLeft,
    /// The condition may have failed.
    InDoubt,
}

/// Decides how a loop goes on: turn by turn while that is exact and cheap, then until its state stops changing.
#[derive(Default)]
pub struct Fixpoint {
    cost: usize,
    widened: usize,
    /// How many effects there were when the exact turns ended.
    effects_before: usize,
    distinct_moves: usize,
}

impl Fixpoint {
    const EXACT_BUDGET: usize = 1024;

    /// After these, a loop goes on only while its variables change or files pass along a chain of moves.
    const FREE_WIDENED_TURNS: usize = 6;
    const MAX_WIDENED_TURNS: usize = 64;

    /// The state for the next turn, or `None` if another turn would show nothing new. A loop that will not come to
    /// rest halts the analysis, which makes it an unknown step.
    pub fn next<S: Widen>(&mut self, analysis: &Analysis, mut before: S, after: S, turn: Turn) -> Option<S> {
        self.cost += match turn {
            Turn::Certain => 1,
            Turn::MayHaveLeft => Self::EXACT_BUDGET / 32,
            Turn::InDoubt => Self::EXACT_BUDGET / 2,
        };
        if self.cost <= Self::EXACT_BUDGET {
            self.effects_before = analysis.effect_count();
            return (after != before).then_some(after);
        }
        self.widened += 1;
        let joined = before.clone().join(after);
        // The first joins often bring it to rest, with nothing given up.
        let mut next = if self.widened > 2 { joined.widen(&before) } else { joined };
        if self.widened > Self::FREE_WIDENED_TURNS && next != before && !self.has_new_moves(analysis) {
            // `touch "$(mktemp)"` makes a new file on every turn. "There may be files that we cannot see" covers them.
            let were_disturbed = before.changes().files.disturbed;
            next.changes().files.disturbed = true;
            if were_disturbed {
                before.changes().clone_from(next.changes());
            }
        }
        if next != before && self.widened > Self::MAX_WIDENED_TURNS {
            analysis.halt(Unreadable::TooManySteps);
            return None;
        }
        (next != before).then_some(next)
    }

    fn has_new_moves(&mut self, analysis: &Analysis) -> bool {
        let moves = analysis.moves_since(self.effects_before);
        analysis.spend(moves.len());
        let named = moves.iter().filter(|(from, to)| from.as_str().is_exact() && to.as_str().is_exact());
        let count = named.collect::<BTreeSet<_>>().len();
        std::mem::replace(&mut self.distinct_moves, count) < count
    }
}
