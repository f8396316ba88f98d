//! A project's own tools: build tools, package managers and task runners.

pub mod builders;
pub mod env_files;
mod just;
mod make;
pub mod names;
pub mod packages;
pub mod rimraf;
mod rows;
pub mod scaffolders;

pub(super) use rows::ROWS;
#[cfg(test)]
mod tests;
