//! Running a step for each value of a list, whose contents and order may be in doubt.

use super::evaluator::Evaluator;
use super::list::List;
use super::value::Value;
use crate::effect::Status;
use crate::eval::flow::{Fixpoint, Turn};
use crate::world::path::AbsPath;

impl Evaluator<'_> {
    /// Runs `body` for each value that a list may hold. Success only if every turn succeeds.
    pub fn for_each(
        &mut self,
        list: &List,
        mut body: impl FnMut(&mut Self, &Value) -> Option<Status>,
    ) -> Option<Status> {
        if !list.is_shuffled() || list.len() < 2 {
            return self.in_turn(list, &mut body);
        }
        self.in_any_order(list.len(), |this, in_doubt| match in_doubt {
            true => this.in_turn(&list.some(0, list.most()).shuffled_if(true), &mut body),
            false => this.in_turn(list, &mut body),
        })
    }

    /// Runs some turns whose order is not known. `all` takes them, each in doubt if it is told so.
    pub fn in_any_order(
        &mut self,
        turns: usize,
        mut all: impl FnMut(&mut Self, bool) -> Option<Status>,
    ) -> Option<Status> {
        let (start, mark) = (self.state.clone(), self.analysis.effect_count());
        let status = all(self, false);
        if !order_matters(&self.analysis.moves_since(mark), turns) {
            return status;
        }
        // In the first round no turn can count on those before it, and in the second it may follow any other.
        all(self.from(start), true)?;
        let printed = self.state.output.clone();
        all(self, true)?;
        self.state.output = printed;
        Some(Status::Either)
    }

    fn in_turn(
        &mut self,
        list: &List,
        body: &mut dyn FnMut(&mut Self, &Value) -> Option<Status>,
    ) -> Option<Status> {
        let mut status = Status::Success;
        for element in list.iter() {
            let happens = if element.certain { Status::Success } else { Status::Either };
            let mut repeats = (!element.certain && element.value.is_unknown()).then(Fixpoint::default);
            loop {
                self.analysis.spend(1).then_some(())?;
                let before = repeats.as_ref().map(|_| self.state.clone());
                let start = (list.is_shuffled() && list.len() > 1).then(|| self.state.clone());
                match self.when(happens, |this| body(this, &element.value)) {
                    Some(ended) => status = status.and(ended),
                    // This turn leaves the loop, but any other may come before it.
                    None => self.state = start?,
                }
                let again = repeats.as_mut().zip(before);
                match again.and_then(|(fixpoint, before)| {
                    fixpoint.next(self.analysis, before, self.state.clone(), Turn::InDoubt)
                }) {
                    Some(next) => self.state = next,
                    None => break,
                }
            }
        }
        let output = std::mem::take(&mut self.state.output.0);
        self.state.output.0 = output.shuffled_if(list.is_shuffled() && self.wanted);
        Some(status)
    }
}

/// Could these moves have got in each other's way? A turn that made none may have been kept from it.
fn order_matters(moves: &[(AbsPath, AbsPath)], turns: usize) -> bool {
    let mut paths: Vec<&AbsPath> = moves.iter().flat_map(|(from, to)| [from, to]).collect();
    paths.sort();
    let overlap = |pair: &[&AbsPath]| matches!(pair, [outer, inner] if inner.is_within(outer));
    !moves.is_empty() && (moves.len() != turns || paths.windows(2).any(overlap))
}
