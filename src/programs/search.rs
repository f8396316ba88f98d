//! Programs that walk a folder and act on what they find.

pub mod fd;
pub mod find;
mod rows;

pub(super) use rows::ROWS;
