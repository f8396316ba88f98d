//! What Forestall keeps on disk: config, key, state and log.

mod config;
pub mod file;
mod home;
mod installed;
pub mod json;
mod key;
mod lang;
pub mod log;
mod state;
pub mod text;

pub use config::{
    Config, Display, Document, Fields, Inspection, KeepConfig, OnUnresolved, PROJECT_FILE, Problem, RmConfig,
    Section, Switch, inspect_project, items, project_protect, same_key,
};
pub use home::{Home, claude_folder, folder_from_env};
pub use installed::Installed;
pub use key::{ApiKey, KEY_VARIABLE, KeyError, KeySource};
pub use lang::Lang;
