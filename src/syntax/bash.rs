//! The bash parser. `grammars/bash.ebnf` states what it accepts.
//!
//! No flat token stream can describe bash, so the grammar drives the lexers: each rule asks for the kind of
//! token that makes sense where it stands. Rules are plain functions, so nothing is built before a parse.

pub mod arithmetic;
pub mod ast;
mod command;
mod compound;
mod condition;
mod excerpt;
mod heredoc;
mod input;
pub mod lexer;
mod lookahead;
mod parameter;
mod simple;
mod substitution;
#[cfg(test)]
mod tests;
mod word;

use super::{MAX_COMMAND_BYTES, ParseError};

/// Parses a whole script. Extglob patterns are always accepted.
pub fn parse(text: &str) -> Result<ast::List, ParseError> {
    if text.len() > MAX_COMMAND_BYTES {
        return Err(ParseError::TooLong);
    }
    input::State::new(text).run(command::script)
}

/// A shell runs each line as soon as it is complete. This gives the lines before the first error, and that error.
pub fn parse_leading_lines(text: &str) -> (ast::List, Option<ParseError>) {
    if text.len() > MAX_COMMAND_BYTES {
        return (ast::List::default(), Some(ParseError::TooLong));
    }
    let mut state = input::State::new(text);
    match state.run(command::script) {
        Ok(script) => (script, None),
        Err(error) => {
            (parse(text.get(..state.complete_lines).unwrap_or_default()).unwrap_or_default(), Some(error))
        }
    }
}
