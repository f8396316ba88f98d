//! One host-neutral event in, one answer out: the deadline, catching panics, and which helpers run.

pub mod advice;
mod deadline;
mod shell_call;

pub use advice::Stop;
pub use shell_call::{ShellCall, analyze};

use self::advice::Advisors;
use self::deadline::Worker;
use crate::guard::Decision;

pub enum Event {
    /// A shell command is about to run.
    ShellCall(ShellCall),
    /// A turn has ended.
    Stop(Stop),
    /// `reason` is the host's word for why.
    SessionEnd { session: String, reason: String },
}

/// The default is silence.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Answer {
    pub decision: Decision,
    /// Why it asks or denies. The model may read it.
    pub reason: String,
    /// For the person only.
    pub notices: Vec<String>,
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
