//! The vocabulary that programs, evaluators and the guard share.

mod conduct;
mod findings;
mod git_record;
mod provenance;
mod resource;
mod site;
mod stream;
mod unknown;
mod value;

pub use conduct::Conduct;
pub use findings::{Findings, Halt, Parser};
pub use git_record::GitRecord;
pub use provenance::Provenance;
pub use resource::{Resource, ResourceKind};
pub use site::{Site, Source, SourceKind};
pub use stream::{Exit, Extent, Status, Stream};
pub use unknown::{Cause, Unknown};
pub use value::{Join, OneOf, TooMany, join_maps};

use crate::world::disk::Kind;
use crate::world::mark::UnknownId;
use crate::world::path::AbsPath;

/// One thing that the command may do, and the step that does it.
#[derive(Clone, Debug)]
pub struct Effect {
    pub kind: EffectKind,
    pub site: Site,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum EffectKind {
    Delete(Loss),
    /// A delete that is meant to leave no trace, so no copy may be kept.
    Shred(Loss),
    /// A file's bytes give way to something that was not made from them: `cp a b`, `: > b`, `sort -o b a`.
    Replace(Loss),
    /// Text that the agent wrote is put whole over a file: a heredoc, `echo`, the Write tool.
    /// Where the file lies decides whether that is an edit or a replacement.
    WriteText(Loss),
    /// A file's new bytes are made from its old ones: `sed -i`, `sed ... f > t && mv t f`, a formatter.
    Edit(Loss),
    /// Something leaves its place for `to`. Moving it into a temp folder, or away from a protected path, is a loss.
    MoveAway {
        what: Loss,
        to: AbsPath,
    },
    /// A step empties the file that it is about to read: `sort f > f`.
    EmptiesItsInput(AbsPath),
    /// git puts a file back to a version that it has, and uncommitted work in it is lost.
    Revert(Loss),
    /// The repository whose work tree is at `root` gives up something that only git holds.
    DropFromGit {
        root: AbsPath,
        record: GitRecord,
    },
    /// A staged version leaves the index, and the file stays as it is: `git reset` after `git add -p`. It is an edit.
    Unstage {
        root: AbsPath,
        record: GitRecord,
    },
    /// Something that is not a file is destroyed, so no copy can be kept.
    Destroy(Resource),
    /// A `forestall` command switches the guard off, changes its settings or forgets copies.
    ReconfigureGuard,
    /// A project's script or program may lose files that cannot be worked out. It passes, with a checkpoint.
    MayLoseUnseen,
    /// A delete that finds nothing there.
    DeleteMissing(AbsPath),
    /// A delete on another machine, or somewhere else that is never looked up.
    DeleteRemote(String),
    /// A delete whose target, or code with a delete word whose text, is not known.
    Unresolved(UnknownId),
    /// Code that holds a delete word and cannot be read.
    Unreadable(Unreadable),
    /// `taken` was listed as "everything in `folder`". Deleting all of it is like deleting the folder.
    Sweep {
        folder: AbsPath,
        taken: Vec<AbsPath>,
    },
    Create(AbsPath),
    Append(AbsPath),
    Move {
        from: AbsPath,
        to: AbsPath,
    },
    /// Without the disk: whatever this pattern matches may be written, edited, moved or deleted. It is absolute, with
    /// `*` for a part that is not known. A folder stands for whichever files a tool picks in it.
    Modify(String),
    /// The step tests, sends, or does something else that no other effect tells. Looking is not recorded.
    Does(Conduct),
}

impl EffectKind {
    /// The file or folder that it destroys or takes away.
    pub fn loss(&self) -> Option<&Loss> {
        match self {
            Self::Delete(loss)
            | Self::Shred(loss)
            | Self::Replace(loss)
            | Self::WriteText(loss)
            | Self::Edit(loss)
            | Self::Revert(loss)
            | Self::MoveAway { what: loss, .. } => Some(loss),
            _ => None,
        }
    }

    pub fn loss_mut(&mut self) -> Option<&mut Loss> {
        match self {
            Self::Delete(loss)
            | Self::Shred(loss)
            | Self::Replace(loss)
            | Self::WriteText(loss)
            | Self::Edit(loss)
            | Self::Revert(loss)
            | Self::MoveAway { what: loss, .. } => Some(loss),
            _ => None,
        }
    }

    /// Could this make the guard stop the command?
    pub fn may_lose_something(&self) -> bool {
        !matches!(
            self,
            Self::Sweep { .. }
                | Self::Create(_)
                | Self::Append(_)
                | Self::Move { .. }
                | Self::Modify(_)
                | Self::Does(_)
        )
    }
}

/// Something that a step destroys.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Loss {
    /// Where it is when the step runs.
    pub path: AbsPath,
    /// Where it is on the disk now. `None` if the command itself made it.
    pub origin: Option<AbsPath>,
    pub kind: Kind,
    pub reach: Reach,
    /// Paths on the disk, inside `origin`, that earlier steps have moved out or deleted.
    pub spared: Vec<AbsPath>,
    /// The command certainly leaves these bytes in another lasting file, or puts them back: `cp f g && rm f`.
    pub survives: bool,
}

/// What a delete does to a folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reach {
    /// It fails on a folder, like plain `rm`.
    Files,
    /// It removes a file, or a folder that is empty, like `rm -d`.
    FilesAndEmptyFolders,
    /// It removes only an empty folder, like `rmdir`.
    EmptyFolders,
    Tree,
}

/// Why code could not be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unreadable {
    Syntax,
    TooLong,
    TooDeep,
    TooManyPaths,
    TooManySteps,
    OutOfTime,
    /// It deletes, and also runs code that cannot be followed or makes a drive.
    Unfollowable,
    /// A fault in Forestall.
    Panic,
}

impl Unreadable {
    pub fn code(self) -> &'static str {
        match self {
            Self::Syntax => "syntax-error",
            Self::TooLong => "too-long",
            Self::TooDeep => "too-deep",
            Self::TooManyPaths => "too-many-paths",
            Self::TooManySteps => "too-many-steps",
            Self::OutOfTime => "out-of-time",
            Self::Unfollowable => "unfollowable-code",
            Self::Panic => "internal-error",
        }
    }
}

impl From<crate::syntax::ParseError> for Unreadable {
    fn from(error: crate::syntax::ParseError) -> Self {
        use crate::syntax::ParseError;
        match error {
            ParseError::Syntax(_) => Self::Syntax,
            ParseError::TooDeep(_) => Self::TooDeep,
            ParseError::TooLong => Self::TooLong,
        }
    }
}
