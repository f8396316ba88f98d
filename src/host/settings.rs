//! The care that every host's settings file gets. A host only describes its file, in a [`Layout`].

mod comments;
mod file;
mod hollow;
mod hooks;
mod invocation;
mod script;
mod splice;

use std::path::{Path, PathBuf};

use serde_json::Value;

pub use self::file::{Error, SettingsFile};
pub use self::hooks::{Registered, child};
pub use self::invocation::{Invocation, Quoting};
use crate::store::json::Object;

/// How long a host waits for the hook, which answers within 14 s by itself.
pub const TIMEOUT_SECONDS: u64 = 15;

/// When a hook runs, in words that no host owns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Moment {
    BeforeCommand,
    SessionStart,
    TurnStart,
    TurnEnd,
    SessionEnd,
}

/// A host's name for a moment.
pub struct Event {
    pub moment: Moment,
    pub name: &'static str,
    pub matcher: Option<&'static str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    Json,
    JsonWithComments,
    /// A script that is ours alone, with this code. One of its lines holds the settings.
    Script(&'static str),
}

/// Where a host keeps its hooks, and how it spells one.
pub struct Layout {
    /// The value of `--host`.
    pub name: &'static str,
    pub title: &'static str,
    pub folder: fn() -> Option<PathBuf>,
    /// The settings file, inside the folder.
    pub file: &'static str,
    pub syntax: Syntax,
    /// The `version` that the file must state. Such a file holds hooks alone, and goes when it is empty.
    pub version: Option<u64>,
    pub events: &'static [Event],
    /// Whether entries sit in groups, `{"matcher": ..., "hooks": [...]}`, or directly in an event's list.
    pub grouped: bool,
    /// The entry that runs `program` as a hook.
    pub entry: fn(program: &str) -> Value,
    /// The payload that the host sends before it runs a shell command.
    pub sample: fn(command: &str, cwd: &Path) -> Value,
    /// What keeps the host from running any hook, if anything in its settings does.
    pub obstacle: fn(settings: &Object) -> Option<&'static str>,
    /// What the user has to know or do after an install.
    pub after_install: &'static str,
}
