//! Claude Code.

pub mod marketplace;
pub mod payload;
pub mod plugin;
pub mod settings;
pub mod transcript;
