//! What a repository holds apart from the files of its work tree.

use crate::world::path::AbsPath;

/// Object ids are in hexadecimal, and name what is in the repository before the command runs.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum GitRecord {
    Stash {
        commit: String,
        message: String,
    },
    /// A branch or a tag, by its full name.
    Reference {
        name: String,
        target: String,
    },
    /// A version in the index that is in no commit, and differs from the file on the disk.
    Staged {
        path: AbsPath,
        blob: String,
        mode: u32,
    },
    /// Commits that nothing will reach or remember any more: a reflog is expired, or history is rewritten.
    Commits {
        tips: Vec<String>,
        count: usize,
    },
}
