//! Copies of what a call would destroy, checkpoints, and bringing things back (see `docs/undo.md` and `docs/store.md`).
//!
//! This is the only code that writes a person's files, and it does so only in `restore` and `put_back`.

mod blobs;
mod call;
mod checkpoint;
mod entry;
mod fate;
mod files;
mod forget;
mod gather;
mod gone;
mod history;
mod pack;
mod prune;
mod put_back;
mod record;
mod repository;
mod restore;
mod scan;
mod session;
mod store;
#[cfg(test)]
mod tests;
mod whose;

pub use call::{Call, Item, Kept, What};
pub use checkpoint::{Moment, Source};
pub use entry::{Body, Entry, Fate, LossKind, Node, Occasion, Record, Why};
pub use forget::Forgotten;
pub use gone::Gone;
pub use history::{History, Selection};
pub use restore::{Change, Obstacle, Placement, Restored, Step, Subject};
pub use session::Explained;
pub use store::Store;
pub use whose::Whose;

use std::rc::Rc;
use std::time::Duration;

use crate::store::KeepConfig;
use crate::world::World;
use crate::world::disk::Kind;
use crate::world::path::AbsPath;
use crate::world::rules::Rules;

/// A time limit. Tests get far more, so that a busy machine does not decide what they see.
const fn limit(milliseconds: u64) -> Duration {
    Duration::from_millis(if cfg!(test) { 100 * milliseconds } else { milliseconds })
}

/// Why something was not copied in full.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoCopy {
    /// More than `rm.keep.callMb`.
    TooLarge,
    OutOfTime,
    /// The store is full, the disk nearly is, or the store cannot be written.
    NoRoom,
    /// It, or something in it, matches `rm.keep.exclude`.
    Excluded,
    SwitchedOff,
    Unreadable,
    /// A `shred` is meant to leave no trace.
    Shredded,
    /// The copy would be destroyed together with the original.
    HoldsTheStore,
}

/// The store, as it is used for one project under one config.
#[derive(Clone)]
pub struct Keeper<'a> {
    store: &'a Store,
    world: &'a World,
    config: &'a KeepConfig,
    excluded: Rc<Rules<'a>>,
}

impl<'a> Keeper<'a> {
    pub fn new(store: &'a Store, world: &'a World, config: &'a KeepConfig) -> Self {
        Self { store, world, config, excluded: Rc::new(Rules::new(world, &config.exclude)) }
    }

    pub fn project(&self) -> Option<&'a AbsPath> {
        self.world.project().or(self.world.start())
    }

    fn total_bytes(&self) -> u64 {
        (self.config.total_mb as u64).saturating_mul(1 << 20)
    }

    fn call_bytes(&self) -> u64 {
        (self.config.call_mb as u64).saturating_mul(1 << 20)
    }

    fn is_tools_output(&self, path: &AbsPath, kind: Kind) -> bool {
        self.world.is_generated(path, kind) || self.world.is_build_output(path, kind)
    }

    /// The store's folder, spelled as the paths that it is compared with are.
    fn own_folder(&self) -> Option<AbsPath> {
        Some(self.world.canonical(&AbsPath::from_native(self.store.folder())?))
    }
}
