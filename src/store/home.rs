//! Forestall's folder and the names of the files in it.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use super::file;
use crate::world::name_service::home_folder;

/// The folder that holds Forestall's files. It need not exist yet.
#[derive(Clone, Debug)]
pub struct Home {
    folder: PathBuf,
}

impl Home {
    /// `FORESTALL_HOME`, else `forestall` in Claude Code's config folder. Touches no file.
    pub fn from_env() -> Option<Self> {
        variable("FORESTALL_HOME").or_else(|| Some(claude_folder()?.join("forestall"))).map(Self::at)
    }

    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into() }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn config_file(&self) -> PathBuf {
        self.folder.join("config.json")
    }

    pub fn installed_file(&self) -> PathBuf {
        self.folder.join("installed.json")
    }

    pub fn key_file(&self) -> PathBuf {
        self.folder.join("jev-key.env")
    }

    /// The user's own status line, while ours stands in its place.
    pub fn status_line_file(&self) -> PathBuf {
        self.folder.join("statusline-before.json")
    }

    /// Where `install` copies a binary that lies in a passing place.
    pub fn binary(&self) -> PathBuf {
        self.folder.join("bin").join(format!("forestall{}", std::env::consts::EXE_SUFFIX))
    }

    pub fn mod_folder(&self) -> PathBuf {
        self.folder.join("mod")
    }

    pub fn state_folder(&self) -> PathBuf {
        self.folder.join("state")
    }

    pub fn log_folder(&self) -> PathBuf {
        self.folder.join("log")
    }

    /// Makes other commands that change the installation wait until the result is dropped.
    pub fn lock(&self) -> io::Result<File> {
        file::create_private_folder(&self.folder)?;
        let lock = file::private_options().create(true).write(true).open(self.folder.join(".lock"))?;
        // Some network file systems have no locks, and that is no reason to refuse an install.
        let _ = lock.lock();
        Ok(lock)
    }
}

/// Claude Code's config folder.
pub fn claude_folder() -> Option<PathBuf> {
    folder_from_env("CLAUDE_CONFIG_DIR", ".claude")
}

/// The folder that the variable `name` gives, else `default` in the user's home folder.
pub fn folder_from_env(name: &str, default: &str) -> Option<PathBuf> {
    variable(name).or_else(|| in_user_home(default))
}

fn in_user_home(name: &str) -> Option<PathBuf> {
    Some(home_folder()?.join(name))
}

fn variable(name: &str) -> Option<PathBuf> {
    // An empty value is not a path, so it counts as unset.
    std::path::absolute(std::env::var_os(name)?).ok()
}
