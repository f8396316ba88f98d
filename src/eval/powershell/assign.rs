//! Assignments: to variables, to several at once, and into lists and tables.

use super::evaluator::Evaluator;
use super::list::List;
use super::value::{Table, Value, type_key};
use crate::effect::Status;
use crate::syntax::powershell::ast::{Expr, ExprKind, Operator, OperatorKind, Statement, Step};
use crate::world::mark::Marked;

impl Evaluator<'_> {
    /// The value that was assigned, and how the statement ends.
    pub fn assignment(
        &mut self,
        target: &Expr,
        operator: Option<Operator>,
        value: &Statement,
    ) -> Option<(Value, Status)> {
        self.state.status = if value.as_expression().is_some() { self.state.status } else { Status::Success };
        let mut assigned = self.value_of(value)?;
        let status = if value.as_expression().is_some() { Status::Success } else { self.state.status };
        if let Some(operator) = operator {
            let old = self.value(target)?;
            assigned = match operator.kind {
                OperatorKind::Coalesce if old.is_null() => assigned,
                OperatorKind::Coalesce => old,
                _ => self.operate(operator, &old, &assigned),
            };
        }
        let stored = self.assign(target, assigned.clone())?;
        Some((assigned, status.and(self.reported(stored, None)?)))
    }

    fn assign(&mut self, target: &Expr, value: Value) -> Option<Status> {
        match &*target.kind {
            ExprKind::Variable(name) => Some(self.set_variable(name, value)),
            ExprKind::Cast { name, operand } => {
                let value = self.cast(name, value);
                self.assign(operand, value)
            }
            ExprKind::Array(targets) => self.distribute(targets, value),
            ExprKind::Access { base, steps } => self.assign_inside(base, steps, value),
            _ => Some(Status::Failure),
        }
    }

    /// `$a, $b = ...`: the last one takes what is left.
    fn distribute(&mut self, targets: &[Expr], value: Value) -> Option<Status> {
        let list = List::enumerating(value);
        for (index, target) in targets.iter().enumerate() {
            let share = match list.is_ordered() {
                true if index + 1 < targets.len() => list.values().skip(index).take(1).cloned().collect(),
                true => list.values().skip(index).cloned().collect(),
                false => list.some(0, usize::MAX),
            };
            let share = self.collapse(share);
            self.assign(target, share)?;
        }
        Some(Status::Success)
    }

    fn assign_inside(&mut self, base: &Expr, steps: &[Step], value: Value) -> Option<Status> {
        let Some((last, leading)) = steps.split_last() else { return self.assign(base, value) };
        let (Step::Member { member: key, arguments: None, .. } | Step::Index(key)) = last else {
            return Some(Status::Failure);
        };
        let owner = self.access(base, leading)?;
        let key = self.value(key)?;
        let name = self.text(&key);
        self.note_assignment(&owner);
        let changed = match &owner {
            Value::Type(owner) => {
                if type_key(owner) == "environment" && name.marked().eq_ignore_ascii_case("CurrentDirectory")
                {
                    self.set_process_directory(&value);
                }
                return Some(Status::Success);
            }
            Value::Table(table) if name.unknown().is_none() => {
                Table::clone(table).with(name.marked(), value).into()
            }
            Value::Table(_) => self.derived([&key]),
            Value::List(list) if matches!(last, Step::Index(_)) => {
                let mut list = list.some(list.least(), list.most());
                list.push(value, false);
                list.into()
            }
            _ => return Some(Status::Success),
        };
        self.replace_object(base, leading, &owner, changed)
    }

    /// Puts back a list or table that was changed in place, and which `base` and `steps` lead to.
    pub fn replace_object(&mut self, base: &Expr, steps: &[Step], old: &Value, new: Value) -> Option<Status> {
        self.update_object(old, &new);
        let analysis = self.analysis;
        let is_call = |step: &Step| matches!(step, Step::Member { arguments: Some(_), .. });
        match steps.is_empty() || steps.iter().any(is_call) {
            true => Some(Status::Success),
            false => analysis.deeper(|| self.assign_inside(base, steps, new))?,
        }
    }

    /// The value before and the value after.
    pub fn increment(&mut self, base: &Expr, steps: &[Step], by: i8) -> Option<(Value, Value)> {
        let old = self.access(base, steps)?;
        let new =
            old.number().map_or_else(|| self.derived([&old]), |number| Value::Number(number + f64::from(by)));
        self.assign_inside(base, steps, new.clone())?;
        Some((old, new))
    }
}
