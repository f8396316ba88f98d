//! Programs that start another program, or run code.

pub mod foreign;
pub mod interpreters;
pub mod powershell;
mod rows;
pub mod sh;
pub mod wrappers;
pub mod xargs;

pub(super) use rows::ROWS;
