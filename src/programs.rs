//! What programs do with their arguments. All three shells share this.
//!
//! A program's model is a function from a `Process` and its arguments to an `Exit`. To add one, write that
//! function in its family's folder and give it a row in that family's table (see `registry/row.rs`).

// What every family uses.
mod bsd;
mod conduct;
mod delete_word;
pub mod escapes;
pub mod options;
mod registry;
mod spawn;
mod verbs;

// The families.
mod archives;
pub mod cmdlets;
mod converters;
pub mod coreutils;
mod editors;
mod file_use;
mod forestall;
pub mod git;
mod launchers;
mod logins;
mod network;
mod project;
mod search;
mod services;
mod sync;
mod system;
mod toolchains;
mod windows;

pub use archives::unpack::Unpacking;
pub use delete_word::has_delete_word;
pub use launchers::xargs::acts_on_input;
pub use registry::{acts_on_arguments, is_modelled, only_lists, program_name, secret_options};
