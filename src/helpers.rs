//! The advisors. Each is a set of plain functions of its evidence and Jev's answers; `pipeline` does their I/O.

pub mod compact;
pub mod context;
pub mod lift;
pub mod phrases;
pub mod psst;
pub mod rating;
pub mod receipt;
mod replay;
pub mod route;
pub mod verify;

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

/// What came of a [`ModelRequest`].
pub enum ModelReply {
    Answered {
        text: String,
        model: Option<String>,
    },
    /// With the host's word for why.
    Failed(String),
}
