//! The virtual kernel that a command runs on: the analysis with its budget and choices, and a process with its verbs.

mod analysis;
mod backup;
pub mod code;
mod conduct;
pub mod delete;
pub mod gather;
pub mod guest;
pub mod journal;
mod junctions;
pub mod locate;
mod name;
mod overwrite;
mod process;
mod read;
pub mod script;
#[cfg(test)]
mod tests;
mod tooling;
pub mod transfer;
mod variables;
mod write;

pub use analysis::Analysis;
pub use locate::{Globbed, Located};
pub use name::program_name;
pub use overwrite::Emptied;
pub use process::{Changes, Context, Process};
pub use tooling::Blindness;
pub use transfer::{Destination, Transfer};
pub use variables::{Setting, Variables};
pub use write::Write;
