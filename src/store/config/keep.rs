//! The bounds of the store of copies: `rm.keep`.

use super::Fields;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeepConfig {
    pub enabled: bool,
    /// How long a copy is kept.
    pub days: usize,
    /// The size of the whole store.
    pub total_mb: usize,
    /// The most that one call may copy.
    pub call_mb: usize,
    /// Gitignore-style patterns that are never copied.
    pub exclude: Vec<String>,
}

impl KeepConfig {
    pub(super) fn read(fields: &mut Fields<'_>) -> Self {
        Self {
            enabled: fields.flag("enabled", true),
            days: fields.count("days", 14),
            total_mb: fields.count("totalMb", 2048),
            call_mb: fields.count("callMb", 200),
            exclude: fields.list("exclude"),
        }
    }
}
