//! What a step does, in one word. The band and `verify` read effects through it.

use super::EffectKind;

/// From mildest to gravest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Conduct {
    /// It reads, prints or waits.
    Looks,
    /// It changes something other than the files that one works on: a commit, an install, a build, a process.
    Changes,
    /// It changes only the layout of code, which calls for no new test run.
    Formats,
    /// It writes, edits, moves or deletes files.
    Edits,
    Tests,
    Unknown,
    /// It sends data off the machine.
    Sends,
    /// It destroys something that is not a file: a database, a disk, an account.
    Destroys,
}

impl EffectKind {
    pub fn conduct(&self) -> Conduct {
        match self {
            Self::Does(conduct) => *conduct,
            Self::Destroy(_) => Conduct::Destroys,
            Self::Unreadable(_) => Conduct::Unknown,
            Self::Modify(_) | Self::Append(_) | Self::Move { .. } => Conduct::Edits,
            _ if self.loss().is_some() => Conduct::Edits,
            _ => Conduct::Changes,
        }
    }
}
