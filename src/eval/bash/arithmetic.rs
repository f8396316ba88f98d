//! Arithmetic. `None` is a number that is not known; it shows as a hole, since any number is harmless in a path.

use super::assign::{Expanded, Value};
use super::options::Opt;
use super::state::State;
use super::variable::{Attributes, Held};
use super::{Abort, Flow, Interpreter, zsh};
use crate::effect::{Cause, Join, Status};
use crate::eval::unfinished;
use crate::syntax::Span;
use crate::syntax::bash::arithmetic::{self, Binary, Expr, Place, Unary};
use crate::syntax::bash::ast::Word;
use crate::world::mark::{Hole, Mark, Marked};

type Number = Result<Option<i64>, Abort>;

/// Takes the place of text that is not known, so that the rest of an expression still parses.
const STAND_IN: &str = "_not_known_";

impl Interpreter<'_> {
    pub(super) fn arithmetic_command(&mut self, word: &Word, state: State) -> Flow {
        self.each_way(&state, |shell, mut state| match shell.text(word, &mut state) {
            Ok(text) => shell.test_numbers(&[text], word.span, state),
            Err(abort) => shell.abort(state, abort),
        })
    }

    /// `(( ))` and `let`, which only fail on an error that would end a line elsewhere.
    pub(super) fn test_numbers(&mut self, expressions: &[String], span: Span, mut state: State) -> Flow {
        match expressions.iter().try_fold(Some(0), |_, text| self.calculate(text, span, &mut state)) {
            Ok(last) => Flow::new(state, last.map(|number| number != 0).into()),
            Err(Abort::Line) if !state.options.is_zsh() => Flow::new(state, Status::Failure),
            Err(Abort::Line) => {
                self.may_err(&state);
                Flow::new(state, Status::Failure)
            }
            Err(abort) => self.abort(state, abort),
        }
    }

    pub(super) fn arithmetic_word(&mut self, word: &Word, state: &mut State) -> Number {
        let text = self.text(word, state)?;
        self.calculate(&text, word.span, state)
    }

    pub(super) fn arithmetic_text(
        &mut self,
        text: &str,
        span: Span,
        state: &mut State,
    ) -> Result<String, Abort> {
        let number = self.calculate(text, span, state)?;
        if number.is_none() && state.options.is_zsh() && self.may_be_fraction(text, span, state) {
            return Ok(self.unknown(span, Cause::Expression));
        }
        Ok(self.show_number(number, span))
    }

    /// Could zsh make anything but a decimal integer of this?
    fn may_be_fraction(&self, text: &str, span: Span, state: &mut State) -> bool {
        let is_unfollowed = |text: &str| {
            zsh::exceeds_integers(text)
                || text.unknowns().any(|id| self.analysis.cause(id) == Cause::Expression)
        };
        is_unfollowed(text)
            || unfinished::bare_names(text).any(|name| {
                state.has_touched(name)
                    && self.lookup_text(name, span, state).is_some_and(|text| is_unfollowed(text.marked()))
            })
    }

    pub(super) fn show_number(&self, number: Option<i64>, span: Span) -> String {
        number.map_or_else(
            || self.analysis.hole(&self.site(span), Hole::Number, 0).to_string(),
            |number| number.to_string(),
        )
    }

    pub(super) fn calculate(&mut self, text: &str, span: Span, state: &mut State) -> Number {
        if let Some(number) =
            text.parse().ok().filter(|_| !text.trim_start_matches(['-', '+']).starts_with('0'))
        {
            return Ok(Some(number));
        }
        if !self.analysis.spend(4 + text.len()) {
            return Err(Abort::Command);
        }
        let dialect = state.options.dialect();
        if text.contains("$(") || text.contains('`') {
            // A subscript in a variable's value is expanded when the variable is used.
            self.unfollowed_code(text, span, state);
            return Ok(None);
        }
        let decimal = state.options.is_zsh().then(|| {
            zsh::without_octals(&if text.contains('[') { text.to_owned() } else { text.replace('"', "") })
        });
        let parsed = arithmetic::parse_as(dialect, &with_stand_ins(decimal.as_deref().unwrap_or(text)));
        let Some(expression) =
            parsed.ok().filter(|_| !(state.options.is_zsh() && zsh::exceeds_integers(text)))
        else {
            // Most likely it is an error, and what comes before that is done.
            if text.contains('=') || text.contains("++") || text.contains("--") {
                self.forget_named(text, span, state);
            }
            if text.is_exact() {
                self.may_err(state);
            }
            return Ok(None);
        };
        self.compute(&expression, span, state)
    }

    fn compute(&mut self, expression: &Expr, span: Span, state: &mut State) -> Number {
        let analysis = self.analysis;
        analysis.deeper(|| self.compute_here(expression, span, state)).unwrap_or(Err(Abort::Command))
    }

    fn compute_here(&mut self, expression: &Expr, span: Span, state: &mut State) -> Number {
        match expression {
            Expr::Number(number) => Ok(Some(*number)),
            Expr::Variable(place) => {
                let place = self.resolved(place, span, state)?;
                self.load(&place, span, state)
            }
            Expr::Unary(operator, operand) => {
                Ok(self.compute(operand, span, state)?.map(|number| unary(*operator, number)))
            }
            Expr::Chain(first, rest) => {
                let (mut left, rest) = match (&**first, rest.split_first()) {
                    // zsh reads the first `n` of `n * --n` last.
                    (Expr::Variable(_), Some(((operator, right), later)))
                        if state.options.is_zsh()
                            && !matches!(operator, Binary::And | Binary::Or | Binary::Comma) =>
                    {
                        let right = self.compute(right, span, state)?;
                        let left = self.compute(first, span, state)?;
                        (self.binary(left, *operator, right, state)?, later)
                    }
                    _ => (self.compute(first, span, state)?, &rest[..]),
                };
                for (operator, right) in rest {
                    left = self.continue_chain(left, *operator, right, span, state)?;
                }
                Ok(left)
            }
            Expr::Conditional { condition, then, otherwise } => {
                let holds = self
                    .compute(condition, span, state)?
                    .map_or_else(|| self.analysis.either(), |number| number != 0);
                self.compute(if holds { then } else { otherwise }, span, state)
            }
            // bash reads the variable of `+=` first. Otherwise the value comes first, even before a subscript.
            Expr::Assign { place, operator: Some(operator), value } if !state.options.is_zsh() => {
                let place = self.resolved(place, span, state)?;
                let old = self.load(&place, span, state)?;
                let number = self.compute(value, span, state)?;
                let number = self.binary(old, *operator, number, state)?;
                self.store(&place, number, span, state)
            }
            Expr::Assign { place, operator, value } => {
                let mut number = self.compute(value, span, state)?;
                let place = self.resolved(place, span, state)?;
                if let Some(operator) = operator {
                    let old = self.load(&place, span, state)?;
                    number = self.binary(old, *operator, number, state)?;
                }
                self.store(&place, number, span, state)
            }
            Expr::Step { place, by, postfix } => {
                let place = &self.resolved(place, span, state)?;
                let before = self.load(place, span, state)?;
                let after = self.store(place, before.map(|number| number.wrapping_add(*by)), span, state)?;
                Ok(if *postfix { before } else { after })
            }
        }
    }

    fn continue_chain(
        &mut self,
        left: Option<i64>,
        operator: Binary,
        right: &Expr,
        span: Span,
        state: &mut State,
    ) -> Number {
        match (operator, left) {
            (Binary::And, Some(0)) => Ok(Some(0)),
            (Binary::Or, Some(number)) if number != 0 => Ok(Some(1)),
            (Binary::Comma, _) => self.compute(right, span, state),
            (Binary::And | Binary::Or, None) => {
                let skipped = state.clone();
                let outcome = self.compute(right, span, state);
                *state = state.clone().join(skipped);
                match outcome {
                    Err(Abort::Line) => self.may_err(state),
                    outcome => drop(outcome?),
                }
                Ok(None)
            }
            _ => {
                let right = self.compute(right, span, state)?;
                self.binary(left, operator, right, state)
            }
        }
    }

    fn binary(&mut self, left: Option<i64>, operator: Binary, right: Option<i64>, state: &State) -> Number {
        match (operator, right) {
            (Binary::Divide | Binary::Remainder, Some(0)) => return Err(Abort::Line),
            (Binary::Power, Some(..0)) if !state.options.is_zsh() => return Err(Abort::Line),
            (Binary::Divide | Binary::Remainder | Binary::Power, None) => self.may_die(state),
            _ => {}
        }
        Ok(left.zip(right).and_then(|(left, right)| binary(left, operator, right)))
    }

    /// The place with its subscript worked out, so that `a[i++]++` steps `i` once.
    fn resolved(&mut self, place: &Place, span: Span, state: &mut State) -> Result<Place, Abort> {
        let Some(written) = &place.subscript else { return Ok(place.clone()) };
        let subscript = match written.contains(STAND_IN) {
            true => self.unknown(span, Cause::Expression),
            false => self.written_subscript(written, span, state),
        };
        let name = self.referent(&place.name, state);
        let subscript = match state.variable(&name).attributes.has(Attributes::ASSOCIATIVE) {
            true => subscript,
            false => self.arithmetic_text(&subscript, span, state)?,
        };
        // bash works out a subscript again for its error message, if it lies before the start.
        if subscript.starts_with('-')
            && (written.contains("++") || written.contains("--"))
            && !state.options.is_zsh()
        {
            self.forget_named(written, span, state);
        }
        Ok(Place { name: name.to_string(), subscript: Some(subscript) })
    }

    fn load(&mut self, place: &Place, span: Span, state: &mut State) -> Number {
        let text = match &place.subscript {
            _ if place.name == STAND_IN => return Ok(None),
            // To zsh it is one character of the text.
            Some(_)
                if state.options.is_zsh()
                    && matches!(state.pick(self.analysis, &place.name), Held::Text(_)) =>
            {
                self.may_err(state);
                return Ok(None);
            }
            Some(subscript) => {
                let key = self.key(subscript, state.variable(&place.name).attributes, span, state)?;
                self.element(&self.lookup(&place.name, span, state).into_array(), key, span)
            }
            None if state.options.is_zsh()
                && matches!(self.lookup(&place.name, span, state), Held::Array(_)) =>
            {
                // Its items are joined, which seldom makes an expression.
                self.may_err(state);
                return Ok(None);
            }
            None => self.lookup_text(&place.name, span, state),
        };
        match text {
            Some(text) if text.is_exact() => self.calculate(text.marked(), span, state),
            Some(_) => Ok(None),
            None => {
                if state.options.get(Opt::NoUnset).may_succeed() {
                    self.may_err(state);
                }
                Ok(Some(0))
            }
        }
    }

    fn store(&mut self, place: &Place, number: Option<i64>, span: Span, state: &mut State) -> Number {
        // zsh makes a new variable an integer.
        let is_new = matches!(state.variable(&place.name).held.only(), Some(Held::Inherited | Held::Unset));
        if state.options.is_zsh() && place.subscript.is_none() && is_new {
            state.add_attributes(&place.name, Attributes::INTEGER);
        }
        let value = Value::Scalar(self.show_number(number, span));
        self.assign(
            Expanded { name: &place.name, subscript: place.subscript.clone(), append: false, value, span },
            state,
        )?;
        Ok(number)
    }
}

fn with_stand_ins(text: &str) -> String {
    let ends_operand =
        |c: char| !(c.is_ascii_alphanumeric() || c == '_' || c == '#' || Mark::of(c).is_some());
    let replaced = text.split_inclusive(ends_operand).map(|piece| match piece.is_exact() {
        true => ["", piece],
        false => [STAND_IN, piece.trim_start_matches(|c| !ends_operand(c))],
    });
    replaced.flatten().collect()
}

fn unary(operator: Unary, number: i64) -> i64 {
    match operator {
        Unary::Plus => number,
        Unary::Minus => number.wrapping_neg(),
        Unary::Not => (number == 0).into(),
        Unary::Complement => !number,
    }
}

/// The divisor is not zero.
fn binary(a: i64, operator: Binary, b: i64) -> Option<i64> {
    Some(match operator {
        Binary::Comma => b,
        Binary::Or => (a != 0 || b != 0).into(),
        Binary::And => (a != 0 && b != 0).into(),
        Binary::BitOr => a | b,
        Binary::BitXor => a ^ b,
        Binary::BitAnd => a & b,
        Binary::Equal => (a == b).into(),
        Binary::NotEqual => (a != b).into(),
        Binary::Less => (a < b).into(),
        Binary::LessOrEqual => (a <= b).into(),
        Binary::Greater => (a > b).into(),
        Binary::GreaterOrEqual => (a >= b).into(),
        Binary::ShiftLeft => a.wrapping_shl(b as u32),
        Binary::ShiftRight => a.wrapping_shr(b as u32),
        Binary::Add => a.wrapping_add(b),
        Binary::Subtract => a.wrapping_sub(b),
        Binary::Multiply => a.wrapping_mul(b),
        Binary::Divide => a.wrapping_div(b),
        Binary::Remainder => a.wrapping_rem(b),
        Binary::Power => a.wrapping_pow(b.try_into().ok()?),
    })
}
