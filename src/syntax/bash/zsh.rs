//! What zsh adds to the language. `grammars/zsh.ebnf` states it.

pub mod ast;
pub(super) mod compound;
pub(super) mod condition;
pub(super) mod expansion;
pub(super) mod lexer;
pub mod modifier;
mod scan;
#[cfg(test)]
mod tests;

pub use lexer::number_range_length;
