//! What a program does, for the rows whose models do not say: it looks, changes, edits, tests, sends or destroys.
//!
//! Only `Looks` is a promise, so it is given by lists of what is known and never by default.

pub mod network;
pub mod project;
mod rule;
pub mod text;

pub use self::rule::{Reading, Rule, Target, has_option, is_among};
