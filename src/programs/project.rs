//! A project's own tools: build tools, package managers and task runners.

pub mod builders;
pub mod rimraf;
mod rows;

pub(super) use rows::ROWS;
