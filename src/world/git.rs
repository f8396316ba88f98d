//! What git knows of a file, read in-process. No git program, filter or helper is ever run.

mod attributes;
mod config;
mod contents;
mod export;
mod graph;
mod history;
mod ignore;
mod index;
mod layout;
mod listing;
mod objects;
mod refs;
mod reftable;
mod repository;
mod scan;
mod status;
#[cfg(test)]
mod tests;
mod uncommitted;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;
use std::rc::Rc;

pub use config::{boolean, normal_key, settings_in_variables};
pub use graph::Unshared;
pub use history::{StoredStash, full_names};
pub use ignore::{IgnoreRules, RuleSource};
use layout::Layout;
pub use objects::Version;
pub use repository::Repository;
pub use scan::Look;
pub use status::{FileState, Status, Tracked};

use super::disk::{self, Disk, Meta};
use super::environment::Environment;
use super::path::AbsPath;

/// No settings file, list of rules or object that we need is larger.
const MAX_FILE_BYTES: u64 = 64 << 20;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum GitError {
    #[error("cannot read {}: {}", .0.spelled(), .1)]
    Unreadable(AbsPath, io::ErrorKind),
    #[error("{} is damaged", .0.spelled())]
    Corrupt(AbsPath),
    #[error("the repository uses {0}, which only git itself can read")]
    Unsupported(&'static str),
    #[error("{} is outside the work tree", .0.spelled())]
    Outside(AbsPath),
}

pub type Result<T> = std::result::Result<T, GitError>;

/// Finds repositories, and keeps what was learnt of each.
pub struct Git {
    disk: Rc<dyn Disk>,
    environment: Rc<Environment>,
    /// For each folder that was looked at, the work tree whose root it is.
    roots: RefCell<BTreeMap<AbsPath, Option<Rc<Repository>>>>,
}

impl Git {
    pub fn new(disk: Rc<dyn Disk>, environment: &Environment) -> Self {
        Self { disk, environment: Rc::new(environment.clone()), roots: RefCell::default() }
    }

    /// The innermost work tree at or above a folder, whose path must hold no link.
    pub fn repository_at(&self, folder: &AbsPath) -> Result<Option<Rc<Repository>>> {
        folder.ancestors().find_map(|root| self.repository_rooted_at(&root).transpose()).transpose()
    }

    pub fn repository_rooted_at(&self, root: &AbsPath) -> Result<Option<Rc<Repository>>> {
        if let Some(known) = self.roots.borrow().get(root) {
            return Ok(known.clone());
        }
        let found = Layout::discover(&self.disk, &self.environment, root)?;
        let found = found.map(|layout| Rc::new(Repository::new(layout)));
        self.roots.borrow_mut().insert(root.clone(), found.clone());
        Ok(found)
    }

    /// The repository that `--git-dir` and `--work-tree` name, whatever its own settings say of its work tree.
    pub fn repository_with(&self, git_dir: &AbsPath, root: &AbsPath) -> Result<Option<Rc<Repository>>> {
        let found = Layout::open(&self.disk, &self.environment, git_dir, root)?;
        Ok(found.map(|layout| Rc::new(Repository::new(layout.with_chosen_root()))))
    }

    /// The settings that hold outside any repository.
    pub fn user_setting(&self, key: &str) -> Result<Option<String>> {
        let Some(home) = self.environment.home() else { return Ok(None) };
        let layout = Layout::new(&self.disk, &self.environment, &home, home.join(".git"), home.join(".git"));
        Ok(layout.config()?.text(key).map(str::to_owned))
    }
}

/// Most of git's files are optional, so absence is an answer and not an error.
fn optional<T>(path: &AbsPath, outcome: io::Result<T>) -> Result<Option<T>> {
    match outcome {
        Ok(found) => Ok(Some(found)),
        Err(error) if disk::is_absence(&error) => Ok(None),
        Err(error) => Err(GitError::Unreadable(path.clone(), error.kind())),
    }
}

fn stat(disk: &dyn Disk, path: &AbsPath) -> Result<Option<Meta>> {
    optional(path, disk.stat(path))
}

fn read(disk: &dyn Disk, path: &AbsPath) -> Result<Option<Vec<u8>>> {
    optional(path, disk.read(path, MAX_FILE_BYTES))
}

/// Reads a `.gitignore` or `.gitattributes`. Git skips one that is a link.
fn read_rules(disk: &dyn Disk, path: &AbsPath) -> Result<Vec<u8>> {
    match stat(disk, path)? {
        Some(meta) if meta.kind == disk::Kind::File => Ok(read(disk, path)?.unwrap_or_default()),
        _ => Ok(Vec::new()),
    }
}

/// Works a fallible value out once.
fn once<T>(cell: &std::cell::OnceCell<Result<T>>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    cell.get_or_init(make).as_ref().map_err(GitError::clone)
}
