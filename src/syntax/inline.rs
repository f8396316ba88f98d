//! Python, JavaScript and Perl, read just well enough to follow a path to the call that removes it.
//!
//! `scan` finds tokens, so that nothing in a string or a comment counts. `read` makes one small tree of them
//! for all three languages. It knows only part of each grammar and skips the rest, but never skips a call.

pub mod ast;
mod read;
mod scan;
#[cfg(test)]
mod tests;

use super::{MAX_COMMAND_BYTES, ParseError};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Python,
    /// TypeScript too.
    JavaScript,
    Perl,
}

/// Fails only where the tokens cannot be told apart: an unclosed string or bracket, or a limit.
pub fn parse(text: &str, language: Language) -> Result<ast::Node, ParseError> {
    if text.len() > MAX_COMMAND_BYTES {
        return Err(ParseError::TooLong);
    }
    read::program(&scan::tokens(text, language)?, language)
}
