//! Programs that make one folder match another.

pub mod robocopy;
mod rows;
pub mod rsync;

pub(super) use rows::ROWS;
