//! One host-neutral event in, one answer out: the deadline, catching panics, and which helpers run.

mod deadline;
pub mod rating;
mod shell_call;

pub use shell_call::analyze;

use self::deadline::Worker;
use crate::helpers::Advisors;
pub use crate::helpers::Stop;
pub use crate::session::{Answer, ShellCall};

pub enum Event {
    /// A shell command is about to run.
    ShellCall(ShellCall),
    /// A turn has ended.
    Stop(Stop),
    /// `reason` is the host's word for why.
    SessionEnd { session: String, reason: String },
}

/// Calls `respond` once, in time, whatever happens.
pub fn handle(event: Event, respond: impl FnOnce(&Answer)) {
    match event {
        Event::ShellCall(call) => shell_call::handle(call, respond),
        Event::Stop(stop) => {
            let notices = advise(stop.session.clone(), move |advisors| advisors.at_stop(&stop));
            respond(&Answer { notices, ..Answer::default() });
        }
        Event::SessionEnd { session, reason } => {
            advise(session, move |advisors| advisors.at_session_end(&reason));
            respond(&Answer::default());
        }
    }
}

/// Advice that hangs or panics is no advice.
fn advise<T: Default + Send + 'static>(
    session: String,
    work: impl FnOnce(&Advisors) -> T + Send + 'static,
) -> T {
    let worker = Worker::start(move |results| {
        drop(results.send(Advisors::load(&session).map(|advisors| work(&advisors))))
    });
    worker.result().ok().flatten().unwrap_or_default()
}
