//! What the store records. These types are its format: a new field, or another order, needs a new version.

use serde::{Deserialize, Serialize};

use super::blobs::Hash;
use super::files::{self, Stat, Time};
use crate::effect::GitRecord;
use crate::world::disk::Kind;
use crate::world::path::AbsPath;

/// All that one call, checkpoint or `undo` kept.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    /// Ids only grow, so they give the order whatever the clock does.
    pub id: u64,
    pub at: Time,
    pub project: Option<AbsPath>,
    pub session: Option<String>,
    pub occasion: Occasion,
    pub fate: Fate,
    pub losses: Vec<Loss>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Occasion {
    Call {
        tool: String,
        tool_use_id: Option<String>,
        text: String,
        asked: bool,
    },
    /// Versions that a checkpoint held, and the next found changed. `as_of` is the next id at the time of the first.
    Checkpoint {
        as_of: u64,
    },
    /// The person's work that went during a turn, with no call to account for it.
    Unseen {
        as_of: u64,
    },
    /// What an `undo` replaced.
    Undo,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fate {
    /// Only the disk can tell whether it happened.
    Open,
    Happened,
    /// The call's turn ended with nothing lost.
    Declined,
    Undone,
    /// `undo` brought back what it could, and the rest has no sound copy.
    Lost,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LossKind {
    Delete,
    Revert,
    Replace,
    Edit,
    /// Gets no copy. Once it has run, earlier copies are forgotten.
    Shred,
}

/// Why something is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Why {
    Persons,
    Agents,
    /// git holds it, so a note of where is enough.
    InGit,
    /// A tool can make it again, so it is copied only if it fits.
    Generated,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Loss {
    pub kind: LossKind,
    pub why: Why,
    pub saved: Saved,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Saved {
    /// A folder comes before what is in it.
    Files(Vec<Node>),
    Git(GitCopy),
}

/// One file, link or folder.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Node {
    pub path: AbsPath,
    pub stat: Stat,
    pub body: Body,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Body {
    Folder,
    Link {
        target: String,
        to_folder: bool,
    },
    File(Hash),
    /// A file of the work tree at `root` that git holds as `blob`. `git_dir` outlives a linked work tree.
    Committed {
        root: AbsPath,
        git_dir: AbsPath,
        blob: String,
    },
    /// A file, or a whole folder, of which there is no copy.
    NotCopied,
}

/// Something that only git held, with the objects that nothing else reached.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GitCopy {
    /// The work tree.
    pub root: AbsPath,
    /// The git folder that all work trees share, which outlives a linked one.
    pub git_dir: AbsPath,
    pub record: Record,
    pub objects: Vec<Object>,
    /// False if the objects could not be copied. It can then come back only while git still has them.
    pub is_whole: bool,
}

/// The stored form of a `GitRecord`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Record {
    Stash { commit: String, message: String },
    Reference { name: String, target: String },
    Staged { path: AbsPath, blob: String, mode: u32 },
    Commits { tips: Vec<String> },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Object {
    /// As git names it: `blob`, `tree`, `commit` or `tag`.
    pub kind: String,
    pub size: u64,
    pub contents: Hash,
}

impl From<&GitRecord> for Record {
    fn from(record: &GitRecord) -> Self {
        match record.clone() {
            GitRecord::Stash { commit, message } => Self::Stash { commit, message },
            GitRecord::Reference { name, target } => Self::Reference { name, target },
            GitRecord::Staged { path, blob, mode } => Self::Staged { path, blob, mode },
            GitRecord::Commits { tips, .. } => Self::Commits { tips },
        }
    }
}

impl Node {
    /// A node with no copy yet. A device, FIFO or socket has no bytes to lose, and gets none.
    pub(super) fn of(path: AbsPath, kind: Kind, stat: Stat) -> Option<Self> {
        let body = match kind {
            Kind::Special => return None,
            Kind::Folder => Body::Folder,
            Kind::File => Body::NotCopied,
            Kind::Link => files::read_link(&path)
                .map_or(Body::NotCopied, |(target, to_folder)| Body::Link { target, to_folder }),
        };
        Some(Self { path, stat, body })
    }

    pub(super) fn hash(&self) -> Option<Hash> {
        if let Body::File(hash) = self.body { Some(hash) } else { None }
    }
}

impl Saved {
    pub fn nodes(&self) -> &[Node] {
        if let Self::Files(nodes) = self { nodes } else { &[] }
    }

    pub fn git(&self) -> Option<&GitCopy> {
        if let Self::Git(copy) = self { Some(copy) } else { None }
    }

    /// The contents that it needs, each with its size.
    pub(super) fn contents(&self) -> impl Iterator<Item = (Hash, u64)> {
        let files = self.nodes().iter().filter_map(|node| Some((node.hash()?, node.stat.size)));
        files.chain(self.git().into_iter().flat_map(GitCopy::contents))
    }
}

impl GitCopy {
    pub(super) fn contents(&self) -> impl Iterator<Item = (Hash, u64)> {
        self.objects.iter().map(|object| (object.contents, object.size))
    }

    /// The file that it is a staged version of.
    pub fn path(&self) -> Option<&AbsPath> {
        if let Record::Staged { path, .. } = &self.record { Some(path) } else { None }
    }
}

impl Entry {
    /// The id of a listing that is shown as an entry. It is newer than all.
    pub(super) const LISTING: u64 = u64::MAX;

    /// The number that `undo` knows it by. A project's latest checkpoint has none.
    pub fn number(&self) -> Option<u64> {
        Some(self.id).filter(|id| *id != Self::LISTING)
    }

    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        self.losses.iter().flat_map(|loss| loss.saved.nodes())
    }

    pub fn git_copies(&self) -> impl Iterator<Item = &GitCopy> {
        self.losses.iter().filter_map(|loss| loss.saved.git())
    }

    pub(super) fn contents(&self) -> impl Iterator<Item = (Hash, u64)> {
        self.losses.iter().flat_map(|loss| loss.saved.contents())
    }

    /// The size of what it holds, before equal contents are shared.
    pub fn bytes(&self) -> u64 {
        self.contents().fold(0, |sum, (_, size)| sum.saturating_add(size))
    }

    pub fn asked(&self) -> bool {
        matches!(self.occasion, Occasion::Call { asked: true, .. })
    }

    /// Sorts entries by when their versions were on the disk. A checkpoint's were there before its entry was written.
    pub(super) fn recency(&self) -> (u64, bool, u64) {
        match self.occasion {
            Occasion::Checkpoint { as_of } | Occasion::Unseen { as_of } => (as_of, false, self.id),
            Occasion::Call { .. } | Occasion::Undo => (self.id, true, self.id),
        }
    }
}

/// A project's uncommitted work at its latest checkpoint. All sessions share it, so that a new one copies nothing again.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Listing {
    pub root: AbsPath,
    pub at: Time,
    /// The id that the next entry would have had.
    pub as_of: u64,
    /// When the checkpoint was done.
    pub finished: Time,
    /// Every file was listed and copied.
    pub is_whole: bool,
    /// The session whose turn went on after it.
    pub in_turn_of: Option<String>,
    /// The tree of `HEAD`, as a key.
    pub head: Option<u64>,
    /// Sorted by path.
    pub files: Vec<Listed<Node>>,
    pub records: Vec<Listed<GitCopy>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listed<T> {
    pub item: T,
    pub why: Why,
    /// A file's blob in `HEAD`, as a key.
    pub committed: Option<u64>,
}

impl Listing {
    pub(super) fn file(&self, path: &AbsPath) -> Option<&Listed<Node>> {
        self.files.get(self.files.binary_search_by(|listed| listed.item.path.cmp(path)).ok()?)
    }

    pub(super) fn contents(&self) -> impl Iterator<Item = (Hash, u64)> {
        let files = self.files.iter().filter_map(|file| Some((file.item.hash()?, file.item.stat.size)));
        files.chain(self.records.iter().flat_map(|record| record.item.contents()))
    }
}

/// Stands for a name or an id where only equality matters.
pub fn key(bytes: impl AsRef<[u8]>) -> u64 {
    u64::from_le_bytes(blake3::hash(bytes.as_ref()).as_bytes().first_chunk().copied().unwrap_or_default())
}
