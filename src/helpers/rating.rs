//! How much a command does, as one of three colours: the analyzer's own band, and Jev's opinion.

mod band;
#[cfg(feature = "advise")]
pub mod opinion;
mod phrases;
#[cfg(feature = "advise")]
mod run;
mod steps;
#[cfg(test)]
mod tests;

pub use band::{Assessment, Band};
#[cfg(feature = "advise")]
pub use run::timed_out;
pub use steps::{hides_result, steps};
