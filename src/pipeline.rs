//! One host-neutral event in, one answer out: the deadline, catching panics, and which helpers run.

mod copies;
pub mod deadline;
mod logging;
#[cfg(feature = "advise")]
pub mod rating;
mod tool_call;
mod turn;

pub use tool_call::analyze;
pub use turn::Turn;

use self::deadline::Worker;
use self::tool_call::ToolCall;
pub use crate::eval::FileTool;
use crate::helpers::Advisors;
pub use crate::helpers::Stop;
pub use crate::keep::{Moment, Source};
pub use crate::session::{Answer, FileCall, ShellCall};

pub enum Event {
    /// A shell command is about to run.
    ShellCall(ShellCall),
    /// A tool that writes, edits or deletes files is about to run.
    FileCall(FileCall),
    /// A session or a turn starts or ends.
    Turn(Turn),
    /// A turn has ended, in a host whose conversation the advisors can read.
    Stop(Stop),
    /// `reason` is the host's word for why.
    SessionEnd { session: String, reason: String },
}

/// Calls `respond` once, in time, whatever happens.
pub fn handle(event: Event, respond: impl FnOnce(&Answer)) {
    match event {
        Event::ShellCall(call) => tool_call::handle(ToolCall::Shell(call), respond),
        Event::FileCall(call) => tool_call::handle(ToolCall::file(call), respond),
        Event::Turn(turn) => respond(&with_checkpoint(turn, Vec::new)),
        Event::Stop(stop) => {
            let (session, directory) = (stop.session.clone(), stop.directory.clone());
            let turn = Turn { session: session.clone(), directory, moment: Moment::TurnEnd };
            respond(&with_checkpoint(turn, || advise(session, move |advisors| advisors.at_stop(&stop))));
        }
        Event::SessionEnd { session, reason } => {
            advise(session, move |advisors| advisors.at_session_end(&reason));
            respond(&Answer::default());
        }
    }
}

/// Takes the turn's checkpoint while `advice` is gathered, and tells the person of both.
fn with_checkpoint(turn: Turn, advice: impl FnOnce() -> Vec<String>) -> Answer {
    let checkpoint = turn.start_checkpoint();
    let advice = advice();
    let notices = checkpoint.result().ok().flatten().into_iter().chain(advice).collect();
    Answer { notices, ..Answer::default() }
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
