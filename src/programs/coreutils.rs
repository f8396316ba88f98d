//! The core utilities: programs that make, move, delete, test and print.

pub mod condition;
pub mod files;
pub mod filters;
pub mod ls;
pub mod paths;
pub mod print;
pub mod printf;
pub mod rm;
mod rows;
mod split;
pub mod wipe;

pub(super) use rows::ROWS;
