//! The advisors. Each one's decisions are pure functions of the conversation and of Jev's answers. Its
//! `run.rs` does the I/O: it reads the conversation, calls Jev, and writes the state and the log.

mod advisors;
pub mod commands;
pub mod compact;
pub mod context;
pub mod lift;
pub mod phrases;
pub mod psst;
pub mod rating;
pub mod receipt;
mod replay;
pub mod route;
mod stop;
pub mod verify;

pub use self::advisors::Advisors;
pub use self::stop::Stop;

/// A question for one of the host's own models, outside the conversation and with no tools.
#[derive(Debug)]
pub struct ModelRequest {
    pub model: String,
    pub effort: Option<route::Effort>,
    pub system: &'static str,
    pub prompt: String,
    pub max_tokens: u32,
    pub timeout_ms: Option<u128>,
}

/// The answer to a [`ModelRequest`].
pub enum ModelReply {
    Answered {
        text: String,
        model: Option<String>,
    },
    /// Holds the reason that the host gave.
    Failed(String),
}
