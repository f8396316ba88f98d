//! What a git command does to a repository, whichever way it was spelled.

use super::pathspec::Pathspec;

pub const HEAD: &str = "HEAD";
pub const STASH: &str = "refs/stash";
/// What a branch's full name starts with.
pub const BRANCHES: &str = "refs/heads/";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    Add {
        paths: Pathspec,
        untracked: Option<Untracked>,
        only_names: bool,
    },
    /// Commits the index, or else only these paths as they are on disk.
    Commit {
        only: Option<Pathspec>,
        amends: bool,
    },
    Rename {
        from: String,
        to: String,
    },
    /// Moves the branch that is checked out.
    Reset {
        target: String,
        depth: Depth,
    },
    /// Checks a commit out. Without `force`, git refuses if that would touch uncommitted work.
    Switch {
        target: String,
        onto: Onto,
        force: bool,
    },
    Repoint(Repoint),
    Restore(Restore),
    Remove(Remove),
    Clean(Clean),
    /// Removes the whole work tree, and its index. Without `force`, git refuses if `git status` lists anything.
    Wipe {
        force: bool,
    },
    /// A sparse checkout leaves out every folder but these.
    Narrow {
        cones: Vec<String>,
    },
    /// Remote-tracking branches may have moved.
    Fetch,
    /// Brings other commits into the branch that is checked out.
    Combine {
        operation: Operation,
        revision: String,
    },
    /// Gives up the unfinished step of an operation: `--skip`, or with `wholly`, `--abort`.
    Abandon {
        operation: Operation,
        wholly: bool,
    },
    Stash(Stash),
    /// Stashes are numbered from the newest, which is 0.
    ApplyStash {
        number: usize,
        with_index: bool,
        then_drop: bool,
    },
    /// `None` is all of them.
    DropStash {
        number: Option<usize>,
    },
}

/// A command that can stop at a conflict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Merge,
    Rebase,
    Pick,
    Revert,
    /// `git am`.
    Mailbox,
}

/// What `HEAD` names after a switch.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Onto {
    /// The target, if that is a branch.
    Target,
    Detached,
    /// With `force`, it replaces a branch of that name.
    NewBranch {
        name: String,
        force: bool,
    },
}

/// A change to one reference. Names are given in full, and without `force` an existing one is left alone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Repoint {
    Set {
        name: String,
        revision: String,
        force: bool,
    },
    /// `from` is `None` for the branch that is checked out.
    Rename {
        from: Option<String>,
        to: String,
        force: bool,
    },
    Delete {
        name: String,
    },
}

/// Which of the files that git does not track.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Untracked {
    Unignored,
    Ignored,
    All,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    Soft,
    Mixed,
    /// Like a switch, it refuses to touch uncommitted work.
    Keep,
    /// It gives up what is staged or in conflict, and keeps other changes.
    Merge,
    Hard,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Restore {
    pub paths: Pathspec,
    /// A revision. `None` is the index.
    pub source: Option<String>,
    pub index: bool,
    pub files: bool,
    /// A file that the source lacks is removed.
    pub removes: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remove {
    pub paths: Pathspec,
    pub force: bool,
    pub recursive: bool,
    pub keeps_files: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clean {
    pub paths: Pathspec,
    pub which: Untracked,
    /// More ignore rules, from `-e`. They hold even where the usual ones do not.
    pub rules: Vec<String>,
    pub folders: bool,
    pub nested_repositories: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stash {
    pub paths: Pathspec,
    pub untracked: Option<Untracked>,
    pub keeps_index: bool,
    pub only_staged: bool,
}

impl Action {
    pub fn hard_reset(target: &str) -> Self {
        Self::Reset { target: target.to_owned(), depth: Depth::Hard }
    }

    /// Does it leave uncommitted work in the files as it is, and take only versions from the index?
    pub fn only_unstages(&self) -> bool {
        matches!(
            self,
            Self::Reset { depth: Depth::Mixed | Depth::Keep, .. }
                | Self::Restore(Restore { files: false, .. })
                | Self::Remove(Remove { keeps_files: true, .. })
        )
    }

    /// Could it make a later step lose work that the step would otherwise leave alone?
    pub fn may_expose_work(&self) -> bool {
        match self {
            // Restoring an older `.gitignore` may expose files to a later `git clean`.
            Self::Restore(restore) => !restore.files || restore.paths.matches(".gitignore"),
            Self::Repoint(_) | Self::Fetch => false,
            _ => true,
        }
    }

    /// Is running it twice the same as running it once? Not for `git reset --hard HEAD~`, which goes back further.
    pub fn is_idempotent(&self) -> bool {
        match self {
            Self::Reset { target, .. } | Self::Switch { target, .. } => !target.contains(['~', '^', '@']),
            Self::Stash(_) | Self::ApplyStash { .. } | Self::DropStash { .. } | Self::Rename { .. } => false,
            _ => true,
        }
    }

    /// The same action on every path, for one whose paths are not known.
    pub fn on_all_paths(mut self) -> Self {
        match &mut self {
            Self::Add { paths, .. }
            | Self::Restore(Restore { paths, .. })
            | Self::Remove(Remove { paths, .. })
            | Self::Clean(Clean { paths, .. })
            | Self::Stash(Stash { paths, .. })
            | Self::Commit { only: Some(paths), .. } => *paths = Pathspec::default(),
            _ => {}
        }
        self
    }

    /// The file or folder that holds all it can touch.
    pub fn scope(&self) -> &str {
        match self {
            // It can take ignored folders that its paths do not name.
            Self::Clean(_) => "",
            _ => self.paths().map_or("", Pathspec::scope),
        }
    }

    pub fn paths(&self) -> Option<&Pathspec> {
        match self {
            Self::Add { paths, .. }
            | Self::Restore(Restore { paths, .. })
            | Self::Remove(Remove { paths, .. })
            | Self::Clean(Clean { paths, .. })
            | Self::Stash(Stash { paths, .. }) => Some(paths),
            Self::Commit { only, .. } => only.as_ref(),
            _ => None,
        }
    }
}
