//! The Jev client. Jev answers bounded questions about a piece of state; what follows is for code to decide.

mod answer;
mod client;
mod endpoint;
mod error;
pub mod excerpt;
mod mask;
mod query;

pub use answer::{Answers, Score};
pub use client::{Client, Exchange};
pub use error::Error;
pub use mask::Mask;
pub use query::{Query, Question};
