//! Binary operators. A comparison that cannot be worked out can go either way.

use std::cmp::Ordering;

use super::evaluator::Evaluator;
use super::list::List;
use super::value::{Table, Value};
use crate::effect::Status;
use crate::syntax::powershell::ast::{Operator, OperatorKind};
use crate::world::mark::Marked;
use crate::world::pattern::{Dialect, Pattern};

/// A longer range is some number of unknown numbers.
const MAX_RANGE: f64 = 10_000.0;

impl Evaluator<'_> {
    pub fn operate(&mut self, operator: Operator, left: &Value, right: &Value) -> Value {
        use OperatorKind::*;
        let numbers = left.number().zip(right.number());
        let arithmetic = |calculate: fn(f64, f64) -> f64| numbers.map(|(left, right)| calculate(left, right));
        let number = match operator.kind {
            Equal | Greater | GreaterOrEqual | Less | LessOrEqual | Like | Match => {
                return self.comparison(operator, left, right);
            }
            Contains => return self.membership(operator, left, right),
            In => return self.membership(operator, right, left),
            Add => return self.add(left, right),
            Join => return self.joined(left, self.text(right).marked()),
            Format => return self.format(self.text(left).marked(), &List::enumerating(right.clone())),
            Replace => return self.regex_replace(left, right, operator.case_sensitive),
            Split => return self.regex_split(left, right, operator.case_sensitive),
            Range => return self.range(numbers).unwrap_or_else(|| self.derived([left, right])),
            Is => return self.boolean(negated_if(operator, is_instance(left, right))),
            As => {
                return match right {
                    Value::Type(name) => self.cast(name, left.clone()),
                    _ => self.derived([left]),
                };
            }
            Xor => return self.boolean(left.truth().or(right.truth()).and(!left.truth().and(right.truth()))),
            Subtract => arithmetic(|left, right| left - right),
            Multiply if !matches!(left, Value::Text(_)) => arithmetic(|left, right| left * right),
            Divide => arithmetic(|left, right| left / right),
            Remainder => arithmetic(|left, right| left % right),
            Multiply | BitAnd | BitOr | BitXor | ShiftLeft | ShiftRight | And | Or | Coalesce => None,
        };
        number.map_or_else(|| self.derived([left, right]), |number| self.finite(Some(number)))
    }

    /// The left side decides what `+` means.
    fn add(&mut self, left: &Value, right: &Value) -> Value {
        match (left, right) {
            (Value::Null | Value::Nothing, _) => right.clone(),
            (Value::List(list), _) => {
                let (mut sum, more) = (List::clone(list), List::enumerating(right.clone()));
                self.analysis.spend(more.len());
                sum.append(more);
                sum.into()
            }
            (Value::Table(ours), Value::Table(theirs)) => theirs
                .entries()
                .fold(Table::clone(ours), |sum, (key, value)| sum.with(key, value.clone()))
                .into(),
            (Value::Number(number), _) if right.number().is_some() => {
                self.finite(right.number().map(|more| number + more))
            }
            _ if left.is_unknown() && !matches!(right, Value::Text(_)) => self.derived([left, right]),
            (Value::Text(_) | Value::Item(_) | Value::Location(_), _) => {
                let (left, right) = (self.text(left), self.text(right));
                self.analysis.spend_on_text(left.size() + right.size());
                Value::text([left.marked(), right.marked()].concat())
            }
            _ => self.derived([left, right]),
        }
    }

    fn range(&self, ends: Option<(f64, f64)>) -> Option<Value> {
        let (from, to) = ends.map(|(from, to)| (from.round(), to.round()))?;
        let steps = Some((to - from).abs()).filter(|steps| *steps <= MAX_RANGE)? as usize;
        self.analysis.spend(steps);
        let numbers = (0..=steps).map(|step| Value::Number(from + (to - from).signum() * step as f64));
        Some(numbers.collect::<List>().into())
    }

    /// With a list on the left, a comparison filters it.
    fn comparison(&mut self, operator: Operator, left: &Value, right: &Value) -> Value {
        let Value::List(list) = left else {
            let holds = self.holds(operator, left, right);
            return if left.is_unknown() { self.derived([left, right]) } else { self.boolean(holds) };
        };
        let mut kept = list.filter(|element| self.holds(operator, &element.value, right));
        // What printed nothing is `$null` and not a list, and is compared as a whole.
        if !list.is_exact() && list.least() == 0 && self.holds(operator, &Value::Null, right).may_succeed() {
            kept.push(Value::Bool(true), false);
        }
        kept.into()
    }

    pub fn holds(&mut self, operator: Operator, left: &Value, right: &Value) -> Status {
        self.analysis.spend(1);
        let ordered = |accepts: fn(Ordering) -> bool| Status::from(order(left, right).map(accepts));
        let holds = match operator.kind {
            OperatorKind::Greater => ordered(Ordering::is_gt),
            OperatorKind::GreaterOrEqual => ordered(Ordering::is_ge),
            OperatorKind::Less => ordered(Ordering::is_lt),
            OperatorKind::LessOrEqual => ordered(Ordering::is_le),
            OperatorKind::Like => {
                like(self.text(left).marked(), self.text(right).marked(), operator.case_sensitive)
            }
            OperatorKind::Match => self.regex_match(left, right, operator.case_sensitive),
            _ => self.equal(left, right, operator.case_sensitive),
        };
        negated_if(operator, holds)
    }

    /// The right side is converted to the type of the left.
    pub fn equal(&self, left: &Value, right: &Value, case_sensitive: bool) -> Status {
        match (left, right) {
            _ if left.is_unknown() || right.is_unknown() => Status::Either,
            (_, Value::List(list)) if !list.is_exact() => Status::Either,
            _ if left.is_null() || right.is_null() => (left.is_null() && right.is_null()).into(),
            (Value::Bool(value), _) => {
                if *value {
                    right.truth()
                } else {
                    !right.truth()
                }
            }
            (Value::Number(_) | Value::Date(_), _) => order(left, right).map(Ordering::is_eq).into(),
            (Value::Text(left), _) => {
                let right = self.text(right);
                let same =
                    if case_sensitive { *left == right } else { left.to_lowercase() == right.to_lowercase() };
                (left.is_exact() && right.is_exact()).then_some(same).into()
            }
            _ => Status::Either,
        }
    }

    fn membership(&mut self, operator: Operator, collection: &Value, wanted: &Value) -> Value {
        let list = List::enumerating(collection.clone());
        self.analysis.spend(list.len());
        let found = list.iter().fold(Status::Failure, |found, element| {
            let same = self.equal(&element.value, wanted, operator.case_sensitive);
            found.or(if element.certain { same } else { same.and(Status::Either) })
        });
        self.boolean(negated_if(operator, found))
    }
}

fn negated_if(operator: Operator, status: Status) -> Status {
    if operator.negated { !status } else { status }
}

/// Texts are ordered by the user's culture, which is not known.
pub fn order(left: &Value, right: &Value) -> Option<Ordering> {
    match (left, right) {
        (Value::Number(left), _) if !right.is_null() => left.partial_cmp(&right.number()?),
        (Value::Date(left), Value::Date(right)) => left.partial_cmp(right),
        _ => None,
    }
}

pub fn like(text: &str, pattern: &str, case_sensitive: bool) -> Status {
    let dialect = Dialect { ignore_case: !case_sensitive, ..Dialect::POWERSHELL };
    (text.is_exact() && pattern.is_exact()).then(|| Pattern::new(pattern, dialect).matches(text)).into()
}

fn is_instance(value: &Value, kind: &Value) -> Status {
    match (value, kind) {
        (Value::Item(item), Value::Type(name)) if &**name == "io.directoryinfo" => item.is_folder,
        (Value::Item(item), Value::Type(name)) if &**name == "io.fileinfo" => !item.is_folder,
        (Value::Text(_), Value::Type(name)) if &**name == "string" && !value.is_unknown() => Status::Success,
        _ => Status::Either,
    }
}
