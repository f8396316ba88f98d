//! Expressions.

use std::rc::Rc;

use super::evaluator::Evaluator;
use super::list::List;
use super::value::{Closure, Table, Value};
use crate::effect::{Cause, Join, Status};
use crate::syntax::powershell::ast::{Expr, ExprKind, Operator, OperatorKind, Part, Prefix, Statement, Step};
use crate::syntax::powershell::number_value;
use crate::world::mark::Marked;

impl Evaluator<'_> {
    pub fn value(&mut self, expr: &Expr) -> Option<Value> {
        let analysis = self.analysis;
        self.at(expr.span, |this| match &*expr.kind {
            ExprKind::Variable(name) => Some(this.variable(name)),
            ExprKind::Text { parts, .. } => this.interpolate(parts),
            ExprKind::Number(text) => Some(this.finite(number_value(text))),
            _ => analysis.deeper(|| this.compound(expr))?,
        })
    }

    pub fn values(&mut self, exprs: &[Expr]) -> Option<Vec<Value>> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    fn compound(&mut self, expr: &Expr) -> Option<Value> {
        Some(match &*expr.kind {
            ExprKind::Type(name) => Value::type_named(name),
            ExprKind::Array(items) => List::from_iter(self.values(items)?).into(),
            ExprKind::Hashtable(entries) => self.hashtable(entries)?,
            ExprKind::ScriptBlock(script) => {
                Value::Block(Closure { script: Rc::clone(script), source: Rc::clone(&self.site.source) })
            }
            ExprKind::Group(statement) => self.value_of(statement)?,
            ExprKind::Subexpression(block) => {
                let (printed, _) = self.captured(true, |this| this.block(block))?;
                self.collapse(printed)
            }
            ExprKind::ArraySubexpression(block) => self.captured(true, |this| this.block(block))?.0.into(),
            ExprKind::Unary { prefix, operand } => self.unary(*prefix, operand)?,
            ExprKind::Cast { name, operand } => {
                let value = self.value(operand)?;
                // Whatever is handed a reference may change the variable.
                if let ExprKind::Variable(variable) = &*operand.kind
                    && name.eq_ignore_ascii_case("ref")
                {
                    let (scope, key) = self.scoped(variable);
                    self.forget(scope, &key);
                }
                self.cast(name, value)
            }
            ExprKind::Binary { first, rest } => {
                let first = self.value(first)?;
                rest.iter().try_fold(first, |left, (operator, right)| self.binary(left, *operator, right))?
            }
            ExprKind::Ternary { condition, then, otherwise } => {
                let holds = self.value(condition)?.truth();
                self.value(if self.analysis.decide(holds) { then } else { otherwise })?
            }
            ExprKind::Access { base, steps } => match steps.split_last() {
                Some((Step::Increment(by), steps)) => self.increment(base, steps, *by)?.0,
                _ => self.access(base, steps)?,
            },
            ExprKind::Variable(_) | ExprKind::Text { .. } | ExprKind::Number(_) => self.value(expr)?,
        })
    }

    fn interpolate(&mut self, parts: &[Part]) -> Option<Value> {
        let mut text = String::new();
        for part in parts {
            match part {
                Part::Literal(literal) => text.push_str(literal),
                Part::Expansion(expr) => {
                    let value = self.value(expr)?;
                    self.extend(&mut text, self.text(&value).marked())?;
                }
            }
        }
        Some(Value::text(text))
    }

    fn hashtable(&mut self, entries: &[(Expr, Statement)]) -> Option<Value> {
        let mut table = Some(Table::default());
        for (key, value) in entries {
            let key = self.value(key)?;
            let (key, value) = (self.text(&key), self.value_of(value)?);
            table = table.filter(|_| key.unknown().is_none()).map(|table| table.with(key.marked(), value));
        }
        Some(table.map_or_else(|| self.unknown(Cause::Expression), Value::from))
    }

    fn unary(&mut self, prefix: Prefix, operand: &Expr) -> Option<Value> {
        if matches!(prefix, Prefix::Increment | Prefix::Decrement) {
            return Some(self.increment(operand, &[], if prefix == Prefix::Increment { 1 } else { -1 })?.1);
        }
        let operand = self.value(operand)?;
        Some(match prefix {
            Prefix::Not => self.boolean(!operand.truth()),
            Prefix::Plus => self.finite(operand.number()),
            Prefix::Minus => self.finite(operand.number().map(|number| -number)),
            Prefix::Join => self.joined(&operand, ""),
            Prefix::Split => self.each_text(&operand, |text| {
                Some(text.split_whitespace().map(Value::text).collect::<List>().into())
            }),
            _ => self.derived([&operand]),
        })
    }

    fn binary(&mut self, left: Value, operator: Operator, right: &Expr) -> Option<Value> {
        let needs_right = match operator.kind {
            OperatorKind::And => left.truth(),
            OperatorKind::Or => !left.truth(),
            OperatorKind::Coalesce if left.is_null() => return self.value(right),
            OperatorKind::Coalesce => {
                if left.is_unknown() {
                    self.maybe(|this| this.value(right));
                }
                return Some(left);
            }
            _ => {
                let right = self.value(right)?;
                return Some(self.operate(operator, &left, &right));
            }
        };
        let short_cut = Status::from(operator.kind == OperatorKind::Or);
        let truth = match needs_right {
            Status::Failure => short_cut,
            Status::Success => self.value(right)?.truth(),
            Status::Either => {
                self.maybe(|this| this.value(right)).map_or(short_cut, |right| right.truth().join(short_cut))
            }
        };
        Some(self.boolean(truth))
    }
}
