//! Errors: which ones end the script, and `try`, `catch`, `finally` and `trap`.

use super::evaluator::{Evaluator, Jump};
use super::state::State;
use super::value::Value;
use crate::effect::{Cause, Join, Status};
use crate::syntax::powershell::ast::{Block, Catch, StatementKind};

impl Evaluator<'_> {
    /// Does an error action, or else `$ErrorActionPreference`, name one of these?
    fn action_is(&mut self, action: Option<&Value>, names: &[&str]) -> Status {
        match action.cloned().unwrap_or_else(|| self.variable("ErrorActionPreference")) {
            action if action.is_unknown() => Status::Either,
            action => {
                let action = self.text(&action);
                names.iter().any(|name| name.eq_ignore_ascii_case(action.marked())).into()
            }
        }
    }

    pub fn throw(&mut self) -> Option<Status> {
        self.jump(Jump::Throw);
        let silenced =
            !self.guarded && self.action_is(None, &["SilentlyContinue", "Ignore", "0"]).may_succeed();
        (self.trapped || silenced).then_some(Status::Failure)
    }

    /// A step that may have raised an error which a `catch` would get. Outside one, the script goes on.
    pub fn may_raise(&mut self) {
        if self.guarded {
            self.jump(Jump::Throw);
        }
    }

    /// How a cmdlet's outcome ends, given its `-ErrorAction`.
    pub fn reported(&mut self, status: Status, action: Option<&Value>) -> Option<Status> {
        let stops = if status.may_fail() { self.action_is(action, &["Stop", "1"]) } else { Status::Failure };
        if stops.may_succeed() && (self.guarded || status == Status::Failure) {
            self.jump(Jump::Throw);
        }
        match stops {
            Status::Success if !self.trapped => status.may_succeed().then_some(Status::Success),
            _ => Some(status),
        }
    }

    pub fn attempt(&mut self, body: &Block, catches: &[Catch], finally: Option<&Block>) -> Option<Status> {
        let (mark, start) = (self.jumps.len(), self.state.clone());
        let was_guarded = std::mem::replace(&mut self.guarded, true);
        let finished = self.block(body).map(|_| self.state.clone());
        self.guarded = was_guarded;
        let raised = if catches.is_empty() { None } else { self.land(mark, |jump| *jump == Jump::Throw) };
        let mut end = finished.clone();
        for catch in catches {
            match &raised {
                Some(raised) => {
                    end = end.join(self.from(raised.clone()).handle(catch).map(|_| self.state.clone()))
                }
                // No error was foreseen, but more can go wrong than is modelled: what the handler loses counts.
                None => drop(self.from(finished.clone().unwrap_or(start.clone())).rehearse(catch)),
            }
        }
        if let Some(raised) = raised.filter(|_| catches.iter().all(|catch| !catch.types.is_empty())) {
            self.jumps.push((Jump::Throw, raised));
        }
        if let Some(finally) = finally {
            let mut passing = Vec::new();
            while let Some(jump) = self.jumps.get(mark).map(|(jump, _)| jump.clone()) {
                passing.extend(self.land(mark, |other| *other == jump).map(|state| (jump, state)));
            }
            for (jump, state) in passing {
                if self.from(state).block(finally).is_some() {
                    self.jump(jump);
                }
            }
        }
        self.state = end?;
        finally.map_or(Some(Status::Either), |finally| self.block(finally))
    }

    fn handle(&mut self, handler: &Catch) -> Option<Status> {
        let error = self.unknown(Cause::Variable("_".into()));
        self.with_current(&error, |this| this.block(&handler.body))
    }

    /// Runs a handler for its losses, and gives the state that it would have left.
    fn rehearse(&mut self, handler: &Catch) -> State {
        let (mark, before) = (self.jumps.len(), self.state.clone());
        self.handle(handler);
        self.jumps.truncate(mark);
        std::mem::replace(&mut self.state, before)
    }

    /// A trap covers its whole block, wherever in it it stands, and the block goes on after it.
    pub fn with_traps(
        &mut self,
        block: &Block,
        body: impl FnOnce(&mut Self) -> Option<Status>,
    ) -> Option<Status> {
        let traps = || {
            block.statements.iter().filter_map(|statement| match &*statement.kind {
                StatementKind::Trap(handler) => Some(handler),
                _ => None,
            })
        };
        if traps().next().is_none() {
            return body(self);
        }
        let was_trapped = std::mem::replace(&mut self.trapped, true);
        let status = body(self);
        self.trapped = was_trapped;
        for handler in traps() {
            // It may have run, so what it did to the files and the location may last.
            let handled = self.rehearse(handler);
            self.state = self.state.clone().join(handled);
        }
        status
    }
}
