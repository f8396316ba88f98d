//! The grammar, one file an area. `input` holds what they share: tokens, spans and the limits.

mod command;
mod control;
mod definition;
mod expression;
mod input;
mod statement;
mod text;

use chumsky::Parser;

use super::ast::Script;
use super::lexer::Token;
use crate::syntax::{MAX_COMMAND_BYTES, ParseError, Span};

pub fn parse(text: &str) -> Result<Script, ParseError> {
    if text.len() > MAX_COMMAND_BYTES {
        return Err(ParseError::TooLong);
    }
    let mut state = input::State::default();
    let whole = definition::script_body().then_ignore(input::token(Token::End));
    match whole.parse_with_state(text, &mut state).into_output() {
        Some(script) => Ok(Script { span: Span::new(0, text.len()), ..script }),
        None => Err(state.error()),
    }
}
