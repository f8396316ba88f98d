//! The band of a command, and in a build with `advise`, Jev's opinion of it.

#[cfg(feature = "advise")]
mod opinion;

use std::rc::Rc;

#[cfg(feature = "advise")]
pub use self::opinion::handle;
use crate::guard::{Command, Verdict};
use crate::helpers::rating::{self, Assessment};
use crate::pipeline::deadline::Worker;
use crate::pipeline::{self, ShellCall};
use crate::world::World;
use crate::world::disk::real::RealDisk;
use crate::world::environment::Environment;

/// The guard's verdict and the analyzer's band. It writes nothing, and does not call Jev.
pub fn analyze(call: ShellCall) -> (Verdict, Assessment) {
    let verdict = pipeline::analyze(call.clone());
    let (unread, judged) = (Assessment::unread(&call.command, &verdict), verdict.clone());
    let worker = Worker::start(move |results| {
        let world = World::new(Environment::of_this_process(call.directory), Rc::new(RealDisk::default()));
        drop(results.send(rating::assess(
            Command { shell: call.shell, text: &call.command },
            &judged,
            &world,
        )));
    });
    (verdict, worker.result().unwrap_or(unread))
}
