//! The guard's line in the log.

use super::tool_call::ToolCall;
use crate::guard::{Decision, Target, Verdict};
use crate::helpers::Advisors;
use crate::helpers::lift::Attempt;
use crate::session::Answer;
use crate::store::log;

const MAX_TARGETS: usize = 20;
const MAX_COMMAND_CHARS: usize = 2000;

/// An ordinary pass, and one that only edits, leave no line.
pub fn log_verdict(
    advisors: &Advisors,
    call: &ToolCall,
    verdict: &Verdict,
    answer: &Answer,
    attempt: Option<Attempt>,
) {
    let let_go = || verdict.targets.iter().filter(|target| target.is_let_go());
    let decision = match answer.decision {
        Decision::Ask => log::Decision::Ask,
        Decision::Deny => log::Decision::Deny,
        Decision::Pass if attempt.is_some() || let_go().next().is_some() => log::Decision::Lift,
        Decision::Pass => return,
    };
    let mask = advisors.mask();
    let logged = |target: &Target| log::LoggedTarget {
        path: mask.whole(&target.spelled()),
        kind: if target.is_let_go() { target.ground.name() } else { target.class.name() }.to_owned(),
        ..Default::default()
    };
    let (mut targets, exchanges) = match attempt {
        Some(attempt) => (attempt.targets, attempt.exchanges),
        None => (verdict.stopping_targets().take(MAX_TARGETS).map(logged).collect(), Vec::new()),
    };
    targets.extend(let_go().take(MAX_TARGETS).map(logged));
    // The rest of an ask is much the same each time, and masking it would be a tenth of the hook's work.
    let headline = answer.notices.first().unwrap_or(&answer.reason).lines().next().unwrap_or_default();
    let caller = call.caller();
    let transcript = match call {
        ToolCall::Shell(call) => call.transcript.as_ref(),
        ToolCall::File(..) => None,
    };
    let record = log::GuardRecord {
        decision,
        tool: caller.tool.to_owned(),
        command: mask.head(call.command().text, MAX_COMMAND_CHARS),
        cwd: caller.directory.unwrap_or_default().to_owned(),
        reason: mask.quoting(call.command().text, headline),
        targets,
        transcript_path: transcript.map(|transcript| transcript.location()),
        tool_use_id: caller.tool_use_id.map(str::to_owned),
        jev: exchanges.iter().map(|exchange| serde_json::json!(exchange)).collect(),
    };
    advisors.home().log_guard(caller.session, record);
}
