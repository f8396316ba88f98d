//! Runs the guard, and then asks Jev for a second opinion.

use std::sync::mpsc;
use std::time::{Duration, Instant};

use crate::guard::Decision;
use crate::helpers::Advisors;
use crate::helpers::rating::opinion::AdviseConfig;
use crate::helpers::rating::{self, Assessment};
use crate::pipeline::deadline::Worker;
use crate::pipeline::tool_call::{self, ToolCall};
use crate::pipeline::{self, Answer, Event};
use crate::store::Section;

/// Counted from the start of the hook, and inside its deadline.
const JEV_BY: Duration = Duration::from_secs(11);

/// Like `pipeline::handle`, with a rating and a second opinion for a shell command if `advise` is on.
pub fn handle(event: Event, respond: impl FnOnce(&Answer)) {
    let Event::ShellCall(call) = &event else { return pipeline::handle(event, respond) };
    let advisors = Advisors::load(call.session_id.as_deref().unwrap_or_default());
    let Some(advisors) = advisors.filter(|advisors| advisors.config().is_on(AdviseConfig::NAME)) else {
        return pipeline::handle(event, respond);
    };
    let (call, lang, deadline) = (call.clone(), advisors.config().lang(), Instant::now() + JEV_BY);
    let (rated, is_guarding) = (call.clone(), advisors.config().rm.enabled);
    let (tell, told) = mpsc::channel();
    // It starts with the guard, so that the two share one deadline.
    let worker = Worker::start(move |results| {
        if let Ok((standing, own)) = told.recv() {
            advisors.rate(&rated, &own, standing, deadline, results);
        }
    });
    let with_opinion = |standing: &Answer, own: &dyn Fn() -> Assessment| {
        if standing.decision == Decision::Deny {
            return respond(standing);
        }
        drop(tell.send((standing.clone(), own())));
        respond(&worker.result().unwrap_or_else(|_| rating::timed_out(standing.clone(), lang)));
        // The log line is written after the answer.
        while worker.result().is_ok() {}
    };
    if is_guarding {
        tool_call::handle_with_band(ToolCall::Shell(call), with_opinion);
    } else {
        with_opinion(&Answer::default(), &|| pipeline::analyze(call.clone()).1);
    }
}
