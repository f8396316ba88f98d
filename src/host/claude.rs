//! Claude Code.

pub mod payload;
pub mod plugin;
pub mod settings;
pub mod transcript;
