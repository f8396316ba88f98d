//! Statements in sequence, branches and jumps.

use std::rc::Rc;

use super::evaluator::{Evaluator, Jump};
use super::state::State;
use super::value::{Closure, Value};
use crate::effect::{Join, Site, Status, TooMany};
use crate::eval::flow::Flow;
use crate::syntax::powershell::ast::{self, Block, Connector, Function, Statement, StatementKind};

impl Evaluator<'_> {
    pub fn block(&mut self, block: &Block) -> Option<Status> {
        let analysis = self.analysis;
        analysis.deeper(|| self.with_traps(block, |this| this.sequence(&block.statements)))?
    }

    fn sequence(&mut self, statements: &[Statement]) -> Option<Status> {
        let mut flow = self.ending(Status::Success);
        for (index, statement) in statements.iter().enumerate() {
            if index > 0 && self.tests_last_status(statement) {
                // `cd x; if ($?) { ... }` is how 5.1 spells `&&`, so the two outcomes are kept apart.
                let outcomes = [(flow.succeeded, Status::Success), (flow.failed, Status::Failure)];
                let flows = outcomes.map(|(state, status)| {
                    state
                        .map_or(Flow::NONE, |state| self.from(State { status, ..state }).statement(statement))
                });
                flow = flows.into_iter().reduce(Join::join)?;
            } else {
                if index > 0 {
                    self.resume(flow)?;
                }
                flow = self.statement(statement);
            }
        }
        self.resume(flow)
    }

    fn tests_last_status(&self, statement: &Statement) -> bool {
        let StatementKind::If { branches, .. } = &*statement.kind else { return false };
        branches
            .first()
            .is_some_and(|(condition, _)| condition.span.slice(&self.site.source.text).contains("$?"))
    }

    pub fn run(&mut self, statement: &Statement) -> Option<Status> {
        let flow = self.statement(statement);
        self.resume(flow)
    }

    fn statement(&mut self, statement: &Statement) -> Flow<State> {
        let (analysis, site) = (self.analysis, Site::new(&self.site.source, statement.span));
        let (before, mark) = (self.state.clone(), self.jumps.len());
        analysis.step(&site, || self.statement_within_limits(statement)).unwrap_or_else(|| {
            self.jumps.truncate(mark);
            self.from(before.after_unknown_step(site.text())).emit(Value::too_many());
            self.ending(Status::Either)
        })
    }

    fn statement_within_limits(&mut self, statement: &Statement) -> Flow<State> {
        self.at(statement.span, |this| match &*statement.kind {
            StatementKind::Chain { first, rest, background } => {
                let before = background.then(|| this.ending(Status::Success));
                let flow =
                    rest.iter().fold(this.pipeline(first), |flow, (connector, next)| match connector {
                        Connector::And => flow.and_then(|state| this.from(state).pipeline(next)),
                        Connector::Or => flow.or_else(|state| this.from(state).pipeline(next)),
                    });
                flow.join(before.unwrap_or(Flow::NONE))
            }
            StatementKind::If { branches, otherwise } => this.branch(branches, otherwise.as_ref()),
            _ => this.ways(|this| this.simple(statement)),
        })
    }

    /// A statement with one outcome for each way.
    fn simple(&mut self, statement: &Statement) -> Option<Status> {
        match &*statement.kind {
            StatementKind::Assign { target, operator, value } => {
                self.assignment(target, *operator, value).map(|(_, status)| status)
            }
            StatementKind::Loop { label, header, body } => self.repeat(label.as_deref(), header, body),
            StatementKind::Switch(switch) => self.switch(switch),
            StatementKind::Try { body, catches, finally } => self.attempt(body, catches, finally.as_ref()),
            StatementKind::Jump { jump, value } => self.jump_statement(*jump, value.as_ref()),
            StatementKind::Function(function) => Some(self.define("function", function)),
            StatementKind::TypeDefinition { methods, .. } => {
                methods.iter().for_each(|method| _ = self.define("method", method));
                Some(Status::Success)
            }
            StatementKind::Trap(_) => Some(Status::Success),
            StatementKind::Chain { .. } | StatementKind::If { .. } => self.run(statement),
        }
    }

    fn define(&mut self, kind: &str, function: &Function) -> Status {
        let closure = Closure { script: Rc::clone(&function.body), source: Rc::clone(&self.site.source) };
        let (scope, name) = self.scoped(&function.name);
        self.store(scope, &format!("{kind}:{name}"), Value::Block(closure));
        Status::Success
    }

    /// The ways on which a condition holds succeed, and the others fail.
    pub fn condition(&mut self, condition: &Statement) -> Flow<State> {
        self.ways(|this| Some(this.value_of(condition)?.truth()))
    }

    fn branch(&mut self, branches: &[(Statement, Block)], otherwise: Option<&Block>) -> Flow<State> {
        let mut flow = Flow::NONE;
        let mut take = |this: &mut Self, state: Option<State>, body: Option<&Block>| {
            let Some(state) = state else { return };
            this.state = state;
            if let Some(status) = body.map_or(Some(Status::Success), |body| this.block(body)) {
                flow.absorb(this.ending(status));
            }
        };
        let mut untaken = Some(self.state.clone());
        for (condition, body) in branches {
            let Some(state) = untaken else { break };
            let tested = self.from(state).condition(condition);
            untaken = tested.failed;
            take(self, tested.succeeded, Some(body));
        }
        take(self, untaken, otherwise);
        flow
    }

    fn jump_statement(&mut self, jump: ast::Jump, value: Option<&Statement>) -> Option<Status> {
        if jump == ast::Jump::Return {
            value.map_or(Some(Status::Success), |value| self.run(value))?;
            self.jump(Jump::Return);
            return None;
        }
        let value = value.map_or(Some(Value::Null), |value| self.value_of(value))?;
        let label = value.as_str().filter(|_| !value.is_unknown()).map(str::to_lowercase);
        match jump {
            ast::Jump::Throw => return self.throw(),
            ast::Jump::Break => self.jump(Jump::Break(label)),
            ast::Jump::Continue => self.jump(Jump::Continue(label)),
            ast::Jump::Exit | ast::Jump::Return => self.jump(Jump::Exit),
        }
        None
    }

    /// What a statement gives where a value is needed: in parentheses, or after `=`.
    pub fn value_of(&mut self, statement: &Statement) -> Option<Value> {
        if let Some(expr) = statement.as_expression() {
            return self.value(expr);
        }
        self.analysis.deeper(|| match &*statement.kind {
            StatementKind::Assign { target, operator, value } => {
                self.assignment(target, *operator, value).map(|(value, _)| value)
            }
            _ => self.printed_by(|this| this.run(statement)),
        })?
    }
}
