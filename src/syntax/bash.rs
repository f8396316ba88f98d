//! The parser for bash and zsh. `grammars/bash.ebnf` and `grammars/zsh.ebnf` state what it accepts.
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
pub mod zsh;

use super::{MAX_COMMAND_BYTES, ParseError};

/// Whose reading of a text is wanted. POSIX `sh` is read as bash.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Bash,
    Zsh,
}

/// Parses a whole script as bash. Extglob patterns are always accepted.
pub fn parse(text: &str) -> Result<ast::List, ParseError> {
    parse_as(Dialect::Bash, text)
}

pub fn parse_as(dialect: Dialect, text: &str) -> Result<ast::List, ParseError> {
    if text.len() > MAX_COMMAND_BYTES {
        return Err(ParseError::TooLong);
    }
    input::State::new(dialect, text).run(command::script)
}

/// A shell runs each line as soon as it is complete. This gives the lines before the first error, and that error.
pub fn parse_leading_lines(dialect: Dialect, text: &str) -> (ast::List, Option<ParseError>) {
    if text.len() > MAX_COMMAND_BYTES {
        return (ast::List::default(), Some(ParseError::TooLong));
    }
    let mut state = input::State::new(dialect, text);
    match state.run(command::script) {
        Ok(script) => (script, None),
        Err(error) => {
            let complete = text.get(..state.complete_lines).unwrap_or_default();
            (parse_as(dialect, complete).unwrap_or_default(), Some(error))
        }
    }
}
