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
    Config, Display, Fields, Inspection, KeepConfig, OnUnresolved, PROJECT_FILE, Problem, RmConfig, Section,
    project_problems, project_protect,
};
pub use home::{Home, claude_folder, folder_from_env};
pub use installed::Installed;
pub use key::{ApiKey, KEY_VARIABLE, KeyError, KeySource};
pub use lang::Lang;
