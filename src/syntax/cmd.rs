//! The cmd parser.
//!
//! cmd replaces `%name%` before it parses a line, so a value can change the line's shape. The evaluator
//! therefore expands first and calls [`parse_line`]; here `%` is an ordinary character.

pub mod ast;
pub mod command_line;
pub mod lexer;
mod parser;

pub use parser::{parse, parse_line};

/// The characters that separate words.
pub const DELIMITERS: [char; 9] = [' ', '\t', ',', ';', '=', '\r', '\n', '\x0B', '\x0C'];

/// The setting that `/v:on` turns on, by the name that `setlocal` has for it.
pub const DELAYED_EXPANSION: &str = "enabledelayedexpansion";

#[cfg(test)]
mod tests;
