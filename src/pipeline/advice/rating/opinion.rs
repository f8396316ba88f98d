//! The only code that sends every command to Jev. Whatever goes wrong here, the command asks.

use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};

use serde_json::json;

use crate::guard::{Command, Decision};
use crate::helpers::rating::Assessment;
use crate::helpers::rating::opinion::{self, AdviseConfig, Outcome, Unrated};
use crate::jev::{self, Exchange};
use crate::pipeline::advice::{Advisors, JEV_LIMIT, from_now};
use crate::pipeline::deadline::Worker;
use crate::pipeline::{self, Answer, Event, ShellCall};
use crate::store::{Lang, Section};

/// Counted from the start of the hook, and inside its deadline.
const JEV_BY: Duration = Duration::from_secs(11);

/// Like `pipeline::handle`, with a rating and a second opinion for a shell command if `advise` is on.
pub fn handle(event: Event, respond: impl FnOnce(&Answer)) {
    let Event::ShellCall(call) = &event else { return pipeline::handle(event, respond) };
    let advisors = Advisors::load(call.session_id.as_deref().unwrap_or_default());
    let Some(advisors) = advisors.filter(|advisors| advisors.config.is_on(AdviseConfig::NAME)) else {
        return pipeline::handle(event, respond);
    };
    let (call, lang, deadline) = (call.clone(), advisors.config.lang(), from_now(JEV_BY));
    let (tell, told) = mpsc::channel();
    // It starts with the guard, so that the two share one deadline.
    let worker = Worker::start(move |results| {
        let (_, own) = super::analyze(call.clone());
        if let Ok(standing) = told.recv() {
            advisors.rate(&call, &own, standing, deadline, results);
        }
    });
    let worker = &worker;
    pipeline::handle(event, move |standing| {
        if standing.decision == Decision::Deny {
            return respond(standing);
        }
        drop(tell.send(standing.clone()));
        let silence = || Outcome::unrated(Unrated::Failed(jev::Error::TimedOut));
        respond(&worker.result().unwrap_or_else(|_| folded(standing.clone(), &silence(), None, lang)));
        // The log line is written after the answer.
        while worker.result().is_ok() {}
    });
}

fn folded(mut answer: Answer, outcome: &Outcome, own: Option<&Assessment>, lang: Lang) -> Answer {
    let decision = outcome.decision(answer.decision);
    if decision != answer.decision {
        // A notice that an ask was lifted would no longer be true.
        answer = Answer { decision, reason: outcome.reason(lang), notices: Vec::new() };
    }
    answer.notices.push(outcome.notice(own, lang));
    answer
}

impl Advisors {
    fn rate(
        &self,
        call: &ShellCall,
        own: &Assessment,
        standing: Answer,
        by: Instant,
        results: &Sender<Answer>,
    ) {
        let (outcome, exchange) = self.ask_for_opinion(call, standing.decision, by.min(from_now(JEV_LIMIT)));
        let record = json!({
            "toolUseId": call.tool_use_id,
            "band": outcome.band(own),
            "analyzer": own.band(),
            "guard": standing.decision,
            "decision": outcome.decision(standing.decision),
            "jev": exchange,
        });
        drop(results.send(folded(standing, &outcome, Some(own), self.config.lang())));
        self.log(AdviseConfig::NAME, "rating", &record);
    }

    fn ask_for_opinion(
        &self,
        call: &ShellCall,
        standing: Decision,
        by: Instant,
    ) -> (Outcome, Option<Exchange>) {
        let jev = match self.jev() {
            Ok(jev) => jev,
            Err(error) => return (Outcome::unrated(Unrated::Failed(error.clone())), None),
        };
        let command = Command { shell: call.shell, text: &call.command };
        let exchange = jev.ask(opinion::query(command, standing, jev.mask()), by);
        let outcome = match &exchange.error {
            Some(error) => Outcome::unrated(Unrated::Failed(error.clone())),
            None => Outcome::of(&exchange.answers, standing),
        };
        (outcome, Some(exchange))
    }
}
