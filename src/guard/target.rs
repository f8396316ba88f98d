//! One thing that a call would lose, and what the guard makes of it.

use super::{Decision, Survey};
use crate::effect::{GitRecord, Resource};
use crate::keep::{Item, LossKind, NoCopy, What, Why};
use crate::world::disk::Kind;
use crate::world::path::AbsPath;

/// What a target is, in the order in which the classes are tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    Resource,
    Remote,
    Vital,
    Missing,
    /// Forestall's own settings or copies.
    Guard,
    Protected,
    Fresh,
    Empty,
    Temp,
    Disposable,
    Build,
    Generated,
    Real,
}

impl Class {
    pub fn name(self) -> &'static str {
        match self {
            Self::Resource => "resource",
            Self::Remote => "remote",
            Self::Vital => "vital",
            Self::Missing => "missing",
            Self::Guard => "guard",
            Self::Protected => "protected",
            Self::Fresh => "fresh",
            Self::Empty => "empty",
            Self::Temp => "temp",
            Self::Disposable => "disposable",
            Self::Build => "build",
            Self::Generated => "generated",
            Self::Real => "real",
        }
    }

    fn decision(self) -> Decision {
        match self {
            Self::Vital => Decision::Deny,
            Self::Resource | Self::Remote | Self::Guard | Self::Protected | Self::Real => Decision::Ask,
            _ => Decision::Pass,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Action {
    Delete,
    /// Everything in the folder is deleted, though not the folder.
    Empty,
    Shred,
    /// The file is written whole.
    Overwrite,
    Edit,
    Move,
    /// git discards uncommitted changes.
    Revert,
    Drop(GitRecord),
    Destroy(Resource),
    /// A `forestall` command that changes what is guarded or kept.
    Reconfigure,
}

impl Action {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Delete | Self::Empty | Self::Shred => "delete",
            Self::Overwrite => "overwrite",
            Self::Edit => "edit",
            Self::Move => "move",
            Self::Revert | Self::Drop(GitRecord::Staged { .. }) => "revert",
            Self::Drop(GitRecord::Stash { .. }) => "drop-stash",
            Self::Drop(GitRecord::Reference { .. }) => "drop-ref",
            Self::Drop(GitRecord::Commits { .. }) => "drop-commits",
            Self::Destroy(_) => "destroy",
            Self::Reconfigure => "reconfigure",
        }
    }

    pub fn is_delete(&self) -> bool {
        matches!(self, Self::Delete | Self::Empty | Self::Shred)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// Where it is now, before the command has moved anything. For what only git holds, the work tree.
    Local(AbsPath),
    /// Anything that is not a path on this machine, as the command names it.
    Elsewhere(String),
}

/// The row of the guard's table that gives a target its answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ground {
    /// Its class says it all, and no copy is wanted.
    Class,
    /// The step empties the file that it is about to read.
    EmptiesItsInput,
    Protected,
    /// A file of settings that may protect it cannot be read. The text names the file and the line.
    BrokenSettings(String),
    Generated,
    /// Uncommitted work in a repository under a temp folder.
    WorkInTemp,
    /// It is moved to where `undo` would put a lost file back, so it must be able to go home too.
    InTheWay,
    InGit,
    Edit,
    AgentsWork,
    PersonsWork,
}

impl Ground {
    /// Stable: `analyze` and the log show it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Class => "class",
            Self::EmptiesItsInput => "empties-its-input",
            Self::Protected => "protected",
            Self::BrokenSettings(_) => "broken-settings",
            Self::Generated => "generated",
            Self::WorkInTemp => "work-in-temp",
            Self::InTheWay => "in-the-way",
            Self::InGit => "recoverable",
            Self::Edit => "edit",
            Self::AgentsWork => "session",
            Self::PersonsWork => "person",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Target {
    /// The position, among the call's effects, of the first one that takes it.
    pub effect: usize,
    pub place: Place,
    pub kind: Kind,
    pub action: Action,
    pub class: Class,
    pub ground: Ground,
    /// Paths inside it that earlier steps have moved out or deleted.
    pub spared: Vec<AbsPath>,
    /// Only where the answer or its wording depends on what the target holds.
    pub survey: Option<Survey>,
    /// Whether a copy is kept. `None` where none is wanted, and until the store has answered.
    pub copy: Option<Result<(), NoCopy>>,
}

impl Target {
    pub fn new(effect: usize, place: Place, kind: Kind, action: Action, class: Class) -> Self {
        Self {
            effect,
            place,
            kind,
            action,
            class,
            ground: Ground::Class,
            spared: Vec::new(),
            survey: None,
            copy: None,
        }
    }

    pub fn decision(&self) -> Decision {
        match (&self.ground, self.missing_copy()) {
            (Ground::Class, _) => self.class.decision(),
            (Ground::EmptiesItsInput, _) => Decision::Deny,
            (Ground::Generated | Ground::WorkInTemp | Ground::InTheWay | Ground::InGit, _)
            | (Ground::Edit, None | Some(NoCopy::SwitchedOff))
            | (Ground::AgentsWork, None) => Decision::Pass,
            _ => Decision::Ask,
        }
    }

    pub fn missing_copy(&self) -> Option<NoCopy> {
        self.copy?.err()
    }

    pub fn is_kept(&self) -> bool {
        self.copy == Some(Ok(()))
    }

    /// It passes, but is a loss that the person is told of.
    pub fn is_let_go(&self) -> bool {
        matches!(self.ground, Ground::Generated | Ground::InGit | Ground::AgentsWork)
            && self.loss() != LossKind::Edit
            && self.decision() == Decision::Pass
    }

    pub fn path(&self) -> Option<&AbsPath> {
        match (&self.place, &self.action) {
            (_, Action::Drop(GitRecord::Staged { path, .. })) | (Place::Local(path), _) => Some(path),
            (Place::Elsewhere(_), _) => None,
        }
    }

    /// The absolute path, as its system writes it.
    pub fn spelled(&self) -> String {
        super::wording::without_marks(&match &self.place {
            Place::Elsewhere(text) => text.clone(),
            Place::Local(place) => self.path().unwrap_or(place).spelled(),
        })
    }

    pub(super) fn what(&self) -> Option<What> {
        let Place::Local(path) = &self.place else { return None };
        Some(match &self.action {
            Action::Drop(record) => What::Git { root: path.clone(), record: record.clone() },
            _ => What::Path { path: path.clone(), spared: self.spared.clone() },
        })
    }

    /// What the store is asked to keep for it, if anything.
    pub(super) fn item(&self) -> Option<Item> {
        let why = match self.ground {
            // Whatever is shredded, its earlier copies are to be forgotten.
            Ground::Class if self.action == Action::Shred => Why::Persons,
            Ground::Class | Ground::EmptiesItsInput => return None,
            Ground::Generated => Why::Generated,
            Ground::InGit => Why::InGit,
            Ground::AgentsWork | Ground::WorkInTemp | Ground::InTheWay => Why::Agents,
            Ground::Protected | Ground::BrokenSettings(_) | Ground::Edit | Ground::PersonsWork => {
                Why::Persons
            }
        };
        Some(Item { what: self.what()?, loss: self.loss(), why })
    }

    fn loss(&self) -> LossKind {
        match &self.action {
            Action::Shred => LossKind::Shred,
            Action::Edit => LossKind::Edit,
            _ if self.ground == Ground::Edit => LossKind::Edit,
            Action::Overwrite => LossKind::Replace,
            Action::Revert | Action::Drop(_) => LossKind::Revert,
            _ => LossKind::Delete,
        }
    }
}
