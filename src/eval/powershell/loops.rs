//! Loops and `switch`.

use super::evaluator::{Evaluator, Jump};
use super::list::List;
use super::state::State;
use super::value::Value;
use crate::effect::{Join, Status};
use crate::eval::flow::{Fixpoint, Flow, Turn};
use crate::syntax::powershell::ast::{Block, LoopHeader, Operator, OperatorKind, Statement, Switch};

fn is_aimed_at(target: &Option<String>, label: Option<&str>) -> bool {
    target.as_ref().is_none_or(|target| label.is_some_and(|label| label.to_lowercase() == *target))
}

impl Evaluator<'_> {
    pub fn repeat(&mut self, label: Option<&str>, header: &LoopHeader, body: &Block) -> Option<Status> {
        let turn = |this: &mut Self| this.turn(label, |this| this.block(body));
        self.breakable(label, |this| match header {
            LoopHeader::For { init, condition, step } => {
                let silently = |this: &mut Self, clause: &Option<Statement>| match clause {
                    Some(clause) => this.captured(false, |this| this.run(clause)).map(|(_, status)| status),
                    None => Some(Status::Success),
                };
                silently(this, init)?;
                let test = |this: &mut Self| match condition {
                    Some(condition) => this.condition(condition),
                    None => this.ending(Status::Success),
                };
                this.while_true(test, |this| turn(this).and_then(|_| silently(this, step)))
            }
            LoopHeader::Do { until, condition } => {
                turn(this)?;
                let test = |this: &mut Self| {
                    let tested = this.condition(condition);
                    if *until { tested.negated() } else { tested }
                };
                this.while_true(test, turn)
            }
            LoopHeader::ForEach { name, items } => {
                let items = Some(this.value_of(items)?).filter(|items| !items.is_null());
                this.for_each(&items.map(List::enumerating).unwrap_or_default(), |this, item| {
                    this.set_variable(name, item.clone());
                    turn(this)
                })
            }
        })
    }

    /// Goes on from where `body` ends, and from each `break` in it.
    fn breakable(
        &mut self,
        label: Option<&str>,
        body: impl FnOnce(&mut Self) -> Option<Status>,
    ) -> Option<Status> {
        self.catching(body, |jump| matches!(jump, Jump::Break(target) if is_aimed_at(target, label)))
    }

    fn turn(
        &mut self,
        label: Option<&str>,
        body: impl FnOnce(&mut Self) -> Option<Status>,
    ) -> Option<Status> {
        self.catching(body, |jump| matches!(jump, Jump::Continue(target) if is_aimed_at(target, label)))
    }

    pub fn catching(
        &mut self,
        body: impl FnOnce(&mut Self) -> Option<Status>,
        lands: impl Fn(&Jump) -> bool,
    ) -> Option<Status> {
        let mark = self.jumps.len();
        let status = body(self);
        let Some(landed) = self.land(mark, lands) else { return status };
        self.state = if status.is_some() { landed.join(self.state.clone()) } else { landed };
        Some(Status::Either)
    }

    fn while_true(
        &mut self,
        test: impl Fn(&mut Self) -> Flow<State>,
        body: impl Fn(&mut Self) -> Option<Status>,
    ) -> Option<Status> {
        let mut fixpoint = Fixpoint::default();
        let mut end: Option<State> = None;
        loop {
            let (before, mark) = (self.state.clone(), self.jumps.len());
            let tested = test(self);
            let in_doubt = tested.failed.is_some();
            end = end.join(tested.failed);
            if tested.succeeded.and_then(|state| body(self.from(state))).is_none() {
                break;
            }
            let turn = match in_doubt {
                true => Turn::InDoubt,
                false if self.jumps.len() > mark => Turn::MayHaveLeft,
                false => Turn::Certain,
            };
            let after = self.state.clone();
            let Some(next) = fixpoint.next(self.analysis, before, after, turn) else {
                // A loop that was given up on may end all the same.
                end = end.join(Some(self.state.clone()).filter(|_| turn != Turn::MayHaveLeft));
                break;
            };
            self.state = next;
        }
        self.state = end?;
        Some(Status::Either)
    }

    pub fn switch(&mut self, switch: &Switch) -> Option<Status> {
        let has =
            |letter: char| switch.options.iter().any(|option| option.to_lowercase().starts_with(letter));
        let kind = match (has('r'), has('w')) {
            (true, _) => OperatorKind::Match,
            (_, true) => OperatorKind::Like,
            _ => OperatorKind::Equal,
        };
        let operator = Operator { kind, negated: false, case_sensitive: has('c') };
        let subject = self.value_of(&switch.subject)?;
        let subjects = match subject {
            _ if has('f') => self.file_lines(&subject),
            Value::List(list) => List::clone(&list),
            single => List::from_iter([single]),
        };
        let label = switch.label.as_deref();
        self.breakable(label, |this| {
            this.for_each(&subjects, |this, subject| {
                this.with_current(subject, |this| {
                    this.turn(label, |this| this.arms(switch, operator, subject))
                })
            })
        })
    }

    /// Every arm that matches runs. Ways succeed once one has, so that only the others reach `default`.
    fn arms(&mut self, switch: &Switch, operator: Operator, subject: &Value) -> Option<Status> {
        let mut flow = self.ending(Status::Failure);
        for (pattern, body) in &switch.arms {
            let arm = |this: &mut Self| {
                let tested = this.ways(|this| match this.value(pattern)? {
                    Value::Block(test) => this.passes(&test, subject),
                    pattern => {
                        let text = Value::Text(this.text(subject));
                        Some(this.operate(operator, &text, &pattern).truth())
                    }
                });
                tested
                    .and_then(|state| this.from(state).ways(|this| this.block(body).map(|_| Status::Success)))
            };
            let matched = flow.succeeded.and_then(|state| arm(self.from(state)).merged());
            flow = flow.failed.map_or(Flow::NONE, |state| arm(self.from(state)));
            flow.absorb(Flow { succeeded: matched.map(|(state, _)| state), failed: None });
        }
        if let Some(default) = &switch.default {
            flow = flow.or_else(|state| self.from(state).ways(|this| this.block(default)));
        }
        self.resume(flow).map(|_| Status::Success)
    }
}
