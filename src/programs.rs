//! What programs do with their arguments. All three shells share this.
//!
//! A program's model is a function from a `Process` and its arguments to an `Exit`. To add one, write that
//! function in its family's folder and give it a row in the registry.

// What every family uses.
mod conduct;
pub mod escapes;
pub mod options;
mod registry;

mod spawn;

// The families.
mod archives;
pub mod coreutils;
pub mod git;
mod launchers;
mod project;
mod search;
mod sync;
mod windows;

pub use registry::{acts_on_arguments, is_modelled, only_lists, program_name};
