//! The checkpoint at the start of a session, and at both ends of each turn.

use std::rc::Rc;

use super::deadline::Worker;
use crate::guard::wording::Wording;
use crate::keep::{Keeper, Moment, Store};
use crate::store::{Config, Home};
use crate::syntax::Shell;
use crate::world::World;
use crate::world::disk::real::RealDisk;
use crate::world::environment::Environment;

pub struct Turn {
    pub session: String,
    /// The session's folder, as the host spells it.
    pub directory: Option<String>,
    pub moment: Moment,
}

impl Turn {
    /// Takes the checkpoint on another thread. Its result is what to tell the person, if anything.
    pub(super) fn start_checkpoint(self) -> Worker<Option<String>> {
        Worker::start(move |results| drop(results.send(self.checkpoint())))
    }

    fn checkpoint(self) -> Option<String> {
        let config = Home::from_env().as_ref().map(Config::load).unwrap_or_default();
        let store = Store::from_env().filter(|_| config.rm.enabled)?;
        let world = World::new(Environment::of_this_process(self.directory), Rc::new(RealDisk::default()));
        let gone =
            Keeper::new(&store, &world, &config.rm.keep).checkpoint(Some(&self.session), self.moment).gone?;
        Some(Wording::new(config.lang(), Shell::Bash, Some(&world)).gone(&gone))
    }
}
