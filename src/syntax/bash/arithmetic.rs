//! Arithmetic, as it reads after expansion.

mod lexer;
#[cfg(test)]
mod tests;

use std::iter::Peekable;

use chumsky::input::InputRef;
use chumsky::inspector::SimpleState;
use chumsky::prelude::*;
use serde::Serialize;

use self::lexer::Token;
use super::Dialect;
use crate::syntax::{MAX_COMMAND_BYTES, MAX_DEPTH, ParseError, Span};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub enum Expr {
    Number(i64),
    Variable(Place),
    Unary(Unary, Box<Expr>),
    /// Folded from the left, with precedence already applied: `1 * 2 + 3 * 4` is `1`, `* 2`, `+ (3 * 4)`.
    Chain(Box<Expr>, Vec<(Binary, Expr)>),
    Conditional {
        condition: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    /// `=`, or with an operator `+=` and its kin.
    Assign {
        place: Place,
        operator: Option<Binary>,
        value: Box<Expr>,
    },
    /// `++` and `--`. With `postfix`, the value is the one before the step.
    Step {
        place: Place,
        by: i64,
        postfix: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Place {
    pub name: String,
    /// As written: a key for an associative array, and arithmetic for any other.
    pub subscript: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Unary {
    Plus,
    Minus,
    Not,
    Complement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Binary {
    Comma,
    Or,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    ShiftLeft,
    ShiftRight,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
}

impl Binary {
    fn precedence(self, dialect: Dialect) -> u8 {
        match self {
            // In zsh, `1 + 1 << 2` is 5.
            Self::BitOr if dialect == Dialect::Zsh => 12,
            Self::BitXor if dialect == Dialect::Zsh => 13,
            Self::BitAnd if dialect == Dialect::Zsh => 14,
            Self::ShiftLeft | Self::ShiftRight if dialect == Dialect::Zsh => 15,
            Self::Comma => 0,
            Self::Or => 1,
            Self::And => 2,
            Self::BitOr => 3,
            Self::BitXor => 4,
            Self::BitAnd => 5,
            Self::Equal | Self::NotEqual => 6,
            Self::Less | Self::LessOrEqual | Self::Greater | Self::GreaterOrEqual => 7,
            Self::ShiftLeft | Self::ShiftRight => 8,
            Self::Add | Self::Subtract => 9,
            Self::Multiply | Self::Divide | Self::Remainder => 10,
            Self::Power => 11,
        }
    }
}

#[cfg(any(test, feature = "unstable"))]
pub fn parse(text: &str) -> Result<Expr, ParseError> {
    parse_as(Dialect::Bash, text)
}

/// Empty text is 0. Of zsh's arithmetic only the part that bash has too is read, and `**` binds as in bash.
pub fn parse_as(dialect: Dialect, text: &str) -> Result<Expr, ParseError> {
    if text.len() > MAX_COMMAND_BYTES {
        return Err(ParseError::TooLong);
    }
    let (tokens, spans) = lexer::tokens(text)?;
    if tokens.is_empty() {
        return Ok(Expr::Number(0));
    }
    let span = |index: usize| spans.get(index).copied().unwrap_or(Span::new(text.len(), text.len()));
    let mut nesting = SimpleState(Nesting { dialect, depth: 0, too_deep_at: None });
    let (expression, errors) = custom(sequence).parse_with_state(&tokens, &mut nesting).into_output_errors();
    match nesting.too_deep_at {
        Some(index) => Err(ParseError::TooDeep(span(index))),
        None => {
            expression.ok_or_else(|| ParseError::Syntax(span(errors.first().map_or(0, |e| e.span().start))))
        }
    }
}

struct Nesting {
    dialect: Dialect,
    depth: usize,
    too_deep_at: Option<usize>,
}

type Input<'t, 'p> = InputRef<'t, 'p, &'t [Token], extra::Full<Cheap, SimpleState<Nesting>, ()>>;
type Parsed = Result<Expr, Cheap>;

/// Runs a rule one level deeper.
fn nested(input: &mut Input, rule: fn(&mut Input) -> Parsed) -> Parsed {
    if input.state().depth == MAX_DEPTH {
        let here = input.span_since(&input.cursor());
        input.state().too_deep_at.get_or_insert(here.start);
        return Err(Cheap::new(here));
    }
    input.state().depth += 1;
    let expression = rule(input);
    input.state().depth -= 1;
    expression
}

fn sequence(input: &mut Input) -> Parsed {
    let rest = just(Token::Comma).to(Binary::Comma).then(custom(assignment)).repeated().collect();
    input.parse(custom(assignment).then(rest).map(|(first, rest)| chain(first, rest)))
}

fn assignment(input: &mut Input) -> Parsed {
    match (conditional(input)?, input.peek_ref()) {
        (Expr::Variable(place), Some(&Token::Assign(operator))) => {
            input.skip();
            Ok(Expr::Assign { place, operator, value: Box::new(nested(input, assignment)?) })
        }
        (expression, _) => Ok(expression),
    }
}

fn conditional(input: &mut Input) -> Parsed {
    let then =
        custom(|input| nested(input, sequence)).delimited_by(just(Token::Question), just(Token::Colon));
    let branches = then.map(Box::new).then(custom(|input| nested(input, conditional)).map(Box::new));
    let condition = operations(input)?;
    Ok(match input.parse(branches.or_not())? {
        Some((then, otherwise)) => Expr::Conditional { condition: Box::new(condition), then, otherwise },
        None => condition,
    })
}

/// Every operator that groups to the left.
fn operations(input: &mut Input) -> Parsed {
    let first = power(input)?;
    let operator = select! { Token::Binary(operator) => operator };
    let rest: Vec<_> = input.parse(operator.then(custom(power)).repeated().collect())?;
    Ok(group(first, &mut rest.into_iter().peekable(), 0, input.state().dialect))
}

/// Takes the operators that bind tighter than `floor`. It recurses once for each precedence at most.
fn group(
    first: Expr,
    rest: &mut Peekable<impl Iterator<Item = (Binary, Expr)>>,
    floor: u8,
    dialect: Dialect,
) -> Expr {
    let mut links = Vec::new();
    while let Some((operator, operand)) = rest.next_if(|(operator, _)| operator.precedence(dialect) > floor) {
        links.push((operator, group(operand, rest, operator.precedence(dialect), dialect)));
    }
    chain(first, links)
}

fn chain(first: Expr, rest: Vec<(Binary, Expr)>) -> Expr {
    if rest.is_empty() { first } else { Expr::Chain(Box::new(first), rest) }
}

fn power(input: &mut Input) -> Parsed {
    let base = operand(input)?;
    let exponent = just(Token::Power).to(Binary::Power).then(custom(|input| nested(input, power)));
    Ok(chain(base, input.parse(exponent.or_not())?.into_iter().collect()))
}

fn operand(input: &mut Input) -> Parsed {
    let before = input.cursor();
    let operator = match input.next() {
        Some(Token::Number(number)) => return Ok(Expr::Number(number)),
        Some(Token::Place(place)) => return stepped(input, place),
        Some(Token::Step(by)) => {
            return input.parse(select! { Token::Place(place) => Expr::Step { place, by, postfix: false } });
        }
        Some(Token::Open) => {
            return input.parse(custom(|input| nested(input, sequence)).then_ignore(just(Token::Close)));
        }
        Some(Token::Binary(Binary::Add)) => Unary::Plus,
        Some(Token::Binary(Binary::Subtract)) => Unary::Minus,
        Some(Token::Unary(operator)) => operator,
        _ => return Err(Cheap::new(input.span_since(&before))),
    };
    Ok(Expr::Unary(operator, Box::new(nested(input, operand)?)))
}

fn stepped(input: &mut Input, place: Place) -> Parsed {
    Ok(match input.parse(select! { Token::Step(by) => by }.or_not())? {
        Some(by) => Expr::Step { place, by, postfix: true },
        None => Expr::Variable(place),
    })
}
