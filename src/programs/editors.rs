//! Programs that rewrite files in place: stream editors, patchers and formatters.

mod apply_patch;
pub mod formatter;
pub mod in_place;
pub mod patch;
mod rows;
mod scripts;

pub(super) use rows::{ROWS, rewriter};
