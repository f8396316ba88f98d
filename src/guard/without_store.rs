//! The guard with no store and no session behind it, for tests, benchmarks and fuzzing.

use super::{Command, Copier, Guard, OwnPlaces, Verdict};
use crate::keep::{Explained, Item, Kept, LossKind, NoCopy};
use crate::store::{Lang, RmConfig};
use crate::world::World;

/// Keeps nothing, and gives this answer for every copy.
pub struct Pretend(pub Result<(), NoCopy>);

impl Copier for Pretend {
    fn keep(&self, items: &[Item], _asks: bool) -> Kept {
        let answer = |item: &Item| if item.loss == LossKind::Shred { Err(NoCopy::Shredded) } else { self.0 };
        Kept { id: Some(1), answers: items.iter().map(answer).collect() }
    }

    fn explain(&self, _paths: &[Explained]) {}

    fn checkpoint(&self) -> bool {
        self.0.is_ok()
    }
}

/// The verdict if every copy can be kept, and nothing is the agent's own work.
pub fn judge(command: Command, world: &World, config: &RmConfig, lang: Lang) -> Verdict {
    let guard = Guard { world, config, lang, places: &OwnPlaces::default(), is_agents: &|_| false };
    guard.conclude(command, guard.weigh(command, &super::effects(command, world)), &Pretend(Ok(())))
}
