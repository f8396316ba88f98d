//! The PowerShell parser. `grammars/powershell.ebnf` says what it accepts.

pub mod ast;
pub mod lexer;
mod literal;
mod operator;
mod parser;
#[cfg(test)]
pub mod tests;

pub use literal::number_value;
pub use parser::parse;
